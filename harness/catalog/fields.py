"""Field types that case.yaml and matrix.yaml share. Each checks its text and normalises it."""

from typing import Annotated, Literal

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, Field

from harness.pythons import PYTHONS


def _name(text: str) -> str:
    return canonicalize_name(text, validate=True)


def exact_version(text: str) -> str:
    try:
        return str(Version(text))
    except InvalidVersion:
        raise ValueError(f"{text!r} is not a version") from None


def python_minor(text: str) -> str:
    if text not in PYTHONS:
        raise ValueError(f"{text!r} is not a Python minor from {PYTHONS[0]} to {PYTHONS[-1]}")
    return text


def requirement(text: str) -> str:
    try:
        parsed = Requirement(text)
    except InvalidRequirement:
        raise ValueError(f"{text!r} is not a requirement such as ray[tune]>=1.3") from None
    if parsed.url or parsed.marker:
        raise ValueError(f"{text!r} may have only a name, extras and versions")
    parsed.name = canonicalize_name(parsed.name)
    return str(parsed)


Device = Literal["cpu", "cuda"]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, AfterValidator(_name)]
ExactVersion = Annotated[str, AfterValidator(exact_version)]
PythonMinor = Annotated[str, AfterValidator(python_minor)]
Need = Annotated[str, AfterValidator(requirement)]
