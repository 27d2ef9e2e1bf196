"""One choice of versions for a case's script."""

from dataclasses import dataclass, replace
from datetime import date

from harness.index.release import Release
from harness.inputs.catalog.matrix import Place
from harness.model.cell import GRACE, Spec
from harness.model.needs import PYTHON, Needs
from harness.plan.specs import SpecBuilder
from harness.pythons import released


class Impossible(Exception):
    """This combination cannot exist; the message says why."""


@dataclass(frozen=True)
class Point:
    """A release of each library, and whatever else a place in a profile settles."""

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

    def spec(self, needs: Needs, builder: SpecBuilder) -> Spec:
        """Raises Impossible, where a user's own request would be tried anyway."""
        versions = {library: release.version for library, release in self.releases.items()}
        if objection := needs.objection(versions | ({PYTHON: self.python} if self.python else {})):
            raise Impossible(objection)
        wanted = {self.python} if self.python else set(needs.pythons)
        as_given = self.python and self.place == "reported"
        if not (as_given or wanted.intersection(*(release.pythons for release in self.releases.values()))):
            raise Impossible("no Python has a build of all of these")
        when = self.as_of
        if not (when or self.releases):
            when = (released(self.python) if self.python else date.today()) - GRACE
        spec = builder.spec(
            replace(needs, python=self.python, when=when), self.releases, self.preferred_python
        )
        if self.today:
            return replace(spec.today, pythons=spec.pythons[:1])
        return replace(spec, latest=True) if self.place == "newest" else spec
