"""Runs first, in the writer's environment."""

import pickle

import torch
from torch.utils.data import DataLoader

OPTIONS = {"plain": {}, "pinned": {"pin_memory": True}, "workers": {"num_workers": 1}}

for name, options in OPTIONS.items():
    with open(f"{name}.pickle", "wb") as file:
        pickle.dump(DataLoader([0, 1, 2, 3, 4], batch_size=2, drop_last=True, **options), file)

torch.save(DataLoader([0, 1, 2, 3, 4], batch_size=2, drop_last=True), "plain.pt")
