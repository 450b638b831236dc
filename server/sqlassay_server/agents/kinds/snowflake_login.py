"""How an agent logs in to Snowflake's REST API: by a token, or with a user's key pair."""

from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.renewing import RenewedBearer
from sqlassay_server.agents.settings import CallSettings, Host, Text, VariableName
from sqlassay_server.agents.web import Endpoint, with_scheme
from sqlassay_server.logins.key_pair import KEY_VARIABLE, PASSPHRASE_VARIABLE, KeyPair
from sqlassay_server.logins.token import Token
from sqlassay_server.model.errors import AgentMisconfigured, InvalidInput

_OF_A_TOKEN = ("token_env", "token_type")
_OF_A_KEY_PAIR = ("account", "private_key_file", "private_key_env", "passphrase_env")
LOGIN_KEYS = (*_OF_A_TOKEN, "user", *_OF_A_KEY_PAIR)
_TOKEN_TYPE = "X-Snowflake-Authorization-Token-Type"


class SnowflakeSettings(CallSettings):
    host: Host
    token_env: VariableName = "SNOWFLAKE_TOKEN"
    token_type: Literal["PROGRAMMATIC_ACCESS_TOKEN", "OAUTH", "KEYPAIR_JWT"] = (
        "PROGRAMMATIC_ACCESS_TOKEN"
    )
    # Setting it selects the key pair.
    user: Text | None = None
    # Unset, it is read from the host.
    account: Text | None = None
    private_key_file: Text | None = None
    private_key_env: VariableName = KEY_VARIABLE
    passphrase_env: VariableName = PASSPHRASE_VARIABLE

    @model_validator(mode="after")
    def _has_one_login(self) -> Self:
        given = self.model_fields_set
        if self.user and ("token_env" in given or self.token_type == "OAUTH"):
            raise ValueError("takes either a `user` with a key pair, or a token")
        for key in () if self.user else sorted(given.intersection(_OF_A_KEY_PAIR)):
            raise ValueError(f"has `{key}`, so it needs the `user` whose key pair it is")
        if self.private_key_file and "private_key_env" in given:
            raise ValueError("takes either `private_key_file` or `private_key_env`")
        if "PRIVATE KEY" in (self.private_key_file or ""):
            raise ValueError("holds a key, which would be stored. Give the path of its file")
        return self

    def endpoint(self, context: AgentContext, accept: str) -> Endpoint:
        url, environment, user = with_scheme(self.host), context.environment, self.user
        if not user:
            bearer = f"Bearer {environment.secret(self.token_env)}"
            headers = {"Authorization": bearer, _TOKEN_TYPE: self.token_type, "Accept": accept}
            return Endpoint(url, headers, environment)
        key_pair = self._key_pair(context)
        endpoint = Endpoint(url, {_TOKEN_TYPE: "KEYPAIR_JWT", "Accept": accept}, environment)

        async def sign() -> Token:
            return key_pair.token(self.account or endpoint.url.host, user)

        endpoint.client.auth = RenewedBearer(sign, environment)
        return endpoint

    def _key_pair(self, context: AgentContext) -> KeyPair:
        environment = context.environment
        if self.private_key_file:
            written = _text_of(self.private_key_file, context.product.directory)
        else:
            written = environment.secret(self.private_key_env)
        passphrase = environment.variables.get(self.passphrase_env, "")
        environment.hide(passphrase)
        try:
            return KeyPair(written, passphrase, f"in {self.passphrase_env}")
        except InvalidInput as error:
            raise AgentMisconfigured(str(error)) from None


def _text_of(file: str, directory: str) -> str:
    try:
        return Path(directory, Path(file).expanduser()).read_text(errors="replace")
    except (OSError, ValueError, RuntimeError):
        # The path is not repeated, since a variable may have put the key itself there.
        raise AgentMisconfigured(
            "Cannot read the file that `private_key_file` names. Give its path, in full or from "
            "the product file's folder."
        ) from None
