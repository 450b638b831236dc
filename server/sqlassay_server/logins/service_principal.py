"""A Databricks service principal, which trades its OAuth secret for a token."""

import base64
import re
from dataclasses import dataclass

import httpx2

from sqlassay_server.logins.token import Token

ID_VARIABLE, SECRET_VARIABLE = "DATABRICKS_CLIENT_ID", "DATABRICKS_CLIENT_SECRET"
# How the token endpoint turns down a client, by RFC 6749.
REFUSALS = (400, 401, 403)
ON_REFUSAL = (
    "Databricks refused the service principal. Check its client ID, that its OAuth secret has "
    "not expired, and that it was added to this workspace."
)


@dataclass(frozen=True, slots=True, repr=False)
class ServicePrincipal:
    workspace: str
    client_id: str
    client_secret: str

    def token_request(self) -> httpx2.Request:
        # A value that was pasted into a CI system often ends in a line break.
        login = f"{self.client_id.strip()}:{self.client_secret.strip()}".encode(errors="replace")
        return httpx2.Request(
            "POST",
            httpx2.URL(self.workspace).join("/oidc/v1/token"),
            headers={"Authorization": f"Basic {base64.b64encode(login).decode()}"},
            data={"grant_type": "client_credentials", "scope": "all-apis"},
        )


def token_in(response: httpx2.Response) -> Token | None:
    """The token that was granted. A reply without one is not to be quoted: it may be half right."""
    try:
        granted = response.json()
        value, seconds = granted["access_token"], float(granted["expires_in"])
        return Token.lasting(value, seconds) if re.fullmatch(r"[!-~]+", value) else None
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
