"""Amazon Redshift, through AWS's connector."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

import redshift_connector

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.warehouses.address import Address, parse_address
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.raw_rows import RawRow, collect_raw
from sqlassay_server.warehouses.remote import CONNECT_SECONDS, SCHEMA_SECONDS, RemoteWarehouse
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.from_redshift import cleaner_for
from sqlassay_server.warehouses.values.text import decode
from sqlassay_server.warehouses.warehouse import Deadline

_FORM = "redshift://user:${PASSWORD}@host:5439/database"
_SSL_MODES = ("verify-full", "verify-ca", "disable")
# A cluster of one node gives no more at a time.
_ROWS_PER_FETCH = 1000
# Unlike information_schema, it has external tables and late-binding views.
_COLUMNS = """
SELECT table_catalog, table_schema, table_name, column_name, data_type, is_nullable, remarks
FROM svv_columns
WHERE table_schema <> 'information_schema' AND LEFT(table_schema, 3) <> 'pg_'
ORDER BY ordinal_position"""


class RedshiftWarehouse(RemoteWarehouse):
    dialect = "redshift"
    title = "Redshift"
    # A message that was broken off fails as it is unpacked.
    driver_errors = (redshift_connector.Error, OSError, struct.error)
    _connection: Any = None
    _time_limit = 0.0

    def __init__(self, uri: str, time_zone: str) -> None:
        self._address = address = parse_address(uri)
        address.allow_only("sslmode")
        address.check(address.user and address.host and len(address.path) == 1, _FORM)
        if address.parameters.get("sslmode", _SSL_MODES[0]) not in _SSL_MODES:
            raise InvalidInput(f"`sslmode` must be one of {', '.join(_SSL_MODES)}.")
        super().__init__(uri, time_zone)

    def _open(self) -> None:
        self._connection = _connect(self._address)
        self._send("SET datestyle TO 'ISO'")
        self._send("SET extra_float_digits TO 2")
        [[pid]] = self._send("SELECT pg_backend_pid()").fetchall()
        self._end_session = partial(_terminate, self._address, int(pid))

    def _release(self) -> None:
        if self._connection:
            with suppress(*self.driver_errors):
                self._connection.close()
        self._connection, self._time_limit = None, 0.0

    def _set_zone(self) -> None:
        if self._wanted_zone:
            self._send(self._record.zone.set.format(self._wanted_zone))

    def _prepare(self, seconds: float) -> None:
        if seconds != self._time_limit:
            self._send(f"SET statement_timeout TO {Deadline(seconds).milliseconds_left()}")
            self._time_limit = seconds

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        with (
            cancelled_on_leaving(self._end_session),
            self._watchdog.armed(self._end_session),
            self._read_only(deadline),
        ):
            # Without a cursor, the connector would hold the whole result.
            self._send(f"DECLARE answer CURSOR FOR {statement}", deadline)
            fetch = f"FETCH FORWARD {_ROWS_PER_FETCH} FROM answer"
            first = self._send(fetch, deadline)

            def rows() -> Iterator[RawRow]:
                yield from (page := first.fetchall())
                while len(page) == _ROWS_PER_FETCH:
                    yield from (page := self._send(fetch, deadline).fetchall())

            names = [column[0] for column in first.description]
            cleaners = [cleaner_for(column[1]) for column in first.description]
            collect_raw(rows(), names, cleaners, collector, deadline)

    @contextmanager
    def _read_only(self, deadline: Deadline) -> Iterator[None]:
        self._send("BEGIN READ ONLY", deadline)
        try:
            yield
        finally:
            with self.waiting():
                try:
                    if deadline.has_passed():
                        # The server's limit is for each FETCH, and not for them all.
                        self.close()
                        self._end_session()
                    else:
                        self._send("ROLLBACK")
                except self.driver_errors:
                    self.close()

    def _send(self, statement: str, deadline: Deadline | None = None) -> Any:
        if not self._connection:
            raise redshift_connector.InterfaceError("The connection is closed")
        # The connector's own timeout cannot be changed once it has connected.
        wait = deadline.milliseconds_left() / 1000 if deadline else CONNECT_SECONDS
        self._connection._usock.settimeout(wait)
        return self._connection.cursor().execute(statement)

    def _read_schema(self) -> Schema:
        [[current]] = self._send("SELECT current_schema()").fetchall()
        rows = []
        for row in self._send(_COLUMNS, Deadline(SCHEMA_SECONDS)).fetchall():
            catalog, schema, table, name, type_, nullable, comment = (decode(c or b"") for c in row)
            written = written_path([schema] * (row[1] != current) + [table], self.dialect)
            column = SchemaColumn(name, type_, nullable.upper() != "NO", comment=comment)
            rows.append(ListedColumn(written, "", column, (catalog, schema, table)))
        return build_schema(self.dialect, rows)

    def _fault(self, error: Exception) -> Fault:
        if not (state := _fields(error).get("C")):
            return Fault.OUTAGE
        return fault_of(self.dialect, "", state=state) or Fault.UNCLEAR

    def _message(self, error: Exception) -> str:
        return _fields(error).get("M") or ": ".join(map(str, error.args))


def _fields(error: Exception) -> dict[str, str]:
    """Those of the server's own error, by their letters in the protocol."""
    return error.args[0] if error.args and isinstance(error.args[0], dict) else {}


def _connect(address: Address) -> Any:
    host, _, port = address.host.partition(":")
    mode = address.parameters.get("sslmode", _SSL_MODES[0])
    connection = redshift_connector.connect(
        host=host,
        port=int(port or 5439),
        database=address.path[0],
        user=address.user,
        password=address.password,
        ssl=mode != "disable",
        sslmode=None if mode == "disable" else mode,
        timeout=CONNECT_SECONDS,
        application_name="sqlassay",
        # A FETCH that was kept would be read with the columns of an earlier query.
        max_prepared_statements=0,
    )
    connection.autocommit = True
    # Every value stays the text that was sent. The connector's own conversions turn dates out
    # of range into the first or the last, and fail on bytes that are not UTF-8.
    connection.redshift_types = defaultdict(lambda: (0, _as_sent))
    return connection


def _as_sent(message: bytes, start: int, length: int) -> bytes:
    return message[start : start + length]


def _terminate(address: Address, pid: int) -> None:
    """A cancel may not reach a query in a transaction. Every user may end their own sessions."""
    with closing(_connect(address)) as connection:
        connection.cursor().execute(f"SELECT pg_terminate_backend({pid})")
