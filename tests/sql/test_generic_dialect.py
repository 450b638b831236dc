"""The record that serves any other dialect that sqlglot knows."""

import pytest

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import (
    DIALECTS,
    check_fully_understood,
    clock_readings,
    differ_in_telling_case,
    single_query,
    split_queries,
)
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.generic import sqlglot_dialects
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint
from sqlassay_server.sql.text.names import written_name
from tests.sql.test_dialects import each

ALL = "tsql redshift oracle hive"


def test_every_dialect_of_sqlglots_has_a_record_that_refuses_a_write():
    for dialect in set(sqlglot_dialects()) - set(DIALECTS):
        assert dialect_named(dialect).is_generic
        assert split_queries("SELECT ';' /* ; */; SELECT 2", dialect) == ["SELECT ';'", "SELECT 2"]
        with pytest.raises(InvalidSql):
            check_fully_understood("WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a", dialect)


@pytest.mark.parametrize(
    ("dialect", "sql"),
    each(
        (ALL, "WITH a AS (SELECT 1 AS n) SELECT n, 'DROP;' FROM a UNION ALL SELECT 2, '' -- x"),
        (ALL, "SELECT my_function(a), SUM(b) OVER (ORDER BY c) FROM s.t WHERE d LIKE 'a''b%'"),
        ("tsql", r"SELECT TOP 3 [a]]b], N'é', [commit] FROM t WHERE a LIKE '[x]\_' ESCAPE '\'"),
        (ALL, "SELECT t.url, t.file, t.commit, dbo.fn_age(born) FROM t"),
        ("tsql", "SELECT value FROM t CROSS APPLY STRING_SPLIT(a, ',')"),
        ("redshift", "SELECT a::int, LISTAGG(\"b\", ',') FROM t WHERE c > GETDATE()"),
    ),
)
def test_the_gate_passes_what_only_reads(dialect, sql):
    assert check_fully_understood(sql, dialect) is None


@pytest.mark.parametrize(
    ("dialect", "sql", "why"),
    each(
        (ALL, "SELECT 1; DELETE FROM t", "2 statements"),
        (ALL, "SELECT * INTO u FROM t", "INTO"),
        (ALL, "SELECT 1 DELETE FROM t", "understood"),
        (ALL, "SELECT 1 SHUTDOWN", "another statement"),
        (ALL, "SELECT * FROM t EXEC ('DROP TABLE t')", "understood"),
        (ALL, "SELECT * FROM purge_orders()", "stored procedure"),
        (ALL, "SELECT pg_terminate_backend(1)", "changes the session"),
        (ALL, "SELECT file('a.csv')", "files"),
        (ALL, "SELECT $$ ' $$; DROP TABLE t; --'", "not known how"),
        (ALL, "SELECT q'[ ' ]'; DROP TABLE t; --'", "not known how|2 statements"),
        (ALL, "SELECT E'a'", "not known how"),
        (ALL, "SELECT ‘ ' ’; DROP TABLE t; --'", "not known how"),
        (ALL, 'SELECT "a\\\\"', "not known how"),
        ("redshift", "SELECT a['] ; DROP TABLE t; --']", "not known how"),
        ("tsql", "SELECT * FROM t CROSS APPLY purge_orders(a)", "stored procedure"),
        ("tsql", "SELECT * FROM OPENQUERY(other, 'DELETE FROM t')", "files"),
        ("tsql", "SELECT NEXT VALUE FOR s", "sequence"),
        ("tsql", "SELECT @a = 1", "not known how"),
        ("hive", "SELECT TRANSFORM(id) USING 'cat' FROM t", "runs a program"),
    ),
)
def test_the_gate_refuses_whatever_is_in_doubt(dialect, sql, why):
    with pytest.raises(InvalidSql, match=why):
        check_fully_understood(sql, dialect)


def test_the_engine_is_sent_no_comment_that_it_might_end_elsewhere():
    sql = "SELECT 1 /* /* */ ; DROP TABLE t; -- */ AS a -- b\n, '--'"
    assert single_query(sql, "redshift") == "SELECT 1 AS a , '--'"


def test_letter_case_may_count_anywhere():
    lower, upper = "SELECT a FROM t", "SELECT A FROM t"
    assert differ_in_telling_case(lower, upper, "redshift")
    first, second, spaced = (sql_fingerprint(q, "redshift") for q in (lower, upper, f" {lower};"))
    assert first == spaced != second


def test_names_and_limits_are_written_in_the_dialect():
    assert [written_name("a]b", "tsql", ()), written_name("a", "oracle", ())] == ["[a]]b]", '"a"']
    first_rows = dialect_named("tsql").first_rows.format(columns="a", table="t", rows=0)
    assert first_rows == "SELECT TOP 0 a FROM t"


def test_the_usual_readings_of_the_clock_are_found():
    assert clock_readings("SELECT sysdate, GETDATE(), a", "redshift") == ["sysdate", "GETDATE()"]
