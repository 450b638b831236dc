"""Has sqlglot qualify a query against the schema, and spells out what the query leaves implied."""

from contextlib import suppress
from functools import cache
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify_columns import qualify_columns
from sqlglot.optimizer.qualify_tables import qualify_tables

from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.sql.query.tree import QueryTree
from sqlassay_server.sql.schema_index import SchemaIndex

# Aliases that refer to aliases double the tree at each step.
_MOST_NODES = 50_000


def qualified(tree: QueryTree, schema: SchemaIndex) -> exp.Expr:
    """A copy in which columns have their source's name, and nodes keep their places in the text.

    In it `*`, USING, aliases, positions in GROUP BY and named windows are spelled out.
    """
    root = tree.root.copy()
    is_plain = True
    for node in list(root.walk()):
        if isinstance(node, exp.Select):
            spell_out_windows(node)
        elif isinstance(node, exp.Any | exp.All):
            _spell_as_in(node)
        elif isinstance(node, exp.From | exp.Join):
            is_plain &= _is_named_table(node.this)
    # It stops at a name that it cannot resolve. What it has qualified by then still holds.
    with suppress(sqlglot.errors.OptimizeError):
        # It names the sources that have no name, and is a third of the cost.
        if not is_plain:
            qualify_tables(root, dialect=_as_folded(tree.dialect))
        columns = _Columns(schema)
        qualify_columns(root, columns, allow_partial_qualification=True, max_nodes=_MOST_NODES)
    return root


def spell_out_windows(select: exp.Expr) -> None:
    """Gives each window the parts of the named one on which it builds."""
    named = {each.name: each for each in select.args.pop("windows", None) or ()}
    for window in [*named.values(), *select.find_all(exp.Window)] if named else ():
        if window.parent_select is select and (base := named.get(window.alias)):
            window.set("alias", None)
            for part, value in base.copy().args.items():
                if part in ("partition_by", "order", "spec") and not window.args.get(part):
                    window.set(part, value)


def _spell_as_in(quantified: exp.Expr) -> None:
    """`= ANY (query)` is IN. `<> ALL` is NOT IN, and is what sqlglot makes of Snowflake's."""
    test, query, is_all = quantified.parent, quantified.this, isinstance(quantified, exp.All)
    if isinstance(test, exp.NEQ if is_all else exp.EQ) and isinstance(query, exp.Query):
        among = exp.In(this=test.this, query=exp.Subquery(this=query.unnest()))
        test.replace(exp.Not(this=among) if is_all else among).meta.update(test.meta)


def _is_named_table(source: exp.Expr) -> bool:
    is_table = isinstance(source, exp.Table) and not source.args.get("pivots")
    return is_table and isinstance(source.this, exp.Identifier)


def schema_table(table: exp.Table, schema: SchemaIndex) -> SchemaTable | None:
    is_named = isinstance(table.this, exp.Identifier | exp.Dot)
    return schema.likely_table([part.name for part in table.parts]) if is_named else None


@cache
def _as_folded(dialect: str) -> sqlglot.Dialect:
    """The tree's names are folded already, in the way of the schema's."""
    return sqlglot.Dialect.get_or_raise(f"{dialect}, normalization_strategy=case_sensitive")


class _Columns(sqlglot.Schema):
    """Tells sqlglot the names of a table's columns, which is all that it needs to qualify them."""

    supported_table_args = exp.TABLE_PARTS

    def __init__(self, schema: SchemaIndex) -> None:
        self._schema = schema

    @property
    def dialect(self) -> sqlglot.Dialect:
        return _as_folded(self._schema.dialect)

    def column_names(self, table: Any, *_: Any, **__: Any) -> list[str]:
        found = schema_table(table, self._schema)
        return list(self._schema.columns(found)) if found else []

    def get_column_type(self, *_: Any, **__: Any) -> exp.DataType:
        return exp.DataType.build("unknown")

    def add_table(self, *_: Any, **__: Any) -> None:
        raise NotImplementedError("The schema is the database's.")
