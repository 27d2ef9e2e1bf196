"""Compare a run with the published results."""

from dataclasses import dataclass
from functools import cached_property

from harness.catalog.case import REPRO
from harness.results.schema import Change, Result, Results, Verdict


@dataclass(frozen=True)
class Baseline:
    published: Results

    @cached_property
    def _real(self) -> dict[object, Result]:
        real = [result for result in self.published.cells if result.verdict.is_real]
        return {r.lineage: r for r in real if r.lineage} | {r.key: r for r in real}

    def previous(self, result: Result) -> Result | None:
        """The same cell, or the newest-release cell that it succeeds, provided the scripts were the same."""
        before = self._real.get(result.key) or self._real.get(result.lineage)
        return before if before and before.scripts == result.scripts else None

    def contradicts(self, result: Result) -> bool:
        before = self.previous(result)
        return before is not None and before.verdict != result.verdict

    def surprise(self, result: Result) -> str | None:
        before = self.previous(result)
        return surprise(result, before.verdict if before else None)

    def change(self, result: Result) -> Change | None:
        before = self.previous(result)
        if not before:
            # When nothing was published, nothing has changed.
            return Change() if self._real and result.verdict.is_real else None
        moved = before.moves_to(result)
        if before.writer and result.writer:
            moved |= {
                f"the writer's {name}": move for name, move in before.writer.moves_to(result.writer).items()
            }
        changed = result.verdict.is_real and (moved or before.verdict != result.verdict)
        return Change(verdict=before.verdict, moved=moved) if changed else None


def surprise(result: Result, before: Verdict | None) -> str | None:
    if not result.verdict.is_real:
        return None
    if result.reported and result.variant == REPRO and result.verdict != Verdict.REPRODUCED:
        return "does not reproduce where it was reported"
    if before == Verdict.PASSED and result.verdict != Verdict.PASSED:
        return "passed before"
    return None
