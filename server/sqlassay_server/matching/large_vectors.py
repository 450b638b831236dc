"""Vectors as Polars series of UInt64, whose arithmetic wraps around."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import polars as pl

from sqlassay_server.matching.vectors import SKETCH_SIZE, Pairs

_SKETCHED_FIRST = 16 * SKETCH_SIZE


@dataclass(slots=True, eq=False)
class SeriesVector:
    items: pl.Series

    def __len__(self) -> int:
        return len(self.items)

    def head(self, count: int) -> list[int]:
        return self.items.head(count).to_list()

    def take(self, places: SeriesVector) -> SeriesVector:
        return SeriesVector(self.items.gather(places.items))

    def places(self) -> SeriesVector:
        return SeriesVector(pl.int_range(len(self), dtype=pl.UInt64, eager=True))

    def first_places(self) -> SeriesVector:
        if self.items.n_unique() == len(self):
            return self.places()
        return as_places(self.items.is_first_distinct().arg_true())

    def places_of(self, keys: list[int]) -> SeriesVector:
        return as_places(self.items.is_in(pl.Series(keys, dtype=pl.UInt64).implode()).arg_true())

    def is_sorted(self) -> bool:
        return self.items.is_sorted()

    def equals(self, other: SeriesVector) -> bool:
        return self.items.equals(other.items)

    def bag(self) -> Hashable:
        return len(self), self.items.sum()

    def members(self) -> Hashable:
        return SeriesVector(self.items.unique()).bag()

    def sketch(self) -> frozenset[int]:
        return lowest_distinct([self.items.head(_SKETCHED_FIRST), self.items])

    def joined(self, *others: SeriesVector) -> SeriesVector:
        return SeriesVector(row_hashes([vector.items for vector in (self, *others)]))

    def added(self, other: SeriesVector) -> SeriesVector:
        return SeriesVector(self.items + other.items)

    def pair(self, other: SeriesVector) -> Pairs:
        if self.equals(other):
            places, nothing = self.places(), SeriesVector(self.items.clear())
            return Pairs(places, places, nothing, nothing)
        partners = partners_of(self.items, other.items)
        paired = partners.drop_nulls()
        unpaired = pl.repeat(True, len(other), eager=True).scatter(paired, False)
        return Pairs(
            as_places(partners.is_not_null().arg_true()),
            as_places(paired),
            as_places(partners.is_null().arg_true()),
            as_places(unpaired.arg_true()),
        )


def as_places(indexes: pl.Series) -> SeriesVector:
    return SeriesVector(indexes.cast(pl.UInt64))


def row_hashes(columns: Sequence[pl.Series], *, hash_first: bool = False) -> pl.Series:
    """Of columns of keys, or with `hash_first` of values."""
    frame = pl.LazyFrame({str(place): column for place, column in enumerate(columns)})
    keys = (pl.nth(n).hash() if hash_first else pl.nth(n) for n in range(len(columns)))
    total = pl.sum_horizontal(each * _weight(place) for place, each in enumerate(keys))
    # Without the new hash, the sum over rows would be blind to which values share a row.
    return in_blocks(frame.select(total.hash()))


def in_blocks(column: pl.LazyFrame) -> pl.Series:
    """This engine takes a block through every step while it is in the processor's cache."""
    return column.collect(engine="streaming").to_series().rechunk()


def lowest_distinct(parts: Iterable[pl.Series]) -> frozenset[int]:
    lowest = pl.Series(dtype=pl.UInt64)
    for part in parts:
        rivals = part.filter(part < lowest.max()) if len(lowest) == SKETCH_SIZE else part
        lowest = lowest.append(rivals).unique().bottom_k(SKETCH_SIZE)
    return frozenset(lowest.to_list())


@cache
def _weight(place: int) -> pl.Expr:
    """Odd, so that no bit of a key is lost. Powers of one number could be made to cancel out."""
    return pl.lit(Random(place).getrandbits(64) | 1, dtype=pl.UInt64)


def partners_of(left: pl.Series, right: pl.Series) -> pl.Series:
    """For each left key, the place of its partner, or null. Sorting is faster than a join here."""
    partners = pl.repeat(None, len(left), dtype=pl.get_index_type(), eager=True)
    if left.is_empty() or right.is_empty():
        return partners
    (left_places, left), (right_places, right) = _sorted(left), _sorted(right)
    if left.equals(right):
        return partners.scatter(left_places, right_places)
    earlier = pl.int_range(len(left), eager=True) - _start_of(left, left)
    wanted = _start_of(left, right) + earlier
    nearest = wanted.clip(upper_bound=len(right) - 1)
    found = (wanted == nearest) & (right.gather(nearest) == left)
    return partners.scatter(left_places.filter(found), right_places.gather(nearest).filter(found))


def _sorted(keys: pl.Series) -> list[pl.Series]:
    return keys.to_frame("key").with_row_index().sort("key", maintain_order=True).get_columns()


def _start_of(keys: pl.Series, among: pl.Series) -> pl.Series:
    return among.search_sorted(keys, side="left")
