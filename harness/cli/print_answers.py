"""What `try`, `bisect` and `blame` print. Each function returns the exit status."""

import json
import shlex

from pydantic import BaseModel
from rich.text import Text

from harness.cli.status import exit_status
from harness.model.result import Result, Verdict
from harness.publish.terminal import marked, output
from harness.results import wording
from harness.results.schema import SCHEMA, Results
from harness.search.bisect import Bisection, Boundary
from harness.search.blame import Blame


def tried(cells: list[Result], as_json: bool) -> int:
    if as_json:
        _print_json(Results(cells=cells))
    else:
        if len(cells) == 1 and cells[0].log:
            print(cells[0].log.rstrip(), end="\n\n")
        for cell in cells:
            _print_cell(cell)
    failed = any(cell.verdict not in (Verdict.PASSED, Verdict.INCOMPLETE) for cell in cells)
    return exit_status(cells, surprise=failed)


def bisected(bisection: Bisection, as_json: bool) -> int:
    if as_json:
        _print_json(bisection)
        return exit_status(bisection.cells)
    name = bisection.package
    for boundary in bisection.set_aside:
        print(
            f"As released, {name} {boundary.before} and {boundary.after} differ, but not because of {name}."
        )
        print(f"What moved with the date: {wording.moves(boundary.moved)}. Below, that is held still.\n")
    by_version = {cell.pins[name]: cell for cell in bisection.cells}
    for span in bisection.ranges:
        versions = span.first if span.first == span.last else f"{span.first} to {span.last}"
        _print_line(span.verdict, f"{name} {versions}", by_version[span.first])
        for label, listed in ("run", span.run), ("inferred", span.inferred), ("yanked", span.yanked):
            if listed and (label == "yanked" or span.first != span.last):
                print(f"    {label}: {', '.join(listed)}")
        for version in span.run:
            for remedy in by_version[version].remedies:
                print(f"    remedy for {version}: {remedy}")
    print()
    for boundary in bisection.boundaries:
        print(_sentence(boundary, bisection))
    if not bisection.boundaries:
        print(f"No release of {name} in this range changes the outcome, among those that give one.")
    return exit_status(bisection.cells)


def blamed(blame: Blame, as_json: bool) -> int:
    if as_json:
        _print_json(blame)
    else:
        for label, cell in zip(("Then", "Today"), blame.cells, strict=False):
            _print_line(cell.verdict, f"{label}: {wording.cell(cell)}{_as_of(cell)}", cell)
        print()
        for culprit in blame.culprits:
            broke = (
                f"{culprit.first_bad} broke it"
                if culprit.first_bad
                else "is no longer installed with the rest"
            )
            print(f"{culprit.package} {broke}; {culprit.last_good} works.")
        if blame.constraints:
            print(f"It passes today, in a real run, with: {shlex.join(blame.constraints)}")
        else:
            print(blame.problem or "It passes with today's dependencies too, so there is nothing to blame.")
    return exit_status(blame.cells) or int(bool(blame.problem))


def _sentence(boundary: Boundary, bisection: Bisection) -> str:
    name = bisection.package
    sides = f"between {name} {boundary.before} and {boundary.after}"
    if boundary.cause == "surroundings":
        return f"The change {sides} comes from what moved with them: {wording.moves(boundary.moved)}."
    if boundary.cause == "unknown":
        return f"It changes {sides}, but that cannot be told apart from: {wording.moves(boundary.moved)}."
    before = next(span for span in bisection.ranges if span.last == boundary.before)
    after = next(span for span in bisection.ranges if span.first == boundary.after)
    verb = {before.verdict: "Broken", after.verdict: "Fixed"}.get(Verdict.PASSED, "The error changes")
    if bisection.ranges.index(after) == bisection.ranges.index(before) + 1:
        return f"{verb} in {name} {boundary.after}."
    return f"{verb} somewhere {sides}; the releases between them give no answer."


def _print_cell(cell: Result) -> None:
    _print_line(cell.verdict, wording.cell(cell) + _as_of(cell), cell)
    for remedy in cell.remedies:
        print(f"    remedy: {remedy}")


def _print_line(verdict: Verdict, subject: str, cell: Result) -> None:
    detail = wording.error(cell) or cell.note
    error = f"\n    {detail}" if detail else ""
    output.print(Text.assemble(marked(verdict, f"{verdict:<11}"), f" {subject}{error}"), soft_wrap=True)


def _as_of(cell: Result) -> str:
    return f", dependencies as of {cell.as_of.date()}" if cell.as_of else ""


def _print_json(answer: BaseModel) -> None:
    print(json.dumps({"schema": SCHEMA} | answer.model_dump(mode="json", exclude={"cases", "retired"})))
