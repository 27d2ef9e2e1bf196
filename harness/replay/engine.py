"""The one engine: cells in, results out."""

import platform
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from queue import SimpleQueue

from harness.catalog.symptom import TIMEOUT
from harness.environments.base import Environments
from harness.errors import CompatrixError, Incomplete, Unavailable, Unbuildable
from harness.plan.cell import Cell
from harness.replay.evidence import publishable, without_addresses
from harness.replay.hardware import processor
from harness.replay.job import Job
from harness.replay.judge import Judge
from harness.replay.runner import Runner
from harness.results.schema import Error, Outcome, Result, Verdict
from harness.sandboxes.base import Sandbox
from harness.store import Store, digest

Step = tuple[Job, Result | None]
# Says whether a result must be seen twice, as when it contradicts what is published.
Doubts = Callable[[Result], bool]


@dataclass
class Engine:
    store: Store
    sandbox: Sandbox
    environments: Environments
    jobs: int
    gpu: str | None = None
    rerun: bool = False
    stopped: bool = False
    _judge: Judge = field(init=False)

    def __post_init__(self) -> None:
        self._judge = Judge(Runner(self.store, self.sandbox, self.environments))

    def replay(
        self, cells: Sequence[Cell], on_result: Callable[[Result], None], doubts: Doubts = lambda _: False
    ) -> list[Result]:
        """One result a cell, in order. On Ctrl-C the unfinished ones are incomplete."""
        results: dict[Cell, Result] = {}

        def finish(job: Job, result: Result) -> None:
            if not result.cached and result.verdict.is_real and (key := job.cache_key(self._machine)):
                self.store.remember("verdicts", key, result.outcome)
            results[job.cell] = result
            on_result(result)

        def is_doubtful(result: Result) -> bool:
            return doubts(result) or (_timed_out(result) and len(cells) > 1)

        try:
            for job, first in self._replay_in_parallel(cells, finish, is_doubtful):
                finish(job, self._confirm_alone(job, first))
        except KeyboardInterrupt:
            self._stop()
        return [results.get(cell) or self._refused(Job(cell), Incomplete("interrupted")) for cell in cells]

    def _replay_in_parallel(
        self, cells: Sequence[Cell], finish: Callable[[Job, Result], None], doubts: Doubts
    ) -> list[tuple[Job, Result]]:
        """Environments are built in one pool while cells replay in another. Returns the doubtful results."""
        doubtful = []

        def run(job: Job) -> list[Step]:
            return [(job, self._run(job))]

        steps: SimpleQueue[Future[list[Step]]] = SimpleQueue()
        builders, replayers = ThreadPoolExecutor(self.jobs), ThreadPoolExecutor(self.jobs)
        try:
            for group in _cheapest_first(cells):
                builders.submit(self._prepare, group).add_done_callback(steps.put)
            remaining = len(cells)
            while remaining:
                for job, result in steps.get().result():
                    if result is None:
                        replayers.submit(run, job).add_done_callback(steps.put)
                        continue
                    remaining -= 1
                    if job.environment and result.verdict.is_real and not result.cached and doubts(result):
                        doubtful.append((job, result))
                    else:
                        finish(job, result)
        except BaseException:
            self._stop()
            raise
        finally:
            for wait in (False, True):
                builders.shutdown(wait, cancel_futures=True)
                replayers.shutdown(wait, cancel_futures=True)
        return doubtful

    def _prepare(self, group: list[Cell]) -> list[Step]:
        """For cells with the same specs: the results that are known already, and None for those to run."""
        specs = group[0].specs
        jobs = [Job(cell) for cell in group]
        try:
            if group[0].obstacle:
                raise group[0].obstacle
            if group[0].device == "cuda" and not self.gpu:
                raise Unavailable("this machine has no NVIDIA GPU")
            described = [self.environments.describe(spec) for spec in specs]
            jobs = [Job(cell, *described) for cell in group]
            steps = [(job, self._known(job)) for job in jobs]
            for spec in specs if any(result is None for _, result in steps) else ():
                self.environments.install(spec)
        except (CompatrixError, OSError) as error:
            return [(job, self._known(job) or self._refused(job, error)) for job in jobs]
        return steps

    def _known(self, job: Job) -> Result | None:
        key = None if self.rerun else job.cache_key(self._machine)
        outcome = self.store.recall("verdicts", key, Outcome) if key else None
        return job.result(outcome, cached=True) if outcome else None

    def _run(self, job: Job) -> Result:
        assert job.environment
        try:
            return self._result(job, self._judge.replay(job.cell, job.environment, job.writer))
        except (CompatrixError, OSError) as error:
            return self._refused(job, error)

    def _confirm_alone(self, job: Job, first: Result) -> Result:
        second = self._run(job)
        # A timeout among other cells may have been the load, so only a run alone counts.
        if _timed_out(first) or not second.verdict.is_real or second.verdict == first.verdict:
            return second
        failure = first if first.error else second
        flaky = failure.annotated(f"one run {first.verdict}, the next {second.verdict}")
        return flaky.model_copy(update={"verdict": Verdict.FLAKY})

    def _refused(self, job: Job, error: CompatrixError | OSError) -> Result:
        verdicts: dict[type, Verdict] = {Unbuildable: Verdict.UNBUILDABLE, Unavailable: Verdict.UNAVAILABLE}
        reason = Error(type=type(error).__name__, message=without_addresses(str(error)))
        log = without_addresses(error.log) if isinstance(error, CompatrixError) else ""
        verdict = verdicts.get(type(error), Verdict.INCOMPLETE)
        return self._result(job, Outcome(verdict=verdict, error=reason, log=log))

    def _result(self, job: Job, outcome: Outcome) -> Result:
        where = {"sandbox": self.sandbox.name, "isolation": self.sandbox.isolation, "gpu": self.gpu}
        where["cpu"] = processor()
        return job.result(publishable(outcome, self.store, job.environments).model_copy(update=where))

    @property
    def _machine(self) -> str:
        return digest(self.sandbox.fingerprint, platform.machine(), self.gpu)

    def _stop(self) -> None:
        self.stopped = True
        self.sandbox.stop()
        self.environments.stop()


def _timed_out(result: Result) -> bool:
    return result.error is not None and result.error.type == TIMEOUT


def _cheapest_first(cells: Sequence[Cell]) -> list[list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[cell.specs, cell.device, cell.obstacle].append(cell)
    return sorted(
        groups.values(), key=lambda g: (g[0].script.timeout, sum(spec.weight for spec in g[0].specs))
    )
