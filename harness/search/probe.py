"""One cell of a search: its run with the remedies that it needs, what it shows, and its repeats."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from harness.environments.remedies import climb
from harness.index.release import Releases
from harness.model.boundary import RUNS
from harness.model.cell import Cell
from harness.model.remedy import added_packages
from harness.model.result import Result, Verdict
from harness.search.rounds import Search

# Paths, addresses and counts differ between runs of one and the same failure.
VOLATILE = re.compile(r"\S*/\S*|0x[0-9a-f]+|\d+(\.\d+)*")
MAX_REPEATS = 2 * RUNS


@dataclass(frozen=True)
class Behaviour:
    """What a result says to a search. Releases with equal behaviours form one range."""

    verdict: Verdict
    error_type: str = ""
    gist: str = ""
    # Does it say whether the release has the bug? If not, the search steps round it.
    decisive: bool = field(default=True, compare=False)

    @classmethod
    def of(cls, result: Result, *, has_symptom: bool) -> "Behaviour":
        """With no symptom to look for, any error counts, also that of an import or a build."""
        verdict, error = result.verdict, result.error
        if verdict == Verdict.PASSED and not has_symptom:
            # Whoever installs it with pip does not get that far.
            return cls(verdict, gist=" ".join(added_packages(result.remedied)))
        broken = verdict == Verdict.UNBUILDABLE and result.stage in ("import", "build") and not has_symptom
        if error and (verdict == Verdict.FAILED or broken):
            gist = VOLATILE.sub("#", error.message.strip().partition("\n")[0])
            return cls(verdict, error.type, gist, decisive=not has_symptom and result.stage != "writer")
        return cls(verdict, decisive=verdict in (Verdict.PASSED, Verdict.REPRODUCED))


@dataclass(frozen=True)
class Probe:
    """A result together with the very cell that gave it, which can then be repeated or varied."""

    cell: Cell
    result: Result

    @property
    def behaviour(self) -> Behaviour:
        return Behaviour.of(self.result, has_symptom=bool(self.cell.script.symptoms))

    @property
    def passed(self) -> bool:
        return self.result.verdict == Verdict.PASSED


def probe(cell: Cell, index: Releases) -> Search[Probe]:
    (first,) = yield [cell]
    return (yield from remedied(Probe(cell, first), index))


def remedied(first: Probe, index: Releases) -> Search[Probe]:
    ladder = climb(first.cell.spec, first.result, index)
    try:
        spec = next(ladder)
        while True:
            (result,) = yield [replace(first.cell, spec=spec, purpose=spec.remedies[-1].text)]
            spec = ladder.send(result)
    except StopIteration as finished:
        spec, result = finished.value
        return Probe(replace(first.cell, spec=spec), result)


def repeated(first: Probe) -> Search[tuple[Probe, list[Behaviour]]]:
    """The probe, which is now flaky if its runs disagree, and the behaviour of each run that counts.

    A run that gives no answer, as when a cluster fails to start, is made up for by another.
    """
    runs, numbers = [first], iter(range(1, MAX_REPEATS + 1))
    while wanted := list(islice(numbers, RUNS - len(runs))):
        results = yield [replace(first.cell, repeat=n, purpose=f"repeat {n}") for n in wanted]
        again = (Probe(first.cell, result) for result in results)
        runs += [run for run in again if run.behaviour.decisive or run.result.verdict == first.result.verdict]
    seen = [run.behaviour for run in runs]
    # A steady failure may have random words in its message.
    if len({(behaviour.verdict, behaviour.error_type) for behaviour in seen}) == 1:
        return first, seen
    failures = [run.result for run in runs if not run.passed]
    flaky = failures[0].annotated(f"{len(runs) - len(failures)} of {len(runs)} runs passed")
    return Probe(first.cell, flaky.model_copy(update={"verdict": Verdict.FLAKY, "repeated": True})), seen
