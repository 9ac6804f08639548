"""A quick slice of scripts/fuzz-orders."""

import pytest

from .orders.judging import FILE_SIZE, judge


@pytest.mark.parametrize("first", [0, FILE_SIZE])
def test_random_nests_keep_their_results(first: int) -> None:
    outcome = judge(first)
    assert not outcome.finds
    assert FILE_SIZE / 4 < outcome.counts["reordered"] < FILE_SIZE


def test_threads_keep_them_too_and_do_not_race() -> None:
    outcome = judge(0, for_threads=True)
    assert not outcome.finds
    assert outcome.counts["teams"] > FILE_SIZE / 4
