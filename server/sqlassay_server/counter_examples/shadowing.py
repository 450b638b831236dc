"""Points a query at stand-ins for its tables. Whatever might still reach a real one is refused."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from sqlassay_server.counter_examples.live_schema import LiveSchema
from sqlassay_server.counter_examples.refusal import NoSearch, sure_span, whole_tree
from sqlassay_server.counter_examples.unsteady import refuse_unsteady
from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.sql import single_query
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.tree import Edit, QueryTree, visible_ctes
from sqlassay_server.sql.text.brackets import key_at, tree_of
from sqlassay_server.sql.text.create_statements import view_query
from sqlassay_server.sql.text.names import names_in, quoted

_FILE_READERS = ("READ_CSV", "READ_PARQUET")
_FUNCTIONS_OF_THEIR_ARGUMENTS = ("unnest", "generate_", "range", "json", "regexp_", "string_to_")
_WITH = re.compile(r"WITH\b(\s+RECURSIVE\b)?", re.IGNORECASE)


class Shadowed(NamedTuple):
    # With its views as CTEs.
    tree: QueryTree
    # The tree's text, with a trap in place of each real table.
    sql: str
    # The tables that it reads, through views too.
    tables: dict[str, SchemaTable]


def shadowed(sql: str, schema: LiveSchema) -> Shadowed:
    dialect, redirector = schema.dialect, _Redirector(schema)
    body = redirector.redirected(single_query(sql, dialect), home=())
    tree = whole_tree(with_ctes(list(redirector.views.values()), body), dialect)
    columns = {name for table in redirector.tables.values() for name in schema.columns(table)}
    refuse_unsteady(tree, columns, schema)
    # Should a table be read in some way that was missed, the query fails.
    names = names_in(tree.tokens, dialect) - {cte.alias for cte in tree.root.find_all(exp.CTE)}
    traps = [
        f"{quoted(name)} AS (SELECT 1 WHERE {failing_if('TRUE', dialect)})"
        for name in sorted(names)
        if not schema.search.runs_in_process and schema.sure_table((name,))
    ]
    return Shadowed(tree, with_ctes(traps, tree.sql), redirector.tables)


def with_ctes(ctes: Sequence[str], sql: str) -> str:
    """The query, which has no comments, with these first in its WITH."""
    if not ctes:
        return sql
    if head := _WITH.match(sql):
        return f"{head[0]} {', '.join(ctes)}, {sql[head.end() :]}"
    return f"WITH {', '.join(ctes)} {sql}"


def failing_if(condition: str, dialect: str) -> str:
    """SQL that raises an error if the condition holds, and is true otherwise."""
    if dialect_named(dialect).is_loosely_typed:
        # No cast fails, but an overflow does.
        return f"abs(CASE WHEN {condition} THEN -9223372036854775807 - 1 ELSE 0 END) = 0"
    return f"CAST(CASE WHEN {condition} THEN 'stop' ELSE '0' END AS INTEGER) = 0"


class _Redirector:
    """Puts stand-ins in a query and in the views beneath it, and collects what they read."""

    def __init__(self, schema: LiveSchema) -> None:
        self._schema = schema
        self.tables: dict[str, SchemaTable] = {}
        # Each view as a CTE, after those that it reads.
        self.views: dict[str, str] = {}

    def redirected(self, sql: str, home: tuple[str, ...]) -> str:
        tree, find = whole_tree(sql, self._schema.dialect), self._schema.sure_table
        may_recurse = any(token.key == "RECURSIVE" for token in tree.tokens)
        if may_recurse and any(find((cte.alias,), home) for cte in tree.root.find_all(exp.CTE)):
            raise NoSearch("a recursive WITH reuses the name of a table")
        edits = list(_unqualified(tree, self._schema))
        for source in _named_sources(tree):
            path, span = tuple(part.name for part in source.parts), sure_span(*source.parts)
            if any(path == (cte.alias,) for ctes in visible_ctes(source) for cte in ctes):
                continue
            # ONLY leaves out a table's heirs, and AT reads its past.
            is_part = source.args.get("only") or source.args.get("when")
            if is_part or not (table := find(path, home)):
                name = tree.quote(source if is_part else span)
                raise NoSearch(f"{name} is not among the tables whose rows can be replaced")
            self._include(table)
            keeps_name = "" if source.alias else f" AS {tree.written(source.this)}"
            edits.append(Edit.replacing(span, self._schema.stand_ins[table.name] + keeps_name))
            if self._schema.traits.key_groups_its_row:
                edits += _grouped_by_dependents(source, table)
        return tree.written(tree.root, edits)

    def _include(self, table: SchemaTable) -> None:
        schema, name = self._schema, table.name
        statement = schema.statements(table)[0]
        nodes = tree_of(statement, schema.dialect)
        # Only a folder's own views can read files, and each is all of one table.
        if key_at(nodes, 1) == "TABLE" or any(node.key in _FILE_READERS for node in nodes):
            self.tables[name] = table
        elif not (body := view_query(statement, schema.dialect)):
            raise NoSearch(f"{name} is a virtual table")
        elif name not in self.views:
            body = self.redirected(body, schema.paths[name][:-1])
            columns = ", ".join(quoted(column.name) for column in table.columns)
            self.views[name] = f"{schema.stand_ins[name]}({columns}) AS ({body})"


def _named_sources(tree: QueryTree) -> Iterator[exp.Table]:
    """The tables, views and CTEs that it reads. Raises NoSearch for a source that may hide one."""
    for node in tree.root.find_all(exp.From, exp.Join, exp.Lateral, exp.Table):
        source = node.this
        if isinstance(node, exp.Table) and isinstance(source, exp.Identifier):
            yield node
        elif not isinstance(source, exp.Table | exp.Lateral | exp.Query | exp.Values | exp.Unnest):
            name = tree.quote(source or node).partition("(")[0].strip()
            function = name.lower().rpartition(".")[2].strip('"')
            is_pure = function.startswith(_FUNCTIONS_OF_THEIR_ARGUMENTS) and "sql" not in function
            if not (is_pure and isinstance(source, exp.Func | exp.Dot)):
                raise NoSearch(f"{name}() may read the real tables")


def _unqualified(tree: QueryTree, schema: LiveSchema) -> Iterator[Edit]:
    """`sales.orders.id` becomes `orders.id`, since a stand-in is in no schema."""
    for column in tree.root.find_all(exp.Column):
        path = column.parts[:-1]
        if len(path) > 1 and schema.sure_table(tuple(part.name for part in path)):
            yield Edit(sure_span(path[0]).start, sure_span(path[-1]).start, "")


def _grouped_by_dependents(source: exp.Table, table: SchemaTable) -> Iterator[Edit]:
    """Groups by the columns that a grouped primary key stood for, since a stand-in has no key."""
    select, alias = source.parent_select, source.alias_or_name
    group = select.args.get("group") if select else None
    if not select or not group or group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        return
    grouped = set()
    for item in group.expressions:
        if item.is_int and not select.is_star:
            item = select.selects[item.to_py() - 1].unalias()
        if isinstance(item, exp.Column) and item.table in ("", alias):
            grouped.add(item.name)
    key = {column.name for column in table.columns if column.primary_key}
    if key and key <= grouped:
        named = {each.name for each in select.find_all(exp.Column)}
        for column in table.columns:
            if column.name not in key and (select.is_star or column.name in named):
                yield Edit.after(group, f", {quoted(alias)}.{quoted(column.name)}")
