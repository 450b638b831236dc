import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import check_read_only, same_sql, single_query, split_queries

DIALECTS = ["sqlite", "duckdb", "postgres"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)


def cases(*rows):
    return [(dialect, *rest) for dialects, *rest in rows for dialect in dialects.split()]


ALL = " ".join(DIALECTS)


@pytest.mark.parametrize(
    ("dialect", "text", "pieces"),
    cases(
        (ALL, "select 1;\n SELECT  'a;b' ; ;-- done;", ["select 1", "SELECT  'a;b'"]),
        (ALL, " /* ; */ ; -- ;", []),
        (ALL, "SELECT 1; SELECT 'open; x", ["SELECT 1; SELECT 'open; x"]),
        (ALL, "SELECT 1 {# ; #} x", ["SELECT 1 {#", "#} x"]),
        (ALL, r"SELECT '\'; SELECT 2", [r"SELECT '\'", "SELECT 2"]),
        (ALL, 'SELECT "a"";b"', ['SELECT "a"";b"']),
        (ALL, "SELECT 1 AS a$b$; SELECT 2 AS c$b$", ["SELECT 1 AS a$b$", "SELECT 2 AS c$b$"]),
        ("sqlite", "SELECT 1 /* /* */; SELECT 2 /* */", ["SELECT 1", "SELECT 2"]),
        ("sqlite", "SELECT 1 /* never closed; x", ["SELECT 1"]),
        ("sqlite", "SELECT [a;'b], `c;d`", ["SELECT [a;'b], `c;d`"]),
        ("sqlite", "SELECT 1 -- x\r; SELECT 2", ["SELECT 1"]),
        ("sqlite", r"SELECT e'\'; SELECT 2", [r"SELECT e'\'", "SELECT 2"]),
        ("duckdb postgres", "SELECT 1 /* /* */; */ + 1", ["SELECT 1 /* /* */; */ + 1"]),
        ("duckdb postgres", "SELECT 1 -- x\r; SELECT 2", ["SELECT 1", "SELECT 2"]),
        ("duckdb postgres", "SELECT $a$ $$;' $a$; SELECT 2", ["SELECT $a$ $$;' $a$", "SELECT 2"]),
        ("duckdb postgres", r"SELECT E'\';'; SELECT 2", [r"SELECT E'\';'", "SELECT 2"]),
        ("duckdb postgres", r"SELECT date'\'; SELECT 2", [r"SELECT date'\'", "SELECT 2"]),
        ("duckdb postgres", "SELECT a[1; SELECT b]", ["SELECT a[1", "SELECT b]"]),
        ("postgres", "SELECT E'a'\n'\\';'", ["SELECT E'a'\n'\\';'"]),
    ),
)
def test_text_is_split_where_the_engine_would_split_it(dialect, text, pieces):
    assert split_queries(text, dialect) == pieces


@every_dialect
def test_a_query_is_cut_at_its_last_real_token(dialect):
    assert single_query("-- why\nselect /* a */ 1 ; -- end\n", dialect) == "select /* a */ 1"


@pytest.mark.parametrize(
    ("dialect", "sql"),
    cases(
        (ALL, "WITH a AS (SELECT 1) SELECT * FROM a"),
        (ALL, "VALUES (1)"),
        (ALL, "SELECT 'DROP TABLE t', \"delete\", 'pg_read_file(1)', copy, share FROM t"),
        (ALL, "SELECT replace(a, 'x', 'y'), count(copy) FROM t"),
        (ALL, "SELECT " + "(" * 2000 + "share" + ")" * 2000),
        (ALL, "SELECT the parser has no idea how to update this"),
        ("duckdb postgres", "((SELECT 1)) UNION (SELECT 2)"),
        ("duckdb postgres", "TABLE t"),
        ("postgres", "SELECT t.dblink_url FROM public.dblink_log t"),
        ("duckdb", "FROM t SELECT a"),
        ("duckdb", "PIVOT t ON a USING sum(b)"),
        ("duckdb", "UNPIVOT t ON a, b INTO NAME n VALUE v"),
        ("duckdb", "WITH u AS (UNPIVOT t ON a, b INTO NAME n VALUE v) FROM u"),
        ("duckdb", "WITH checkpoint(a) AS (SELECT 1) FROM checkpoint"),
        ("postgres", "SELECT set_config FROM t"),
    ),
    ids=lambda value: value[:40],
)
def test_both_gates_pass_what_may_be_a_query(dialect, sql):
    assert single_query(sql, dialect) == sql
    check_read_only(sql, dialect)


@pytest.mark.parametrize(
    ("dialect", "sql", "message"),
    cases(
        (ALL, " -- nothing\n;", "no query"),
        (ALL, "I cannot answer that", "starts with `I`"),
        (ALL, "SELECT 1; DROP TABLE t", "2 statements"),
        (ALL, "SELECT\n'open", "The ' on line 2 is never closed"),
        (ALL, "SELECT 1\0, 2", r"U\+0000"),
        (ALL, "SELECT '\ud800'", r"U\+D800"),
        *[
            (ALL, f"{word} x", f"starts with `{word}`")
            for word in ("PRAGMA", "SET", "COMMIT", "COPY", "EXPLAIN", "CALL", "DELETE", "ATTACH")
        ],
        ("sqlite postgres", "FROM t", "starts with `FROM`"),
        ("sqlite", "SELECT load_extension('x')", "files"),
        ("duckdb", "FROM READ_CSV ('x')", r"read_csv\(\) reaches"),
        ("duckdb", "WITH c AS MATERIALIZED (COPY t TO 'x') FROM c", "holds COPY"),
        ("postgres", "SELECT pg_catalog.\"pg_read_file\"/**/('x')", "files"),
        ("postgres", "SELECT ('x'::text).pg_read_file", "files"),
        ("postgres", "SELECT t.pg_read_file FROM lower('x') t", "files"),
        ("postgres", "SELECT t.dblink_connect_u FROM lower('x') t", "cannot be checked"),
        ("postgres", "SELECT dblink_exec('x', 'y')", "cannot be checked"),
        ("postgres", r"""SELECT U&"set\005fconfig"('role', 'none', true)""", "session"),
        ("postgres", """SELECT U&"set!005fconfig" UESCAPE '!' ('a', 'b', true)""", "UESCAPE"),
        ("postgres", "SELECT query_to_xml('SELECT 1', true, true, '')", "cannot be checked"),
    ),
    ids=ascii,
)
def test_the_token_gate_says_why_it_refuses(dialect, sql, message):
    with pytest.raises(InvalidSql, match=message):
        single_query(sql, dialect)


@pytest.mark.parametrize(
    ("dialect", "sql", "message"),
    cases(
        (ALL, "WITH a AS (SELECT 1) DELETE FROM t", "holds DELETE"),
        (ALL, "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a", "holds INSERT"),
        ("sqlite", "WITH a AS (SELECT 1) /* /* */ UPDATE t SET a = 1", "holds UPDATE"),
        ("postgres", "WITH g AS (DELETE FROM t RETURNING a) SELECT a FROM g", "holds DELETE"),
        ("postgres", "SELECT * INTO u FROM t", "INTO"),
        ("postgres", "SELECT * FROM t FOR SHARE", "locks rows"),
    ),
)
def test_the_parsing_gate_finds_a_write_inside_a_query(dialect, sql, message):
    with pytest.raises(InvalidSql, match=message):
        check_read_only(sql, dialect)


@every_dialect
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("SELECT id FROM orders", "select  id -- all\nfrom ORDERS;"),
        ("SELECT a=-1, count(*) FROM t", "SELECT a = - 1 , COUNT ( * )/**/FROM t"),
        ("SELECT t1.a FROM t1 ORDER BY a", "SELECT T1 . A FROM T1 ORDER\nBY a"),
    ],
)
def test_layout_and_case_do_not_make_sql_differ(a, b, dialect):
    assert same_sql(a, b, dialect)


@pytest.mark.parametrize(
    ("dialect", "a", "b"),
    cases(
        (ALL, "SELECT 'Ana'", "SELECT 'ana'"),
        (ALL, "SELECT 'a b'", "SELECT 'a  b'"),
        (ALL, 'SELECT "Ana"', 'SELECT "ana"'),
        (ALL, 'SELECT "a"', "SELECT 'a'"),
        (ALL, 'SELECT "null"', "SELECT null"),
        (ALL, "SELECT 1.0 / 2", "SELECT 1 / 2"),
        (ALL, "SELECT 1e3", "SELECT 1 e3"),
        (ALL, "SELECT 1--1", "SELECT 1- -1"),
        (ALL, "SELECT x'41'", "SELECT x '41'"),
        (ALL, "SELECT é", "SELECT É"),
        (ALL, "SELECT 1 {# 2 #}", "SELECT 1"),
        (ALL, "SELECT 1; SELECT 2", "SELECT 1"),
        (ALL, "", ""),
        (ALL, "SELECT '", "SELECT '"),
        ("duckdb postgres", "SELECT 'a'\n'b'", "SELECT 'a' 'b'"),
        ("duckdb postgres", r"SELECT E'\n'", r"SELECT '\n'"),
        ("duckdb postgres", "SELECT $$A$$", "SELECT $$a$$"),
        ("postgres", "SELECT a @- b", "SELECT a @ -b"),
    ),
)
def test_sql_that_could_mean_something_else_differs(dialect, a, b):
    assert not same_sql(a, b, dialect)


@every_dialect
@pytest.mark.parametrize("unit", ["date(", "+-", "/* ", "$a", "'a'\n", "[", "-- x\n", " "])
def test_long_hostile_text_is_still_split(unit, dialect):
    assert split_queries(f"SELECT 1 {unit * 30_000}", dialect)[0].startswith("SELECT 1")


@given(st.text("SELECT 1;'\"$e\\/*-\n[`("), st.sampled_from(DIALECTS))
def test_a_piece_is_the_users_text_and_splits_no_further(text, dialect):
    for piece in split_queries(text, dialect):
        assert piece in text
        assert split_queries(piece, dialect) == [piece]


def test_a_column_may_be_named_copy():
    sql = "SELECT * FROM json_to_record('{}') AS (copy int)"
    assert single_query(sql, "postgres") == sql
