"""Which releases to run next, and the ranges that follow from those that ran. Pure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from packaging.version import Version

from harness.model.result import Result, Verdict

BATCH = 4


@dataclass(frozen=True)
class Behaviour:
    """Releases with equal behaviours form one range."""

    verdict: Verdict
    error: str = ""
    # Does it say whether the release has the bug? One that cannot be built does not.
    telling: bool = field(default=True, compare=False)

    @classmethod
    def of(cls, result: Result, *, has_symptom: bool) -> "Behaviour":
        # With no symptom to look for, an import that fails is as much the answer as any other error.
        cannot_import = result.verdict == Verdict.UNBUILDABLE and result.packages and not has_symptom
        if result.error and (result.verdict == Verdict.FAILED or cannot_import):
            # Paths, addresses and counts differ between runs of one and the same failure.
            first_line = result.error.message.strip().partition("\n")[0]
            gist = re.sub(r"\S*/\S*|0x[0-9a-f]+|\d+(\.\d+)*", "#", first_line)
            return cls(result.verdict, f"{result.error.type}: {gist}", telling=not has_symptom)
        return cls(result.verdict, telling=result.verdict in (Verdict.PASSED, Verdict.REPRODUCED))


def next_probes(versions: Sequence[Version], seen: Mapping[int, Behaviour]) -> list[int]:
    """Positions in `versions`; empty when the search is over."""
    if not seen:
        return sorted({0, len(versions) - 1})
    gaps = [(a, b) for a, b in pairwise(sorted(seen)) if b - a > 1]
    if midpoints := [(a + b) // 2 for a, b in gaps if seen[a] != seen[b]]:
        return midpoints
    # A change may hide anywhere among releases that tell nothing, so none of those is inferred.
    if hidden := [i for a, b in changes(seen) for i in range(a, b) if i not in seen]:
        return hidden[:BATCH]
    if changes(seen):
        return []
    unseen = [i for i in range(len(versions)) if i not in seen]
    # Windows are often one x.y.0 wide.
    firsts = [i for i in unseen if versions[i].release[:2] != versions[i - 1].release[:2]]
    return firsts or sorted((a + b) // 2 for a, b in sorted(gaps, key=lambda gap: gap[0] - gap[1])[:BATCH])


def changes(seen: Mapping[int, Behaviour]) -> list[tuple[int, int]]:
    """Each pair of telling releases that differ, with nothing telling between them."""
    telling = sorted(position for position, behaviour in seen.items() if behaviour.telling)
    return [(a, b) for a, b in pairwise(telling) if seen[a] != seen[b]]


def spans(seen: Mapping[int, Behaviour]) -> list[range]:
    """After a finished search these cover every release: one that did not run lies between two alike."""
    groups = (list(group) for _, group in groupby(sorted(seen), key=seen.__getitem__))
    return [range(group[0], group[-1] + 1) for group in groups]
