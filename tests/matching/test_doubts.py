"""The doubts `close_numbers` and `swapped_names`, and the precision that a policy sets."""

import math
from dataclasses import replace
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.model.policy import Decimals, Policy
from sqlassay_server.model.table import Kind
from tests.matching import brute_force
from tests.matching.tables import PATHS, graded, on_path, spelled, table
from tests.matching.test_properties import dice, examples, policies

paths = st.sampled_from(list(PATHS))
AS_SETS = {"duplicates": "ignore"}


def kinds(result):
    assert result.verdict == "GOOD"
    return [doubt.kind for doubt in result.doubts]


def float32(*values):
    return pa.array(values, pa.float32())


@pytest.mark.parametrize(
    ("expected", "generated", "policy", "doubted"),
    [
        ([5987294.71], [5986512.29], {}, True),
        ([-5987294.71], [-5987294.72], {}, True),
        ([12345.6], [12345], {}, True),
        ([0.123456], [0.123457], {}, True),
        ([Decimal("123456789012.34")], [Decimal("123456789012.35")], {}, True),
        ([1.00011, 1.00011, 1.00032], [1.00011, 1.00032, 1.00032], {}, True),
        ([1.00011, 1.00032], [1.00032, 1.00011], {"row_order": "require"}, True),
        ([1.00011, 1.00032], [1.0001], AS_SETS, True),
        ([3.14159, 3.14159, 12345.6, 5986512.29], [3.142, 3.1416, 12346, 5987000], {}, False),
        ([0.3, 1e6], [0.1 + 0.2, 1e6 + 3e-6], {}, False),
        ([12.675, 112.675, 112.125], [12.675, 112.67, 112.12], {}, False),
        ([2 / 3 * 100], [0.6667 * 100], {}, False),
        ([2 / 3], [0.666666], {}, False),
        ([16777217.3, 0.1], float32(16777217.3, 0.1), {}, False),
        ([1 / 7 * 3], spelled(Kind.NUMBER, "0.42857142857142857142"), {}, False),
        ([1.00032, 1.00011, None], [None, 1.0001, 1.0003], {}, False),
        ([1.00011, 1.00012, 1.00029], [1.0003, 1.0001, 1.0003], AS_SETS, False),
        ([math.nan, math.inf, 5e-324, 1.00001], [math.nan, math.inf, 5e-324, 1], {}, False),
        ([1.004], [1.001], {"decimals": 2}, False),
    ],
)
def test_numbers_are_close_unless_one_is_the_other_rounded(
    path, expected, generated, policy, doubted
):
    pair = table(expected), table(generated)
    assert kinds(graded(*pair, **policy)) == ["close_numbers"] * doubted
    assert graded(*pair, strict=True, **policy).reason == ("doubted" if doubted else "same_result")


def test_the_widest_difference_is_shown_unless_a_match_is_beyond_doubt(path):
    expected, generated = table(total=[1.00011, 5987294.71]), table([5986512.29, 1.00032])
    assert graded(expected, generated, strict=True).explanation == (
        "numbers in `total` agree only to 4 significant digits: 5986512.29, expected 5987294.71"
    )
    with_the_right_one = table([5986512.29, 1.00032], [5987295, 1.0001])
    assert graded(expected, with_the_right_one, strict=True).pairing == (1,)
    assert graded((expected, generated), generated, strict=True).expected_index == 1


def crowded_rows(die):
    """Most of them round alike, at up to 4 digits."""
    scale = die.choice([1, -1]) * Decimal(10) ** die.choice([-4, 0, 1, 3])
    return [
        (die.choice("aab"), (die.choice([1, 1, 2]) + Decimal(die.randrange(1, 44)) / 10**5) * scale)
        for _ in range(die.randint(1, 14))
    ]


def as_table(rows, number=Decimal):
    return table([label for label, _ in rows], [number(value) for _, value in rows])


@examples
@given(dice, st.sampled_from(["count", "ignore"]), paths)
def test_a_right_answer_that_rounds_is_never_close(die, duplicates, path):
    rows, way = crowded_rows(die), die.choice([ROUND_HALF_UP, ROUND_HALF_EVEN])
    places = die.randint(3, 5) - rows[0][1].adjusted()
    answer = [(label, brute_force.to_places(value, places, way)) for label, value in rows]
    answer += die.choices(answer, k=3 * (duplicates == "ignore"))
    die.shuffle(answer)
    noisy = as_table(answer, lambda value: float(value) * (1 + die.uniform(-1e-12, 1e-12)))
    with on_path(path):
        assert kinds(graded(as_table(rows), noisy, duplicates=duplicates)) == []


@examples
@given(dice, policies, paths)
def test_close_numbers_are_found_as_by_brute_force(die, policy, path):
    policy, rows = replace(policy, significant_digits=4, decimals=None), crowded_rows(die)
    step = Decimal(1).scaleb(rows[0][1].adjusted() - 5)
    answer = [(label, n + step * die.choice([0] * 9 + [1, 2, -1, 5])) for label, n in rows]
    if policy.row_order == "ignore":
        die.shuffle(answer)
    evidence = Evidence((as_table(rows),), as_table(answer), policy=policy)
    with on_path(path):
        result = grade(evidence)
    assert bool(kinds(result)) == brute_force.has_close_numbers(rows, answer, policy)
    assert result == grade(evidence)


@pytest.mark.parametrize(
    ("expected", "generated", "doubted"),
    [
        ({"open": [3], "closed": [5]}, {"open": [5], "closed": [3]}, True),
        ({"open": [3], "closed": [5]}, {"Closed": [3], "OPEN": [5], "x": [0]}, True),
        ({"a": [1], "b": [2], "c": [3]}, {"a": [2], "b": [3], "c": [1]}, True),
        ({"min": [3], "max": [5]}, {"min": [5], "max": [3]}, True),
        ({"open": [3], "closed": [5]}, {"closed": [5], "open": [3]}, False),
        ({"open": [3], "closed": [3]}, {"CLOSED": [3], "OPEN": [3]}, False),
        ({"a": [1, 2], "b": [2, 1]}, {"B": [1, 2], "A": [2, 1]}, False),
        ({"a": [1], "b": [2]}, {"b": [1], "c": [2]}, True),
        ({"2023": [10], "2024": [3]}, {"2023": [3], "2024": [10]}, True),
        ({"Pay(USD)": [9], "Cost(USD)": [3]}, {"Pay(USD)": [3], "Cost(USD)": [9]}, True),
        ({"Paid (€)": [9], "Paid (£)": [3]}, {"Paid (€)": [3], "Paid (£)": [9]}, True),
        ({"open_n": [3], "closed_n": [5]}, {"Open N": [5], "Closed N": [3]}, True),
        ({"open": [3], "closed": [5]}, {"open_count": [5], "closed_count": [3]}, True),
        ({"open_n": [3], "closed_n": [5]}, {"openTickets": [5], "closedTickets": [3]}, True),
        ({"open": [10]}, {"open": [3], "closed": [10]}, True),
        ({"open": [10]}, {"closed": [10], "Open": [10]}, False),
        ({"open": [10]}, {"open": [3], "open_today": [10]}, False),
        ({"open": [10]}, {"open_today": [3], "tickets": [10]}, False),
        ({"price": [10]}, {"price": [3], "price:1": [10]}, False),
        ({"price": [10]}, {"price": [3], "PRICE": [10]}, False),
        ({"name": ["Ana"]}, {"name": ["Lamp"], "customer": ["Ana"]}, False),
        ({"id": [1]}, {"id": [7], "customer": [1]}, False),
        ({"total": [10]}, {"total": [3], "revenue": [10]}, False),
        ({"Paid %": [40]}, {"paid": [3], "share": [40]}, False),
        ({"count(*)": [10]}, {"count(*)": [3], "orders": [10]}, False),
        ({"count_star()": [10]}, {"count_star()": [3], "orders": [10]}, False),
        ({"sum(a.x)": [3], "sum(b.x)": [5]}, {"sum(a.x)": [5], "sum(b.x)": [3]}, False),
        ({"paid": [3], "due": [5]}, {"not_due": [3], "not_paid": [5]}, False),
        ({f"{c}_n": [0] for c in "abcdefgh"}, {f"{c} N": [0] for c in "hgfedcba"}, False),
        ({"a": [1], "b": [2]}, {"b": [1], "a": [2], "A": [7]}, False),
        ({"count": [3], "sum": [5]}, {"count": [5], "sum": [3]}, False),
        ({"column1": [3], "column2": [5]}, {"column1": [5], "column2": [3]}, False),
    ],
)
@pytest.mark.parametrize("path", PATHS)
def test_columns_that_carry_each_others_names_are_doubted(path, expected, generated, doubted):
    with on_path(path):
        assert kinds(graded(table(**expected), table(**generated))) == ["swapped_names"] * doubted


def test_swapped_names_are_named():
    result = graded(table(open=[3], closed=[5]), table(open=[5], closed=[3]), strict=True)
    assert result.explanation == (
        "the answer's `closed` holds the expected `open`, "
        "and its `open` holds the expected `closed`"
    )
    result = graded(table(open=[10]), table(open=[3], closed=[10]), strict=True)
    assert result.explanation == (
        "the answer's `closed` holds the expected `open`, though it also has `open`"
    )


@examples
@given(dice, paths)
def test_names_are_doubted_only_if_every_pairing_crosses_them(die, path):
    columns = [die.choice([[1, 2], [2, 1], [1.0, 2.0], [3, 3], [4, 5]]) for _ in range(4)]
    ours = die.sample("abcd", die.randint(2, 4))
    theirs = [die.choice([name, name.upper()]) for name in die.sample("abcd", 4)]
    expected = table(**dict(zip(ours, columns, strict=False)))
    generated = table(**dict(zip(theirs, die.sample(columns, 4), strict=True)))
    pairings = brute_force.matching_pairings(expected, generated, Policy())
    with on_path(path):
        result = graded(expected, generated)
    assert bool(kinds(result)) == brute_force.crosses_names(ours, theirs, result.pairing)
    assert not result.doubts or all(brute_force.crosses_names(ours, theirs, p) for p in pairings)


@pytest.mark.parametrize(
    ("product", "case", "precision"),
    [
        ({"decimals": 2}, {"strict": True}, Decimals(2)),
        ({"decimals": 2}, {"significant_digits": 4}, 4),
        ({"significant_digits": 6}, {"decimals": 0}, Decimals(0)),
        ({}, {"significant_digits": 6, "decimals": 2}, Decimals(2)),
    ],
)
def test_the_more_specific_precision_wins(product, case, precision):
    assert Policy().overridden(product).overridden(case).precision == precision
