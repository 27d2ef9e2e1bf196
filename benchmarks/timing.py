"""How every benchmark times its work."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.store.files import remove_in_parallel

JOBS = len(os.sched_getaffinity(0))
TOOLS = Path(sys.executable).parent
REPEATS = 3


def seconds(
    work: Callable[[], object], before: Callable[[], object] = tuple, repeats: int = REPEATS
) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        before()
        # So that nobody pays for the writes of the one before.
        os.sync()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def environment(**variables: str) -> dict[str, str]:
    """With bytecode writing on, whatever this machine's habit."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return inherited | {"PATH": f"{TOOLS}:{os.environ['PATH']}", **variables}


@contextmanager
def scratch() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp())
    try:
        yield folder
    finally:
        remove_in_parallel(folder)
