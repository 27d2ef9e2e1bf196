"""Cells for an environment that already exists: every script once, on whatever is installed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from harness.errors import Unavailable
from harness.inputs.catalog.folder import Case
from harness.inputs.catalog.matrix import Matrix
from harness.inputs.catalog.subjects import subject_of
from harness.model.cell import Plan, Spec
from harness.model.fields import Device
from harness.model.needs import PYTHON
from harness.plan.planner import wrong_device
from harness.pythons import minor_of


def plan_existing(
    cases: Iterable[Case], matrix: Matrix, device: Device, python: str, installed: Mapping[str, str]
) -> Plan:
    plan = Plan()
    for case in cases:
        if device not in case.about.devices:
            plan.left_out.append(wrong_device(case))
            continue
        for variant in case.variants:
            subject = subject_of(case, variant, device, matrix)
            needs = subject.needs
            providers = {library: _provider(matrix, library, installed) for library in needs.libraries}
            versions = {library: installed[name] for library, name in providers.items() if name}
            missing = [library for library, name in providers.items() if not name]
            obstacle = needs.objection(versions | {PYTHON: minor_of(python)})
            if case.about.writer:
                obstacle = "the case needs a second environment for its writer"
            if missing:
                obstacle = f"this environment has no {', '.join(missing)}"
            pins = tuple(sorted((name, installed[name]) for name in providers.values() if name))
            spec = Spec(pins, requirements=(), pythons=(minor_of(python),), as_of=None, cutoff="existing")
            refusal = Unavailable(obstacle) if obstacle else None
            plan.cells.append(replace(subject.cell(spec), obstacle=refusal))
    return plan


def _provider(matrix: Matrix, library: str, installed: Mapping[str, str]) -> str | None:
    return next((name for name in matrix.names_of(library) if name in installed), None)
