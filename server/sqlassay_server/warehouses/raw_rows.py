"""Hands a Collector the rows of a client that yields them one by one, as the server's own bytes."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.column import Cleaner
from sqlassay_server.warehouses.warehouse import Deadline

RawRow = Sequence[bytes | None]

_BATCH_ROWS = 4096
_BATCH_BYTES = 2**20


def collect_raw(
    rows: Iterable[RawRow],
    names: Sequence[str],
    cleaners: Sequence[Cleaner],
    collector: Collector,
    deadline: Deadline,
) -> None:
    """Each cleaner is given its column as binary."""
    schema = pa.schema([(name, pa.binary()) for name in names])
    # One row more than is wanted shows the cut, and the next may be long in coming.
    groups = _grouped(rows, min(_BATCH_ROWS, collector.limits.max_rows + 1))
    columns = ([pa.array(cells, pa.binary()) for cells in zip(*g, strict=True)] for g in groups)
    batches = (pa.RecordBatch.from_arrays(arrays, schema=schema) for arrays in columns)
    reader = pa.RecordBatchReader.from_batches(schema, batches)
    adbc.collect(reader, names, cleaners, collector, deadline)


def _grouped(rows: Iterable[RawRow], most_rows: int) -> Iterator[list[RawRow]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += sum(map(len, filter(None, row)))
        if len(group) >= most_rows or size >= _BATCH_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
