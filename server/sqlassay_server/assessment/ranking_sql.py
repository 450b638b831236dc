"""Writes the query that ranks another's rows, so that the engine itself says which of them tie."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlassay_server.model.table import Table
from sqlassay_server.sql.text.brackets import Node, flat, key_at, keys_of, text_of
from sqlassay_server.sql.text.fingerprint.clauses import Query
from sqlassay_server.sql.text.fingerprint.lists import Item, SortKey, sort_keys_of
from sqlassay_server.sql.text.names import as_name, folded, is_dotted_name, name_of
from sqlassay_server.sql.text.tokens import Token


@dataclass(frozen=True, slots=True)
class RankedKey:
    key: SortKey
    # Its place among the columns of the ranking.
    column: int
    label: str


class RankingSql:
    """A ranking has the query's columns, the sort keys that it doesn't select, then ranks."""

    def __init__(self, query: Query, table: Table, dialect: str) -> None:
        self._query, self._table, self._dialect = query, table, dialect
        self._items = query.arms[0].items
        self._hidden: list[list[Node]] = []
        self.keys = [ranked for key in sort_keys_of(query.order) for ranked in self._ranked(key)]

    def attempts(self, rows: int) -> Iterator[str]:
        """The queries to try in turn. There is none if a sort key cannot be selected."""
        if self._hidden and not self._can_select_more():
            return
        aliased = self._aliases_in_keys()
        # SQLite reads a name in backticks as a column or fails. In double quotes it may be text.
        as_columns = {
            token: f"`{token.text[1:-1]}`"
            for token in aliased
            if self._dialect == "sqlite" and token.text[0] == '"'
        }
        yield self._sql(rows, as_columns)
        if aliased:
            yield self._sql(rows, {t: f"({text_of(i.expression)})" for t, i in aliased.items()})

    def _ranked(self, key: SortKey) -> Iterator[RankedKey]:
        columns = self._table.columns
        if keys_of(key.expression) in (["ALL"], ["*"]):
            yield from (RankedKey(key, place, each.name) for place, each in enumerate(columns))
            return
        label, place = text_of(key.expression), self._selected(key.expression)
        if place is None:
            place = len(columns) + len(self._hidden)
            self._hidden.append(key.expression)
        yield RankedKey(key, place, columns[place].name if self._ordinal(key.expression) else label)

    def _ordinal(self, expression: list[Node]) -> int:
        text = "".join(key for key in keys_of(expression) if key not in ("(", ")", "#"))
        is_number = text.isascii() and text.isdigit() and len(text) < 6
        return int(text) if is_number and int(text) <= len(self._table.columns) else 0

    def _selected(self, expression: list[Node]) -> int | None:
        if ordinal := self._ordinal(expression):
            return ordinal - 1
        last = as_name(expression[-1]) if is_dotted_name(expression) else None
        if last and len(expression) == 1 and (place := self._named(last)) is not None:
            return place
        if any(item.is_star for item in self._items):
            return None
        spellings = [keys_of(expression), *([[last.key]] if last else [])]
        for place, item in enumerate(self._items):
            if keys_of(item.expression) in spellings:
                return place
        return None

    def _named(self, token: Token) -> int | None:
        name = name_of(token, self._dialect)
        names = [folded(each.name, self._dialect) for each in self._table.columns]
        return names.index(name) if names.count(name) == 1 else None

    def _can_select_more(self) -> bool:
        """Another column would change what DISTINCT removes, but PostgreSQL sorts by no other."""
        first, *others = self._query.arms
        keeps_rows = first.distinct != "DISTINCT" or self._dialect == "postgres"
        return bool(first.items) and keeps_rows and not others

    def _aliases_in_keys(self) -> dict[Token, Item]:
        items = {name_of(item.alias, self._dialect): item for item in self._items if item.alias}
        found = {}
        for expression in self._hidden:
            tokens = list(flat(expression))
            for index, token in enumerate(tokens):
                is_alone = key_at(tokens, index - 1) != "."
                is_alone = is_alone and key_at(tokens, index + 1) not in (".", "(")
                if is_alone and as_name(token) and name_of(token, self._dialect) in items:
                    found[token] = items[name_of(token, self._dialect)]
        return found

    def _sql(self, rows: int, replaced: dict[Token, str]) -> str:
        width = len(self._table.columns) + len(self._hidden)
        columns = ", ".join(f"c{place}" for place in range(width))
        order = ", ".join(f"c{each.column} {text_of(each.key.modifiers)}" for each in self.keys)
        rank = f"dense_rank() OVER (ORDER BY {order})" if order else "1"
        return (
            f"WITH sqlassay_rows({columns}) AS ({self._with_keys(replaced)} LIMIT {rows}) "
            f"SELECT {columns}, {rank} FROM sqlassay_rows ORDER BY {width + 1}"
        )

    def _with_keys(self, replaced: dict[Token, str]) -> str:
        if not self._hidden:
            return text_of(self._query.uncut)
        *_, last = flat([*self._items[-1].expression, *self._items[-1].naming])
        more = "".join(
            f", {text_of(expression, replaced)} AS sqlassay_key_{number}"
            for number, expression in enumerate(self._hidden)
        )
        return text_of(self._query.uncut, {last: last.text + more})
