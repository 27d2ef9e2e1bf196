"""The replays of one run, the planned cells first and then each round of follow-ups."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from harness.errors import Incomplete
from harness.model.cell import Cell
from harness.model.result import CellKey, Result
from harness.replay.engine import Replayer
from harness.replay.repeats import RepeatRule

Progress = Callable[[int], AbstractContextManager[Callable[[Result], None]]]


@dataclass
class Rounds:
    engine: Replayer
    progress: Progress
    must_repeat: RepeatRule
    ran: dict[CellKey, Result] = field(default_factory=dict)
    # What stands in for a case that could not be planned is no cell of the matrix.
    unplanned: list[Result] = field(default_factory=list)

    def replay(self, cells: Sequence[Cell]) -> list[Result]:
        if not cells:
            return []
        with self.progress(len(cells)) as show:
            results = self.engine.replay(cells, show, self.must_repeat)
        for cell, result in zip(cells, results, strict=True):
            if isinstance(cell.obstacle, Incomplete):
                self.unplanned.append(result)
            else:
                # Cells that were planned on different Pythons can end up on one.
                key = result.key
                self.ran[key] = _one_of(result, self.ran.get(key))
        return results


def _one_of(result: Result, twin: Result | None) -> Result:
    """Of two results for one cell the reported one stands, and is the newest's too if either is."""
    if not twin:
        return result
    return (twin if twin.reported else result).model_copy(update={"latest": twin.latest or result.latest})
