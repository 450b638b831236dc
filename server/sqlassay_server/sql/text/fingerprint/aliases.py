"""Finds the names that a query invents, and which of them could be swapped for any other.

There is no schema here, so any name may also be a real column or table. An alias counts as
arbitrary only if each of its occurrences is proven to define it or to refer to it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlassay_server.sql.text.brackets import Group, Node, flat, key_at
from sqlassay_server.sql.text.fingerprint.clauses import Cte, Query, Select, is_query, query_of
from sqlassay_server.sql.text.fingerprint.list_entries import FromItem, SelectItem, lone_sort_names
from sqlassay_server.sql.text.names import as_name, is_dotted_name, name_of
from sqlassay_server.sql.text.tokens import Token

# No engine reads one as a name, unless it follows a dot.
_RESERVED = frozenset({"SELECT", "FROM", "JOIN", "ON", "WHERE", "AND", "GROUP", "HAVING", "AS"})


@dataclass(frozen=True, slots=True)
class _Exports:
    """The column aliases of a subquery or a CTE."""

    aliases: frozenset[str] = frozenset()
    # It has no columns but those that its own text names.
    is_closed: bool = False


@dataclass(frozen=True, slots=True)
class NamedSource:
    """A source in FROM, under the name by which its columns are qualified."""

    source: FromItem
    name: str
    number: int
    exports: _Exports


@dataclass(frozen=True, slots=True)
class _Scope:
    ctes: dict[str, _Exports] = field(default_factory=dict)
    # Those of the innermost SELECT, and of all around it.
    own: tuple[NamedSource, ...] = ()
    visible: tuple[NamedSource, ...] = ()


class Aliases:
    """The role of every name in a query."""

    def __init__(self, query: Query, dialect: str) -> None:
        self._dialect = dialect
        self.sources: list[NamedSource] = []
        # The sources that a qualifier may mean. SQLite looks outwards if the inner lacks a column.
        self.qualifiers: dict[Token, tuple[int, ...]] = {}
        self.cte_names: set[Token] = set()
        self.table_names: set[Token] = set()
        self.items: list[SelectItem] = []
        self.column_aliases: set[Token] = set()
        # A whole sort key that is an alias, with the place of its item.
        self.sort_aliases: dict[Token, int] = {}
        # Names that occur without proof of what they mean: alone, and after a dot.
        self.unproven: set[str] = set()
        self.unproven_columns: set[str] = set()
        self._settled: set[Token] = set()
        self._read_query(query, _Scope())

    def name(self, token: Token) -> str:
        return name_of(token, self._dialect)

    def _read_query(self, query: Query, scope: _Scope) -> None:
        for cte in query.ctes:
            self.cte_names.add(cte.name)
            with_cte = replace(scope, ctes={**scope.ctes, self.name(cte.name): self._of_cte(cte)})
            self._read_query(query_of(cte.body.inner), with_cte if query.is_recursive else scope)
            scope = with_cte
        self._settled |= self.cte_names | self.column_aliases
        bodies = {cte.body for cte in query.ctes}
        self._read([node for node in query.with_clause if node not in bodies], scope)
        scopes = [self._read_select(arm, scope) for arm in query.arms]
        self._read_sort_aliases(query)
        # The ORDER BY of a compound query may refer to any of its arms, in SQLite.
        self._read([*query.order, *query.cut], scopes[0] if len(scopes) == 1 else _Scope())

    def _read_select(self, select: Select, outer: _Scope) -> _Scope:
        own = tuple(self._named(source, outer) for source in select.sources)
        scope = _Scope(outer.ctes, own, outer.visible + own)
        # In `FROM orders o, o.lines`, what looks like a schema is an alias.
        paths = {self.name(each.table[0]) for each in select.sources if len(each.table) > 1}
        self.unproven |= paths & {named.name for named in scope.visible if named.source.alias}
        for item in select.items:
            if item.alias:
                self.items.append(item)
                self.column_aliases.add(item.alias)
                self._settled.update(flat(item.naming))
        self._read(select.nodes, scope)
        return scope

    def _named(self, source: FromItem, scope: _Scope) -> NamedSource:
        exports = _Exports()
        if source.subquery and is_query(source.subquery):
            exports = self._exports(source.subquery)
        elif len(source.table) == 1 and self.name(source.table[0]) in scope.ctes:
            exports = scope.ctes[self.name(source.table[0])]
            self.cte_names.add(source.table[0])
        else:
            self.table_names.update(source.table)
        self._settled.update(source.table, flat(source.naming))
        token = source.alias or (source.table[-1] if source.table else None)
        name = self.name(token) if token else ""
        exports = _Exports() if source.is_reshaped else exports
        self.sources.append(NamedSource(source, name, len(self.sources), exports))
        return self.sources[-1]

    def _of_cte(self, cte: Cte) -> _Exports:
        if not cte.columns:
            return self._exports(cte.body)
        names = [name for node in cte.columns if (name := as_name(node))]
        self.column_aliases.update(names)
        # PostgreSQL lets the list be shorter than the query is wide.
        return _Exports(frozenset(map(self.name, names)), self._exports(cte.body).is_closed)

    def _exports(self, body: Group) -> _Exports:
        items = query_of(body.inner).arms[0].items
        aliases = frozenset(self.name(item.alias) for item in items if item.alias)
        return _Exports(aliases, bool(items) and not any(item.is_star for item in items))

    def _read_sort_aliases(self, query: Query) -> None:
        items = query.arms[0].items
        names = [item.alias and self.name(item.alias) for item in items]
        for token in lone_sort_names(query.order):
            if names.count(self.name(token)) != 1:
                continue
            if not any(self._may_be_named(item, self.name(token)) for item in items):
                self.sort_aliases[token] = names.index(self.name(token))
                self._settled.add(token)

    def _may_be_named(self, item: SelectItem, name: str) -> bool:
        """Whether an item without an alias may give a column of that name."""
        if item.alias:
            return False
        last = as_name(item.expression[-1]) if is_dotted_name(item.expression) else None
        return item.is_star or (last is not None and self.name(last) == name)

    def _read(self, nodes: Sequence[Node], scope: _Scope) -> None:
        for index, node in enumerate(nodes):
            if isinstance(node, Group):
                if is_query(node):
                    self._read_query(query_of(node.inner), scope)
                else:
                    self._read(node.inner, scope)
            elif node.key in _RESERVED and key_at(nodes, index - 1) != ".":
                continue
            elif as_name(node) and node not in self._settled:
                self._read_name(node, nodes, index, scope)

    def _read_name(self, token: Token, nodes: Sequence[Node], index: int, scope: _Scope) -> None:
        name, after = self.name(token), key_at(nodes, index + 1)
        if key_at(nodes, index - 1) == ".":
            qualifier = as_name(nodes[index - 2]) if index > 1 else None
            numbers = self.qualifiers.get(qualifier, ()) if qualifier else ()
            if len(numbers) == 1 and name in self.sources[numbers[0]].exports.aliases:
                self.column_aliases.add(token)
            else:
                self.unproven_columns.add(name)
        elif after == "." and key_at(nodes, index + 3) not in (".", "("):
            numbers = tuple(named.number for named in scope.visible if named.name == name)
            if numbers:
                self.qualifiers[token] = numbers
            else:
                self.unproven.add(name)
        elif after == "(" and key_at(nodes, index - 1) != "AS":
            return
        elif _only_an_alias(name, scope):
            self.column_aliases.add(token)
        else:
            self.unproven.add(name)


def _only_an_alias(name: str, scope: _Scope) -> bool:
    return (
        any(name in named.exports.aliases for named in scope.own)
        and all(named.exports.is_closed for named in scope.own)
        and all(named.name != name for named in scope.visible)
    )
