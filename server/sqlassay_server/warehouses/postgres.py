"""PostgreSQL, through ADBC."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import adbc_driver_postgresql
import pyarrow as pa
from adbc_driver_manager import AdbcConnection, AdbcDatabase

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.postgres_errors import explain_connect_error, explain_query_error
from sqlassay_server.warehouses.postgres_orphans import Orphans
from sqlassay_server.warehouses.postgres_session import (
    PostgresSession,
    describe_session,
    with_defaults,
)
from sqlassay_server.warehouses.schemas.from_postgres import read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.column import Fetch
from sqlassay_server.warehouses.values.from_postgres import AS_JSON, AS_TEXT, FETCHES
from sqlassay_server.warehouses.warehouse import Deadline, OnSpill, Warehouse
from sqlassay_server.warehouses.watchdog import Ending, Watchdog

_BATCH_SIZE = {adbc_driver_postgresql.StatementOptions.BATCH_SIZE_HINT_BYTES.value: str(2**18)}
# Else each connection begins by reading every column and type of the catalogue. A type that the
# driver then does not know is looked up when a result has it.
BUILTIN_TYPES = {"adbc.postgresql.type_resolver_mode": "builtin"}
_UNNAMED_TYPE = re.compile(r"unnamed<oid:(\d+)>")
_BEGIN_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A table that was created or truncated after a snapshot began looks empty to it. Of those that
# this transaction has read, these are the ones whose file the snapshot's catalogue does not know.
_REBUILT_TABLES = """
SELECT held.relation::regclass::text AS name
FROM pg_catalog.pg_locks held LEFT JOIN pg_catalog.pg_class seen ON seen.oid = held.relation
WHERE held.pid = pg_catalog.pg_backend_pid() AND held.relation >= 16384
  AND (seen.oid IS NULL OR seen.relfilenode <> pg_catalog.pg_relation_filenode(held.relation))
"""
# Advisory locks outlive a rollback.
_END = "ROLLBACK; SELECT pg_catalog.pg_advisory_unlock_all()"


class PostgresWarehouse(Warehouse):
    dialect = "postgres"
    has_snapshots = True

    def __init__(self, uri: str, time_zone: str = "") -> None:
        self._uri, self._wanted_zone = uri, time_zone
        self._shares_snapshot = self._in_transaction = False
        # Since the snapshot began. After a lost connection, a second one sees other data.
        self._transactions = 0
        self._database: AdbcDatabase | None = None
        self._connection: AdbcConnection | None = None
        self._session, self._orphans = PostgresSession(), Orphans()
        self._watchdog = Watchdog()
        self._ending: Ending | None = None
        self._connect()

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        collector = Collector(limits, on_spill)
        with collector, self._transaction(limits.seconds) as (connection, deadline):
            with self._ended_with_process(connection):
                # Describing it takes its locks, and a wait for another's is not the query's time.
                with self.waiting():
                    schema = _describe(connection, statement)
                deadline.restart()
                _read(connection, statement, schema, collector, deadline)
            if collector.is_cut:
                # A cancel can land late, on the next query, so that one gets a new connection.
                self.close()
        return collector.table()

    def schema(self) -> Schema:
        with (
            self._transaction(Limits().seconds) as (connection, _),
            self._ended_with_process(connection),
        ):
            return read_schema(connection)

    def warnings(self) -> list[str]:
        return list(self._session.warnings)

    def begin_snapshot(self) -> None:
        self._shares_snapshot, self._transactions = True, 0

    def end_snapshot(self) -> bool:
        """Raises DatabaseUnreachable if the snapshot showed a rebuilt table as empty."""
        self._shares_snapshot = False
        if not (self._connection and self._in_transaction):
            return False
        with self.waiting():
            try:
                rebuilt = adbc.rows_of(self._connection, _REBUILT_TABLES)
            except adbc.DRIVER_ERRORS:
                self._end()
                return False
            self._end()
        if rebuilt:
            raise DatabaseUnreachable(
                f"{rebuilt[0]['name']} was rebuilt while the queries ran. Retry when it is done."
            )
        return self._transactions == 1

    def close(self) -> None:
        for handle in (self._connection, self._database):
            if handle:
                handle.close()
        self._connection = self._database = None
        self._in_transaction = False
        self._watchdog.dismiss()

    def _connect(self) -> AdbcConnection:
        uri = with_defaults(self._uri)
        new_database = partial(adbc_driver_postgresql.connect, uri, BUILTIN_TYPES)
        try:
            self._database = new_database()
            self._connection = AdbcConnection(self._database)
            # Outside a transaction, a pooler may prepare a statement and run it on another server.
            adbc.run(self._connection, "BEGIN READ ONLY")
            self._session = describe_session(self._connection, self._wanted_zone)
            adbc.run(self._connection, "ROLLBACK")
            self._orphans = Orphans.on(self._connection, new_database)
        except adbc.DRIVER_ERRORS as error:
            is_redshift = self._connection is not None and _is_redshift(self._connection)
            self.close()
            # The driver's own error may quote the password.
            raise explain_connect_error(error, self._uri, is_redshift=is_redshift) from None
        except InvalidInput:
            self.close()
            raise
        self.time_zone = self._session.time_zone
        return self._connection

    @contextmanager
    def _ended_with_process(self, connection: AdbcConnection) -> Iterator[None]:
        with cancelled_on_leaving(connection.cancel), self._watchdog.armed(self._ending):
            yield

    @contextmanager
    def _transaction(self, seconds: float) -> Iterator[tuple[AdbcConnection, Deadline]]:
        # A pooler holds BEGIN back until it has a connection to the server.
        with self.waiting():
            connection = self._begin(seconds)
        deadline = Deadline(seconds)
        try:
            yield connection, deadline
        except adbc.DRIVER_ERRORS as error:
            timeout = deadline.error() if deadline.has_passed() else None
            is_connected = self._end(only_query=self._shares_snapshot)
            raise explain_query_error(error, timeout, is_connected=is_connected) from error
        except BaseException:
            # Rows may still be on their way.
            self.close()
            raise
        if not self._shares_snapshot:
            self._end()

    def _begin(self, seconds: float) -> AdbcConnection:
        if self._connection:
            # The server may have dropped a connection that was idle.
            with suppress(*adbc.DRIVER_ERRORS):
                return self._begin_on(self._connection, seconds)
            self.close()
        try:
            return self._begin_on(self._connect(), seconds)
        except adbc.DRIVER_ERRORS as error:
            self.close()
            raise explain_connect_error(error, self._uri) from None

    def _begin_on(self, connection: AdbcConnection, seconds: float) -> AdbcConnection:
        statements = [*self._session.local_settings(seconds), *self._orphans.statements]
        if self._shares_snapshot:
            statements.append("SAVEPOINT query")
        if not self._in_transaction:
            statements.insert(0, _BEGIN_SNAPSHOT if self._shares_snapshot else "BEGIN READ ONLY")
            self._transactions += 1
        adbc.run(connection, "; ".join(statements))
        if not self._in_transaction:
            self._ending = self._orphans.ending(connection)
        self._in_transaction = True
        return connection

    def _end(self, *, only_query: bool = False) -> bool:
        """Rolls back, and tells whether the connection is still there."""
        if self._connection:
            try:
                adbc.run(self._connection, "ROLLBACK TO query" if only_query else _END)
                self._in_transaction = only_query
            except adbc.DRIVER_ERRORS:
                self.close()
        return self._connection is not None


def _is_redshift(connection: AdbcConnection) -> bool:
    """Tells it behind a tunnel or another name. It has no COPY to a client."""
    with suppress(*adbc.DRIVER_ERRORS):
        adbc.run(connection, "ROLLBACK")
        with adbc.statement_for(connection, "SELECT version()") as statement:
            statement.set_options(
                **{adbc_driver_postgresql.StatementOptions.USE_COPY.value: "false"}
            )
            with adbc.reader_of(statement) as reader:
                return "Redshift" in str(reader.read_all().to_pylist())
    return False


def _describe(connection: AdbcConnection, sql: str) -> pa.Schema:
    """The server parses it without running it, and refuses all but one whole statement."""
    with adbc.statement_for(connection, sql) as statement:
        handle: Any = statement.execute_schema()
        schema = pa.schema(handle)
    if not schema.names:
        raise InvalidSql("Only a query that returns columns may run.")
    return schema


def _fetch_for(connection: AdbcConnection, field: "pa.Field[pa.DataType]") -> Fetch:
    name = (field.metadata or {}).get(b"POSTGRESQL:type", b"").decode()
    if name in FETCHES:
        return FETCHES[name]
    if unnamed := _UNNAMED_TYPE.fullmatch(name):
        found = adbc.rows_of(
            connection,
            "SELECT typname::text AS name, typcategory IN ('A', 'C') AS is_nested "
            f"FROM pg_catalog.pg_type WHERE oid = {unnamed[1]}",
        )[0]
        return FETCHES.get(found["name"], AS_JSON if found["is_nested"] else AS_TEXT)
    return AS_JSON if pa.types.is_nested(field.type) else AS_TEXT


def _wrapped(sql: str, fetches: list[Fetch]) -> str:
    """Nothing but a SELECT can be a subquery, and its rows keep their order."""
    names = [f"c{index}" for index in range(len(fetches))]
    columns = (how.expression.format(name) for how, name in zip(fetches, names, strict=True))
    return f"SELECT {', '.join(columns)} FROM ({sql}\n) AS result({', '.join(names)})"


def _read(
    connection: AdbcConnection,
    sql: str,
    schema: pa.Schema,
    collector: Collector,
    deadline: Deadline,
) -> None:
    fetches = [_fetch_for(connection, field) for field in schema]
    with adbc.statement_for(connection, _wrapped(sql, fetches)) as statement:
        statement.set_options(**_BATCH_SIZE)
        with adbc.reader_of(statement) as reader:
            adbc.collect(reader, schema.names, [how.clean for how in fetches], collector, deadline)
            if collector.is_cut:
                # Without it, a query that is slow to send its next row would run to its deadline.
                with suppress(*adbc.DRIVER_ERRORS):
                    connection.cancel()
