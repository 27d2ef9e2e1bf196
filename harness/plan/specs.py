"""From what a user asked for to a spec: the pins, the cutoff and the Pythons."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime

from packaging.requirements import Requirement

from harness.errors import InputError
from harness.index.release import Release, Releases
from harness.inputs.requirements import Need
from harness.inputs.script import Request
from harness.model.cell import Spec
from harness.plan.points import GRACE, cutoff_after, pythons_to_try, spec_of, start_of
from harness.plan.versions import find_release
from harness.pythons import released


def spec_for(request: Request, index: Releases, preferred_python: str | None = None) -> Spec:
    candidates = [request.python] if request.python else request.allowed_pythons
    needs = list(_applicable(request.needs, candidates))
    matching = [(item, matching_releases(item, index)) for item in needs]
    pins = [releases[0] for item, releases in matching if item.exact and not item.requirement.marker]
    loose = [releases for item, releases in matching if not item.exact or item.requirement.marker]

    if isinstance(request.when, date):
        era = start_of(request.when) + GRACE
    elif pins:
        # Late enough for each of the other requirements to have had a release.
        firsts = [min(dated) for releases in loose if (dated := [r.date for r in releases if r.date])]
        era = max([cutoff_after(pins), *(first + GRACE for first in firsts)])
    else:
        era = datetime.now(UTC)

    # Each requirement narrows the choice, unless that would leave none: a source build may still work.
    for releases in (*([pin] for pin in pins), *loose):
        of_era = [r for r in releases if not r.date or r.date <= era] or releases
        candidates = [python for python in candidates if python in of_era[-1].pythons] or candidates
    pythons = pythons_to_try(candidates, era.date(), preferred_python)

    today = request.when == "today" or not (request.when or pins)
    # Even pure Python from before an interpreter existed, pytest or setuptools say, seldom runs on it.
    as_of = era if request.when else max(era, start_of(released(pythons[0])))
    return spec_of(pins, (str(item.requirement) for item in needs), pythons, None if today else as_of)


def matching_releases(item: Need, index: Releases) -> list[Release]:
    releases = index.releases(item.name)
    try:
        if item.exact or not releases:
            return [find_release(item.name, item.exact or "0", releases)]
    except InputError as error:
        raise InputError(f"{item.origin}: {error}", hint=error.hint) from None
    allowed = [r for r in releases if item.requirement.specifier.contains(r.parsed, prereleases=True)]
    if not allowed:
        hint = f"Its releases run from {releases[0].version} to {releases[-1].version}."
        raise InputError(f"{item.origin}: no release meets {item.requirement}", hint=hint)
    return [release for release in allowed if release.ordinary] or allowed


def _applicable(needs: Sequence[Need], pythons: Sequence[str]) -> Iterator[Need]:
    """Settle each marker that comes out the same on every possible Python; uv settles the others."""
    for item in needs:
        holds = [item.applies_on(python) for python in pythons]
        if all(holds):
            plain = Requirement(str(item.requirement))
            plain.marker = None
            yield Need(plain, item.origin)
        elif any(holds):
            yield item
