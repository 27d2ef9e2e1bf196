"""Other ways to build a release whose environment does not install or import. No rule names a package."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from heapq import nlargest

from packaging.utils import canonicalize_name

from harness.index.release import Releases
from harness.model.cell import Spec
from harness.model.result import Result
from harness.plan.points import GRACE
from harness.pythons import minor_of

MISSING_MODULE = re.compile(r"No module named '([A-Za-z]\w*)'")
# A dependency may have been broken on the very day, or a needed one may have come out a little later.
SHIFTS = (timedelta(days=30), timedelta(days=-30), timedelta(days=180))
PINS_TRIED = 4


def with_undeclared(spec: Spec, failure: Result, index: Releases) -> tuple[Spec, str] | None:
    """Add a module that a library imports but does not declare, if it had a wheel by the cutoff."""
    missing = MISSING_MODULE.fullmatch(failure.error.message) if failure.error else None
    if not missing or not spec.as_of or missing[1] in sys.stdlib_module_names:
        return None
    name = canonicalize_name(missing[1])
    if name in failure.packages or name in spec.requirements:
        return None
    if not any(
        release.wheels and release.date and release.date <= spec.as_of for release in index.releases(name)
    ):
        return None
    remedy = f"added {name}, which is imported but not declared"
    return replace(spec, requirements=(*spec.requirements, name)), remedy


def elsewhen(
    spec: Spec, failure: Result, index: Releases, *, may_move_cutoff: bool
) -> Iterator[tuple[Spec, str]]:
    """The same requirements at other dates or on other Pythons, likeliest first."""
    if not spec.as_of:
        return
    if may_move_cutoff:
        pinned = [r for name, version in spec.pins for r in index.releases(name) if r.version == version]
        # With a pip freeze there are many pins, and few dependencies left for a date to move.
        for date, package in nlargest(PINS_TRIED, ((r.date, r.package) for r in pinned if r.date)):
            if date + GRACE < spec.as_of:
                yield replace(spec, as_of=date + GRACE), f"moved the cutoff back to that of {package}"
    # A failure to install has been tried on every Python already.
    if failure.packages:
        tried = minor_of(failure.python)
        for python in spec.pythons[spec.pythons.index(tried) + 1 :]:
            yield replace(spec, pythons=(python,)), f"passed over Python {tried}: a library does not import"
    for shift in SHIFTS if may_move_cutoff else ():
        if spec.as_of + shift < datetime.now(UTC):
            yield replace(spec, as_of=spec.as_of + shift), f"moved the cutoff by {shift.days:+} days"
