"""Bytecode for read-only environments, compiled once a distribution and hard-linked into each."""

import csv
import json
import os
import shutil
from pathlib import Path

from harness.conda import Interpreter
from harness.errors import Incomplete
from harness.sandboxes.base import Command, Sandbox
from harness.store import Store, digest

COMPILE = Path(__file__).with_name("compile_files.py")
COMPILE_SECONDS = 1800


def link_tree(source: Path, target: Path) -> None:
    def link(file: str, place: str) -> None:
        Path(place).unlink(missing_ok=True)
        os.link(file, place)

    shutil.copytree(source, target, copy_function=link, symlinks=True, dirs_exist_ok=True)


def add_bytecode(store: Store, host: Sandbox, python: Interpreter, site: Path) -> None:
    for record in site.glob("*.dist-info/RECORD"):
        if modules := _modules(site, record):
            link_tree(_compiled(store, host, python, site, modules), site)


def _modules(site: Path, record: Path) -> dict[str, tuple[str, int]]:
    """Each module's hash and time. Python checks only the time and size, so the hash keeps versions apart."""
    with record.open(newline="", encoding="utf-8") as lines:
        rows = [row for row in csv.reader(lines) if row and row[0].endswith(".py")]
    return {
        name: (checksum, int((site / name).stat().st_mtime))
        for name, checksum, *_ in rows
        if not {"..", "/", "test", "tests"} & set(Path(name).parts) and (site / name).is_file()
    }


def _compiled(
    store: Store, host: Sandbox, python: Interpreter, site: Path, modules: dict[str, tuple[str, int]]
) -> Path:
    def compile_into(target: Path) -> None:
        with store.scratch() as folder:
            (folder / "modules.json").write_text(json.dumps(list(modules)))
            argv: list[str | Path] = [python.executable, "-I", "-S", COMPILE, site, target, "modules.json"]
            finished = host.run(Command(argv, folder, COMPILE_SECONDS, {"LANG": "C.UTF-8"}))
        if finished.status != 0:
            raise Incomplete("compiling bytecode failed", log=finished.output)

    return store.build_once("bytecode", digest(python.version, modules), compile_into)
