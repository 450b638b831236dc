import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.strength import trial
from sqlassay_server.assessment.strength.mistakes import wrong_queries
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from tests.assessment.assessor import Assessor
from tests.assessment.subject import examples

SCRIPT = Path(__file__).with_name("strength.sql").read_text()
SAME = " the result is the same on this data"
on_sqlite = pytest.mark.parametrize("engine", ["sqlite"], indirect=True, scope="session")


@pytest.fixture(scope="session")
def shop(make_database, engine):
    with Assessor(make_database(engine, SCRIPT)) as assessor:
        yield assessor


@examples("strength.yaml", ["sqlite"])
def test_each_case_lets_just_these_mistakes_pass(shop, example):
    sql, question = example["sql"], example.get("question", "")
    policy = example.get("policy", {})
    strength = shop.strength(sql, question, example.get("as_of", ""), **policy)
    passes = [each.detail.removesuffix(SAME) for each in strength.findings]
    assert passes == example.get("passes", [])
    assert (strength.caught, strength.note) == (example.get("caught", 0), example.get("note", ""))
    assert all(shop.grade(sql, x.sql, question, **policy).passes for x in strength.findings)
    if "makes" in example:
        made = wrong_queries(sql, 0, Policy().overridden(policy), shop.probe)
        assert [each.said for each in made] == example["makes"]


@on_sqlite
def test_a_wrong_query_keeps_the_layout_and_the_comments(shop):
    sql = "-- paid\nSELECT count(*)\nFROM orders -- all\nWHERE status = 'paid'\n  AND rebate = 0;"
    [finding] = shop.strength(sql).findings
    assert finding.sql == sql.replace("status = 'paid'\n  AND ", "")


@on_sqlite
def test_the_budget_holds_and_leaves_no_kind_out(shop, monkeypatch):
    monkeypatch.setattr(trial, "MOST_MISTAKES", 4)
    tests = " AND ".join(f"units + {n} > 1" for n in range(1, 6))
    before, strength = shop.queries, shop.strength(f"SELECT max(units) FROM orders WHERE {tests}")
    assert (strength.tried, strength.caught, strength.note) == (4, 1, "its budget ran out")
    assert sum(">=" in each.detail for each in strength.findings) == 1
    # The expected query runs before and after.
    assert shop.queries - before == 4 + 2


@on_sqlite
def test_no_mistake_is_begun_after_the_deadline(shop, monkeypatch):
    monkeypatch.setattr(trial, "MOST_SECONDS", -1)
    strength = shop.strength("SELECT max(units) FROM orders")
    assert (strength.tried, strength.note) == (0, "its budget ran out")


def test_a_write_between_two_queries_catches_no_mistake(make_database):
    uri = make_database("sqlite", "PRAGMA journal_mode = WAL;" + SCRIPT)
    with Assessor(uri) as assessor, closing(sqlite3.connect(uri.removeprefix("sqlite:///"))) as db:

        def write():
            with db:
                db.execute("UPDATE orders SET units = units + 1")

        assessor.before_each_query = write
        strength = assessor.strength("SELECT sum(units) FROM orders WHERE status = 'paid'")
    assert [each.detail for each in strength.findings] == [f"without `status = 'paid'`{SAME}"]
    assert (strength.caught, strength.note) == (1, "")


def test_a_filter_on_a_type_whose_other_values_are_unknown_still_counts(make_database):
    script = (
        "CREATE TABLE t (status ENUM ('paid', 'void') NOT NULL); INSERT INTO t VALUES ('paid');"
    )
    with Assessor(make_database("duckdb", script)) as assessor:
        [finding] = assessor.strength("SELECT count(*) FROM t WHERE status = 'paid'").findings
    assert finding.detail == f"without `status = 'paid'`{SAME}"


def test_a_nullable_type_of_clickhouse_is_like_the_plain_one():
    columns = SchemaColumn("sent", "DateTime", False), SchemaColumn("paid", "Nullable(DateTime)")
    probe = Probe("clickhouse", lambda: Schema("clickhouse", (SchemaTable("t", columns),)), None)

    def tried(sql):
        return [each.sql for each in wrong_queries(sql, 0, Policy(), probe)]

    assert "SELECT min(paid) FROM t" in tried("SELECT min(sent) FROM t")
    assert tried("SELECT count(paid) FROM t") == ["SELECT count(*) FROM t"]
