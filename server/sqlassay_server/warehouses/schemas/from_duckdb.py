"""DuckDB's tables and views."""

from typing import Any

from adbc_driver_manager import AdbcConnection

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.sql.text.names import written_name
from sqlassay_server.warehouses.adbc import rows_of
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema

_KEYWORDS = """
SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')
"""
_COLUMNS = """
SELECT c.database_name, c.schema_name, c.table_name, t.comment AS table_comment,
  c.column_name, c.data_type, c.is_nullable::int AS is_nullable, c.comment
FROM duckdb_columns() c
JOIN (
  SELECT table_oid, comment FROM duckdb_tables()
  UNION ALL SELECT view_oid, comment FROM duckdb_views()
) t USING (table_oid)
WHERE c.database_name = current_database() AND NOT c.internal
ORDER BY c.column_index
"""
_KEYS = """
SELECT schema_name, table_name, constraint_type, referenced_table,
  unnest(constraint_column_names) AS column_name,
  unnest(referenced_column_names) AS referenced_column
FROM duckdb_constraints()
WHERE database_name = current_database() AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')
ORDER BY constraint_index DESC
"""


def read_schema(connection: AdbcConnection) -> Schema:
    keywords = {row["keyword_name"] for row in rows_of(connection, _KEYWORDS)}
    keys = {(*_place(row), row["constraint_type"]): row for row in rows_of(connection, _KEYS)}
    columns = {_place(row): row for row in rows_of(connection, _COLUMNS)}

    def table_name(row: dict[str, Any]) -> str:
        path = [row["schema_name"]] * (row["schema_name"] != "main") + [row["table_name"]]
        return ".".join(written_name(part, "duckdb", keywords) for part in path)

    def target(key: dict[str, Any] | None) -> tuple[str, str] | None:
        row = key and columns.get(_place(key, "referenced_table", "referenced_column"))
        return (table_name(row), row["column_name"]) if row else None

    def described(row: dict[str, Any]) -> ListedColumn:
        column = SchemaColumn(
            row["column_name"],
            row["data_type"],
            nullable=bool(row["is_nullable"]),
            primary_key=(*_place(row), "PRIMARY KEY") in keys,
            references=target(keys.get((*_place(row), "FOREIGN KEY"))),
            comment=row["comment"] or "",
        )
        path = row["database_name"], row["schema_name"], row["table_name"]
        return ListedColumn(table_name(row), row["table_comment"] or "", column, path)

    return build_schema("duckdb", map(described, columns.values()))


def _place(
    row: dict[str, Any], table: str = "table_name", column: str = "column_name"
) -> tuple[str, ...]:
    """A foreign key may spell its target in another case."""
    return row["schema_name"], row[table].lower(), row[column].lower()
