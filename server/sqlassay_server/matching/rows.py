"""A result's rows, whether they are in memory or spilled."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from sqlassay_server.model.table import Table

PIECE_ROWS = 1 << 18


def pieces(table: Table, index: int) -> Iterator[pa.ChunkedArray[Any]]:
    """All the values of a column that were read, a bounded number at a time."""
    left = table.row_count
    for array in table.whole.column(index) if table.whole else table.data.column(index).chunks:
        for start in range(0, min(left, len(array)), PIECE_ROWS):
            yield pa.chunked_array([array.slice(start, min(PIECE_ROWS, left - start))])
        if (left := left - len(array)) <= 0:
            return


def values_at(
    table: Table, index: int, places: Sequence[int | None], shorten: Callable[[Any], Any]
) -> Any:
    """Of a spilled result. `shorten` sees them piece by piece, so that huge ones never pile up."""
    wanted = sorted({place for place in places if place is not None}, reverse=True)
    order = {place: rank for rank, place in enumerate(reversed(wanted))}
    found, start = [], 0
    for piece in pieces(table, index):
        here, end = [], start + len(piece)
        while wanted and wanted[-1] < end:
            here.append(wanted.pop() - start)
        found += shorten(piece.take(pa.array(here, pa.int64()))).chunks
        start = end
        if not wanted:
            break
    ranks = pa.array([None if place is None else order[place] for place in places], pa.int64())
    return pa.chunked_array(found, table.data.column(index).type).take(ranks)


def first_rows(table: Table, count: int) -> Table:
    if table.whole and count > table.data.num_rows:
        return replace(table, spill=replace(table.whole, row_count=count))
    return replace(table, data=table.data.slice(0, count))


def have_identical_rows(one: Table, other: Table) -> bool:
    """Whether both are wholly in memory, with the same values in the same types and order."""
    if one.truncated or other.truncated:
        return False
    kinds = [[column.kind for column in table.columns] for table in (one, other)]
    return one is other or (kinds[0] == kinds[1] and bool(one.data.equals(other.data)))
