"""SQLite's tables and views. Its catalogue is in memory, so a query for each table is cheap."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.sql.text.names import written_name
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema

_RESERVED_TEXT = """add all alter and as autoincrement between case cast check collate commit
    constraint create cross current_date current_time current_timestamp default deferrable delete
    distinct drop else escape except exists foreign from full group having in index inner insert
    intersect into is isnull join left limit natural not nothing notnull null on or order outer
    primary raise references returning right select set table then to transaction union unique
    update using values when where with"""
_RESERVED = frozenset(_RESERVED_TEXT.split())
_TABLES = r"""
SELECT name FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
"""
_COLUMNS = 'SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1'
_FOREIGN_KEYS = 'SELECT "from", "table", "to", seq FROM pragma_foreign_key_list(?) ORDER BY id'

_Columns = dict[str, list[Any]]


def read_schema(connection: sqlite3.Connection) -> Schema:
    names = [name for (name,) in connection.execute(_TABLES)]
    tables = {name: columns for name in names if (columns := _columns(connection, name))}
    return build_schema("sqlite", _rows(connection, tables))


def _columns(connection: sqlite3.Connection, table: str) -> list[Any]:
    try:
        return connection.execute(_COLUMNS, (table,)).fetchall()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        # A view of a dropped table, or a table of a missing extension: no query can use it.
        return []


def _rows(connection: sqlite3.Connection, tables: _Columns) -> Iterator[ListedColumn]:
    declared_as = {name.lower(): name for name in tables}
    for table, columns in tables.items():
        references = {
            column.lower(): _target(tables, declared_as[parent.lower()], to, place)
            for column, parent, to, place in connection.execute(_FOREIGN_KEYS, (table,))
            if parent.lower() in declared_as
        }
        for name, declared_type, not_null, key_place in columns:
            is_key = key_place > 0
            column = SchemaColumn(
                name, declared_type, not (not_null or is_key), is_key, references.get(name.lower())
            )
            written = written_name(table, "sqlite", _RESERVED)
            yield ListedColumn(written, "", column, ("", "main", table))


def _target(tables: _Columns, table: str, column: str | None, place: int) -> tuple[str, str] | None:
    """A foreign key may spell its target in another case, or leave out a primary key's columns."""
    for name, _, _, key_place in tables[table]:
        if name.lower() == column.lower() if column else key_place == place + 1:
            return written_name(table, "sqlite", _RESERVED), name
    return None
