"""Finds the schema's tables and columns by the names that a query gives them."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.names import folded, path_at
from sqlassay_server.sql.text.tokens import tokenize

_DEFAULT_SCHEMAS = ("main", "public")


class SchemaIndex:
    """Every name that it takes is folded, as `names.folded` does."""

    def __init__(self, schema: Schema) -> None:
        self.dialect = schema.dialect
        self.tables = schema.tables
        self._by_name = {_parts(table.name, schema.dialect): table for table in schema.tables}
        self._columns: dict[str, dict[str, SchemaColumn]] = {}

    def table(self, parts: Sequence[str]) -> SchemaTable | None:
        name = tuple(parts)
        if found := self._by_name.get(name) or self._by_name.get(name[-2:]):
            return found
        # The schema leaves out the qualifier of a table that needs none.
        is_default = len(name) > 1 and name[-2] in _DEFAULT_SCHEMAS
        return self._by_name.get(name[-1:]) if is_default else None

    def likely_table(self, parts: Sequence[str]) -> SchemaTable | None:
        """The schema doesn't say what its unqualified tables are in, so any qualifier may fit."""
        return self.table(parts) or self._by_name.get(tuple(parts[-1:]))

    def seen_from(self, view: str) -> Self:
        """DuckDB looks for the names in a view in the view's own schema first."""
        home, seen = _parts(view, self.dialect)[:-1], copy(self)
        if dialect_named(self.dialect).views_look_in_own_schema:
            near = {path[-1:]: table for path, table in self._by_name.items() if path[:-1] == home}
            seen._by_name = self._by_name | near
        return seen

    def columns(self, table: SchemaTable) -> dict[str, SchemaColumn]:
        if table.name not in self._columns:
            names = (folded(each.name, self.dialect) for each in table.columns)
            self._columns[table.name] = dict(zip(names, table.columns, strict=True))
        return self._columns[table.name]


def _parts(name: str, dialect: str) -> tuple[str, ...]:
    try:
        return path_at(tokenize(name, dialect), 0, dialect)
    except InvalidSql:
        return (name,)
