"""What a mysql:// URI says. It takes the parameters of MySQL's own URIs and the ADBC driver's."""

import re
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sqlassay_server.model import spans
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.warehouses.address import Address, parse_address

_FORM = "mysql://user:password@host:3306/database, or mysql://user@(/path/to/socket)/database"
_THROUGH_ADBC = "The ADBC driver may take it: adbc://mysql?dialect=mysql&uri=mysql://..."
_YES, _NO = ("true", "1"), ("false", "0")
_SSL_MODES = ("disabled", "preferred", "required", "verify_ca", "verify_identity")
_TLS = {
    **dict.fromkeys(_NO, "disabled"),
    "preferred": "preferred",
    "skip-verify": "required",
    **dict.fromkeys(_YES, "verify_identity"),
}
_FILES = ("ca_file", "ssl-ca", "ssl-cert", "ssl-key")
_HEEDED = (
    *_FILES,
    *("tls", "ssl-mode", "socket", "charset", "collation", "timeout"),
    *("allowCleartextPasswords", "allowFallbackToPlaintext"),
)
# They tune the ADBC driver, or allow what no query here may do.
_NEEDLESS = (
    *("allowAllFiles", "checkConnLiveness", "clientFoundRows", "compress", "connectionAttributes"),
    *("interpolateParams", "loc", "maxAllowedPacket", "multiStatements", "parseTime"),
    *("readTimeout", "rejectReadOnly", "timeTruncate", "writeTimeout"),
)
# These are taken only at their defaults.
_FIXED = {"allowNativePasswords": _YES, "allowOldPasswords": _NO, "columnsWithAlias": _NO}
_VARIABLE = re.compile(r"[a-z_][a-z0-9_]*|[A-Z_][A-Z0-9_]*")
_VALUE = re.compile(r"""[\w.+-]+|'[^'\\]*'|"[^"\\]*\"""")
_CONNECT_SECONDS = 10
_LONGEST_CONNECT_SECONDS = 3600


@dataclass(frozen=True, slots=True, repr=False)
class Login:
    """It can be pickled, for the watchdog."""

    # Of `pymysql.connect`.
    arguments: dict[str, Any]
    # One of `_SSL_MODES`.
    ssl_mode: str
    files: dict[str, str]
    allows_cleartext: bool
    # The server's, each with the SQL of its value.
    variables: dict[str, str]

    def tls_arguments(self) -> dict[str, Any]:
        if self.ssl_mode in ("disabled", "preferred"):
            return {"ssl_disabled": self.ssl_mode == "disabled"}
        context = ssl.create_default_context(
            cafile=self.files.get("ca_file") or self.files.get("ssl-ca")
        )
        # The certificates that a server makes for itself do not pass the strict check.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        context.check_hostname = self.ssl_mode == "verify_identity"
        if self.ssl_mode == "required":
            context.verify_mode = ssl.CERT_NONE
        if "ssl-cert" in self.files:
            # Without a password, OpenSSL would ask the terminal for that of an encrypted key.
            context.load_cert_chain(self.files["ssl-cert"], self.files.get("ssl-key"), password="")
        return {"ssl": context}


def login_of(uri: str) -> Login:
    address = parse_address(uri)
    given = address.parameters
    for name in set(_FILES).intersection(given):
        address.file(name)
    files = {name: str(Path(given[name]).expanduser()) for name in _FILES if name in given}
    if not given.get("charset", "utf8").lower().startswith("utf8"):
        raise InvalidInput(f"Text is always read as utf8mb4: remove `charset`. {_THROUGH_ADBC}")
    if not re.fullmatch(r"(utf8\w+)?", collation := given.get("collation", "")):
        raise InvalidInput(f"`collation` must be one of utf8mb4. {_THROUGH_ADBC}")
    arguments = {
        **_place(address, uri),
        "user": address.user,
        # PyMySQL would send it as Latin-1.
        "password": address.password.encode(),
        "collation": re.sub("^utf8(mb3)?_", "utf8mb4_", collation) or None,
        "connect_timeout": _seconds(given.get("timeout", "0")) or _CONNECT_SECONDS,
    }
    allows_cleartext = given.get("allowCleartextPasswords", "").lower() in _YES
    return Login(arguments, _ssl_mode(given), files, allows_cleartext, _variables(given))


def _place(address: Address, uri: str) -> dict[str, Any]:
    socket, path = address.parameters.get("socket", "").strip("()"), address.path
    if address.host == "(":
        socket, closing, rest = "/".join(("", *path)).partition(")")
        address.check(closing, _FORM)
        path = tuple(filter(None, rest.split("/")))
    elif not address.host and path and "/" in path[0]:
        socket, path = f"/{path[0].lstrip('/')}", path[1:]
    address.check((socket or address.host) and len(path) <= 1, _FORM)
    database = path[0] if path else None
    if socket:
        return {"unix_socket": socket, "database": database}
    parts = urlsplit(uri.strip())
    return {"host": parts.hostname, "port": parts.port or 3306, "database": database}


def _ssl_mode(given: dict[str, str]) -> str:
    has_files = not given.keys().isdisjoint(_FILES)
    tls = _TLS.get(given.get("tls", "true" if has_files else "false").lower())
    mode = given.get("ssl-mode", tls or "").lower()
    if mode not in _SSL_MODES or {"tls", "ssl-mode"} <= given.keys():
        raise InvalidInput(
            "Give either `tls`, as true, false, skip-verify or preferred, or `ssl-mode`, as one "
            f"of {', '.join(_SSL_MODES).upper()}."
        )
    if mode == "required" and given.keys() & {"ca_file", "ssl-ca"}:
        return "verify_ca"
    if given.get("allowFallbackToPlaintext", "").lower() in _YES and mode != "disabled":
        if mode.startswith("verify"):
            raise InvalidInput(
                f"TLS that is checked cannot also be optional: remove `allowFallbackToPlaintext`. "
                f"{_THROUGH_ADBC}"
            )
        mode = "preferred"
    if has_files and mode == "preferred":
        raise InvalidInput("A certificate is used only where TLS is required. Write tls=true.")
    return mode


def _variables(given: dict[str, str]) -> dict[str, str]:
    """Any other parameter sets the session's variable of that name."""
    variables = {}
    for name, value in given.items():
        if name in _HEEDED or name in _NEEDLESS or value.lower() in _FIXED.get(name, ()):
            continue
        if not (_VARIABLE.fullmatch(name) and _VALUE.fullmatch(value)):
            # Any other name may be the rest of a secret.
            named = f"`{name}`" if name in (*_FIXED, "serverPubKey") else "one of its parameters"
            raise InvalidInput(
                f"The mysql URI cannot have {named}. It takes {', '.join(_HEEDED)}, and the "
                f"server's variables, each as a number, a word or a 'string'. {_THROUGH_ADBC}"
            )
        variables[name.lower()] = value
    return variables


def _seconds(span: str) -> float:
    if not re.fullmatch(f"0|({spans.PART})+", span):
        raise InvalidInput("`timeout` needs a unit, as in timeout=30s.")
    return min(spans.seconds_of(span), _LONGEST_CONNECT_SECONDS)
