"""Which columns tell a comparison's rows apart, so that a client can keep them in view."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from sqlassay_server.model.comparison import Comparison, SideName
from sqlassay_server.model.table import Kind

_WIDEST_KEY = 4
_MOST_SINGLE_KEYS = 12
# The key only guides the eye, and it is sought again for each page.
_ROWS_READ = 1_000
_NO_LABELS = (Kind.NUMBER, Kind.NESTED, Kind.NULL)


def row_key(comparison: Comparison, side: SideName, unsteady: Collection[int]) -> tuple[int, ...]:
    """Columns of one side. The `unsteady` ones, which differ or are missing, are a last resort."""
    import pyarrow as pa

    columns, rows = getattr(comparison.summary, side).columns, comparison.rows.slice(0, _ROWS_READ)
    labels = [at for at, column in enumerate(columns) if column.kind not in _NO_LABELS]
    places = rows[f"{side}_row"]
    count = len(places) - places.null_count

    def values(at: int) -> Any:
        return rows[f"{side[0]}{at}"]

    def is_whole(at: int) -> bool:
        kind = values(at).type
        return pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and not kind.scale)

    @cache
    def codes(at: int) -> Any:
        present = values(at).filter(places.is_valid()).combine_chunks()
        return present.dictionary_encode().indices.to_pylist()

    # A fraction is a measure, and so is a whole number that has no other row to tell its own from.
    usable = [at for at in range(len(columns)) if at in labels or (count > 1 and is_whole(at))]
    steady = [at for at in usable if at not in unsteady]
    for key in dict.fromkeys([*_candidates(steady, labels), *_candidates(labels, labels)]):
        if len(key) < len(columns) and len(set(zip(*map(codes, key), strict=True))) == count > 0:
            return key
    return ()


def _candidates(usable: list[int], labels: list[int]) -> Iterator[tuple[int, ...]]:
    """What a query is likely grouped by: its leading columns, its labels, or any one column."""
    names = [at for at in usable if at in labels]
    widths = range(1, _WIDEST_KEY + 1)
    yield from (tuple(range(n)) for n in widths if usable[:n] == list(range(n)))
    yield from (tuple(names[:n]) for n in widths if n <= len(names))
    yield from ((at,) for at in (*names[:_MOST_SINGLE_KEYS], *usable[:_MOST_SINGLE_KEYS]))
