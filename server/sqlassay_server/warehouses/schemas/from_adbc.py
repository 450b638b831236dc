"""The tables and views that any ADBC driver lists."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from adbc_driver_manager import AdbcConnection, Error, GetObjectsDepth

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path

_SYSTEM_SCHEMAS = {"information_schema", "pg_catalog", "pg_toast", "performance_schema"}


def read_schema(connection: AdbcConnection, dialect: str) -> Schema:
    catalog, schema = (_current(connection, part) for part in ("catalog", "db_schema"))
    hidden = _SYSTEM_SCHEMAS.union(dialect_named(dialect).system_schemas)
    stream = connection.get_objects(GetObjectsDepth.ALL, catalog=catalog)
    with pa.RecordBatchReader.from_stream(stream) as reader:
        tables = dict(_tables(reader.read_all().to_pylist(), catalog, hidden))
    has_one_catalog = len({place[0] for place in tables}) == 1

    def name(in_catalog: str, in_schema: str, table: str) -> str:
        path = (
            [in_catalog, in_schema] if not has_one_catalog else [in_schema] * (in_schema != schema)
        )
        return written_path([*filter(None, path), table], dialect)

    rows = []
    for place, table in tables.items():
        keys, references = set[str](), {}
        for constraint in table["table_constraints"] or ():
            columns = constraint["constraint_column_names"] or ()
            if constraint["constraint_type"] == "PRIMARY KEY":
                keys.update(columns)
            for column, to in zip(
                columns, constraint["constraint_column_usage"] or (), strict=False
            ):
                target = (
                    to["fk_catalog"] or place[0],
                    to["fk_db_schema"] or place[1],
                    to["fk_table"],
                )
                if constraint["constraint_type"] == "FOREIGN KEY" and to["fk_column_name"]:
                    references[column] = name(*target), to["fk_column_name"]
        written = name(*place)
        # An engine with one level, such as MySQL, may list its schemas as catalogs.
        whole = place if place[1] else ("", place[0], place[2])
        for found in sorted(table["table_columns"] or (), key=lambda c: c["ordinal_position"] or 0):
            column = SchemaColumn(
                found["column_name"],
                found["xdbc_type_name"] or "",
                nullable=found["xdbc_nullable"] != 0,
                primary_key=found["column_name"] in keys,
                references=references.get(found["column_name"]),
                comment=found["remarks"] or "",
            )
            rows.append(ListedColumn(written, "", column, whole))
    return build_schema(dialect, rows)


def _current(connection: AdbcConnection, part: str) -> str | None:
    try:
        return connection.get_option(f"adbc.connection.{part}") or None
    except Error:
        return None


def _tables(
    catalogs: list[dict[str, Any]], current: str | None, hidden: set[str]
) -> Iterator[tuple[tuple[str, str, str], dict[str, Any]]]:
    # The driver took the current catalog's name for a LIKE pattern.
    exact = [catalog for catalog in catalogs if catalog["catalog_name"] == current]
    for catalog in exact or catalogs:
        for schema in catalog["catalog_db_schemas"] or ():
            place = catalog["catalog_name"] or "", schema["db_schema_name"] or ""
            if hidden.isdisjoint(part.lower() for part in place):
                for table in schema["db_schema_tables"] or ():
                    yield (*place, table["table_name"]), table
