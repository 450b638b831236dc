"""DuckDB, through ADBC."""

import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import adbc_driver_duckdb
from adbc_driver_manager import AdbcConnection, AdbcDatabase

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.errors import AssayError, DatabaseUnreachable, InvalidInput, InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql.dialects.duckdb import DUCKDB
from sqlassay_server.sql.text.names import sql_string
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.duckdb_results import read_result
from sqlassay_server.warehouses.schemas.from_duckdb import read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline, OnSpill, Warehouse

_MAGIC_AT_BYTE_8 = b"DUCK"
_OPTIONS = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "allow_persistent_secrets": "false",
}
_LOCK_DOWN = """
    SET GLOBAL temp_directory = {spill};
    SET GLOBAL TimeZone = '{zone}';
    SET GLOBAL Calendar = 'gregorian';
    SET GLOBAL arrow_lossless_conversion = true;
    SET GLOBAL enable_external_access = false;
    SET GLOBAL lock_configuration = true
"""
_DRIVER_PREFIX = re.compile(r"\A[A-Z_]+: ")
_EXCERPT = re.compile(r"\n+(LINE \d+:|Stack Trace:).*", re.DOTALL)

# A file's size and when it last changed. None if it is missing.
Version = tuple[int, int] | None


class DuckDbWarehouse(Warehouse):
    dialect = "duckdb"
    has_snapshots = True

    def __init__(self, path: Path, time_zone: str) -> None:
        self._path, self.time_zone = path, time_zone or UTC_ZONE
        self._database: AdbcDatabase | None = self._load()
        self._at_snapshot: dict[Path, Version] | None = None

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        with (
            Collector(limits, on_spill) as collector,
            self._session(limits.seconds) as (connection, deadline),
        ):
            self._read(connection, statement, collector, deadline)
        return collector.table()

    def schema(self) -> Schema:
        with self._session(Limits().seconds) as (connection, _):
            return read_schema(connection)

    def begin_snapshot(self) -> None:
        self._at_snapshot = self._present_versions()

    def end_snapshot(self) -> bool:
        before, self._at_snapshot = self._at_snapshot, None
        return before == self._present_versions()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = self._at_snapshot = None

    def _load(self) -> AdbcDatabase:
        return _open(self._path, self.time_zone)

    def _present_versions(self) -> dict[Path, Version]:
        """The lock is no proof: a process loses it when any of its warehouses closes the file."""
        return {file: version_of(file) for file in (self._path, Path(f"{self._path}.wal"))}

    def _read(
        self, connection: AdbcConnection, statement: str, collector: Collector, deadline: Deadline
    ) -> None:
        read_result(connection, statement, collector, deadline)

    @contextmanager
    def _session(self, seconds: float) -> Iterator[tuple[AdbcConnection, Deadline]]:
        """A new one each time: whatever temporary object a query makes ends with it."""
        if not self._database:
            with self.waiting():
                self._database = self._load()
        deadline = Deadline(seconds)
        try:
            connection = AdbcConnection(self._database)
            # DuckDB's own max_execution_time does not wake a query that sleeps.
            with closing(connection), adbc.cancelled_at(deadline, connection):
                yield connection, deadline
        except adbc.DRIVER_ERRORS as error:
            raise self._explained(tidy_message(error), deadline) from error

    def _explained(self, message: str, deadline: Deadline) -> AssayError:
        is_outage = re.match(DUCKDB.outages.words, message)
        if is_outage or message.startswith("INTERNAL Error"):
            # After an internal error, DuckDB refuses every query until it is opened again.
            self.close()
        if is_outage:
            return DatabaseUnreachable(
                f"Cannot read {self._path}: {message.rstrip('.')}. Check the file and its disk."
            )
        if deadline.has_passed():
            return deadline.error()
        return InvalidSql(message)


def connect(path: Path, time_zone: str) -> Warehouse:
    # Given a CSV or a SQLite file, DuckDB would make a database around it.
    try:
        with path.open("rb") as file:
            header = file.read(12)
    except OSError as error:
        raise DatabaseUnreachable(
            f"Cannot read {path}: {error.strerror}. Check the file."
        ) from error
    if header[8:] != _MAGIC_AT_BYTE_8:
        raise InvalidInput(
            f"{path} is not a DuckDB database. Check the path, and the URI's scheme."
        )
    return DuckDbWarehouse(path, time_zone)


def _open(path: Path, time_zone: str) -> AdbcDatabase:
    try:
        return locked_down(new_database(path=str(path), access_mode="READ_ONLY"), time_zone)
    except adbc.DRIVER_ERRORS as error:
        message = tidy_message(error)
        if "Could not set lock" in message:
            raise DatabaseUnreachable(
                f"{path} is locked by a program that can write to it. Close it there, "
                "or open it there read-only."
            ) from error
        raise DatabaseUnreachable(
            f"Cannot open {path}: {message.rstrip('.')}. Check the file."
        ) from error


def new_database(**options: str) -> AdbcDatabase:
    """In memory, unless a `path` is given."""
    driver = adbc_driver_duckdb.driver_path()
    return AdbcDatabase(driver=driver, entrypoint="duckdb_adbc_init", **_OPTIONS, **options)


def locked_down(database: AdbcDatabase, time_zone: str, first: Iterable[str] = ()) -> AdbcDatabase:
    """Runs the statements of `first`, then takes away all else. Closes it if that fails.

    Each warehouse has an instance of its own, so one file may be open in several zones.
    """
    # The default is beside the user's file, where two processes would collide.
    spill = Path(tempfile.gettempdir(), f"sqlassay-spill-{secrets.token_hex(8)}")
    script = _LOCK_DOWN.format(spill=sql_string(spill), zone=time_zone)
    try:
        with ExitStack() as on_failure:
            on_failure.callback(database.close)
            with closing(AdbcConnection(database)) as connection:
                for statement in (*first, script):
                    adbc.run(connection, statement)
            on_failure.pop_all()
    except adbc.DRIVER_ERRORS as error:
        if "Unknown TimeZone" not in str(error):
            raise
        raise InvalidInput(
            f"DuckDB does not know the time zone {time_zone}. "
            "Upgrade DuckDB, or name another zone with the same rules."
        ) from error
    return database


def version_of(file: Path) -> Version:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_ctime_ns


def tidy_message(error: Exception) -> str:
    return " ".join(_EXCERPT.sub("", _DRIVER_PREFIX.sub("", str(error))).split())
