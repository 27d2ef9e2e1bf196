"""The compatibility table as Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from packaging.version import Version

from harness.catalog.fields import Device
from harness.publish import wording
from harness.results.conclusions import Conclusion, has_reported_writer, varied_versions
from harness.results.files import log_path
from harness.results.schema import CaseRecord, Result, Results
from harness.store import write_atomically

SIGNATURE = b"Written by Compatrix"


class Markup(str):
    """Markdown that we wrote. Every other value is escaped on its way into the page."""


def escape(value: object) -> str:
    if isinstance(value, Markup):
        return value
    text = " ".join(str(value).split())
    text = re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)


def link(text: str, address: str) -> Markup:
    return Markup(f"[{escape(text)}]({quote(address, safe='/:?=&#%+')})")


def evidence(result: Result, text: str) -> Markup:
    return link(text, log_path(result)) if result.log else Markup(escape(text))


def verdict(result: Result | None) -> Markup:
    return (
        evidence(result, f"{wording.SIGNS[result.verdict]} {result.verdict}") if result else Markup("not run")
    )


def lines(items: Iterable[str]) -> Markup:
    return Markup("<br>".join(map(escape, items)))


@dataclass(frozen=True)
class Section:
    """One case on one device."""

    case: CaseRecord
    device: Device
    cells: list[Result]
    stale: int

    @property
    def conclusion(self) -> Conclusion:
        return Conclusion(self.case, self.cells)

    def of(self, variant: str) -> list[Result]:
        return [c for c in self.cells if c.variant == variant and has_reported_writer(self.case, c)]

    def grid(self, variant: str) -> tuple[list[str], dict[str, dict[str, Result]]]:
        """The writers, and for each reader that met several its result with each."""
        rows: dict[str, dict[str, Result]] = defaultdict(dict)
        writers = {}
        for cell in self.cells:
            if cell.variant == variant and cell.writer:
                writers[cell.writer.ordered_pins] = name = wording.versions(cell.writer.pins)
                rows[wording.setup(cell)][name] = cell
        return [writers[pins] for pins in sorted(writers)], {
            name: row for name, row in rows.items() if len(row) > 1
        }


def sections(results: Results) -> dict[str, list[Section]]:
    groups = defaultdict(list)
    for cell in results.cells:
        groups[cell.case, cell.device].append(cell)

    def section(slug: str, case: CaseRecord, device: Device) -> Section:
        current = [cell for cell in groups[slug, device] if not results.is_stale(cell)]
        current.sort(key=lambda cell: (tuple(map(Version, varied_versions(case, cell).values())), cell.key))
        return Section(case, device, current, stale=len(groups[slug, device]) - len(current))

    return {slug: [section(slug, case, d) for d in case.devices] for slug, case in results.cases.items()}


def write_table(results: Results, folder: Path) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        finalize=escape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["versions"] = wording.versions
    helpers = {"lines": lines, "link": link, "verdict": verdict, "wording": wording}
    page = templates.get_template("table.md.jinja").render(
        results=results, sections=sections(results), **helpers
    )
    write_atomically(folder / "README.md", re.sub(r"\n{3,}", "\n\n", page).strip() + "\n")
