"""Which queries are one draft."""

from functools import partial

import pytest

from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from sqlassay_server.sql.text.rough_shape import RoughShapes
from sqlassay_server.sql.text.shape import Shapes, has_placeholders

TABLES = {
    "orders": "id buyer amount status paid day j",
    "buyers": "id name",
    "sales_2023": "id",
    "sales_2024": "id",
}
DIALECTS = ["duckdb", "postgres", "sqlite", "snowflake", "bigquery", "databricks"]

ALIKE = [
    (
        "SELECT sum(amount) FROM orders WHERE status = 'paid' AND id > 5",
        "select SUM( amount )\n  from orders -- it's new\n where status='it''s' and id>-7.5;",
    ),
    ("SELECT id FROM orders WHERE id IN (1)", "SELECT id FROM orders WHERE id IN (4, -5, 6)"),
    ("SELECT id FROM orders WHERE paid = true", "SELECT id FROM orders WHERE paid = FALSE"),
    ("SELECT id FROM orders ORDER BY 1 LIMIT 5", "SELECT id FROM orders ORDER BY 1 LIMIT 50"),
    (
        "SELECT o.buyer, sum(o.amount) AS total FROM orders o GROUP BY 1 ORDER BY total DESC",
        "SELECT x.buyer, sum(x.amount) spent FROM orders AS x GROUP BY 1 ORDER BY spent DESC",
    ),
    ("SELECT o.id FROM orders o WHERE o.amount > 1", "SELECT id FROM orders WHERE amount > 2"),
    ('SELECT "ID" FROM "DW"."PUBLIC"."ORDERS" AS "t0"', "SELECT orders.id FROM orders"),
    (
        "SELECT o.status FROM orders o JOIN sales_2023 s ON s.id = o.id",
        "SELECT orders.status FROM orders JOIN sales_2023 ON sales_2023.id = orders.id",
    ),
    (
        "SELECT t.n FROM (SELECT count(*) AS n FROM orders) t",
        "SELECT sub.total FROM (SELECT count(*) AS total FROM orders AS o) AS sub",
    ),
    ("SELECT count(*) AS n FROM orders", "SELECT count(*) FROM orders"),
    (
        "WITH a AS (SELECT buyer, sum(amount) AS s FROM orders GROUP BY buyer) "
        "SELECT buyer, rank() OVER (ORDER BY s DESC) AS r FROM a WHERE s > 10",
        "WITH b AS (SELECT buyer, sum(amount) AS t FROM orders GROUP BY buyer) "
        "SELECT buyer, rank() OVER (ORDER BY t DESC) AS place FROM b WHERE t > 99",
    ),
    (
        "with a as (select buyer, sum(amount) as amount from orders group by 1) select buyer, "
        "amount from a where amount>5",
        "with a as (select buyer, sum(amount) as total from orders group by 1) select buyer, "
        "total from a where total>5",
    ),
    (
        "select name, sum(amount) from orders o join buyers b on b.id=o.buyer group by 1",
        "select b.name, sum(o.amount) from orders o join buyers b on b.id=o.buyer group by 1",
    ),
    (
        "select id from orders where day > date '2024-01-01'",
        "select id from orders where day > '2023-01-01'",
    ),
    (
        "select id from orders where day in ('2024-01-01'::date, '2024-01-02'::date)",
        "select id from orders where day in ('2024-01-01'::date)",
    ),
    (
        'SELECT "public"."orders"."status" AS "status", COUNT(*) AS "count" FROM '
        '"public"."orders" GROUP BY "public"."orders"."status" ORDER BY '
        '"public"."orders"."status" ASC',
        "select status, count(*) from orders group by status order by status asc",
    ),
    (
        'SELECT "source"."status" AS "status", "source"."count" AS "count" FROM (SELECT '
        'status, count(*) AS "count" from orders group by 1) AS "source" where '
        '"source"."count">5',
        "SELECT s.status, s.n FROM (SELECT status, count(*) AS n from orders group by 1) s "
        "where s.n>5",
    ),
    (
        "with a as (select o.id from orders o) select count(*) from a",
        "with a as (select id from orders) select count(*) from a",
    ),
    (
        "select *, row_number() over (order by id) as rn from orders qualify rn=1",
        "select *, row_number() over (order by id) as r from orders qualify r=1",
    ),
    (
        "select id from (select *, row_number() over (order by id) as rn from orders) t where rn=1",
        "select id from (select *, row_number() over (order by id) as r from orders) u where r=1",
    ),
    (
        "with x as (select date_trunc('month',day) as month, count(*) n from orders group by "
        "month) select month, n from x",
        "with x as (select date_trunc('month',day) as m, count(*) n from orders group by m) "
        "select m, n from x",
    ),
    (
        "select o.id from orders o, public.buyers b where b.id=o.buyer",
        "select o.id from orders o, buyers b where b.id=o.buyer",
    ),
    (
        "select case when paid then 1 else -1 end from orders",
        "select case when paid then 1 else 0 end from orders",
    ),
    (
        "select id from orders where (id,buyer) in ((1,2),(3,4))",
        "select id from orders where (id,buyer) in ((1,2))",
    ),
    (
        "select buyer, sum(amount) as amount from orders where amount > 1 group by buyer "
        "having sum(amount) > 5 order by amount",
        "select buyer, sum(amount) as total from orders where amount > 1 group by 1 having "
        "total > 5 order by 2",
    ),
]
APART = [
    ("SELECT id, amount FROM orders ORDER BY 1", "SELECT id, amount FROM orders ORDER BY 2"),
    (
        "SELECT id, amount, buyer FROM orders ORDER BY 1 DESC, 2",
        "SELECT id, amount, buyer FROM orders ORDER BY 1 DESC, 3",
    ),
    ("SELECT id FROM sales_2023", "SELECT id FROM sales_2024"),
    ("SELECT id FROM orders WHERE amount > 1", "SELECT id FROM orders WHERE amount >= 1"),
    ("SELECT amount - 1 FROM orders", "SELECT amount + 1 FROM orders"),
    ("SELECT log10(amount) FROM orders", "SELECT log2(amount) FROM orders"),
    (
        "SELECT t1.amount FROM orders t1 JOIN orders t2 ON t1.id = t2.buyer",
        "SELECT t2.amount FROM orders t1 JOIN orders t2 ON t1.id = t2.buyer",
    ),
    (
        "SELECT id /* it's */ FROM orders WHERE status = 'a'",
        "SELECT id /* it's */ FROM sales_2023 WHERE status = 'a'",
    ),
    (
        "select date_trunc('month',day), count(*) from orders group by 1",
        "select date_trunc('year',day), count(*) from orders group by 1",
    ),
    (
        "select id, amount from orders order by status, 1",
        "select id, amount from orders order by status, 2",
    ),
    (
        "select id, amount from orders order by 1 desc nulls last, 1",
        "select id, amount from orders order by 1 desc nulls last, 2",
    ),
    (
        "select strftime('%Y',day), count(*) from orders group by 1",
        "select strftime('%Y-%m',day), count(*) from orders group by 1",
    ),
    (
        "select o.j.a from orders o",
        "select o.j.b from orders o",
    ),
    (
        "select id from orders union select id from buyers",
        "select id from orders except select id from buyers",
    ),
    (
        "select buyer from orders",
        "select distinct buyer from orders",
    ),
    (
        "select a from (select id as a, buyer as b from orders) t",
        "select a from (select id as b, buyer as a from orders) t",
    ),
    (
        "select id from orders o where exists (select 1 from orders p where p.id = o.buyer)",
        "select id from orders o where exists (select 1 from orders p where p.id = p.buyer)",
    ),
]


def schema_in(dialect):
    tables = [
        SchemaTable(name, tuple(SchemaColumn(each, "") for each in columns.split()))
        for name, columns in TABLES.items()
    ]
    return Schema(dialect, tuple(tables))


def shapes(queries, dialect):
    return set(map(Shapes(schema_in(dialect)).of, queries))


def rough_shapes(queries, dialect="duckdb"):
    return set(map(RoughShapes([schema_in(dialect)]).of, queries))


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("pair", ALIKE)
def test_literals_aliases_and_layout_do_not_count(pair, dialect):
    if dialect in ("bigquery", "databricks"):
        pair = [sql.replace("''", r"\'").replace('"', "`") for sql in pair]
    assert len(shapes(pair, dialect)) == 1


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("pair", APART)
def test_all_else_counts_also_at_a_rough_look(pair, dialect):
    assert len(shapes(pair, dialect)) == len(rough_shapes(pair, dialect)) == 2


def test_with_its_literals_a_shape_sees_only_through_aliases_and_layout():
    of = partial(Shapes(schema_in("sqlite")).of, with_literals=True)
    some = of("SELECT id FROM orders WHERE status IN ('old', 'new')")
    assert some == of('select o.id AS n from orders o where o.status in ("new", "old")')
    assert some != of("SELECT id FROM orders WHERE status IN ('old', 'NEW')")


def test_a_tool_s_own_aliases_do_not_fill_the_tally():
    queries = [
        f"/* job {n} */ SELECT t{n}.id AS col_{n} FROM orders t{n} WHERE t{n}.status = 's{n}'"
        for n in range(20)
    ]
    lettered = [f"SELECT {x}.id AS {y} FROM orders {x}" for x, y in (("abc", "xq"), ("zz", "kjv"))]
    assert len(rough_shapes(queries)) == len(rough_shapes(lettered)) == 1
    periods = [f"SELECT extract({x} FROM paid) AS {x} FROM orders" for x in ("year", "month")]
    assert len(rough_shapes(periods)) == 2


@pytest.mark.parametrize("value", ["$1", "?", ":low", "%s", "%(low)s", "@low", "{{ low }}"])
def test_a_placeholder_is_told_from_a_value(value):
    assert has_placeholders(f"SELECT id FROM orders WHERE amount > {value}", "postgres")
    assert not has_placeholders(
        f"SELECT id::text, id % 2, j ? 'a' FROM t WHERE s = '{value}'", "postgres"
    )


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("orders", ["orders"]),
        ("dw.main.orders", ["orders"]),
        ("raw.orders", ["raw.orders"]),
        ("dw.raw.orders", ["raw.orders"]),
        ("items", ["raw.items", "old.items"]),
        ("new.items", []),
    ],
)
def test_a_name_means_the_table_that_it_fits_best(written, meant):
    names = ("orders", "raw.orders", "raw.items", "old.items")
    known = Shapes(Schema("duckdb", tuple(SchemaTable(name, ()) for name in names)))
    assert [table.name for table in known.tables_meant(written.split("."))] == meant
