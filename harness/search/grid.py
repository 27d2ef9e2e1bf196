"""Prove the changes that a grid of `try` happens to show between consecutive releases."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from packaging.version import Version

from harness.index.release import Releases
from harness.model.boundary import Boundary
from harness.model.needs import PYTHON
from harness.model.result import Result
from harness.search.boundaries import BoundarySearch
from harness.search.halving import changes
from harness.search.probe import Probe, probe
from harness.search.rounds import Search, together


def prove_grid(probes: Sequence[Probe], index: Releases) -> Search[tuple[list[Result], list[Boundary]]]:
    """The results, of which some may have turned out flaky, and the boundaries."""
    searches = list(_lines(probes, index))
    proven = yield from together(search.prove(_steps(search)) for search in searches)
    flaky = {ran.cell: ran for search in searches if search.flaky for ran in search.probes.values()}
    boundaries = [] if flaky else [boundary for boundaries in proven for boundary in boundaries]
    return [flaky.get(ran.cell, ran).result for ran in probes], boundaries


def _lines(probes: Sequence[Probe], index: Releases) -> Iterator[BoundarySearch]:
    """A search for each row of the grid in which one thing varies."""
    rows: dict[tuple[str, object], dict[str, Probe]] = defaultdict(dict)
    fixed = set.intersection(*(set(ran.result.versions.items()) for ran in probes))
    for ran in probes:
        for name, version in sorted(ran.result.versions.items() - fixed):
            others = tuple(pin for pin in ran.cell.spec.pins if pin[0] != name)
            rows[name, (others, name != PYTHON and _given_python(ran))][version] = ran
    for (name, _), row in rows.items():
        versions = sorted(row, key=Version)
        search = BoundarySearch(name, versions, partial(_again, row, index), index)
        search.probes = {position: row[version] for position, version in enumerate(versions)}
        yield search


def _again(row: Mapping[str, Probe], index: Releases, version: str) -> Search[Probe]:
    return probe(row[version].cell, index)


def _given_python(ran: Probe) -> str | None:
    return ran.cell.spec.pythons[0] if len(ran.cell.spec.pythons) == 1 else None


def _steps(search: BoundarySearch) -> Iterator[tuple[int, int]]:
    for a, b in changes(search.seen):
        if search.probes[b].result.comes_right_after(search.package, search.versions[a]):
            yield a, b
