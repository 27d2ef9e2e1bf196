"""A case's cells on one device, sorted the way that every table shows them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from packaging.version import Version

from harness.model.boundary import Boundary
from harness.model.fields import Device
from harness.model.result import Result
from harness.results.conclusions import Conclusion, has_reported_writer, is_fresh_install, varied_versions
from harness.results.schema import CaseRecord, Results


@dataclass(frozen=True)
class Section:
    """The part of a case's page that is about one device."""

    case: CaseRecord
    device: Device
    cells: list[Result]
    # Those with today's dependencies, which are shown apart.
    fresh: list[Result]
    # Those of existing environments, where built ones give the answer.
    aside: list[Result]
    stale: int
    boundaries: list[Boundary]

    @cached_property
    def conclusion(self) -> Conclusion:
        return Conclusion(self.case, self.cells + self.fresh, self.boundaries)

    def of(self, variant: str) -> list[Result]:
        return [c for c in self.cells if c.variant == variant and has_reported_writer(self.case, c)]

    def as_released(self, fresh: Result) -> Result | None:
        """The cell that differs from a fresh install only in the date of its dependencies."""
        return next((cell for cell in self.of(fresh.variant) if cell.versions == fresh.versions), None)


def sections(results: Results) -> dict[str, list[Section]]:
    groups = defaultdict(list)
    for cell in results.cells:
        groups[cell.case, cell.device].append(cell)

    def section(slug: str, case: CaseRecord, device: Device) -> Section:
        current = [cell for cell in groups[slug, device] if not results.is_stale(cell)]
        current.sort(key=lambda cell: (tuple(map(Version, varied_versions(case, cell).values())), cell.key))
        counted = Conclusion(case, current)
        fresh = [cell for cell in counted.cells if is_fresh_install(case, cell)]
        dated = [cell for cell in counted.cells if not is_fresh_install(case, cell)]
        aside = [cell for cell in current if cell.cutoff == "existing" and not counted.is_borrowed]
        stale = len(groups[slug, device]) - len(current)
        return Section(case, device, dated, fresh, aside, stale, results.boundaries_of(slug))

    return {slug: [section(slug, case, d) for d in case.devices] for slug, case in results.cases.items()}
