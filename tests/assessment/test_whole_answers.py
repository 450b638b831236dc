import pytest

from sqlassay_server.model.answer import Answer
from sqlassay_server.model.answer_parts import table_in
from sqlassay_server.model.case import Case
from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.sql.text.purpose import purpose_of
from tests.assessment.assessor import verdict_of
from tests.assessment.subject import examples

PAID = "SELECT count(*) FROM orders WHERE status = 'paid'"


@examples("whole_answers.yaml", usual_engines=["duckdb"])
def test_each_whole_answer_gets_its_verdict(assessor, example, capsys):
    expects, question = example.get("expects", ""), example.get("question", "How many are paid?")
    expected = () if expects else (example.get("expected", PAID),)
    given = Answer(
        **{key: example.get(key, "") for key in ("sql", "reply", "kind")},
        queries=tuple(example.get("queries", ())),
        table=table_in(*example.get("table", (None, None))),
    )
    case = Case("c", question, expected, expects=expects)
    answer, grade = assessor.grade_whole(case, given, **example.get("policy", {}))

    rule = [grade.ruling.rule] if grade.ruling else []
    assert [verdict_of(grade), grade.reason, *rule] == example["outcome"], grade
    marks = [mark for doubt in grade.doubts for mark in doubt.reply_marks]
    claim = example.get("claim")
    assert [answer.reply[mark.start : mark.end] for mark in marks] == ([claim] if claim else [])
    assert not claim or f"“{claim}”" in grade.doubts[-1].detail
    assert grade.cause == example.get("cause", grade.cause)
    if "graded" in example:
        assert answer.sql == answer.queries[example["graded"] - 1]
    if "steps" in example:
        assert [step.role for step in grade.steps] == example["steps"]
    assert "Traceback" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("dialect", "statement", "purpose"),
    [
        ("sqlite", "-- first\n(select name from sqlite_master)", "SCHEMA"),
        ("sqlite", "SELECT * FROM pragma_table_info('orders')", "SCHEMA"),
        ("sqlite", ".tables", "SCHEMA"),
        ("sqlite", "SELECT * FROM orders WHERE 1 = 0", "SCHEMA"),
        ("sqlite", "SELECT 'information_schema' FROM orders", "DATA"),
        ("sqlite", "SELECT name FROM orders WHERE note = 'cut sho", "DATA"),
        ("sqlite", "SELECT 1 FROM sqlite_master, orders", "DATA"),
        ("duckdb", "FROM duckdb_columns()", "SCHEMA"),
        ("duckdb", "FROM orders", "DATA"),
        ("duckdb", "PIVOT orders ON status", "DATA"),
        ("postgres", "WITH t AS (SELECT * FROM pg_catalog.pg_class) SELECT * FROM t", "SCHEMA"),
        ("postgres", "WITH orders AS (SELECT * FROM orders) SELECT * FROM orders", "DATA"),
        ("postgres", "WITH t(n) AS (VALUES (1)) SELECT n FROM t", "CONSTANT"),
        ("postgres", "SELECT extract(year FROM now()), 1 IS DISTINCT FROM x", "CONSTANT"),
        ("postgres", "SELECT (SELECT count(*) FROM orders) / 2", "DATA"),
        ("postgres", "SELECT * FROM (orders JOIN items USING (id))", "DATA"),
        ("postgres", "SELECT * FROM pg_ratings", "DATA"),
        ("postgres", "\\d orders", "SCHEMA"),
        ("bigquery", "SELECT * FROM `p.d.INFORMATION_SCHEMA.COLUMNS`", "SCHEMA"),
        ("snowflake", "SELECT * FROM SEMANTIC_VIEW(sales METRICS revenue)", "DATA"),
        ("snowflake", "SELECT * FROM @stage", "DATA"),
        ("mysql", "SELECT 1 FROM dual", "CONSTANT"),
        ("mysql", "use shop", "SETUP"),
        ("mysql", "DROP TABLE orders", "WRITE"),
        ("mysql", "I cannot", "UNKNOWN"),
    ],
)
def test_what_a_statement_is_for(dialect, statement, purpose):
    schema = Schema(dialect, (SchemaTable("orders", ()), SchemaTable("public.pg_ratings", ())))
    assert purpose_of(statement, schema).name == purpose
