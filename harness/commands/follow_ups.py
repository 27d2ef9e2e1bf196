"""The cells that only results can call for: exact boundaries, and an install line that works today."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from harness.commands.rounds import Rounds
from harness.errors import Incomplete
from harness.inputs.catalog.case import REPRO
from harness.inputs.script import Question, Request
from harness.model.cell import Cell
from harness.model.result import Result, Verdict
from harness.plan.between import Between, Verdicts, Where
from harness.plan.planner import CasePlanner
from harness.plan.points import Impossible, Point
from harness.pythons import minor_of
from harness.results.conclusions import Conclusion
from harness.results.schema import CaseRecord
from harness.search.asker import Asker
from harness.search.blame import Blamer


@dataclass
class FollowUps:
    planners: Sequence[CasePlanner]
    records: dict[str, CaseRecord]
    rounds: Rounds

    def run(self, known: Sequence[Result]) -> None:
        by_case = defaultdict(list)

        def learn(results: Sequence[Result]) -> None:
            for result in results:
                by_case[result.case].append(result)

        learn(known)
        searching = [Between(planner) for planner in self.planners if "exact" in planner.profile]
        while searching and not self.rounds.engine.stopped:
            probes = [(s, s.next_cells(_verdicts(by_case[s.planner.case.slug]))) for s in searching]
            searching = [search for search, cells in probes if cells]
            learn(self.rounds.replay([cell for _, cells in probes for cell in cells]))

        advised = [
            (planner, cell)
            for planner in self.planners
            if "install" in planner.profile and not self.rounds.engine.stopped
            for cell in _advised(
                planner, Conclusion(self.records[planner.case.slug], by_case[planner.case.slug])
            )
        ]
        fresh = self.rounds.replay([_today(cell) for _, cell in advised])
        for (planner, cell), result in zip(advised, fresh, strict=True):
            if result.verdict.is_real and result.verdict != Verdict.PASSED and not self.rounds.engine.stopped:
                self.rounds.replay(list(self._constrained(planner, cell)))

    def _constrained(self, planner: CasePlanner, cell: Cell) -> Iterator[Cell]:
        """Today's install with whatever it takes to pass, as `blame` finds it."""
        question = Question(cell.case, cell.script, Request(()), None)
        asker = Asker(
            question, planner.versions.index, self.rounds.engine, cell.device, lambda _: None, cell.writer
        )
        with suppress(Incomplete):
            if constraints := Blamer(asker, cell.spec).blame().constraints:
                spec = _today(cell).spec
                requirements = (*spec.requirements, *constraints)
                yield replace(cell, spec=replace(spec, requirements=requirements, cutoff="constrained"))


def _verdicts(results: Sequence[Result]) -> Verdicts:
    verdicts: dict[Where, dict[str, str | None]] = defaultdict(dict)
    for result in (result for result in results if result.cutoff == "dated"):
        writer = tuple(sorted(result.writer.pins.items())) if result.writer else ()
        telling = result.verdict.is_real and result.verdict != Verdict.FLAKY
        where = (result.variant, tuple(sorted(result.pins.items())), writer)
        verdicts[where][minor_of(result.python)] = result.verdict if telling else None
    return verdicts


def _advised(planner: CasePlanner, conclusion: Conclusion) -> Iterator[Cell]:
    """The cell of the main script on the versions that the table advises, if it advises any."""
    if not conclusion.advised or conclusion.advised.main.variant != REPRO:
        return
    passed, variant, versions = conclusion.advised.main, planner.case.variants[0], planner.versions
    axes = planner.axes(variant)
    releases = {
        library: release
        for library in axes.needs.libraries
        for release in versions.all(library).values()
        if passed.pins.get(release.package) == release.version
    }
    with suppress(Impossible):
        cell = planner.cell(variant, axes, Point("install", releases, minor_of(passed.python)))
        yield replace(cell, spec=replace(cell.spec, as_of=passed.as_of, latest=passed.latest))


def _today(cell: Cell) -> Cell:
    return replace(cell, spec=replace(cell.spec, as_of=None, cutoff="today"))
