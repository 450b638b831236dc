import random
from itertools import combinations

import pytest

from sqlassay_server.matching import pairing_search as search
from tests.matching.tables import graded, table

pytestmark = pytest.mark.usefixtures("path")


def shuffled(columns):
    die = random.Random(1)
    order = die.sample(range(len(columns[0])), len(columns[0]))
    return [[column[row] for row in order] for column in die.sample(columns, len(columns))]


def rings(*sizes):
    """A column for each corner and a row for each side: no count tells two columns apart."""
    sides, start = [], 0
    for size in sizes:
        sides += [(start + step, start + (step + 1) % size) for step in range(size)]
        start += size
    return [[int(corner in side) for side in sides] for corner in range(start)]


def test_many_equal_columns_are_tried_once():
    same = [[1, 2, 3]] * 200
    result = graded(table(*same, [1, 3, 2]), table(*same, [2, 1, 3]))
    assert result.explanation == "3 rows changed"
    assert graded(table(*same, [1, 3, 2]), table([1, 3, 2], *same)).verdict == "GOOD"


def test_columns_equal_only_after_rounding_are_tried_once():
    noisy = [[1 + n * 1e-9, 2.0, 3.0] for n in range(1, 100)]
    expected = table([3.0, 1.0, 2.0], *[[1.0, 2.0, 3.0]] * 99)
    assert graded(expected, table(*noisy, [3.0, 1.0, 2.0])).verdict == "GOOD"


@pytest.mark.parametrize("chunk_rows", [32])
def test_a_wide_sparse_table_matches_its_shuffle():
    die = random.Random(2)
    columns = []
    for _ in range(40):
        ones = die.sample(range(40), 2)
        columns.append([int(row in ones) for row in range(40)])
    assert graded(table(*columns), table(*shuffled(columns))).verdict == "GOOD"


@pytest.mark.parametrize("path", ["python", "polars"], indirect=True)
def test_only_backtracking_tells_one_ring_from_two():
    assert graded(table(*rings(3, 4, 5)), table(*shuffled(rings(5, 4, 3)))).verdict == "GOOD"
    result = graded(table(*rings(12)), table(*rings(6, 6)))
    assert result.reason == "different_result"
    assert "look alike" not in result.explanation


def test_a_search_that_runs_out_of_budget_is_never_good(monkeypatch):
    monkeypatch.setattr(search, "_BUDGET_ROWS", 0)
    monkeypatch.setattr(search, "_LEAST_STEPS_PER_COLUMN", 0)
    result = graded(table(*rings(12)), table(*shuffled(rings(12))))
    assert (result.verdict, result.reason) == ("NEEDS_REVIEW", "different_result")
    assert result.explanation == "too many columns look alike to try every pairing"


def test_values_with_equal_sums_do_not_match():
    for one, other in combinations([[0, 3], [1, 2], [-1, 4], [1.5, 1.5]], 2):
        assert graded(table(one), table(other)).verdict != "GOOD"


@pytest.mark.parametrize("path", ["python", "polars"], indirect=True)
def test_no_swap_between_two_rows_goes_unseen():
    numbers = list(range(12))
    for one, other in combinations(numbers, 2):
        swapped = list(numbers)
        swapped[one], swapped[other] = other, one
        assert graded(table(numbers, numbers), table(numbers, swapped)).verdict != "GOOD"
