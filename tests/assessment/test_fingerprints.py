import random
import re
from collections import defaultdict

import pytest

from sqlassay_server.assessment.audit.coverage import tables_used
from sqlassay_server.assessment.result_fingerprint import result_fingerprint
from sqlassay_server.model.table import Table
from sqlassay_server.sql import DIALECTS
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint

# Each capital letter after $ is a name to fill in. They are drawn from few, some of them real
# columns and tables, so that aliases hide columns and each other in every way.
SHAPES = [
    "SELECT -units AS $A FROM orders WHERE $B > 1 GROUP BY $C ORDER BY $D",
    "SELECT sum($B) AS $A FROM orders GROUP BY units HAVING $C > 2 ORDER BY $D",
    "SELECT -units AS $A FROM orders $B ORDER BY $B.$C, 1",
    "SELECT -units AS $A FROM orders $B ORDER BY $C, 1",
    "SELECT CAST(-o.id AS TEXT) FROM orders o ORDER BY o.$A",
    "SELECT CAST(-id AS TEXT) FROM orders ORDER BY $A",
    "SELECT id AS $A, units AS $B FROM orders ORDER BY $C DESC, 1",
    "SELECT -id AS $A FROM orders ORDER BY $B + 0, 1",
    "SELECT -id $A FROM orders ORDER BY ($B), 1",
    "SELECT -id AS $A, * FROM orders ORDER BY $B",
    "SELECT CAST(-id AS TEXT) AS $A FROM orders ORDER BY $B LIMIT 1",
    "SELECT units AS $A, id FROM orders ORDER BY id DESC, $B",
    "SELECT id % 2 AS $A, count(*) AS $B FROM orders GROUP BY $C ORDER BY 1, 2",
    "SELECT -id AS $A FROM orders WHERE $B > 2 ORDER BY 1",
    "SELECT max(id) AS $A FROM orders GROUP BY status HAVING $B > 10003 ORDER BY 1",
    "SELECT -id AS $A, $B + 1 FROM orders ORDER BY 1",
    "SELECT $C.id FROM orders $A, customers $B ORDER BY 1",
    "SELECT $B.id FROM orders, customers $A ORDER BY 1",
    "SELECT (SELECT max($C.id) FROM customers $B) FROM orders $A ORDER BY 1",
    "SELECT (SELECT count(*) FROM customers $B WHERE $C.units > 1) FROM orders $A ORDER BY 1",
    "SELECT $C FROM (SELECT id AS $A, units AS $B FROM orders) t ORDER BY 1",
    "SELECT t.$B FROM (SELECT -id AS $A, units FROM orders) t ORDER BY 1",
    "SELECT $B FROM (SELECT -id AS $A, * FROM orders) t ORDER BY 1",
    "SELECT (SELECT $B FROM (SELECT 7 AS $A) t) FROM orders ORDER BY 1",
    "SELECT $B FROM (SELECT id AS $A FROM orders) $C ORDER BY 1",
    "SELECT $B FROM (SELECT 1, 2) t($A, $C)",
    "WITH $A AS (SELECT 1 AS id) SELECT id FROM $B ORDER BY 1",
    "WITH $A AS (SELECT 1 AS id), $B AS (SELECT 2 AS id) SELECT id FROM $C ORDER BY 1",
    "WITH $A AS (SELECT -id AS id FROM $B) SELECT id FROM $C ORDER BY 1",
    "WITH t($A, $B) AS (SELECT id, units FROM orders) SELECT $C FROM t ORDER BY 1",
    "WITH t($A) AS (SELECT -id, units FROM orders) SELECT $B FROM t ORDER BY 1",
    "SELECT count(*) FROM (SELECT 1 AS $A) t NATURAL JOIN orders",
    "SELECT count(*) FROM (SELECT 3 AS $A, 1 AS $B) t JOIN orders USING ($C)",
    "SELECT 1 AS $A, 4 AS $B UNION SELECT 2 AS $C, 3 ORDER BY $D",
    "SELECT 1 AS $A, 4 AS $B UNION ALL BY NAME SELECT 2 AS $C ORDER BY 1",
    "SELECT to_json($B) FROM (SELECT 1 AS $A) $C",
    "SELECT to_json(t.*) FROM (SELECT 1 AS $A) t",
    "SELECT t FROM (SELECT 1) t($A)",
    "SELECT {$A: 1}, struct_pack($B := 2)",
    "SELECT * EXCLUDE ($C) FROM (SELECT 1 AS $A, 2 AS $B) t",
    "SELECT COLUMNS('x') FROM (SELECT 1 AS $A, 2 AS $B) t",
    "UNPIVOT (SELECT 1 AS $A) ON $B",
    "SELECT DISTINCT ON ($B) id % 2 AS $A FROM orders ORDER BY $B, 1",
    "SELECT -id AS $A, rank() OVER (ORDER BY $B) FROM orders ORDER BY 1",
    "SELECT $B FROM generate_series(1, 2) $A",
    "SELECT list_transform([1], $A -> $B + 1) FROM (SELECT 5 AS $C) t",
]
NAMES = ["x", "X", '"x"', '"X"', "[x]", "y", "z", "id", "units", "orders", "customers"]


def filled(shape, dice):
    few = dice.sample(NAMES, 3)
    names = defaultdict(lambda: dice.choice(few))
    return re.sub(r"\$[A-D]", lambda hole: names[hole[0]], shape)


def test_queries_that_share_a_fingerprint_return_the_same_rows(subject):
    dice, sharing = random.Random(6), defaultdict(set)
    for sql in (filled(shape, dice) for shape in SHAPES for _ in range(25)):
        sharing[sql_fingerprint(sql, subject.dialect, lambda: subject.probe.schema_index)].add(sql)
    compared = 0
    for queries in (queries for queries in sharing.values() if len(queries) > 1):
        outcomes = ((sql, subject.outcome(sql)) for sql in sorted(queries))
        rows = {
            str(each.data.to_pydict()): sql for sql, each in outcomes if isinstance(each, Table)
        }
        assert len(rows) <= 1, rows
        compared += len(queries) * len(rows)
    assert compared > 100


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("SELECT units FROM orders WHERE id > 1", "SELECT o.units FROM orders AS o WHERE o.id > 1"),
        (
            "SELECT sum(units) AS units FROM orders WHERE units > 1",
            "SELECT sum(units) AS n FROM orders WHERE units > 1",
        ),
        (
            "SELECT count(*) AS count FROM orders ORDER BY count",
            "SELECT count(*) n FROM orders ORDER BY n",
        ),
        (
            "SELECT id % 2 AS odd, count(*) AS n FROM orders GROUP BY odd HAVING n > 1",
            "SELECT o.id % 2 AS k, count(*) AS many FROM orders o GROUP BY k HAVING many > 1",
        ),
    ],
)
def test_an_alias_that_looks_like_a_column_is_told_from_one(subject, one, other):
    prints = {
        sql_fingerprint(s, subject.dialect, lambda: subject.probe.schema_index)
        for s in (one, other)
    }
    assert len(prints) == 1


def test_any_text_can_be_read(subject):
    """An answer that fails is fingerprinted and hinted at too."""
    dice = random.Random(6)
    pieces = [*" ".join(SHAPES).split(), "()", "NOT", "IN", "BETWEEN", "AND", "ON", "=", "²", ""]
    for shape in SHAPES * 12:
        words = shape.split()
        for _ in range(2):
            words[dice.randrange(len(words))] = dice.choice(pieces)
        sql = filled(" ".join(words[: dice.randint(1, 2 * len(words))]), dice)
        assert len(sql_fingerprint(sql, subject.dialect)) == 24
        assert set(tables_used(sql, subject.probe)) <= {"orders", "customers"}


# In ClickHouse the case of a name counts, and an alias stands in for a column in every clause.
@pytest.mark.parametrize("dialect", [each for each in DIALECTS if each != "clickhouse"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("SELECT a, b FROM t WHERE a > 1", "select A,B\n  from t -- why\n where /* so */ a>1;"),
        ("SELECT o.a AS x FROM orders AS o", "SELECT t1.a y FROM orders t1"),
        ("SELECT orders.a FROM orders", "SELECT o.a AS a FROM orders o"),
        ("SELECT sum(a) AS n FROM t ORDER BY n", "SELECT sum(a) AS total FROM t ORDER BY total"),
        (
            "WITH c AS (SELECT sum(a) AS n FROM t) SELECT n FROM c",
            "WITH d AS (SELECT sum(a) AS m FROM t) SELECT m FROM d",
        ),
    ],
)
def test_layout_comments_case_and_aliases_do_not_matter(dialect, one, other):
    assert sql_fingerprint(one, dialect) == sql_fingerprint(other, dialect)


@pytest.mark.parametrize(
    ("dialect", "one", "other"),
    [
        ("sqlite", "SELECT 'a'", "SELECT 'A'"),
        (
            "duckdb",
            "SELECT a x, b y FROM t WHERE x.trim() = ''",
            "SELECT a y, b x FROM t WHERE x.trim() = ''",
        ),
        (
            "postgres",
            "SELECT trim(a) FROM t ORDER BY t.btrim",
            "SELECT trim(a) FROM t ORDER BY btrim",
        ),
        (
            "postgres",
            "SELECT trim(a) AS b FROM t ORDER BY btrim",
            "SELECT trim(a) FROM t ORDER BY btrim",
        ),
        (
            "sqlite",
            "SELECT a AS [x], b AS [y] FROM t ORDER BY x LIMIT 1",
            "SELECT a AS [y], b AS [x] FROM t ORDER BY x LIMIT 1",
        ),
        ("snowflake", "SELECT TOP 5 a FROM t", "SELECT TOP 5 b FROM t"),
        ("snowflake", "SELECT TOP (5) a FROM t", "SELECT TOP (5) b FROM t"),
        ("mysql", "SELECT BINARY a FROM t", "SELECT BINARY b FROM t"),
        ("mysql", "SELECT DISTINCTROW a FROM t", "SELECT DISTINCTROW b FROM t"),
        ("bigquery", "SELECT 1 FROM t a, u b, a.lines", "SELECT 1 FROM t b, u a, a.lines"),
        ("sqlite", "SELECT 'a b'", "SELECT 'a  b'"),
        ("sqlite", 'SELECT "a"', 'SELECT "A"'),
        ("sqlite", "SELECT 1 / 2", "SELECT 1.0 / 2"),
        ("sqlite", "SELECT a ISNULL FROM t", "SELECT a NOTNULL FROM t"),
        ("sqlite", "SELECT 'never closed", "SELECT 'never  closed"),
        ("postgres", 'SELECT "a" FROM t', 'SELECT "A" FROM t'),
        ("duckdb", "SELECT j.name FROM events", "SELECT j.Name FROM events"),
        ("duckdb", "SELECT e.j.name FROM events e", "SELECT e.j.Name FROM events e"),
        ("spark", "SELECT to_json(struct(a)) FROM t", "SELECT to_json(struct(A)) FROM t"),
        ("duckdb", "SELECT INTERVAL 1 day", "SELECT INTERVAL 1 year"),
        ("snowflake", 'SELECT "a" FROM t', 'SELECT "A" FROM t'),
        ("snowflake", "SELECT v:a FROM t", "SELECT v:A FROM t"),
        ("mysql", "SELECT a FROM t", "SELECT a FROM T"),
        ("mysql", "SELECT o.a FROM t o, u O", "SELECT O.a FROM t o, u O"),
        ("bigquery", "SELECT (SELECT AS STRUCT 1 AS a)", "SELECT (SELECT AS STRUCT 1 AS b)"),
    ],
)
def test_what_may_change_a_result_does(dialect, one, other):
    assert sql_fingerprint(one, dialect) != sql_fingerprint(other, dialect)


@pytest.mark.parametrize(
    ("dialect", "sql", "stored"),
    [
        ("sqlite", 'SELECT name FROM customers WHERE city = "Lisbon"', "d716966f4ba591121689ccd1"),
        (
            "duckdb",
            "SELECT o.status, sum(o.amount) AS n FROM orders o GROUP BY 1 ORDER BY n",
            "fbda045481e525bce480c67b",
        ),
        (
            "postgres",
            'WITH c AS (SELECT "Id" AS k FROM t) SELECT c.k FROM c',
            "33c83beb7b12787954ceb098",
        ),
        ("sqlite", "SELECT 'never closed", "e5c7f185183a64a88adc0710"),
    ],
)
def test_stored_sql_fingerprints_keep_their_values(dialect, sql, stored):
    assert sql_fingerprint(sql, dialect) == stored


@pytest.mark.parametrize(
    ("sql", "stored"),
    [
        ("SELECT id, name, city FROM customers", "ea362052405d50644b5f7a17"),
        ("SELECT amount, units FROM orders", "d783cd43a5d60bd0798156e8"),
        ("SELECT id FROM orders WHERE id < 0", "4f53cda18c2baa0c0354bb5f"),
    ],
)
def test_stored_result_fingerprints_keep_their_values_on_every_engine(subject, sql, stored):
    assert result_fingerprint(subject.outcome(sql)) == stored


def test_a_result_fingerprint_sees_only_the_bag_of_rows(subject):
    def of(sql, **limits):
        return result_fingerprint(subject.outcome(sql, **limits))

    cities = of("SELECT city FROM customers")
    assert cities == of("SELECT city AS town FROM customers ORDER BY id DESC")
    assert cities != of("SELECT DISTINCT city FROM customers")
    assert of("SELECT CAST(0.1 AS DOUBLE PRECISION) + 0.2") == of("SELECT 0.3")
    assert len({of(f"SELECT {x}") for x in ("1", "'1'", "NULL", "''", "10001", "10002")}) == 6
    assert of("SELECT city FROM customers", max_rows=2) == ""
