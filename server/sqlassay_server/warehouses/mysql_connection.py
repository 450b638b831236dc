"""A connection to MySQL or MariaDB whose query can be left unfinished.

PyMySQL has no public way to do that or to tell a column's flags, so this file uses its insides.
"""

import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import pymysql
from pymysql.constants import CR
from pymysql.cursors import SSCursor

from sqlassay_server.warehouses.mysql_login import Login
from sqlassay_server.warehouses.raw_rows import RawRow
from sqlassay_server.warehouses.values.text import decode
from sqlassay_server.warehouses.warehouse import Deadline

DRIVER_ERRORS = (pymysql.Error, OSError)

# An older one may be there for another program. Its errors have no SQLSTATE, so that every wrong
# query would pass for an outage.
if pymysql.VERSION[:3] < (1, 2, 4):
    raise ImportError("PyMySQL must be 1.2.4 or later")


class MySqlConnection:
    _client: Any

    def __init__(self, login: Login) -> None:
        in_the_clear = () if login.allows_cleartext else ("mysql_clear_password", "dialog")
        # Several statements in one, and LOAD DATA LOCAL, are off unless they are asked for.
        self._client = pymysql.connect(
            **login.arguments,
            **login.tls_arguments(),
            charset="utf8mb4",
            # Every value stays the bytes that were sent.
            conv={},
            use_unicode=False,
            autocommit=True,
            program_name="sqlassay",
            read_timeout=login.arguments["connect_timeout"],
            auth_plugin_map=dict.fromkeys(in_the_clear, _Cleartext),
        )
        # That was for a server that never greets. A query has its deadline.
        self._client._read_timeout = None
        self.version: str = self._client.get_server_info()

    @property
    def is_amid_result(self) -> bool:
        return bool(self._client._result and self._client._result.unbuffered_active)

    def ask(self, statement: str) -> list[list[str]]:
        """Runs a statement of our own. A NULL is empty."""
        with self._client.cursor() as cursor:
            cursor.execute(statement)
            return [[decode(cell or b"") for cell in row] for row in cursor.fetchall()]

    def stream(self, statement: str) -> tuple[list[Any], Iterator[RawRow]]:
        """The fields of its result, and the rows as they arrive."""
        self._cursor = cursor = self._client.cursor(SSCursor)
        cursor.execute(statement)
        return cursor._result.fields if cursor.description else [], cursor.fetchall_unbuffered()

    def warnings(self) -> list[tuple[int, str]]:
        """Those of the result that was last read to its end."""
        rows = self.ask("SHOW WARNINGS") if self._cursor.warning_count else []
        return [(int(code), message) for _, code, message in rows]

    def count_kills(self) -> str:
        """How many KILL statements the whole server has run."""
        return "".join(count for _, count in self.ask("SHOW GLOBAL STATUS LIKE 'Com_kill'"))

    @contextmanager
    def hung_up_at(self, deadline: Deadline) -> Iterator[None]:
        """Ends the wait for a server that has fallen silent."""
        timer = threading.Timer(deadline.milliseconds_left() / 1000, self._hang_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def close(self) -> None:
        if self.is_amid_result:
            # Or PyMySQL would read all the remaining rows.
            self._client._result.unbuffered_active = False
        with suppress(*DRIVER_ERRORS):
            self._client.close()

    def _hang_up(self) -> None:
        if open_socket := self._client._sock:
            with suppress(OSError):
                # Beneath any TLS, whose state belongs to the thread that reads.
                socket.socket.shutdown(open_socket, socket.SHUT_RDWR)


def kill_query(login: Login, mark: str) -> None:
    """Ends the query that starts with `mark`, as every account may do with its own.

    A connection's id alone could be a stranger's, after a restart or behind a load balancer.
    """
    with closing(MySqlConnection(login)) as connection:
        for row in connection.ask("SHOW PROCESSLIST"):
            if any(cell.startswith(mark) for cell in row):
                # It may have ended meanwhile.
                with suppress(*DRIVER_ERRORS):
                    connection.ask(f"KILL QUERY {int(row[0])}")


class _Cleartext:
    """Answers a server that asks for the password itself."""

    def __init__(self, _connection: object) -> None:
        raise pymysql.OperationalError(
            CR.CR_AUTH_PLUGIN_CANNOT_LOAD,
            "The server asks for the password in clear text. To send it, add "
            "tls=true&allowCleartextPasswords=true to the URI",
        )
