"""MySQL and MariaDB, through PyMySQL."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial

import pymysql

from sqlassay_server.model.clock import UTC_ZONE, zone_named
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.text.token_gate import refuse_hidden_effects
from sqlassay_server.sql.text.tokens import tokenize
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.mysql_connection import DRIVER_ERRORS, MySqlConnection, kill_query
from sqlassay_server.warehouses.mysql_login import login_of
from sqlassay_server.warehouses.raw_rows import collect_raw
from sqlassay_server.warehouses.remote import (
    SCHEMA_SECONDS,
    RemoteWarehouse,
    guard_statements,
    new_mark,
)
from sqlassay_server.warehouses.schemas.from_mysql import has_only_transactional_tables, read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.from_mysql import cleaner_for
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.watchdog import Ending
from sqlassay_server.warehouses.zones import zone_in

# The server's defaults would cut a result without an error. The URI may set them back.
_UNCUT = {
    "group_concat_max_len": str(2**30),
    "sql_select_limit": str(2**64 - 1),
    # At four decimals, two ways to write one share differ, and two small shares are the same.
    "div_precision_increment": "12",
}
_ALWAYS = (
    # In some other character sets, a backslash or a quote can be the end of a letter.
    "SET character_set_client = utf8mb4, character_set_results = utf8mb4",
    "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
)
# GROUP_CONCAT was cut, a value outgrew max_allowed_packet, or MariaDB gave up a recursion.
_WARNINGS_OF_A_CUT = (1260, 1301, 1931)
# Interrupted, these may end as if all were well.
_HIDES_A_KILL = re.compile(r"\b(SLEEP|BENCHMARK)\s*\(", re.IGNORECASE)
_INSECURE_TRANSPORT = 3159
# It is what an account that can only SELECT is told of a function that it made up.
_MAY_NOT_CALL = 1370
_REACHES_FILES = re.compile(r"GRANT .*\b(ALL PRIVILEGES|FILE|SUPER)\b.* ON \*\.\* ")


class MySqlWarehouse(RemoteWarehouse):
    dialect = "mysql"
    title = "MySQL"
    driver_errors = DRIVER_ERRORS
    has_snapshots = True
    _connection: MySqlConnection
    _was_opened = _has_unnamed_zone = False

    def __init__(self, uri: str, time_zone: str) -> None:
        self._login = login_of(uri)
        self._time_limit = 0.0
        self._shares_snapshot = self._in_transaction = False
        # Since the snapshot began. After a lost connection, a second one sees other data.
        self._transactions = 0
        self._tables_have_snapshots: bool | None = None
        self._grants: list[list[str]] = []
        super().__init__(uri, time_zone)

    def warnings(self) -> list[str]:
        rights = (
            f"The {self.title} account can run the server or reach its files, and queries run with "
            "its rights. Connect as one that can only SELECT (docs/databases.md shows how)."
        )
        zone = (
            f"The clock of {self.title} changes during the year, but its zone has no name and is "
            f"taken for {self.time_zone}. Name it in the product, as in `time_zone: Europe/Paris`."
        )
        is_mighty = any(_REACHES_FILES.match(grant) for grant, *_ in self._grants)
        return [rights] * is_mighty + [zone] * self._has_unnamed_zone

    def begin_snapshot(self) -> None:
        self._shares_snapshot, self._transactions = True, 0

    def end_snapshot(self) -> bool:
        self._shares_snapshot = False
        if not self._in_transaction:
            return False
        with self.waiting():
            if self._tables_have_snapshots is None:
                self._tables_have_snapshots = False
                with suppress(*DRIVER_ERRORS):
                    self._tables_have_snapshots = has_only_transactional_tables(self._connection)
            self._end_transaction()
        return bool(self._tables_have_snapshots and self._is_connected and self._transactions == 1)

    def _check(self, statement: str) -> None:
        """The server refuses a write, so a query need not be one that sqlglot can parse."""
        refuse_hidden_effects(tokenize(statement, self.dialect), self.dialect)

    def _open(self) -> None:
        self._connection = connection = MySqlConnection(self._login)
        self._was_opened = True
        if "MariaDB" in connection.version:
            self.title = "MariaDB"
        variables = _UNCUT | self._login.variables
        in_uri = variables.pop("time_zone", "").strip("'\"")
        if in_uri and not self._wanted_zone:
            variables["time_zone"] = f"'{self._spelled(zone_in({'name': in_uri}) or in_uri)}'"
        settings = ", ".join(f"@@session.{name} = {value}" for name, value in variables.items())
        for statement in (f"SET {settings}", *_ALWAYS):
            connection.ask(statement)
        # A server without grant tables refuses it.
        with suppress(*DRIVER_ERRORS):
            self._grants = connection.ask("SHOW GRANTS")

    def _release(self) -> None:
        if self._was_opened:
            self._connection.close()
        self._time_limit, self._in_transaction, self._is_connected = 0.0, False, False

    def _set_zone(self) -> None:
        if self._wanted_zone:
            self._connection.ask(self._record.zone.set.format(self._spelled(self._wanted_zone)))

    def _read_zone(self) -> None:
        """The host's zone has no name, so only the server's clock can confirm one."""
        super()._read_zone()
        if self._wanted_zone and self._shows_the_time_of(self._wanted_zone):
            self.time_zone = self._wanted_zone
        self._has_unnamed_zone = not (self._wanted_zone or self._shows_the_time_of(self.time_zone))

    def _shows_the_time_of(self, name: str) -> bool:
        """On each day of the past year."""
        moments = [int(time.time()) - days * 86_400 for days in range(366)]
        calls = ", ".join(f"FROM_UNIXTIME({moment})" for moment in moments)
        [[shown]] = self._connection.ask(f"SELECT CONCAT_WS(',', {calls})")
        zone = zone_named(name)
        return shown.split(",") == [f"{datetime.fromtimestamp(at, zone):%F %T}" for at in moments]

    def _spelled(self, zone: str) -> str:
        return self._record.zone.utc if zone == UTC_ZONE else zone.replace("'", "")

    def _prepare(self, seconds: float) -> None:
        if seconds != self._time_limit:
            for guard in guard_statements(self._record.guards, seconds, self._connection.version):
                self._connection.ask(guard)
            self._time_limit = seconds
        if not self._in_transaction:
            # A stored function can make the session writable, but not a transaction under way.
            self._connection.ask("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
            self._in_transaction = True
            # Those of connecting read no table.
            self._transactions += self._is_connected

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        mark = new_mark()
        kill = partial(kill_query, self._login, mark)
        with (
            cancelled_on_leaving(kill),
            self._watchdog.armed(kill if self._is_connected else None),
            self._used_until(deadline, kill) as connection,
        ):
            kills = connection.count_kills() if _HIDES_A_KILL.search(statement) else None
            fields, rows = connection.stream(f"{mark} {statement}")
            if not fields:
                raise InvalidSql("Only a query that returns columns may run.")
            names = [field.name for field in fields]
            collect_raw(rows, names, list(map(cleaner_for, fields)), collector, deadline)
            if not collector.is_cut:
                _refuse_partial_result(connection)
                if kills and kills != connection.count_kills():
                    raise pymysql.OperationalError("A KILL may have interrupted it")
        # The server's own time limit interrupts them as silently.
        if deadline.has_passed() and not collector.is_cut:
            raise deadline.error()

    @contextmanager
    def _used_until(self, deadline: Deadline, kill: Ending) -> Iterator[MySqlConnection]:
        """Leaves nothing running, and no transaction open but that of a snapshot."""
        connection = self._connection
        try:
            with connection.hung_up_at(deadline):
                yield connection
        finally:
            if connection.is_amid_result or deadline.has_passed():
                # The server would not notice a closed connection until it had a row to send.
                with self.waiting(), suppress(*DRIVER_ERRORS):
                    kill()
                self._release()
            elif not (self._shares_snapshot and self._is_connected):
                with self.waiting():
                    self._end_transaction()

    def _end_transaction(self) -> None:
        try:
            self._connection.ask("ROLLBACK")
            self._in_transaction = False
        except DRIVER_ERRORS:
            self._release()

    def _read_schema(self) -> Schema:
        with self._used_until(Deadline(SCHEMA_SECONDS), lambda: None) as connection:
            return read_schema(connection)

    def _fault(self, error: Exception) -> Fault:
        # Only what the server itself refuses has a SQLSTATE.
        if not (state := getattr(error, "sqlstate", None)):
            return Fault.OUTAGE
        return fault_of(self.dialect, "", error.args[0], state) or Fault.UNCLEAR

    def _message(self, error: Exception) -> str:
        if not isinstance(error, pymysql.Error) or len(error.args) < 2:
            return str(error)
        code, message = error.args[:2]
        if code == _INSECURE_TRANSPORT:
            return f"{message.rstrip('.')}. Add tls=true to the URI"
        if code == _MAY_NOT_CALL:
            return f"{message}, or there is no such function"
        return message or "The connection is closed"


def _refuse_partial_result(connection: MySqlConnection) -> None:
    for code, message in connection.warnings():
        if code in _WARNINGS_OF_A_CUT:
            raise InvalidSql(f"The server gave only a part of the result: {message}")
