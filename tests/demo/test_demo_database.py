import os
import subprocess
import sys

import duckdb
import pytest

REFERENCES = [
    ("products", "category_id", "categories"),
    ("orders", "customer_id", "customers"),
    ("order_items", "order_id", "orders"),
    ("order_items", "product_id", "products"),
    ("refunds", "order_id", "orders"),
]

# Each query finds the rows that break one rule which the comments and cases rely on.
BROKEN_RULES = {
    "an order has items": "FROM orders ANTI JOIN order_items USING (order_id)",
    "customers sign up before they order": """
        FROM orders JOIN customers USING (customer_id) WHERE ordered_on < signed_up_on""",
    "discontinued products do not sell": """
        FROM orders JOIN order_items USING (order_id) JOIN products USING (product_id)
        WHERE ordered_on >= discontinued_on""",
    "only open and cancelled orders are unshipped": """
        FROM orders WHERE (shipped_on IS NULL) <> (status IN ('open', 'cancelled'))""",
    "refunded orders and refunds agree": """
        FROM orders LEFT JOIN refunds USING (order_id)
        WHERE (status = 'refunded') <> (amount IS NOT NULL) OR refunded_on < shipped_on""",
    "refunds are in full": """
        SELECT order_id
        FROM refunds JOIN orders USING (order_id) JOIN order_items USING (order_id)
        GROUP BY order_id, amount, shipping_fee
        HAVING amount <> sum(quantity * unit_price) + shipping_fee""",
}


def contents(connection):
    tables = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
    return {table: connection.execute(f"FROM {table}").fetchall() for table in tables}


def test_another_process_writes_the_same_database(shop, tmp_path):
    script = "import pathlib, sqlassay_server.demo.folder as demo; demo.write_demo(pathlib.Path())"
    elsewhere = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Pacific/Auckland", "LC_ALL": "C"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=elsewhere, check=True)

    with duckdb.connect(tmp_path / "shop.duckdb", read_only=True) as other:
        assert contents(other) == contents(shop)
    assert all(contents(shop).values())


def test_every_table_has_a_primary_key_and_a_comment(shop):
    tables = shop.execute("SELECT has_primary_key, comment FROM duckdb_tables()").fetchall()
    assert tables
    assert all(has_key and comment for has_key, comment in tables)


@pytest.mark.parametrize(("table", "column", "parent"), REFERENCES)
def test_foreign_keys_are_declared_and_hold(shop, table, column, parent):
    declared = shop.execute(
        "SELECT table_name, constraint_column_names[1], referenced_table FROM duckdb_constraints()"
    ).fetchall()
    assert (table, column, parent) in declared
    assert shop.execute(f"FROM {table} ANTI JOIN {parent} USING ({column})").fetchall() == []


@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_the_books_add_up(shop, rule):
    assert shop.execute(BROKEN_RULES[rule]).fetchall() == []
