"""A made-up history of a library and its neighbour, which answers cells as an engine would."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from packaging.requirements import Requirement

from harness.index.release import Release
from harness.model.needs import Need, Needs
from harness.model.result import Result
from harness.model.script import Script
from harness.model.subject import Subject
from harness.model.symptom import Symptom
from harness.plan.specs import SpecBuilder
from harness.search.bisect import bisect
from harness.search.rounds import drive

START = datetime(2021, 1, 1, tzinfo=UTC)
# Long enough for the Python of the day to move too.
STEP = timedelta(days=60)
ERRORS = {"bug": "ValueError", "other": "KeyError"}


@dataclass
class History:
    # Of each release: fine, bug, other for another error, or gap if it cannot be installed.
    library: list[str]
    # The neighbour's release N is out with the library's, and these of them bring the bug.
    bad_neighbours: set[int] = field(default_factory=set)
    # The newest neighbour that a release accepts, where it has a cap.
    caps: dict[int, int] = field(default_factory=dict)
    bad_pythons: set[str] = field(default_factory=set)
    failure_rate: float = 0
    # How often a run fails with another error, whatever the release.
    mishap_rate: float = 0
    chance: random.Random = field(default_factory=random.Random)
    rounds: list[int] = field(default_factory=list)

    def releases(self, package):
        pythons = ("3.8", "3.9", "3.10", "3.11", "3.12")
        return [
            Release(package=package, version=f"1.{n}", date=START + n * STEP, wheels={}, pythons=pythons)
            for n in range(len(self.library))
        ]

    def search(self, *, named=True):
        script = Script("s.py", {}, (Symptom(type="ValueError"),) * named, 1)
        subject = Subject("s", "repro", "cpu", script, Needs(()))
        return bisect(subject, None, Need(Requirement("library")), SpecBuilder(self), exhaustive=False)

    def bisect(self, **options):
        return drive(self.search(**options), self.replay)

    def replay(self, cells):
        self.rounds.append(len(cells))
        return list(map(self._result, cells))

    def _result(self, cell):
        spec = cell.spec
        own = position(dict(spec.pins)["library"])
        cap = self.caps.get(own, len(self.library))
        held = [position(text.partition("==")[2]) for text in spec.constraints if "neighbour" in text]
        neighbour = held[0] if held else min(cap, (spec.as_of - START) // STEP)
        where = {
            "case": "s",
            "variant": "repro",
            "device": "cpu",
            "pins": dict(spec.pins),
            "as_of": spec.as_of,
        }
        where |= {"python": f"{spec.pythons[0]}.1", "remedied": spec.remedies}
        if self.library[own] == "gap" or neighbour > cap:
            return Result(**where, verdict="unbuildable", stage="resolve", error={"type": "E", "message": ""})
        state = self.library[own]
        from_outside = neighbour in self.bad_neighbours or spec.pythons[0] in self.bad_pythons
        if state == "fine" and (from_outside or self.chance.random() < self.failure_rate):
            state = "bug"
        if self.mishap_rate and self.chance.random() < self.mishap_rate:
            state = "other"
        where["packages"] = {"library": f"1.{own}", "neighbour": f"1.{neighbour}"}
        if state == "fine":
            return Result(**where, verdict="passed")
        verdict = "reproduced" if state == "bug" and cell.script.symptoms else "failed"
        return Result(**where, verdict=verdict, error={"type": ERRORS[state], "message": state})


def position(version):
    return int(version.removeprefix("1."))


def named(bisection):
    """The positions on both sides of each change that is put down to the library."""
    return [(position(b.before), position(b.after)) for b in bisection.boundaries if b.cause == "package"]
