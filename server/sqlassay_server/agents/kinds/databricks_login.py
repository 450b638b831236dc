"""How an agent logs in to a Databricks workspace: by a token, or as a service principal."""

from functools import partial
from typing import Self

import httpx2
from pydantic import model_validator

from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.renewing import RenewedBearer
from sqlassay_server.agents.settings import CallSettings, Host, VariableName
from sqlassay_server.agents.web import Endpoint, error_text, status_failure, with_scheme
from sqlassay_server.logins.service_principal import (
    ID_VARIABLE,
    ON_REFUSAL,
    REFUSALS,
    SECRET_VARIABLE,
    ServicePrincipal,
    token_in,
)
from sqlassay_server.logins.token import Token
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import AgentMisconfigured, MissingVariable

LOGIN_KEYS = ("token_env", "client_id_env", "client_secret_env")
_TOKEN_VARIABLE = "DATABRICKS_TOKEN"


class DatabricksSettings(CallSettings):
    host: Host
    # With none of these, the usual variables that are set decide.
    token_env: VariableName | None = None
    client_id_env: VariableName | None = None
    client_secret_env: VariableName | None = None

    @model_validator(mode="after")
    def _has_one_login(self) -> Self:
        if self.token_env and (self.client_id_env or self.client_secret_env):
            raise ValueError("takes either `token_env`, or `client_id_env` and `client_secret_env`")
        return self

    def endpoint(self, environment: Environment) -> Endpoint:
        url = with_scheme(self.host)
        if not self._is_service_principal(environment):
            token = environment.secret(self.token_env or _TOKEN_VARIABLE)
            return Endpoint(url, {"Authorization": f"Bearer {token}"}, environment)
        client_id = environment.value(self.client_id_env or ID_VARIABLE)
        secret = environment.secret(self.client_secret_env or SECRET_VARIABLE)
        environment.hide(secret.strip())
        endpoint = Endpoint(url, {}, environment)
        obtain = partial(_token_of, ServicePrincipal(url, client_id, secret), endpoint.client)
        endpoint.client.auth = RenewedBearer(obtain, environment)
        return endpoint

    def _is_service_principal(self, environment: Environment) -> bool:
        if self.client_id_env or self.client_secret_env:
            return True
        if self.token_env or environment.variables.get(_TOKEN_VARIABLE):
            return False
        if any(map(environment.variables.get, (ID_VARIABLE, SECRET_VARIABLE))):
            return True
        raise MissingVariable(
            f"The variable {_TOKEN_VARIABLE} is not set. Export it, or a service principal's "
            f"{ID_VARIABLE} and {SECRET_VARIABLE}, and try again.",
            variable=_TOKEN_VARIABLE,
        )


async def _token_of(principal: ServicePrincipal, client: httpx2.AsyncClient) -> Token:
    response = await client.send(principal.token_request(), auth=None)
    if response.status_code in REFUSALS:
        raise AgentMisconfigured(f"{ON_REFUSAL} It said: {error_text(response)}")
    if not response.is_success:
        raise status_failure(response)
    if token := token_in(response):
        return token
    raise Outage("unexpected reply", "the service principal was given no token")
