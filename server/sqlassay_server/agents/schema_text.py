"""Writes a schema for a model to read, within a budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from sqlglot.dialects.duckdb import DuckDB

from sqlassay_server.agents.relevance import TableIndex, words
from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from sqlassay_server.sql.text.names import written_name

# By table name, then by column name.
Samples = Mapping[str, Mapping[str, Sequence[str]]]

_LONGEST_COMMENT = 300
# Of the budget, when not all tables fit: the most for any one, and what is kept for others' names.
_TABLE_SHARE = 0.3
_NAMES_SHARE = 0.1
# DuckDB's are PostgreSQL's and then some, and quoting one too many is harmless.
_RESERVED = DuckDB.generator_class.RESERVED_KEYWORDS | {"index", "user", "values"}


class SchemaText:
    def __init__(self, schema: Schema, budget: int) -> None:
        self._schema = schema
        self._budget = budget

    def tables_for(self, topic: str) -> list[SchemaTable]:
        """The tables that `write` would show if it had no sample values to fit in."""
        if self._whole_fits:
            return list(self._schema.tables)
        return [table for table, _ in self._chosen(self._index.ranked(topic), topic, {})]

    def write(self, topic: str, samples: Samples | None = None) -> str:
        """All of the schema if it fits, else the tables that bear most on the topic."""
        samples = samples or {}
        if self._whole_fits:
            whole = "\n".join(self._define(table, samples) for table in self._schema.tables)
            if len(whole) <= self._budget:
                return whole
        ranked = self._index.ranked(topic)
        chosen = self._chosen(ranked, topic, samples)
        text = "\n".join(definition for _, definition in chosen)
        shown = {table.name for table, _ in chosen}
        others = [table.name for table in ranked if table.name not in shown]
        return text + _name_list(others, self._budget - len(text))

    @cached_property
    def _index(self) -> TableIndex:
        return TableIndex(self._schema.tables)

    @cached_property
    def _whole_fits(self) -> bool:
        sizes = (len(self._define(table, {})) + 1 for table in self._schema.tables)
        return all(size <= self._budget for size in accumulate(sizes))

    def _chosen(
        self, ranked: Iterable[SchemaTable], topic: str, samples: Samples
    ) -> list[tuple[SchemaTable, str]]:
        room = self._budget * (1 - _NAMES_SHARE)
        widest = max(self._budget * _TABLE_SHARE, room / max(len(self._schema.tables), 1))
        chosen = []
        for table in ranked:
            definition = self._define(table, samples)
            if len(definition) > widest:
                definition = self._abridge(table, topic, samples, widest)
            room -= len(definition) + 1
            if room < 0:
                break
            chosen.append((table, definition))
        return chosen

    def _abridge(self, table: SchemaTable, topic: str, samples: Samples, room: float) -> str:
        """A very wide table, cut to its keys and the columns that bear on the topic."""
        wanted = words(topic)

        def importance(column: SchemaColumn) -> tuple[bool, int]:
            shared = 2 * len(wanted & words(column.name)) + len(wanted & words(column.comment))
            return column.primary_key or column.references is not None, shared

        note = f"\n-- {table.name} has {len(table.columns)} columns, not all shown."
        room -= len(self._define(replace(table, columns=()), {})) + len(note)
        kept: set[str] = set()
        for column in sorted(table.columns, key=importance, reverse=True):
            room -= len(self._column(column, table, samples)) + 2
            if room < 0 and kept:
                break
            kept.add(column.name)
        columns = tuple(column for column in table.columns if column.name in kept)
        return self._define(replace(table, columns=columns), samples) + note

    def _define(self, table: SchemaTable, samples: Samples) -> str:
        lines = [self._column(column, table, samples) for column in table.columns]
        if len(key := [column.name for column in table.columns if column.primary_key]) > 1:
            names = ", ".join(identifier(name, self._schema.dialect) for name in key)
            lines.append(f"  PRIMARY KEY ({names})")
        heading = f"CREATE TABLE {table.name} ({_remark(table.comment)}\n"
        return heading + ",\n".join(lines) + "\n);"

    def _column(self, column: SchemaColumn, table: SchemaTable, samples: Samples) -> str:
        dialect = self._schema.dialect
        line = f"  {identifier(column.name, dialect)} {column.type}".rstrip()
        if column.primary_key and sum(other.primary_key for other in table.columns) == 1:
            line += " PRIMARY KEY"
        elif not column.nullable:
            line += " NOT NULL"
        if column.references:
            other, its_column = column.references
            line += f" REFERENCES {other} ({identifier(its_column, dialect)})"
        line += _remark(column.comment)
        if values := samples.get(table.name, {}).get(column.name):
            line += _remark("e.g. " + ", ".join(values))
        return line


def identifier(name: str, dialect: str) -> str:
    """The name as a query has to write it."""
    return written_name(name, dialect, _RESERVED)


def _remark(text: str) -> str:
    line = " ".join(text.split()).replace("*/", "* /")
    if len(line) > _LONGEST_COMMENT:
        line = line[:_LONGEST_COMMENT] + "…"
    return f" /* {line} */" if line else ""


def _name_list(names: Sequence[str], room: int) -> str:
    if not names:
        return ""
    text = f"\n-- Tables not shown ({len(names)}):"
    for name in names:
        if len(text) + len(name) + 3 > room:
            return text + " …"
        text += f" {name}"
    return text
