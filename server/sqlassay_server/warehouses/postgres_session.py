"""The settings and the privileges that each PostgreSQL query runs with."""

import os
import re
from dataclasses import dataclass

from adbc_driver_manager import AdbcConnection

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.sql.text.names import sql_string
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.zones import zone_in

_CONNECTION_DEFAULTS = {
    "connect_timeout": "10",
    "application_name": "sqlassay",
    "client_encoding": "UTF8",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
_VARIABLES = {"connect_timeout": "PGCONNECT_TIMEOUT", "application_name": "PGAPPNAME"}
_SETTINGS = (
    "DateStyle = 'ISO'",
    "IntervalStyle = 'postgres'",
    "extra_float_digits = 3",
    # The tokenizer reads a backslash as an ordinary character.
    "standard_conforming_strings = on",
    "client_min_messages = error",
    # Else a scan of a large table starts wherever another session's scan has got to.
    "synchronize_seqscans = off",
)
# pg_read_all_data would see other rows than a superuser, or fail, where there is row security,
# a foreign table or a function that it may not call.
_ABOUT_THE_ROLE = """
SELECT r.rolname::text AS name, r.rolsuper AS is_superuser,
  EXISTS (
    SELECT FROM pg_roles g WHERE pg_has_role(r.oid, g.oid, 'MEMBER') AND (g.rolsuper OR g.rolname IN
      ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))
  ) AS reaches_files,
  EXISTS (
    SELECT FROM pg_roles reader WHERE reader.rolname = 'pg_read_all_data'
      AND NOT EXISTS (SELECT FROM pg_class WHERE relrowsecurity OR relkind = 'f')
      AND NOT EXISTS (
        SELECT FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
        WHERE p.pronamespace <> 'pg_catalog'::regnamespace AND l.lanpltrusted
          AND NOT has_function_privilege(reader.oid, p.oid, 'EXECUTE'))
  ) AS reader_sees_the_same,
  (SELECT string_agg(quote_ident(s), ', ') FROM unnest(current_schemas(false)) s) AS search_path,
  current_setting('server_encoding') AS encoding,
  current_setting('TimeZone') AS time_zone, to_char(now(), 'TZH:TZM') AS utc_offset
FROM pg_roles r WHERE r.rolname = current_user
"""
_INVALID_VALUE = "22023"
_REMEDY = "Connect as a role that can only SELECT (docs/databases.md shows how)."


@dataclass(frozen=True, slots=True)
class PostgresSession:
    settings: tuple[str, ...] = _SETTINGS
    warnings: tuple[str, ...] = ()
    time_zone: str = UTC_ZONE

    def local_settings(self, seconds: float) -> list[str]:
        """All is local to the transaction, so that it also holds behind a connection pooler."""
        deadline = Deadline(seconds)
        settings = (
            *self.settings,
            f"lock_timeout = {deadline.milliseconds_for_locks()}",
            f"statement_timeout = {deadline.milliseconds_left()}",
        )
        return [f"SET LOCAL {setting}" for setting in settings]


def with_defaults(uri: str) -> str:
    """libpq takes the last value of a parameter, so the user's own come after."""
    defaults = "&".join(
        f"{name}={value}"
        for name, value in _CONNECTION_DEFAULTS.items()
        if _VARIABLES.get(name, "") not in os.environ
    )
    # A password may hold a bare question mark.
    parts = re.fullmatch(r"([^/]*//(?:[^@/]*@)?[^?]*)\??(.*)", uri, re.DOTALL)
    assert parts is not None
    return f"{parts[1]}?{defaults}" + (f"&{parts[2]}" if parts[2] else "")


def describe_session(connection: AdbcConnection, time_zone: str) -> PostgresSession:
    """Without a `time_zone`, queries keep the one of the database, the role or the URI."""
    role = adbc.rows_of(connection, _ABOUT_THE_ROLE)[0]
    if time_zone:
        _refuse_unknown_zone(connection, time_zone)
    zone = time_zone or role["time_zone"]
    settings, warnings = [*_SETTINGS, f"TimeZone = {sql_string(zone)}"], []
    if role["encoding"] == "SQL_ASCII":
        # Such a database may hold any bytes, and would fail a query rather than send them as UTF-8.
        settings.append("client_encoding = 'SQL_ASCII'")
    if role["is_superuser"] and role["reader_sees_the_same"]:
        # The path is spelled out because "$user" in it would now mean the new role. Should row
        # security be switched on later, a query fails rather than lose rows unseen.
        path = role["search_path"] or "''"
        settings += [f"search_path = {path}", "row_security = off", "ROLE pg_read_all_data"]
        warnings.append(
            f"The PostgreSQL role {role['name']} is a superuser. Queries run as pg_read_all_data, "
            f"but hostile SQL might undo that. {_REMEDY}"
        )
    elif role["reaches_files"]:
        what = "is a superuser" if role["is_superuser"] else "can reach the server's files"
        warnings.append(
            f"The PostgreSQL role {role['name']} {what}, and queries run with its rights. {_REMEDY}"
        )
    # PostgreSQL also takes POSIX rules, such as 'UTC+3', for which today's offset has to do.
    known = zone_in({"name": zone, "shift": role["utc_offset"]}) or UTC_ZONE
    return PostgresSession(tuple(settings), tuple(warnings), known)


def _refuse_unknown_zone(connection: AdbcConnection, zone: str) -> None:
    try:
        adbc.rows_of(connection, f"SELECT (now() AT TIME ZONE {sql_string(zone)})::text AS there")
    except adbc.DRIVER_ERRORS as error:
        if getattr(error, "sqlstate", None) != _INVALID_VALUE:
            raise
        raise InvalidInput(
            f"This PostgreSQL has no time zone {zone}. `pg_timezone_names` lists those it has."
        ) from None
