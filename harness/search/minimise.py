"""The smallest part of a set that is enough."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from harness.search.rounds import Search

Item = TypeVar("Item")


def smallest_sufficient(
    items: Sequence[Item], suffices: Callable[[list[Item]], Search[bool]]
) -> Search[list[Item]]:
    """QuickXplain: about 2k log(n) trials for k of n, the earlier ones preferred.

    All of `items` must suffice, and none must not.
    """

    def search(given: list[Item], candidates: list[Item], *, grown: bool) -> Search[list[Item]]:
        if grown and (yield from suffices(given)):
            return []
        if len(candidates) == 1:
            return candidates
        left, right = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        from_right = yield from search(given + left, right, grown=True)
        return (yield from search(given + from_right, left, grown=bool(from_right))) + from_right

    return search([], list(items), grown=False)
