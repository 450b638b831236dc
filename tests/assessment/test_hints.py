from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.hints.precedence import hint_for
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.model.grade import Verdict
from tests.assessment.rewrites import rewritten
from tests.assessment.subject import entries_of, examples

ODD_RESULTS = [
    "SELECT CAST(NULL AS INTEGER)",
    "SELECT 1e300 * amount FROM orders",
    "SELECT CAST('Infinity' AS DOUBLE PRECISION) + units FROM orders",
    "SELECT CAST('NaN' AS DOUBLE PRECISION) + units FROM orders",
    "SELECT units > 1 FROM orders",
    "SELECT placed FROM orders",
    "SELECT depot FROM orders",
    "SELECT units, units FROM orders ORDER BY 1 LIMIT 2 OFFSET 1",
    "VALUES (0)",
]
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 110) "


@examples("hints.yaml")
def test_each_miss_gets_its_hint(subject, example):
    pair = subject.pair(example["expected"], example["answer"], **example.get("policy", {}))
    hint, (cause, text) = hint_for(pair, subject.probe), example["hint"]
    assert (hint.cause, fnmatchcase(hint.text, text)) == (cause, True), hint.text
    assert len(subject.probes) <= example.get("probes", 0)


@pytest.mark.parametrize("engine", ["sqlite"], indirect=True, scope="session")
def test_a_miss_keeps_its_cause_through_ctes_and_subqueries(subject):
    random, tried = Random(12), 0
    for example in entries_of("hints.yaml", "sqlite").values():
        policy, sql = example.get("policy", {}), example["answer"]
        if not hasattr(table := subject.outcome(sql), "data") or "WITH" in sql:
            continue
        for sql in {rewritten(example["answer"], subject.schema(), random) for _ in range(3)}:
            pair = subject.pair(example["expected"], sql, **policy)
            if subject.has_same_rows(table, pair.generated):
                tried += 1
                assert hint_for(pair, subject.probe).cause == example["hint"][0], sql
    assert tried > 150


@pytest.mark.parametrize("engine", ["duckdb"], indirect=True, scope="session")
@pytest.mark.parametrize(
    ("dialect", "expected", "answer", "text"),
    [
        (
            "snowflake",
            "SELECT id FROM customers {MINUS} SELECT customer_id FROM orders WHERE status = 'paid'",
            "SELECT id FROM customers WHERE id NOT IN "
            "(SELECT customer_id FROM orders WHERE status = 'open')",
            "the answer has `status = 'open'` where the expected query has `status = 'paid'`",
        ),
        (
            "snowflake",
            "SELECT id FROM customers EXCEPT SELECT customer_id FROM orders",
            "SELECT id FROM customers WHERE tier = 'gold' {MINUS} SELECT units FROM orders",
            "only the answer filters by `tier = 'gold'`",
        ),
        (
            "snowflake",
            "SELECT id FROM customers EXCEPT SELECT customer_id FROM orders",
            "SELECT id FROM customers {MINUS} SELECT id FROM orders",
            "the answer has every expected row and 3 more",
        ),
        (
            "bigquery",
            "SELECT * {EXCEPT} (city) FROM customers WHERE tier = 'gold'",
            "SELECT id, name, tier, rating FROM customers WHERE tier = 'basic'",
            "the answer has `tier = 'basic'` where the expected query has `tier = 'gold'`",
        ),
        (
            "bigquery",
            "SELECT * {EXCEPT} (city) FROM customers",
            "SELECT * {EXCEPT} (tier) FROM customers",
            "the answer selects `customers.city` where the expected query selects `customers.tier`",
        ),
    ],
)
def test_the_words_of_other_dialects(subject, dialect, expected, answer, text):
    """DuckDB gives the results, and the hint reads the queries as that dialect spells them."""
    run = (sql.format(MINUS="EXCEPT", EXCEPT="EXCLUDE") for sql in (expected, answer))
    expected, answer = (sql.format(MINUS="MINUS", EXCEPT="EXCEPT") for sql in (expected, answer))
    pair = replace(subject.pair(*run), expected_sql=expected, generated_sql=answer)
    probe = Probe(dialect, lambda: replace(subject.schema(), dialect=dialect), subject.query)
    assert hint_for(pair, probe).text == text


@pytest.mark.parametrize("engine", ["sqlite"], indirect=True, scope="session")
@pytest.mark.parametrize(
    "value",
    [
        "date(" * 25 + "placed" + ")" * 25,
        " + ".join(["units"] * 900),
        "CAST(units AS UNSIGNED BIG INT(1, 2))",
    ],
    ids=["too slow to parse", "too deep to follow", "unknown to the parser"],
)
def test_a_query_without_a_tree_gets_the_hint_of_its_rows(subject, value):
    sql = f"SELECT id FROM orders WHERE {value} IS NOT NULL AND id > 10003"
    hint = hint_for(subject.pair("SELECT id FROM orders", sql), subject.probe)
    assert hint.cause is Cause.MISSING_ROWS


def test_a_match_gets_none_and_any_miss_gets_one_line(subject):
    for expected, answer in permutations(ODD_RESULTS, 2):
        pair = subject.pair(expected, answer)
        hint = hint_for(pair, subject.probe)
        if pair.grade.verdict is Verdict.GOOD:
            assert hint is None
        else:
            assert hint.text and hint.text.isprintable()


def test_rows_that_were_not_read_or_are_too_many_prove_nothing(subject):
    cut = subject.pair("SELECT DISTINCT tier FROM customers", "SELECT tier FROM customers", 4)
    assert hint_for(cut, subject.probe).text == "only the expected query has DISTINCT"
    many = subject.pair("SELECT 1", f"{COUNTING} SELECT 1 FROM n a, n b")
    assert hint_for(many, subject.probe).text == many.grade.explanation


def test_a_repeated_miss_asks_the_database_nothing_more(subject):
    pair = subject.pair("SELECT 1", "SELECT 1 FROM customers WHERE city = 'lisbon'")
    assert hint_for(pair, subject.probe) == hint_for(pair, subject.probe)
    assert len(subject.probes) == 2


def test_the_manual_names_every_cause():
    manual = (Path(__file__).parents[2] / "docs/hints.md").read_text()
    assert [cause for cause in Cause if f"`{cause}`" not in manual] == []
