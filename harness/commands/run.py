"""`compatrix run`, from the catalog to the reports."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.commands.rounds import Progress, Rounds
from harness.commands.runtime import Runtime
from harness.commands.scope import Scope
from harness.environments.existing import ExistingEnvironment
from harness.inputs.catalog.project import reports_folder
from harness.model.cell import Plan
from harness.model.result import Result
from harness.publish import reports
from harness.replay.preview import Preview, preview
from harness.results import files
from harness.results.records import case_records
from harness.results.schema import Results
from harness.results.surprises import Baseline


@dataclass(frozen=True)
class Finding:
    results: Results
    surprises: list[tuple[Result, str]]
    # Follow-ups that were never reached leave no cell to show for it.
    interrupted: bool


@dataclass(frozen=True)
class MatrixRun:
    scope: Scope
    runtime: Runtime
    # Where the reports go, if anywhere.
    folder: Path | None
    existing: ExistingEnvironment | None = None
    ray: str | None = None

    @cached_property
    def plan(self) -> Plan:
        if self.existing:
            return self.scope.plan_on(self.existing.environment, self.runtime.device)
        return self.scope.plan(self.runtime.index, self.runtime.device)

    def preview(self) -> Preview:
        if self.existing:
            return Preview({}, environments=1, download_bytes=0)
        self.plan.require_index()
        with self.runtime.engine() as engine:
            return preview(self.plan.cells, self.runtime.stored(engine.sandbox), self.runtime.workers)

    def replay(self, progress: Progress) -> Finding:
        planned = self.plan.cells
        published = files.load_published(self.folder, logs=False) if self.folder else Results()
        # A shard writes to a folder of its own, and is still held against the table.
        baseline = Baseline(
            files.load_published(reports_folder(), logs=False) if self.scope.shard else published
        )
        records = case_records(self.scope.project, baseline.published)
        if retired := [case.slug for case in self.scope.cases if case.slug in baseline.published.retired]:
            self.runtime.say(f"Retired, so kept out of the table unless renamed: {', '.join(retired)}")
        if self.folder:
            reports.claim(self.folder)
        with self.runtime.replayer(self.existing, self.ray) as engine:
            rounds = Rounds(engine, progress, baseline.contradicts)
            try:
                first = rounds.replay(planned)
                if not (self.existing or rounds.unplanned):
                    # A profile of nothing but follow-ups starts from what is published.
                    self._follow_up(rounds, Results(cases=records, cells=first or _real(published)))
            finally:
                if self.folder:
                    reports.update(self.folder, own=Results(cases=records, cells=list(rounds.ran.values())))
        cells = sorted([*rounds.ran.values(), *rounds.unplanned], key=lambda result: result.key)
        surprises = [(result, why) for result in cells if (why := baseline.surprise(result))]
        return Finding(Results(cases=records, cells=cells), surprises, engine.stopped)

    def _follow_up(self, rounds: Rounds, known: Results) -> None:
        if planners := self.scope.follow_ups(self.runtime.index, self.runtime.device):
            from harness.commands.follow_ups import FollowUps  # Slow to import, and most runs have none.

            built = [c for c in known.cells if c.device == self.runtime.device and c.cutoff != "existing"]
            current = [cell for cell in built if not known.is_stale(cell)]
            FollowUps(planners, known.cases, rounds).run(current)


def _real(results: Results) -> list[Result]:
    return [cell for cell in results.cells if cell.verdict.is_real]
