"""`bisect`: the ranges of one package's releases on which a script passes and fails."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pydantic import BaseModel

from harness.errors import InputError
from harness.index.release import Release, Releases
from harness.model.boundary import Boundary
from harness.model.cell import Cell, Spec
from harness.model.needs import Need, overriding
from harness.model.result import Result, Verdict
from harness.model.subject import Subject
from harness.model.symptom import Error
from harness.plan.specs import SpecBuilder
from harness.pythons import minor_of
from harness.search.boundaries import BoundarySearch
from harness.search.halving import spans
from harness.search.probe import Probe, probe
from harness.search.rounds import Search


class Range(BaseModel, frozen=True):
    """Consecutive releases that behave alike."""

    first: str
    last: str
    verdict: Verdict
    error: Error | None
    run: list[str]
    inferred: list[str]
    yanked: list[str]


class Bisection(BaseModel, frozen=True):
    """The answer of `bisect`, and its JSON."""

    package: str
    ranges: list[Range]
    boundaries: list[Boundary]
    # Changes that were not the package's doing. The ranges are then from a second search without them.
    set_aside: list[Boundary] = []
    rounds: int
    cells: list[Result]


def _releases_in(package: Need, builder: SpecBuilder) -> list[Release]:
    """Yanked releases count: whole bugs live in them."""
    builder.matching(package)
    everything = builder.index.releases(package.name)
    allowed = set(package.requirement.specifier.filter(release.parsed for release in everything))
    if not allowed:
        raise InputError(f"--package: no release meets {package.requirement}")
    return [release for release in everything if release.parsed in allowed]


def bisect(
    subject: Subject, writer: Spec | None, package: Need, builder: SpecBuilder, *, exhaustive: bool
) -> Search[Bisection]:
    releases = {release.version: release for release in _releases_in(package, builder)}
    needs, index = (
        replace(subject.needs, items=tuple(overriding(subject.needs.items, [package]))),
        builder.index,
    )

    def cell(version: str) -> Cell:
        return subject.cell(builder.spec(needs, {package.name: releases[version]}), writer)

    def searched(run: Callable[[str], Search[Probe]]) -> Search[tuple[BoundarySearch, list[Boundary]]]:
        search = BoundarySearch(package.name, list(releases), run, index)
        yield from search.visit(range(len(releases)) if exhaustive else (0, len(releases) - 1))
        return search, (yield from search.prove((yield from search.narrow(windows=True))))

    search, boundaries = yield from searched(lambda version: probe(cell(version), index))
    rounds, set_aside = (
        search.rounds,
        [boundary for boundary in boundaries if boundary.cause == "surroundings"],
    )
    if set_aside:
        anchor = max(set_aside[0].sides, key=lambda side: side.verdict == Verdict.PASSED)
        search, boundaries = yield from searched(lambda version: _beside(anchor, cell(version), index))
        rounds += search.rounds
    return Bisection(
        package=package.name,
        ranges=_ranges(search, list(releases.values())),
        boundaries=boundaries,
        set_aside=[] if search.flaky else set_aside,
        rounds=rounds,
        cells=[search.probes[position].result for position in sorted(search.probes)],
    )


def _beside(anchor: Result, cell: Cell, index: Releases) -> Search[Probe]:
    """With the anchor's Python and date, or with its own where it cannot be built so."""
    spec = replace(cell.spec, pythons=(minor_of(anchor.python),), as_of=anchor.as_of, movable=False)
    held = yield from probe(replace(cell, spec=spec), index)
    return (yield from probe(cell, index)) if held.result.verdict == Verdict.UNBUILDABLE else held


def _ranges(search: BoundarySearch, releases: Sequence[Release]) -> list[Range]:
    """Nothing can be inferred of a flaky script, so it gets one range."""

    def summed_up(span: range) -> Range:
        ran = {position: search.probes[position].result for position in span if position in search.probes}
        shown = max(ran.values(), key=lambda result: result.verdict == Verdict.FLAKY)
        return Range(
            first=releases[span[0]].version,
            last=releases[span[-1]].version,
            verdict=shown.verdict,
            error=shown.error,
            run=[releases[position].version for position in ran],
            inferred=[releases[i].version for i in span if i not in ran and not search.flaky],
            yanked=[releases[position].version for position in span if releases[position].yanked],
        )

    return list(map(summed_up, [range(len(releases))] if search.flaky else spans(search.seen)))
