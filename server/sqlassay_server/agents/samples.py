"""Common values of text columns, so that a model need not guess how they are spelled."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sqlassay_server.agents.context import AgentContext
from sqlassay_server.agents.schema_text import Samples
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.names import quoted_name, sql_string

# The first rows only: DISTINCT would scan a whole table, which a warehouse may bill.
ROWS_READ = 200
_LONGEST_VALUE = 60
# SQLite's columns may have no type at all.
_TEXT_TYPE = re.compile(r"char|text|string|enum|user-defined|^$", re.IGNORECASE)


class Sampler:
    def __init__(self, context: AgentContext, per_column: int) -> None:
        self._context = context
        self._per_column = per_column
        self._known: dict[tuple[str, str], Mapping[str, Sequence[str]]] = {}
        self._reading = asyncio.Lock()

    async def samples(self, database: str, tables: Iterable[SchemaTable]) -> Samples:
        """Reads each table once in a run. Raises DatabaseUnreachable."""
        samples = {}
        for table in tables:
            key = (database, table.name)
            if key not in self._known:
                async with self._reading:
                    if key not in self._known:
                        self._known[key] = await self._read(database, table)
            samples[table.name] = self._known[key]
        return samples

    async def _read(self, database: str, table: SchemaTable) -> Mapping[str, Sequence[str]]:
        names = [column.name for column in table.columns if _TEXT_TYPE.search(column.type)]
        if not names:
            return {}
        dialect = self._context.schemas[database].dialect
        columns = ", ".join(quoted_name(name, dialect) for name in names)
        sql = dialect_named(dialect).first_rows.format(
            columns=columns, table=table.name, rows=ROWS_READ
        )
        try:
            result = await self._context.query(database, sql, ROWS_READ)
        except InvalidSql:
            # A broken view, or a table that this role may not read, is still worth describing.
            return {}
        return {
            name: self._commonest(result.data.column(place).to_pylist())
            for place, name in enumerate(names)
            if result.columns[place].kind is Kind.TEXT
        }

    def _commonest(self, values: Iterable[object]) -> list[str]:
        counts = Counter(str(value) for value in values if value is not None)
        short = [value for value in counts if len(value) <= _LONGEST_VALUE]
        ranked = sorted(short, key=lambda value: (-counts[value], value))
        return [sql_string(value) for value in ranked[: self._per_column]]
