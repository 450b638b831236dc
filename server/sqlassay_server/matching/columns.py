"""Two results made ready to compare, with each column's keys computed at most once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import pyarrow as pa

from sqlassay_server.matching import equality, rows, threads
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.small_vectors import ListCells
from sqlassay_server.matching.time_zones import Zoning, on_the_clock, zone_aware, zoning_of
from sqlassay_server.matching.vectors import Cells, Vector, distinct, sequence
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Kind, Table

# Past this many rows, Polars is the faster.
SMALL_ROWS = 200
_GLANCE_ROWS = 8

Values = Callable[["pa.ChunkedArray[Any]"], "pa.ChunkedArray[Any]"]
# From a column, and what to make of its values first.
MakeCells = Callable[["KeyedColumn", Values], Cells]


class KeyedColumn:
    def __init__(self, table: Table, index: int, policy: Policy, make_cells: MakeCells) -> None:
        self.table, self.index = table, index
        self.name = table.columns[index].name
        # Of a spilled result, only the first values.
        self.array = array = widened(table.data.column(index))
        self.is_double = pa.types.is_floating(array.type)
        # NULL equals NULL whatever its type, so a column of nothing else has no kind.
        only_nulls = len(array) == array.null_count and table.row_count > 0
        if only_nulls and table.whole:
            only_nulls = all(len(piece) == piece.null_count for piece in rows.pieces(table, index))
        self.kind = Kind.NULL if only_nulls else table.columns[index].kind
        self.zoning = zoning_of(table, index)
        self._policy = policy
        self._make_cells = make_cells
        self._cells: Cells | None = None
        self._keys: dict[Rule, Vector] = {}
        self._fingerprints: dict[Rule, Hashable] = {}

    @property
    def cells(self) -> Cells:
        # Before Python 3.12, a `cached_property` lets one thread in at a time.
        self._cells = self._cells or self._make_cells(self, lambda values: values)
        return self._cells

    def slice(self, start: int, count: int) -> pa.ChunkedArray[Any]:
        end = min(start + count, self.table.row_count)
        if end <= len(self.array):
            return self.array.slice(start, count)
        return widened(rows.values_at(self.table, self.index, range(start, end), lambda v: v))

    def keys(self, rule: Rule) -> Vector:
        if rule is Rule.WALL_CLOCK and self.zoning is not Zoning.ZONED:
            rule = Rule.INSTANT
        if rule is Rule.WALL_CLOCK and rule not in self._keys:
            shown = self._make_cells(self, partial(on_the_clock, zone=self.table.time_zone))
            self._keys[rule] = shown.keys(Rule.INSTANT, self._policy.precision)
        elif rule not in self._keys:
            self._keys[rule] = self.cells.keys(rule, self._policy.precision)
        return self._keys[rule]

    def has_fingerprint(self, rule: Rule) -> bool:
        return rule in self._fingerprints

    def fingerprint(self, rule: Rule) -> Hashable:
        if rule not in self._fingerprints:
            self._fingerprints[rule] = fingerprint(self.keys(rule), self._policy)
        return self._fingerprints[rule]

    @cached_property
    def rounded_range(self) -> list[int] | None:
        """Rounding keeps order, so columns that round alike have the same range."""
        extremes = self.cells.extremes() if self.table.row_count else None
        if not extremes:
            return None
        return [equality.rounded_number(n, self._policy.precision) for n in extremes]

    def may_read_as(self, rule: Rule) -> bool:
        """A glance at the first rows, which spares parsing a whole column of names as numbers."""
        if self.kind not in equality.SPELLS_OTHER_KINDS or rule is Rule.VERBATIM:
            return rule is not Rule.APART
        return rule in self._glanced_rules

    @cached_property
    def _glanced_rules(self) -> set[Rule]:
        texts = [text for text in self.slice(0, _GLANCE_ROWS).to_pylist() if text is not None]
        return equality.rules_at_a_glance(self.kind, texts)


class Link(NamedTuple):
    """An expected column, a generated one, and the rule by which their values are compared."""

    expected: KeyedColumn
    generated: KeyedColumn
    rule: Rule

    @classmethod
    def of(cls, expected: KeyedColumn, generated: KeyedColumn, *, rounded: bool) -> Link:
        rule = equality.rule_for(expected.kind, generated.kind, rounded)
        return cls(expected, generated, zone_aware(rule, expected.zoning, generated.zoning))

    def keys(self) -> RowKeys:
        return RowKeys(self.expected.keys(self.rule), self.generated.keys(self.rule))

    def unrounded(self) -> Link:
        return Link.of(self.expected, self.generated, rounded=False)

    def is_plausible(self) -> bool:
        return self.expected.may_read_as(self.rule) and self.generated.may_read_as(self.rule)

    def agrees(self) -> bool:
        """Whether the two columns match, taken alone."""
        expected, generated, rule = self
        if rule is Rule.ROUNDED:
            one, other = expected.rounded_range, generated.rounded_range
            if one and other and one != other:
                return False
            prepare([(expected, rule), (generated, rule)])
        return self.is_plausible() and expected.fingerprint(rule) == generated.fingerprint(rule)


class RowKeys(NamedTuple):
    expected: Vector
    generated: Vector

    def joined(self, *others: RowKeys) -> RowKeys:
        sides = zip(self, *others, strict=True)
        each = threads.at_once if len(self.expected) >= threads.THREADED_ROWS else map
        return RowKeys(*each(lambda keys: keys[0].joined(*keys[1:]), sides))

    def take(self, places: RowKeys) -> RowKeys:
        return RowKeys(self.expected.take(places.expected), self.generated.take(places.generated))

    def agree(self, policy: Policy) -> bool:
        return fingerprint(self.expected, policy) == fingerprint(self.generated, policy)


class Results:
    """An expected result and a generated one."""

    def __init__(self, expected: Table, generated: Table, policy: Policy) -> None:
        self.expected_table, self.generated_table, self.policy = expected, generated, policy
        make_cells = _cells_for(expected, generated)
        self.expected, self.generated = (
            [KeyedColumn(table, index, policy, make_cells) for index in range(len(table.columns))]
            for table in (expected, generated)
        )
        # What `match` and `alignment` have worked out, which the grade and the diff both need.
        self.known: dict[Hashable, Any] = {}
        self._last_keys: tuple[set[Link], RowKeys] | None = None

    def under(self, policy: Policy) -> Results:
        if policy == self.policy:
            return self
        return Results(self.expected_table, self.generated_table, policy)

    def links(self, pairing: Sequence[int | None], rounded: frozenset[int]) -> list[Link]:
        """`rounded` holds the expected columns whose numbers may be rounded."""
        return [
            Link.of(column, self.generated[partner], rounded=column.index in rounded)
            for column, partner in zip(self.expected, pairing, strict=True)
            if partner is not None
        ]

    def row_keys(self, links: Sequence[Link]) -> RowKeys:
        """The last are kept, since the search ends on the links that are then confirmed."""
        if self._last_keys is None or self._last_keys[0] != set(links):
            self._last_keys = set(links), row_keys(links)
        return self._last_keys[1]

    @cached_property
    def number_columns(self) -> frozenset[int]:
        return frozenset(column.index for column in self.expected if column.kind is Kind.NUMBER)


def prepare(wanted: Sequence[tuple[KeyedColumn, Rule]]) -> None:
    """Works out, on several cores, the fingerprints that are about to be asked for."""
    if wanted[0][0].table.row_count >= threads.THREADED_ROWS:
        lacking = [(column, rule) for column, rule in wanted if not column.has_fingerprint(rule)]
        threads.at_once(lambda each: each[0].fingerprint(each[1]), lacking)


def row_keys(links: Iterable[Link]) -> RowKeys:
    first, *others = (link.keys() for link in links)
    return first.joined(*others) if others else first


def fingerprint(keys: Vector, policy: Policy) -> Hashable:
    """Equal for two lists of rows that the policy counts as the same."""
    as_set = policy.duplicates == "ignore"
    if policy.row_order == "require":
        return sequence(distinct(keys) if as_set else keys)
    return keys.members() if as_set else keys.bag()


def _cells_for(expected: Table, generated: Table) -> MakeCells:
    spill = expected.whole or generated.whole
    if not spill and max(expected.data.num_rows, generated.data.num_rows) <= SMALL_ROWS:
        return lambda column, read: ListCells(column.kind, read(column.array))
    # Importing Polars takes as long as grading a thousand small results.
    from sqlassay_server.matching.large_cells import SeriesCells
    from sqlassay_server.matching.spilled_vectors import SpilledCells

    if not spill:
        return lambda column, read: SeriesCells(column.kind, read(column.array))

    def spilled(column: KeyedColumn, read: Values) -> Cells:
        pieces = partial(_pieces, column.table, column.index, read)
        return SpilledCells(column.kind, pieces, column.table.row_count, spill.new_shelf)

    return spilled


def _pieces(table: Table, index: int, read: Values) -> Iterator[pa.ChunkedArray[Any]]:
    return (read(widened(piece)) for piece in rows.pieces(table, index))


def widened(array: pa.ChunkedArray[Any]) -> pa.ChunkedArray[Any]:
    """A float32 stands for its shortest decimal: 100.35, not 100.3499984741211."""
    if pa.types.is_float32(array.type):
        return array.cast(pa.string()).cast(pa.float64())
    return array
