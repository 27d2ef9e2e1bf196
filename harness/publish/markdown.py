"""The compatibility table as Markdown."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import jinja2

from harness.model.result import Result
from harness.publish import grids
from harness.publish.ownership import write_page
from harness.publish.sections import sections
from harness.results import wording
from harness.results.files import log_path
from harness.results.schema import Results
from harness.scrub import without_escapes


class Markup(str):
    """Markdown that we wrote. Every other value is escaped on its way into the page."""


def escape(value: object) -> str:
    if isinstance(value, Markup):
        return value
    text = without_escapes(" ".join(str(value).split()))
    text = re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)


def link(text: str, address: str) -> Markup:
    return Markup(f"[{escape(text)}]({quote(address, safe='/:?=&#%+')})")


def verdict(result: Result | None, distinction: str = "") -> Markup:
    if not result:
        return Markup("not run")
    text = f"{wording.SIGNS[result.verdict]} {result.verdict}" + (f" ({distinction})" if distinction else "")
    return link(text, log_path(result)) if result.log else Markup(escape(text))


def verdicts(results: list[Result]) -> Markup:
    return lines(
        [verdict(result, grids.distinction(result, results)) for result in results] or [verdict(None)]
    )


def lines(items: Iterable[str]) -> Markup:
    return Markup("<br>".join(map(escape, items)))


def write_table(results: Results, folder: Path) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        finalize=escape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["versions"] = wording.versions
    helpers = {"lines": lines, "link": link, "verdict": verdict, "verdicts": verdicts}
    page = templates.get_template("table.md.jinja").render(
        results=results, sections=sections(results), grids=grids, wording=wording, **helpers
    )
    write_page(folder / "README.md", re.sub(r"\n{3,}", "\n\n", page).strip() + "\n")
