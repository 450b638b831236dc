"""Vectors as Python lists. Most results are a few rows, fewer than pay for one call to Polars."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from sqlassay_server.matching import closeness, equality
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.vectors import SKETCH_SIZE, Pairs, Vector
from sqlassay_server.model.policy import Precision
from sqlassay_server.model.table import Kind

_NULL_KEY = hash("null")


@dataclass(slots=True)
class ListVector:
    items: list[int]

    def __len__(self) -> int:
        return len(self.items)

    def head(self, count: int) -> list[int]:
        return self.items[:count]

    def take(self, places: ListVector) -> ListVector:
        return ListVector([self.items[place] for place in places.items])

    def places(self) -> ListVector:
        return ListVector(list(range(len(self.items))))

    def first_places(self) -> ListVector:
        firsts: dict[int, int] = {}
        for place, item in enumerate(self.items):
            firsts.setdefault(item, place)
        return ListVector(list(firsts.values()))

    def places_of(self, keys: list[int]) -> ListVector:
        wanted = set(keys)
        return ListVector([place for place, item in enumerate(self.items) if item in wanted])

    def is_sorted(self) -> bool:
        return self.items == sorted(self.items)

    def equals(self, other: ListVector) -> bool:
        return self.items == other.items

    def bag(self) -> Hashable:
        # Not a sum: the hash of a tuple is close to linear in its parts.
        return tuple(sorted(self.items))

    def members(self) -> Hashable:
        return frozenset(self.items)

    def sketch(self) -> frozenset[int]:
        return frozenset(sorted(set(self.items))[:SKETCH_SIZE])

    def joined(self, *others: ListVector) -> ListVector:
        rows = zip(self.items, *(other.items for other in others), strict=True)
        return ListVector(list(map(hash, rows)))

    def added(self, other: ListVector) -> ListVector:
        return ListVector(list(map(sum, zip(self.items, other.items, strict=True))))

    def pair(self, other: ListVector) -> Pairs:
        waiting: dict[int, list[int]] = {}
        for place in reversed(range(len(other))):
            waiting.setdefault(other.items[place], []).append(place)
        left, right, left_over = [], [], []
        for place, item in enumerate(self.items):
            if partners := waiting.get(item):
                left.append(place)
                right.append(partners.pop())
            else:
                left_over.append(place)
        right_over = sorted(place for places in waiting.values() for place in places)
        return Pairs(*map(ListVector, (left, right, left_over, right_over)))


class ListCells:
    def __init__(self, kind: Kind, array: pa.ChunkedArray[Any]) -> None:
        self._kind = kind
        self._values = python_values(array)

    def keys(self, rule: Rule, precision: Precision) -> Vector:
        read = self._reader(
            equality.own_rule(self._kind) if rule is Rule.APART else rule, precision
        )
        tag = self._kind.value if rule is Rule.APART else ""
        # Text is hashed with SipHash. A number's own hash would not do: -1 and -2 share one.
        # Two leading letters keep apart texts that are the same bytes at different widths.
        return ListVector(
            [
                _NULL_KEY if value is None else hash(f"{tag}: {read(value)}")
                for value in self._values
            ]
        )

    def whole_places(self) -> Vector:
        return ListVector(
            [
                place
                for place, value in enumerate(self._values)
                if value is not None and equality.is_whole(value)
            ]
        )

    def close_pair(
        self, other: ListCells, rows: tuple[ListVector, ListVector], noise: float, *, as_sets: bool
    ) -> closeness.NumberPair | None:
        expected, generated = (
            zip(keys.items, map(closeness.as_double, cells._values), strict=True)
            for keys, cells in zip(rows, (self, other), strict=True)
        )
        return closeness.widest(closeness.close_pairs(expected, generated, noise, as_sets=as_sets))

    def extremes(self) -> list[equality.Number] | None:
        return None

    def _reader(self, rule: Rule, precision: Precision) -> Callable[[Any], object]:
        if rule is Rule.ROUNDED:
            return lambda value: equality.rounded_number(value, precision)
        if rule is Rule.CONTENT:
            return equality.json_content
        if self._kind is Kind.NESTED and rule is not Rule.VERBATIM:
            read = _text_as_number if rule is Rule.NUMBER else _as_instant
            return lambda value: read(equality.json_as_text(value, rule))
        if rule is Rule.NUMBER:
            return _text_as_number if self._kind is Kind.TEXT else equality.exact_number
        if rule is Rule.INSTANT:
            return _as_instant
        return bytes.hex if self._kind is Kind.BYTES else str


def python_values(array: pa.ChunkedArray[Any]) -> list[Any]:
    """With dates and timestamps as nanoseconds since 1970, which `datetime` cannot hold."""
    if pa.types.is_timestamp(array.type):
        ticks, tick = array.cast(pa.int64()), equality.NANOSECONDS[array.type.unit]
        return [None if count is None else count * tick for count in ticks.to_pylist()]
    if pa.types.is_date32(array.type):
        days, day = array.cast(pa.int32()), equality.DAY_SECONDS * equality.NANOSECONDS["s"]
        return [None if count is None else count * day for count in days.to_pylist()]
    return array.to_pylist()


def _text_as_number(text: str) -> str:
    return equality.exact_number(text) if equality.is_plain_number(text) else f"text {text}"


def _as_instant(value: int | str) -> int | str:
    instant = equality.parse_instant(value) if isinstance(value, str) else value
    return f"text {value}" if instant is None else instant
