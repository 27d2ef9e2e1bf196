"""A section's cells, laid out in rows and columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from packaging.version import Version

from harness.model.result import Result
from harness.model.subject import REPRO
from harness.publish.sections import Section
from harness.pythons import minor_of
from harness.results import wording
from harness.results.conclusions import has_reported_writer, varied_versions

# Names and versions, which label a row or a column.
Heading = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Grid:
    """Cells laid out in rows and columns, for a template to draw."""

    rows: list[Heading]
    columns: list[Heading]
    cells: dict[tuple[Heading, Heading], list[Result]]


def by_script(section: Section) -> Grid:
    """Versions across, scripts down."""

    def environment(cell: Result) -> Heading:
        return tuple((varied_versions(section.case, cell) | {"python": minor_of(cell.python)}).items())

    cells = (cell for cell in section.cells if has_reported_writer(section.case, cell))
    grid = _grid(cells, lambda cell: ((cell.variant, "0"),), environment)
    return Grid([((name, "0"),) for name in section.case.variants], grid.columns, grid.cells)


def two_way(section: Section) -> dict[str, Grid]:
    """By script: the reader against the writer, or else the first varied library against the second."""
    case = section.case

    def varied(cell: Result) -> Heading:
        return tuple(varied_versions(case, cell).items())

    def writer(cell: Result) -> Heading:
        return tuple(cell.writer.pins.items()) if cell.writer else ()

    if case.writer_pins:
        grids = {
            v: _grid((c for c in section.cells if c.variant == v), varied, writer) for v in case.variants
        }
    else:
        cells = section.of(REPRO) if len(case.varies) > 1 else []
        grids = {REPRO: _grid(cells, lambda cell: varied(cell)[:1], lambda cell: varied(cell)[1:])}
    return {name: grid for name, grid in grids.items() if len(grid.columns) > 1}


def distinction(cell: Result, neighbours: list[Result]) -> str:
    """What tells a cell from the others in the same place of a grid."""
    if len(neighbours) == 1:
        return ""
    if cell.reported:
        return "as reported"
    rivals = [other.versions for other in neighbours if not other.reported]
    own = {name: v for name, v in cell.versions.items() if any(rival.get(name) != v for rival in rivals)}
    return wording.versions(own) or (f"as of {cell.as_of.date()}" if cell.as_of else cell.cutoff)


def _grid(
    cells: Iterable[Result], row: Callable[[Result], Heading], column: Callable[[Result], Heading]
) -> Grid:
    placed = defaultdict(list)
    for cell in cells:
        placed[row(cell), column(cell)].append(cell)

    def ordered(headings: Iterable[Heading]) -> list[Heading]:
        return sorted(set(headings), key=lambda heading: [(name, Version(v)) for name, v in heading])

    return Grid(ordered(r for r, _ in placed), ordered(c for _, c in placed), dict(placed))
