"""Narrow a plan to some libraries, versions or scripts."""

from collections.abc import Sequence

from packaging.requirements import Requirement
from packaging.version import Version

from harness.errors import InputError
from harness.inputs.catalog.matrix import Matrix
from harness.inputs.catalog.yaml_file import nearest
from harness.model.cell import Plan, Spec
from harness.model.fields import requirement
from harness.model.needs import PYTHON

WRITER = "writer:"


def exact_pins(only: Sequence[str]) -> dict[str, Version]:
    """A release that only a search for a boundary found is in no list, but can be asked for by name."""
    wanted = [_parsed(text) for text in only if not text.startswith(WRITER)]
    return {
        r.name: Version(s.version)
        for r in wanted
        for s in r.specifier
        if s.operator == "==" and "*" not in s.version
    }


def narrow(plan: Plan, matrix: Matrix, only: Sequence[str], variants: Sequence[str]) -> Plan:
    """Keep the cells that meet every requirement in `only` and run one of `variants`."""
    cells = plan.cells
    if not cells:
        reasons = (f"{item.case}: {item.reason}" for item in plan.left_out)
        raise InputError("there is nothing to run", hint="\n".join(reasons))
    known = {cell.variant for cell in cells}
    for name in variants:
        if name not in known:
            raise InputError(f"these cases have no script {name!r}", hint=nearest(name, known))
    cells = [cell for cell in cells if not variants or cell.variant in variants]
    for text in only:
        wanted = _parsed(text)
        packages = matrix.names_of(wanted.name)
        versions = {
            cell: _versions(cell.writer if text.startswith(WRITER) else cell.spec, packages) for cell in cells
        }
        offered = {version for found in versions.values() for version in found}
        accepted = set(wanted.specifier.filter(offered, prereleases=True))
        if not accepted:
            plan.require_index()
            libraries = {name for cell in cells for name, _ in cell.spec.pins}
            hint = f"The plan has {', '.join(sorted(offered))}; --profile full has all in matrix.yaml."
            raise InputError(
                f"no cell matches --only {text}", hint=hint if offered else nearest(text, libraries)
            )
        cells = [cell for cell in cells if accepted.intersection(versions[cell])]
    return Plan(cells, plan.left_out)


def _parsed(text: str) -> Requirement:
    try:
        return Requirement(requirement(text.removeprefix(WRITER)))
    except ValueError as error:
        raise InputError(f"--only: {error}") from None


def _versions(spec: Spec | None, packages: Sequence[str]) -> list[str]:
    pins = (*spec.pins, (PYTHON, spec.pythons[0])) if spec else ()
    return [version for name, version in pins if name in packages]
