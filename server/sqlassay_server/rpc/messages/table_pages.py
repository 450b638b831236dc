"""Pages of result tables, as Arrow IPC."""

from __future__ import annotations

from array import array
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

from sqlassay.v1 import common_pb2, results_pb2
from sqlassay_server.model.comparison import Comparison, Side
from sqlassay_server.model.packed import to_ipc
from sqlassay_server.model.table import Table
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.messages.row_key import row_key

if TYPE_CHECKING:
    import pyarrow as pa

_PAGE_BYTES = 2_000_000
_LONGEST_CELL = 2_000
# About as many rows as a client shows without scrolling.
_FIRST_ROWS = 10


def preview_page(table: Table) -> common_pb2.TablePage:
    import pyarrow as pa

    side = Side(table.columns, table.data.num_rows, table.truncated, table.seconds)
    rows = pa.table(list(map(table.to_show, table.data.columns)), table.data.column_names)
    return _table_page(side, _fitting(_with_short_cells(rows)))


def comparison_page(comparison: Comparison, start: int, size: int) -> results_pb2.Comparison:
    summary, kept = comparison.summary, comparison.rows
    order, differing_columns = _order_to_show(kept)
    rows = _fitting(_rows_at(kept, order[start : start + size]))
    end = start + rows.num_rows
    pairs = rows.select(["generated_row", "expected_row", "differing_columns"])
    return message_of(
        results_pb2.Comparison,
        summary,
        generated=_side_page(summary.generated, rows, "g"),
        expected=_side_page(summary.expected, rows, "e"),
        generated_error=summary.generated.error,
        expected_error=summary.expected.error,
        columns=_column_pairs(comparison, differing_columns),
        rows=[
            results_pb2.RowPair(generated=generated, expected=expected, differing_columns=differing)
            for generated, expected, differing in zip(*pairs.to_pydict().values(), strict=True)
        ],
        kept_rows=comparison.rows.num_rows,
        next_page_token=str(end) if end < comparison.rows.num_rows else "",
    )


def _order_to_show(rows: pa.Table) -> tuple[list[int], set[int]]:
    """The places of the kept rows, and the expected columns in which any of them differs.

    The first page must show every kind of difference, however many rows have only one of them.
    """
    import pyarrow.compute as pc

    missing, extra = (
        pc.indices_nonzero(rows[f"{lacking}_row"].combine_chunks().is_null()).to_pylist()
        for lacking in ("generated", "expected")
    )
    lists = rows["differing_columns"].combine_chunks()
    columns: list[Any] = pc.list_flatten(lists).to_pylist()
    places: list[Any] = pc.list_parent_indices(lists).to_pylist()
    first_places = dict(zip(reversed(columns), reversed(places), strict=True))
    changed = list(dict.fromkeys(places))
    alone = [place for place in chain(*zip_longest(missing, extra)) if place is not None]
    novel = sorted(set(first_places.values()).difference(changed[:_FIRST_ROWS]))
    if len(changed) > _FIRST_ROWS:
        novel += alone[:2]
    order = dict.fromkeys([*changed[:1], *novel, *changed, *alone, *range(rows.num_rows)])
    return list(order), set(first_places)


def _rows_at(rows: pa.Table, places: list[int]) -> pa.Table:
    import pyarrow as pa

    # `pa.array` would import pandas, where that is installed, and hold up the first page.
    buffers: list[Any] = [None, pa.py_buffer(array("q", places))]
    return rows.take(pa.Array.from_buffers(pa.int64(), len(places), buffers))


def _column_pairs(comparison: Comparison, differing: set[int]) -> list[results_pb2.ColumnPair]:
    summary = comparison.summary
    pairing = summary.pairing or (None,) * len(summary.expected.columns)
    extra = (index for index in range(len(summary.generated.columns)) if index not in pairing)
    missing = {e for e, g in enumerate(pairing) if g is None and summary.generated.columns}
    key = row_key(comparison, "expected" if pairing else "generated", differing | missing)
    return [
        *(
            results_pb2.ColumnPair(generated=g, expected=e, key=e in key, differs=e in differing)
            for e, g in enumerate(pairing)
        ),
        *(results_pb2.ColumnPair(generated=g, key=not pairing and g in key) for g in extra),
    ]


def _side_page(side: Side, rows: pa.Table, prefix: str) -> common_pb2.TablePage | None:
    if not side.columns:
        return None
    return _table_page(side, rows.select([f"{prefix}{at}" for at in range(len(side.columns))]))


def _table_page(side: Side, rows: pa.Table) -> common_pb2.TablePage:
    ipc = to_ipc(rows.rename_columns([f"c{at}" for at in range(len(side.columns))]))
    return message_of(common_pb2.TablePage, side, arrow_ipc=ipc)


def _fitting(rows: pa.Table) -> pa.Table:
    while rows.nbytes > _PAGE_BYTES and rows.num_rows > 1:
        rows = rows.slice(0, rows.num_rows // 2)
    return rows


def _with_short_cells(rows: pa.Table) -> pa.Table:
    if rows.nbytes <= _PAGE_BYTES:
        return rows
    import pyarrow as pa

    def short(value: object) -> object:
        if isinstance(value, str) and len(value) > _LONGEST_CELL:
            return value[:_LONGEST_CELL] + "…"
        return value[:_LONGEST_CELL] if isinstance(value, bytes) else value

    for at, column in enumerate(rows.columns):
        if column.nbytes > _LONGEST_CELL and (
            "string" in str(column.type) or "binary" in str(column.type)
        ):
            cells = pa.array(map(short, column.to_pylist()), column.type)
            rows = rows.set_column(at, rows.field(at), cells)
    return rows
