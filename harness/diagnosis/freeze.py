"""The user's installed versions, from pip freeze, pip list or conda list."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import VERSION_PATTERN

from harness.errors import InputError
from harness.text_file import read_text

ENTRY = re.compile(
    rf"^[\s-]*(?P<name>[a-z0-9][\w.-]*)(?:\[\S*\])?(?:\s*=+\s*|\s+)(?P<version>{VERSION_PATTERN})(?![\w.])",
    re.IGNORECASE | re.VERBOSE,
)
# The rest of a line is a hash, an address or a comment.
MAX_ENTRY = 500
BY_ADDRESS = re.compile(r"([A-Za-z0-9][\w.-]*) @ ")


def read_freeze(path: Path) -> dict[str, str | None]:
    """None for a package that is there, in a version that the listing does not give."""
    installed: dict[str, str | None] = {}
    for line in read_text(path).splitlines():
        if entry := ENTRY.match(line[:MAX_ENTRY]):
            installed[canonicalize_name(entry["name"])] = entry["version"]
        elif entry := BY_ADDRESS.match(line):
            installed[canonicalize_name(entry[1])] = None
    if not installed:
        raise InputError(f"{path}:1: no package is listed", hint="Give the output of pip freeze.")
    return installed
