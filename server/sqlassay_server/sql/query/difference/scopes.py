"""The sources and outputs of each SELECT, and which of them a column's name stands for.

`lineage` cannot serve: qualifying rewrites aliases and positions, whose places are needed here, and
its terms are the same for both sides of a self-join.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeGuard

from sqlglot import exp

from sqlassay_server.sql.query.difference.parts import Block, Output, Source
from sqlassay_server.sql.query.qualifying import schema_table
from sqlassay_server.sql.query.tree import visible_ctes
from sqlassay_server.sql.schema_index import SchemaIndex

# A table's column by its name, or a query's by its item.
Column = str | Output
# By name. None for a name that several columns have.
Columns = dict[str, Column | None]


@dataclass(eq=False)
class Entry:
    """A source under the name that its SELECT has for it."""

    name: str
    node: exp.Expr
    source: Source
    # The query that gives its rows, and the alias that may rename that query's columns.
    query: exp.Expr | None = None
    heading: exp.Expr | None = None


class Scopes:
    def __init__(self, schema: SchemaIndex) -> None:
        self._schema = schema
        self._blocks: dict[int, Block] = {}
        self._entries: dict[int, list[Entry]] = {}
        self.columns = cache(self._columns)

    def block(self, query: exp.Expr) -> Block:
        query = _unwrapped(query)
        if id(query) not in self._blocks:
            items = query.expressions if isinstance(query, exp.Select) else []
            outputs = [Output(name=item.output_name) for item in items]
            self._blocks[id(query)] = Block(outputs=outputs)
        return self._blocks[id(query)]

    def entries(self, select: exp.Expr) -> list[Entry]:
        if id(select) not in self._entries:
            self._entries[id(select)] = list(map(self._entry, _source_nodes(select)))
        return self._entries[id(select)]

    def visible(self, node: exp.Expr) -> Iterator[tuple[exp.Select, list[Entry]]]:
        """The SELECTs around a node, innermost first, with those sources that it can read."""
        passed: set[int] = set()
        while parent := node.parent:
            passed.add(id(node))
            if isinstance(parent, exp.Select) and not isinstance(node, exp.With):
                entries = self.entries(parent)
                # From within a source, only those before it.
                within = (n for n, each in enumerate(entries) if id(each.node) in passed)
                place = next(within, None)
                is_nested = place is not None and entries[place].node.args.get("joins")
                yield parent, entries if is_nested else entries[:place]
            node = parent

    def renames(self, entry: Entry) -> bool:
        """Whether each name in a list such as that of `t(a, b)` is known to be one item's."""
        select = entry.query and first_select(entry.query)
        if not (select and entry.heading) or any(item.is_star for item in select.expressions):
            return False
        return len(entry.heading.alias_column_names) == len(select.expressions)

    def _entry(self, node: exp.Expr) -> Entry:
        query: exp.Expr | None = None
        heading: exp.Expr | None = None
        if is_named(node) and not node.args.get("db"):
            ctes = (cte for seen in visible_ctes(node) for cte in seen if cte.alias == node.name)
            if heading := next(ctes, None):
                query = heading.this
        elif isinstance(node, exp.Subquery) and is_block(_unwrapped(node.this)):
            query, heading = node.this, node
        source = Source(target=self.block(query) if query else None)
        if is_named(node) and not query:
            path = tuple(part.name for part in node.parts)
            source.target = table.name if (table := self._schema.table(path)) else path
        return Entry(node.alias_or_name, node, source, query, heading)

    def _columns(self, entry: Entry) -> Columns | None:
        """None where they cannot all be told."""
        node = entry.node
        if node.args.get("pivots") or (node.alias_column_names and node is not entry.heading):
            return None
        if not (entry.query and entry.heading):
            table = schema_table(node, self._schema) if isinstance(node, exp.Table) else None
            return {name: name for name in self._schema.columns(table)} if table else None
        if not (select := first_select(entry.query)):
            return None
        if names := entry.heading.alias_column_names:
            outputs = self.block(select).outputs
            return dict(zip(names, outputs, strict=True)) if self.renames(entry) else None
        return self._selected(select)

    def _selected(self, select: exp.Select) -> Columns | None:
        columns: Columns = {}
        for item, output in zip(select.expressions, self.block(select).outputs, strict=True):
            given: list[Columns | None] = [{output.name: output}]
            if isinstance(star := item.this if isinstance(item, exp.Column) else item, exp.Star):
                read = (e for e in self.entries(select) if item.text("table") in ("", e.name))
                given = [None] if any(star.args.values()) else list(map(self.columns, read))
            for more in given:
                if more is None:
                    return None
                columns |= {name: None if name in columns else more[name] for name in more}
        return columns


def is_named(node: exp.Expr) -> TypeGuard[exp.Table]:
    return isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier)


def is_block(node: exp.Expr) -> bool:
    return isinstance(node, exp.Select | exp.SetOperation)


def first_select(query: exp.Expr) -> exp.Select | None:
    """The SELECT that names a query's columns."""
    while isinstance(query, exp.Subquery | exp.SetOperation) and not query.args.get("by_name"):
        query = query.this
    return query if isinstance(query, exp.Select) else None


def _unwrapped(query: exp.Expr) -> exp.Expr:
    while isinstance(query, exp.Subquery) and query.is_wrapper:
        query = query.this
    return query


def _source_nodes(holder: exp.Expr) -> Iterator[exp.Expr]:
    """In the order written, with the joins that are nested in a source."""
    clauses = [holder.args.get("from_"), *(holder.args.get("joins") or ())]
    for node in (clause.this for clause in clauses if clause):
        is_bracketed = isinstance(node, exp.Subquery) and isinstance(node.this, exp.Table)
        for each in (node.this, node) if is_bracketed else (node,):
            if each.alias or not (is_bracketed and each is node):
                yield each
            yield from _source_nodes(each)
    yield from holder.args.get("laterals") or ()
