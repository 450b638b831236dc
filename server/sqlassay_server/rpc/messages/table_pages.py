"""Pages of result tables, as Arrow IPC."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlassay.v1 import common_pb2, results_pb2
from sqlassay_server.model.comparison import Comparison, ComparisonSummary, Side
from sqlassay_server.model.packed import to_ipc
from sqlassay_server.model.table import Table
from sqlassay_server.rpc.messages.conversion import message_of

if TYPE_CHECKING:
    import pyarrow as pa

_PAGE_BYTES = 2_000_000
_LONGEST_CELL = 2_000


def preview_page(table: Table) -> common_pb2.TablePage:
    import pyarrow as pa

    side = Side(table.columns, table.data.num_rows, table.truncated, table.seconds)
    rows = pa.table(list(map(table.to_show, table.data.columns)), table.data.column_names)
    return _table_page(side, _fitting(_with_short_cells(rows)))


def comparison_page(comparison: Comparison, start: int, size: int) -> results_pb2.Comparison:
    summary = comparison.summary
    rows = _fitting(comparison.rows.slice(start, size))
    end = start + rows.num_rows
    pairs = rows.select(["generated_row", "expected_row", "differing_columns"])
    return message_of(
        results_pb2.Comparison,
        summary,
        generated=_side_page(summary.generated, rows, "g"),
        expected=_side_page(summary.expected, rows, "e"),
        generated_error=summary.generated.error,
        expected_error=summary.expected.error,
        columns=_column_pairs(summary),
        rows=[
            results_pb2.RowPair(generated=generated, expected=expected, differing_columns=differing)
            for generated, expected, differing in zip(*pairs.to_pydict().values(), strict=True)
        ],
        kept_rows=comparison.rows.num_rows,
        next_page_token=str(end) if end < comparison.rows.num_rows else "",
    )


def _column_pairs(summary: ComparisonSummary) -> list[results_pb2.ColumnPair]:
    pairing = summary.pairing or (None,) * len(summary.expected.columns)
    extra = (index for index in range(len(summary.generated.columns)) if index not in pairing)
    return [
        *(results_pb2.ColumnPair(generated=g, expected=e) for e, g in enumerate(pairing)),
        *(results_pb2.ColumnPair(generated=index) for index in extra),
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
