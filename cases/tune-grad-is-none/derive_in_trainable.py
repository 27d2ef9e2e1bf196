import torch
from tune_trial import run_trial

x = torch.ones(1, 4, 1, requires_grad=True)


def train(config):
    inputs = x * 3
    inputs.sum().backward()
    return {"gradient": x.grad[:, ::2, :].sum().item()}


assert run_trial(train)["gradient"] == 6
