"""The order in which waiting cells get a core."""

import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from harness.replay.pool import SpreadingPool


def test_a_free_thread_goes_to_the_group_with_the_fewest_running():
    started, may_end = SimpleQueue(), {name: threading.Event() for name in ("a1", "a2", "a3", "b1", "b2")}

    def work(name):
        started.put(name)
        assert may_end[name].wait(60)
        return name

    with ThreadPoolExecutor(2) as threads:
        pool = SpreadingPool(threads, work)
        a = pool.run(["a1", "a2", "a3"])
        assert {started.get(), started.get()} == {"a1", "a2"}
        b = pool.run(["b1", "b2"])
        for ending, starting in ("a1", "b1"), ("b1", "b2"), ("b2", "a3"):
            may_end[ending].set()
            assert started.get() == starting
        for event in may_end.values():
            event.set()
        assert (sorted(a), sorted(b)) == (["a1", "a2", "a3"], ["b1", "b2"])


def test_an_error_reaches_whoever_reads_the_answers():
    with ThreadPoolExecutor(1) as threads, pytest.raises(ZeroDivisionError):
        list(SpreadingPool(threads, lambda number: 1 / number).run([1, 0]))
