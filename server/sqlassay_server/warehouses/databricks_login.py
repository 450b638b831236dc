"""A service principal's tokens for Databricks' connector, shared by a process's connections."""

import os
import ssl
import threading
from functools import cache

import httpx2

from sqlassay_server.logins.service_principal import (
    ID_VARIABLE,
    ON_REFUSAL,
    REFUSALS,
    SECRET_VARIABLE,
    ServicePrincipal,
    token_in,
)
from sqlassay_server.logins.token import Token
from sqlassay_server.model.blanking import Blanker
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput
from sqlassay_server.warehouses.address import Address

_TIMEOUT_SECONDS = 20


class Tokens:
    def __init__(self, principal: ServicePrincipal, ca_file: str | None) -> None:
        self._principal, self._ca_file = principal, ca_file
        self._token: Token | None = None
        self._secrets = {principal.client_secret.strip()}
        self._lock = threading.Lock()

    def headers(self) -> dict[str, str]:
        """Raises DatabaseUnreachable."""
        with self._lock:
            if self._token is None or self._token.is_due:
                self._token = self._fetch()
                self._secrets = self._secrets | {self._token.value}
            return {"Authorization": f"Bearer {self._token.value}"}

    def drop(self) -> None:
        with self._lock:
            self._token = None

    def blanked(self, message: str) -> str:
        return Blanker(self._secrets, (), in_part=True).blanked(message)

    def _fetch(self) -> Token:
        try:
            trust = ssl.create_default_context(cafile=self._ca_file) if self._ca_file else True
            with httpx2.Client(verify=trust, timeout=_TIMEOUT_SECONDS) as client:
                response = client.send(self._principal.token_request())
        except (httpx2.RequestError, httpx2.InvalidURL, OSError) as error:
            cause = self.blanked(str(error)) or type(error).__name__
        else:
            if response.status_code in REFUSALS:
                raise DatabaseUnreachable(ON_REFUSAL)
            if response.is_success and (token := token_in(response)):
                return token
            cause = f"it answered HTTP {response.status_code}, with no token"
        raise DatabaseUnreachable(f"Cannot log in to Databricks: {cause}. Check the URI's host.")


def tokens_for(address: Address) -> Tokens | None:
    """None where the URI has a token of its own."""
    given = address.parameters
    if address.password:
        if "client_id" in given or "client_secret" in given:
            raise InvalidInput("A databricks URI takes a token or a service principal, not both.")
        return None
    client_id = given.get("client_id") or os.environ.get(ID_VARIABLE)
    secret = given.get("client_secret") or os.environ.get(SECRET_VARIABLE)
    # Without a login, the connector would open a browser.
    if not (client_id and secret):
        raise InvalidInput(
            "The databricks URI has no login. Write token:${DATABRICKS_TOKEN}@ before its host, "
            f"or export a service principal's {ID_VARIABLE} and {SECRET_VARIABLE}."
        )
    principal = ServicePrincipal(f"https://{address.host}", client_id, secret)
    with _FINDING:
        return _shared(principal, given.get("ca_file"))


_FINDING = threading.Lock()
_shared = cache(Tokens)
