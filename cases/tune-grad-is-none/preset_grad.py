import torch
from tune_trial import run_trial

x = torch.ones(1, 4, 1, requires_grad=True)
inputs = x * 3


def train(config):
    x.grad = torch.zeros_like(x)
    inputs.sum().backward()
    return {"gradient": x.grad[:, ::2, :].sum().item()}


assert run_trial(train)["gradient"] == 6, "the trial ran, but no gradient reached x"
