"""The one engine: cells in, results out."""

import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from queue import SimpleQueue
from typing import Protocol

from harness.environments.existing import ExistingEnvironment
from harness.environments.stored import StoredEnvironments
from harness.errors import BuildFailed, CompatrixError, Conflict, Incomplete, Unavailable, Unbuildable
from harness.hashing import digest
from harness.model.cell import Cell
from harness.model.result import Outcome, Result, Stage, Verdict
from harness.model.symptom import Error
from harness.plan.order import in_running_order
from harness.replay.evidence import Censor
from harness.replay.hardware import Allowance, GpuPool, available_memory, processor
from harness.replay.inside.printed import Echoes, Search
from harness.replay.job import Job
from harness.replay.judge import Judge
from harness.replay.pool import SpreadingPool
from harness.replay.repeats import RepeatRule, Repeats
from harness.replay.runner import Runner
from harness.sandboxes.base import Sandbox
from harness.scrub import without_addresses
from harness.store.folder import Store
from harness.store.inventory import StoreChanged

Step = tuple[Job, Result]
# Enough for a compiler or a small Ray cluster, however many cells share the machine.
LEAST_MEMORY = 4_000_000_000


class Replayer(Protocol):
    """Whatever turns cells into results: this machine's engine, or a cluster of them."""

    stopped: bool

    def replay(
        self, cells: Sequence[Cell], on_result: Callable[[Result], None], must_repeat: RepeatRule = ...
    ) -> list[Result]:
        """One result a cell, in order. On Ctrl-C the unfinished ones are incomplete."""


@dataclass
class Engine:
    """Replays cells on this machine, several at a time, and caches their verdicts."""

    store: Store
    sandbox: Sandbox
    environments: StoredEnvironments | ExistingEnvironment
    censor: Censor
    jobs: int
    gpus: GpuPool
    rerun: bool = False
    # For each cell; by default, a share of what is free.
    memory: int | None = None
    stopped: bool = False
    _stored: StoredEnvironments | None = field(init=False)
    _judge: Judge = field(init=False)
    _spare_memory: int = field(default_factory=lambda: available_memory() * 4 // 5)

    def __post_init__(self) -> None:
        self._stored = self.environments if isinstance(self.environments, StoredEnvironments) else None
        self._judge = Judge(Runner(self.store, self.sandbox, self._stored))

    def replay(
        self,
        cells: Sequence[Cell],
        on_result: Callable[[Result], None],
        must_repeat: RepeatRule = lambda _: False,
    ) -> list[Result]:
        results: dict[Cell, Result] = {}
        repeats = Repeats(must_repeat)

        def take(job: Job, seen: Result) -> None:
            if result := repeats.final(job, seen):
                self._remember(job, result)
                results[job.cell] = result
                on_result(result)

        try:
            self._replay_in_parallel(cells, take, self.jobs, self.rerun)
            while repeats.waiting:
                # A group at a time, so that nothing is even fetched meanwhile.
                for group in in_running_order(repeats.waiting):
                    self._replay_in_parallel(group, take, jobs=1, rerun=True)
        except KeyboardInterrupt:
            self._stop()
        return [results.get(cell) or self._refused(Job(cell), Incomplete("interrupted")) for cell in cells]

    def _replay_in_parallel(
        self, cells: Sequence[Cell], on_step: Callable[[Job, Result], None], jobs: int, rerun: bool
    ) -> None:
        """Some groups replay while the next ones fetch their packages. `on_step` runs in this thread."""
        steps: SimpleQueue[Step | BaseException] = SimpleQueue()
        memory = self.memory or max(self._spare_memory // jobs, min(self._spare_memory, LEAST_MEMORY))
        groups, replayers = ThreadPoolExecutor(2 * jobs), ThreadPoolExecutor(jobs)
        pool = SpreadingPool[Job, Step](replayers, lambda job: (job, self._run(job, memory, alone=jobs == 1)))

        def pass_on(group: list[Cell]) -> None:
            try:
                for step in self._steps(group, rerun, pool):
                    steps.put(step)
            except BaseException as error:
                steps.put(error)

        try:
            for group in in_running_order(cells):
                groups.submit(pass_on, group)
            for _ in cells:
                if isinstance(step := steps.get(), BaseException):
                    raise step
                on_step(*step)
        except BaseException:
            self._stop()
            raise
        finally:
            groups.shutdown(cancel_futures=True)
            replayers.shutdown()

    def _steps(self, group: list[Cell], rerun: bool, pool: SpreadingPool[Job, Step]) -> Iterator[Step]:
        """Resolve a group's one environment, and give each cell's result: from the cache, or by a run."""
        waiting = [Job(cell) for cell in group]
        try:
            if group[0].obstacle:
                raise group[0].obstacle
            if group[0].device == "cuda" and not self.gpus.kinds:
                raise Unavailable("this machine has no NVIDIA GPU")
            described = [self.environments.describe(spec) for spec in group[0].specs]
            jobs = [Job(cell, *described) for cell in group]
            known = [(job, None if rerun else self._known(job)) for job in jobs]
            waiting = [job for job, result in known if not result]
            yield from ((job, result) for job, result in known if result)
            if waiting:
                with self._stored.held(described) if self._stored else nullcontext():
                    running, waiting = pool.run(waiting), []
                    yield from running
        except (CompatrixError, OSError) as error:
            yield from ((job, self._refused(job, error)) for job in waiting)

    def _remember(self, job: Job, result: Result) -> None:
        worth_keeping = result.cacheable and not result.cached and result.verdict.is_real
        if worth_keeping and (key := job.cache_key(self._machine)):
            self.store.remember("verdicts", key, result.outcome)

    def _known(self, job: Job) -> Result | None:
        key = job.cache_key(self._machine)
        outcome = self.store.recall("verdicts", key, Outcome) if key else None
        return job.result(outcome, cached=True) if outcome else None

    def _run(self, job: Job, memory: int, *, alone: bool) -> Result:
        try:
            if self.stopped:
                raise Incomplete("interrupted")
            return self._result(job, self._judged(job, memory, alone=alone))
        except (CompatrixError, OSError) as error:
            return self._refused(job, error)

    def _judged(self, job: Job, memory: int, *, alone: bool) -> Outcome:
        assert job.environment
        try:
            with (
                self._stored.assembled(job.environments) if self._stored else nullcontext(),
                self.gpus.borrowed() if job.cell.device == "cuda" else nullcontext() as gpu,
            ):
                outcome = self._judge.replay(job.cell, job.environment, job.writer, Allowance(memory, gpu))
        except StoreChanged:
            self._judge.forget_checks()
            # Alone, the change was the script's own doing, but an import that then fails proves nothing.
            if not alone or outcome.verdict == Verdict.UNBUILDABLE:
                raise
            outcome = outcome.annotated("it changed its environment").model_copy(update={"cacheable": False})
        return outcome.model_copy(update={"gpu": str(gpu), "driver": gpu.driver}) if gpu else outcome

    def _refused(self, job: Job, error: CompatrixError | OSError) -> Result:
        # The build may have been the writer's, whose failure is never the bug.
        patterns = () if job.cell.writer else job.cell.script.output_patterns
        return self._result(job, refusal(error, patterns))

    def _result(self, job: Job, outcome: Outcome) -> Result:
        where = {"sandbox": self.sandbox.name, "isolation": self.sandbox.isolation, "cpu": processor()}
        placed = outcome.model_copy(update=where)
        script = job.cell.script
        return job.result(
            self.censor.publishable(placed, job.environments, script.variables, script.arguments)
        )

    @cached_property
    def _machine(self) -> str:
        return digest(self.sandbox.fingerprint, platform.machine(), self.gpus.kinds)

    def _stop(self) -> None:
        self.stopped = True
        self.sandbox.stop()
        if self._stored:
            self._stored.stop()


def refusal(error: Exception, patterns: Sequence[str] = ()) -> Outcome:
    """The outcome of a cell whose script never ran. The patterns are those of its symptoms in output."""
    message = without_addresses(str(error))
    log = without_addresses(error.log) if isinstance(error, CompatrixError) else ""
    if isinstance(error, BuildFailed) and patterns:
        search = Search(patterns, Echoes())
        search.feed(error.log.encode(errors="replace"), last=True)
        if search.found is not None:
            shown = Error.printed(without_addresses(search.found))
            return Outcome(verdict=Verdict.REPRODUCED, error=shown, log=log).arisen(
                "build", "in a source build"
            )
    if isinstance(error, Unbuildable):
        stage: Stage = "build" if isinstance(error, BuildFailed) else "resolve"
        reason = Error(
            type=(Conflict if isinstance(error, Conflict) else Unbuildable).__name__, message=message
        )
        return Outcome(verdict=Verdict.UNBUILDABLE, error=reason, stage=stage, log=log)
    verdict = Verdict.UNAVAILABLE if isinstance(error, Unavailable) else Verdict.INCOMPLETE
    return Outcome(verdict=verdict, error=Error(type=type(error).__name__, message=message), log=log)
