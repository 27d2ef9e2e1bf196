"""Repair dependency metadata that pip once accepted and today's tools reject."""

import re
from email.parser import BytesHeaderParser
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version


def repair_requirement(text: str) -> str:
    requirement, separator, marker = text.partition(";")
    # `>=1.8.*` and `>=1.8+cpu`: only == and != take a wildcard or a local label.
    requirement = re.sub(r"([<>]=?|~=)\s*([\w.!]+?)(?:\.?\*|\+[\w.]+)+", r"\1\2", requirement)
    # `>=1.0<2.0`: a missing comma.
    requirement = re.sub(r"(?<=[<>=])(\s*\d[\w.*]*)\s*(?=[<>]|[!=~]=)", r"\1,", requirement)
    # `>=2011k` and `>=1.0dev-r123`: of a version from before PEP 440, the numbers are kept.
    requirement = re.sub(r"(?<=[<>=])(\s*)(\d+(?:\.\d+)*)([^\s,)]*)", _valid_version, requirement)
    return (requirement + separator + marker).strip()


def _valid_version(match: re.Match[str]) -> str:
    try:
        Version((match[2] + match[3]).removesuffix(".*"))
    except InvalidVersion:
        return match[1] + match[2]
    return match[0]


def repaired_metadata(name: str, version: str, metadata: bytes) -> dict[str, Any] | None:
    """An entry for uv's `dependency-metadata`, or None if the requirements are beyond repair."""
    headers = BytesHeaderParser().parsebytes(metadata)
    try:
        requires = [
            str(Requirement(repair_requirement(text))) for text in headers.get_all("Requires-Dist", [])
        ]
    except InvalidRequirement:
        return None
    extras = headers.get_all("Provides-Extra", [])
    return {"name": name, "version": version, "requires-dist": requires, "provides-extra": extras}
