"""Which releases to run next, and the ranges that follow from those that ran. Pure."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from packaging.version import Version

from harness.search.probe import Behaviour

BATCH = 4


def next_probes(seen: Mapping[int, Behaviour], versions: Sequence[Version] = ()) -> list[int]:
    """The positions to run next; none once no change can be placed more closely.

    Where nothing differs yet, a window is looked for only if all the versions are given.
    """
    gaps = [(a, b) for a, b in pairwise(sorted(seen)) if b - a > 1]
    if midpoints := [(a + b) // 2 for a, b in gaps if seen[a] != seen[b]]:
        return midpoints
    # A change may hide anywhere among releases that give no answer, so none of those is inferred.
    if hidden := [i for a, b in changes(seen) for i in range(a, b) if i not in seen]:
        return hidden[:BATCH]
    if changes(seen) or not versions:
        return []
    unseen = [i for i in range(len(versions)) if i not in seen]
    # Windows are often one x.y.0 wide.
    firsts = [i for i in unseen if versions[i].release[:2] != versions[i - 1].release[:2]]
    return firsts or sorted((a + b) // 2 for a, b in sorted(gaps, key=lambda gap: gap[0] - gap[1])[:BATCH])


def changes(seen: Mapping[int, Behaviour]) -> list[tuple[int, int]]:
    """Each pair of decisive releases that differ, with nothing decisive between them."""
    decisive = sorted(position for position, behaviour in seen.items() if behaviour.decisive)
    return [(a, b) for a, b in pairwise(decisive) if seen[a] != seen[b]]


def spans(seen: Mapping[int, Behaviour]) -> list[range]:
    """After a finished search these cover every release: one that did not run lies between two alike."""
    groups = (list(group) for _, group in groupby(sorted(seen), key=seen.__getitem__))
    return [range(group[0], group[-1] + 1) for group in groups]
