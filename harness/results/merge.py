"""Fold a run into the published results."""

from typing import TypeVar

from harness.results.schema import Results, Setup
from harness.results.surprises import Baseline

Side = TypeVar("Side", bound=Setup)


def merge(old: Results, new: Results) -> Results:
    """Update the cells that ran and keep the rest. Only a real verdict replaces a real verdict."""
    attempted = {result.key[:-1] for result in new.cells}
    # A cell that never ran has only a guess at its Python, so a later attempt replaces it on any.
    cells = {r.key: r for r in old.cells if r.verdict.is_real or r.key[:-1] not in attempted}
    accepted = {r.key: r for r in new.cells if r.verdict.is_real or r.key not in cells}

    real = [result for result in accepted.values() if result.verdict.is_real]
    succeeded = {result.lineage for result in real} - {None}
    reported = {(result.case, result.variant, result.device) for result in real if result.reported}
    for key, result in cells.items():
        if result.lineage in succeeded:
            result = _not_latest(result).model_copy(
                update={"writer": result.writer and _not_latest(result.writer)}
            )
        if (result.case, result.variant, result.device) in reported:
            result = result.model_copy(update={"reported": False})
        cells[key] = result

    # The marks are those of the last run that learnt anything: one served from the cache leaves them be.
    baseline = Baseline(old)
    changes = {key: baseline.change(result) for key, result in accepted.items()}
    if not any(changes.values()) and all(r.key in cells and cells[r.key].date == r.date for r in real):
        changes = {key: result.change for key, result in cells.items()}
    cells = {
        key: result.model_copy(update={"change": changes.get(key)})
        for key, result in (cells | accepted).items()
    }
    cases = old.cases | new.cases
    return Results(cases=dict(sorted(cases.items())), cells=[cells[key] for key in sorted(cells)])


def _not_latest(setup: Side) -> Side:
    return setup.model_copy(update={"latest": False})
