"""Trino, through its Python client."""

import ssl
from collections.abc import Iterator
from http.client import BadStatusLine
from itertools import chain
from typing import Any

import pyarrow as pa
from trino.exceptions import TrinoQueryError

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidSql, QueryTimeout
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql.text.names import quoted_name
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.remote import CONNECT_SECONDS, SCHEMA_SECONDS, RemoteWarehouse
from sqlassay_server.warehouses.schemas.from_trino import read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.trino_login import login_of
from sqlassay_server.warehouses.trino_session import CLIENT_ERRORS, TrinoSession
from sqlassay_server.warehouses.values.from_trino import Pages, UnsureInstant, in_utc
from sqlassay_server.warehouses.warehouse import Deadline, OnSpill

_TIME_LIMIT = "query_max_execution_time"
_UNLIMITED = (
    f"This user may not set {_TIME_LIMIT}, so only a cancel ends a slow query. "
    "Allow it in Trino's access control."
)
_UNVERIFIED = "Trino's certificate is not checked. Replace SSLVerification with SSLCertPath."
_FAULTS = {"USER_ERROR": Fault.QUERY, "EXTERNAL": Fault.OUTAGE}


class TrinoWarehouse(RemoteWarehouse):
    dialect = "trino"
    title = "Trino"
    driver_errors = CLIENT_ERRORS
    _session: TrinoSession | None = None

    def __init__(self, uri: str, time_zone: str) -> None:
        self._login = login_of(uri)
        self._may_limit_time = True
        self._is_in_snapshot = self._keeps_transaction = self._is_wrapped = False
        # Those of the last result, as Trino describes them.
        self._columns: list[Any] = []
        super().__init__(uri, time_zone)

    def begin_snapshot(self) -> None:
        self._is_in_snapshot = True

    def end_snapshot(self) -> bool:
        """A transaction holds an Iceberg table still, but most connectors' not."""
        self._is_in_snapshot = self._keeps_transaction = False
        return False

    def warnings(self) -> list[str]:
        gate, *others = super().warnings()
        applies = {
            gate: self._login.is_off("transactions"),
            _UNLIMITED: not self._may_limit_time,
            _UNVERIFIED: self._login.is_off("SSLVerification"),
        }
        return [*filter(applies.get, applies), *others]

    def _open(self) -> None:
        # Not `self.waiting` itself, which is set later.
        self._session = TrinoSession(
            self._login, self._wanted_zone, self._watchdog, lambda: self.waiting()
        )
        self._may_limit_time, deadline = True, Deadline(CONNECT_SECONDS)
        try:
            self._session.rows("SELECT 1", deadline, self._properties(deadline))
        except TrinoQueryError as error:
            if error.error_name != "PERMISSION_DENIED" or _TIME_LIMIT not in error.message:
                raise
            self._may_limit_time = False

    def _release(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()

    def _prepare(self, seconds: float) -> None:
        assert self._session
        is_kept = self._keeps_transaction and self._session.has_sound_transaction
        if not (is_kept or self._login.is_off("transactions")):
            self._session.begin()
        self._keeps_transaction = self._is_in_snapshot

    def _properties(self, deadline: Deadline) -> dict[str, str]:
        # It holds even if nobody is left to cancel, and does not count time in the queue.
        limit = {_TIME_LIMIT: f"{min(deadline.seconds + 1, 1e7):.3f}s"}
        # Otherwise Trino drops the ORDER BY of a subquery.
        order = {"skip_redundant_sort": "false"}
        return (limit if self._may_limit_time else {}) | (order if self._is_wrapped else {})

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        try:
            return super()._execute(statement, limits, on_spill)
        except UnsureInstant as unsure:
            sent = str(unsure)
        try:
            self._is_wrapped = True
            return super()._execute(self._in_utc(statement), limits, on_spill)
        except QueryTimeout:
            raise
        except (UnsureInstant, InvalidSql) as error:
            cause = f" ({error})" if isinstance(error, InvalidSql) else ""
            raise DatabaseUnreachable(
                f"Trino sent the time {sent}, which does not tell one instant, and could not send "
                f"it in UTC{cause}. Select it AT TIME ZONE 'UTC', or label this answer yourself."
            ) from None
        finally:
            self._is_wrapped = False

    def _in_utc(self, statement: str) -> str:
        names = [f"c{place}" for place in range(len(self._columns))]
        items = (
            f"{in_utc(name, column['typeSignature'])} AS {quoted_name(column['name'], 'trino')}"
            for name, column in zip(names, self._columns, strict=True)
        )
        return f"SELECT {', '.join(items)} FROM ({statement}\n) AS t ({', '.join(names)})"

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        assert self._session
        with self._session.pages(statement, deadline, self._properties(deadline)) as pages:
            first = next((page for page in pages if page.columns), None)
            self._columns = first.columns if first else []
            form = Pages([column["typeSignature"] for column in self._columns])

            def batches() -> Iterator[pa.RecordBatch]:
                for page in chain([first] if first else [], pages):
                    if page.rows:
                        yield form.batch(page.rows)

            names = [column["name"] for column in self._columns]
            reader = pa.RecordBatchReader.from_batches(form.schema, batches())
            adbc.collect(reader, names, form.cleaners, collector, deadline)

    def _read_schema(self) -> Schema:
        session, deadline = self._session, Deadline(SCHEMA_SECONDS)
        assert session
        return read_schema(
            lambda sql: session.rows(sql, deadline, self._properties(deadline)),
            self._login.catalog,
            self._login.schema,
        )

    def _fault(self, error: Exception) -> Fault:
        if not isinstance(error, TrinoQueryError):
            return Fault.OUTAGE
        if fault_of(self.dialect, error.message, error.error_code or 0) is Fault.OUTAGE:
            return Fault.OUTAGE
        return _FAULTS.get(error.error_type, Fault.UNCLEAR)

    def _message(self, error: Exception) -> str:
        if not isinstance(error, TrinoQueryError):
            return _innermost(error)
        if error.error_name == "UNKNOWN_TRANSACTION":
            return (
                "it lost the transaction. Behind a gateway to several clusters, "
                "add transactions=false to the URI"
            )
        return str(error.message)


def _innermost(error: BaseException) -> str:
    """`requests` wraps a refused connection or certificate in three more errors."""
    while isinstance(error, OSError) or type(error).__module__.startswith("urllib3"):
        if not (inner := error.__cause__ or error.__context__):
            break
        error = inner
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"{error}. For a private certificate authority, add SSLCertPath=FILE to the URI"
    if any(type(part) is BadStatusLine for part in error.args):
        return "its answer is not HTTP. If that port speaks HTTPS, remove SSL=false from the URI"
    if isinstance(error, ssl.SSLError):
        return f"{error}. If that port speaks plain HTTP, add SSL=false to the URI"
    return str(error)
