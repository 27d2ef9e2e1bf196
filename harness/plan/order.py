"""The order in which cells run, so that a large wheel is fetched once even in a small store."""

from collections import defaultdict
from collections.abc import Iterable

from packaging.version import Version

from harness.model.cell import Cell

LARGE_BYTES = 30_000_000


def large_wheel(cell: Cell) -> tuple[str, Version] | None:
    """The largest of the cell's pins, if it is costly to fetch."""
    pins = [(spec.sizes.get(name, 0), name, version) for spec in cell.specs for name, version in spec.pins]
    size, name, version = max(pins, default=(0, "", ""))
    return (name, Version(version)) if size >= LARGE_BYTES else None


def in_running_order(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Groups of cells with the same environments: the light ones first, the others by their large wheel."""
    groups = defaultdict(list)
    for cell in cells:
        groups[cell.specs, cell.device, cell.obstacle].append(cell)

    def place(group: list[Cell]) -> tuple[object, ...]:
        cell = group[0]
        if wheel := large_wheel(cell):
            return (1, *wheel, cell.spec.pythons[0], cell.spec.pins)
        return (0, cell.script.timeout, sum(cell.spec.sizes.values()))

    return sorted(groups.values(), key=place)
