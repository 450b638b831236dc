"""Any Arrow Flight SQL server. The deadline cancels the call, and the server has to heed that."""

from functools import partial

import adbc_driver_flightsql
from adbc_driver_flightsql import DatabaseOptions

from sqlassay_server.warehouses.address import parse_address
from sqlassay_server.warehouses.engines import dialect_of
from sqlassay_server.warehouses.remote_adbc import AdbcWarehouse

_FORM = "flightsql://user:password@host:port?dialect=NAME, and add &tls=false for a plain port"


class FlightSqlWarehouse(AdbcWarehouse):
    title = "the Flight SQL server"
    _driver = "flightsql"

    def __init__(self, uri: str, time_zone: str) -> None:
        self.dialect = dialect_of(uri)
        address = parse_address(uri)
        address.allow_only("dialect", "tls", "ca_file", "token", "header.", "adbc.")
        given = address.parameters
        tls = given.get("tls", "true")
        address.check(address.host and not address.path and tls in ("true", "false"), _FORM)
        self._location = f"grpc+{'tls' if tls == 'true' else 'tcp'}://{address.host}"
        self._options = {DatabaseOptions.WITH_MAX_MSG_SIZE.value: str(2**30)}
        if address.user:
            self._options |= {"username": address.user, "password": address.password}
        if "token" in given:
            self._options[DatabaseOptions.AUTHORIZATION_HEADER.value] = f"Bearer {given['token']}"
        if "ca_file" in given:
            self._options[DatabaseOptions.TLS_ROOT_CERTS.value] = address.file("ca_file")
        for name, value in address.starting_with("header.").items():
            prefix = DatabaseOptions.RPC_CALL_HEADER_PREFIX.value
            self._options[prefix + name.removeprefix("header.")] = value
        self._options |= address.starting_with("adbc.")
        self._new_database = partial(adbc_driver_flightsql.connect, self._location, self._options)
        super().__init__(uri, time_zone)
