"""What a real engine has to supply, for the suite that all of them pass.

Each is a subclass in a module of this folder, listed in conftest.py. Its script starts a throwaway
server and sets SQLASSAY_TEST_NAME. Where that is not set, its tests are skipped.
"""

from abc import ABC, abstractmethod

import sqlglot

# In DuckDB's SQL, as are the suite's queries.
SHOP = [
    "CREATE TABLE customers (id INT, name VARCHAR(40), is_test BOOLEAN)",
    "INSERT INTO customers VALUES (1, 'Ana', FALSE), (2, 'Björn', FALSE), (3, 'Probe', TRUE)",
    """CREATE TABLE orders
    (id INT, customer_id INT, status VARCHAR(20), amount DECIMAL(10, 2), placed DATE)""",
    """INSERT INTO orders VALUES
    (1, 1, 'paid', 100.10, DATE '2024-11-05'), (2, 1, 'paid', 23.35, DATE '2024-12-20'),
    (3, 2, 'cancelled', 40.00, DATE '2024-12-01'), (4, 2, 'paid', 7.50, DATE '2024-12-31'),
    (5, 3, 'paid', 999.00, DATE '2024-12-10'), (6, 2, 'paid', 61.00, DATE '2025-01-01')""",
    "CREATE TABLE digits (n INT)",
    f"INSERT INTO digits VALUES {', '.join(f'({n})' for n in range(1000))}",
    "CREATE VIEW paid AS SELECT id, amount FROM orders WHERE status = 'paid'",
]


class Engine(ABC):
    dialect: str
    # What sqlassay is given, once the shop is loaded. Its user may write, so the guards are tried.
    uri: str
    # Writes that the engine itself refuses in sqlassay's session, were they to pass the gate.
    refused_writes: tuple[str, ...] = ()

    def __init__(self, given):
        """`given` is the value of that variable."""
        self.given = given

    def sql(self, duckdb_sql):
        return sqlglot.transpile(duckdb_sql, read="duckdb", write=self.dialect)[0]

    def spelled(self, function):
        """The name of a function that a record has in upper case."""
        return function

    def load(self):
        """Makes a new database with the shop, and sets `uri`."""
        for statement in SHOP:
            self.run(self.sql(statement))

    @abstractmethod
    def run(self, sql):
        """Runs a statement as the owner, not through sqlassay, and gives its rows."""

    @abstractmethod
    def is_running(self, mark):
        """Whether the engine is at work on a query of another session that has this word."""
