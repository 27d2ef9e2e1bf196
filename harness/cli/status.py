"""The exit status of a command that ran cells."""

from collections.abc import Iterable

from harness.errors import Incomplete
from harness.model.result import Result, Verdict


def exit_status(cells: Iterable[Result], *, surprise: bool = False, interrupted: bool = False) -> int:
    if surprise:
        return 1
    incomplete = interrupted or any(cell.verdict == Verdict.INCOMPLETE for cell in cells)
    return Incomplete.exit_status if incomplete else 0
