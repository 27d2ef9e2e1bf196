"""From cases and a profile to cells."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from harness.catalog.fields import Device
from harness.catalog.folder import Case, CaseVariant
from harness.catalog.matrix import Place, Profile
from harness.errors import Incomplete
from harness.plan.axes import Axes
from harness.plan.cell import Cell, LeftOut, Plan, Spec
from harness.plan.needs import Needs
from harness.plan.points import Impossible
from harness.plan.versions import Versions

PLACES: tuple[Place, ...] = get_args(Place)


def plan_matrix(cases: Iterable[Case], profile: Profile, versions: Versions) -> Plan:
    plan = Plan()
    for case in cases:
        if versions.device not in case.about.devices:
            plan.left_out.append(wrong_device(case))
            continue
        try:
            items = list(_plan_case(case, profile, versions))
        except Incomplete as outage:
            items = list(_unplanned(case, versions.device, outage))
        plan.cells += [item for item in items if isinstance(item, Cell)]
        plan.left_out += [item for item in items if isinstance(item, LeftOut)]
    plan.left_out = list(dict.fromkeys(plan.left_out))
    return plan


def wrong_device(case: Case) -> LeftOut:
    return LeftOut(case.slug, "every script", f"it needs --device {case.about.devices[0]}")


def _plan_case(case: Case, profile: Profile, versions: Versions) -> Iterator[Cell | LeftOut]:
    writers = _writers(case, profile, versions)
    for variant in case.variants:
        cells: dict[object, Cell] = {}
        for item in _cells(case, variant, profile, versions, writers):
            if isinstance(item, LeftOut):
                yield item
                continue
            key = (item.spec.pins, item.spec.pythons[0], item.writer and item.writer.pins)
            first = cells.setdefault(key, item)
            if item.spec.latest:
                cells[key] = replace(first, spec=replace(first.spec, latest=True))
        yield from cells.values()


def _unplanned(case: Case, device: Device, outage: Incomplete) -> Iterator[Cell]:
    """Without the index only the reported versions are known, so they stand for the case."""
    reported = case.about.reported
    spec = Spec(tuple(sorted(reported.pins.items())), (), (reported.python,), as_of=None)
    for variant in case.variants:
        yield Cell(case.slug, variant.name, device, variant.script, spec, obstacle=outage)


def _cells(
    case: Case, variant: CaseVariant, profile: Profile, versions: Versions, writers: Sequence[Spec | None]
) -> Iterator[Cell | LeftOut]:
    needs = Needs.of(case, variant, versions.device)
    axes = Axes(case.about, needs, versions, case.about.reported.pins, "reported")
    main = variant.kind == "failure" or variant is case.best_fix
    # A fix that is younger than the report would otherwise never run.
    too_new = needs.objection(case.about.reported.pins) is not None
    for place in (place for place in PLACES if place in profile):
        if not (main or profile[place] == "all" or (too_new and place == "newest")):
            continue
        for point in axes.points(place):
            try:
                spec = point.spec(needs)
            except Impossible as reason:
                yield LeftOut(case.slug, f"{variant.name} on {point}", str(reason))
                continue
            reported = place == "reported"
            for writer in writers[:1] if reported else writers:
                yield Cell(case.slug, variant.name, versions.device, variant.script, spec, writer, reported)


def _writers(case: Case, profile: Profile, versions: Versions) -> Sequence[Spec | None]:
    """The reported writer first, then the others that the profile asks for."""
    if not case.about.writer:
        return [None]
    pins = case.about.writer.pins
    needs = Needs.merged(pins, varied=pins)
    axes = Axes(case.about, needs, versions, pins, "writer")
    try:
        specs = [point.spec(needs) for point in axes.points("reported")]
    except Impossible as reason:
        raise case.about.origin.error(("writer", "pins"), str(reason)) from None
    for point in (point for place in PLACES[1:] if place in profile for point in axes.points(place)):
        with suppress(Impossible):
            specs.append(point.spec(needs))
    return specs
