"""`blame`: which dependency releases broke a script since it worked, and what to hold back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version
from pydantic import BaseModel

from harness.errors import Incomplete, InputError
from harness.model.cell import Spec
from harness.model.result import Result, Verdict
from harness.pythons import minor_of
from harness.search.asker import Asker

# A package's name, and the versions that it is held to.
Holds = dict[str, str]


class Culprit(BaseModel, frozen=True):
    package: str
    last_good: str
    # None if every release works, and the trouble is that nothing installs it any more.
    first_bad: str | None


class Blame(BaseModel, frozen=True):
    culprits: list[Culprit] = []
    constraints: list[str] = []
    # Why there is no answer, if there is none.
    problem: str | None = None
    # The first is when it worked, the second is today, and the last verifies the constraints.
    cells: list[Result]


def smallest_sufficient(names: Sequence[str], suffices: Callable[[list[str]], bool]) -> list[str]:
    """QuickXplain: about 2k log(n) trials for k of n. All of `names` must suffice, and none must not."""

    def search(given: list[str], candidates: list[str], grown: bool) -> list[str]:
        if grown and suffices(given):
            return []
        if len(candidates) == 1:
            return candidates
        left, right = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        from_right = search(given + left, right, grown=True)
        return search(given + from_right, left, grown=bool(from_right)) + from_right

    return search([], list(names), grown=False)


@dataclass
class Blamer:
    asker: Asker
    spec: Spec
    _runs: dict[frozenset[tuple[str, str]], Result] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.spec.as_of is None:
            raise InputError(
                "blame needs to know when it worked", hint="Pin a version, or give --as-of DATE."
            )

    def blame(self) -> Blame:
        (then,) = self.asker.ask([self.spec])
        if then.verdict != Verdict.PASSED:
            problem = "It does not pass as of that date either; give one on which it worked with --as-of."
            return Blame(problem=problem, cells=[then])
        self.spec = replace(self.spec, pythons=(minor_of(then.python),), as_of=None, cutoff="today")
        if self._passes({}):
            return self._answer(then)

        today = self._run({}).packages
        changed = {
            name: f"=={version}" for name, version in then.packages.items() if today.get(name) != version
        }
        changed = {name: hold for name, hold in changed.items() if name not in dict(self.spec.pins)}
        if not changed or not self._passes(changed):
            return self._answer(then, problem="It fails today even with every dependency held back.")
        # A release that broke it is a better answer than a package that went missing.
        suspects = sorted(changed, key=lambda name: name not in today)
        needed = smallest_sufficient(suspects, lambda names: self._passes({n: changed[n] for n in names}))
        holds = self._without_go_betweens({name: changed[name] for name in needed}, changed)

        culprits = []
        for name in sorted(holds):
            culprits.append(self._first_bad(name, then.packages[name], today.get(name), holds))
            holds[name] = f"=={culprits[-1].last_good}"
        # Only == takes a label such as +cpu.
        constraints = {c.package: f"<{Version(c.first_bad).public}" if c.first_bad else "" for c in culprits}
        # Left free, the resolver may pick a release below the limit that the search passed over.
        verified = constraints if self._passes(constraints) else holds
        self._runs[frozenset(verified.items())] = self._runs.pop(frozenset(verified.items()))
        return self._answer(
            then, culprits=culprits, constraints=[name + hold for name, hold in verified.items()]
        )

    def _without_go_betweens(self, holds: Holds, changed: Holds) -> Holds:
        """Holding one package back may work only because that drags the real culprit back with it."""
        dragged = self._dragged(holds)
        for name in holds:
            for other in sorted(dragged & changed.keys() - holds.keys()):
                swapped = {n: hold for n, hold in holds.items() if n != name} | {other: changed[other]}
                if (
                    self._passes(swapped)
                    and name not in self._dragged(swapped)
                    and self._dragged(swapped) < dragged
                ):
                    return self._without_go_betweens(swapped, changed)
        return holds

    def _dragged(self, holds: Holds) -> set[str]:
        today = self._run({}).packages
        return {name for name, version in self._run(holds).packages.items() if today.get(name) != version}

    def _first_bad(self, name: str, good: str, bad: str | None, holds: Holds) -> Culprit:
        later = [
            release.version
            for release in self.asker.index.releases(name)
            if release.ordinary and self.spec.pythons[0] in release.pythons
            if Version(good) < release.parsed and (bad is None or release.parsed < Version(bad))
        ]
        # Today's release is tried last of all: with the others held, it must still be seen to fail.
        later += [bad] if bad else []
        # A package that merely went missing works to its newest release, which one run can show.
        if later and not bad and self._passes(holds | {name: f"=={later[-1]}"}):
            return Culprit(package=name, last_good=later[-1], first_bad=None)
        first_bad = None
        while later:
            middle = (len(later) - 1) // 2
            result = self._run(holds | {name: f"=={later[middle]}"})
            if result.verdict == Verdict.PASSED:
                good, later = later[middle], later[middle + 1 :]
            elif result.packages or later[middle] == bad:
                first_bad, later = later[middle], later[:middle]
            else:
                # A fresh install could not have picked this one.
                del later[middle]
        return Culprit(package=name, last_good=good, first_bad=first_bad)

    def _passes(self, holds: Holds) -> bool:
        return self._run(holds).verdict == Verdict.PASSED

    def _run(self, holds: Holds) -> Result:
        key = frozenset(holds.items())
        if key not in self._runs:
            requirements = (*self.spec.requirements, *(name + hold for name, hold in sorted(holds.items())))
            exact = {name: hold.removeprefix("==") for name, hold in holds.items() if hold.startswith("==")}
            pins = tuple(sorted((dict(self.spec.pins) | exact).items()))
            (result,) = self.asker.exactly([replace(self.spec, requirements=requirements, pins=pins)])
            if not result.verdict.is_real:
                raise Incomplete(f"a run was {result.verdict}: {result.error and result.error.message}")
            held = {name: version for name, version in result.packages.items() if name in holds}
            self._runs[key] = result.model_copy(update={"pins": result.pins | held})
        return self._runs[key]

    def _answer(self, then: Result, **findings: object) -> Blame:
        return Blame.model_validate({"cells": [then, *self._runs.values()], **findings})
