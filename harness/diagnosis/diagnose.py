"""Match a pasted error against the cases, and pick the fixes that passed nearest to the user's versions."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Literal

from packaging.version import Version
from pydantic import BaseModel

from harness.diagnosis.paste import Paste
from harness.model.result import Result, Verdict
from harness.pythons import minor_of
from harness.results import wording
from harness.results.conclusions import Conclusion, is_fresh_install, varied_versions
from harness.results.schema import CaseRecord, Results

Installed = Mapping[str, str | None]


class Fix(BaseModel, frozen=True):
    """A script that passed, and the versions that it passed on."""

    variant: str
    summary: str
    python: str
    pins: dict[str, str]


class Match(BaseModel, frozen=True):
    """A case that a pasted error may be, with what is known to mend it."""

    case: str
    confidence: Literal["likely", "possible"]
    title: str
    cause: str
    versions: str
    fixes: list[Fix]


def diagnose(paste: Paste, installed: Installed, results: Results) -> list[Match]:
    """Best first."""
    scores = {
        slug: score for slug, case in results.cases.items() if (score := _score(paste, installed, case))
    }
    yours = {**installed, "python": paste.python or installed.get("python")}
    matches = []
    for slug in sorted(scores, key=scores.__getitem__, reverse=True):
        case = results.cases[slug]
        cells = [
            c
            for c in results.cells
            if c.case == slug and c.device == case.devices[0] and not results.is_stale(c)
        ]
        conclusion = Conclusion(case, cells, results.boundaries_of(slug))
        confidence: Literal["likely", "possible"] = "likely" if scores[slug][0] else "possible"
        matches.append(
            Match(
                case=slug,
                confidence=confidence,
                title=case.title,
                cause=case.cause,
                versions=wording.answer(conclusion),
                fixes=_nearest_fixes(conclusion, yours),
            )
        )
    return matches


def _score(paste: Paste, installed: Installed, case: CaseRecord) -> tuple[bool, int, int] | None:
    """Whether it is likely, how much of the case is in sight, and how much of the message matched."""
    shown = [symptom for symptom in case.symptoms if paste.shows(symptom)]
    libraries = [names for library, names in case.varies.items() if library != "python"]
    mentioned = sum(map(paste.mentions, case.traceback_names))
    has_all = bool(libraries) and all(installed.keys() & names for names in libraries)
    in_sight = bool(mentioned) or has_all
    # A bare type or a signal says nothing on its own.
    shown = [symptom for symptom in shown if symptom.message or in_sight]
    if not shown:
        return None
    clues = sum(map(paste.contains, case.clues))
    likely = any(symptom.distinctive for symptom in shown) or (in_sight and clues == len(case.clues))
    ruled_out = bool(installed) and not has_all and not mentioned
    return (
        likely and not ruled_out,
        mentioned + clues + has_all,
        max(len(symptom.message) for symptom in shown),
    )


def _nearest_fixes(conclusion: Conclusion, yours: Installed) -> list[Fix]:
    case = conclusion.case
    wanted = {
        library: version
        for library, names in case.varies.items()
        for name in names
        if (version := yours.get(name))
    }
    wanted |= {"python": python} if (python := yours.get("python")) else {}

    def distance(cell: Result) -> list[list[int]]:
        tested = varied_versions(case, cell) | {"python": minor_of(cell.python)}
        return [_gap(version, tested.get(library, "0")) for library, version in wanted.items()]

    def nearest(variant: str) -> Result:
        """With nothing known of the user's versions, the newest. A fix that failed nearest is not offered."""
        dated = (cell for cell in conclusion.cells if not is_fresh_install(case, cell))
        ran = [c for c in dated if c.variant == variant and c.verdict != Verdict.UNBUILDABLE]
        ran.sort(key=lambda cell: (cell.verdict == Verdict.PASSED, cell.key), reverse=True)
        return min((cell for cell in ran if cell.verdict.is_real), key=distance)

    cells = sorted(map(nearest, conclusion.working_fixes), key=distance)
    return [
        Fix(
            variant=c.variant,
            summary=case.variants[c.variant].summary,
            python=minor_of(c.python),
            pins=c.pins,
        )
        for c in cells
        if c.verdict == Verdict.PASSED
    ]


def _gap(one: str, other: str) -> list[int]:
    return [abs(a - b) for a, b in zip_longest(Version(one).release, Version(other).release, fillvalue=0)]
