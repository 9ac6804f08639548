"""A quick slice of scripts/fuzz-orders."""

import pytest

from .orders.judging import FILE_SIZE, judge


@pytest.mark.parametrize("first", [0, FILE_SIZE])
def test_random_nests_keep_their_results(first: int) -> None:
    outcome = judge(first)
    assert not outcome.finds
    assert FILE_SIZE / 4 < outcome.counts["reordered"] < FILE_SIZE
