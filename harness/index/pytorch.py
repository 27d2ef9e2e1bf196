"""PyTorch's own index, which has builds of torch without CUDA."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def is_pytorchs(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith(".pytorch.org")


def cpu_build_remedy(name: str, version: str) -> str:
    return f"took {name} {version} from PyTorch's index"


def cpu_builds_in(remedies: Iterable[str]) -> dict[str, str]:
    """By package, the version as that index has it, such as 2.0.1+cpu."""
    found = (re.fullmatch(cpu_build_remedy(r"(\S+)", r"(\S+)"), remedy) for remedy in remedies)
    return {match[1]: match[2] for match in found if match}
