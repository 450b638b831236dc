"""ClickHouse, through its own ADBC driver or chDB's.

Each query gets a new session: a read-only one cannot be given another time limit, and over HTTP
an idle one is forgotten, guards and all. Neither driver can cancel, so KILL QUERY does.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import NamedTuple, cast

from adbc_driver_manager import AdbcConnection

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.text.clickhouse_clauses import for_its_rows, own_settings
from sqlassay_server.sql.text.names import sql_string
from sqlassay_server.sql.text.tokens import tokenize
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.named_driver import NamedDriverWarehouse
from sqlassay_server.warehouses.remote import SCHEMA_SECONDS, new_mark
from sqlassay_server.warehouses.schemas.from_clickhouse import read_schema
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.from_clickhouse import cleaner_of
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.watchdog import Ending

_LIMITS = ("read", "result", "timeout", "group_by", "sort", "set", "join", "transfer", "distinct")
# With any other value, a result may lack rows, and nothing says so.
_FOR_WHOLE_RESULTS = {
    **{f"{limit}_overflow_mode": "throw" for limit in _LIMITS},
    **dict.fromkeys(("read_overflow_mode_leaf", "timeout_overflow_mode_leaf"), "throw"),
    "skip_unavailable_shards": "0",
}
# A query may choose these for itself, but the session is not to choose them for it.
_FOR_THE_SESSION = {"limit": "0", "offset": "0"}
# Off where the user may switch them off: a cached result can be old, and chDB cannot send extremes.
_BETTER_OFF = {"use_query_cache": "0", "extremes": "0"}
_WANTED = _FOR_WHOLE_RESULTS | _FOR_THE_SESSION | _BETTER_OFF
_TIME_LIMIT = "max_execution_time"
# As one row, since some of them would cut this result too. Those two read as 0 inside a query.
_ASK_SETTINGS = f"""
SELECT groupArray((
    name, if(changed AND name IN {tuple(_FOR_THE_SESSION)}, 'N', value), ifNull(max, ''), readonly
)) AS found
FROM system.settings WHERE name IN {(*_WANTED, _TIME_LIMIT, "readonly")}"""
_FROM_THE_CODE = re.compile(r"\bCode: \d+.{,60}")
_AROUND_THE_CAUSE = re.compile(
    r"\A.*?DB::Exception: |\s*\(version [^(]*(\(.*\))?\)\s*\Z", re.DOTALL
)


class _Setting(NamedTuple):
    value: str
    # Empty where there is no highest value.
    most: str
    is_fixed: bool


class _Killer:
    """Ends the queries that start with its mark."""

    def __init__(self, connection: AdbcConnection) -> None:
        # The deadline, a cut and a leaving process each have a thread of their own.
        self._connection, self._lock = connection, threading.Lock()
        self.mark = new_mark()
        self.statement = f"KILL QUERY WHERE startsWith(query, '{self.mark}') ASYNC"

    def cancel(self) -> None:
        with self._lock, suppress(*adbc.DRIVER_ERRORS):
            adbc.rows_of(self._connection, self.statement)


class ClickHouseWarehouse(NamedDriverWarehouse):
    """Its `_connection` runs no query but our own."""

    # The settings that a session of this user starts with.
    _profile: dict[str, _Setting]
    # Its `readonly`, which cannot be changed unless it is 0.
    _users_level = "0"
    _takes_zone = False

    def _open(self) -> None:
        super()._open()
        assert self._connection
        found = adbc.rows_of(self._connection, _ASK_SETTINGS)[0]["found"]
        self._profile = {name: _Setting(*rest) for name, *rest in map(dict.values, found)}
        self._users_level = self._profile["readonly"].value
        for name in self._changes():
            if self._profile[name].is_fixed and name not in _BETTER_OFF:
                self.close()
                raise InvalidInput(
                    f"This ClickHouse user has {name} = {self._profile[name].value} and may not "
                    f"change it, so a result could lack rows. Take that out of its profile."
                )

    def warnings(self) -> list[str]:
        found = [] if self._knows_its_zone else super().warnings()[1:]
        limit = self._profile[_TIME_LIMIT]
        if limit.is_fixed and not float(limit.value):
            found.append(
                f"This ClickHouse user may not set {_TIME_LIMIT}, so only a cancel ends a slow "
                "query. Make that setting CHANGEABLE_IN_READONLY (docs/databases.md shows how)."
            )
        return found

    def _prepare(self, seconds: float) -> None:
        """`_session` does."""

    def _set_zone(self) -> None:
        """Tries it, so that a refusal is reported as the zone's."""
        if self._wanted_zone:
            self._put_in_zone(self._wanted_zone)
            self._takes_zone = True

    def _check(self, statement: str) -> None:
        """Only level 1 refuses files and URLs. DESCRIBE refuses all but a query at any level."""
        if self._read_only_level(statement) != "1":
            super()._check(statement)

    def _read_only_level(self, statement: str) -> str:
        if self._users_level != "0":
            return self._users_level
        # Level 1 refuses a query's own settings, and ignores those of a subquery.
        return "2" if any(own_settings(tokenize(statement, self.dialect))) else "1"

    def _changes(self) -> dict[str, str]:
        return {
            name: value
            for name, value in _WANTED.items()
            if name in self._profile and self._profile[name].value != value
        }

    def _time_limit_for(self, deadline: Deadline) -> str:
        limit = self._profile[_TIME_LIMIT]
        if limit.is_fixed:
            return limit.value
        return str(min(deadline.milliseconds_left() / 1000, float(limit.most or "inf")))

    @contextmanager
    def _session(self, statement: str, seconds: str) -> Iterator[AdbcConnection]:
        assert self._database
        wanted = self._changes() | {_TIME_LIMIT: seconds}
        wanted["readonly"] = self._read_only_level(statement)
        settings = {name: v for name, v in wanted.items() if not self._profile[name].is_fixed}
        if self._takes_zone:
            settings["session_timezone"] = self._wanted_zone
        with closing(AdbcConnection(self._database)) as session:
            if listed := ", ".join(f"{name} = {sql_string(v)}" for name, v in settings.items()):
                adbc.run(session, f"SET {listed}")
            yield session

    def _read(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        assert self._connection
        killer, seconds = _Killer(self._connection), self._time_limit_for(deadline)
        fixed = _FOR_WHOLE_RESULTS | _BETTER_OFF | {_TIME_LIMIT: seconds}
        sql = for_its_rows(statement, {name: sql_string(v) for name, v in fixed.items()})
        with (
            self._session(statement, seconds) as session,
            cancelled_on_leaving(killer.cancel),
            self._watchdog.armed(self._ending_by(killer.statement)),
            adbc.cancelled_at(deadline, cast(AdbcConnection, killer)),
        ):
            described = adbc.rows_of(session, f"{killer.mark} DESCRIBE ({sql})")
            cleaners = [cleaner_of(column["type"]) for column in described]
            with (
                adbc.statement_for(session, f"{killer.mark} {sql}") as query,
                adbc.reader_of(query) as reader,
            ):
                try:
                    adbc.collect(reader, reader.schema.names, cleaners, collector, deadline)
                finally:
                    if collector.is_cut or deadline.has_passed():
                        killer.cancel()

    def _ending_by(self, kill: str) -> Ending | None:
        return partial(adbc.run_anew, self._new_database, kill)

    def _read_schema(self) -> Schema:
        with self._session("", self._time_limit_for(Deadline(SCHEMA_SECONDS))) as session:
            return read_schema(session)

    def _fault(self, error: Exception) -> Fault:
        """Whatever the engine refuses has its code, also where the driver calls it an I/O error."""
        if not (coded := _FROM_THE_CODE.search(str(error))):
            return super()._fault(error)
        # The rest may repeat the query's own text.
        return fault_of(self.dialect, coded[0]) or Fault.QUERY

    def _message(self, error: Exception) -> str:
        return _AROUND_THE_CAUSE.sub("", super()._message(error))
