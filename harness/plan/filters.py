"""Narrow a plan to some libraries, versions or scripts."""

from collections.abc import Sequence

from packaging.requirements import Requirement

from harness.catalog.fields import requirement
from harness.catalog.matrix import Matrix
from harness.catalog.yaml_file import nearest
from harness.errors import InputError
from harness.plan.cell import Cell, Plan
from harness.plan.needs import PYTHON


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
        try:
            wanted = Requirement(requirement(text))
        except ValueError as error:
            raise InputError(f"--only: {error}") from None
        packages = matrix.names_of(wanted.name)
        offered = {version for cell in cells for version in _versions(cell, packages)}
        accepted = set(wanted.specifier.filter(offered, prereleases=True))
        if not accepted:
            plan.require_index()
            libraries = {name for cell in cells for name, _ in cell.spec.pins}
            hint = f"The plan has {', '.join(sorted(offered))}; --profile full has all in matrix.yaml."
            raise InputError(
                f"no cell matches --only {text}", hint=hint if offered else nearest(text, libraries)
            )
        cells = [cell for cell in cells if accepted.intersection(_versions(cell, packages))]
    return Plan(cells, plan.left_out)


def _versions(cell: Cell, packages: Sequence[str]) -> list[str]:
    return [
        version for name, version in (*cell.spec.pins, (PYTHON, cell.spec.pythons[0])) if name in packages
    ]
