"""A search is a generator: it yields the cells that it wants next, and is sent their results."""

from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from harness.model.cell import Cell
from harness.model.result import Result

Answer = TypeVar("Answer")
Search = Generator[list[Cell], list[Result], Answer]
Replay = Callable[[Sequence[Cell]], list[Result]]


def together(searches: Iterable[Search[Answer]]) -> Search[list[Answer]]:
    """One search made of many. Each round holds the next cells of all, so that they share the cores."""
    running = dict(enumerate(searches))
    answers: dict[int, Answer] = {}
    replies: dict[int, list[Result]] = {}
    while True:
        wanted = {}
        for number, search in running.items():
            try:
                wanted[number] = search.send(replies[number]) if number in replies else next(search)
            except StopIteration as finished:
                answers[number] = finished.value
        if not wanted:
            return [answers[number] for number in sorted(answers)]
        results = iter((yield [cell for cells in wanted.values() for cell in cells]))
        replies = {number: list(islice(results, len(cells))) for number, cells in wanted.items()}
        running = {number: running[number] for number in wanted}


def drive(search: Search[Answer], replay: Replay) -> Answer:
    """Give a search its results until it has its answer. No cell is replayed twice."""
    known: dict[Cell, Result] = {}
    try:
        cells = next(search)
        while True:
            if new := [cell for cell in dict.fromkeys(cells) if cell not in known]:
                known |= zip(new, replay(new), strict=True)
            cells = search.send([known[cell] for cell in cells])
    except StopIteration as finished:
        answer: Answer = finished.value
        return answer
