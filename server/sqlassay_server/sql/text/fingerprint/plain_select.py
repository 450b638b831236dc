"""Respells one SELECT over plain tables, where more can be proven of its names than elsewhere.

It feeds the SQL fingerprint, so what it gives must never change.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import Group, Node, flat, key_at
from sqlassay_server.sql.text.fingerprint.aliases import Aliases
from sqlassay_server.sql.text.fingerprint.clauses import Query
from sqlassay_server.sql.text.names import as_name
from sqlassay_server.sql.text.tokens import Token, respell

# PostgreSQL gives a column these names, though the query never spells them.
IMPLICIT_NAMES = frozenset({"timezone", "btrim", "ltrim", "rtrim"})
_FRESH = "alias_of_item_"
# These bind names of their own.
_BINDERS = frozenset({"->", "LAMBDA", "FOR", "WITH", "USING", "WINDOW"})
# Alone, each means something even where no table has such a column.
_BUILT_IN = re.compile(
    r"current_\w+|local\w+|\w*user|true|false|null|_?rowid_?|\w*oid|ctid|[xc]m(in|ax)|all",
    re.IGNORECASE,
)
_COMPARISONS = frozenset({"=", "==", "<>", "!=", "<", "<=", ">", ">=", "BETWEEN", "IN", "IS"})
# In these a real column wins over an alias, on each of the engines that the tests prove.
_COLUMN_FIRST = ("SELECT", "FROM", "WHERE", "GROUP")


def respelled(
    query: Query, dialect: str, schema_index: Callable[[], SchemaIndex] | None
) -> str | None:
    """With aliases numbered, and a lone table's columns bare. None if nothing would change."""
    select, tokens = query.arms[0], list(flat(query.nodes))
    keys = [token.key for token in tokens]
    if (
        len(query.arms) > 1
        or keys.count("SELECT") != 1
        or select.is_distinct_on
        or not _BINDERS.isdisjoint(keys)
        or not select.sources
        or any(not source.table or source.is_reshaped for source in select.sources)
        or any(_FRESH in key.lower() for key in keys)
        or not (
            any(item.alias for item in select.items) or ("." in keys and len(select.sources) == 1)
        )
    ):
        return None
    edits = _Respelling(query, tokens, dialect, schema_index).edits
    return respell(tokens, lambda token: edits.get(token, token.text)) if edits else None


class _Respelling:
    def __init__(
        self,
        query: Query,
        tokens: Sequence[Token],
        dialect: str,
        schema_index: Callable[[], SchemaIndex] | None,
    ) -> None:
        self._query, self._select, self._tokens = query, query.arms[0], tokens
        self._schema_index = schema_index
        self._aliases = Aliases(query, dialect)
        self._name = self._aliases.name
        self.edits: dict[Token, str] = {}
        self._kept_aliases = {self._name(item.alias) for item in self._select.items if item.alias}
        if not any(item.is_star for item in self._select.items):
            for place in range(len(self._select.items)):
                self._number(place)
        if len(self._select.sources) == 1:
            self._drop_qualifiers()

    def _number(self, place: int) -> None:
        items = self._select.items
        if not (alias := items[place].alias):
            return
        name, own = self._name(alias), {alias, *flat(items[place].expression)}
        if sum(bool(item.alias) and self._name(item.alias or alias) == name for item in items) > 1:
            return
        references = {token for token, at in self._aliases.sort_aliases.items() if at == place}
        if others := set(self._bare(name)) - own - references:
            is_column = self._is_column(name)
            if is_column is False and others <= set(self._grouped_or_compared()):
                references |= others
            elif not (is_column and others <= self._where_columns_win()):
                return
        self.edits |= dict.fromkeys((alias, *references), f" {_FRESH}{place} ")
        self._kept_aliases.discard(name)

    def _bare(self, name: str) -> Iterator[Token]:
        for at, token in enumerate(self._tokens):
            is_qualified = key_at(self._tokens, at - 1) == "." or token in self._aliases.qualifiers
            is_alone = not is_qualified and key_at(self._tokens, at + 1) != "("
            if is_alone and as_name(token) and self._name(token) == name:
                yield token

    def _is_column(self, name: str) -> bool | None:
        """None if that is not known, or the name may be something else."""
        sources = self._aliases.sources
        if (
            not self._schema_index
            or _BUILT_IN.fullmatch(name)
            or any(s.name == name for s in sources)
        ):
            return None
        schema_index = self._schema_index()
        tables = [schema_index.table(list(map(self._name, each.source.table))) for each in sources]
        return any(name in schema_index.columns(t) for t in tables if t) if all(tables) else None

    def _where_columns_win(self) -> set[Token]:
        return {t for word in _COLUMN_FIRST for t in flat(self._select.clauses.get(word, ()))}

    def _grouped_or_compared(self) -> Iterator[Node]:
        for word, before, after in (
            ("GROUP", ("BY", ","), {"", ","}),
            ("HAVING", ("", "AND", "OR"), _COMPARISONS),
        ):
            nodes = self._select.clauses.get(word, [])
            for at, node in enumerate(nodes):
                if key_at(nodes, at - 1) in before and key_at(nodes, at + 1) in after:
                    yield node

    def _drop_qualifiers(self) -> None:
        """Not where the bare name could be that of one of the query's own columns."""
        computed = (item for item in self._select.items if not _is_column_name(item.expression))
        in_items = {self._name(t) for item in computed for t in flat(item.expression) if as_name(t)}
        sorting = set(_outside_calls(self._query.order))
        taken = {*self._kept_aliases, self._aliases.sources[0].name}
        for at, token in enumerate(self._tokens[:-2]):
            column = token in self._aliases.qualifiers and as_name(self._tokens[at + 2])
            if not column or (name := self._name(column)) in taken or _BUILT_IN.fullmatch(name):
                continue
            if not (token in sorting and name in in_items | IMPLICIT_NAMES):
                self.edits |= {token: " ", self._tokens[at + 1]: ""}


def _is_column_name(nodes: Sequence[Node]) -> bool:
    return len(nodes) == 1 or (len(nodes) == 3 and nodes[1].key == ".")


def _outside_calls(nodes: Sequence[Node]) -> Iterator[Token]:
    for at, node in enumerate(nodes):
        if not isinstance(node, Group):
            yield node
        elif not (at and as_name(nodes[at - 1])):
            yield from _outside_calls(node.inner)
