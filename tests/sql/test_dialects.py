"""The dialects of the engines that have no read-only mode."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import DIALECTS, check_fully_understood, same_sql, split_queries
from sqlassay_server.sql.text.tokens import tokenize

SPARK = "spark databricks"
BACKSLASH = f"snowflake bigquery mysql {SPARK}"
ALL = f"{BACKSLASH} trino"


def each(*cases):
    return [(dialect, *rest) for dialects, *rest in cases for dialect in dialects.split()]


@pytest.mark.parametrize(
    ("dialect", "first"),
    each(
        (ALL, "SELECT ';', \";\" /* ; ' */ -- ; '\n, 1"),
        (BACKSLASH, r"SELECT 'a\';', '\\'"),
        ("trino", r"SELECT 'a\', 'b'';'"),
        ("snowflake trino", r'SELECT "a\", "b"";"'),
        (f"mysql bigquery {SPARK}", r'SELECT "a\";"'),
        (f"mysql {SPARK}", r"SELECT `a\`, `b``;`"),
        ("bigquery", r"SELECT `a\`;`, r'\';', rb';'"),
        ("bigquery", "SELECT '''it's;\n''', \"\"\"a\";\"\"\", ''"),
        (SPARK, r"SELECT r'\', R" + '"\\"'),
        ("snowflake", "SELECT $$it's;\\$$, $1, a$$b // ; '\n, 1"),
        ("bigquery mysql", "SELECT # ; '\n1"),
        ("mysql", "SELECT 1--1"),
        ("mysql", "SELECT -- \r;\n1"),
        ("snowflake bigquery trino mysql", "SELECT /* /* */ 1"),
        (SPARK, "SELECT /* /* */ ; */ 1"),
        (SPARK, "SELECT /* /*+ */ 1"),
        (SPARK, "SELECT -- \\\n;\n1"),
    ),
)
def test_a_statement_ends_where_the_engine_ends_it(dialect, first):
    assert split_queries(f"{first}; SELECT 2", dialect) == [first, "SELECT 2"]


@pytest.mark.parametrize(
    ("dialect", "a", "b"),
    each(
        (ALL, "select a, count(*) from t where b>=1", "SELECT A, COUNT(*)\nFROM t WHERE B >= 1;"),
        (ALL, "select 1 from (select a, b from t) s", "SELECT 1 FROM (SELECT A, B FROM t) s"),
        ("snowflake", "select v:a.b::text from t", "SELECT V:a.b::TEXT FROM T"),
        ("bigquery mysql", "select a from t, u order by a, b", "SELECT a FROM t, u ORDER BY A, B"),
    ),
)
def test_layout_and_case_mean_nothing(dialect, a, b):
    assert same_sql(a, b, dialect)


@pytest.mark.parametrize(
    ("dialect", "a", "b"),
    each(
        (ALL, "SELECT 'a'", "SELECT 'A'"),
        (ALL, 'SELECT "a"', 'SELECT "A"'),
        (f"snowflake {SPARK}", "SELECT v:name FROM t", "SELECT v:Name FROM t"),
        (f"snowflake {SPARK}", "SELECT v:a[0].b.c FROM t", "SELECT v:a[0].b.C FROM t"),
        ("bigquery mysql", "SELECT 1 FROM orders", "SELECT 1 FROM Orders"),
        ("bigquery mysql", "SELECT 1 FROM (SELECT 1) s, u", "SELECT 1 FROM (SELECT 1) s, U"),
        ("bigquery mysql", "SELECT 1 FROM (t JOIN u)", "SELECT 1 FROM (T JOIN u)"),
        ("bigquery", "SELECT j.name FROM t", "SELECT j.Name FROM t"),
        (f"bigquery {SPARK}", r"SELECT r'\n'", r"SELECT r '\n'"),
        ("mysql", "SELECT 1--1", "SELECT 1"),
        ("mysql", "SELECT 1 /*! + 1 */", "SELECT 1"),
        ("mysql", "SELECT a <=> b", "SELECT a <= > b"),
        ("snowflake", "SELECT 4 // 2", "SELECT 4 / / 2"),
    ),
)
def test_what_changes_the_meaning_is_not_the_same(dialect, a, b):
    assert not same_sql(a, b, dialect)


@pytest.mark.parametrize(
    ("dialect", "sql"),
    each(
        (ALL, "WITH a AS (SELECT 1 AS n) SELECT n, 'DROP' FROM a UNION ALL (SELECT 2, '');"),
        (ALL, "SELECT SUM(a) OVER (PARTITION BY b ORDER BY c) FROM t WHERE d LIKE '%\\\\_%' -- x"),
        (f"mysql trino {SPARK}", "TABLE t"),
        (SPARK, "SELECT /*+ BROADCAST(t) */ x FROM t LATERAL VIEW explode(a) e AS x"),
        ("snowflake", "SELECT f.value:a::text FROM t, LATERAL FLATTEN(input => t.v) f"),
        ("snowflake", "SELECT * FROM TABLE(FLATTEN(v)), TABLE(GENERATOR(ROWCOUNT => 3))"),
        ("snowflake", "SELECT * FROM TABLE(SPLIT_TO_TABLE('a,b', ',')), IDENTIFIER('t')"),
        ("snowflake", "SELECT a FROM t QUALIFY ROW_NUMBER() OVER (ORDER BY a) = 1"),
        ("snowflake", r"SELECT REGEXP_SUBSTR(a, '\\d+'), TO_CHAR(d, 'YYYY\"Q\"'), $$'$$ FROM t"),
        ("bigquery", "SELECT * EXCEPT (a) FROM `my-project.shop.orders`, UNNEST(items) AS i"),
        ("bigquery", r"SELECT REGEXP_EXTRACT(a, r'\d+'), '''x''' FROM my-project.shop.orders"),
        ("bigquery", """SELECT JSON_VALUE(j, '$."a b"'), JSON '{"a": 1}' FROM t"""),
        ("mysql", "SELECT GROUP_CONCAT(a SEPARATOR '\\n'), j->>'$.\"a\"' FROM t LIMIT 1, 2"),
        ("mysql", "SELECT INSERT(a, 1, 2, 'x'), TRUNCATE(b, 2), REPLACE(a, 'x', 'y') FROM t"),
        ("trino", "SELECT transform(a, x -> x + 1) FROM t CROSS JOIN UNNEST(b) AS u (c)"),
    ),
)
def test_the_strict_gate_passes_what_only_reads(dialect, sql):
    assert check_fully_understood(sql, dialect) is None


@pytest.mark.parametrize(
    ("dialect", "sql"),
    each(
        (ALL, "DELETE FROM t"),
        (ALL, "SELECT 1; DELETE FROM t"),
        (ALL, "SELECT 1 DELETE FROM t WHERE"),
        (ALL, "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a"),
        (ALL, "WITH a AS (DELETE FROM t) SELECT 1"),
        (ALL, "SELECT * INTO u FROM t"),
        (ALL, "SELECT * FROM t FOR UPDATE"),
        (ALL, "SELECT 1 {# INTO u #} FROM t"),
        (ALL, "SELECT 'never closed"),
        (f"{ALL} postgres duckdb", "SELECT nextval('s')"),
        (SPARK, "FROM t INSERT OVERWRITE TABLE u SELECT *"),
        ("snowflake", "SELECT s.nextval"),
        ("snowflake", "SELECT 1 ->> SELECT 2"),
        ("snowflake", "SELECT SYSTEM$CANCEL_ALL_QUERIES(1)"),
        ("snowflake", "SELECT IDENTIFIER('system$abort_session')(1)"),
        ("snowflake", "SELECT * FROM TABLE(purge_orders())"),
        ("snowflake", "SELECT * FROM TABLE(mine.flatten())"),
        ("snowflake", "SELECT * FROM t, LATERAL TABLE(purge_orders())"),
        ("snowflake", "SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))"),
        ("snowflake", "SELECT $1 FROM @stage"),
        ("snowflake", "WITH p AS PROCEDURE () RETURNS INT LANGUAGE SQL AS $$ 1 $$ CALL p()"),
        ("bigquery", "SELECT * FROM EXTERNAL_QUERY('c', 'DELETE FROM t')"),
        ("bigquery", "FROM t |> CREATE TABLE u"),
        ("mysql", "SELECT 1 INTO OUTFILE 'x'"),
        ("mysql", "SELECT 1 /*!50000 INTO OUTFILE 'x' */"),
        ("mysql", "SELECT 1 /*M! INTO OUTFILE 'x' */"),
        ("mysql", "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1"),
        ("mysql", "SELECT 1 --1 INTO OUTFILE 'x'"),
        ("mysql", r'''SELECT 1 AS "a\" INTO OUTFILE 'x' -- "'''),
        ("mysql", "SELECT LOAD_FILE('x')"),
        ("mysql", "SELECT NEXT VALUE FOR s"),
        ("mysql", "SELECT @a := 1"),
        ("trino", "SELECT * FROM TABLE(pg.system.query(query => 'SELECT f()'))"),
    ),
)
def test_the_strict_gate_refuses_the_rest(dialect, sql):
    with pytest.raises(InvalidSql):
        check_fully_understood(sql, dialect)


@pytest.mark.parametrize("dialect", DIALECTS)
@given(text=st.text("ar1'\"`\\$#/*!+-;:.[]() \n", max_size=24))
def test_no_character_but_a_space_is_ever_dropped(dialect, text):
    try:
        tokens = tokenize(text, dialect, comments=True)
    except InvalidSql as error:
        assert "never closed" in str(error)
    else:
        assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())
