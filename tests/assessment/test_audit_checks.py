from dataclasses import replace

import pytest

from sqlassay_server.assessment.audit.coverage import tables_used
from sqlassay_server.assessment.audit.query_checks import audit_query
from sqlassay_server.assessment.audit.unsteady_parts import unsteady_parts
from sqlassay_server.model.policy import Policy
from tests.assessment.subject import Subject, examples


@examples("audit.yaml")
def test_each_query_gets_its_findings(subject, example):
    sql, wanted, policy = example["sql"], example["findings"], Policy(**example.get("policy", {}))
    question = example.get("question", "Which?")
    findings = audit_query(question, sql, subject.outcome(sql), policy, subject.probe)
    starts = {
        each.kind: each.detail[: len(wanted.get(each.kind, each.detail))] for each in findings
    }
    assert starts == wanted


def test_a_slow_query_and_a_cut_result(subject):
    sql = "SELECT id FROM orders"
    table = replace(subject.outcome(sql, max_rows=2), seconds=6.0)
    findings = audit_query("Which?", sql, table, Policy(), subject.probe)
    assert [each.kind for each in findings] == ["too_large", "slow"]


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        (
            "SELECT (SELECT 1 FROM Depots) FROM (orders o JOIN customers c ON true)",
            "customers depots orders",
        ),
        ("WITH orders AS (SELECT * FROM depots) SELECT * FROM orders", "depots"),
        ("SELECT n FROM past_count", "orders past past_count"),
        ("SELECT 1 FROM any_catalog.any_schema.depots", "depots"),
        ("SELECT 1 FROM orders WHERE " + " OR ".join(["id = 1"] * 500), "orders"),
        ("SELECT 'from orders' AS customers", ""),
        ("(SELECT id FROM orders) UNION (SELECT id FROM customers)", "customers orders"),
        ("SELECT 1 FROM depots LIMIT (SELECT count(*) FROM orders)", "depots orders"),
    ],
    ids=lambda value: value[:80],
)
def test_the_tables_that_a_query_reads(subject, sql, tables):
    assert sorted(tables_used(sql, subject.probe)) == tables.split()


def test_a_duckdb_view_reads_the_table_of_its_own_schema(make_database):
    script = """CREATE SCHEMA sales; CREATE TABLE deals (id INT); CREATE TABLE sales.deals (id INT);
        CREATE VIEW sales.latest AS SELECT max(id) FROM deals"""
    subject = Subject(make_database("duckdb", script))
    assert tables_used("FROM sales.latest", subject.probe) == ["sales.latest", "sales.deals"]
    subject.warehouse.close()


@pytest.mark.parametrize(
    ("dialect", "sql", "parts"),
    [
        ("snowflake", "SELECT getdate()", ["`getdate()` reads the clock"]),
        (
            "mysql",
            "SELECT curdate(), rand()",
            ["`curdate()` reads the clock", "`rand()` is random"],
        ),
        ("spark", "SELECT unix_timestamp()", ["`unix_timestamp()` reads the clock"]),
        ("spark", "SELECT unix_timestamp(placed) FROM orders", []),
    ],
)
def test_the_clocks_of_the_cloud_warehouses(dialect, sql, parts):
    assert list(unsteady_parts(sql, dialect)) == parts
