"""The tables and views of Spark's current catalog."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import grpc

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.sql.text.names import quoted_name
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path
from sqlassay_server.warehouses.spark_connect import SparkSession
from sqlassay_server.warehouses.warehouse import Deadline

# Spark describes one table at a time.
_MOST_TABLES = 500
_COMMENT_HEADING, _DETAILS_HEADING = "Comment", "# Detailed Table Information"


def read_schema(session: SparkSession, deadline: Deadline) -> Schema:
    def rows_of(sql: str) -> list[tuple[Any, ...]]:
        with session.batches({"sql": {"query": sql}}, deadline) as batches:
            return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]

    ((catalog, current),) = rows_of("SELECT current_catalog(), current_schema()")

    def paths() -> Iterator[list[str]]:
        """Those of the current schema come first, and need no schema in their name."""
        yield from ([name] for _, name, _ in rows_of("SHOW TABLES"))
        for (written,) in rows_of("SHOW SCHEMAS"):
            if written not in (current, f"`{current}`", "information_schema"):
                yield from (
                    [schema, name] for schema, name, _ in rows_of(f"SHOW TABLES IN {written}")
                )

    rows = []
    for path in islice(paths(), _MOST_TABLES):
        quoted = ".".join(quoted_name(part, "spark") for part in path)
        try:
            fields = session.fields({"sql": {"query": f"SELECT * FROM {quoted}"}}, deadline)
            described = rows_of(f"DESCRIBE TABLE EXTENDED {quoted}")
        except grpc.RpcError as error:
            if error.code() is not grpc.StatusCode.INTERNAL:
                raise
            # A view whose table is gone, or a table that this user may not read.
            continue
        details = described[len(fields) :]
        start = next((n for n, row in enumerate(details) if row[0] == _DETAILS_HEADING), 0)
        comment = next((row[1] for row in details[start:] if row[0] == _COMMENT_HEADING), "")
        whole = catalog, [current, *path][-2], path[-1]
        for field, (_, type_name, remark) in zip(fields, described, strict=False):
            column = SchemaColumn(field.name, type_name, field.nullable, comment=remark or "")
            rows.append(ListedColumn(written_path(path, "spark"), comment, column, whole))
    return build_schema("spark", rows)
