"""The differences between two runs as Markdown, for a terminal, a step summary or an issue."""

from collections.abc import Iterator

from harness.model.result import Result
from harness.publish.markdown import escape
from harness.results import wording
from harness.results.news import News

# An issue's body holds 65,536 characters.
MAX_ROWS = 30
MAX_CELL = 200
HEADER = "| Cell | Verdict | Error | What moved |\n|---|---|---|---|"


def summary(news: News) -> str:
    counts = ", ".join(f"{len(cells)} {kind}" for kind, cells in news)
    lines = [f"**Cells:** {counts}."]
    for kind, cells in news:
        if cells and kind != "new":
            lines += ["", f"## {kind.capitalize()}", "", HEADER]
            lines += [f"| {' | '.join(map(_plain, _row(cell)))} |" for cell in cells[:MAX_ROWS]]
            lines += ["", f"And {len(cells) - MAX_ROWS} more."] if len(cells) > MAX_ROWS else []
    return "\n".join(lines) + "\n"


def _row(cell: Result) -> Iterator[str]:
    yield f"{cell.case} {cell.variant} ({cell.device}) on {wording.cell(cell)}"
    yield f"{cell.change.verdict} → {cell.verdict}" if cell.change and cell.change.verdict else cell.verdict
    yield wording.error(cell)
    yield wording.moves(cell.change.moved) if cell.change else ""


def _plain(text: str) -> str:
    """On GitHub, `@name` in an error would notify that person, and `#1` would link an issue."""
    short = text if len(text) <= MAX_CELL else f"{text[:MAX_CELL]}…"
    return escape(short).replace("@", "@\u2060").replace("#", "#\u2060")
