"""What a case must show before it joins the catalog."""

import re
from collections.abc import Iterator, Sequence

from harness.inputs.catalog.case import CaseFile
from harness.inputs.catalog.matrix import Profile
from harness.inputs.catalog.yaml_file import Key
from harness.model.result import Result, Verdict
from harness.model.subject import REPRO
from harness.results.conclusions import Conclusion
from harness.results.schema import CaseRecord

CHECKED: Profile = {"reported": "all", "boundaries": "main", "newest": "main"}


def unfilled(about: CaseFile) -> list[str]:
    """The TODOs that `new` left. A real error may have the word somewhere in its message."""

    def texts(value: object, key: Key) -> Iterator[tuple[Key, str]]:
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, dict | tuple):
            for name, child in value.items() if isinstance(value, dict) else enumerate(value):
                yield from texts(child, (*key, name))

    found = (
        about.origin.error(key, f"{'.'.join(p for p in key if isinstance(p, str))} still has its TODO")
        for key, text in texts(about.model_dump(), ())
        if (re.match if key[0] in ("symptoms", "clues") else re.search)(r"\bTODO\b", text)
    )
    return list(map(str, found))


def faults(case: CaseRecord, cells: Sequence[Result]) -> list[str]:
    """A cell that gave no verdict is held against nothing."""
    found = []
    failing = [c.versions for c in cells if c.variant == REPRO and c.verdict == Verdict.REPRODUCED]
    for name, variant in case.variants.items():
        own = [cell for cell in cells if cell.variant == name]
        # A script that is too new for the report is tried wherever else the failure shows.
        trials = [cell for cell in own if cell.reported] or [cell for cell in own if cell.versions in failing]
        verdicts = {cell.verdict for cell in trials if cell.verdict.is_real}
        must_fail = variant.kind in ("non-fix", "silently-wrong")
        if not trials and (name == REPRO or (must_fail and failing)):
            found.append(f"{name} runs nowhere that the failure shows")
        if name == REPRO:
            wrong = verdicts - {Verdict.REPRODUCED}
            found += [f"it does not reproduce where it was reported; {name} is {v}" for v in wrong]
        elif must_fail:
            wrong = verdicts - {Verdict.REPRODUCED, Verdict.FAILED}
            found += [
                f"{name} is listed as no fix, but is {v} where the failure shows" for v in sorted(wrong)
            ]
    conclusion = Conclusion(case, list(cells))
    cured = conclusion.working_fixes or any(c.variant == REPRO and c.verdict == Verdict.PASSED for c in cells)
    if not cured and all(cell.verdict.is_real for cell in cells):
        found.append("no fix and no other version passes, so the symptom may be just a broken environment")
    return found
