"""`diagnose`, on the committed results' real logs and on pasted forms of them."""

import html
import json
import textwrap

import pytest
from support.project import REPOSITORY, Project

from harness.diagnosis.diagnose import diagnose
from harness.diagnosis.freeze import read_freeze
from harness.diagnosis.paste import Paste
from harness.results import files

RESULTS = files.load_published(REPOSITORY / "reports")
REPRODUCED = [c for c in RESULTS.cells if c.verdict == "reproduced" and c.variant.startswith("repro")]
NONE_TYPE = "TypeError: 'NoneType' object is not subscriptable"


def each_line(text, prefix):
    return textwrap.indent(text, prefix)


def wrapped(text, width=37):
    return "\n".join(
        line[start : start + width] for line in text.splitlines() for start in range(0, len(line), width)
    )


FORMS = {
    "as logged": lambda log: log,
    "one line": lambda log: " ".join(log.split()),
    "windows": lambda log: log.replace("/", "\\").replace("\n", "\r\n"),
    "ray prefixes": lambda log: each_line(
        wrapped(log, 70), "\x1b[2m\x1b[36m(train pid=12, ip=10.0.0.1)\x1b[0m "
    ),
    "jupyter colours": lambda log: log.replace("Error: ", "Error\x1b[0m: \x1b[0;31m"),
    "colours without escapes": lambda log: log.replace("Error: ", "Error[0m: [1;31m"),
    "notebook json": lambda log: json.dumps(log.replace("Error: ", "Error\x1b[0m: ")),
    "curly quotes": lambda log: log.replace("'", "\u2019"),
    "html": html.escape,
    "quoted": lambda log: each_line(log, "> ").replace("_", "\\_"),
    "boxed": lambda log: each_line(wrapped(log, 100), "│ ").replace("\n", " │\n"),
}


def found(text, installed=None):
    return [(match.case, match.confidence) for match in diagnose(Paste(text), installed or {}, RESULTS)]


@pytest.mark.parametrize("form", FORMS)
def test_each_real_log_names_its_case_first(form):
    assert len({cell.case for cell in REPRODUCED}) >= 10
    best = [found(FORMS[form](cell.log))[:1] for cell in REPRODUCED]
    assert best == [[(cell.case, "likely")] for cell in REPRODUCED]


def test_each_symptom_is_found_from_its_last_line_alone():
    for slug, case in RESULTS.cases.items():
        for symptom in case.symptoms:
            expected = (slug, "likely" if symptom.distinctive else "possible")
            assert {expected, (slug, "likely")} & set(found(f"{symptom.type}: {symptom.message}"))


@pytest.mark.parametrize(
    "text",
    [
        NONE_TYPE,
        f'File "array.py", line 1\n  x.grad[0]\n{NONE_TYPE}',
        f'File "torch/nn/module.py", line 1\n  rows[0]\n{NONE_TYPE}',
        "TypeError: cannot pickle '_thread.RLock' object",
    ],
)
def test_a_common_message_is_only_possible(text):
    assert {confidence for _, confidence in found(text)} == {"possible"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        'File "ray/tune/tune.py"\nKeyError: 0',
        "TypeError: 'int' object is not subscriptable",
        "TypeError: '<' not supported between instances of 'str' and 'int'",
        "ValueError: 'NoneType' object is not subscriptable",
        "AttributeError: 'DataLoader' object has no attribute 'data'",
    ],
)
def test_an_unrelated_error_matches_nothing(text):
    assert found(text) == []


@pytest.mark.parametrize(("torch", "tested"), [("1.12.0+cu116", "1.12.1"), ("1.10.2", "1.11.0")])
def test_the_fix_is_the_one_that_passed_nearest(tmp_path, torch, tested):
    (tmp_path / "freeze").write_text(f"-e .\nTorch=={torch}\ntorchio    0.18.80\nlocal @ file:///x\n")
    paste = Paste("RuntimeError: result type Float can't be cast to the desired output type Byte")
    (match,) = diagnose(paste, read_freeze(tmp_path / "freeze"), RESULTS)
    assert (match.confidence, match.fixes[0].variant, match.fixes[0].pins["torch"]) == (
        "likely",
        "cast_to_float",
        tested,
    )


def test_the_command_works_outside_the_checkout(tmp_path):
    (tmp_path / "error.txt").write_bytes(
        b"\xff AttributeError: 'ConsoleBuffer' object has no attribute 'closed'"
    )
    project = Project(tmp_path, {"UV_DEFAULT_INDEX": "http://127.0.0.1:9"})
    (match,) = json.loads(project.command("diagnose", "error.txt", "--json").stdout)["matches"]
    assert (match["case"], match["confidence"]) == ("pystan-stream-without-closed", "likely")
    assert "Set closed = False" in project.command("diagnose", "error.txt").stdout
