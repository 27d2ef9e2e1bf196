"""PyTorch's own index, which has builds of torch without CUDA."""

from urllib.parse import urlsplit

CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def is_pytorchs(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith(".pytorch.org")
