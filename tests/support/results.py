"""Results made up for tests of the logic that reads them."""

from harness.model.boundary import RUNS, Boundary
from harness.model.result import Result
from harness.results.schema import CaseRecord, Results

KINDS = {"repro": "failure", "repro_other": "failure", "fix": "fix"}


def record(**fields):
    variants = {name: {"kind": kind, "summary": name, "scripts": "now"} for name, kind in KINDS.items()}
    defaults = {
        "title": "A widget breaks",
        "source": {"site": "Tests", "subject": "a widget"},
        "cause": "It is broken.",
        "emulates": None,
        "reconstructs": None,
        "symptoms": [{"type": "ValueError"}],
        "reported": {"python": "3.9", "pins": {"widget": "1.0"}},
        "writer_pins": None,
        "varies": {"widget": ["widget"]},
        "devices": ["cpu"],
        "variants": variants,
    }
    return CaseRecord(**defaults | fields)


def result(version, verdict, **fields):
    defaults = {"case": "demo", "variant": "repro", "device": "cpu", "python": "3.9.1", "scripts": "now"}
    return Result(**defaults | {"pins": {"widget": version}, "verdict": verdict} | fields)


def boundary(before, after, package="widget", **fields):
    versions = {"before": before.versions[package], "after": after.versions[package]}
    proof = {"cause": "package", "moved": {}, "held": True, "runs": RUNS, "date": after.date, "controls": ()}
    return Boundary(package=package, sides=(before, after), **versions | proof | fields)


def results(*cells, boundaries=(), **case):
    return Results(cases={"demo": record(**case)}, cells=list(cells), boundaries=list(boundaries))
