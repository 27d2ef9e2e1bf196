"""`new`: start a case, with what a run of its script showed already filled in."""

import re
from collections.abc import Mapping
from datetime import date
from math import ceil
from pathlib import Path

import yaml
from packaging.requirements import Requirement

from harness.catalog.case import REPRO
from harness.catalog.folder import check_slug
from harness.catalog.imports import imports_of
from harness.catalog.project import nearest_project
from harness.catalog.script import Script
from harness.catalog.symptom import Symptom
from harness.errors import InputError
from harness.plan.cell import Cell
from harness.plan.points import GRACE
from harness.pythons import PYTHONS, by_fit, minor_of
from harness.results import wording
from harness.results.schema import Result, Verdict
from harness.store.files import write_files

BLANK_SCRIPT = b'raise NotImplementedError("call the real library here, and assert the right result")\n'
BLANK_MATRIX = """\
profiles:
  quick: {reported: all, boundaries: main, newest: main}
  full: {reported: all, boundaries: all, newest: all, listed: all}
"""
FIXES = "# fixes:\n#   script_name: What it changes, in one line.\n"
# Paths, addresses and long numbers would not recur.
VOLATILE = re.compile(r"\S*/\S*|0x[0-9a-f]+|\d{4,}|<(?:work|home|environment|python)>|…")


def case_folder(slug: str) -> Path:
    folder = (nearest_project() or Path.cwd()) / "cases" / slug
    check_slug(slug)
    if folder.exists():
        raise InputError(f"{folder} exists already")
    return folder


def check_fit(script: Script) -> None:
    if script.test or script.variables or script.network:
        raise InputError("a case is a plain script, which gets no pytest, --env or --network")


def start_blank(folder: Path) -> None:
    about = {
        "symptoms": [{"type": "TODO", "message": "TODO"}],
        "reported": {"python": by_fit(PYTHONS, date.today())[0]},
    }
    _write(folder, "TODO", about, {f"{REPRO}.py": BLANK_SCRIPT})


def start_from(folder: Path, cell: Cell, result: Result) -> None:
    script = cell.script
    if not result.error or result.verdict not in (Verdict.FAILED, Verdict.REPRODUCED, Verdict.UNBUILDABLE):
        raise InputError(f"the script must fail to become a case, but its verdict is {result.verdict}")
    if not result.packages and cell.spec.requirements:
        raise InputError(f"these versions cannot be installed: {result.error.message}")
    title = wording.error(result.model_copy(update={"note": None}))
    symptom = (
        script.symptoms[0] if result.verdict == Verdict.REPRODUCED else _symptom(title, result.error.type)
    )
    requirements = [Requirement(text) for text in cell.spec.requirements]
    pins = {r.name: result.packages[r.name] for r in requirements if r.name in result.packages}
    as_of = (result.as_of - GRACE).date() if result.as_of else date.today()
    about: dict[str, object] = {
        "symptoms": [symptom.model_dump(exclude_defaults=True)],
        "reported": {"python": minor_of(result.python), "pins": pins, "as_of": as_of},
        "varies": [
            r.name + (f"[{','.join(sorted(r.extras))}]" if r.extras else "")
            for r in requirements
            if r.name in pins
        ],
        "timeout": ceil(script.timeout),
    }
    if cell.device != "cpu":
        about["devices"] = [cell.device]
    sources = imports_of(script.entry, script.files).sources
    if result.writer and script.writer_entry:
        about["writer"] = {"script": Path(script.writer_entry).stem, "pins": result.writer.pins}
        sources += imports_of(script.writer_entry, script.files).sources
    # Data files come along if the code names them.
    code = b"".join(script.files[name] for name in sources)
    named = [name for name in script.files if not name.endswith("/") and Path(name).name.encode() in code]
    files = {name: script.files[name] for name in (*sources, *named) if name != script.entry}
    _write(folder, title, about, files | {f"{REPRO}.py": script.files[script.entry]})


def _symptom(line: str, kind: str) -> Symptom:
    if Symptom(type=kind).is_ending:
        return Symptom(type=kind)
    message = line.removeprefix(kind).removeprefix(":")
    return Symptom(type=kind, message=max(VOLATILE.split(message), key=len).strip(" (:"))


def _write(folder: Path, title: str, about: Mapping[str, object], files: dict[str, bytes]) -> None:
    head = {"title": title, "source": {"site": "TODO", "subject": "TODO"}, "cause": "TODO, in two sentences."}
    text = yaml.safe_dump({**head, **about}, sort_keys=False, allow_unicode=True, width=110) + FIXES
    write_files(folder, files | {"case.yaml": text.encode()})
    matrix = folder.parent.parent / "matrix.yaml"
    if not matrix.exists():
        matrix.write_text(BLANK_MATRIX)
