"""Walk the files that go with a script."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.sandboxes.base import may_be_shown


def is_executable(file: Path) -> bool:
    return bool(file.stat().st_mode & 0o100)


def children(folder: Path, store: Path) -> Iterator[Path]:
    """Hidden files often hold secrets, and the user's own environments must not shadow ours."""
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name[0] == "." or entry.name == "__pycache__":
                continue
            path = Path(entry)
            if entry.is_file(follow_symlinks=False):
                yield path
            elif os.path.isfile(path) or (os.path.isdir(path) and not _is_environment(path)):
                real = path.resolve()
                if real != store and may_be_shown(real):
                    yield path


def sizes_within(entry: Path, store: Path, max_files: int, max_bytes: int) -> dict[Path, int]:
    """Of the entry and all that is in it. Stops as soon as it is known to be over either limit."""
    sizes: dict[Path, int] = {}
    total = 0
    waiting: list[tuple[Path, tuple[Path, ...]]] = [(entry, ())]
    while waiting and len(sizes) <= max_files and total <= max_bytes:
        path, above = waiting.pop()
        with suppress(OSError):
            if path.is_file():
                sizes[path] = path.stat().st_size
                total += sizes[path]
            # A link may lead back up.
            elif (real := path.resolve()) not in above:
                sizes[path] = 0
                waiting += [(child, (*above, real)) for child in children(path, store)]
    return sizes


def _is_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta"))
