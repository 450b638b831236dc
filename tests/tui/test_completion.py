import pytest

from sqlassay.v1.products_pb2 import SchemaColumn, SchemaTable
from sqlassay_tui.text.completion import completions


def table(name, *columns):
    return SchemaTable(name=name, columns=[SchemaColumn(sql_name=each) for each in columns])


TABLES = [
    table("orders", "id", "status", '"Order Date"'),
    table("sales.stores", "id", "state", "state_code"),
]


@pytest.mark.parametrize(
    ("sql", "names"),
    [
        ("SELECT sta|", ["status", "state", "state_code"]),
        ("SELECT sta| FROM orders", ["status"]),
        ("SELECT s.| FROM orders o JOIN sales.stores AS s ON true", ["id", "state", "state_code"]),
        ("SELECT O.ST| FROM sales.stores s, orders o", ["status"]),
        ("SELECT stores.i|", ["id"]),
        ("SELECT 1 FROM st|", ["sales.stores"]),
        ("SELECT 1 FROM sales.|", ["stores"]),
        ('SELECT "ord| FROM orders', ['"Order Date"', "orders"]),
        ("WITH open_ones AS (SELECT 1) SELECT 1 FROM o|", ["open_ones", "orders"]),
        ("WITH t AS (SELECT id AS stamp FROM orders) SELECT t.st| FROM t", ["stamp", "status"]),
        ("SELECT 'it''s', sta| FROM orders", ["status"]),
        ("SELECT state| FROM sales.stores", []),
        ("SELECT 1 FROM orders WHERE status = 'sta|", []),
        ("SELECT 1 -- sta|", []),
        ("SELECT st|atus FROM orders", []),
        ("SELECT 1.| FROM orders", []),
        ("SELECT |", []),
    ],
)
def test_names_that_fit_at_the_cursor(sql, names):
    assert completions(sql.replace("|", ""), sql.index("|"), TABLES)[1] == names
