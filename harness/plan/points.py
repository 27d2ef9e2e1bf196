"""A point is one choice of versions. This turns it into a spec, or says why it cannot exist."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta

from harness.errors import Incomplete
from harness.index.release import Release
from harness.inputs.catalog.matrix import Place
from harness.model.cell import Spec
from harness.plan.needs import PYTHON, Needs
from harness.pythons import by_fit, released

# Projects upload a release, and the releases it depends on, over some hours.
GRACE = timedelta(days=1)
PYTHONS_TRIED = 3


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def cutoff_after(releases: Sequence[Release]) -> datetime:
    dates = [release.date for release in releases if release.date]
    if not dates:
        raise Incomplete(
            f"the package index gives no upload date for {releases[0].package} {releases[0].version}",
            hint="Dependencies are chosen by date, so the index must serve upload times (PEP 700).",
        )
    return max(dates) + GRACE


def pythons_to_try(possible: Iterable[str], day: date, preferred: str | None) -> tuple[str, ...]:
    return tuple(sorted(by_fit(possible, day), key=lambda python: python != preferred)[:PYTHONS_TRIED])


def spec_of(
    pins: Collection[Release], requirements: Iterable[str], pythons: tuple[str, ...], as_of: datetime | None
) -> Spec:
    """With no date, the dependencies are today's."""
    return Spec(
        pins=tuple(sorted({pin.package: pin.version for pin in pins}.items())),
        requirements=tuple(sorted(requirements)),
        pythons=pythons,
        as_of=as_of,
        cutoff="dated" if as_of else "today",
        follows={pin.package: pin.follows for pin in pins if pin.follows},
        sizes={pin.package: pin.wheels[pythons[0]].size for pin in pins if pythons[0] in pin.wheels},
    )


class Impossible(Exception):
    """This combination cannot exist; the message says why."""


@dataclass(frozen=True)
class Point:
    place: Place
    releases: dict[str, Release]
    python: str | None = None
    # Tried first where it fits, so that neighbouring cells differ in one thing and share wheels.
    preferred_python: str | None = None
    as_of: date | None = None
    # With the dependencies that pip gives today.
    today: bool = False

    def __str__(self) -> str:
        parts = [f"{release.package} {release.version}" for release in self.releases.values()]
        return ", ".join(parts + [f"Python {self.python}"] * bool(self.python))

    def spec(self, needs: Needs) -> Spec:
        versions = {library: release.version for library, release in self.releases.items()}
        if objection := needs.objection(versions | ({PYTHON: self.python} if self.python else {})):
            raise Impossible(objection)
        cutoff = self._cutoff()
        pythons = self._pythons(needs, cutoff.date())
        pinned = [needs.pinned(library, r.package, r.version) for library, r in self.releases.items()]
        loose = [str(needs.requirements[name]) for name in needs.libraries if name not in self.releases]
        if self.today:
            return spec_of(self.releases.values(), pinned + loose, pythons[:1], as_of=None)
        spec = spec_of(self.releases.values(), pinned + loose, pythons, cutoff)
        return replace(spec, latest=True) if self.place == "newest" else spec

    def _cutoff(self) -> datetime:
        if self.as_of:
            return start_of(self.as_of) + GRACE
        if not self.releases:
            return start_of(released(self.python) if self.python else date.today())
        return cutoff_after(list(self.releases.values()))

    def _pythons(self, needs: Needs, day: date) -> tuple[str, ...]:
        if self.python and self.place == "reported":
            return (self.python,)
        wanted = [self.python] if self.python else needs.pythons
        possible = [p for p in wanted if all(p in release.pythons for release in self.releases.values())]
        if not possible:
            raise Impossible("no Python has a build of all of these")
        return pythons_to_try(possible, day, self.preferred_python)
