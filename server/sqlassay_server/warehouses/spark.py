"""Apache Spark, through Spark Connect."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import grpc
import pyarrow as pa

from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.remote import CONNECT_SECONDS, SCHEMA_SECONDS, RemoteWarehouse
from sqlassay_server.warehouses.schemas.from_spark import read_schema
from sqlassay_server.warehouses.spark_connect import SparkSession, release
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.from_spark import fetch_for
from sqlassay_server.warehouses.warehouse import Deadline, OnSpill

_SETTINGS = {
    # These back the gate: Spark then reads a query as the gate did, and no file by its path.
    "spark.sql.runSQLOnFiles": "false",
    "spark.sql.variable.substitute": "false",
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",
}
# As many as review can show.
_ROWS_KEPT_OF_A_CUT = 10_000
_EXCERPT = re.compile(r"\n(== (SQL|DataFrame)|\s+at |JVM stacktrace)|; line \d+ pos \d+;\n|;\n'")


class SparkWarehouse(RemoteWarehouse):
    dialect = "spark"
    title = "Spark"
    has_hive_rules = True
    driver_errors = (grpc.RpcError, pa.ArrowException)
    _session: SparkSession | None = None
    # Spark's driver would have to hold all the rows on their way here.
    can_spill = False

    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        table = super()._execute(statement, limits, on_spill)
        if not table.truncated or table.row_count <= _ROWS_KEPT_OF_A_CUT:
            return table
        # Spark compares such a result itself. A slice would keep all the buffers alive.
        table = replace(table, data=table.data.take(list(range(_ROWS_KEPT_OF_A_CUT))))
        pa.default_memory_pool().release_unused()
        return table

    def _open(self) -> None:
        # Always a session of its own, since its settings are changed and it is then released.
        session_id = str(uuid.uuid4())
        self._session = SparkSession(self._uri, session_id)
        # Spark has no time limit for a query, and keeps a session long after its caller is gone.
        self._watchdog.arm(partial(release, self._uri, session_id))

    def _release(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def _prepare(self, seconds: float) -> None:
        assert self._session
        zone = {"spark.sql.session.timeZone": self._wanted_zone} if self._wanted_zone else {}
        # Each time, because a server that was restarted makes the session anew without a word.
        self._session.configure(_SETTINGS | zone, Deadline(CONNECT_SECONDS))

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        assert self._session
        query = {"sql": {"query": statement}}
        fields = self._session.fields(query, deadline)
        fetches = [fetch_for(field.data_type) for field in fields]
        expressions, cleaners = zip(*fetches, strict=True)
        relation = _wrapped(query, expressions, collector.limits.max_rows + 1)
        names = [field.name for field in fields]
        with self._session.batches(relation, deadline) as batches:
            adbc.collect(adbc.reader_over(batches, names), names, cleaners, collector, deadline)

    def _read_schema(self) -> Schema:
        assert self._session
        return read_schema(self._session, Deadline(SCHEMA_SECONDS))

    def _fault(self, error: Exception) -> Fault:
        if not isinstance(error, grpc.RpcError):
            return Fault.UNCLEAR
        if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
            # One row is larger than a message may be.
            return Fault.UNCLEAR
        if error.code() not in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN):
            # It does not come from Spark.
            return Fault.OUTAGE
        return fault_of(self.dialect, self._message(error)) or Fault.UNCLEAR

    def _message(self, error: Exception) -> str:
        text = (error.details() or "") if isinstance(error, grpc.RpcError) else str(error)
        return _EXCERPT.split(text)[0]


def _wrapped(query: Any, expressions: Sequence[str], rows: int) -> Any:
    """Without the limit, Spark would gather all of a result before the cut could stop it."""
    names = [f"c{index}" for index in range(len(expressions))]
    renamed = {
        "to_df": {"input": {"limit": {"input": query, "limit": rows}}, "column_names": names}
    }
    columns = [
        {"expression_string": {"expression": f"{expression.format(name)} AS {name}"}}
        for expression, name in zip(expressions, names, strict=True)
    ]
    return {"project": {"input": renamed, "expressions": columns}}
