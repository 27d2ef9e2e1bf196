"""`try`: one script on given versions, or on a grid of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

from packaging.utils import canonicalize_name

from harness.errors import InputError
from harness.index.release import Releases
from harness.inputs.catalog.matrix import LATEST
from harness.inputs.requirements import overriding, parse_need
from harness.inputs.script import Request, parse_python
from harness.plan.needs import PYTHON
from harness.plan.specs import matching_releases

MAX_CELLS = 1_000


def grid(request: Request, varied: Sequence[str], index: Releases) -> list[Request]:
    axes: dict[str, list[str]] = {}
    for text in varied:
        name, _, listed = text.partition("=")
        versions = [version.strip() for version in listed.lstrip("=").split(",") if version.strip()]
        if not name.strip() or not versions:
            raise InputError(f"--vary: {text!r} is not NAME=V1,V2")
        axes.setdefault(canonicalize_name(name.strip()), []).extend(versions)
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise InputError(f"--vary: more than {MAX_CELLS:,} combinations")
    return [_at(request, dict(zip(axes, point, strict=True)), index) for point in product(*axes.values())]


def pinned(request: Request, name: str, version: str, origin: str) -> Request:
    return replace(request, needs=overriding(request.needs, [parse_need(f"{name}=={version}", origin)]))


def _at(request: Request, point: dict[str, str], index: Releases) -> Request:
    for name, version in point.items():
        if name == PYTHON:
            request = replace(request, python=parse_python(version, "--vary"))
        else:
            exact = (
                matching_releases(parse_need(name, "--vary"), index)[-1].version
                if version == LATEST
                else version
            )
            request = pinned(request, name, exact, "--vary")
    return request
