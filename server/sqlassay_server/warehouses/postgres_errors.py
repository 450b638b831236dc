"""Whose fault a PostgreSQL error is: the query's, or nobody's. A verdict hangs on it."""

import re
from urllib.parse import unquote

from sqlassay_server.model.errors import (
    AssayError,
    DatabaseUnreachable,
    InvalidInput,
    InvalidSql,
    QueryTimeout,
)
from sqlassay_server.model.installing import install_advice
from sqlassay_server.sql.dialects.postgres import POSTGRES

_CANCELLED = "57014"
_OVER_TEMP_FILE_LIMIT = "53400"
_DRIVER_NOISE = re.compile(
    r"\A[A-Z_]+: |\[libpq\] |Failed to [a-z ]+: |could not begin COPY: |(ERROR|FATAL):  "
    r"|Execution error \[\w+\]: |\s*Query was:.*",
    re.DOTALL,
)
_PASSWORD = re.compile(r"://[^:/@]*:(.+)@|[?&]password=([^&]+)", re.DOTALL)
_MALFORMED_URI = re.compile(r"\bURI\b|percent-encoded|invalid (\w+ value|port number|connection)")
_REDSHIFT_HOST = re.compile(r"\.redshift(-serverless)?\.amazonaws\.com\b", re.IGNORECASE)


def explain_query_error(
    error: Exception, timeout: QueryTimeout | None, *, is_connected: bool
) -> AssayError:
    """`timeout` is given if the deadline has passed."""
    state, message = getattr(error, "sqlstate", None) or "", _message(error)
    if state == _CANCELLED and timeout:
        return timeout
    is_outage = state.startswith(POSTGRES.outages.states) and state != _OVER_TEMP_FILE_LIMIT
    if is_outage or not is_connected:
        return DatabaseUnreachable(
            f"PostgreSQL broke off the query: {message.rstrip('.')}. Check the server, then retry."
        )
    return InvalidSql(message)


def explain_connect_error(error: Exception, uri: str, *, is_redshift: bool = False) -> AssayError:
    message = _message(error)
    if _REDSHIFT_HOST.search(uri) or is_redshift:
        return InvalidInput(
            "This is Redshift, which PostgreSQL's driver cannot read. Start the URI with "
            f"redshift:// instead. {install_advice('redshift-connector')}"
        )
    passwords = [match[1] or match[2] for match in _PASSWORD.finditer(uri)]
    # With a bare @ or / in a password, libpq takes part of it for the host or the port.
    is_ambiguous = any(
        re.search("[@/]", match[1] or "") for match in _PASSWORD.finditer(uri.partition("?")[0])
    )
    if is_ambiguous or _MALFORMED_URI.search(message):
        return InvalidInput(
            "The PostgreSQL URI is malformed. Write postgresql://user:password@host:5432/database, "
            "with libpq's parameters only, and percent-encode any @, /, % or space in the password."
        )
    for password in {*passwords, *map(unquote, passwords)}:
        # A short one may be a word of the message, which never quotes it then.
        message = message.replace(password, "[secret]") if len(password) > 8 else message
    return DatabaseUnreachable(
        f"Cannot connect to PostgreSQL: {message.rstrip('.')}. "
        "Check that it is running, and the URI's host, port, database, user and password."
    )


def _message(error: Exception) -> str:
    details = dict(getattr(error, "details", None) or ())
    primary, hint = (
        details.get(key, b"").decode(errors="replace")
        for key in (b"PG_DIAG_MESSAGE_PRIMARY", b"PG_DIAG_MESSAGE_HINT")
    )
    if not primary:
        return _DRIVER_NOISE.sub("", str(error)).strip().partition("\n")[0]
    return " ".join((f"{primary}. {hint}" if hint else primary).split())
