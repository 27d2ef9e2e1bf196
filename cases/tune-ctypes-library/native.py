"""A small C library, and the half GPU that the reporter's trials used."""

import os
import subprocess

GPUS = 0.5 if os.environ.get("COMPATRIX_DEVICE") == "cuda" else 0


def build_library():
    """Returns its absolute path."""
    source = b"int add(int a, int b) { return a + b; }"
    subprocess.run(["g++", "-x", "c", "-shared", "-fPIC", "-o", "libadd.so", "-"], input=source, check=True)
    return os.path.abspath("libadd.so")


def check_device():
    if GPUS:
        import torch

        assert torch.ones(1, device="cuda").item() == 1
