"""Today's install of a script that once passed, with some of its dependencies held back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.errors import Incomplete
from harness.model.cell import Cell, Spec
from harness.model.remedy import RemedyKind, of_kind
from harness.model.script import Script
from harness.pythons import minor_of
from harness.search.minimise import smallest_sufficient
from harness.search.probe import Probe
from harness.search.rounds import Search

NO_SCRIPT = Script("nothing.py", {"nothing.py": b""}, (), timeout=60)


class Dependency(NamedTuple):
    """A package that can be held back: one that is installed, or a tool that builds a source release."""

    name: str
    builds: bool = False


# The exact version of each.
Holds = Mapping[Dependency, str]


@dataclass
class Today:
    """Runs the script as it would be installed today, and remembers each run in order."""

    then: Probe
    by_pip: bool
    runs: dict[Cell, Probe] = field(default_factory=dict)

    def holding(self, holds: Holds) -> Search[Probe]:
        return self.within({dependency: f"=={version}" for dependency, version in holds.items()})

    def within(self, limits: Mapping[Dependency, str], *, by_pip: bool = False) -> Search[Probe]:
        """Each limit is a specifier such as `<2`."""
        base = self._spec
        texts = {d: d.name + limit for d, limit in sorted(limits.items())}
        exact = {
            d.name: v.removeprefix("==") for d, v in limits.items() if v.startswith("==") and not d.builds
        }
        spec = replace(
            base,
            pins=tuple(sorted((dict(base.pins) | exact).items())),
            requirements=(*base.requirements, *(text for d, text in texts.items() if not d.builds)),
            build_constraints=tuple(text for d, text in texts.items() if d.builds),
            by_pip=self.by_pip or by_pip,
        )
        cell = replace(self.then.cell, spec=spec, reported=False, purpose=" ".join(spec.build_constraints))
        (result,) = yield [cell]
        if not result.verdict.is_real:
            raise Incomplete(f"a run was {result.verdict}: {result.error and result.error.message}")
        held = {name: version for name, version in result.packages.items() if Dependency(name) in limits}
        self.runs[cell] = Probe(cell, result.model_copy(update={"pins": result.pins | held}))
        return self.runs[cell]

    def fewest(self, holds: Holds) -> Search[Holds]:
        """Of holds with which it passes, a smallest set with which it still does."""

        def suffices(some: list[Dependency]) -> Search[bool]:
            return (yield from self.holding({dependency: holds[dependency] for dependency in some})).passed

        needed = yield from smallest_sufficient(list(holds), suffices)
        return {dependency: holds[dependency] for dependency in needed}

    def brings(self, name: str, version: str, other: str) -> Search[bool]:
        """Does installing this release alone install the other package too?"""
        spec = replace(self._spec, pins=((name, version),), requirements=(f"{name}=={version}",), remedies=())
        cell = replace(self.then.cell, script=NO_SCRIPT, spec=spec, writer=None, purpose="what it requires")
        (result,) = yield [cell]
        return other in result.packages

    @property
    def _spec(self) -> Spec:
        """A package that had to be added then is still added. Rejected metadata is no dead end."""
        spec, python = self.then.cell.spec, minor_of(self.then.result.python)
        added = of_kind(RemedyKind.UNDECLARED, spec.remedies)
        return replace(spec.today, pythons=(python,), lenient=True, remedies=added, latest=False)
