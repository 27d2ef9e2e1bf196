"""Files that the index gives no date for. Under a cutoff, uv hides them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime

from packaging.utils import parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from harness.errors import Incomplete
from harness.index.release import Release

WARNING = re.compile(r"`([^`]+)` is missing an upload date")

# By package, the versions of such files.
Undated = dict[str, set[Version]]


def undated_in(log: str) -> Undated:
    found: Undated = {}
    for filename in WARNING.findall(log):
        with suppress(ValueError):
            parse = parse_wheel_filename if filename.endswith(".whl") else parse_sdist_filename
            name, version = parse(filename)[:2]
            found.setdefault(name, set()).add(version)
    return found


def known_to_be_later(releases: Sequence[Release], undated: set[Version], cutoff: datetime) -> set[Version]:
    """An undated release may have been given its next patch's date, which proves nothing."""
    return {
        release.parsed
        for release in releases
        if release.date and release.date > cutoff
        if release.parsed not in undated or any(wheel.uploaded for wheel in release.wheels.values())
    }


def for_want_of_dates(names: Iterable[str], log: str) -> Incomplete:
    return Incomplete(
        f"the package index gives no upload date for {', '.join(sorted(names))}",
        hint="Dependencies are chosen by date, so pin these, or use an index that serves upload times.",
        log=log,
    )
