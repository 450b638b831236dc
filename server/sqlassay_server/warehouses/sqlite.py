"""SQLite, through the standard library: its ADBC driver cannot be interrupted."""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import accumulate, chain
from operator import length_hint
from pathlib import Path
from typing import Any

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.errors import AssayError, DatabaseUnreachable, InvalidInput, InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.warehouses.schemas.from_sqlite import read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.column import Clean
from sqlassay_server.warehouses.values.from_sqlite import clean_column
from sqlassay_server.warehouses.values.text import decode
from sqlassay_server.warehouses.warehouse import Deadline, OnSpill, Warehouse
from sqlassay_server.warehouses.zones import process_in

_STEPS_BETWEEN_CHECKS = 1000
_BYTES_PER_CELL = 8
_FIRST_BATCH_ROWS, _MOST_BATCH_ROWS, _BATCH_BYTES = 8, 512, 1024 * 1024
_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE}
# json_each, R-trees and full-text tables prepare writes that they never run. One that does run
# fails on the read-only file.
_ROW_WRITES = {sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE}
_UNSAFE_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_CATALOGUE_PRAGMAS = {
    *("table_info", "table_xinfo", "table_list", "foreign_key_list"),
    *("index_list", "index_info", "index_xinfo"),
}
_STATUS_PRAGMAS = {"data_version", "page_size", "page_count"}
_OUTAGES = {
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_SCHEMA),
    *(sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB),
}


class SqliteWarehouse(Warehouse):
    dialect = "sqlite"
    has_snapshots = True

    def __init__(self, path: Path, time_zone: str) -> None:
        self._path, self.time_zone = path, time_zone or UTC_ZONE
        self._connection: sqlite3.Connection | None = None
        self._lock_wait = 0
        # The next query is the first of a snapshot.
        self._must_begin = False

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        deadline = Deadline(limits.seconds)
        with (
            process_in(self.time_zone),
            Collector(limits, on_spill) as collector,
            self.session(deadline) as connection,
            closing(connection.execute(statement)) as cursor,
        ):
            names = [column[0] for column in cursor.description or ()]
            collector.start(names, partial(_cleaned, len(names)), deadline)
            _read(cursor, len(names), collector)
        return collector.table()

    def schema(self) -> Schema:
        with self.session(Deadline(Limits().seconds)) as connection:
            return read_schema(connection)

    def begin_snapshot(self) -> None:
        """One read transaction, which starts with the next query."""
        self.end_snapshot()
        self._must_begin = True

    def end_snapshot(self) -> bool:
        none_ran, self._must_begin = self._must_begin, False
        # Some errors end the transaction, and nothing begins another.
        if not (self._connection and self._connection.in_transaction):
            return none_ran
        try:
            self._connection.set_progress_handler(None, 0)
            _run_own(self._connection, "ROLLBACK")
        except sqlite3.Error:
            self.close()
        return True

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._lock_wait = None, 0

    @contextmanager
    def session(self, deadline: Deadline) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._connection = self._connection or _open(self._path)
            connection.set_progress_handler(deadline.has_passed, _STEPS_BETWEEN_CHECKS)
            self._wait_for_locks(connection, deadline.milliseconds_for_locks())
            if self._must_begin:
                self._must_begin = False
                _run_own(connection, "BEGIN")
                # It takes hold at the first read, which a query that fails may never reach.
                connection.execute("PRAGMA data_version").fetchall()
            yield connection
        except sqlite3.Error as error:
            raise self._explained(error, deadline) from error
        except UnicodeDecodeError as error:
            # The message quotes a value, or a column has a name, that is not UTF-8.
            raise InvalidSql(decode(error.object)) from error

    def _wait_for_locks(self, connection: sqlite3.Connection, milliseconds: int) -> None:
        if milliseconds != self._lock_wait:
            _run_own(connection, f"PRAGMA busy_timeout = {milliseconds}")
            self._lock_wait = milliseconds

    def _explained(self, error: sqlite3.Error, deadline: Deadline) -> AssayError:
        extended = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        code = extended & 0xFF
        if code == sqlite3.SQLITE_INTERRUPT:
            return deadline.error()
        # The finer read-only codes mean that the file needs a recovery which a reader cannot do.
        if code in _OUTAGES or (code == sqlite3.SQLITE_READONLY and extended != code):
            self.close()
            is_locked = code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
            remedy = "Let its writer finish" if is_locked else "Check the file and its disk"
            if code == sqlite3.SQLITE_FULL:
                # Only a sort's or a join's temporary files are ever written.
                remedy = "Free some space in TMPDIR"
            return DatabaseUnreachable(f"Cannot read {self._path}: {error}. {remedy}.")
        return InvalidSql(str(error))


def connect(path: Path, time_zone: str) -> Warehouse:
    warehouse = SqliteWarehouse(path, time_zone)
    try:
        warehouse.execute("SELECT count(*) FROM sqlite_master", Limits())
    except AssayError as error:
        warehouse.close()
        is_foreign = getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB
        if is_foreign or isinstance(error, InvalidSql):
            raise InvalidInput(
                f"{path} is not a SQLite database. Check the path, and the URI's scheme."
            ) from error
        raise
    return warehouse


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = decode
    connection.execute("PRAGMA query_only = ON")
    connection.set_authorizer(_authorize)
    return connection


def _run_own(connection: sqlite3.Connection, statement: str) -> None:
    """Runs what the authorizer refuses to a query."""
    connection.set_authorizer(None)
    try:
        connection.execute(statement)
    finally:
        connection.set_authorizer(_authorize)


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_FUNCTION:
        allowed = second not in _UNSAFE_FUNCTIONS
    elif action == sqlite3.SQLITE_PRAGMA:
        allowed = first in _CATALOGUE_PRAGMAS or (first in _STATUS_PRAGMAS and second is None)
    else:
        allowed = action in _READS or action in _ROW_WRITES
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _read(cursor: sqlite3.Cursor, width: int, collector: Collector) -> None:
    rows_left, bytes_left = collector.limits.max_rows, collector.limits.max_bytes
    # Rows may be huge, so it asks for many only after a few have turned out small.
    wanted = _FIRST_BATCH_ROWS
    while not collector.is_cut:
        rows = cursor.fetchmany(min(wanted, rows_left + 1))
        size = _size(rows, width)
        if len(rows) > rows_left or size > bytes_left:
            sizes = list(accumulate(_size([row], width) for row in rows[:rows_left]))
            rows = rows[: bisect_right(sizes, bytes_left)]
            size, collector.is_cut = _size(rows, width), True
        collector.add(rows, len(rows), size)
        if len(rows) < wanted:
            return
        rows_left, bytes_left = rows_left - len(rows), bytes_left - size
        wanted = max(1, min(_MOST_BATCH_ROWS, 8 * wanted, wanted * _BATCH_BYTES // size))


def _size(rows: list[Any], width: int) -> int:
    return len(rows) * width * _BYTES_PER_CELL + sum(map(length_hint, chain.from_iterable(rows)))


def _cleaned(width: int, batches: list[list[Any]]) -> list[Clean]:
    return [clean_column([row[i] for rows in batches for row in rows]) for i in range(width)]
