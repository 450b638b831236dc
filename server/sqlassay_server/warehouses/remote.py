"""What the servers with no read-only mode share: the strict gate, reconnecting, and the zone."""

import math
import secrets
import time
from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

from sqlassay_server.model.environment import without_secrets_of
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql, QueryTimeout
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql import check_fully_understood
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.record import Guards
from sqlassay_server.sql.text.tokens import backslash_escapes
from sqlassay_server.warehouses.faults import Fault
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline, OnSpill, Warehouse
from sqlassay_server.warehouses.watchdog import Watchdog
from sqlassay_server.warehouses.zones import keep_the_same_time, zone_in

Value = TypeVar("Value")

CONNECT_SECONDS = 40
SCHEMA_SECONDS = 240
_LONGEST_MESSAGE = 1000


def guard_statements(guards: Guards, seconds: float, version: str = "") -> list[str]:
    """A dialect's guards for a query with this time limit, on a server of this version."""
    limit = Deadline(seconds)
    own = [statement for word, statement in guards.by_version.items() if word in version]
    waits = {
        # Not what is left of it, for the server must never be the first to stop a query.
        "milliseconds": min(max(math.ceil(seconds * 1000), 1), 2**31 - 1),
        "lock_milliseconds": limit.milliseconds_for_locks(),
        "lock_seconds": max(limit.milliseconds_for_locks() // 1000, 1),
    }
    return [statement.format_map(waits) for statement in (*guards.statements, *own[:1])]


def new_mark() -> str:
    """A comment to start a query with, by which another session finds that query alone."""
    return f"/* sqlassay {secrets.token_hex(8)} */"


class _Remainder(Deadline):
    """A deadline of which an earlier try has used a part."""

    def __init__(self, seconds: float, used: float) -> None:
        super().__init__(seconds - used)
        self.seconds = seconds


class RemoteWarehouse(Warehouse):
    # For messages.
    title: str
    driver_errors: tuple[type[Exception], ...]
    # Whether the gate refuses Spark's files and Java. Through any other driver they may be read.
    has_hive_rules = False

    def __init__(self, uri: str, time_zone: str) -> None:
        self._uri, self._wanted_zone = uri, time_zone
        self._record = dialect_named(self.dialect)
        self._knows_its_zone = self._reads_backslashes_otherwise = False
        self._failures: tuple[type[Exception], ...] = (QueryTimeout, *self.driver_errors)
        self._is_connected = False
        self._watchdog = Watchdog()
        self._connect()

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _release(self) -> None:
        """Undoes as much of `_open` as was done. It raises nothing."""

    def _prepare(self, seconds: float) -> None:
        """Readies the session for one `_run` or `_read_schema`, in time that is not the query's."""

    def _set_zone(self) -> None:
        """Puts a new session in `_wanted_zone`, where `_open` and `_prepare` do not."""

    @abstractmethod
    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        """Stops the query on the server at the deadline, and when this process ends."""

    @abstractmethod
    def _read_schema(self) -> Schema: ...

    @abstractmethod
    def _fault(self, error: Exception) -> Fault: ...

    def _message(self, error: Exception) -> str:
        return str(error)

    def _check(self, statement: str) -> None:
        """The gate that stands behind `single_query`."""
        check_fully_understood(statement, self.dialect, hive_rules=self.has_hive_rules)

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        if self._reads_backslashes_otherwise and "\\" in statement:
            raise InvalidSql(
                f"A backslash means something else to {self.title} than in the dialect "
                f"{self.dialect}, so a query with one cannot be checked. Name another dialect."
            )
        self._check(statement)

        def read(deadline: Deadline) -> Table:
            with Collector(limits, on_spill) as collector:
                try:
                    self._run(statement, collector, deadline)
                except self.driver_errors:
                    if deadline.has_passed():
                        self.close()
                        raise deadline.error() from None
                    raise
            return collector.table()

        return self._attempt(read, limits.seconds)

    def schema(self) -> Schema:
        try:
            return self._attempt(lambda _: self._read_schema(), SCHEMA_SECONDS)
        except InvalidSql as error:
            raise DatabaseUnreachable(
                f"Cannot list the tables of {self.title}: {str(error).rstrip('.')}. "
                "Check the URI, and that its role may read the catalogue."
            ) from None

    def warnings(self) -> list[str]:
        gate = (
            f"Only a check of the SQL keeps queries from writing to {self.title}. "
            "Connect as a role that can only SELECT (docs/databases.md shows how)."
        )
        zone = (
            f"The time zone of {self.title} could not be read, so it is taken for UTC. "
            "Check the URI's dialect, or keep the server's sessions in UTC."
        )
        return [gate] if self._knows_its_zone else [gate, zone]

    def close(self) -> None:
        self._is_connected = False
        self._release()
        self._watchdog.dismiss()

    def _connect(self) -> None:
        self.close()
        try:
            self._open()
            # Most drivers do not reach the server until they must.
            self._ask("SELECT 1")
            if self._record.is_generic:
                self._check_backslashes()
            self._settle_zone()
        except self._failures as error:
            self.close()
            # Here and below, the cause is dropped because it may quote a secret.
            raise DatabaseUnreachable(
                f"Cannot connect to {self.title}: {self._safe_message(error).rstrip('.')}. "
                "Check that it is running, and the URI's host and credentials."
            ) from None
        self._is_connected = True

    def _ask(self, statement: str) -> Table:
        """Runs a statement of our own."""
        collector = Collector(Limits(seconds=CONNECT_SECONDS), lambda: None)
        self._prepare(CONNECT_SECONDS)
        self._run(statement, collector, Deadline(CONNECT_SECONDS))
        return collector.table()

    def _check_backslashes(self) -> None:
        """The gate is sound only if the server ends a string where the lexicon does."""
        # Whether or not a backslash escapes, this is one string.
        text = self._ask(r"SELECT '\\' AS a").data.column(0)[0].as_py()
        self._reads_backslashes_otherwise = len(text) != (
            1 if backslash_escapes(self.dialect) else 2
        )

    def _settle_zone(self) -> None:
        """Believes only the server's own answer, since some accept a zone and ignore it."""
        refusal = self._refusal_of(self._set_zone)
        refusal = self._refusal_of(self._read_zone) or refusal
        if not self._wanted_zone:
            return
        if not keep_the_same_time(self.time_zone, self._wanted_zone):
            self.close()
            cause = refusal.rstrip(".") or f"its session stays in {self.time_zone}"
            if not self._record.zone.ask:
                cause = f"no way to set it is known in the dialect {self.dialect}"
            raise InvalidInput(
                f"Cannot give {self.title} the time zone {self._wanted_zone}: {cause}. "
                + self._record.zone.remedy
            )
        self.time_zone = self._wanted_zone

    def _read_zone(self) -> None:
        if not self._record.zone.ask:
            return
        table = self._ask(self._record.zone.ask)
        names = [column.name for column in table.columns]
        for row in table.data.slice(0, 1).to_pylist():
            if zone := zone_in(dict(zip(names, row.values(), strict=True))):
                self.time_zone, self._knows_its_zone = zone, True

    def _refusal_of(self, step: Callable[[], None]) -> str:
        """The message of a server that lacks a statement. An outage is raised."""
        try:
            step()
        except self.driver_errors as error:
            if self._fault(error) is Fault.OUTAGE:
                raise
            return self._safe_message(error)
        return ""

    def _get_ready(self, seconds: float) -> None:
        with self.waiting():
            if not self._is_connected:
                self._connect()
            try:
                self._prepare(seconds)
            except self._failures as error:
                raise self._broken_off(self._safe_message(error)) from None

    def _attempt(self, work: Callable[[Deadline], Value], seconds: float) -> Value:
        used, doubt = 0.0, None
        while True:
            self._get_ready(seconds)
            started, deadline = time.monotonic(), _Remainder(seconds, used)
            try:
                return work(deadline)
            except self._failures as error:
                message, is_late = self._safe_message(error), deadline.has_passed()
                fault = Fault.UNCLEAR if is_late else self._fault(error)
            used += time.monotonic() - started
            with self.waiting():
                if fault is Fault.OUTAGE or (is_late and doubt):
                    raise self._broken_off(doubt or message)
                if fault is Fault.UNCLEAR:
                    # A silent server also looks like a slow query, until it is asked anew.
                    self._connect()
            if is_late:
                raise deadline.error()
            if fault is Fault.QUERY or doubt:
                raise InvalidSql(message)
            doubt = message

    def _broken_off(self, message: str) -> DatabaseUnreachable:
        self.close()
        return DatabaseUnreachable(
            f"The query was broken off by {self.title}: {message.rstrip('.')}. "
            "Check the server, then retry."
        )

    def _safe_message(self, error: Exception) -> str:
        message = without_secrets_of(self._uri, self._message(error) or type(error).__name__)
        return " ".join(message.split())[:_LONGEST_MESSAGE]
