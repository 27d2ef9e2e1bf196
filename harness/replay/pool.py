"""A pool of threads that spreads its cores over the groups that wait."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


@dataclass(eq=False)
class _Group(Generic[Item, Answer]):
    """Items that were started together, and how far they have got."""

    waiting: list[tuple[Item, Future[Answer]]]
    running: int = 0


@dataclass
class SpreadingPool(Generic[Item, Answer]):
    """Runs groups of items. A free thread goes to the earliest of the groups with the fewest running.

    A group's first cell links its environment and compiles its modules. A sibling beside it could not
    start its script any sooner.
    """

    threads: ThreadPoolExecutor
    work: Callable[[Item], Answer]
    _groups: list[_Group[Item, Answer]] = field(default_factory=list)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def run(self, items: Sequence[Item]) -> Iterator[Answer]:
        """Start them as one group. The answers come as they are ready."""
        tasks = [(item, Future[Answer]()) for item in items]
        with self._lock:
            self._groups.append(_Group(tasks[::-1]))
        for _ in items:
            self.threads.submit(self._run_next)
        return (done.result() for done in as_completed(answer for _, answer in tasks))

    def _run_next(self) -> None:
        with self._lock:
            group = min(self._groups, key=lambda group: group.running)
            item, answer = group.waiting.pop()
            group.running += 1
            if not group.waiting:
                self._groups.remove(group)
        try:
            answer.set_result(self.work(item))
        except BaseException as error:
            answer.set_exception(error)
        with self._lock:
            group.running -= 1
