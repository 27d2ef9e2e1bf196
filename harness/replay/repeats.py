"""Which results must be seen again, alone, and what the two runs then amount to."""

from collections.abc import Callable
from dataclasses import dataclass, field

from harness.model.cell import Cell
from harness.model.result import Result, Verdict
from harness.model.symptom import TIMEOUT
from harness.replay.job import Job

# Says whether a result must be seen twice, as when it contradicts what is published.
RepeatRule = Callable[[Result], bool]


@dataclass
class Repeats:
    """Holds back the results that need a second run, and settles each when that comes."""

    must_repeat: RepeatRule
    # Results that await a run alone.
    waiting: dict[Cell, Result] = field(default_factory=dict)
    _ran_alone: set[Cell] = field(default_factory=set)

    def final(self, job: Job, result: Result) -> Result | None:
        """None while the cell must run again."""
        if first := self.waiting.pop(job.cell, None):
            result = _settled(first, result, first_alone=job.cell in self._ran_alone)
            self._ran_alone.add(job.cell)
        crowded = job.environment and job.cell not in self._ran_alone and _may_be_the_load(result)
        # A repeat that is in the cache may be older than what it contradicts.
        unconfirmed = result.verdict.is_real and (result.cached or not result.repeated)
        if crowded or (unconfirmed and self.must_repeat(result)):
            self.waiting[job.cell] = result
            return None
        return result


def just_timed_out(result: Result) -> bool:
    return not result.cached and result.error is not None and result.error.type == TIMEOUT


def _may_be_the_load(result: Result) -> bool:
    """Among other cells a script can run short of time, memory or disk through no fault of its own."""
    return just_timed_out(result) or result.verdict == Verdict.INCOMPLETE


def _settled(first: Result, second: Result, *, first_alone: bool) -> Result:
    if _may_be_the_load(first) and not first_alone and second.verdict != first.verdict:
        return second
    if second.verdict == first.verdict or not second.verdict.is_real:
        return second.model_copy(update={"repeated": second.verdict.is_real})
    failure = (first if first.error else second).annotated(
        f"one run {first.verdict}, the next {second.verdict}"
    )
    return failure.model_copy(update={"verdict": Verdict.FLAKY, "repeated": True, "cached": False})
