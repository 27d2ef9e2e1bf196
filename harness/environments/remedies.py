"""The ladder of remedies for an environment that does not install or import. No rung names a package."""

import re
import sys
from collections.abc import Generator, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from heapq import nlargest

from packaging.utils import canonicalize_name

from harness.index.release import Releases
from harness.model.cell import GRACE, Spec
from harness.model.remedy import Remedy, RemedyKind
from harness.model.result import Result, Verdict
from harness.pythons import minor_of

MISSING_MODULE = re.compile(r"No module named '([A-Za-z]\w*)'")
MAX_UNDECLARED = 5
# A dependency may have been broken on the very day, or a needed one may have come out a little later.
SHIFTS = (timedelta(days=30), timedelta(days=-30), timedelta(days=180))
PINS_TRIED = 4


def climb(spec: Spec, first: Result, index: Releases) -> Generator[Spec, Result, tuple[Spec, Result]]:
    """Yields each spec to try, and is sent its result. Returns the one that works, or else the first."""
    if first.verdict != Verdict.UNBUILDABLE or first.stage == "writer":
        return spec, first
    base, result = spec, first
    while len(base.remedies) < MAX_UNDECLARED and (addition := _with_undeclared(base, result, index)):
        base, result = addition, (yield addition)
        if result.verdict != Verdict.UNBUILDABLE:
            return base, result
    # An addition that did not even install is dropped again.
    if result.stage != "import":
        base, result = spec, first
    for other in _other_dates_and_pythons(base, result, index):
        if (attempt := (yield other)).verdict != Verdict.UNBUILDABLE:
            return other, attempt
    return spec, first


def _with_undeclared(spec: Spec, failure: Result, index: Releases) -> Spec | None:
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
    text = f"added {name}, which is imported but not declared"
    remedy = Remedy(kind=RemedyKind.UNDECLARED, text=text, package=name, mends=failure.error)
    return replace(spec, requirements=(*spec.requirements, name), remedies=(*spec.remedies, remedy))


def _other_dates_and_pythons(spec: Spec, failure: Result, index: Releases) -> Iterator[Spec]:
    """Likeliest first."""

    def remedied(kind: RemedyKind, text: str) -> Spec:
        return replace(spec, remedies=(*spec.remedies, Remedy(kind=kind, text=text, mends=failure.error)))

    if not spec.as_of:
        return
    if spec.movable:
        pinned = [r for name, version in spec.pins for r in index.releases(name) if r.version == version]
        # With a pip freeze there are many pins, and few dependencies left for a date to move.
        for date, package in nlargest(PINS_TRIED, ((r.date, r.package) for r in pinned if r.date)):
            if date + GRACE < spec.as_of:
                text = f"moved the cutoff back to that of {package}"
                yield replace(remedied(RemedyKind.OTHER_DATE, text), as_of=date + GRACE)
    # A failure to install has been tried on every Python already.
    if failure.stage == "import":
        tried = minor_of(failure.python)
        for python in spec.pythons[spec.pythons.index(tried) + 1 :]:
            text = f"passed over Python {tried}: a library does not import"
            yield replace(remedied(RemedyKind.OTHER_PYTHON, text), pythons=(python,))
    for shift in SHIFTS if spec.movable else ():
        if spec.as_of + shift < datetime.now(UTC):
            text = f"moved the cutoff by {shift.days:+} days"
            yield replace(remedied(RemedyKind.OTHER_DATE, text), as_of=spec.as_of + shift)
