"""Has PostgreSQL end a query whose process was killed. By default it would run to its timeout."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from adbc_driver_manager import AdbcConnection, AdbcDatabase

from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.watchdog import Ending

# Servers before 14 lack it, and those on Windows refuse it.
_CHECK = "client_connection_check_interval"
_CHECK_MILLISECONDS = 200
_DIGITS = "pg_catalog.to_char({} AT TIME ZONE 'UTC', 'YYYYMMDDHH24MISSUS')"
_TRANSACTION = (
    f"SELECT pg_catalog.pg_backend_pid() AS pid, {_DIGITS.format('pg_catalog.now()')} AS start"
)
# A pid alone may by then serve another client. Every role may end its own sessions.
_TERMINATE = (
    "SELECT pg_catalog.pg_terminate_backend(pid) FROM pg_catalog.pg_stat_activity "
    f"WHERE pid = {{pid}} AND {_DIGITS.format('xact_start')} = '{{start}}'"
)


@dataclass(frozen=True, slots=True)
class Orphans:
    # For each transaction of a server that can itself notice that its client is gone.
    statements: tuple[str, ...] = ()
    # For any other server, which a watchdog has to tell.
    new_database: Callable[[], AdbcDatabase] | None = None

    @classmethod
    def on(cls, connection: AdbcConnection, new_database: Callable[[], AdbcDatabase]) -> Self:
        """Finds out which kind of server it is. No transaction may be open."""
        trial = (
            f"SELECT pg_catalog.set_config('{_CHECK}', '{_CHECK_MILLISECONDS}', true) "
            f"WHERE pg_catalog.current_setting('{_CHECK}', true) IS NOT NULL"
        )
        if _rows_unless_refused(connection, trial):
            return cls((f"SET LOCAL {_CHECK} = {_CHECK_MILLISECONDS}",))
        return cls((), new_database if _rows_unless_refused(connection, _TRANSACTION) else None)

    def ending(self, connection: AdbcConnection) -> Ending | None:
        """What a watchdog has to do about the transaction that is open."""
        if not self.new_database:
            return None
        found = {name: int(v) for name, v in adbc.rows_of(connection, _TRANSACTION)[0].items()}
        return partial(adbc.run_anew, self.new_database, _TERMINATE.format_map(found))


def _rows_unless_refused(connection: AdbcConnection, sql: str) -> list[dict[str, Any]]:
    adbc.run(connection, "BEGIN READ ONLY")
    try:
        return adbc.rows_of(connection, sql)
    except adbc.DRIVER_ERRORS:
        return []
    finally:
        adbc.run(connection, "ROLLBACK")
