from datetime import date

import pyarrow as pa
import pytest

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.model.table import Failure
from tests.matching.tables import graded, table

pytestmark = pytest.mark.usefixtures("path")

ONE, TWO, THREE_ROWS = table([1]), table([2]), table([1, 2, 3])
EMPTY = table(pa.array([], pa.int64()))
FAILED = Failure("no such table: orders")


def cut(*columns):
    return table(*columns, truncated=True)


@pytest.mark.parametrize(
    ("evidence", "want", "index"),
    [
        (Evidence((FAILED, FAILED), None, "down"), "NEEDS_REVIEW expected_failed", 0),
        (Evidence((), None, "down"), "NEEDS_REVIEW agent_failed", None),
        (Evidence((ONE,), None, ""), "NEEDS_REVIEW agent_failed", 0),
        (Evidence((), FAILED), "NEEDS_REVIEW no_expected_sql", None),
        (Evidence((FAILED, ONE), None), "BAD no_sql", 1),
        (Evidence((ONE,), FAILED, same_sql_as=(0,)), "BAD error", 0),
        (Evidence((FAILED, ONE), TWO, same_sql_as=(0, 1)), "GOOD same_sql", 1),
        (Evidence((cut([1]),), cut([1]), same_sql_as=(0,)), "GOOD same_sql", 0),
        (Evidence((ONE, EMPTY), EMPTY), "NEEDS_REVIEW both_empty", 1),
        (Evidence((THREE_ROWS, ONE), EMPTY), "BAD empty_result", 0),
        (Evidence((FAILED, TWO, ONE), ONE), "GOOD same_result", 2),
        (Evidence((cut([1]), ONE), ONE), "GOOD same_result", 1),
        (Evidence((FAILED, ONE), TWO), "BAD different_value", 1),
        (Evidence((ONE, THREE_ROWS), table([9])), "NEEDS_REVIEW different_result", 0),
        (Evidence((ONE, THREE_ROWS), table([2, 3])), "NEEDS_REVIEW different_result", 1),
        (Evidence((EMPTY,), ONE), "NEEDS_REVIEW different_result", 0),
    ],
)
def test_the_first_rule_that_applies_decides(evidence, want, index):
    result = grade(evidence)
    assert (f"{result.verdict} {result.reason}", result.expected_index) == (want, index)


@pytest.mark.parametrize(
    ("expected", "generated", "policy", "reason"),
    [
        (cut([1, 2]), cut([1, 2]), {}, "too_large"),
        (cut([1, 2]), cut([3, 4]), {}, "too_large"),
        (cut([1, 2]), cut([1, 2, 3]), {"row_order": "require"}, "too_large"),
        (cut([1, 2]), cut([2, 1]), {"row_order": "require"}, "different_result"),
        (cut([1], [2]), cut([1]), {}, "different_result"),
        (ONE, cut([1]), {}, "different_result"),
        (cut([1]), ONE, {}, "different_result"),
        (THREE_ROWS, cut([3, 1]), {}, "too_large"),
        (THREE_ROWS, cut([3, 9]), {}, "different_result"),
        (THREE_ROWS, cut([1, 2, 3, 3]), {"duplicates": "ignore"}, "too_large"),
        (THREE_ROWS, cut([1, 2, 3, 4]), {"duplicates": "ignore"}, "different_result"),
        (ONE, cut(pa.array([], pa.int64())), {}, "too_large"),
        (cut(pa.array([], pa.int64())), EMPTY, {"expects_empty": True}, "empty_result"),
        ((ONE, cut([5, 6])), THREE_ROWS, {}, "different_result"),
        ((ONE, cut([1, 2])), THREE_ROWS, {}, "too_large"),
    ],
)
def test_a_cut_result_can_prove_only_a_miss(expected, generated, policy, reason):
    assert graded(expected, generated, **policy).reason == reason


@pytest.mark.parametrize(
    ("expected", "generated", "policy", "doubted"),
    [
        (table([10001]), table([10004]), {}, True),
        (table([10001.0, 2.5]), table([2.5, 10004.0]), {}, True),
        (table([12345.6]), table([12346]), {}, False),
        (table([10001.0, 10003.6]), table([10004, 10001]), {}, False),
        (table([10001, 10002], ["a", "b"]), table([10002, 10001], ["a", "b"]), {}, True),
        (table([10001, 10002], [2.00001] * 2), table([10002, 10001], [2, 2]), {}, False),
        (table([10001, 10002]), table([10002, 10001]), {"row_order": "require"}, True),
        (table([10001, 10002]), table([10001]), {"duplicates": "ignore"}, True),
        (
            table([10001, 10002]),
            table([10002, 10001]),
            {"duplicates": "ignore", "row_order": "require"},
            True,
        ),
        (table([10001], [0.33333]), table([10004], [0.3333], [10001]), {}, False),
        (table([10001.0, 0.33333]), table([10004.0, 0.3333], [10001.0, 0.3333]), {}, False),
        ((table([10001]), table([10004])), table([10004]), {}, False),
    ],
)
def test_whole_numbers_that_only_round_alike_are_doubted(expected, generated, policy, doubted):
    result = graded(expected, generated, **policy)
    assert result.verdict == "GOOD"
    assert [doubt.kind for doubt in result.doubts] == ["rounded_whole_numbers"] * doubted
    strict = graded(expected, generated, strict=True, **policy)
    assert strict.reason == ("doubted" if doubted else "same_result")


@pytest.mark.parametrize(
    ("generated", "pairing", "allowances"),
    [
        (table(a=[1, 2], b=[0.5, 0.25]), (0, 1), []),
        (table(x=[1, 2], b=[0.5, 0.25]), (0, 1), ["column_names"]),
        (table(b=[0.5, 0.25], a=[1, 2]), (1, 0), ["column_order"]),
        (table(a=[2, 1], b=[0.25, 0.5]), (0, 1), ["row_order"]),
        (table(x=[1, 2], a=[1, 2], b=[0.5, 0.25]), (1, 2), ["extra_columns"]),
        (table(a=[1, 2], b=[0.50001, 0.25]), (0, 1), ["rounding"]),
        (table(a=["1", "2"], b=[0.5, 0.25]), (0, 1), ["types"]),
        (table(a=[1, 1, 2], b=[0.5, 0.5, 0.25]), (0, 1), ["duplicates"]),
    ],
)
def test_a_match_records_what_it_overlooked(generated, pairing, allowances):
    result = graded(table(a=[1, 2], b=[0.5, 0.25]), generated, duplicates="ignore")
    assert (result.pairing, list(result.allowances)) == (pairing, allowances)


@pytest.mark.parametrize(
    ("expected", "generated", "policy", "explanation"),
    [
        (table([1, 2]), table([2, 1], [0, 0]), {}, "same rows, in another order, 1 extra column"),
        (table([0.071]), table([0.062]), {}, "one value differs: 0.062, expected 0.071"),
        (table([None]), table(["a\n"]), {}, "one value differs: 'a\\n', expected NULL"),
        (table([date(2024, 1, 5)]), ONE, {}, "one value differs: 1, expected 2024-01-05"),
        (
            table(["x" * 99 + "a"]),
            table(["x" * 99 + "b"]),
            {},
            "one value differs: '…xxxxxxxxxxxxb', expected '…xxxxxxxxxxxxa'",
        ),
        (
            table(k=["a", "b"], n=[1, 2]),
            table(["b", "a"], [3, 1]),
            {},
            "one value differs in `n`: 3, expected 2",
        ),
        (table([1, 2, 3, 4]), THREE_ROWS, {}, "3 rows, expected 4"),
        (THREE_ROWS, cut([1, 2, 3]), {}, "over 3 rows, expected 3"),
        (THREE_ROWS, EMPTY, {}, "no rows, expected 3"),
        (table([1], [2]), ONE, {}, "1 column, expected 2"),
        (THREE_ROWS, table([1, 8, 9]), {}, "2 rows missing, 2 extra, 1 the same"),
        (
            THREE_ROWS,
            table([3, 2, 1]),
            {"row_order": "require"},
            "same rows, but not in the required order",
        ),
        (
            table(id=[10001]),
            table([10004]),
            {"strict": True},
            "whole numbers in `id` agree only after rounding: 10004, expected 10001",
        ),
        (ONE, Failure("no such\n  column"), {}, "SQL failed: no such column"),
    ],
)
def test_the_explanation(expected, generated, policy, explanation):
    assert graded(expected, generated, **policy).explanation == explanation


@pytest.mark.parametrize("generated", [Failure("\x1b\n" * 9999), table(["\x1b\n" * 9999])])
def test_an_explanation_is_one_short_printable_line(generated):
    explanation = graded(table([b"\0" * 9999]), generated).explanation
    assert explanation.isprintable()
    assert len(explanation) < 300
