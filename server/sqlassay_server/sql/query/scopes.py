"""Which of the schema's columns an expression means, where that is certain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import Group, Node, key_at, text_of
from sqlassay_server.sql.text.fingerprint.clauses import Select, is_query
from sqlassay_server.sql.text.fingerprint.lists import Source
from sqlassay_server.sql.text.names import as_name, dotted_name, name_of, path_at

_TIME_WORDS = frozenset({"DATE", "TIMESTAMP", "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR"})
_KEYWORDS = frozenset(
    {"AND", "OR", "NOT", "IN", "IS", "NULL", "LIKE", "ILIKE", "BETWEEN", "TRUE", "FALSE", "AS"}
    | {"CASE", "WHEN", "THEN", "ELSE", "END", "DISTINCT", "FROM", "INTERVAL"}
    | {"CURRENT_DATE", "CURRENT_TIMESTAMP"}
)


class Field(NamedTuple):
    """A column of a table, by the schema's names for both."""

    table: str
    column: str
    type: str

    def __str__(self) -> str:
        return f"{self.table}.{self.column}"


@dataclass(slots=True)
class Expression:
    nodes: Sequence[Node]
    # The same whatever the case, the qualifiers and the aliases. A string is in single quotes.
    terms: list[str] = field(default_factory=list)
    # Each column, with the nodes that name it.
    references: list[tuple[Field, Sequence[Node]]] = field(default_factory=list)
    # It holds no subquery, and no name whose meaning is unknown.
    is_known: bool = True

    @property
    def key(self) -> str:
        return " ".join(self.terms)

    @property
    def measure(self) -> str:
        """Its key, but one for all ways to count rows."""
        is_plain_count = self.terms[:2] == ["COUNT", "("] and len(self.terms) == 4
        return "COUNT ( * )" if is_plain_count else self.key

    @property
    def fields(self) -> set[Field]:
        return {each for each, _ in self.references}

    @property
    def as_field(self) -> Field | None:
        return self.references[0][0] if len(self.terms) == len(self.references) == 1 else None

    @property
    def column_as_written(self) -> str:
        """The first, without its qualifier."""
        return text_of(self.references[0][1][-1:])

    @property
    def is_constant(self) -> bool:
        return self.is_known and not self.references and "COUNT" not in self.terms


class Scope:
    def __init__(
        self, select: Select, outer: Scope | None, ctes: frozenset[str], catalogue: SchemaIndex
    ) -> None:
        self._outer, self._catalogue, self.dialect = outer, catalogue, catalogue.dialect
        self._aliases = {
            name_of(alias, self.dialect): item.expression
            for item in select.items
            if (alias := item.alias)
        }
        self.tables: list[SchemaTable] = []
        # None for a source whose columns are unknown.
        self._sources: list[tuple[str, SchemaTable | None]] = []
        for source in select.sources:
            self._add(source, ctes)

    def read(self, nodes: Sequence[Node], *, aliases_first: bool = False) -> Expression:
        """In ORDER BY an alias hides a column of its name. Elsewhere the column hides it."""
        token = as_name(nodes[0]) if len(nodes) == 1 else None
        name = name_of(token, self.dialect) if token else ""
        is_alias = name in self._aliases and (
            aliases_first or self._find(None, name) == (None, True)
        )
        expression = Expression(self._aliases[name] if is_alias else nodes)
        self._read(expression.nodes, expression, may_expand=not is_alias)
        return expression

    def _add(self, source: Source, ctes: frozenset[str]) -> None:
        parts = [name_of(part, self.dialect) for part in source.table]
        is_table = parts and not (len(parts) == 1 and parts[0] in ctes)
        table = self._catalogue.likely_table(parts) if is_table else None
        self.tables += filter(None, [table])
        name = name_of(alias, self.dialect) if (alias := source.alias) else "".join(parts[-1:])
        self._sources.append((name, None if source.is_reshaped else table))

    def _read(self, nodes: Sequence[Node], into: Expression, *, may_expand: bool) -> None:
        index = 0
        while index < len(nodes):
            node, length = nodes[index], 1
            if isinstance(node, Group):
                if is_query(node):
                    into.terms.append("(SELECT)")
                    into.is_known = False
                else:
                    into.terms.append("(")
                    self._read(node.inner, into, may_expand=may_expand)
                    into.terms.append(")")
            elif (
                not as_name(node)
                or key_at(nodes, index + 1) == "("
                or key_at(nodes, index - 1) in ("AS", "::")
            ):
                into.terms.append(node.key)
            else:
                length = 2 * len(dotted_name(nodes, index)) - 1
                self._read_name(nodes[index : index + length], into, may_expand=may_expand)
            index += length

    def _read_name(self, nodes: Sequence[Node], into: Expression, *, may_expand: bool) -> None:
        *qualifiers, name = path_at(nodes, 0, self.dialect)
        found, is_certain = self._find(qualifiers[-1] if qualifiers else None, name)
        key = nodes[-1].key
        if found:
            into.terms.append(name)
            into.references.append((found, nodes))
        elif not qualifiers and name in self._aliases and is_certain and may_expand:
            self._read(self._aliases[name], into, may_expand=False)
        elif not qualifiers and (key in _KEYWORDS or (is_certain and key in _TIME_WORDS)):
            into.terms.append(key)
        elif not qualifiers and is_certain and self.dialect == "sqlite" and key[0] == '"':
            # SQLite reads a quoted name that names nothing as a string.
            into.terms.append("'" + key[1:-1].replace('""', '"').replace("'", "''") + "'")
        else:
            into.terms.append(name)
            into.is_known = False

    def _find(self, qualifier: str | None, name: str) -> tuple[Field | None, bool]:
        """Also whether it is certain that the name is that column, or none."""
        tables = [table for alias, table in self._sources if qualifier in (None, alias)]
        found = [
            Field(table.name, column.name, column.type)
            for table in tables
            if table and (column := self._catalogue.columns(table).get(name))
        ]
        if len(found) == 1:
            return found[0], True
        if found or None in tables or (qualifier and tables):
            return None, False
        return self._outer._find(qualifier, name) if self._outer else (None, True)
