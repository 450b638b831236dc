"""All that is known of one table: its rules, and a sample of its values."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from sqlassay_server.counter_examples.data.column_types import domain_of
from sqlassay_server.counter_examples.data.domains import Domain, plain, text_cell
from sqlassay_server.counter_examples.data.table_definitions import read_definition
from sqlassay_server.counter_examples.live_schema import LiveSchema
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import SchemaColumn, SchemaTable
from sqlassay_server.sql.text.names import quoted

_SAMPLED_ROWS = 200
_VALUES_KEPT = 40
_LONGEST_VALUE = 200
_REPEATS_OF_A_CATEGORY = 10


@dataclass(frozen=True, slots=True, eq=False)
class ColumnProfile:
    table: str
    # Folded, as a query's tokens give it.
    name: str
    column: SchemaColumn
    domain: Domain
    has_nulls: bool


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    parent: SchemaTable
    targets: tuple[str, ...]


class TableProfile:
    def __init__(self, table: SchemaTable, schema: LiveSchema, keeps_habits: bool = True) -> None:
        """Without its habits, no column is a category, unsigned or unique unless declared so."""
        self.table, self._keeps_habits = table, keeps_habits
        self.name = table.name
        self.stand_in = schema.stand_ins[table.name]
        self.own_name = schema.paths[table.name][-1]
        self._schema, self._is_loose = schema, schema.traits.is_loosely_typed
        statement, *indexes = schema.statements(table)
        self.definition = read_definition(statement, indexes, schema.dialect)
        self.columns = schema.columns(table)
        formulas = self.definition.formulas
        stored = {name: column for name, column in self.columns.items() if name not in formulas}
        self._samples = self._sample(stored)
        self.fields = {name: self._field(name, column) for name, column in stored.items()}
        self.primary_key = tuple(name for name in stored if stored[name].primary_key)
        self.keys = [
            key
            for names in (self.primary_key, *self.definition.uniques)
            if (key := tuple(name for name in stored if name in names))
        ]
        self.foreign_keys = self._foreign_keys()
        self.is_unique = cache(self._is_unique)

    def _sample(self, stored: dict[str, SchemaColumn]) -> dict[str, list[str | None]]:
        form = "nullif(quote({}), 'NULL')" if self._is_loose else "CAST({} AS TEXT)"
        outputs = ", ".join(form.format(quoted(column.name)) for column in stored.values())
        rows = self._schema.rows(f"SELECT {outputs} FROM {self.name} LIMIT {_SAMPLED_ROWS}")
        return {
            name: [
                row[place] if self._is_loose or row[place] is None else text_cell(row[place])
                for row in rows
            ]
            for place, name in enumerate(stored)
        }

    def _field(self, name: str, column: SchemaColumn) -> ColumnProfile:
        sample = self._samples[name]
        found = list(dict.fromkeys(cell for cell in sample if cell is not None))
        short = [cell for cell in found if len(cell) <= _LONGEST_VALUE] or found[:3]
        real = short[:: max(len(short) // _VALUES_KEPT, 1)]
        is_listed = 0 < _REPEATS_OF_A_CATEGORY * len(found) <= len(sample) - sample.count(None)
        cast = partial(self._cast, column)
        domain = domain_of(column.type, real, is_listed, self._is_loose, cast, self._keeps_habits)
        return ColumnProfile(self.name, name, column, domain, None in sample)

    def _cast(self, column: SchemaColumn, text: str) -> str | None:
        if not self._is_loose:
            with suppress(InvalidSql):
                cast = f"SELECT CAST(CAST({text_cell(text)} AS {column.type}) AS TEXT)"
                return text_cell(self._schema.rows(cast)[0][0])
        return None

    def _is_unique(self, name: str) -> bool:
        """Declared so, or so in today's data."""
        if (name,) in self.keys:
            return True
        if not self._keeps_habits:
            return False
        sample = self._samples[name]
        values = [plain(cell) for cell in sample if cell is not None]
        if len(set(values)) < len(values):
            return False
        if len(sample) < _SAMPLED_ROWS:
            return len(values) > 1
        column = quoted(self.columns[name].name)
        try:
            counts = f"SELECT count({column}), count(DISTINCT {column}) FROM {self.name}"
            [(count, distinct)] = self._schema.rows(counts)
        except InvalidSql:
            # Too slow to count. Taking it for unique can only miss a counter-example.
            return True
        return bool(count == distinct > 1)

    def never_null(self, name: str) -> bool:
        """Whether today's data is known to have no NULL there."""
        if self.fields[name].has_nulls or len(self._samples[name]) < _SAMPLED_ROWS:
            return not self.fields[name].has_nulls
        nulls = f"SELECT 1 FROM {self.name} WHERE {quoted(self.columns[name].name)} IS NULL LIMIT 1"
        with suppress(InvalidSql):
            return not self._schema.rows(nulls)
        return False

    def _foreign_keys(self) -> list[ForeignKey]:
        schema, keys = self._schema, []
        home = schema.paths[self.name][:-1]
        for columns, path, targets in self.definition.references:
            if (parent := schema.sure_table(path, home)) and self.fields.keys() >= set(columns):
                own = read_definition(schema.statements(parent)[0], (), schema.dialect)
                targets = targets or own.primary_key
                stored = schema.columns(parent).keys() - own.formulas.keys()
                if len(targets) == len(columns) and stored >= set(targets):
                    keys.append(ForeignKey(columns, parent, targets))
        return keys
