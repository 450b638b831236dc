"""Connections and transactions: one writer at a time, and readers that never wait for it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlassay_server.model.errors import StoreDamaged, StoreUnavailable, StoreUnwritable
from sqlassay_server.store.changes import Changes, Topic
from sqlassay_server.store.migrate import migrate
from sqlassay_server.store.reserve import Reserve

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
# A quota, or no room for the log's index, shows as one of the last two.
_LACK_OF_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
# Any other error is a fault of ours, and no outage.
_OUTAGES = {*_LACK_OF_ROOM, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PERM}
_HEADER_BYTES = 100
_WAIT_FOR_LOCK_SECONDS = 30
_WAIT_FOR_READERS_MS = 1000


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
        self._reserve = Reserve(path)
        # SQLite would take it for a new store. Only one that was in use has a reserve.
        if self._reserve.exists() and path.exists() and path.stat().st_size < _HEADER_BYTES:
            raise StoreDamaged(path, "next to nothing is left of it")
        try:
            self._open()
        except StoreUnwritable:
            # Even reading needs some room, for the index of the write-ahead log.
            self._reserve.spend()
            self._open()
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

    def size_in_bytes(self) -> int:
        """That of the store's file, once the log is in it."""
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(self.value(query))

    @contextmanager
    def writing(
        self, *topics: Topic, flush: bool = True, last_resort: bool = False, cascade: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """A transaction, whose topics are announced once it commits. Inner ones join the outer.

        Without `flush`, the commit survives a killed process but perhaps not a power cut, which
        is enough for what a resumed run would work out again. A `last_resort` may use the room
        that is set aside for a full disk. Without `cascade`, a deleted row's dependants stay.
        """
        if self._current.connection is self._writer:
            self._to_announce.update(topics)
            yield self._writer
            return
        with self._write_lock, self._outages("write to"):
            if last_resort:
                self._reserve.spend()
                # Once the log is in the store's file, its own room can be used again.
                with suppress(sqlite3.OperationalError):
                    self._writer.execute("PRAGMA wal_checkpoint(PASSIVE)")
            else:
                self._reserve.keep()
            outer, self._current.connection = self._current.connection, self._writer
            self._to_announce = set(topics)
            try:
                self._writer.execute(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
                if not cascade:
                    self._writer.execute("PRAGMA foreign_keys = OFF")
                self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer
                self._writer.commit()
            finally:
                self._current.connection = outer
                self._writer.rollback()
                if not cascade:
                    self._writer.execute("PRAGMA foreign_keys = ON")
            self.changes.announce(self._to_announce)

    @contextmanager
    def exclusively(self) -> Iterator[sqlite3.Connection]:
        """The writer, for what cannot be done inside a transaction."""
        with self._write_lock, self._outages("write to"):
            yield self._writer

    def cut_log(self) -> None:
        """Moves the write-ahead log into the store's file, which only then shrinks."""
        with self.exclusively() as db:
            # All writers wait with it, so a long read leaves this to a later commit.
            db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
            try:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_LOCK_SECONDS * 1000}")
            self._reserve.keep()

    def close(self) -> None:
        with self._write_lock:
            for connection in (*self._idle_readers, self._writer):
                connection.close()
            # The log's room has just come free, and the next start will need it.
            self._reserve.keep()

    @contextmanager
    def _outages(self, action: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGE:
                raise StoreDamaged(self.path, error) from error
            if code not in _OUTAGES:
                raise
            is_full = code == sqlite3.SQLITE_FULL or self._reserve.disk_is_full()
            cause = "the disk is full. Free some space" if is_full else f"{error}. Check its disk"
            if is_full and action != "open":
                cause += ", or delete old runs with `sqlassay runs prune`"
            kind = StoreUnwritable if code in _LACK_OF_ROOM else StoreUnavailable
            raise kind(f"Cannot {action} {self.path}: {cause}.") from error

    def _open(self) -> None:
        if not self.path.exists():
            self._reserve.spend()
            # SQLite gives its other files the mode of this one.
            self.path.touch(mode=0o600)
        with self._outages("open"):
            self._writer = self._connect()
            migrate(self._writer, self.path)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, isolation_level=None, check_same_thread=False, timeout=_WAIT_FOR_LOCK_SECONDS
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        # Some builds overwrite what is deleted, which takes as much room again in the log.
        connection.execute("PRAGMA secure_delete = FAST")
        connection.execute(f"PRAGMA journal_size_limit = {16 * 1024 * 1024}")
        return connection


class StorePart:
    """The queries on one kind of record."""

    def __init__(self, database: Database) -> None:
        self._database = database
