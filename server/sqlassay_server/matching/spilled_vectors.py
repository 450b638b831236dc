"""Vectors that stream through memory a chunk at a time, for results that were spilled."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl
import pyarrow as pa

from sqlassay_server.matching import chunks, large_closeness, spilled_pairs
from sqlassay_server.matching.chunks import Buckets, Chunks, NewShelf
from sqlassay_server.matching.closeness import NumberPair
from sqlassay_server.matching.equality import SPELLS_OTHER_KINDS, Number, Rule
from sqlassay_server.matching.large_cells import SeriesCells
from sqlassay_server.matching.large_vectors import SeriesVector, lowest_distinct
from sqlassay_server.matching.vectors import Pairs, Vector
from sqlassay_server.model.policy import Precision
from sqlassay_server.model.table import Kind

# Each vector that is being read holds a chunk in memory.
_JOINED_AT_ONCE = 12


@dataclass(eq=False)
class SpilledVector:
    items: Chunks
    new_shelf: NewShelf
    # Whether the items are known to be 0, 1, 2 and so on.
    counts_up: bool = False
    _bag: tuple[int, int] | None = None
    _members: tuple[int, int] | None = None

    def __len__(self) -> int:
        return self.items.length

    def head(self, count: int) -> list[int]:
        found: list[int] = []
        for chunk in self.items:
            found += chunk.head(count - len(found)).to_list()
            if len(found) == count:
                break
        return found

    def take(self, places: SpilledVector) -> SpilledVector:
        if self.counts_up or not places:
            return places
        if places.counts_up and len(places) == len(self):
            return self
        if places.is_sorted():
            return self._stored(self._at(places.items))
        asked = Buckets.by_range("item", len(self), self.new_shelf).filled(places.items.numbered())
        answers = Buckets.by_range("place", len(places), self.new_shelf)
        values = self._at(bucket["item"].sort() for bucket in asked)
        for bucket, found in zip(asked, values, strict=True):
            answers.add(bucket.sort("item").with_columns(item=found))
        return self._stored(bucket.sort("place")["item"] for bucket in answers)

    def places(self) -> SpilledVector:
        return SpilledVector(chunks.counting(len(self)), self.new_shelf, counts_up=True)

    def first_places(self) -> SpilledVector:
        if self.members()[0] == len(self):
            return self.places()
        firsts = Buckets.by_range("place", len(self), self.new_shelf)
        for bucket in self._by_key(map(_first_of_each, self.items.numbered())):
            firsts.add(_first_of_each(bucket).select("place"))
        return self._stored(bucket["place"].sort() for bucket in firsts)

    def places_of(self, keys: list[int]) -> SpilledVector:
        wanted = pl.col("item").is_in(pl.Series(keys, dtype=pl.UInt64).implode())
        return self._stored(rows.filter(wanted)["place"] for rows in self.items.numbered())

    def is_sorted(self) -> bool:
        last = 0
        for chunk in () if self.counts_up else self.items:
            if chunk[0] < last or not chunk.is_sorted():
                return False
            last = chunk[-1]
        return True

    def equals(self, other: SpilledVector) -> bool:
        return len(self) == len(other) and all(map(pl.Series.equals, self.items, other.items))

    def bag(self) -> Hashable:
        self._bag = self._bag or _bag_of(self.items)
        return self._bag

    def members(self) -> tuple[int, int]:
        if not self._members:
            buckets = self._by_key(chunk.unique().to_frame("item") for chunk in self.items)
            self._members = _bag_of(bucket["item"].unique() for bucket in buckets)
        return self._members

    def sketch(self) -> frozenset[int]:
        return lowest_distinct(self.items)

    def joined(self, *others: SpilledVector) -> SpilledVector:
        joined = self
        for start in range(0, len(others), _JOINED_AT_ONCE):
            joined = joined._combined(SeriesVector.joined, others[start : start + _JOINED_AT_ONCE])
        return joined

    def added(self, other: SpilledVector) -> SpilledVector:
        return self._combined(SeriesVector.added, [other])

    def pair(self, other: SpilledVector) -> Pairs:
        if self.equals(other):
            return Pairs(self.places(), self.places(), self._stored(()), self._stored(()))
        lists = spilled_pairs.pair(self.items, other.items, self.new_shelf)
        return Pairs(*(SpilledVector(places, self.new_shelf) for places in lists))

    def _by_key(self, frames: Iterable[pl.DataFrame]) -> Buckets:
        """No frame repeats a key, or one key could fill a bucket."""
        return Buckets.by_hash("item", len(self), self.new_shelf).filled(frames)

    def _at(self, ascending: Iterable[pl.Series]) -> Iterator[pl.Series]:
        """The items at each series of places, in one pass."""
        source, start = iter(self.items), 0
        chunk = next(source)
        for places in ascending:
            found = pl.Series(dtype=pl.UInt64)
            while len(found) < len(places):
                rest = places.slice(len(found))
                if here := rest.search_sorted(start + len(chunk)):
                    found.append(chunk.gather(rest.head(here) - start))
                else:
                    start, chunk = start + len(chunk), next(source)
            yield found

    def _combined(
        self, combine: Callable[..., SeriesVector], others: Iterable[SpilledVector]
    ) -> SpilledVector:
        abreast = zip(self.items, *(other.items for other in others), strict=True)
        return self._stored(combine(*map(SeriesVector, parts)).items for parts in abreast)

    def _stored(self, parts: Iterable[pl.Series]) -> SpilledVector:
        return SpilledVector(chunks.stored(parts, self.new_shelf), self.new_shelf)


class SpilledCells:
    """A value's key depends on nothing else in its column, so each piece is keyed by itself."""

    def __init__(
        self,
        kind: Kind,
        pieces: Callable[[], Iterator[pa.ChunkedArray[Any]]],
        length: int,
        new_shelf: NewShelf,
    ) -> None:
        self._kind, self._pieces, self._length, self._new_shelf = kind, pieces, length, new_shelf

    def keys(self, rule: Rule, precision: Precision) -> Vector:
        def parts() -> Iterator[pl.Series]:
            return (cells.keys(rule, precision).items for cells in self._cells())

        # Rounding and parsing take longer than storing their keys does. Plain hashing does not.
        if rule is Rule.ROUNDED or (self._kind in SPELLS_OTHER_KINDS and rule is not Rule.VERBATIM):
            return SpilledVector(chunks.stored(parts(), self._new_shelf), self._new_shelf)
        return SpilledVector(Chunks(self._length, lambda: chunks.evened(parts())), self._new_shelf)

    def whole_places(self) -> Vector:
        pile, start = chunks.Pile(self._new_shelf), 0
        for piece in self._pieces():
            pile.add(SeriesCells(self._kind, piece).whole_places().items + start)
            start += len(piece)
        return SpilledVector(pile.chunks(), self._new_shelf)

    def close_pair(
        self,
        other: SpilledCells,
        rows: tuple[SpilledVector, SpilledVector],
        noise: float,
        *,
        as_sets: bool,
    ) -> NumberPair | None:
        sides = partial(self._entries, rows[0]), partial(other._entries, rows[1])
        return large_closeness.close_pair(sides, noise, as_sets=as_sets, new_shelf=self._new_shelf)

    def extremes(self) -> list[Number] | None:
        found: list[Any] = []
        for cells in self._cells():
            if (extremes := cells.extremes()) is None:
                return None
            found += extremes
        return [min(found), max(found)] if found else []

    def _entries(self, keys: SpilledVector) -> Iterator[pl.DataFrame]:
        bits = (cells.doubles().reinterpret(dtype=pl.UInt64) for cells in self._cells())
        for some_keys, some_bits in zip(keys.items, chunks.evened(bits), strict=True):
            yield large_closeness.entries(some_keys, some_bits.reinterpret(dtype=pl.Float64))

    def _cells(self) -> Iterator[SeriesCells]:
        return (SeriesCells(self._kind, piece) for piece in self._pieces())


def _first_of_each(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.col("item").is_first_distinct())


def _bag_of(parts: Iterable[pl.Series]) -> tuple[int, int]:
    count = total = 0
    for part in parts:
        count, total = count + len(part), total + int(part.sum())
    return count, total % 2**64
