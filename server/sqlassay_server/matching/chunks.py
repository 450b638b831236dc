"""Series too long for memory: kept on a shelf in chunks, and regrouped there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from sqlassay_server.model.table import Shelf

CHUNK_ROWS = 1 << 18
# About how many rows a bucket gets. Each is worked on in memory.
BUCKET_ROWS = 1 << 19

NewShelf = Callable[[], Shelf]


@dataclass(frozen=True, slots=True)
class Chunks:
    """UInt64 that can be read again and again. All chunks but the last have CHUNK_ROWS."""

    length: int
    read: Callable[[], Iterator[pl.Series]]

    def __iter__(self) -> Iterator[pl.Series]:
        return self.read()

    def numbered(self) -> Iterator[pl.DataFrame]:
        """With the columns `item` and `place`."""
        for items, places in zip(self, counting(self.length), strict=True):
            yield pl.DataFrame({"item": items, "place": places})


def counting(length: int) -> Chunks:
    def read() -> Iterator[pl.Series]:
        for start in range(0, length, CHUNK_ROWS):
            yield pl.int_range(start, min(start + CHUNK_ROWS, length), dtype=pl.UInt64, eager=True)

    return Chunks(length, read)


def evened(parts: Iterable[pl.Series]) -> Iterator[pl.Series]:
    """The same items, in chunks of the usual length."""
    waiting = pl.Series(dtype=pl.UInt64)
    for part in parts:
        waiting.append(part)
        while len(waiting) >= CHUNK_ROWS:
            yield waiting.head(CHUNK_ROWS).rechunk()
            waiting = waiting.slice(CHUNK_ROWS)
    if len(waiting):
        yield waiting.rechunk()


def stored(parts: Iterable[pl.Series], new_shelf: NewShelf) -> Chunks:
    pile = Pile(new_shelf)
    for part in parts:
        pile.add(part)
    return pile.chunks()


class Pile:
    """Collects a series part by part. One that fits in a chunk never reaches a shelf."""

    def __init__(self, new_shelf: NewShelf) -> None:
        self._new_shelf = new_shelf
        self._shelved: list[tuple[Shelf, int]] = []
        self._rest = pl.Series(dtype=pl.UInt64)
        self._length = 0

    def add(self, part: pl.Series) -> None:
        self._length += len(part)
        self._rest.append(part)
        if len(self._rest) > CHUNK_ROWS:
            self._shelve()

    def chunks(self) -> Chunks:
        if self._shelved and len(self._rest):
            self._shelve()
        return Chunks(self._length, lambda: evened(self._parts()))

    def _shelve(self) -> None:
        shelf = self._shelved[0][0] if self._shelved else self._new_shelf()
        self._shelved.append((shelf, shelf.put(self._rest.to_frame().to_arrow())))
        self._rest = pl.Series(dtype=pl.UInt64)

    def _parts(self) -> Iterator[pl.Series]:
        for shelf, ticket in self._shelved:
            yield pl.Series(shelf.get(ticket).column(0))
        yield self._rest


class Buckets:
    """Rows dealt out by one column. Each bucket keeps them in the order in which they came."""

    def __init__(self, count: int, number: pl.Expr, new_shelf: NewShelf) -> None:
        self._number = number.alias("bucket")
        self._shelf = new_shelf()
        self._tickets: list[list[int]] = [[] for _ in range(count)]
        self._waiting: list[pl.DataFrame] = []
        self.sizes = [0] * count

    @classmethod
    def by_hash(cls, column: str, rows: int, new_shelf: NewShelf) -> Buckets:
        count = rows // BUCKET_ROWS + 1
        return cls(count, pl.col(column).hash() % count, new_shelf)

    @classmethod
    def by_range(cls, column: str, end: int, new_shelf: NewShelf) -> Buckets:
        return cls(end // BUCKET_ROWS + 1, pl.col(column) // BUCKET_ROWS, new_shelf)

    def add(self, rows: pl.DataFrame) -> None:
        self._waiting.append(rows)
        # Many small parts would cost more than their rows do.
        if sum(map(len, self._waiting)) >= 2 * BUCKET_ROWS:
            self._deal()

    def filled(self, frames: Iterable[pl.DataFrame]) -> Buckets:
        for rows in frames:
            self.add(rows)
        self._deal()
        return self

    def parts(self, bucket: int) -> Iterator[pl.DataFrame]:
        self._deal()
        return (pl.DataFrame(self._shelf.get(ticket)) for ticket in self._tickets[bucket])

    def __iter__(self) -> Iterator[pl.DataFrame]:
        """Each bucket that has rows, whole."""
        for bucket in range(len(self.sizes)):
            if parts := list(self.parts(bucket)):
                yield pl.concat(parts, rechunk=True)

    def _deal(self) -> None:
        if not self._waiting:
            return
        rows, self._waiting = pl.concat(self._waiting).with_columns(self._number), []
        for (bucket,), part in rows.partition_by("bucket", include_key=False, as_dict=True).items():
            self._tickets[bucket].append(self._shelf.put(part.to_arrow()))
            self.sizes[bucket] += len(part)
