"""A Cortex semantic model's verified queries, run over its base tables."""

import duckdb
import pytest

from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.tools.cortex import read_cortex_model

MODEL = """
name: shop
tables:
  - name: sales
    base_table: {database: memory, schema: main, table: t_orders}
    primary_key: {columns: [id]}
    dimensions:
      - {name: order_id, expr: sales.id}
      - {name: buyer_id, expr: buyer}
      - {name: month, expr: "EXTRACT(month FROM placed) -- of the year"}
      - {name: month_again, expr: "EXTRACT(month FROM placed)"}
      - {name: state, expr: UPPER(state), synonyms: [status]}
      - {name: is_paid, expr: "state = 'PAID'"}
      - {name: country, expr: buyers.land}
      - {name: unrelated, expr: regions.name}
      - {name: here, expr: there}
      - {name: there, expr: here}
      - {name: is_large, expr: paid > threshold}
    facts:
      - {name: profit, expr: paid - cost}
      - {name: doubled, expr: profit * 2}
      - {name: running, expr: "SUM(profit) OVER (ORDER BY id)"}
      - {name: lines, expr: COUNT(line_items.id)}
      - {name: worth, expr: SUM(line_items.price) + 1}
    measures:
      - {name: takings, expr: SUM(paid)}
    metrics:
      - {name: total_profit, expr: SUM(sales.profit), description: What is left}
    filters:
      - {name: open_orders, expr: NOT is_paid}
  - name: line_items
    base_table:
      definition: |
        SELECT * FROM t_lines WHERE cents > 0; -- no gifts
    dimensions: [{name: id, expr: "sale || '-' || n"}, {name: sale, expr: sale}]
    facts: [{name: price, expr: cents / 100}]
    metrics:
  - name: buyers
    base_table: {table: t_buyers}
    dimensions: [{name: id, expr: id}, {name: land, expr: UPPER(country)}]
    facts: [{name: all_lines, expr: SUM(sales.lines)}]
  - name: days
    base_table: {table: t_orders}
    dimensions:
      - {name: day, expr: t_orders.placed}
      - {name: end, expr: placed}
      - {name: next_day, expr: DAY(placed + INTERVAL 1 DAY)}
      - {name: is_first, expr: CASE WHEN id = 1 THEN 1 END}
      - {name: buyers, expr: (SELECT COUNT(*) FROM t_buyers)}
  - name: regions
    base_table: {}
relationships:
  - left_table: line_items
    right_table: sales
    relationship_columns: [{left_column: sale, right_column: order_id}]
  - left_table: SALES
    right_table: BUYERS
    relationship_columns: [{left_column: buyer_id, right_column: id}]
variables: [{name: threshold}]
metrics: [{name: margin, expr: sales.total_profit / 2}]
verified_queries:
"""
DATA = """
CREATE TABLE t_orders AS FROM (VALUES (1, 7, 'paid', 5, 2, DATE '2024-03-01'),
  (2, 7, 'open', 9, 1, DATE '2024-04-01'), (3, NULL, 'paid', 4, 4, DATE '2024-04-02'))
  t(id, buyer, state, paid, cost, placed);
CREATE TABLE t_lines AS FROM (VALUES (1, 1, 200), (1, 2, 300), (1, 3, 0), (2, 1, 900))
  t(sale, n, cents);
CREATE TABLE t_buyers AS FROM (VALUES (7, 'de'), (8, 'fr')) t(id, country)"""
ROWS = {
    "SELECT SUM(profit), SUM(doubled), MAX(running) FROM __sales": [(11, 22, 11)],
    "SELECT month, month_again FROM sales WHERE is_paid ORDER BY 1": [(3, 3), (4, 4)],
    "SELECT * FROM line_items ORDER BY id LIMIT 1": [("1-1", 1, 2)],
    "SELECT lines, worth, country FROM sales ORDER BY order_id": [
        (2, 6, "DE"),
        (1, 10, "DE"),
        (0, None, None),
    ],
    "SELECT land, all_lines FROM buyers ORDER BY id": [("DE", 3), ("FR", None)],
    "SELECT SUM(price) FROM sales s, line_items WHERE sale = s.order_id": [(14,)],
    "SELECT order_id FROM sales WHERE open_orders": [(2,)],
    "SELECT SUM(profit) AS total_profit FROM sales ORDER BY total_profit": [(11,)],
    "SELECT SUM(profit) total_profit FROM sales ORDER BY total_profit": [(11,)],
    "SELECT next_day, is_first, buyers FROM days ORDER BY day LIMIT 1": [(2, 1, 2)],
    "WITH s AS (SELECT * FROM sales) SELECT COUNT(*) FROM s": [(3,)],
}
REASONS = {
    "SELECT total_profit FROM sales": "`sales.total_profit` is or uses a metric",
    "SELECT margin FROM sales": "`margin` is a metric",
    "SELECT takings FROM sales": "`sales.takings` is an aggregate",
    "SELECT unrelated FROM sales": "not exactly one relationship",
    "SELECT * FROM sales": "`sales.unrelated` reads regions",
    "SELECT here FROM sales": "in a circle",
    "SELECT is_large FROM sales": "the variable THRESHOLD",
    "SELECT 1 FROM regions": "`regions` has no base table",
}


@pytest.fixture(scope="module")
def file():
    queries = (f"  - {{question: q, sql: '{sql}'}}\n" for sql in (*ROWS, *REASONS))
    return CaseFile(InputFile((MODEL + "".join(queries)).encode(), "shop.yaml"))


def test_each_expansion_gives_the_right_rows(file):
    with duckdb.connect() as database:
        database.execute(DATA)
        for row, (sql, rows) in zip(file, ROWS.items(), strict=False):
            assert not row.error, sql
            assert database.execute(row.sql[0]).fetchall() == rows, sql


def test_only_a_query_that_uses_what_cannot_be_expanded_is_rejected(file):
    for row, why in zip(list(file)[len(ROWS) :], REASONS.values(), strict=True):
        assert why in row.error
    assert len(file.guidance.examples) == len(ROWS)


def test_the_rest_becomes_instructions_or_is_named(file):
    assert set(file.guidance.instructions.splitlines()) >= {
        "memory.main.t_orders AS sales: sales",
        "- `UPPER(state)`: state (called status)",
        "- Metric `SUM((paid - cost))`: What is left (called total_profit)",
        "- Filter `NOT ((UPPER(state)) = 'PAID')`: open_orders",
        "(SELECT * FROM t_lines WHERE cents > 0) AS line_items: line_items",
        "- Metric `sales.total_profit / 2`: margin",
        "- `line_items.sale = sales.order_id`",
    }
    assert "not imported: primary_key." in file.notes[1]


def test_a_filter_without_a_name_is_still_an_instruction():
    table = {"name": "t", "base_table": {"table": "t"}, "filters": [{"expr": "n > 0"}]}
    assert "- Filter `n > 0`" in read_cortex_model({"tables": [table]}).instructions
