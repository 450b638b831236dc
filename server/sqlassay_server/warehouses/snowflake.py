"""Snowflake, through ADBC. Its Python connector needs an older protobuf than the API does."""

import os
from functools import partial

import adbc_driver_snowflake
from adbc_driver_snowflake import AuthType, DatabaseOptions

from sqlassay_server.logins.key_pair import KEY_VARIABLE, PASSPHRASE_VARIABLE, KeyPair
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.warehouses.address import Address, parse_address
from sqlassay_server.warehouses.snowflake_session import SnowflakeSession

_FORM = "snowflake://user@account/database/schema?warehouse=NAME&private_key_file=PATH"
_TOKENS = {"token": AuthType.PAT, "oauth_token": AuthType.OAUTH}
_DEFAULTS = {
    DatabaseOptions.LOGIN_TIMEOUT.value: "20s",
    # How long it retries. By default it goes on until the deadline, like a slow query.
    DatabaseOptions.REQUEST_TIMEOUT.value: "3s",
    DatabaseOptions.DISABLE_TELEMETRY.value: "true",
    # Else a NUMBER with a fraction comes as a double.
    DatabaseOptions.USE_HIGH_PRECISION.value: "true",
    # In nanoseconds, the usual 9999-12-31 overflows without a word.
    "adbc.snowflake.sql.client_option.max_timestamp_precision": "microseconds",
}


class SnowflakeWarehouse(SnowflakeSession):
    dialect = "snowflake"
    title = "Snowflake"
    _driver = "snowflake"

    def __init__(self, uri: str, time_zone: str) -> None:
        options = _options(parse_address(uri))
        self._new_database = partial(adbc_driver_snowflake.connect, db_kwargs=options)
        super().__init__(uri, time_zone)


def _options(address: Address) -> dict[str, str]:
    address.allow_only("warehouse", "role", *_TOKENS, "private_key_file", "passphrase", "adbc.")
    address.check(address.user and address.host and len(address.path) <= 2, _FORM)
    given = address.parameters
    options = {
        "username": address.user,
        "password": address.password,
        DatabaseOptions.ACCOUNT.value: address.host.removesuffix(".snowflakecomputing.com"),
        DatabaseOptions.WAREHOUSE.value: given.get("warehouse", ""),
        DatabaseOptions.ROLE.value: given.get("role", ""),
    }
    places = (DatabaseOptions.DATABASE.value, DatabaseOptions.SCHEMA.value)
    options |= zip(places, address.path, strict=False)
    named = {name: value for name, value in (options | _login(address)).items() if value}
    return _DEFAULTS | named | address.starting_with("adbc.")


def _login(address: Address) -> dict[str, str]:
    """The options for any login but a password. The driver signs a new JWT for each session."""
    given, how = address.parameters, DatabaseOptions.AUTH_TYPE.value
    if "private_key_file" in given:
        written = address.file("private_key_file")
    elif tokens := [name for name in _TOKENS if name in given]:
        if len(tokens) > 1:
            raise InvalidInput("A snowflake URI takes `token` or `oauth_token`, not both.")
        return {how: _TOKENS[tokens[0]].value, DatabaseOptions.AUTH_TOKEN.value: given[tokens[0]]}
    elif address.password or how in given or not (written := os.environ.get(KEY_VARIABLE, "")):
        return {}
    passphrase = given.get("passphrase") or os.environ.get(PASSPHRASE_VARIABLE, "")
    key = KeyPair(written, passphrase, f"in the URI's `passphrase`, or in {PASSPHRASE_VARIABLE}")
    return {how: AuthType.JWT.value, DatabaseOptions.JWT_PRIVATE_KEY_VALUE.value: key.unencrypted()}
