"""Tables as Arrow IPC, the form in which they leave a worker and rest in the store."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlassay_server.model.comparison import Comparison, ComparisonSummary, Side
from sqlassay_server.model.table import Table

if TYPE_CHECKING:
    import pyarrow as pa

_COMPRESS_FROM_BYTES = 16_384
_FIRST_ROWS_BYTES = 100_000


def to_ipc(table: pa.Table, *, compress: bool = False) -> bytes:
    import pyarrow as pa

    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd" if compress else None, use_threads=False)
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def from_ipc(ipc: bytes) -> pa.Table:
    import pyarrow as pa

    return pa.ipc.open_stream(ipc).read_all()


@dataclass(frozen=True, slots=True)
class PackedComparison:
    summary: ComparisonSummary
    ipc: bytes

    @classmethod
    def of(cls, comparison: Comparison) -> PackedComparison:
        rows = comparison.rows
        compress = rows.get_total_buffer_size() > _COMPRESS_FROM_BYTES
        return cls(comparison.summary, to_ipc(rows, compress=compress))

    def unpack(self) -> Comparison:
        return Comparison(self.summary, from_ipc(self.ipc))


@dataclass(frozen=True, slots=True)
class FirstRows:
    """As much of a result as a glance needs."""

    side: Side
    ipc: bytes

    @classmethod
    def of(cls, table: Table, most: int) -> FirstRows:
        import pyarrow as pa

        rows = table.data.slice(0, most)
        while rows.nbytes > _FIRST_ROWS_BYTES and rows.num_rows:
            rows = rows.slice(0, rows.num_rows // 2)
        shown = pa.table(list(map(table.to_show, rows.columns)), rows.column_names)
        return cls(Side(table.columns, table.row_count, table.is_cut, table.seconds), to_ipc(shown))
