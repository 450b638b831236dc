"""What a trino:// URI says. Its parameters are those of Trino's ADBC driver and its Go client."""

import os
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from trino import __version__, constants
from trino.auth import BasicAuthentication, JWTAuthentication
from trino.client import ClientSession, TrinoRequest
from urllib3 import disable_warnings
from urllib3.exceptions import InsecureRequestWarning
from urllib3.util import Retry

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.warehouses.address import Address, parse_address

# An older one may be there for another program, such as dbt. The ADBC driver then serves.
if tuple(map(int, __version__.split(".")[:2])) < (0, 336):
    raise ImportError("the Python package trino must be 0.336 or later")

_FORM = "trino://USER@HOST:PORT/CATALOG/SCHEMA"
_HEADERS = {
    "timezone": "X-Trino-Time-Zone",
    "trace_token": "X-Trino-Trace-Token",
    "client_info": "X-Trino-Client-Info",
    "language": "X-Trino-Language",
}
_CHOICES = {
    "SSL": ("true", "false"),
    "SSLVerification": ("full", "none"),
    "transactions": ("true", "false"),
    # It makes no difference, since nothing is prepared.
    "explicitPrepare": ("true", "false"),
}
_FILES = ("SSLCertPath", "SSLClientCertPath", "SSLClientKeyPath")
_PAIRS = ("session_properties", "extra_credentials", "roles")
_OTHERS = ("catalog", "schema", "source", "clientTags", "accessToken")
_OTHER_WAY = (
    "For Kerberos, a login in a browser or any other setting of Trino's ADBC driver, write "
    "adbc://trino?dialect=trino&uri=URI, with the URI percent-encoded."
)
_SILENCE_SECONDS = 10
# Any request may be repeated: a page has its own address, and no query starts before its first.
# Not the client's own retries, which wait as long as a Retry-After says, whatever the deadline.
_RETRIES = Retry(
    total=3,
    read=1,
    other=0,
    allowed_methods=None,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=0.1,
    respect_retry_after_header=False,
    raise_on_status=False,
)


@dataclass(frozen=True, slots=True, repr=False)
class Login:
    """It can be pickled, for the watchdog."""

    address: Address
    catalog: str
    schema: str

    def is_off(self, parameter: str) -> bool:
        return self.address.parameters.get(parameter, "").lower() in ("false", "none")

    def pairs(self, parameter: str) -> dict[str, str]:
        written = self.address.parameters.get(parameter, "").split(";")
        pairs = [pair.partition(":") for pair in written if pair]
        self.address.check(all(name and colon for name, colon, _ in pairs), f"{parameter}=A:1;B:2")
        return {name: value for name, _, value in pairs}

    def headers(self) -> dict[str, str | None]:
        """None takes a header away: the client's own would name this host's time zone."""
        given = self.address.parameters
        # Without an encoding, rows come from the coordinator and not from a storage service.
        return {constants.HEADER_ENCODING: None} | {h: given.get(p) for p, h in _HEADERS.items()}

    def file(self, parameter: str) -> str | None:
        path = self.address.parameters.get(parameter)
        return str(Path(path).expanduser()) if path else None

    def connect(self) -> tuple[Any, Any, requests.Session]:
        """The client's requests, the state that they send, and their connections."""
        address, given = self.address, self.address.parameters
        state = ClientSession(
            address.user or None,
            catalog=self.catalog or None,
            schema=self.schema or None,
            source=given.get("source", "sqlassay"),
            extra_credential=list(self.pairs("extra_credentials").items()),
            client_tags=list(filter(None, given.get("clientTags", "").split(","))),
            roles=self.pairs("roles"),
            timezone=UTC_ZONE,
        )
        auth = BasicAuthentication(address.user, address.password) if address.password else None
        if token := given.get("accessToken"):
            auth = JWTAuthentication(token)
        scheme, usual_port = ("http", 8080) if self.is_off("SSL") else ("https", 8443)
        port, http = urlsplit(f"//{address.host}").port, _Http(self)
        request = TrinoRequest(
            address.host.removesuffix(f":{port}"),
            port or usual_port,
            state,
            http_session=http,
            http_scheme=scheme,
            auth=auth,
            max_attempts=1,
            request_timeout=_SILENCE_SECONDS,
        )
        return request, state, http


class _Http(requests.Session):  # type: ignore[misc]
    def __init__(self, login: Login) -> None:
        super().__init__()
        system = ssl.get_default_verify_paths()
        trusted = login.file("SSLCertPath") or os.environ.get("REQUESTS_CA_BUNDLE")
        self._trusted = not login.is_off("SSLVerification") and (trusted or system.cafile or True)
        if not self._trusted:
            # It would be logged for every page. The warehouse warns once.
            disable_warnings(InsecureRequestWarning)
        if certificate := login.file("SSLClientCertPath"):
            self.cert = certificate, login.file("SSLClientKeyPath")
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=_RETRIES))

    def request(self, *arguments: Any, **options: Any) -> Any:
        # A variable would outrank the session's own `verify`, and a redirect would take the
        # extra credentials to another host.
        own = {"verify": self._trusted, "allow_redirects": False}
        return super().request(*arguments, **options | own)


def login_of(uri: str) -> Login:
    address = parse_address(uri)
    given = address.parameters
    address.check(address.host and len(address.path) <= 2, _FORM)
    try:
        address.allow_only(*_OTHERS, *_PAIRS, *_FILES, *_CHOICES, *_HEADERS)
    except InvalidInput as refusal:
        raise InvalidInput(f"{refusal} For plain HTTP, write SSL=false. {_OTHER_WAY}") from None
    for name, choices in _CHOICES.items():
        if given.get(name, choices[0]).lower() not in choices:
            raise InvalidInput(f"In a trino URI, {name} is {' or '.join(choices)}. {_OTHER_WAY}")
    for name in given.keys() & _FILES:
        address.file(name)
    place = [
        *address.path,
        *[given.get("catalog", ""), given.get("schema", "")][len(address.path) :],
    ]
    login = Login(address, *place)
    for name in _PAIRS:
        login.pairs(name)
    if address.password and login.is_off("SSL"):
        raise InvalidInput(
            "Trino takes a password only over HTTPS. Remove either the password or SSL=false."
        )
    return login
