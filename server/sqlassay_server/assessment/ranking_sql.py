"""Writes the query that ranks another's rows, so that the engine itself says which of them tie."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from sqlassay_server.model.table import Table
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.row_limits import distinct_on, row_limit_of, sort_keys_of
from sqlassay_server.sql.query.tree import Edit, QueryTree
from sqlassay_server.sql.text.names import folded


@dataclass(frozen=True, slots=True)
class RankedKey:
    # Its place among the columns of the ranking.
    column: int
    label: str
    # COLLATE, DESC and NULLS FIRST, as written.
    modifiers: str
    is_descending: bool


class RankingSql:
    """A ranking has the query's columns, the sort keys that it doesn't select, then ranks."""

    def __init__(self, tree: QueryTree, table: Table) -> None:
        self._tree, self._table, self._dialect = tree, table, dialect_named(tree.dialect)
        self._items = tree.root.selects if isinstance(tree.root, exp.Query) else []
        self._hidden: list[exp.Expr] = []
        self.keys = [key for each in sort_keys_of(tree.root) for key in self._keys(each)]

    def attempts(self, rows: int) -> Iterator[str]:
        """The queries to try in turn. There is none if a sort key cannot be selected."""
        if self._hidden and not self._can_select_more():
            return
        written = self._tree.written
        aliases = {item.alias: item.this for item in self._items if isinstance(item, exp.Alias)}
        columns = (column for key in self._hidden for column in key.find_all(exp.Column))
        aliased = [each for each in columns if not each.table and each.name in aliases]
        # SQLite reads a name in backticks as a column or fails. In double quotes it may be text.
        quoted = (c for c in aliased if self._dialect.quoted_names_may_be_strings and c.this.quoted)
        yield self._sql(rows, [(each, f"`{each.name}`") for each in quoted])
        if aliased:
            yield self._sql(rows, [(each, f"({written(aliases[each.name])})") for each in aliased])

    def _keys(self, ordered: exp.Ordered) -> Iterator[RankedKey]:
        key = ordered.this.this if isinstance(ordered.this, exp.Collate) else ordered.this
        columns, label = self._table.columns, self._tree.quote(key)
        modifiers = self._tree.quote(ordered).removeprefix(label).strip()
        number = label.strip("(#) ")
        if label.upper() in ("ALL", "*"):
            labels = {place: column.name for place, column in enumerate(columns)}
        elif number in map(str, range(1, len(columns) + 1)):
            labels = {int(number) - 1: columns[int(number) - 1].name}
        elif (place := self._selected(key)) is not None:
            labels = {place: label}
        else:
            labels = {len(columns) + len(self._hidden): label}
            self._hidden.append(key)
        for place, label in labels.items():
            yield RankedKey(place, label, modifiers, bool(ordered.args.get("desc")))

    def _selected(self, key: exp.Expr) -> int | None:
        """The place of the result's column that a sort key names or repeats."""
        spellings = [key]
        if isinstance(key, exp.Column):
            names = [folded(each.name, self._tree.dialect) for each in self._table.columns]
            if not key.table and names.count(key.name) == 1:
                return names.index(key.name)
            spellings.append(exp.Column(this=key.this.copy()))
        if any(item.is_star or item.find(exp.Columns) for item in self._items):
            return None
        return next(
            (at for at, each in enumerate(self._items) if each.unalias() in spellings), None
        )

    def _can_select_more(self) -> bool:
        """Another column would change what DISTINCT removes, but PostgreSQL sorts by no other."""
        root = self._tree.root
        if not isinstance(root, exp.Select) or not span_of(*self._items):
            return False
        keeps_rows = not root.args.get("distinct") or bool(distinct_on(root))
        return keeps_rows or self._dialect.distinct_sorts_by_selected

    def _sql(self, rows: int, respelled: list[tuple[exp.Column, str]]) -> str:
        width = len(self._table.columns) + len(self._hidden)
        columns = ", ".join(f"c{place}" for place in range(width))
        order = ", ".join(f"c{each.column} {each.modifiers}" for each in self.keys)
        rank = f"dense_rank() OVER (ORDER BY {order})" if order else "1"
        return (
            f"WITH sqlassay_rows({columns}) AS ({self._with_keys(respelled)} LIMIT {rows}) "
            f"SELECT {columns}, {rank} FROM sqlassay_rows ORDER BY {width + 1}"
        )

    def _with_keys(self, respelled: list[tuple[exp.Column, str]]) -> str:
        """The query without its limit, and with the hidden keys selected."""
        tree = self._tree
        spellings = [Edit.replacing(column, text) for column, text in respelled]
        more = "".join(
            f", {tree.written(key, spellings)} AS sqlassay_key_{number}"
            for number, key in enumerate(self._hidden)
        )
        edits = [*spellings, Edit.replacing(row_limit_of(tree.root).span, "")]
        if more:
            edits.append(Edit.after(self._items[-1], more))
        return tree.written(tree.root, edits)
