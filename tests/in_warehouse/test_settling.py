"""What a worker makes of results past the size limit."""

from unittest.mock import patch

import pytest

from sqlassay_server.assessment.pipeline import assess
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.matching import local_matcher
from sqlassay_server.matching.in_warehouse.queries import Queries
from sqlassay_server.model.grade import Allowance, Reason, Verdict
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import dialect_of
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session


def counting(columns, rows=2000, rest=""):
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})"
    return f"{numbers} SELECT {columns} FROM n {rest}"


EXPECTED = counting("i AS id, 'row ' || i AS name")


@pytest.fixture
def graded(orders):
    session = Session(lambda step: None)

    def graded(generated, expected=(EXPECTED,), seconds=30, fatal_steps=(), **policy):
        session.fatal_steps = dict.fromkeys(fatal_steps, "crashed its process")
        target = Target(orders, dialect_of(orders), Limits(seconds, max_rows=10))
        done = assess(session, target, Submission(expected, generated, Policy(**policy)))
        return done.grade, [packed.unpack() for packed in done.comparisons]

    yield graded
    session.disconnect()


def test_a_match_has_its_pairing_allowances_and_true_counts(graded):
    answer = counting("'row ' || i AS name, 0 AS spare, i * 1.00000001 AS id", rest="ORDER BY -i")
    grade, (broken, other, matched) = graded(answer, ("SELECT nothing.x", counting("-i"), EXPECTED))
    assert (grade.verdict, grade.expected_index, grade.pairing) == (Verdict.GOOD, 2, (2, 0))
    assert set(grade.allowances) == {
        *(Allowance.COLUMN_ORDER, Allowance.ROW_ORDER, Allowance.EXTRA_COLUMNS, Allowance.ROUNDING)
    }
    summary = matched.summary
    assert (summary.expected.row_count, summary.generated.row_count) == (2000, 2000)
    assert (summary.same_rows, summary.generated.truncated) == (2000, False)
    assert matched.rows["e1"].to_pylist() == matched.rows["g0"].to_pylist() != []
    assert broken.summary.expected.error
    assert other.summary.missing_rows + other.summary.changed_rows == 2000


def test_one_changed_row_beyond_the_cut_is_shown(graded):
    answer = counting("i AS id, CASE i WHEN 1500 THEN 'other' ELSE 'row ' || i END AS name")
    grade, (comparison,) = graded(answer)
    assert grade.explanation == "1 row changed, 1,999 the same; compared in the warehouse"
    first = comparison.rows.to_pylist()[0]
    assert (first["e1"], first["g1"], first["differing_columns"]) == ("row 1500", "other", [1])


def test_many_differences_are_counted_and_few_are_fetched(graded):
    grade, (comparison,) = graded(counting("-i AS id, 'other ' || i AS name", rows=3000))
    summary = comparison.summary
    assert (grade.reason, summary.missing_rows, summary.extra_rows) == (
        *(Reason.DIFFERENT_RESULT, 2000, 3000),
    )
    assert grade.explanation == "3,000 rows, expected 2,000; compared in the warehouse"
    assert 500 < comparison.rows.num_rows < 1100


def test_the_rows_that_were_read_are_diffed_only_if_the_warehouse_cannot_settle(graded):
    same = counting("i + 0, 'row ' || i")
    diff = local_matcher.compare_results
    with patch.object(local_matcher, "compare_results", wraps=diff) as diffed:
        assert (graded(same)[0].reason, diffed.call_count) == (Reason.SAME_RESULT, 0)
        grade, (comparison,) = graded(same, row_order="require")
    assert (grade.reason, diffed.call_count) == (Reason.TOO_LARGE, 1)
    assert comparison.summary.same_rows == 10


@pytest.mark.parametrize("engine", ["duckdb"], indirect=True)
def test_the_case_of_a_json_key_counts_beyond_the_cut(graded):
    rows = "(SELECT json_object('id', i, 'ID', least(i, 50)) AS j FROM range(99) AS r(i))"
    expected, answer = (f"SELECT j.{key}::INT FROM {rows}" for key in ("id", "ID"))
    assert graded(answer, (expected,))[0].reason is Reason.DIFFERENT_RESULT


def test_what_cannot_be_checked_stays_too_large(graded):
    same = counting("i + 0, 'row ' || i")
    assert graded(same, strict=True)[0].reason is Reason.SAME_RESULT
    assert graded(f"{same} ORDER BY 1", strict=True)[0].reason is Reason.TOO_LARGE
    assert graded(same, row_order="require")[0].reason is Reason.TOO_LARGE
    assert graded(same, fatal_steps=["in the warehouse 3"])[0].reason is Reason.TOO_LARGE


def test_close_numbers_beyond_the_cut_are_doubted_or_not_passed(graded):
    expected = (counting("i, 5987294.71"),)
    answer = counting("i, CASE i WHEN 1500 THEN 5986512.29 ELSE 5987294.7 END")
    (doubt,) = graded(answer, expected)[0].doubts
    assert doubt.detail.endswith("4 significant digits: 5986512.29, expected 5987294.71")
    with patch.object(Queries, "close_pair", return_value="SELECT no_such_function(1)"):
        assert graded(answer, expected)[0].reason is Reason.SAME_RESULT
        assert graded(answer, expected, strict=True)[0].reason is Reason.TOO_LARGE


@pytest.mark.parametrize("engine", ["sqlite"], indirect=True)
def test_a_query_that_times_out_or_fails_beyond_the_cut_stays_too_large(graded):
    endless = counting("i, 'row ' || i", rows=10**12)
    assert graded(endless, seconds=0.5)[0].reason is Reason.TOO_LARGE
    overflowing = counting("i, 'row ' || abs(-9223372036854775807 - i / 1500)")
    assert graded(overflowing)[0].reason is Reason.TOO_LARGE
