"""The setuptools that an environment starts with, as `python -m venv` made it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from harness.conda import Interpreter
from harness.environments.lock import BUNDLED, Package
from harness.environments.uv import Uv, cutoff_settings
from harness.errors import Unbuildable

SETUPTOOLS = "setuptools"


def seed(uv: Uv, python: Interpreter, as_of: datetime | None, constraints: Sequence[str]) -> Package | None:
    """The bundled wheel, or the cutoff's release if that is older. Constraints choose another if they can."""
    version = python.bundled_setuptools
    if not version:
        return None
    wheel = next(python.bundled_wheels.glob(f"{SETUPTOOLS}-*.whl"))
    default = Package(version=version, url=BUNDLED + wheel.name, hashes={}, size=wheel.stat().st_size)
    limits = [r for r in map(Requirement, constraints) if canonicalize_name(r.name) == SETUPTOOLS]

    def newest(*requirements: str) -> Package | None:
        settings = cutoff_settings(as_of, exempt=()) | {"pip": {"no-deps": True}}
        with suppress(Unbuildable):
            return uv.resolve(python, requirements, settings).packages.get(SETUPTOOLS)
        return None

    dated = newest(SETUPTOOLS) if as_of else None
    choices = [dated, default] if dated and Version(dated.version) < Version(version) else [default]
    allowed = (c for c in choices if all(r.specifier.contains(c.version, prereleases=True) for r in limits))
    return next(allowed, None) or newest(*map(str, limits)) or choices[0]
