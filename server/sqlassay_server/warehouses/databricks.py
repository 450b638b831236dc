"""A Databricks SQL warehouse, through Databricks' connector."""

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import pyarrow as pa
from databricks import sql as connector
from databricks.sql.exc import Error, RequestError, ServerOperationError
from thrift.Thrift import TException
from urllib3.exceptions import HTTPError

from sqlassay_server.model.errors import DatabaseUnreachable
from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.address import Address, parse_address
from sqlassay_server.warehouses.databricks_login import Tokens, tokens_for
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.remote import RemoteWarehouse, Value
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline

_FORM = "databricks://token:${DATABRICKS_TOKEN}@host/sql/1.0/warehouses/ID?catalog=NAME&schema=NAME"
_LONGEST_TIMEOUT = 172_800
_ROWS_PER_FETCH = 10_000
_SECONDS_BETWEEN_POLLS = 0.1
_TOKEN_REFUSED = "it refused the token, with HTTP"
_STACK = re.compile(r"\n\s*(== SQL|at org\.|JVM stacktrace).*", re.DOTALL)


class DatabricksWarehouse(RemoteWarehouse):
    dialect = "databricks"
    title = "Databricks"
    has_hive_rules = True
    driver_errors = (Error, TException, HTTPError, OSError, pa.ArrowException)
    _connection: Any = None
    _time_limit = 0

    def __init__(self, uri: str, time_zone: str) -> None:
        self._address = address = parse_address(uri)
        address.allow_only("catalog", "schema", "ca_file", "client_id", "client_secret")
        address.check(address.host and address.path, _FORM)
        self._tokens = tokens_for(address)
        if "ca_file" in address.parameters:
            address.file("ca_file")
        super().__init__(uri, time_zone)

    def _open(self) -> None:
        self._connection = _connect(self._address, self._tokens, self._wanted_zone)

    def _connect(self) -> None:
        self._renewing(super()._connect)

    def _attempt(self, work: Callable[[Deadline], Value], seconds: float) -> Value:
        return self._renewing(partial(super()._attempt, work, seconds))

    def _renewing(self, step: Callable[[], Value]) -> Value:
        """Takes a step, and once more with a new token if the server turned down the last."""
        try:
            return step()
        except DatabaseUnreachable as error:
            if not (self._tokens and _TOKEN_REFUSED in str(error)):
                raise
            self._tokens.drop()
        return step()

    def _release(self) -> None:
        if self._connection:
            with suppress(*self.driver_errors):
                self._connection.close()
        self._connection, self._time_limit = None, 0

    def _prepare(self, seconds: float) -> None:
        # The server's own limit holds even if nobody is left to cancel.
        if (limit := min(math.ceil(seconds), _LONGEST_TIMEOUT)) != self._time_limit:
            with self._cursor() as cursor:
                cursor.execute(f"SET STATEMENT_TIMEOUT = {limit}")
            self._time_limit = limit

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        with self._cursor() as cursor:
            with cancelled_on_leaving(deadline.expire):
                cursor.execute_async(statement)
                with self._watchdog.armed(
                    partial(_cancel, self._address, cursor.active_command_id)
                ):
                    self._await(cursor, deadline)
            cursor.get_async_execution_result()
            names, types = zip(*(column[:2] for column in cursor.description), strict=True)
            json = [place for place, name in enumerate(types) if name == "variant"]
            adbc.collect_any(adbc.reader_over(_batches(cursor), names), collector, deadline, json)

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        cursor = self._connection.cursor()
        try:
            yield cursor
        finally:
            with suppress(*self.driver_errors):
                cursor.close()

    def _await(self, cursor: Any, deadline: Deadline) -> None:
        while (state := cursor.get_query_state().name) in ("PENDING", "RUNNING"):
            if deadline.has_passed():
                cursor.cancel()
                if state == "RUNNING":
                    raise deadline.error()
                raise DatabaseUnreachable(
                    "Databricks did not start the query within its time limit. "
                    "Retry when the warehouse is running and less busy."
                )
            time.sleep(_SECONDS_BETWEEN_POLLS)

    def _read_schema(self) -> Schema:
        with self._cursor() as cursor:
            catalog, current = cursor.execute(
                "SELECT current_catalog(), current_schema()"
            ).fetchone()
            found = cursor.columns(catalog_name=catalog).fetchall_arrow().to_pylist()
        rows = []
        for row in sorted(found, key=lambda row: row["ORDINAL_POSITION"]):
            if (schema := row["TABLE_SCHEM"]) != "information_schema":
                path = [schema] * (schema != current) + [row["TABLE_NAME"]]
                column = SchemaColumn(
                    row["COLUMN_NAME"],
                    row["TYPE_NAME"],
                    nullable=row["NULLABLE"] != 0,
                    comment=row["REMARKS"] or "",
                )
                whole = catalog, schema, row["TABLE_NAME"]
                rows.append(ListedColumn(written_path(path, self.dialect), "", column, whole))
        return build_schema(self.dialect, rows)

    def _fault(self, error: Exception) -> Fault:
        if isinstance(error, RequestError):
            return Fault.OUTAGE
        if fault := fault_of(self.dialect, self._message(error)):
            return fault
        # Without a SQLSTATE it is a lost executor, the storage, or a session that has ended.
        is_query = isinstance(error, ServerOperationError) and "AnalysisException" in str(
            error.context
        )
        return Fault.QUERY if is_query else Fault.OUTAGE

    def _message(self, error: Exception) -> str:
        # The connector's own __str__ fails where the server gave no message.
        text = (error.message or "") if isinstance(error, Error) else str(error)
        status = error.context.get("http-code") if isinstance(error, RequestError) else None
        if status in (401, 403):
            text = f"{_TOKEN_REFUSED} {status}. {text}"
        return _STACK.sub("", self._tokens.blanked(text) if self._tokens else text)


def _connect(address: Address, tokens: Tokens | None, time_zone: str = "") -> Any:
    if tokens:
        # Here a failed login is told in its own words, which the connector would bury.
        tokens.headers()
    host, _, port = address.host.partition(":")
    return connector.connect(
        host,
        "/".join(address.path),
        address.password or None,
        credentials_provider=tokens and (lambda: tokens.headers),
        catalog=address.parameters.get("catalog"),
        schema=address.parameters.get("schema"),
        session_configuration={"TIMEZONE": time_zone} if time_zone else None,
        enable_telemetry=False,
        _port=int(port or 443),
        _tls_trusted_ca_file=address.parameters.get("ca_file"),
        # By default it would go on retrying for a quarter of an hour.
        _socket_timeout=20,
        _retry_stop_after_attempts_count=3,
        _retry_stop_after_attempts_duration=20,
    )


def _cancel(address: Address, command_id: object) -> None:
    with _connect(address, tokens_for(address)) as connection, connection.cursor() as cursor:
        cursor.active_command_id = command_id
        cursor.cancel()


def _batches(cursor: Any) -> Iterator[pa.RecordBatch]:
    while (table := cursor.fetchmany_arrow(_ROWS_PER_FETCH)).num_rows:
        yield from table.to_batches()
