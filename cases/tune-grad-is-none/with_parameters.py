import torch
from ray import tune
from ray_start import start_ray
from tune_trial import run_trial

x = torch.ones(1, 4, 1, requires_grad=True)
inputs = x * 3


def train(config, x, inputs):
    inputs.sum().backward()
    return {"gradient": x.grad[:, ::2, :].sum().item()}


start_ray()
assert run_trial(tune.with_parameters(train, x=x, inputs=inputs))["gradient"] == 6
