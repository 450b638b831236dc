"""What Snowflake's driver is told, whether the URI starts with snowflake:// or adbc://snowflake."""

import math
import os
from collections.abc import Sequence
from functools import partial

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql.text.semantic_views import grant_advice, refused_view
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.remote_adbc import AdbcWarehouse
from sqlassay_server.warehouses.schemas.from_snowflake import read_schema
from sqlassay_server.warehouses.warehouse import OnSpill

ASK_SESSION = "SELECT CURRENT_SESSION()"


class SnowflakeSession(AdbcWarehouse):
    def _open(self) -> None:
        # For its telemetry, the driver would probe each cloud's metadata address as it loads.
        os.environ.setdefault("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
        super()._open()
        self._refusal_of(self._read_session)

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        try:
            return super()._execute(statement, limits, on_spill)
        except InvalidSql as error:
            if view := refused_view(statement, str(error), self.dialect):
                raise InvalidSql(f"{str(error).rstrip('.')}. {grant_advice(view)}") from None
            raise

    def _read_schema(self) -> Schema:
        assert self._connection
        return read_schema(self._connection)

    def _read_session(self) -> None:
        session = str(self._ask(ASK_SESSION).data.column(0)[0].as_py())
        if session.isdecimal():
            cancel = f"SELECT SYSTEM$CANCEL_ALL_QUERIES({session})"
            self._ending = partial(adbc.run_anew, self._new_database, cancel)

    def _settings(self, seconds: float) -> Sequence[str]:
        # A query that only queued ends before its deadline, and so counts as an outage.
        return [
            "ALTER SESSION SET MULTI_STATEMENT_COUNT = 1, "
            f"STATEMENT_TIMEOUT_IN_SECONDS = {math.ceil(seconds)}, "
            f"STATEMENT_QUEUED_TIMEOUT_IN_SECONDS = {math.ceil(seconds / 3)}"
        ]
