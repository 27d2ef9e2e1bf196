"""How every benchmark times its work."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.store.files import remove_in_parallel

JOBS = len(os.sched_getaffinity(0))
TOOLS = Path(sys.executable).parent


@dataclass(frozen=True)
class Task:
    work: Callable[[], object]
    # Not timed.
    before: Callable[[], object] = tuple

    def seconds(self) -> float:
        self.before()
        # So that nobody pays for the writes of the one before.
        os.sync()
        start = time.perf_counter()
        self.work()
        return time.perf_counter() - start


def medians(tasks: Iterable[Task], rounds: int = 3) -> list[float]:
    """In each round every task has a turn, since a shared machine's speed drifts over minutes."""
    listed = list(tasks)
    times = [[task.seconds() for task in listed] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def call(folder: Path, *argv: str | Path, **variables: str) -> str:
    """With bytecode writing on, whatever this machine's habit. A failing cell is no error here."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"PATH": f"{TOOLS}:{os.environ['PATH']}", **variables}
    done = subprocess.run(argv, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.stdout


@contextmanager
def scratch() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp())
    try:
        yield folder
    finally:
        remove_in_parallel(folder)
