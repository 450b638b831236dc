"""Traces a query's columns through its CTEs and subqueries to the schema's tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from sqlassay_server.model.schema import SchemaColumn, SchemaTable
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.qualifying import qualified, schema_table
from sqlassay_server.sql.query.tree import Edit, QueryTree
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.names import quoted_name, unquoted

OPERATORS = (exp.Binary, exp.Neg, exp.Not, exp.In, exp.Between)

_LONGEST_KEY = 200
_DEEPEST_SPELLED_OUT = 2
_DIRECTION = re.compile(r"( ASC| DESC)?( NULLS FIRST| NULLS LAST)?$", re.IGNORECASE)


class Field(NamedTuple):
    """A column of a table, by the schema's names for both."""

    table: str
    column: str
    type: str

    def __str__(self) -> str:
        return f"{self.table}.{self.column}"

    def quoted(self, dialect: str) -> str:
        """The column's name, as SQL."""
        return quoted_name(self.column, dialect)


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """What an expression means. A column that only passes another on has that one's term."""

    node: exp.Expr
    # Equal whatever the case, the qualifiers, the aliases and the CTEs on the way.
    key: str
    fields: frozenset[Field] = frozenset()
    # The kinds of node that it is made of.
    kinds: frozenset[type[exp.Expr]] = frozenset()
    # It holds no subquery, and no name whose meaning is unknown.
    is_known: bool = True

    def has(self, *kinds: type[exp.Expr]) -> bool:
        return any(issubclass(kind, kinds) for kind in self.kinds)

    @property
    def as_field(self) -> Field | None:
        is_one = isinstance(self.node, exp.Column) and self.is_known and len(self.fields) == 1
        return next(iter(self.fields)) if is_one else None

    @property
    def is_of_many_rows(self) -> bool:
        return self.has(exp.AggFunc, exp.Window)

    @property
    def is_constant(self) -> bool:
        return self.is_known and not self.fields and not self.is_of_many_rows


class Lineage:
    """The terms of a qualified query. Raises what sqlglot does if it cannot tell the scopes."""

    def __init__(self, tree: QueryTree, schema: SchemaIndex) -> None:
        self.tree, self._schema, self.root = tree, schema, qualified(tree, schema)
        self._scopes = {id(scope.expression): scope for scope in traverse_scope(self.root)}
        self._terms: dict[int, Term] = {}
        if '"' in tree.sql and dialect_named(tree.dialect).quoted_names_may_be_strings:
            self._read_strings()

    def scope_of(self, query: exp.Expr) -> Scope | None:
        return self._scopes.get(id(query)) or self._scopes.get(id(query.unnest()))

    def table(self, source: object) -> SchemaTable | None:
        """The schema's table that a scope's source names."""
        return schema_table(source, self._schema) if isinstance(source, exp.Table) else None

    def table_of(self, field: Field) -> SchemaTable:
        return next(each for each in self._schema.tables if each.name == field.table)

    def column(self, field: Field) -> SchemaColumn:
        return next(each for each in self.table_of(field).columns if each.name == field.column)

    def text(self, term: Term, depth: int = _DEEPEST_SPELLED_OUT) -> str:
        """As written where it is defined, with what a CTE computes in place of its name for it."""
        edits = []
        for column in term.node.find_all(exp.Column) if depth else ():
            if (meant := self.term(column)).key != column.name and meant.is_known:
                is_operand = needs_brackets(meant.node, column)
                text = self.text(meant, depth - 1)
                edits.append(Edit.replacing(column, f"({text})" if is_operand else text))
        # A column that only `*` selects is written nowhere.
        return self.tree.quote(term.node, edits) or term.node.name

    def sort_key_text(self, key: exp.Ordered) -> str:
        """With what an alias or a position stands for, and the direction as written."""
        direction = _DIRECTION.search(self.tree.quote(key))
        return self.text(self.term(key.this)) + (direction[0] if direction else "")

    def spelled(self, node: exp.Expr) -> str:
        """SQL for an expression, where it stands. A column of `*` or USING has no text."""
        if span_of(node):
            return self.tree.written(node)
        column, dialect = next(node.find_all(exp.Column)), self.tree.dialect
        is_joined = column is node and (select := column.parent_select) and select.args.get("joins")
        names = [column.table, column.name] if is_joined else [column.name]
        # A name is in lower case unless its case counts.
        stored = dialect_named(dialect).stored_name
        parts = (stored(name) if name == name.lower() else name for name in names)
        return ".".join(quoted_name(part, dialect) for part in parts)

    def outputs(self, query: exp.Expr) -> list[Term]:
        """Its columns, or none if they cannot be told."""
        query = query.unnest()
        if isinstance(query, exp.SetOperation) and not query.args.get("by_name"):
            left = self.outputs(query.this)
            if not isinstance(query, exp.Union):
                return left
            return list(map(_either, left, self.outputs(query.expression)))
        is_told = isinstance(query, exp.Select) and not query.is_star
        return [self.term(each) for each in query.expressions] if is_told else []

    def term(self, node: exp.Expr) -> Term:
        if id(node) not in self._terms:
            # What is defined by itself stays unknown.
            self._terms[id(node)] = _unknown(node)
            self._terms[id(node)] = self._read(node)
        return self._terms[id(node)]

    def _read(self, node: exp.Expr) -> Term:
        # The COALESCE that nobody wrote is a column of USING.
        is_shared = isinstance(node, exp.Coalesce) and not span_of(node)
        if is_shared or isinstance(node, exp.Alias | exp.Paren):
            return self.term(node.this)
        if isinstance(node, exp.Column):
            return self._traced(node) or _unknown(node)
        if isinstance(node, exp.Query):
            return _unknown(node)
        parts = [
            self.term(e) for e in sorted(node.iter_expressions(), key=lambda e: str(e.arg_key))
        ]
        return Term(
            node,
            _key(node, parts),
            frozenset().union(*(part.fields for part in parts)),
            frozenset([type(node)]).union(*(part.kinds for part in parts)),
            all(part.is_known for part in parts),
        )

    def _traced(self, column: exp.Column) -> Term | None:
        around = column.parent
        while around:
            scope = self._scopes.get(id(around))
            if not column.table and isinstance(around, exp.Order | exp.Distinct):
                return self._output(around.parent, column.name)
            if scope and (source := scope.sources.get(column.table)):
                break
            around = around.parent
        else:
            return None
        if isinstance(source, Scope):
            # A recursive CTE's reference to itself has a scope of its own, for its first rows only.
            is_whole = self.scope_of(source.expression) is source
            return self._output(source.expression, column.name) if is_whole else None
        table = None if source.alias_column_names else self.table(source)
        if not table or not (found := self._schema.columns(table).get(column.name)):
            return None
        return Term(column, column.name, frozenset([Field(table.name, found.name, found.type)]))

    def _output(self, query: exp.Expr | None, name: str) -> Term | None:
        query = query.this if isinstance(query, exp.Lateral) else query
        if not isinstance(query, exp.Query) or (names := query.named_selects).count(name) != 1:
            return None
        if isinstance(query, exp.Select):
            return next(self.term(each) for each in query.selects if each.output_name == name)
        return dict(zip(names, self.outputs(query), strict=False)).get(name)

    def _read_strings(self) -> None:
        """A name in double quotes that names nothing is a string, if every table is known."""
        sources = (each for scope in self._scopes.values() for each in scope.sources.values())
        if not all(isinstance(each, Scope) or self.table(each) for each in sources):
            return
        for column in list(self.root.find_all(exp.Column)):
            text = self.tree.written(column)
            if not column.table and text[:1] == '"' and not self._traced(column):
                string = exp.Literal.string(unquoted(text))
                string.meta.update(column.meta)
                column.replace(string)


def _key(node: exp.Expr, parts: Sequence[Term]) -> str:
    if isinstance(node, exp.Literal):
        return f"'{node.name}'" if node.is_string else node.name
    if isinstance(node, exp.Count) and all(
        isinstance(part.node, exp.Star | exp.Literal | exp.Column) for part in parts
    ):
        # One key for all ways to count rows.
        return "count()"
    # The names of its parts count too: a column in PARTITION BY is not one in ORDER BY.
    settings = sorted(
        f"{name}={value}".lower() if isinstance(value, str | bool | exp.DType) else name
        for name, value in node.args.items()
        if value
    )
    key = f"{node.key}{settings}({', '.join(part.key for part in parts)})"
    return key if len(key) <= _LONGEST_KEY else f"{node.key}#{hash(key)}"


def _unknown(node: exp.Expr) -> Term:
    key = node.name if isinstance(node, exp.Column) else "(SELECT)"
    return Term(node, key, kinds=frozenset([type(node)]), is_known=False)


def _either(one: Term, other: Term) -> Term:
    """A column of a UNION."""
    is_known = one.is_known and other.is_known and one.key == other.key
    return replace(one, fields=one.fields | other.fields, is_known=is_known)


def needs_brackets(new: exp.Expr, old: exp.Expr) -> bool:
    """Whether `new` could bind otherwise when it is written in the place of `old`."""
    return isinstance(new, OPERATORS) and isinstance(old.parent, (*OPERATORS, exp.Cast))
