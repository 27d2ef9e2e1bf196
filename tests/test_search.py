"""The boundary search on made-up histories, where the guilty release is known."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.history import History, named, position

from harness.search.rounds import drive, together

STRETCHES = st.lists(
    st.tuples(st.sampled_from(["fine", "fine", "bug", "bug", "other", "gap"]), st.integers(1, 5)),
    min_size=1,
    max_size=6,
)


@st.composite
def histories(draw):
    library = [state for state, length in draw(STRETCHES) for _ in range(length)]
    positions = st.integers(0, len(library) - 1)
    return History(
        library,
        bad_neighbours=set(range(draw(positions), draw(positions) + 1))
        | draw(st.sets(positions, max_size=2)),
        caps=dict.fromkeys(range(draw(positions), draw(positions)), draw(positions)),
        bad_pythons=draw(st.sets(st.sampled_from(["3.8", "3.9", "3.10", "3.11"]), max_size=1)),
    )


@settings(max_examples=300)
@given(histories(), st.booleans())
def test_no_innocent_release_is_named(history, error_is_named):
    for before, after in named(history.bisect(named=error_is_named)):
        sides = {history.library[before], history.library[after]}
        assert len(sides) == 2
        assert "gap" not in sides
        assert sides == {"fine", "bug"} or not error_is_named


@given(st.integers(1, 20), st.integers(1, 5), st.integers(0, 20))
def test_a_guilty_release_is_named_although_all_else_moves(before, width, after):
    history = History(["fine"] * before + ["bug"] * width + ["fine"] * after)
    edges = [before, before + width][: 1 + bool(after)]
    assert named(history.bisect()) == [(edge - 1, edge) for edge in edges]


def test_a_release_that_only_lifts_a_cap_is_not_the_cause():
    history = History(["fine"] * 8, bad_neighbours=set(range(2, 8)), caps=dict.fromkeys(range(5), 1))
    (boundary,) = history.bisect().boundaries
    assert (boundary.after, boundary.cause) == ("1.5", "requirements")
    assert boundary.through == {"neighbour": ("1.1", "1.5")}


@pytest.mark.parametrize("error_is_named", [True, False])
@pytest.mark.parametrize("rate", [0.1, 0.3, 0.5])
def test_failures_at_random_seldom_get_a_release_named(rate, error_is_named):
    histories = [History(["fine"] * 16, failure_rate=rate, chance=random.Random(seed)) for seed in range(100)]
    answers = [history.bisect(named=error_is_named) for history in histories]
    assert sum(bool(answer.boundaries or answer.set_aside) for answer in answers) <= len(answers) / 20
    assert sum([span.verdict for span in answer.ranges] == ["flaky"] for answer in answers) > len(answers) / 2


def test_another_error_at_random_does_not_hide_the_named_one():
    for seed in range(20):
        history = History(["fine"] * 8 + ["bug"] * 8, mishap_rate=0.1, chance=random.Random(seed))
        (boundary,) = history.bisect().boundaries
        assert (boundary.runs, position(boundary.before) < 8 <= position(boundary.after)) == (5, True)


def test_searches_share_their_rounds():
    alone, shared = (History(["fine"] * 9 + ["bug"] * 9) for _ in range(2))
    alone.bisect()
    answers = drive(together(shared.search() for _ in range(3)), shared.replay)
    assert list(map(named, answers)) == [[(8, 9)]] * 3
    assert shared.rounds == [3 * cells for cells in alone.rounds]
