"""Compare a run with the published results."""

from dataclasses import dataclass
from functools import cached_property

from harness.model.result import Change, Result, Verdict
from harness.model.subject import REPRO
from harness.results.schema import Results


@dataclass(frozen=True)
class Baseline:
    """The published results, against which a new result is a change or a surprise."""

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
        """A repeat or a control has a cell's key, but is not that cell."""
        before = None if result.purpose else self.previous(result)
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

    def with_changes(self, merged: Results) -> Results:
        """Note how each cell differs from what was published. If nothing was learnt, the old notes stay."""
        before = {cell.key: cell for cell in self.published.cells}
        pairs = [(cell, before.get(cell.key)) for cell in merged.cells]
        changes = [None if old and _same_run(old, cell) else self.change(cell) for cell, old in pairs]
        if not any(changes) and all(old and _same_run(old, c) for c, old in pairs if c.verdict.is_real):
            changes = [old.change if old else None for _, old in pairs]
        cells = [
            c.model_copy(update={"change": new}) if new else c
            for c, new in zip(merged.cells, changes, strict=True)
        ]
        return merged.model_copy(update={"cells": cells})


def _same_run(one: Result, other: Result) -> bool:
    return (one.date, one.verdict, one.packages) == (other.date, other.verdict, other.packages)


def surprise(result: Result, before: Verdict | None) -> str | None:
    if not result.verdict.is_real:
        return None
    if result.reported and result.variant == REPRO and result.verdict != Verdict.REPRODUCED:
        return "does not reproduce where it was reported"
    if before == Verdict.PASSED and result.verdict != Verdict.PASSED:
        return "passed before"
    return None
