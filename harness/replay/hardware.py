"""This machine's processor and GPU."""

import os
import platform
import re
import subprocess
from functools import cache
from pathlib import Path

from harness.catalog.fields import Device

FRAMEWORKS = ("torch", "tensorflow")


@cache
def processor() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1]} ({platform.machine()})" if model else platform.machine()


def find_gpu() -> str | None:
    """Its model and driver, if there is one."""
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    try:
        listing = subprocess.run(query, capture_output=True, text=True, timeout=60, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return "; ".join(sorted({line.replace(", ", ", driver ") for line in listing.splitlines()})) or None


def gpu_variables(device: Device) -> dict[str, str]:
    """A CPU cell sees no GPU; a CUDA cell sees those that the caller was given."""
    visible = "" if device == "cpu" else os.environ.get("CUDA_VISIBLE_DEVICES")
    return {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible}
