"""The words and signs that the table and the terminal share."""

import shlex
from collections.abc import Mapping

from harness.model.result import Moves, Result, Setup, Verdict
from harness.model.symptom import Symptom
from harness.results.conclusions import Column, Conclusion, Turn

MAX_ERROR = 200

FRESH = {"today": ", installed today", "constrained": ", installed today with constraints"}
SIGNS = {
    Verdict.PASSED: "✓",
    Verdict.REPRODUCED: "✗",
    Verdict.FAILED: "!",
    Verdict.FLAKY: "~",
    Verdict.UNBUILDABLE: "⊘",
    Verdict.UNAVAILABLE: "–",
    Verdict.INCOMPLETE: "?",
}


def versions(pins: Mapping[str, str]) -> str:
    return " + ".join(f"{'Python' if name == 'python' else name} {version}" for name, version in pins.items())


def frozen(packages: Mapping[str, str]) -> str:
    """As pip freeze prints them."""
    return "".join(f"{name}=={version}\n" for name, version in packages.items())


def moves(moved: Moves) -> str:
    return ", ".join(f"{name} {old or 'absent'} → {new or 'absent'}" for name, (old, new) in moved.items())


def symptom(shown: Symptom) -> str:
    return ": ".join(filter(None, (shown.type, shown.message)))


def setup(side: Setup) -> str:
    return versions(side.versions)


def cell(result: Result) -> str:
    writer = f", written by {versions(result.writer.pins)}" if result.writer else ""
    return setup(result) + writer + FRESH.get(result.cutoff, "")


def error(result: Result, symptoms: tuple[Symptom, ...] = ()) -> str:
    """One line. Where the message quotes a worker's traceback, its own error is the line that matters."""
    if not result.error:
        return ""
    whole = f"{result.error.type}: {result.error.message}".strip().removesuffix(":")
    lines = [line.strip() for line in whole.splitlines() if line.strip()]
    telling = [line for line in lines if any(s.message and s.message in line for s in symptoms)]
    quotes_traceback = any(line.startswith('File "') for line in lines)
    line = (telling or (lines if quotes_traceback else lines[:1]))[-1]
    line = line if len(line) <= MAX_ERROR else f"{line[:MAX_ERROR]}…"
    return f"{line} ({result.note})" if result.note else line


def hardware(cell: Result) -> str:
    return ", ".join(filter(None, [cell.gpu, cell.cuda and f"CUDA {cell.cuda}"]))


def answer(conclusion: Conclusion) -> str:
    if not (conclusion.is_borrowed and conclusion.columns):
        return _answer(conclusion)
    gpus = "; ".join(sorted({hardware(cell) for cell in conclusion.cells if cell.gpu}))
    return f"{_answer(conclusion)} (in an existing environment{f', on {gpus}' if gpus else ''})"


def _answer(conclusion: Conclusion) -> str:
    """Speaks only of what ran: an untested release may lie between any two that did."""
    failing, passing = conclusion.failing, conclusion.passing
    if not conclusion.columns:
        return "Not run"
    if not failing and not passing:
        return "No conclusion from these cells"
    if len(conclusion.columns) == 1:
        tested = versions(conclusion.columns[0].versions) or "the one environment tested"
        return f"{'Reproduced' if failing else 'Not reproduced'} on {tested}"
    if not failing:
        return "Not reproduced on any tested version"
    if turn := conclusion.fixed_in:
        return f"Fixed in {_release(turn, turn.after)}"
    if conclusion.upgrade:
        before, after = conclusion.upgrade
        passes = after.versions | conclusion.also_moved(after)
        return f"Fixed between {versions(before.versions)} and {versions(passes)}"
    if turn := conclusion.broken_in:
        return f"Broken since {_release(turn, turn.after)}; {turn.before.versions[turn.library]} passes"
    if passing:
        older = passing[-1].versions | conclusion.also_moved(passing[-1])
        return f"No tested upgrade fixes it; {versions(older)} passes"
    return "No tested release fixes it"


def boundary(turn: Turn) -> str:
    others = versions(
        {name: version for name, version in turn.after.versions.items() if name != turn.library}
    )
    change = f"{'Ends' if turn.fixes else 'Begins'} with {_release(turn, turn.after)}"
    return f"{change}, beside {others}" if others else change


def install_line(cell: Result) -> str:
    return shlex.join(["pip", "install", *cell.requirements])


def _release(turn: Turn, side: Column) -> str:
    return versions({turn.library: side.versions[turn.library]})


def full_answer(conclusion: Conclusion) -> str:
    count = 0 if conclusion.resolved_by else len(conclusion.working_fixes)
    workarounds = f"; {count} workaround{'s pass' if count > 1 else ' passes'}" if count else ""
    return answer(conclusion) + workarounds
