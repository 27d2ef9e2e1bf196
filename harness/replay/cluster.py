"""Run groups of cells as tasks on a Ray cluster. Each task is the ordinary engine, on one core."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial

import ray
from ray.exceptions import RayError

from harness.errors import CompatrixError, Incomplete, InputError, Unavailable
from harness.model.cell import Cell
from harness.model.result import Result
from harness.plan.order import in_running_order
from harness.replay.engine import LEAST_MEMORY, Replayer, refusal
from harness.replay.job import Job
from harness.replay.repeats import RepeatRule, just_timed_out

# Given the memory for a cell and whether to ignore the cache, the engine of whichever node calls it.
NodeEngine = Callable[[int, bool], AbstractContextManager[Replayer]]
ATTEMPTS = 4


@contextmanager
def connected(address: str, engine: NodeEngine, memory: int | None, rerun: bool) -> Iterator["Cluster"]:
    if address.strip() in ("", "local"):
        raise InputError("--ray takes the address of a cluster that is running, or auto")
    try:
        _connect(address)
    except (OSError, ValueError, RuntimeError) as error:
        raise _not_connected(address, str(error)) from None
    try:
        # Ray tells of a lost node on standard output, which is for --json.
        with redirect_stdout(sys.stderr):
            yield Cluster(engine, memory, rerun)
    finally:
        ray.shutdown()


def _connect(address: str) -> None:
    """Over ray://, the process that the cluster forks for a client sometimes dies at once (Ray's 63202)."""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
            return
        except ConnectionAbortedError:
            ray.shutdown()
            if attempt == ATTEMPTS:
                raise


def _not_connected(address: str, reason: str) -> CompatrixError:
    """Ray has no error classes of its own for these."""
    if "ray[client]" in reason:
        hint = "Install the extra: pip install 'compatrix[ray]'"
        return InputError(f"--ray {address} needs Ray's client", hint=hint)
    if "Version mismatch" in reason:
        hint = "Install Compatrix here with the cluster's versions of both."
        return InputError(
            f"the cluster at {address} has another Ray or Python", log=reason.strip(), hint=hint
        )
    return Incomplete(f"no Ray cluster answers at {address}", log=reason)


@dataclass
class Cluster:
    """A replayer that spreads cells over the nodes."""

    engine: NodeEngine
    memory: int | None
    rerun: bool
    stopped: bool = False

    def replay(
        self,
        cells: Sequence[Cell],
        on_result: Callable[[Result], None],
        must_repeat: RepeatRule = lambda _: False,
    ) -> list[Result]:
        results: dict[Cell, Result] = {}
        crowded = []
        try:
            for cell, result in self._tasks(cells, must_repeat, alone=False):
                if just_timed_out(result):
                    crowded.append(cell)
                else:
                    on_result(results.setdefault(cell, result))
            for cell, result in self._tasks(crowded, must_repeat, alone=True):
                on_result(results.setdefault(cell, result))
        except KeyboardInterrupt:
            self.stopped = True
        return [results.get(cell) or _refused(cell, Incomplete("interrupted")) for cell in cells]

    def _tasks(
        self, cells: Sequence[Cell], must_repeat: RepeatRule, *, alone: bool
    ) -> Iterator[tuple[Cell, Result]]:
        """A task that runs alone reserves every core of a node."""
        task, shared, waiting = ray.remote(_replay_on_a_node), ray.put(must_repeat), {}
        alive = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        for group in in_running_order(cells):
            gpus = int(group[0].device == "cuda")
            nodes = [has for has in alive if has.get("CPU") and has.get("GPU", 0) >= gpus]
            most = int(max((has.get("memory", 0) for has in nodes), default=0))
            # Ray would keep a task that fits nowhere waiting for ever.
            if not nodes or (self.memory or 0) > most:
                lacking = Unavailable("no node of the cluster has the core, memory or GPU that this needs")
                yield from ((cell, _refused(cell, lacking)) for cell in group)
                continue
            memory = self.memory or min(LEAST_MEMORY, most)
            cores = max(has["CPU"] for has in nodes if has.get("memory", 0) >= memory) if alone else 1
            options = task.options(num_cpus=cores, num_gpus=gpus, memory=memory, max_retries=ATTEMPTS - 1)
            waiting[options.remote(partial(self.engine, memory, self.rerun or alone), group, shared)] = group
        while waiting:
            (done,), _ = ray.wait(list(waiting))
            group = waiting.pop(done)
            try:
                yield from zip(group, ray.get(done), strict=True)
            except RayError as error:
                lost = Incomplete(
                    f"its task on the cluster failed: {type(getattr(error, 'cause', error)).__name__}"
                )
                yield from ((cell, _refused(cell, lost)) for cell in group)


def _refused(cell: Cell, reason: Exception) -> Result:
    return Job(cell).result(refusal(reason))


def _replay_on_a_node(
    engine: Callable[[], AbstractContextManager[Replayer]], cells: list[Cell], must_repeat: RepeatRule
) -> list[Result]:
    with engine() as replayer:
        return replayer.replay(cells, lambda _: None, must_repeat)
