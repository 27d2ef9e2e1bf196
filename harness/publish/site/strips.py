"""How a failure stands, and how it is worded, along the versions of a library."""

from collections import defaultdict
from dataclasses import dataclass

from packaging.version import Version

from harness.model.result import Verdict
from harness.publish.sections import Section
from harness.results import wording
from harness.results.conclusions import Column

MIXED = "mixed"


@dataclass(frozen=True)
class Standing:
    """How the failure stands on one version of one library."""

    state: str
    # The other pins and the Python, for each environment that it was tested in.
    beside: list[str]


def by_library(section: Section) -> dict[str, dict[str, Standing]]:
    """For each varied library, each tested version in order."""
    return {library: _strip(section, library) for library in section.case.varies}


def telling_libraries(section: Section) -> list[str]:
    """Where libraries moved together, a strip of each would credit them all with one's pass."""
    conclusion, varied = section.conclusion, list(section.case.varies)
    if not (conclusion.failing and conclusion.passing):
        return [
            name
            for name in varied
            if name == varied[0] or len({c.versions[name] for c in conclusion.columns}) > 1
        ]
    differences = (
        [n for n in varied if a.versions[n] != b.versions[n]]
        for a in conclusion.failing
        for b in conclusion.passing
    )
    decisive = {names[0] for names in differences if len(names) == 1}
    return [name for name in varied if name in decisive] or varied[:1]


def _strip(section: Section, library: str) -> dict[str, Standing]:
    groups: dict[str, list[Column]] = defaultdict(list)
    for column in section.conclusion.columns:
        groups[column.versions[library]].append(column)
    own = section.case.varies[library]

    def standing(columns: list[Column]) -> Standing:
        cells = [cell for column in columns for cell in column.cells]
        fails = any(column.fails for column in columns)
        passes = any(column is passing for column in columns for passing in section.conclusion.passing)
        other = next((cell.verdict for cell in cells if cell.verdict != Verdict.PASSED), MIXED)
        state = {(True, True): MIXED, (True, False): Verdict.REPRODUCED, (False, True): Verdict.PASSED}
        beside = {
            wording.versions({n: v for n, v in cell.versions.items() if n not in own}) for cell in cells
        }
        return Standing(state.get((fails, passes), other), sorted(beside))

    return {version: standing(groups[version]) for version in sorted(groups, key=Version)}


def wordings(section: Section) -> dict[str, list[str]]:
    """Each wording of the error, with the versions that give it."""
    found: dict[str, list[str]] = defaultdict(list)
    for column in section.conclusion.failing:
        reproduced = (cell for cell in column.cells if cell.verdict == Verdict.REPRODUCED)
        for text in dict.fromkeys(wording.error(cell, section.case.symptoms) for cell in reproduced):
            found[text].append(wording.versions(column.versions))
    return found
