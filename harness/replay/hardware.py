"""This machine's processor, memory and GPUs."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from queue import SimpleQueue

from harness.sandboxes.base import Gpu

MEMORY_DEVICE = Path("/dev/nvidia-uvm")


@cache
def processor() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1]} ({platform.machine()})" if model else platform.machine()


def available_memory() -> int:
    (kilobytes,) = re.findall(r"^MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text(), re.MULTILINE)
    return int(kilobytes) * 1024


def find_gpus() -> list[Gpu]:
    """Those that the caller was given, as by a scheduler."""
    query = ["nvidia-smi", "--query-gpu=index,uuid,name,driver_version", "--format=csv,noheader"]
    try:
        listing = subprocess.run(query, capture_output=True, text=True, timeout=60, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return []
    rows = (line.split(", ") for line in listing.splitlines())
    present = {row[0]: Gpu(row[1], row[2], row[3], index=row[0]) for row in rows if len(row) == 4}
    if present:
        _make_memory_device()
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None or not present:
        return list(present.values())
    chosen = []
    for name in filter(None, map(str.strip, visible.split(","))):
        # A slice of a GPU is not in the listing.
        first = next(iter(present.values()))
        chosen += [Gpu(name, first.model, first.driver)] if name.startswith("MIG-") else []
        chosen += [gpu for index, gpu in present.items() if index == name or gpu.uuid.startswith(name)]
    return chosen


def _make_memory_device() -> None:
    """The driver makes it when CUDA is first used, with a privilege that no sandbox has."""
    start_cuda = [sys.executable, "-I", "-c", "import ctypes; ctypes.CDLL('libcuda.so.1').cuInit(0)"]
    for command in (["nvidia-modprobe", "-u", "-c=0"], start_cuda):
        with suppress(OSError, subprocess.SubprocessError):
            if not MEMORY_DEVICE.exists():
                subprocess.run(command, capture_output=True, timeout=60, check=False)


class GpuPool:
    """Lends GPUs to one cell each, so that none runs out of memory through another's doing."""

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
