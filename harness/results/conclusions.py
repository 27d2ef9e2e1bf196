"""What a case's cells show: which versions fail, which pass, and which release resolves it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from packaging.version import Version

from harness.catalog.case import REPRO
from harness.results.schema import CaseRecord, Result, Verdict


@dataclass(frozen=True)
class Column:
    """The cells of a case's failing scripts on one choice of its varied libraries."""

    versions: dict[str, str]
    cells: list[Result]

    @property
    def position(self) -> tuple[Version, ...]:
        return tuple(map(Version, self.versions.values()))

    @property
    def fails(self) -> bool:
        return any(cell.verdict == Verdict.REPRODUCED for cell in self.cells)

    @property
    def passes(self) -> bool:
        """Every way into the bug passes, the main one among them."""
        all_pass = all(cell.verdict == Verdict.PASSED for cell in self.cells)
        return all_pass and any(cell.variant == REPRO for cell in self.cells)

    @property
    def main(self) -> Result:
        return max(self.cells, key=lambda cell: cell.variant == REPRO)

    def at_least(self, other: "Column") -> bool:
        return all(mine >= theirs for mine, theirs in zip(self.position, other.position, strict=True))


@dataclass(frozen=True)
class Conclusion:
    case: CaseRecord
    # Of one device, and none of them stale.
    cells: list[Result]

    @cached_property
    def columns(self) -> list[Column]:
        groups = defaultdict(list)
        for cell in self._evidence():
            versions = varied_versions(self.case, cell)
            if len(versions) == len(self.case.varies):
                groups[tuple(versions.items())].append(cell)
        return sorted((Column(dict(key), cells) for key, cells in groups.items()), key=lambda c: c.position)

    @property
    def failing(self) -> list[Column]:
        return [column for column in self.columns if column.fails]

    @property
    def passing(self) -> list[Column]:
        return [column for column in self.columns if column.passes]

    @cached_property
    def resolved_by(self) -> Column | None:
        """The oldest passing column that is newer than all failing ones, and ran all that they failed."""
        failing = self.failing
        ways_in = {c.variant for column in failing for c in column.cells if c.verdict == Verdict.REPRODUCED}
        for column in self.passing if failing else ():
            if all(map(column.at_least, failing)) and ways_in <= {cell.variant for cell in column.cells}:
                return column
        return None

    def is_next_release(self, before: Column, after: Column) -> bool:
        """Do they differ in one library only, with no release of it between them?"""
        moved = [
            library for library, version in after.versions.items() if before.versions[library] != version
        ]
        if len(moved) != 1 or self.also_moved(after):
            return False
        old, new = before.versions[moved[0]], after.versions[moved[0]]
        if moved == ["python"]:
            return Version(new).minor == Version(old).minor + 1
        return any(
            cell.follows.get(name) == old for cell in after.cells for name in self.case.varies[moved[0]]
        )

    def also_moved(self, passing: Column) -> dict[str, str]:
        """What else differs between a pass and the most similar failure: it may deserve the credit."""
        varied = {name for names in self.case.varies.values() for name in names}
        differences = (
            {
                name: version
                for name, version in good.versions.items() - bad.versions.items()
                if name not in varied
            }
            for good in passing.cells
            for column in self.failing
            for bad in column.cells
            if bad.verdict == Verdict.REPRODUCED and bad.variant == good.variant
        )
        return dict(sorted(min(differences, key=len, default={}).items()))

    @cached_property
    def working_fixes(self) -> list[str]:
        """The fixes that passed in an environment where the failure reproduces."""

        def where(cell: Result) -> object:
            return (cell.python, cell.ordered_pins, cell.cutoff, cell.writer and cell.writer.ordered_pins)

        failing = {
            where(c) for column in self.failing for c in column.cells if c.verdict == Verdict.REPRODUCED
        }
        passed = {c.variant for c in self.cells if c.verdict == Verdict.PASSED and where(c) in failing}
        return [
            name for name, variant in self.case.variants.items() if variant.kind == "fix" and name in passed
        ]

    def _evidence(self) -> Iterable[Result]:
        """A newer writer avoids the bug without resolving it, so only the reported writer counts."""
        for cell in self.cells:
            is_failure = self.case.variants[cell.variant].kind == "failure"
            if is_failure and cell.verdict.is_real and has_reported_writer(self.case, cell):
                yield cell


def has_reported_writer(case: CaseRecord, cell: Result) -> bool:
    """Compared by version, as a library's package may have another name than the library."""
    wanted = sorted(map(Version, (case.writer_pins or {}).values()))
    return wanted == sorted(map(Version, cell.writer.pins.values() if cell.writer else ()))


def varied_versions(case: CaseRecord, cell: Result) -> dict[str, str]:
    known = cell.versions
    return {library: known[name] for library, names in case.varies.items() for name in names if name in known}
