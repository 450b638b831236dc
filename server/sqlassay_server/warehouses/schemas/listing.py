"""Turns the rows of an engine's catalogue into a Schema, with names as a query writes them."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from sqlassay_server.sql.text.names import written_name


class ListedColumn(NamedTuple):
    table: str
    table_comment: str
    column: SchemaColumn
    # As in SchemaTable.
    path: tuple[str, str, str]


def build_schema(dialect: str, rows: Iterable[ListedColumn]) -> Schema:
    """Columns keep the order of `rows`."""
    columns: dict[tuple[str, str, tuple[str, str, str]], list[SchemaColumn]] = {}
    for row in rows:
        columns.setdefault((row.table, row.table_comment, row.path), []).append(row.column)
    tables = (
        SchemaTable(name, tuple(found), comment, path)
        for (name, comment, path), found in columns.items()
    )
    return Schema(dialect, tuple(sorted(tables, key=lambda table: table.name)))


def written_path(path: Iterable[str], dialect: str) -> str:
    """A table's name, for an engine that is not asked for its keywords."""
    return ".".join(written_name(part, dialect, _keywords(dialect)) for part in path)


@cache
def _keywords(dialect: str) -> frozenset[str]:
    """sqlglot lists them for only some dialects, and DuckDB's are much like everyone's."""
    from sqlglot.dialects import Dialect, DuckDB

    own = Dialect.get_or_raise(dialect).generator().RESERVED_KEYWORDS
    return frozenset({"user"}).union(own, DuckDB.generator_class.RESERVED_KEYWORDS)
