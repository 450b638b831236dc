"""The tables and views of a Snowflake session's database, from its INFORMATION_SCHEMA."""

from collections.abc import Iterator
from typing import Any

from adbc_driver_manager import AdbcConnection

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.sql.dialects.snowflake import SNOWFLAKE
from sqlassay_server.sql.text.names import quoted_name
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.schemas import from_adbc
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path

_PLACE = "SELECT CURRENT_DATABASE() AS in_database, CURRENT_SCHEMA() AS in_schema"
# Without the tables' comments, which would change the hash of a product that has stored runs.
_COLUMNS = """
SELECT table_schema, table_name, column_name, data_type, is_nullable, comment
FROM information_schema.columns WHERE table_schema <> 'INFORMATION_SCHEMA'
ORDER BY table_schema, table_name, ordinal_position"""
_SCHEMAS_WITH_KEYS = """
SELECT DISTINCT table_schema FROM information_schema.table_constraints
WHERE constraint_type = '{}' AND table_catalog = CURRENT_DATABASE()"""
_SHOWN_AS = {"PRIMARY KEY": "PRIMARY KEYS", "FOREIGN KEY": "IMPORTED KEYS"}


def read_schema(connection: AdbcConnection) -> Schema:
    database, current = adbc.rows_of(connection, _PLACE)[0].values()
    if not database:
        # Each database has an INFORMATION_SCHEMA of its own. The driver goes through them all.
        return from_adbc.read_schema(connection, SNOWFLAKE.name)

    def name(*path: str) -> str:
        left_out = 0 if path[0] != database else 2 if path[1] == current else 1
        return written_path(path[left_out:], SNOWFLAKE.name)

    keys = {_column_in(key) for key in _keys(connection, database, "PRIMARY KEY")}
    targets = {
        _column_in(key, "fk_"): _column_in(key, "pk_")
        for key in _keys(connection, database, "FOREIGN KEY")
        if key["pk_table_name"]
    }
    rows = []
    for found in adbc.rows_of(connection, _COLUMNS):
        schema, table, column, declared, nullable, comment = found.values()
        path = database, schema, table
        target = targets.get((*path, column))
        listed = SchemaColumn(
            column,
            declared or "",
            nullable=nullable != "NO",
            primary_key=(*path, column) in keys,
            references=(name(*target[:3]), target[3]) if target else None,
            comment=comment or "",
        )
        rows.append(ListedColumn(name(*path), "", listed, path))
    return build_schema(SNOWFLAKE.name, rows)


def _keys(connection: AdbcConnection, database: str, kind: str) -> Iterator[dict[str, Any]]:
    """Only SHOW names a key's columns. It goes by schema, since it gives 10,000 rows at most."""
    for found in adbc.rows_of(connection, _SCHEMAS_WITH_KEYS.format(kind)):
        schema = ".".join(quoted_name(part, SNOWFLAKE.name) for part in (database, *found.values()))
        yield from adbc.rows_of(connection, f"SHOW {_SHOWN_AS[kind]} IN SCHEMA {schema}")


def _column_in(key: dict[str, Any], side: str = "") -> tuple[str, ...]:
    return tuple(key[f"{side}{part}_name"] for part in ("database", "schema", "table", "column"))
