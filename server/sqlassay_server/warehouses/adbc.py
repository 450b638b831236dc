"""What the engines with an ADBC driver share."""

import threading
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from typing import Any, Protocol

import pyarrow as pa
from adbc_driver_manager import AdbcConnection, AdbcDatabase, AdbcStatement, Error

# pyarrow's own reader drops the SQLSTATE of an error that comes after the first row.
from adbc_driver_manager._reader import AdbcRecordBatchReader

from sqlassay_server.warehouses.leaving import SECONDS_BETWEEN_CANCELS
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner
from sqlassay_server.warehouses.values.from_arrow import cleaner_for
from sqlassay_server.warehouses.warehouse import Deadline

DRIVER_ERRORS = (Error, OSError, pa.ArrowException)


class Cancellable(Protocol):
    def cancel(self) -> None: ...


@contextmanager
def statement_for(connection: AdbcConnection, sql: str) -> Iterator[AdbcStatement]:
    with closing(AdbcStatement(connection)) as statement:
        statement.set_sql_query(sql)
        yield statement


@contextmanager
def reader_of(statement: AdbcStatement) -> Iterator[pa.RecordBatchReader]:
    stream, _ = statement.execute_query()
    with closing(AdbcRecordBatchReader._import_from_c(stream.address)) as reader:
        yield reader


@contextmanager
def cancelled_at(deadline: Deadline, connection: Cancellable) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        done.wait(deadline.milliseconds_left() / 1000)
        # A cancel that comes as a statement starts is lost, so it is repeated.
        while not done.is_set():
            with suppress(Error):
                connection.cancel()
            done.wait(SECONDS_BETWEEN_CANCELS)

    watcher = threading.Thread(target=watch, name="query-deadline", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def run(connection: AdbcConnection, sql: str) -> None:
    with statement_for(connection, sql) as statement:
        statement.execute_update()


def run_anew(new_database: Callable[[], AdbcDatabase], sql: str) -> None:
    """Runs a statement on a connection of its own."""
    with closing(new_database()) as database, closing(AdbcConnection(database)) as connection:
        run(connection, sql)


def rows_of(connection: AdbcConnection, sql: str) -> list[dict[str, Any]]:
    with statement_for(connection, sql) as statement, reader_of(statement) as reader:
        return reader.read_all().to_pylist()


def reader_over(batches: Iterator[pa.RecordBatch], names: Sequence[str]) -> pa.RecordBatchReader:
    """For a client that yields batches, and may yield none for a result without rows."""
    first = list(islice(batches, 1))
    schema = first[0].schema if first else pa.schema([(name, pa.null()) for name in names])
    return pa.RecordBatchReader.from_batches(schema, chain(first, batches))


def collect_any(
    reader: pa.RecordBatchReader,
    collector: Collector,
    deadline: Deadline,
    json: Container[int] = (),
) -> None:
    """`json` has the places of text columns that hold JSON, where their fields do not say so."""
    cleaners = [cleaner_for(field, place in json) for place, field in enumerate(reader.schema)]
    collect(reader, reader.schema.names, cleaners, collector, deadline)


def collect(
    reader: pa.RecordBatchReader,
    names: Sequence[str],
    cleaners: Sequence[Cleaner],
    collector: Collector,
    deadline: Deadline,
) -> None:
    schema = reader.schema

    def clean(batches: list[pa.RecordBatch]) -> list[Clean]:
        return [how(raw) for how, raw in zip(cleaners, _columns(batches, schema), strict=True)]

    collector.start(names, clean, deadline)
    rows_left, bytes_left = collector.limits.max_rows, collector.limits.max_bytes
    for batch in _batches(reader):
        size = batch.nbytes
        if batch.num_rows > 0 and (batch.num_rows > rows_left or size > bytes_left):
            head = _head(batch, rows_left, bytes_left)
            collector.add(head, head.num_rows, min(head.nbytes, bytes_left))
            collector.is_cut = True
        elif deadline.has_passed():
            raise deadline.error()
        elif batch.num_rows:
            rows_left, bytes_left = rows_left - batch.num_rows, bytes_left - size
            collector.add(batch, batch.num_rows, size)
        if collector.is_cut:
            return


def _batches(reader: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    while True:
        try:
            yield reader.read_next_batch()
        except StopIteration:
            return


def _head(batch: pa.RecordBatch, rows: int, size: int) -> pa.RecordBatch:
    lengths = range(1, min(rows, batch.num_rows - 1) + 1)
    return batch.slice(0, bisect_right(lengths, size, key=lambda n: batch.slice(0, n).nbytes))


def _columns(batches: list[pa.RecordBatch], schema: pa.Schema) -> list[Array]:
    if not batches:
        return [pa.nulls(0, field.type) for field in schema]
    if len(batches) == 1:
        return list(batches[0].columns)
    return [pa.concat_arrays([batch.column(i) for batch in batches]) for i in range(len(schema))]
