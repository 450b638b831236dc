"""Writes a part of the expected query in the names that one SELECT of the answer has."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from sqlassay_server.assessment.repairs.meanings import Clause, Parsed, is_written
from sqlassay_server.model.table import Table
from sqlassay_server.sql.query.blocks import Block, plain_name
from sqlassay_server.sql.query.lineage import OPERATORS, Field
from sqlassay_server.sql.query.parsing import is_within
from sqlassay_server.sql.query.tree import Edit

_LONGEST_PATH = 3


class _Unspeakable(Exception):
    """It needs a column, a CTE or a grouping that the SELECT lacks."""


@dataclass(frozen=True)
class Names:
    """SQL for what is at hand in some place, by its field or its meaning."""

    known: Mapping[Hashable, str]
    may_aggregate: bool = False


@dataclass(frozen=True, eq=False)
class Miss:
    """The two queries that a repair is to bring together, and what they give."""

    expected: Parsed
    answer: Parsed
    wanted: Table
    given: Table
    # The policy requires the expected order of rows.
    needs_order: bool

    def names(self, block: Block) -> Names:
        if id(block) not in self._names:
            known: dict[Hashable, str] = {}
            columns = [each for source in block.sources for each in block.columns(source)]
            for meant, sql in columns:
                known.setdefault(
                    meant if isinstance(meant, Field) else self.answer.meaning(meant.node), sql
                )
            self._names[id(block)] = Names(known, block.is_grouped)
        return self._names[id(block)]

    @cached_property
    def _names(self) -> dict[int, Names]:
        return {}

    def borrowed(self, node: exp.Expr, names: Names, *, exactly: bool = False) -> str | None:
        """With `exactly`, no column stands for another that a join holds equal to it."""
        try:
            return self._spelled(node, names, exactly)
        except _Unspeakable:
            return None

    def as_semi_join(self, clause: Clause, block: Block) -> str | None:
        """For a condition on a table that the SELECT lacks: `id IN (SELECT ... WHERE ...)`."""
        if len(tables := {field.table for field in clause.fields}) != 1 or clause.is_on_groups:
            return None
        (table,) = tables
        dialect = block.lineage.tree.dialect
        own = Names({field: plain_name(field.column, dialect) for field in clause.fields})
        test = self.borrowed(clause.node, own, exactly=True)
        return test and self.semi_join(table, test, block)

    def semi_join(self, table: str, test: str, block: Block) -> str | None:
        """That a row has a partner in the table, by the joins of the expected query."""
        dialect, known = block.lineage.tree.dialect, self.names(block).known
        joins = [way for a, b, _ in self.expected.outline.joins for way in ((a, b), (b, a))]
        paths = [([table], f" WHERE {test}" if test else "")]
        for tables, where in paths:
            for inner, outer in (way for way in joins if way[0].table == tables[-1]):
                rows = f"IN (SELECT {plain_name(inner.column, dialect)} FROM {inner.table}{where})"
                if outer.table in tables:
                    continue
                if name := self._name_of(outer, known, exactly=False):
                    return f"{name} {rows}"
                if len(tables) < _LONGEST_PATH:
                    where_next = f" WHERE {plain_name(outer.column, dialect)} {rows}"
                    paths.append(([*tables, outer.table], where_next))
        return None

    def _name_of(self, field: Field, known: Mapping[Hashable, str], *, exactly: bool) -> str | None:
        same = self.expected.same
        equal = (
            x for x in known if isinstance(x, Field) and same.get(x, x) == same.get(field, field)
        )
        return known.get(field) or (None if exactly else next(map(known.get, equal), None))

    def _at_hand(self, node: exp.Expr, names: Names, exactly: bool) -> str | None:
        term = self.expected.outline.lineage.term(node)
        if field := term.as_field:
            return self._name_of(field, names.known, exactly=exactly)
        return None if term.is_constant else names.known.get(self.expected.meaning(node))

    def _spelled(self, node: exp.Expr, names: Names, exactly: bool) -> str:
        lineage = self.expected.outline.lineage
        if name := self._at_hand(node, names, exactly):
            return name
        node = lineage.term(node).node
        if isinstance(node, exp.Column) or not is_written(node):
            raise _Unspeakable
        parts = list(node.iter_expressions())
        if isinstance(node, exp.Predicate) and not is_within(parts[0], node):
            # As in `HAVING n > 3`, where the tree has what the alias stands for.
            rest = lineage.tree.quote(node).partition(" ")[2]
            return f"{self._spelled(parts[0], names, exactly)} {rest}"
        return lineage.tree.quote(node, self._edits(node, names, exactly))

    def _edits(self, node: exp.Expr, names: Names, exactly: bool) -> Iterator[Edit]:
        lineage = self.expected.outline.lineage
        if isinstance(node, exp.Query):
            yield from self._correlations(node, names)
            return
        is_windowed = (
            isinstance(node.parent, exp.Window | exp.IgnoreNulls) and node.arg_key == "this"
        )
        if isinstance(node, exp.AggFunc) and not (names.may_aggregate or is_windowed):
            raise _Unspeakable
        for part in node.iter_expressions():
            is_whole = part.meta_get("to") and self._at_hand(part, names, exactly)
            if not (is_whole or isinstance(part, exp.Column)):
                yield from self._edits(part, names, exactly)
            elif is_written(part):
                text = self._spelled(part, names, exactly)
                is_operand = isinstance(lineage.term(part).node, OPERATORS) and " " in text
                yield Edit.replacing(part, f"({text})" if is_operand else text)

    def _correlations(self, query: exp.Expr, names: Names) -> Iterator[Edit]:
        """A subquery keeps its own names, and takes the answer's for those from outside."""
        lineage = self.expected.outline.lineage
        ctes = {each.alias for each in lineage.root.find_all(exp.CTE)}
        if any(each.name in ctes for each in query.find_all(exp.Table)):
            raise _Unspeakable
        own = {each.alias_or_name for each in query.find_all(exp.Table, exp.Subquery)}
        for column in query.find_all(exp.Column):
            if column.table and column.table not in own and is_written(column):
                name = self._spelled(column, names, exactly=False)
                # Without its source's name, it might mean a column of the subquery.
                if "." not in name:
                    raise _Unspeakable
                yield Edit.replacing(column, name)
