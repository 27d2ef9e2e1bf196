"""The named error is seen wherever a person sees it, and never in echoed source."""

import json
import re

import pytest
import yaml
from support.project import REPOSITORY

from harness.errors import Unbuildable
from harness.model.symptom import Symptom
from harness.replay.engine import refusal
from harness.replay.inside.printed import Echoes, Search
from harness.replay.job import HARNESS, judging_code

UNITTEST = """
import unittest
class T(unittest.TestCase):
    def test(self):
        'Shows the bug.'
        self.assertEqual({})
unittest.main()
"""
SEEN = {
    "repro": "raise SystemExit('the bug')",
    "warns": "import warnings; warnings.warn('first\\n  second\\nthe\\nbug')",
    "in_long_output": "print('x\\n' * 99_999, 'y' * 300_000, '\\x1b[1mthe\\x1b[0m bug', 'z\\n' * 99_999)",
    "in_unittest": UNITTEST.format("1, 2, 'the bug'"),
    "then_fails": "print('the bug', end=''); 1 / 0",
}
ECHOED = {
    "by_a_traceback": ("assert 1 / 0, 'the bug'", "failed"),
    "by_a_warning": ("import warnings; warnings.warn('one\\n  two' or 'the bug')", "passed"),
    "by_unittest": (UNITTEST.format("1 / 0, 2, 'the bug'"), "failed"),
    "by_a_syntax_error": ("print('the bug'", "failed"),
    "by_a_wrapper": (
        "import traceback\ntry:\n    assert 1 / 0, 'the bug'\nexcept Exception:\n"
        "    raise OSError(traceback.format_exc())",
        "failed",
    ),
}


def test_output_counts_where_a_symptom_asks_for_it_but_echoed_source_never(project):
    scripts = SEEN | {name: code for name, (code, _) in ECHOED.items()}
    fixes = {name: name for name in scripts if name != "repro"}
    project.case(scripts, symptoms=[{"message": "the bug", "output": True}], fixes=fixes)
    run = project.run()
    assert run.verdicts == dict.fromkeys(SEEN, "reproduced") | {name: v for name, (_, v) in ECHOED.items()}
    assert run.by_variant["warns"]["note"] == "printed in the output; it exited 0"
    assert run.by_variant["in_unittest"]["error"] == {"type": "AssertionError", "message": "1 != 2 : the bug"}


@pytest.mark.parametrize(
    ("output", "found"),
    [
        ("a.py:1: FutureWarning: \nthe bug\n  import a\n", True),
        ("a.py:1: FutureWarning: other\n  f()\nb.py:1: UserWarning: the bug\n", False),
        ("my a.py:1: FutureWarning: other\n  f('the bug')\n", False),
        ("(pid=1)   File \"a.py\", line 1, in f\n(pid=1)     f('FutureWarning: the bug')\n", False),
        ('(pid=1)   File "a.py", line 1, in f\n(pid=1)     f()\n(pid=1) FutureWarning: the bug\n', True),
        ("  |   File \"a.py\", line 1, in f\n  |     f(\n  |     'FutureWarning: the bug')\n", False),
        ("a.py:3: in f\n    f('FutureWarning: the bug')\nE   KeyError\n", False),
        ('   12 | puts("FutureWarning: the bug");\n', False),
    ],
)
def test_output_that_comes_a_byte_at_a_time(output, found):
    search = Search([Symptom(type="FutureWarning", message="the bug").pattern], Echoes())
    for byte in output.encode():
        search.feed(bytes([byte]))
    assert (search.found is not None) == found


def test_a_local_json_module_hides_no_exception(project):
    project.case({"repro": "raise ValueError('widget is broken')", "json": ""})
    assert project.run().only["verdict"] == "reproduced"


def test_the_log_of_a_failed_build_counts_but_a_conflict_does_not(project, index):
    index.source("widget", "2.0", "2021-12-01", before_build="raise OSError('the bug' if 1 else 'echo')")

    def ask(error):
        cell = project.ask("try", "", "--with=widget==2.0", "--python=3.9", "--as-of=today", error).only
        return cell["verdict"], cell["stage"]

    assert (ask("--error=the bug"), ask("--error=echo")) == (
        ("reproduced", "build"),
        ("unbuildable", "build"),
    )
    assert refusal(Unbuildable("the bug", log="the bug"), ["the bug"]).verdict == "unbuildable"


@pytest.mark.parametrize(
    ("code", "key"), [("print('the bug')", {"output": True}), ("1 / int('the bug')", {})]
)
def test_a_new_case_looks_at_output_only_if_it_must(project, code, key):
    (project.root / "mine").mkdir()
    (project.root / "mine/s.py").write_text(code)
    run = project.command("new", "it", "mine/s.py", "--error=the bug", "--python=3.9", "--sandbox=local")
    assert run.status == 0, run.stderr
    about = yaml.safe_load((project.root / "cases/it/case.yaml").read_text())
    assert about["symptoms"] == [{"message": "the bug"} | key]


def test_no_published_symptom_rests_on_an_echo():
    published = json.loads((REPOSITORY / "reports/results.json").read_text())
    for cell in (cell for cell in published["cells"] if cell["verdict"] == "reproduced"):
        kind, message = cell["error"]["type"], cell["error"]["message"]
        for symptom in (Symptom(**each) for each in published["cases"][cell["case"]]["symptoms"]):
            assert symptom.matches(kind, Echoes().removed_from(message)) == symptom.matches(kind, message)


def test_the_cache_key_covers_all_that_the_engine_imports():
    reached = [HARNESS / "replay/engine.py"]
    for path in reached:
        names = re.findall(r"from harness([\w.]*) import (\w+)", path.read_text())
        stems = (stem.replace(".", "/").lstrip("/") for a, b in names for stem in (a, f"{a}.{b}"))
        files = {HARNESS / f"{stem}.py" for stem in stems}
        reached += [file for file in files if file.is_file() and file not in reached]
    assert {HARNESS / "model/symptom.py", HARNESS / "inputs/imports.py"} <= set(reached)
    assert {*reached, *HARNESS.glob("*/inside/**/*.py")} <= set(judging_code())
