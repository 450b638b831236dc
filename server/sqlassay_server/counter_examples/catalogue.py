"""Asks each engine what a name means, and how its table or view is defined."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.model.table import Table
from sqlassay_server.sql.text.brackets import tree_of
from sqlassay_server.sql.text.create_statements import statements_query
from sqlassay_server.sql.text.names import path_at, quoted

Query = Callable[[str, int], Table]
Row = tuple[Any, ...]

DIALECTS = ("sqlite", "duckdb", "postgres")
_MAX_ROWS = 100_000

_OWN_FUNCTIONS = {
    "sqlite": "SELECT '' WHERE 0",
    "duckdb": "SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE NOT internal",
    "postgres": """
        SELECT DISTINCT proname::text FROM pg_proc JOIN pg_language l ON l.oid = prolang
        WHERE pronamespace <> 'pg_catalog'::regnamespace
          AND NOT (lanname IN ('c', 'internal') AND provolatile = 'i')""",
}


def rows_of(table: Table) -> list[Row]:
    return list(zip(*(column.to_pylist() for column in table.data.columns), strict=True))


class Catalogue:
    def __init__(self, schema: Schema, query: Query) -> None:
        self.dialect = schema.dialect
        self.query = query
        self._schema = schema
        self.find = cache(self._find)
        self.statements = cache(self._statements)

    def rows(self, sql: str, max_rows: int = _MAX_ROWS) -> list[Row]:
        return rows_of(self.query(sql, max_rows))

    def path_of(self, table: SchemaTable) -> tuple[str, ...]:
        return path_at(tree_of(table.name, self.dialect), 0, self.dialect)

    def stand_in(self, table: SchemaTable) -> str:
        """The name under which made-up rows take the table's place."""
        return f"sqlassay_table_{self._places[table.name]}"

    @cached_property
    def tables(self) -> dict[tuple[str, ...], SchemaTable]:
        return {self.path_of(table): table for table in self._schema.tables}

    @cached_property
    def own_functions(self) -> set[str]:
        """Those that the database's owner added. Any of them may read a table."""
        return {name for (name,) in self.rows(_OWN_FUNCTIONS[self.dialect])}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {table.name: place for place, table in enumerate(self._schema.tables)}

    def _find(self, path: tuple[str, ...], home: tuple[str, ...] = ()) -> SchemaTable | None:
        """`home` is the schema of the view that has the name, where DuckDB looks first."""
        if self.dialect == "duckdb" and (*home, *path) in self.tables:
            path = (*home, *path)
        if path in self.tables or len(path) == 1:
            return self.tables.get(path)
        if self.dialect == "postgres":
            name = quoted(".".join(map(quoted, path)), "'")
            [(found,)] = self.rows(f"SELECT to_regclass({name})::text")
            return self._schema.tables[self._places[found]] if found in self._places else None
        if self.dialect == "duckdb":
            [(database,)] = self.rows("SELECT lower(current_database())")
            path = path[path[0] == database :]
        return self.tables.get(path[path[0] == "main" :])

    def _statements(self, table: SchemaTable) -> list[str]:
        return [row[0] for row in self.rows(statements_query(table.name, self.dialect))]
