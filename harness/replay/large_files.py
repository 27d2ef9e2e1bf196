"""Put a script's large files and folders into its scratch folder, without ever exposing the originals."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from harness.inputs.tree import sizes_within

# Each mount slows the start of a sandbox, and a few thousand stop it.
MAX_MOUNTS = 200
MAX_COPIED_FILES = 200_000
MAX_COPIED_BYTES = 2_000_000_000


@dataclass
class LargeFiles:
    """What became of them in one scratch folder."""

    # Linked, for the sandbox to show read-only.
    mounted: list[Path] = field(default_factory=list)
    copied_bytes: int = 0
    left_out: list[str] = field(default_factory=list)


def lay_out(large: Mapping[str, Path], work: Path, store: Path, *, confined: bool) -> LargeFiles:
    """The largest are linked, if a sandbox will protect them. The others are copied while there is room."""
    laid, files = LargeFiles(), 0
    mounts_from = len(large) - MAX_MOUNTS * confined
    for position, (name, entry) in enumerate(large.items()):
        if position >= mounts_from:
            (work / name).symlink_to(entry)
            laid.mounted.append(entry)
            continue
        room = (MAX_COPIED_FILES - files, MAX_COPIED_BYTES - laid.copied_bytes)
        sizes = sizes_within(entry, store, *room)
        if len(sizes) > room[0] or sum(sizes.values()) > room[1]:
            laid.left_out.append(name)
            continue
        files, laid.copied_bytes = files + len(sizes), laid.copied_bytes + sum(sizes.values())
        for path in sizes:
            copy = work / name / path.relative_to(entry)
            with suppress(PermissionError, FileNotFoundError):
                copy.mkdir() if path.is_dir() else shutil.copy(path, copy)
    return laid


def a_few(names: Sequence[str]) -> str:
    """The largest, which come last."""
    return ", ".join(names[:-4:-1]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
