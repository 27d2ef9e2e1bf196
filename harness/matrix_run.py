"""`compatrix run`, from the catalog to the reports."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.catalog.fields import Device
from harness.catalog.project import Project, reports_folder
from harness.catalog.yaml_file import nearest
from harness.environments.existing import ExistingEnvironment
from harness.environments.stored import StoredEnvironments
from harness.environments.uv import Uv
from harness.errors import Incomplete, InputError
from harness.index.client import Index
from harness.index.settings import IndexSettings
from harness.plan.cell import Plan
from harness.plan.existing import plan_existing
from harness.plan.filters import narrow
from harness.plan.planner import plan_matrix
from harness.plan.versions import Versions
from harness.publish.markdown import claim, write_table
from harness.replay.engine import Engine
from harness.replay.gpu import find_gpu
from harness.replay.preview import Preview, preview
from harness.results import files
from harness.results.merge import merge
from harness.results.records import case_record
from harness.results.schema import Result, Results, Verdict
from harness.results.surprises import Baseline
from harness.sandboxes.base import Sandbox
from harness.sandboxes.choose import Choice, choose_for_existing, choose_sandbox
from harness.store import Store, digest

Progress = Callable[[int], AbstractContextManager[Callable[[Result], None]]]


@dataclass(frozen=True)
class Finding:
    results: Results
    surprises: list[tuple[Result, str]]

    @property
    def exit_status(self) -> int:
        if self.surprises:
            return 1
        return 3 if any(cell.verdict == Verdict.INCOMPLETE for cell in self.results.cells) else 0


@dataclass(frozen=True)
class MatrixRun:
    project: Project
    store: Store
    say: Callable[[str], None]
    cases: Sequence[str]
    only: Sequence[str]
    variants: Sequence[str]
    profile: str
    device: Device
    sandbox: Choice
    jobs: int | None
    rerun: bool
    interpreter: str | None
    out: Path | None

    @cached_property
    def plan(self) -> Plan:
        matrix, cases = self.project.matrix, self.project.select(self.cases)
        if self.profile not in matrix.profiles:
            hint = (
                nearest(self.profile, matrix.profiles) or f"The profiles are: {', '.join(matrix.profiles)}."
            )
            raise InputError(f"there is no profile {self.profile!r}", hint=hint)
        if self._existing:
            found = self._existing.environment
            plan = plan_existing(cases, matrix, self.device, found.python, found.packages)
        else:
            plan = plan_matrix(
                cases, matrix.profiles[self.profile], Versions(matrix, self._index, self.device)
            )
        if not plan.cells:
            reasons = (f"{item.case}: {item.reason}" for item in plan.left_out)
            raise InputError("there is nothing to run", hint="\n".join(reasons))
        return narrow(plan, matrix, self.only, self.variants)

    @property
    def folder(self) -> Path | None:
        """Where the reports go. A run on the user's own environment is private unless they say otherwise."""
        return self.out or (None if self.interpreter else reports_folder())

    def preview(self) -> Preview:
        if self._existing:
            return Preview({}, environments=1, download_bytes=0)
        cells = self.plan.cells
        for outage in filter(None, (cell.obstacle for cell in cells)):
            raise outage
        with self._open_sandbox() as sandbox:
            return preview(cells, self._stored(sandbox), self._jobs)

    def replay(self, progress: Progress) -> Finding:
        cells = self.plan.cells
        baseline = Baseline(files.load_published(self.folder) if self.folder else Results())
        if self.folder:
            claim(self.folder)
        with self._open_sandbox() as sandbox, progress(len(cells)) as show:
            environments = self._existing or self._stored(sandbox)
            gpu = find_gpu() if self.device == "cuda" else None
            engine = Engine(
                self.store, sandbox, environments, self._jobs, gpu, self.rerun, baseline.contradicts, show
            )
            results = engine.replay(cells)
        records = {slug: case_record(case, self.project.matrix) for slug, case in self.project.cases.items()}
        run = Results(cases=records, cells=sorted(results, key=lambda result: result.key))
        if self.folder:
            # What stands in for a case that could not be planned is no cell of the matrix.
            planned = [
                r for cell, r in zip(cells, results, strict=True) if not isinstance(cell.obstacle, Incomplete)
            ]
            self._publish(Results(cases=records, cells=planned), self.folder)
        return Finding(run, [(result, why) for result in run.cells if (why := baseline.surprise(result))])

    def _publish(self, run: Results, folder: Path) -> None:
        # Read again under the lock: another run may have published meanwhile.
        with self.store.lock(f"reports-{digest(folder.resolve())}"):
            published = files.load_published(folder)
            merged = merge(published, run)
            files.save(merged, folder, replacing=published)
            write_table(merged, folder)

    @cached_property
    def _existing(self) -> ExistingEnvironment | None:
        return ExistingEnvironment(self.interpreter) if self.interpreter else None

    @cached_property
    def _index(self) -> Index:
        return Index(self.store, IndexSettings.from_user())

    @property
    def _jobs(self) -> int:
        return self.jobs or len(os.sched_getaffinity(0))

    def _stored(self, sandbox: Sandbox) -> StoredEnvironments:
        return StoredEnvironments(self.store, self._index, Uv(self.store, self._index.settings, sandbox))

    @contextmanager
    def _open_sandbox(self) -> Iterator[Sandbox]:
        choose = choose_for_existing if self._existing else choose_sandbox
        sandbox = choose(self.sandbox, self.store, self.say)
        try:
            yield sandbox
        finally:
            sandbox.stop()
