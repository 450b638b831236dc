"""The tables, views and dictionaries of ClickHouse.

No column is listed as a key: a primary key there sorts the rows, and does not make them unique.
"""

from adbc_driver_manager import AdbcConnection

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.sql.dialects.clickhouse import CLICKHOUSE
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path

_IS_LISTED = "database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA', '')"
_TABLES = f"SELECT database, name, comment FROM system.tables WHERE {_IS_LISTED}"
# A materialized view keeps its rows in a table whose name starts with .inner.
_COLUMNS = f"""
SELECT database, table, name, type, comment, database = currentDatabase() AS is_current
FROM system.columns
WHERE {_IS_LISTED} AND NOT startsWith(table, '.inner') AND default_kind != 'EPHEMERAL'
ORDER BY database, table, position"""
_TAKES_NULL = ("Nullable(", "LowCardinality(Nullable(", "Variant(", "Dynamic")


def read_schema(connection: AdbcConnection) -> Schema:
    tables = adbc.rows_of(connection, _TABLES)
    comments = {(table["database"], table["name"]): table["comment"] for table in tables}
    rows = []
    for found in adbc.rows_of(connection, _COLUMNS):
        place = found["database"], found["table"]
        name = written_path(place[1:] if found["is_current"] else place, CLICKHOUSE.name)
        nullable = found["type"].startswith(_TAKES_NULL)
        column = SchemaColumn(found["name"], found["type"], nullable, comment=found["comment"])
        rows.append(ListedColumn(name, comments.get(place, ""), column, ("", *place)))
    return build_schema(CLICKHOUSE.name, rows)
