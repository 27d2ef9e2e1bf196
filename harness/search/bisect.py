"""`bisect`: the ranges of one package's releases on which a script passes and fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from harness.errors import InputError
from harness.index.release import Release, Releases
from harness.inputs.requirements import Need, overriding
from harness.model.cell import Spec
from harness.model.result import Error, Moves, Result, Verdict
from harness.plan.grid import pinned
from harness.plan.specs import matching_releases
from harness.pythons import minor_of
from harness.search.asker import Asker
from harness.search.probes import Behaviour, changes, next_probes, spans


class Range(BaseModel, frozen=True):
    first: str
    last: str
    verdict: Verdict
    error: Error | None
    run: list[str]
    inferred: list[str]
    yanked: list[str]


class Boundary(BaseModel, frozen=True):
    before: str
    after: str
    # `unknown` if neither release can be built in the other's surroundings.
    cause: Literal["package", "surroundings", "unknown"]
    # What else differs between the two sides.
    moved: Moves
    controls: list[Result]


class Bisection(BaseModel, frozen=True):
    package: str
    ranges: list[Range]
    boundaries: list[Boundary]
    # Changes that were not the package's doing. The ranges are then from a second search without them.
    set_aside: list[Boundary] = []
    rounds: int
    cells: list[Result]


def releases_in(package: Need, index: Releases) -> list[Release]:
    """Yanked releases count: whole bugs live in them."""
    matching_releases(package, index)
    allowed = set(
        package.requirement.specifier.filter(release.parsed for release in index.releases(package.name))
    )
    releases = [release for release in index.releases(package.name) if release.parsed in allowed]
    if not releases:
        raise InputError(f"--package: no release meets {package.requirement}")
    return releases


@dataclass
class Bisector:
    asker: Asker
    package: Need
    releases: list[Release]
    exhaustive: bool
    _rounds: int = 0

    def bisect(self) -> Bisection:
        results = self._search(lambda releases: self.asker.ask([self._spec(release) for release in releases]))
        boundaries = self._boundaries(results)
        set_aside = [boundary for boundary in boundaries if boundary.cause == "surroundings"]
        if set_aside:
            sides = [
                r for r in results.values() if self._version(r) in (set_aside[0].before, set_aside[0].after)
            ]
            anchor = max(sides, key=lambda result: result.verdict == Verdict.PASSED)
            results = self._search(lambda releases: self._held(releases, anchor))
            boundaries = self._boundaries(results)
        return Bisection(
            package=self.package.name,
            ranges=[self._range(span, results) for span in spans(self._behaviours(results))],
            boundaries=boundaries,
            set_aside=set_aside,
            rounds=self._rounds,
            cells=[results[position] for position in sorted(results)],
        )

    def _search(self, run: Callable[[list[Release]], list[Result]]) -> dict[int, Result]:
        versions = [release.parsed for release in self.releases]
        results: dict[int, Result] = {}
        probes = list(range(len(versions))) if self.exhaustive else next_probes(versions, {})
        while probes:
            self._rounds += 1
            results |= zip(probes, run([self.releases[position] for position in probes]), strict=True)
            probes = next_probes(versions, self._behaviours(results))
        return results

    def _held(self, releases: Sequence[Release], anchor: Result) -> list[Result]:
        """Each release with the anchor's Python and date, or with its own where it cannot be built so."""
        results = self.asker.exactly([self._spec(release, anchor) for release in releases])
        return [
            self.asker.ask([self._spec(release)])[0] if result.verdict == Verdict.UNBUILDABLE else result
            for release, result in zip(releases, results, strict=True)
        ]

    def _boundaries(self, results: dict[int, Result]) -> list[Boundary]:
        """Swap the package between the two sides of each change, to see whether the change goes with it."""
        pairs = changes(self._behaviours(results))
        doubtful = [(a, b) for a, b in pairs if self._moved(results[a], results[b])]
        swaps = [(x, y) for a, b in doubtful for x, y in ((a, b), (b, a))]
        self._rounds += bool(swaps)
        specs = [self._spec(self.releases[release], results[side]) for release, side in swaps]
        controls = dict(zip(swaps, self.asker.exactly(specs), strict=True))

        def boundary(a: int, b: int) -> Boundary:
            own = {swap: controls[swap] for swap in ((a, b), (b, a)) if swap in controls}
            shows = {swap: self._behaviour(control) for swap, control in own.items()}
            cause: Literal["package", "surroundings", "unknown"] = "unknown"
            if not own or any(
                seen == self._behaviour(results[release]) for (release, _), seen in shows.items()
            ):
                cause = "package"
            elif any(seen == self._behaviour(results[side]) for (_, side), seen in shows.items()):
                cause = "surroundings"
            before, after = self.releases[a].version, self.releases[b].version
            moved = self._moved(results[a], results[b])
            return Boundary(before=before, after=after, cause=cause, moved=moved, controls=list(own.values()))

        return [boundary(a, b) for a, b in pairs]

    def _spec(self, release: Release, surroundings: Result | None = None) -> Spec:
        request = self.asker.question.request
        request = replace(request, needs=overriding(request.needs, [self.package]))
        spec = self.asker.spec(pinned(request, release.package, release.version, "--package"))
        if surroundings is None:
            return spec
        return replace(spec, pythons=(minor_of(surroundings.python),), as_of=surroundings.as_of)

    def _range(self, span: range, results: dict[int, Result]) -> Range:
        versions = {position: self.releases[position].version for position in span}
        return Range(
            first=versions[span[0]],
            last=versions[span[-1]],
            verdict=results[span[0]].verdict,
            error=results[span[0]].error,
            run=[version for position, version in versions.items() if position in results],
            inferred=[version for position, version in versions.items() if position not in results],
            yanked=[version for position, version in versions.items() if self.releases[position].yanked],
        )

    def _moved(self, before: Result, after: Result) -> Moves:
        return {name: move for name, move in before.moves_to(after).items() if name != self.package.name}

    def _version(self, result: Result) -> str:
        return result.pins[self.package.name]

    def _behaviour(self, result: Result) -> Behaviour:
        return Behaviour.of(result, has_symptom=bool(self.asker.question.script.symptoms))

    def _behaviours(self, results: dict[int, Result]) -> dict[int, Behaviour]:
        return {position: self._behaviour(result) for position, result in results.items()}
