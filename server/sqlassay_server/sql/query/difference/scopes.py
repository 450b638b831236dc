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
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.qualifying import schema_table
from sqlassay_server.sql.query.tree import visible_ctes
from sqlassay_server.sql.schema_index import SchemaIndex

# A table's column by its name, a query's by its item, and any other by its place, from 1.
Column = str | Output | int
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

    def result(self, query: exp.Expr) -> dict[str, Output]:
        """The items that give a query's columns, by their names."""
        if not (select := first_select(query)):
            return {}
        columns = self._selected(select) or {each.name: each for each in self.block(select).outputs}
        return {name: each for name, each in columns.items() if name and isinstance(each, Output)}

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
        if isinstance(node, exp.Lateral) and isinstance(inner := node.this, exp.Subquery):
            # It has no target, since its rows hang on the sources before it.
            heading = inner if inner.alias else node
            return Entry(heading.alias, node, source, inner.this, heading)
        if is_named(node) and not query:
            path = tuple(part.name for part in node.parts)
            source.target = table.name if (table := self._schema.table(path)) else path
        return Entry(node.alias_or_name, node, source, query, heading)

    def _columns(self, entry: Entry) -> Columns | None:
        """None where they cannot all be told."""
        node = entry.node
        if node.args.get("pivots"):
            return None
        if entry.query:
            select = first_select(entry.query)
            columns = self._of_query(select, listed_names(entry.heading)) if select else None
        elif is_named(node):
            table = schema_table(node, self._schema)
            columns = {name: name for name in self._schema.columns(table)} if table else None
        else:
            # A function or VALUES has the columns that its alias lists.
            return _by_place(listed_names(node))
        if columns and node is not entry.heading and (names := listed_names(node)):
            return None if None in columns.values() else _renamed([*columns.items()], names)
        return columns

    def _of_query(self, select: exp.Select, names: list[exp.Expr]) -> Columns | None:
        if not names:
            return self._selected(select)
        if is_bare_values(select):
            return _by_place(names)
        if not any(item.is_star for item in select.expressions):
            return _renamed([(each.name, each) for each in self.block(select).outputs], names)
        columns = self._selected(select)
        return _by_place(names) if columns and len(columns) == len(names) else None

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


def listed_names(node: exp.Expr | None) -> list[exp.Expr]:
    """Those that an alias such as `t(a, b)` gives to columns, with that of UNNEST's counter."""
    if not (node and (alias := node.args.get("alias"))):
        return []
    counter = node.args.get("offset") if isinstance(node, exp.Unnest) else None
    return [*alias.columns, counter] if isinstance(counter, exp.Identifier) else alias.columns


def _by_place(names: list[exp.Expr]) -> Columns | None:
    return {name.name: place for place, name in enumerate(names, 1)} or None


def _renamed(columns: list[tuple[str, Column | None]], names: list[exp.Expr]) -> Columns | None:
    """A list that is too short leaves the last columns their names."""
    given = [*(name.name for name in names), *(name for name, _ in columns[len(names) :])]
    if len(given) != len(columns):
        return None
    pairs = zip(given, columns, strict=True)
    return {name: column if given.count(name) == 1 else None for name, (_, column) in pairs}


def is_bare_values(select: exp.Expr) -> bool:
    """Whether the parser has made it up around VALUES that stand for a query."""
    source = select.args.get("from_")
    return bool(source and isinstance(source.this, exp.Values) and not span_of(*select.expressions))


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
