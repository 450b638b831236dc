"""Stands in for a vendor's engine: its SQL is translated, and DuckDB runs that."""

import threading
import time
from contextlib import contextmanager

import duckdb
import sqlglot

from sqlassay_server.sql.dialects import RECORDS, dialect_named

# What a client asks as it connects.
GREETINGS = {"SELECT 1", *(record.zone.ask for record in RECORDS)}


class Job(threading.Thread):
    def __init__(self, database, sql, dialect, zone=None):
        super().__init__()
        self.sql, self.table, self.error, self.cancelled = sql, None, None, False
        # Where a client polls, it knows the id, and so can cancel, once it has done so.
        self.is_known = dialect == "snowflake"
        self._cursor, self._dialect = database.cursor(), dialect
        if zone:
            self._cursor.execute(f"SET SESSION TimeZone = '{zone}'")
        self.start()
        self.join(0.1)

    def run(self):
        try:
            if self.sql == dialect_named(self._dialect).zone.ask:
                sql = "SELECT 'TIMEZONE' AS key, current_setting('TimeZone') AS value"
            else:
                sql = sqlglot.transpile(self.sql, self._dialect, "duckdb")[0]
            # DuckDB's bare DECIMAL is narrower than the vendors'.
            sql = sql.replace("AS DECIMAL)", "AS DECIMAL(38, 9))")
            self.table = self._cursor.sql(sql).to_arrow_table()
        except duckdb.Error as error:
            self.error = str(error)

    def cancel(self):
        self.cancelled = True
        self._cursor.interrupt()


def new_database(script):
    database = duckdb.connect(config={"threads": 1})
    database.execute(f"SET GLOBAL TimeZone = 'UTC'; {script}")
    return database


@contextmanager
def serving(server):
    # A client that hangs up is part of these tests.
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield server
        server.shutdown()


def eventually(condition):
    end = time.monotonic() + 10
    while not condition() and time.monotonic() < end:
        time.sleep(0.01)
    return bool(condition())
