"""A short cut for the commonest match of large results: the same values in the same types.

Such columns need no common form to be compared in, and no keys kept for a search.
"""

from collections.abc import Sequence

import polars as pl
import pyarrow as pa

from sqlassay_server.matching import threads
from sqlassay_server.matching.columns import KeyedColumn, Link, RowKeys
from sqlassay_server.matching.large_vectors import SeriesVector, row_hashes
from sqlassay_server.model.table import Kind

# As text, these can spell one value in several ways.
_RESPELLED = (Kind.NUMBER, Kind.INSTANT)


def identical_rows(links: Sequence[Link]) -> RowKeys | None:
    """The keys of the rows, as the links' rules would tell them apart. None if it cannot help."""
    if not all(_are_alike(link.expected, link.generated) for link in links):
        return None
    # Doubles often differ by noise, and this shows it before any other work is wasted.
    doubles = (link for link in links if link.expected.is_double)
    if any(_sum_of_bits(link.expected) != _sum_of_bits(link.generated) for link in doubles):
        return None
    sides = [link.expected for link in links], [link.generated for link in links]
    return RowKeys(*threads.at_once(_row_keys, sides))


def _row_keys(columns: Sequence[KeyedColumn]) -> SeriesVector:
    return SeriesVector(row_hashes([pl.Series(each.array) for each in columns], hash_first=True))


def _sum_of_bits(column: KeyedColumn) -> object:
    return pl.Series(column.array).reinterpret(dtype=pl.UInt64).sum()


def _are_alike(one: KeyedColumn, other: KeyedColumn) -> bool:
    if one.table.whole or other.table.whole or len(one.array) != len(other.array):
        return False
    is_respelled = one.kind in _RESPELLED and pa.types.is_string(one.array.type)
    return (one.kind, one.array.type) == (other.kind, other.array.type) and not is_respelled
