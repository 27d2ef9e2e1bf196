"""The files beside a user's script: small ones are copied, large ones are shown read-only."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from harness.sandboxes.base import may_be_shown

MAX_FILES = 5_000
MAX_BYTES = 50_000_000


@dataclass
class Snapshot:
    files: dict[str, bytes] = field(default_factory=dict)
    linked: dict[str, Path] = field(default_factory=dict)


def snapshot(folder: Path, store: Path) -> Snapshot:
    taken = Snapshot()
    sized = [(entry, _sizes(entry, store)) for entry in _children(folder, store)]
    files, size = 0, 0
    # Smallest first, so that one large dataset does not crowd out the code.
    for entry, sizes in sorted(sized, key=lambda item: sum(item[1].values())):
        files, size = files + len(sizes), size + sum(sizes.values())
        if files > MAX_FILES or size > MAX_BYTES:
            files, size = files - len(sizes), size - sum(sizes.values())
            taken.linked[entry.name] = entry.resolve()
            continue
        for path in sizes:
            with suppress(OSError):
                name = path.relative_to(folder).as_posix()
                # A folder may be empty and still be written to.
                taken.files |= {f"{name}/": b""} if path.is_dir() else {name: path.read_bytes()}
    return taken


def _children(folder: Path, store: Path) -> Iterator[Path]:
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


def _is_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta"))


def _sizes(entry: Path, store: Path) -> dict[Path, int]:
    """Stops as soon as the entry is known to be too large."""
    sizes, total = {}, 0
    for path in _walk(entry, store):
        with suppress(OSError):
            sizes[path] = path.stat().st_size if path.is_file() else 0
            total += sizes[path]
        if len(sizes) > MAX_FILES or total > MAX_BYTES:
            break
    return sizes


def _walk(entry: Path, store: Path) -> Iterator[Path]:
    yield entry
    for child in _children(entry, store) if entry.is_dir() else ():
        yield from _walk(child, store)
