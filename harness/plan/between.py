"""Exact boundaries: the cells to run next between neighbouring versions whose verdicts differ."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import pairwise

from harness.inputs.catalog.folder import CaseVariant
from harness.model.cell import Cell
from harness.plan.needs import PYTHON
from harness.plan.planner import CasePlanner
from harness.plan.points import Impossible

# A script's name, its pins and its writer's.
Where = tuple[str, tuple[tuple[str, str], ...], tuple[tuple[str, str], ...]]
# The verdict there on each Python; None where a run was tried and said nothing of the versions.
Verdicts = Mapping[Where, Mapping[str, str | None]]


def midpoints(seen: Mapping[int, str | None]) -> Iterator[int]:
    """A position in each gap whose ends differ. Nothing is looked for beside a run that gave no verdict."""
    for a, b in pairwise(sorted(seen)):
        if b - a > 1 and seen[a] != seen[b] and seen[a] and seen[b]:
            yield (a + b) // 2


class Between:
    def __init__(self, planner: CasePlanner) -> None:
        self.planner = planner
        self._line = cache(self._plan_line)

    def next_cells(self, verdicts: Verdicts) -> list[Cell]:
        variants = self.planner.case.variants
        wanted: dict[tuple[str, str], None] = {}
        for variant in (variant for variant in variants if variant.kind == "failure"):
            for library in (name for name in self.planner.axes(variant).needs.varied if name != PYTHON):
                line = list(self._line(variant, library).items())
                seen = {i: v for i, (_, cell) in enumerate(line) for v in _found(cell, verdicts)}
                wanted |= dict.fromkeys((library, line[position][0]) for position in midpoints(seen))
        # Every failing script runs wherever one does, since a version passes only if they all do.
        cells = [
            cell
            for library, version in wanted
            for variant in variants
            if self.planner.runs_at("exact", variant)
            if (cell := self._line(variant, library).get(version)) and not _found(cell, verdicts)
        ]
        return list(dict.fromkeys(cells))

    def _plan_line(self, variant: CaseVariant, library: str) -> dict[str, Cell]:
        """The script's cell on every release of the library, in order."""
        axes, line = self.planner.axes(variant), {}
        for release in self.planner.versions.all(library).values() if library in axes.needs.libraries else ():
            with suppress(Impossible):
                if not release.parsed.is_prerelease:
                    point = axes.at(library, release, "exact")
                    line[release.version] = self.planner.cell(variant, axes, point)
        return line


def _found(cell: Cell, verdicts: Verdicts) -> Iterable[str | None]:
    """The cell's verdict, if it has run. A remedy may have passed over the first of its Pythons."""
    by_python = verdicts.get((cell.variant, cell.spec.pins, cell.writer.pins if cell.writer else ()), {})
    return [by_python[python] for python in cell.spec.pythons if python in by_python][:1]
