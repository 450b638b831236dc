"""Any installed ADBC driver, by its name, or by the scheme of a mysql:// or trino:// URI."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, cast
from urllib.parse import unquote

import pyarrow as pa
from adbc_driver_manager import AdbcDatabase, AdbcInfoCode

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.loading import BrokenDriver
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.clickhouse import CLICKHOUSE
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.address import parse_address
from sqlassay_server.warehouses.engines import dialect_of
from sqlassay_server.warehouses.postgres_orphans import Orphans
from sqlassay_server.warehouses.remote import guard_statements
from sqlassay_server.warehouses.remote_adbc import AdbcWarehouse
from sqlassay_server.warehouses.snowflake_session import SnowflakeSession
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline, Warehouse
from sqlassay_server.warehouses.zones import process_in, zone_in

_FORM = "adbc://DRIVER?dialect=NAME&uri=..., where DRIVER is a name such as sqlite, not a path"
# They run in this process, whose host's zone is not the database's.
_EMBEDDED_DRIVERS = ("duckdb", "sqlite")


class NamedDriverWarehouse(AdbcWarehouse):
    def __init__(self, uri: str, time_zone: str) -> None:
        self.dialect = dialect_of(uri)
        address = parse_address(uri)
        if address.scheme == "adbc":
            self._driver = address.host
            self._options = {k: v for k, v in address.parameters.items() if k != "dialect"}
            is_bare = not (address.user or address.path or "driver" in self._options)
            address.check(is_bare and re.fullmatch(r"[A-Za-z0-9_]+", self._driver), _FORM)
        else:
            address.check(address.host, f"{address.scheme}://user:password@host:port/database")
            self._driver, self._options = address.scheme, {"uri": uri}
        self.title = f"the {self._driver} database"
        self._new_database = partial(AdbcDatabase, **_library(self._driver) | self._options)
        super().__init__(uri, time_zone or (UTC_ZONE if self._driver in _EMBEDDED_DRIVERS else ""))

    def name_of_driver(self) -> str:
        """What the driver calls itself, if it says."""
        assert self._connection
        with suppress(*adbc.DRIVER_ERRORS):
            stream = self._connection.get_info([AdbcInfoCode.DRIVER_NAME])
            with pa.RecordBatchReader.from_stream(stream) as reader:
                return " ".join(map(str, reader.read_all()["info_value"].to_pylist()))
        return ""

    def _settings(self, seconds: float) -> Sequence[str]:
        version = ""
        if self._record.guards.by_version:
            assert self._connection
            version = str(adbc.rows_of(self._connection, "SELECT VERSION() AS version"))
        return guard_statements(self._record.guards, seconds, version)

    def _set_zone(self) -> None:
        sql, uri = self._record.zone, unquote(self._options.get("uri", ""))
        written = sql.uri_parameter and re.search(f"[?&]{sql.uri_parameter}=([^&]*)", uri)
        if zone := self._wanted_zone or (written and zone_in({"name": written[1].strip("'")})):
            self._put_in_zone(zone)
        elif sql.reset and self._driver == "mysql":
            # That driver puts every session in UTC, whatever the server and the URI say.
            self._send(sql.reset)

    def _corrected(self, reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
        """MySQL sends a TIMESTAMP as the session's clock shows it. Its driver calls that UTC."""
        if self._driver != "mysql" or self.time_zone == UTC_ZONE:
            return reader
        schema = pa.schema(
            field.with_type(pa.timestamp(field.type.unit))
            if pa.types.is_timestamp(field.type)
            else field
            for field in reader.schema
        )
        return cast(pa.RecordBatchReader, _Relabelled(reader, schema))


class _SqliteDriver(NamedDriverWarehouse):
    """Its zone is that of this process."""

    def _read_zone(self) -> None:
        self.time_zone, self._knows_its_zone = self._wanted_zone, True

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        with process_in(self.time_zone):
            super()._run(statement, collector, deadline)


class _SnowflakeDriver(SnowflakeSession, NamedDriverWarehouse):
    pass


class _TransactionPerQuery(NamedDriverWarehouse):
    """Sets nothing beyond a query's transaction, whose BEGIN a pooler makes wait."""

    _orphans = Orphans()

    def _open(self) -> None:
        super()._open()
        assert self._connection
        self._orphans = Orphans.on(self._connection, self._new_database)

    def _prepare(self, seconds: float) -> None:
        assert self._connection
        self._send(*self._settings(seconds), *self._orphans.statements)
        self._ending = self._orphans.ending(self._connection)
        # The rollback undoes it.
        self._put_in_zone(self._wanted_zone)

    def _set_zone(self) -> None:
        """`_prepare` does."""

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        with self._rolled_back():
            super()._run(statement, collector, deadline)

    def _read_schema(self) -> Schema:
        with self._rolled_back():
            return super()._read_schema()

    @contextmanager
    def _rolled_back(self) -> Iterator[None]:
        try:
            yield
        finally:
            try:
                if self._connection:
                    self._send("ROLLBACK")
            except adbc.DRIVER_ERRORS:
                self.close()


class _Relabelled(NamedTuple):
    """A reader with other types. pyarrow's own would drop the SQLSTATE of a late error."""

    source: pa.RecordBatchReader
    schema: pa.Schema

    def read_next_batch(self) -> pa.RecordBatch:
        return pa.RecordBatch.from_arrays(self.source.read_next_batch().columns, schema=self.schema)


def connect(uri: str, time_zone: str) -> Warehouse:
    driver = parse_address(uri).host if uri.startswith("adbc:") else ""
    if driver == "sqlite":
        return _SqliteDriver(uri, time_zone)
    if driver == "snowflake":
        return _SnowflakeDriver(uri, time_zone)
    if driver and dialect_named(dialect_of(uri)) is CLICKHOUSE:
        return _connect_to_clickhouse(driver, uri, time_zone)
    if dialect_named(dialect_of(uri)).guards.are_per_query:
        return _TransactionPerQuery(uri, time_zone)
    return NamedDriverWarehouse(uri, time_zone)


def _connect_to_clickhouse(driver: str, uri: str, time_zone: str) -> Warehouse:
    """A manifest may give its two drivers any name."""
    # Only now, since they build on this module.
    from sqlassay_server.warehouses.chdb import ChdbWarehouse, is_for_chdb
    from sqlassay_server.warehouses.clickhouse import ClickHouseWarehouse

    if driver != "clickhouse" and not is_for_chdb(uri):
        other = NamedDriverWarehouse(uri, time_zone)
        if not (own := re.search("chdb|clickhouse", other.name_of_driver().lower())):
            return other
        other.close()
        driver = own[0]
    is_chdb = driver == "chdb" or is_for_chdb(uri)
    return (ChdbWarehouse if is_chdb else ClickHouseWarehouse)(uri, time_zone)


def _library(driver: str) -> dict[str, str]:
    """A wheel's library if there is one. Else the driver manager looks for a manifest."""
    package = f"adbc_driver_{driver}"
    try:
        module = import_module(package) if find_spec(package) else None
    except Exception as error:
        raise BrokenDriver(f"The ADBC driver {driver}", str(error)) from None
    locate = getattr(module, "_driver_path", None) or getattr(module, "driver_path", None)
    library = {"driver": str(locate()) if locate else driver}
    # The driver manager cannot guess these two, and chDB's manifest need not name it.
    is_unusual = driver == "chdb" or (locate and driver == "duckdb")
    return library | {"entrypoint": f"{driver}_adbc_init"} if is_unusual else library
