"""Any server that an ADBC driver reaches."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import pyarrow as pa
from adbc_driver_manager import AdbcConnection, AdbcDatabase

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.schema import Schema
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.adbc_loading import reasons_for_not_loading
from sqlassay_server.warehouses.faults import Fault, fault_of_adbc
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.remote import RemoteWarehouse
from sqlassay_server.warehouses.schemas.from_adbc import read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.watchdog import Ending

_STATUS_PREFIX = re.compile(r"\A[A-Z_]+: (\[\w+\] )?(\d{6} \(\w{5}\): (?=\d{6}))?")
_DETAILS = re.compile(r"\. (SQLSTATE|Vendor code|Details?): .*", re.DOTALL)


class AdbcWarehouse(RemoteWarehouse):
    # As in adbc://NAME.
    _driver: str
    driver_errors = adbc.DRIVER_ERRORS
    # A URI may only claim its dialect, and a driver may change what the engine sends.
    has_known_types = False
    _database: AdbcDatabase | None = None
    _connection: AdbcConnection | None = None
    _time_limit = 0.0
    # It can be pickled, for the watchdog.
    _new_database: Callable[[], AdbcDatabase]
    # How the next query is ended if this process is killed, where a way is known.
    _ending: Ending | None = None

    def _load(self) -> AdbcDatabase:
        with reasons_for_not_loading(self._driver):
            return self._new_database()

    def _settings(self, seconds: float) -> Sequence[str]:
        """Statements that guard the session, and have the server itself end a longer query."""
        return ()

    def _open(self) -> None:
        self._database = self._load()
        self._connection = AdbcConnection(self._database)

    def _release(self) -> None:
        for handle in (self._connection, self._database):
            with suppress(RuntimeError, *adbc.DRIVER_ERRORS):
                if handle:
                    handle.close()
        self._connection, self._database, self._time_limit = None, None, 0.0
        self._ending = None

    def _prepare(self, seconds: float) -> None:
        if seconds != self._time_limit:
            self._send(*self._settings(seconds))
            self._time_limit = seconds

    def _set_zone(self) -> None:
        self._put_in_zone(self._wanted_zone)

    def _put_in_zone(self, zone: str) -> None:
        sql = self._record.zone
        if zone and sql.set:
            self._send(sql.set.format(sql.utc if zone == UTC_ZONE else zone))

    def _send(self, *statements: str) -> None:
        assert self._connection
        for statement in statements:
            adbc.run(self._connection, statement)

    def _corrected(self, reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
        """A result without what its driver is known to get wrong."""
        return reader

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        try:
            self._read(statement, collector, deadline)
        finally:
            if collector.is_cut or deadline.has_passed():
                # A cancel could land late, on the next query, which behind a pooler is another's.
                self.close()
        # A stream that was cancelled may end as if it were whole.
        if deadline.has_passed() and not collector.is_cut:
            raise deadline.error()

    def _read(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        connection = self._connection
        assert connection
        with (
            adbc.statement_for(connection, statement) as query,
            # Some drivers heed only the one, and some only the other.
            cancelled_on_leaving(connection.cancel, query.cancel),
            self._watchdog.armed(self._ending),
            adbc.cancelled_at(deadline, connection),
            adbc.cancelled_at(deadline, query),
            adbc.reader_of(query) as reader,
        ):
            adbc.collect_any(self._corrected(reader), collector, deadline)
            if collector.is_cut:
                with suppress(*adbc.DRIVER_ERRORS):
                    query.cancel()

    def _read_schema(self) -> Schema:
        assert self._connection
        return read_schema(self._connection, self.dialect)

    def _fault(self, error: Exception) -> Fault:
        return fault_of_adbc(self._driver, self.dialect, error)

    def _message(self, error: Exception) -> str:
        return _DETAILS.sub("", _STATUS_PREFIX.sub("", str(error)))
