"""The ladder of remedies for an environment that does not install or import: each rung, in order.

A rung gives the specs to try next. The resolver tries those that need no run, and a search the others.
"""

import re
import sys
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from heapq import nlargest

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from harness.errors import Conflict
from harness.index.release import Releases
from harness.model.cell import GRACE, Spec
from harness.model.remedy import Remedy, RemedyKind, of_kind
from harness.model.result import Result, Verdict
from harness.model.symptom import Error
from harness.pythons import minor_of

MISSING_MODULE = re.compile(r"No module named '([A-Za-z]\w*)'")
MAX_UNDECLARED = 5
# A virtual environment had this module unasked until Python 3.12.
PROVIDERS = {"pkg_resources": "setuptools"}
# A package of such a name is not what the library meant. Python 2 spelt some with capitals.
STANDARD_MODULES = {
    *map(str.lower, sys.stdlib_module_names),
    *("aifc", "asynchat", "asyncore", "audioop", "binhex", "cgi", "cgitb", "chunk", "crypt", "distutils"),
    *("formatter", "imghdr", "imp", "lib2to3", "mailcap", "nis", "nntplib", "parser", "pipes", "smtpd"),
    *("sndhdr", "spwd", "sunau", "symbol", "telnetlib", "uu", "xdrlib"),
    *(
        "commands",
        "cpickle",
        "cstringio",
        "exceptions",
        "httplib",
        "stringio",
        "thread",
        "urllib2",
        "urlparse",
    ),
}
# A dependency may have been broken on the very day, or a needed one may have come out a little later.
SHIFTS = (timedelta(days=30), timedelta(days=-30), timedelta(days=180))
PINS_TRIED = 4


@dataclass(frozen=True)
class Failure:
    """Why a spec did not install, in the terms that the rungs act on."""

    error: Error
    # Names and versions.
    invalid_metadata: Sequence[tuple[str, str]] = ()
    # A dependency pins these to a release from after the cutoff.
    hidden_pins: Sequence[str] = ()
    without_wheel: Sequence[str] = ()
    on_every_python: bool = False


@dataclass(frozen=True)
class Ladder:
    """The remedies for one request. Each applies at most once a package and Python, so a climb ends."""

    asked: Spec
    index: Releases

    def to_install(self, spec: Spec, failure: Failure) -> Spec | None:
        """For a spec that does not resolve or build on its first Python."""
        return (
            self._repair_metadata(spec, failure)
            or self._admit_late_pins(spec, failure)
            or self._wait_for_wheel(spec, failure.without_wheel, failure.error)
            or (
                None
                if failure.on_every_python
                else self._next_python(spec, "it does not install", failure.error)
            )
        )

    def to_spare_a_build(self, spec: Spec, sources: dict[str, str]) -> Spec | None:
        """For a spec that would build these releases. One that had wheels for older Pythons seldom builds."""
        python = spec.pythons[0]
        outgrown = [
            release
            for name, version in sources.items()
            for release in self.index.releases(name)
            if release.parsed == Version(version) and release.is_outgrown_by(python)
        ]
        if outgrown and _has_older_python(spec):
            return self._next_python(spec, f"{outgrown[0].package} {outgrown[0].version} has no wheel for it")
        return self._wait_for_wheel(spec, [release.package for release in outgrown])

    def to_import(self, spec: Spec, failure: Result) -> Spec | None:
        """Add a module that a library imports but does not declare, if it had a wheel by the cutoff."""
        missing = MISSING_MODULE.fullmatch(failure.error.message) if failure.error else None
        if not missing or not spec.as_of or missing[1].lower() in STANDARD_MODULES:
            return None
        name = PROVIDERS.get(missing[1]) or canonicalize_name(missing[1])
        asked_for = {canonicalize_name(Requirement(text).name) for text in spec.requirements}
        if name in {*failure.packages, *asked_for} or len(spec.remedies) >= MAX_UNDECLARED:
            return None
        if not any(r.wheels and r.date and r.date <= spec.as_of for r in self.index.releases(name)):
            return None
        spec = replace(spec, requirements=(*spec.requirements, name))
        text = f"added {name}, which is imported but not declared"
        return _with(spec, RemedyKind.UNDECLARED, text, failure.error, name)

    def last_resorts(self, spec: Spec, failure: Result) -> Iterator[Spec]:
        """Other dates and Pythons, likeliest first."""
        if not spec.as_of or (failure.error and failure.error.type == Conflict.__name__):
            return
        pinned = [r for name, version in spec.pins for r in self.index.releases(name) if r.version == version]
        # With a pip freeze there are many pins, and few dependencies left for a date to move.
        for date, package in nlargest(PINS_TRIED, {r.date: r.package for r in pinned if r.date}.items()):
            if date + GRACE < spec.as_of:
                yield from self._move(spec, failure, date + GRACE, f"back to that of {package}")
        # A failure to install has been tried on every Python already.
        if failure.stage == "import":
            tried = minor_of(failure.python)
            text = f"passed over Python {tried}: a library does not import"
            for python in spec.pythons[spec.pythons.index(tried) + 1 :]:
                yield _with(replace(spec, pythons=(python,)), RemedyKind.OTHER_PYTHON, text, failure.error)
        for shift in SHIFTS:
            yield from self._move(spec, failure, spec.as_of + shift, f"by {shift.days:+} days")

    def _repair_metadata(self, spec: Spec, failure: Failure) -> Spec | None:
        done = {(remedy.package, remedy.version) for remedy in of_kind(RemedyKind.METADATA, spec.remedies)}
        new = [release for release in failure.invalid_metadata if release not in done]
        if not new or not (spec.as_of or spec.lenient):
            return None
        for name, version in new:
            text = f"repaired the metadata of {name} {version}"
            spec = _with(spec, RemedyKind.METADATA, text, failure.error, name, version)
        return spec

    def _admit_late_pins(self, spec: Spec, failure: Failure) -> Spec | None:
        new = [name for name in failure.hidden_pins if not _has(spec, RemedyKind.LATE_PIN, name)]
        for name in new:
            text = f"took {name} from after the cutoff, as a dependency pins it"
            spec = _with(spec, RemedyKind.LATE_PIN, text, failure.error, name)
        return spec if new else None

    def _wait_for_wheel(self, spec: Spec, names: Sequence[str], mends: Error | None = None) -> Spec | None:
        """Move the cutoff forward to a package's first wheel for this Python, if it had none by then."""
        if spec.as_of is None or _has_older_python(spec):
            return None
        for name in (name for name in names if name not in dict(spec.pins)):
            wheels = [r.wheels.get(spec.pythons[0]) for r in self.index.releases(name) if r.ordinary]
            first = min((wheel.uploaded for wheel in wheels if wheel and wheel.uploaded), default=None)
            if first and first > spec.as_of:
                as_of = first + GRACE
                text = f"moved the cutoff to {as_of.date()}, when {name} had a wheel for this Python"
                return _with(replace(spec, as_of=as_of), RemedyKind.OTHER_DATE, text, mends, name)
        return None

    def _next_python(self, spec: Spec, why: str, mends: Error | None = None) -> Spec | None:
        """What was done for the sake of this Python is undone."""
        python, *others = spec.pythons
        passed_over = of_kind(RemedyKind.OTHER_PYTHON, spec.remedies)
        fresh = replace(self.asked, pythons=tuple(others), remedies=passed_over)
        text = f"passed over Python {python}: {why}"
        return _with(fresh, RemedyKind.OTHER_PYTHON, text, mends) if others else None

    def _move(self, spec: Spec, failure: Result, as_of: datetime, how: str) -> Iterator[Spec]:
        """The spec with that cutoff, if it may move and that can change anything."""
        if not (spec.as_of and spec.movable and as_of < datetime.now(UTC)):
            return
        # An earlier cutoff only takes choices away.
        if failure.stage == "resolve" and as_of < spec.as_of:
            return
        installed = [*failure.packages.items(), *failure.build_tools.items()]
        free = [(name, Version(version)) for name, version in installed if name not in dict(spec.pins)]
        if failure.stage == "import" and not any(self._would_move(*each, spec.as_of, as_of) for each in free):
            return
        yield _with(
            replace(spec, as_of=as_of), RemedyKind.OTHER_DATE, f"moved the cutoff {how}", failure.error
        )

    def _would_move(self, name: str, version: Version, old: datetime, new: datetime) -> bool:
        """Would the new cutoff hide this release, or show its successor for the first time?"""
        dates = {r.parsed: r.date for r in self.index.releases(name) if r.date and r.ordinary}
        if new < old:
            return new < dates.get(version, new) <= old
        return next((day > old for other, day in dates.items() if other > version and day <= new), False)


def climb(spec: Spec, first: Result, index: Releases) -> Generator[Spec, Result, tuple[Spec, Result]]:
    """Yields each spec to try, and is sent its result. Returns the one that works, or else the first."""
    if first.verdict != Verdict.UNBUILDABLE or first.stage == "writer":
        return spec, first
    ladder, base, failure = Ladder(spec, index), spec, first
    while addition := ladder.to_import(base, failure):
        result = yield addition
        if result.verdict != Verdict.UNBUILDABLE:
            return addition, result
        # A package that does not install, or lacks the module, was a wrong guess.
        if result.stage != "import" or result.error == failure.error:
            break
        base, failure = addition, result
    for other in ladder.last_resorts(base, failure):
        if (result := (yield other)).verdict != Verdict.UNBUILDABLE:
            return other, result
    return spec, first


def late_wheel(name: str) -> Remedy:
    return Remedy(
        kind=RemedyKind.LATE_WHEEL, text=f"took a wheel of {name} from after the cutoff", package=name
    )


def cpu_build(name: str, version: str) -> Remedy:
    text = f"took {name} {version} from PyTorch's index"
    return Remedy(kind=RemedyKind.CPU_BUILD, text=text, package=name, version=version)


def undated(name: str, version: Version) -> Remedy:
    text = f"left out {name} {version}, which the index does not date"
    return Remedy(kind=RemedyKind.UNDATED, text=text, package=name)


def not_by_pip(why: str) -> Remedy:
    return Remedy(kind=RemedyKind.NOT_BY_PIP, text=f"uv chose the versions, as {why}")


def _with(
    spec: Spec,
    kind: RemedyKind,
    text: str,
    mends: Error | None,
    package: str | None = None,
    version: str | None = None,
) -> Spec:
    remedy = Remedy(kind=kind, text=text, package=package, version=version, mends=mends)
    return replace(spec, remedies=(*spec.remedies, remedy))


def _has(spec: Spec, kind: RemedyKind, package: str) -> bool:
    return any(remedy.package == package for remedy in of_kind(kind, spec.remedies))


def _has_older_python(spec: Spec) -> bool:
    return min(spec.pythons, key=Version) != spec.pythons[0]
