"""What a query and all its subqueries read, filter, join, group and aggregate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sqlassay_server.sql.query.conditions import Condition, conditions_of, on_clauses
from sqlassay_server.sql.query.scopes import Expression, Field, Scope
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import Group, Node, key_at, keys_of, split_at_commas
from sqlassay_server.sql.text.fingerprint.clauses import (
    Query,
    Select,
    is_query,
    query_of,
    read_query,
)
from sqlassay_server.sql.text.fingerprint.lists import SortKey, sort_keys_of
from sqlassay_server.sql.text.names import name_of

_AGGREGATES = frozenset({"COUNT", "SUM", "AVG", "MIN", "MAX", "MEDIAN"})
_OUTER = ("LEFT", "RIGHT", "FULL", "OUTER")


class Join(NamedTuple):
    """From `a = b` or `a IN (SELECT b ...)`."""

    left: Field
    right: Field
    # Of the two columns, quoted as the dialect needs.
    names: tuple[str, str]
    is_negated: bool


class Outline:
    def __init__(self, query: Query, catalogue: SchemaIndex) -> None:
        self.query, self._catalogue = query, catalogue
        # By the schema's names, in the order in which they come.
        self.tables: dict[str, None] = {}
        self.conditions: list[Condition] = []
        self.joins: list[Join] = []
        self.groupings: list[list[Expression]] = []
        self.aggregates: list[Expression] = []
        self._first_items: dict[Group, Expression] = {}
        self._select = query.arms[0]
        self._scope = self._read_query(query, None, frozenset(), negated=False)

    def has(self, *words: str) -> bool:
        """Whether any of them, in upper case, occurs anywhere."""
        return not self._words.isdisjoint(words)

    @cached_property
    def _words(self) -> set[str]:
        return set(keys_of(self.query.nodes))

    @property
    def joined_tables(self) -> set[str]:
        """Those in the outermost FROM."""
        return {table.name for table in self._scope.tables}

    @property
    def has_outer_join(self) -> bool:
        pairs = pairwise(keys_of(self.query.nodes))
        return any(one in _OUTER and other == "JOIN" for one, other in pairs)

    def selected(self) -> list[Expression]:
        """The result's columns, or none if the query's text doesn't tell them."""
        items = self._select.items
        is_told = not any(item.is_star for item in items)
        return [self._scope.read(item.expression) for item in items] if is_told else []

    def sort_keys(self) -> list[tuple[Expression, SortKey]]:
        return [
            (self._scope.read(_item_at(key.expression, self._select), aliases_first=True), key)
            for key in sort_keys_of(self.query.order)
        ]

    def _read_query(
        self, query: Query, outer: Scope | None, ctes: frozenset[str], *, negated: bool
    ) -> Scope:
        """Returns the scope of its first arm."""
        for cte in query.ctes:
            with_it = ctes | {name_of(cte.name, self._catalogue.dialect)}
            # In SQLite, a CTE may refer to itself without the word RECURSIVE.
            sees_itself = query.is_recursive or self._catalogue.dialect == "sqlite"
            body = query_of(cte.body.inner)
            self._read_query(body, outer, with_it if sees_itself else ctes, negated=negated)
            ctes = with_it
        scopes = [
            self._read_select(arm, outer, ctes, negated=negated or operator == "EXCEPT")
            for operator, arm in zip(["", *query.operators], query.arms, strict=True)
        ]
        self._read_nodes(query.order + query.cut, scopes[0], ctes, negated=negated)
        return scopes[0]

    def _read_select(
        self, select: Select, outer: Scope | None, ctes: frozenset[str], *, negated: bool
    ) -> Scope:
        scope, clauses = Scope(select, outer, ctes, self._catalogue), select.clauses
        self.tables.update(dict.fromkeys(table.name for table in scope.tables))
        conditions = [
            condition
            for nodes in (clauses.get("WHERE", ()), *on_clauses(clauses.get("FROM", ())))
            for condition in conditions_of(nodes, scope, negated=negated)
        ]
        conditions += (
            replace(condition, is_on_groups=True)
            for word in ("HAVING", "QUALIFY")
            for condition in conditions_of(clauses.get(word, ()), scope, negated=negated)
        )
        self.conditions += conditions
        if keys := split_at_commas(clauses.get("GROUP", [])[1:]):
            self.groupings.append([scope.read(_item_at(key, select)) for key in keys])
        self._read_nodes(select.nodes, scope, ctes, negated=negated)
        self.joins += (join for condition in conditions for join in self._joins(condition))
        return scope

    def _read_nodes(
        self, nodes: Sequence[Node], scope: Scope, ctes: frozenset[str], *, negated: bool
    ) -> None:
        for index, node in enumerate(nodes):
            if not isinstance(node, Group):
                continue
            before = key_at(nodes, index - 1)
            is_negated = negated or "NOT" in (before, key_at(nodes, index - 2))
            if is_query(node):
                query = query_of(node.inner)
                inner = self._read_query(query, scope, ctes, negated=is_negated)
                if len(query.arms) == len(items := query.arms[0].items) == 1:
                    self._first_items[node] = inner.read(items[0].expression)
                continue
            if before in _AGGREGATES:
                self.aggregates.append(scope.read(nodes[index - 1 : index + 1]))
            self._read_nodes(node.inner, scope, ctes, negated=is_negated)

    def _joins(self, condition: Condition) -> Iterator[Join]:
        last, right = condition.nodes[-1], condition.right
        if condition.operator == "IN" and isinstance(last, Group):
            right = self._first_items.get(last, right)
        elif condition.operator != "=" or not right.as_field:
            return
        if (one := condition.left.as_field) and (other := right.as_field):
            names = condition.left.column_as_written, right.column_as_written
            yield Join(one, other, names, condition.is_negated)


def outline_of(sql: str, catalogue: SchemaIndex) -> Outline | None:
    query = read_query(sql, catalogue.dialect)
    return Outline(query, catalogue) if query else None


def _item_at(key: list[Node], select: Select) -> list[Node]:
    """The item that a key such as `2` stands for, else the key."""
    places = [str(place + 1) for place in range(len(select.items))]
    is_place = len(key) == 1 and key[0].key in places
    return select.items[int(key[0].key) - 1].expression if is_place else key
