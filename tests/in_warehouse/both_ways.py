"""Grades one answer twice, in memory and in the warehouse, on a real database."""

from collections import Counter
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.assessment.warehouse_grade import settle
from sqlassay_server.matching import compare
from sqlassay_server.matching.matcher import Unsettled
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.grade import Reason
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql import single_query

WORKED = Path(__file__).parents[1] / "matching"
# The reasons that depend on the rows. The rules give the others before any size limit.
BY_ROWS = (Reason.SAME_RESULT, Reason.DOUBTED, Reason.DIFFERENT_RESULT, Reason.DIFFERENT_VALUE)


class Pair(NamedTuple):
    name: str
    expected: list[str]
    generated: str
    policy: Policy = Policy()


def worked_pairs(engine, dialect, cases=WORKED / "cases.yaml"):
    """Each result twice over, so that even one row is past a limit of one."""

    def twice(sql):
        query = single_query(sql, dialect)
        return f"SELECT * FROM ({query}) AS a UNION ALL SELECT * FROM ({query}) AS b"

    for case in YAML(typ="safe").load(cases):
        if engine in case.get("engines", [engine]) and case["want"].split()[1] in BY_ROWS:
            policy = Policy(**case.get("policy", {}))
            # SHOW is no query on the engines that borrow DuckDB's cases.
            with suppress(InvalidSql):
                expected = list(map(twice, case["expected"]))
                yield Pair(case["name"], expected, twice(case["generated"]), policy)


def borrowed_pairs(dialect, respell):
    """DuckDB's worked pairs, for an engine that has none of its own."""
    for pair in worked_pairs("duckdb", dialect):
        yield pair._replace(
            expected=list(map(respell, pair.expected)), generated=respell(pair.generated)
        )


def longer_than_shortest(warehouse, sql):
    """Of a query's floats and their texts, those texts that are not the shortest decimal."""
    values, texts = warehouse.query(sql, Limits(seconds=100)).data.columns
    shortest = map(Decimal, values.cast("string").to_pylist())
    return [t for t, s in zip(texts.to_pylist(), shortest, strict=True) if Decimal(t) != s]


def evidence_of(warehouse, pair, limits):
    expected = tuple(warehouse.query(sql, limits) for sql in pair.expected)
    return Evidence(expected, warehouse.query(pair.generated, limits), policy=pair.policy)


def in_warehouse(warehouse, pair, max_rows=1):
    """A query that fails is a fault of ours, so here it is raised."""
    cut = evidence_of(warehouse, pair, Limits(max_rows=max_rows))

    def run(sql) -> Table:
        return warehouse.query(sql, Limits(seconds=100))

    return settle(run, warehouse.dialect, pair.expected, pair.generated, cut)


def check(warehouse, pair, max_rows=1):
    """Asserts that both ways agree. Gives the reason, or why the warehouse left it open."""
    try:
        whole = evidence_of(warehouse, pair, Limits())
    except InvalidSql:
        return "does not run"
    wanted = grade(whole)
    try:
        got, comparisons = in_warehouse(warehouse, pair, max_rows)
    except Unsettled as why:
        return f"too_large: {why}"
    assert _essence(got) == _essence(wanted), pair
    summary = comparisons[got.expected_index].summary
    expected = whole.expected[got.expected_index]
    assert summary.expected.row_count == expected.data.num_rows, pair
    assert summary.generated.row_count == whole.generated.data.num_rows, pair
    if None not in summary.pairing:
        in_memory = compare(expected, whole.generated, pair.policy, summary.pairing).summary
        assert _counts(summary) == _counts(in_memory), pair
    return str(got.reason)


def check_all(warehouse, pairs, max_rows=1):
    """How many were settled, of those that run."""
    outcomes = Counter(check(warehouse, pair, max_rows) for pair in pairs)
    del outcomes["does not run"]
    settled = sum(n for outcome, n in outcomes.items() if not outcome.startswith("too_large"))
    print(f"\n{warehouse.dialect}: settled {settled} of {outcomes.total()}: {dict(outcomes)}")
    return settled, outcomes.total()


def _essence(graded):
    return graded.verdict, graded.reason, [doubt.kind for doubt in graded.doubts]


def _counts(summary):
    changed = summary.changed_rows
    return summary.same_rows, summary.missing_rows + changed, summary.extra_rows + changed
