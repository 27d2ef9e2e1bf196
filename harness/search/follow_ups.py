"""The cells of a case that only its results can call for: exact boundaries, and an install line for today."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from harness.errors import Incomplete
from harness.inputs.catalog.folder import CaseVariant
from harness.model.boundary import Boundary
from harness.model.cell import Cell
from harness.model.result import Result, Verdict
from harness.model.subject import REPRO
from harness.plan.planner import CasePlanner
from harness.plan.points import Impossible, Point
from harness.pythons import minor_of
from harness.results.conclusions import Conclusion
from harness.results.schema import CaseRecord
from harness.search.blame import blame
from harness.search.boundaries import BoundarySearch, Pair
from harness.search.probe import Probe, probe
from harness.search.rounds import Search, together


@dataclass
class CaseSearch:
    """Follows up one case on one device. What it has found so far is kept, in case it is interrupted."""

    planner: CasePlanner
    record: CaseRecord
    known: Sequence[Result]
    published: Sequence[Boundary]
    boundaries: list[Boundary] = field(default_factory=list)
    _searches: list[tuple[CaseVariant, BoundarySearch]] = field(default_factory=list)
    _installs: list[Result] = field(default_factory=list)

    @property
    def cells(self) -> list[Result]:
        return [ran.result for _, search in self._searches for ran in search.probes.values()] + self._installs

    def run(self) -> Search[None]:
        if "exact" in self.planner.profile:
            yield from self._find_boundaries()
        if "install" in self.planner.profile:
            yield from self._verify_install()

    def _find_boundaries(self) -> Search[None]:
        self._searches = [
            (variant, self._search(variant, library))
            for variant in self.planner.case.variants
            if self.planner.runs_at("exact", variant)
            for library in self.planner.axes(variant).varied
        ]
        failing = [search for variant, search in self._searches if variant.kind == "failure"]
        visited = -1
        while visited < (visited := len(self.cells)):
            pairs = yield from together(map(self._unproven, failing))
            yield from together(search.visit(self._visited_by_others(search)) for _, search in self._searches)
        proven = yield from together(search.prove(own) for search, own in zip(failing, pairs, strict=True))
        self.boundaries = [boundary for boundaries in proven for boundary in boundaries]

    def _search(self, variant: CaseVariant, library: str) -> BoundarySearch:
        line = dict(self.planner.line(variant, library))
        earlier = {version: ran for version, cell in line.items() if (ran := self._earlier(cell))}
        cells, versions = (
            line | {version: ran.cell for version, ran in earlier.items()},
            self.planner.versions,
        )
        return BoundarySearch(
            library,
            list(line),
            lambda version: probe(cells[version], versions.index),
            versions.index,
            aliases=versions.matrix.names_of(library),
            earlier={i: earlier[version].behaviour for i, version in enumerate(line) if version in earlier},
        )

    def _earlier(self, cell: Cell) -> Probe | None:
        """A remedy may have passed over the first of its Pythons, and a report may have its own date."""
        wanted = (
            cell.variant,
            dict(cell.spec.pins),
            dict(cell.writer.pins) if cell.writer else None,
            "dated",
        )
        found = [r for r in self.known if (r.variant, r.pins, r.writer and r.writer.pins, r.cutoff) == wanted]
        found = [r for python in cell.spec.pythons for r in found if minor_of(r.python) == python]
        result = min(found, key=lambda result: result.verdict == Verdict.UNBUILDABLE, default=None)
        if result and result.reported:
            spec = replace(cell.spec, pythons=(minor_of(result.python),), as_of=result.as_of, movable=False)
            cell = replace(cell, spec=spec, reported=True)
        return Probe(cell, result) if result else None

    def _unproven(self, search: BoundarySearch) -> Search[list[Pair]]:
        """The changes that have no record yet, with both sides and all between them run on this machine."""
        pairs = yield from search.narrow()
        variant = next(variant.name for variant, own in self._searches if own is search)
        standing = Conclusion(self.record, self._current(), self.published).boundaries
        proven = {
            (b.before, b.after)
            for b in standing
            if (b.package, b.sides[0].variant) == (search.package, variant) and b.cause != "unknown"
        }
        pairs = [(a, b) for a, b in pairs if (search.versions[a], search.versions[b]) not in proven]
        yield from search.visit(position for a, b in pairs for position in range(a, b + 1))
        return pairs

    def _visited_by_others(self, search: BoundarySearch) -> Iterator[int]:
        """Every script runs wherever one does, since a version passes only if all the failing ones do."""
        same_library = [other for _, other in self._searches if other.package == search.package]
        visited, seen = {other.versions[i] for other in same_library for i in other.probes}, search.seen
        return (i for i, version in enumerate(search.versions) if version in visited and i not in seen)

    def _current(self) -> list[Result]:
        return list({result.key: result for result in (*self.known, *self.cells)}.values())

    def _verify_install(self) -> Search[None]:
        """Run today's install of what the table advises; if that fails, with `blame`'s constraints."""
        if not (advised := self._advised()):
            return
        today = replace(advised, spec=advised.spec.today)
        self._installs += yield [today]
        if self._installs[0].verdict == Verdict.PASSED or not self._installs[0].verdict.is_real:
            return
        with suppress(Incomplete):
            # Whatever breaks it today is not the case's own error.
            any_error = replace(advised, script=replace(advised.script, symptoms=()))
            answer = yield from blame(any_error, self.planner.versions.index)
            # No one line of pip's can give a build constraint.
            if not (answer.problem or answer.build_constraints):
                requirements = (*today.spec.requirements, *answer.constraints)
                spec = replace(
                    today.spec, requirements=requirements, cutoff="constrained", by_pip=True, lenient=True
                )
                self._installs += yield [replace(today, spec=spec)]

    def _advised(self) -> Cell | None:
        """The main script's cell on the versions that the table advises, if it advises any."""
        column = Conclusion(self.record, self._current(), [*self.published, *self.boundaries]).advised
        if not column or column.main.variant != REPRO:
            return None
        passed, variant = column.main, self.planner.case.variants[0]
        releases = {
            library: release
            for library in self.planner.subject(variant).needs.libraries
            for release in self.planner.versions.all(library).values()
            if passed.pins.get(release.package) == release.version
        }
        try:
            cell = self.planner.cell(variant, Point("install", releases, minor_of(passed.python)))
        except Impossible:
            return None
        return replace(cell, spec=replace(cell.spec, as_of=passed.as_of, latest=passed.latest))
