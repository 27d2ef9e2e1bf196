"""`try --vary`: a spec for each combination of the versions that were listed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

from packaging.utils import canonicalize_name

from harness.errors import InputError
from harness.inputs.catalog.matrix import LATEST
from harness.inputs.requirements import parse_need, parse_python
from harness.model.cell import Spec
from harness.model.needs import PYTHON, Needs, overriding
from harness.plan.specs import SpecBuilder

MAX_CELLS = 1_000


def grid(needs: Needs, varied: Sequence[str], builder: SpecBuilder) -> list[Spec]:
    axes: dict[str, list[str]] = {}
    for text in varied:
        name, _, listed = text.partition("=")
        versions = [version.strip() for version in listed.lstrip("=").split(",") if version.strip()]
        if not name.strip() or not versions:
            raise InputError(f"--vary: {text!r} is not NAME=V1,V2")
        axes.setdefault(canonicalize_name(name.strip()), []).extend(versions)
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise InputError(f"--vary: more than {MAX_CELLS:,} combinations")
    points = (dict(zip(axes, point, strict=True)) for point in product(*axes.values()))
    return list(dict.fromkeys(_at(needs, point, builder) for point in points))


def _at(needs: Needs, point: dict[str, str], builder: SpecBuilder) -> Spec:
    if python := point.pop(PYTHON, None):
        needs = replace(needs, python=parse_python(python, "--vary"))
    items = [parse_need(name if v == LATEST else f"{name}=={v}", "--vary") for name, v in point.items()]
    chosen = {item.name: builder.matching(item)[-1] for item in items}
    return builder.spec(replace(needs, items=tuple(overriding(needs.items, items))), chosen)
