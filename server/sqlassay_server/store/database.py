"""Connections and transactions: one writer at a time, and readers that never wait for it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlassay_server.model.errors import StoreUnavailable
from sqlassay_server.store.changes import Changes, Topic
from sqlassay_server.store.migrate import migrate
from sqlassay_server.store.reserve import Reserve

# Any other error is a fault of ours, and no outage.
_OUTAGES = {
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY),
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PERM, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB),
}


class _Current(threading.local):
    connection: sqlite3.Connection | None = None


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.changes = Changes()
        self._current = _Current()
        self._write_lock = threading.Lock()
        self._to_announce: set[Topic] = set()
        self._idle_readers: list[sqlite3.Connection] = []
        # SQLite gives its other files the mode of this one.
        path.touch(mode=0o600)
        self._writer = self._connect()
        migrate(self._writer, path)
        self._reserve = Reserve(path.parent)
        self._reserve.keep()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view for all the reads inside. Within a transaction, it joins that."""
        if self._current.connection:
            yield self._current.connection
            return
        with self._outages("read"):
            try:
                reader = self._idle_readers.pop()
            except IndexError:
                reader = self._connect()
            self._current.connection = reader
            try:
                reader.execute("BEGIN")
                yield reader
            finally:
                self._current.connection = None
                reader.rollback()
                self._idle_readers.append(reader)

    def rows(self, query: str, *parameters: object) -> list[sqlite3.Row]:
        with self.reading() as db:
            return db.execute(query, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        """The first cell that a query gives, or None if it gives no row."""
        return next((row[0] for row in self.rows(query, *parameters)), None)

    @contextmanager
    def writing(
        self, *topics: Topic, flush: bool = True, last_resort: bool = False
    ) -> Iterator[sqlite3.Connection]:
        """A transaction, whose topics are announced once it commits. Inner ones join the outer.

        Without `flush`, the commit survives a killed process but perhaps not a power cut, which
        is enough for what a resumed run would work out again. A `last_resort` may use the room
        that is set aside for a full disk.
        """
        if self._current.connection is self._writer:
            self._to_announce.update(topics)
            yield self._writer
            return
        with self._write_lock, self._outages("write to"):
            if last_resort:
                self._reserve.spend()
            elif flush:
                self._reserve.keep()
            outer, self._current.connection = self._current.connection, self._writer
            self._to_announce = set(topics)
            try:
                self._writer.execute(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
                self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer
                self._writer.commit()
            finally:
                self._current.connection = outer
                self._writer.rollback()
            self.changes.announce(self._to_announce)

    @contextmanager
    def exclusively(self) -> Iterator[sqlite3.Connection]:
        """The writer, for what cannot be done inside a transaction."""
        with self._write_lock, self._outages("write to"):
            yield self._writer

    @contextmanager
    def _outages(self, action: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _OUTAGES:
                raise
            is_full = code == sqlite3.SQLITE_FULL or self._reserve.disk_is_full()
            cause = "the disk is full. Free some space" if is_full else f"{error}. Check its disk"
            raise StoreUnavailable(f"Cannot {action} {self.path}: {cause}.") from error

    def close(self) -> None:
        with self._write_lock:
            for connection in (*self._idle_readers, self._writer):
                connection.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, isolation_level=None, check_same_thread=False, timeout=30
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute(f"PRAGMA journal_size_limit = {16 * 1024 * 1024}")
        return connection


class StorePart:
    """The queries on one kind of record."""

    def __init__(self, database: Database) -> None:
        self._database = database
