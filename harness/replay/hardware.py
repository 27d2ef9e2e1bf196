"""This machine's processor, memory and GPUs."""

import os
import platform
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from queue import SimpleQueue


@cache
def processor() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1]} ({platform.machine()})" if model else platform.machine()


def available_memory() -> int:
    (kilobytes,) = re.findall(r"^MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text(), re.MULTILINE)
    return int(kilobytes) * 1024


@dataclass(frozen=True)
class Gpu:
    # What CUDA and Docker know it by.
    address: str
    model: str
    driver: str

    def __str__(self) -> str:
        return f"{self.model}, driver {self.driver}"


def find_gpus() -> list[Gpu]:
    """Those that the caller was given, as by a scheduler."""
    query = ["nvidia-smi", "--query-gpu=index,uuid,name,driver_version", "--format=csv,noheader"]
    try:
        listing = subprocess.run(query, capture_output=True, text=True, timeout=60, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return []
    rows = (line.split(", ") for line in listing.splitlines())
    present = {row[0]: Gpu(*row[1:]) for row in rows if len(row) == 4}
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None or not present:
        return list(present.values())
    chosen = []
    for name in filter(None, map(str.strip, visible.split(","))):
        # A slice of a GPU is not in the listing.
        first = next(iter(present.values()))
        chosen += [Gpu(name, first.model, first.driver)] if name.startswith("MIG-") else []
        chosen += [gpu for index, gpu in present.items() if index == name or gpu.address.startswith(name)]
    return chosen


class GpuPool:
    """One cell a GPU at a time, so that none runs out of memory through another's doing."""

    def __init__(self, gpus: list[Gpu]) -> None:
        self.kinds = sorted(set(map(str, gpus)))
        self._free: SimpleQueue[Gpu] = SimpleQueue()
        for gpu in gpus:
            self._free.put(gpu)

    @contextmanager
    def borrowed(self) -> Iterator[Gpu]:
        gpu = self._free.get()
        try:
            yield gpu
        finally:
            self._free.put(gpu)


@dataclass(frozen=True)
class Allowance:
    """What one replay may use."""

    memory: int
    gpu: Gpu | None = None
