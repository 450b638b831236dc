"""Asks the engine which table a name means, and how that table or view is defined."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.model.table import Table
from sqlassay_server.sql.dialects import RECORDS, dialect_named
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.create_statements import statements_query
from sqlassay_server.sql.text.names import quoted, sql_string

Query = Callable[[str, int], Table]
Row = tuple[Any, ...]

_MAX_ROWS = 100_000


def rows_of(table: Table) -> list[Row]:
    return list(zip(*(column.to_pylist() for column in table.data.columns), strict=True))


class LiveSchema(SchemaIndex):
    """A schema with its database at hand. Raises NoSearch for an engine that has no search."""

    def __init__(self, schema: Schema, query: Query) -> None:
        self.traits = dialect_named(schema.dialect)
        if not self.traits.search:
            *others, last = (each.title for each in RECORDS if each.search)
            raise NoSearch(f"there is none on this engine, only on {', '.join(others)} and {last}")
        super().__init__(schema)
        self.search, self.query = self.traits.search, query
        self.paths = {table.name: path for path, table in self._by_name.items()}
        # The name under which made-up rows take each table's place.
        self.stand_ins = {each.name: f"sqlassay_table_{n}" for n, each in enumerate(self.tables)}
        self.sure_table = cache(self._sure_table)
        self.statements = cache(self._statements)

    def rows(self, sql: str) -> list[Row]:
        return rows_of(self.query(sql, _MAX_ROWS))

    @cached_property
    def own_functions(self) -> set[str]:
        """Those that the database's owner added. Any of them may read a table."""
        return {name for (name,) in self.rows(self.search.own_functions)}

    def _sure_table(self, path: tuple[str, ...], home: tuple[str, ...] = ()) -> SchemaTable | None:
        """The table that the engine would read, where `table` guesses at a qualifier.

        `home` is the schema of the view that has the name.
        """
        if self.traits.views_look_in_own_schema and (*home, *path) in self._by_name:
            path = (*home, *path)
        if path in self._by_name or len(path) == 1:
            return self._by_name.get(path)
        if self.search.table_named:
            name = sql_string(".".join(map(quoted, path)))
            [(found,)] = self.rows(self.search.table_named.format(name=name))
            return self._by_name.get(self.paths.get(found, ()))
        if self.search.database_name and self.rows(self.search.database_name) == [path[:1]]:
            path = path[1:]
        return self._by_name.get(path[path[0] == "main" :])

    def _statements(self, table: SchemaTable) -> list[str]:
        return [row[0] for row in self.rows(statements_query(table.name, self.dialect))]
