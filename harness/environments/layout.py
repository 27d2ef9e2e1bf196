"""Virtual environments on disk. Each package is unpacked once, and hard-linked into those that use it."""

import csv
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.conda import Interpreter

BLOCK_BYTES = 4096
WATCH = Path(__file__).parent / "inside/note_uncompiled.py"


def make_virtual_environment(python: Interpreter, root: Path) -> Path:
    """Returns its site-packages. Relocatable, so that uv writes scripts that work in any environment."""
    site = root / f"lib/python{python.minor}/site-packages"
    site.mkdir(parents=True)
    (root / "bin").mkdir()
    for name in ("python", "python3", f"python{python.minor}"):
        (root / "bin" / name).symlink_to(python.executable)
    settings = (
        f"home = {python.executable.parent}\ninclude-system-site-packages = false\nrelocatable = true\n"
    )
    (root / "pyvenv.cfg").write_text(settings)
    return site


def add_bytecode_watch(site: Path) -> None:
    shutil.copyfile(WATCH, site / "_compatrix_bytecode.py")
    (site / "_compatrix_bytecode.pth").write_text("import _compatrix_bytecode\n")


def site_of(root: Path) -> Path:
    return next(root.glob("lib/python*/site-packages"))


def seal(package: Path) -> int:
    """Write-protect the files, since a plain process has no read-only mount to stop it. Returns the size."""
    size = 0
    for folder, _, files in os.walk(package):
        size += 2 * BLOCK_BYTES
        for path in (os.path.join(folder, name) for name in files):
            status = os.lstat(path)
            # A module may gain bytecode of about its own size.
            size += status.st_blocks * 512 * (2 if path.endswith(".py") else 1)
            if stat.S_ISREG(status.st_mode):
                os.chmod(path, status.st_mode & ~0o222)
    return size


def link_package(package: Path, site: Path, bytecode_tag: str) -> int:
    """Returns the size of the folders that this took."""
    source = site_of(package)
    folders: set[str] = set()
    for name in _files(source, bytecode_tag):
        if (folder := os.path.dirname(name)) not in folders:
            folders.add(folder)
            os.makedirs(os.path.normpath(f"{site}/{folder}"), exist_ok=True)
        _link(f"{source}/{name}", f"{site}/{name}")
    return len(folders) * 2 * BLOCK_BYTES


def _link(source: str, target: str) -> None:
    """Where two packages have the same file, the later one wins, as with pip."""
    try:
        os.link(source, target, follow_symlinks=False)
    except FileExistsError:
        with suppress(FileNotFoundError):
            os.unlink(target)
        os.link(source, target, follow_symlinks=False)


def _files(site: Path, bytecode_tag: str) -> Iterator[str]:
    """Relative to site-packages. Scripts and data files lie outside it, and only RECORD tells of them."""
    start = len(str(site)) + 1
    for folder, _, files in os.walk(site):
        wanted = f".{bytecode_tag}.pyc" if folder.endswith("__pycache__") else ""
        yield from (os.path.join(folder[start:], name) for name in files if name.endswith(wanted))
    for record in site.glob("*.dist-info/RECORD"):
        with record.open(newline="", encoding="utf-8") as lines:
            outside = [row[0] for row in csv.reader(lines) if row and row[0].startswith("../")]
        # RECORD is the package's own word, and must not lead out of its folder.
        root = site.parents[2]
        yield from (n for n in outside if (site / n).is_file() and (site / n).resolve().is_relative_to(root))
