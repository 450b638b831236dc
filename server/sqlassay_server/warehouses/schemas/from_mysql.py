"""The tables and views of MySQL and MariaDB: those of the URI's database, or else of all."""

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.warehouses.mysql_connection import MySqlConnection
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path

_NOT_THE_SERVERS = (
    "table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')"
)
# They are joined here, since MariaDB would read every table's file again for each row.
_TABLES = """
SELECT table_schema, table_name, IF(table_type = 'VIEW', '', table_comment)
FROM information_schema.tables WHERE {} AND table_type <> 'SEQUENCE'"""
_KEYS = """
SELECT table_schema, table_name, column_name,
  referenced_table_schema, referenced_table_name, referenced_column_name
FROM information_schema.key_column_usage WHERE {} AND referenced_table_name IS NOT NULL"""
_COLUMNS = """
SELECT table_schema, table_name, column_name, column_type, is_nullable, column_key, column_comment
FROM information_schema.columns WHERE {} AND extra NOT LIKE '%INVISIBLE%'
ORDER BY ordinal_position"""


def read_schema(connection: MySqlConnection) -> Schema:
    [[current]] = connection.ask("SELECT DATABASE()")
    which = "table_schema = DATABASE()" if current else _NOT_THE_SERVERS

    def name(database: str, table: str) -> str:
        return written_path([database] * (database != current) + [table], "mysql")

    comments = {(row[0], row[1]): row[2] for row in connection.ask(_TABLES.format(which))}
    references = {
        (database, table, column): (name(to_database, to_table), to_column)
        for database, table, column, to_database, to_table, to_column in connection.ask(
            _KEYS.format(which)
        )
    }
    rows = []
    for database, table, own, type_, nullable, key, comment in connection.ask(
        _COLUMNS.format(which)
    ):
        if (place := (database, table)) in comments:
            to = references.get((*place, own))
            column = SchemaColumn(own, type_, nullable == "YES", key == "PRI", to, comment)
            rows.append(ListedColumn(name(*place), comments[place], column, ("", *place)))
    return build_schema("mysql", rows)


def has_only_transactional_tables(connection: MySqlConnection) -> bool:
    """Whether a snapshot covers all that the account can read. MyISAM, for one, has none."""
    return not connection.ask(
        f"SELECT 1 FROM information_schema.tables WHERE {_NOT_THE_SERVERS}"
        " AND engine <> 'InnoDB' LIMIT 1"
    )
