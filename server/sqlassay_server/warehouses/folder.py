"""A folder of Parquet or CSV files, as views in a DuckDB that may open no other file."""

import re
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from adbc_driver_manager import AdbcConnection, AdbcDatabase

from sqlassay_server.model.errors import AssayError, DatabaseUnreachable
from sqlassay_server.sql.text.names import quoted, sql_string
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.duckdb import (
    DuckDbWarehouse,
    Version,
    locked_down,
    new_database,
    tidy_message,
    version_of,
)
from sqlassay_server.warehouses.folder_csv import csv_source
from sqlassay_server.warehouses.folder_tables import FolderTable, find_tables
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline

# The Parquet reader's words for a page that it cannot decode. They name no file.
_DAMAGED = ("Invalid Error: TProtocol", "Invalid Error: don't know what type")
# The CSV reader's own advice is about options that cannot be set here.
_PLAINER = {
    r'.*when sniffing file "(.*?)"\. .*': r"\1 has a row with more or fewer fields than its first "
    "line, a stray quote, or line ends of two kinds",
    r".*not utf-8 encoded.* file = (.*?) delimiter = .*": r"\1 is not UTF-8",
}


class FolderWarehouse(DuckDbWarehouse):
    def warnings(self) -> list[str]:
        return self._left_out

    def _present_versions(self) -> dict[Path, Version]:
        return {file: version_of(file) for file in self._versions}

    def _read(
        self, connection: AdbcConnection, statement: str, collector: Collector, deadline: Deadline
    ) -> None:
        # DuckDB would let COPY write to any file that it may read, but binds none in a subquery.
        adbc.rows_of(connection, f"DESCRIBE FROM ({statement}\n)")
        super()._read(connection, statement, collector, deadline)

    def _explained(self, message: str, deadline: Deadline) -> AssayError:
        names_a_file = any(str(file) in message for file in self._versions)
        is_damaged = message.startswith(_DAMAGED) or (names_a_file and "Permission" not in message)
        if is_damaged or self._present_versions() != self._versions:
            self.close()
            return self._unreadable(message)
        return super()._explained(message, deadline)

    def _load(self) -> AdbcDatabase:
        try:
            tables, self._left_out = find_tables(self._path)
            self._versions = {file: version_of(file) for table in tables for file in table.files}
            statements = [
                *(f"CREATE VIEW {quoted(table.name)} AS FROM {_reader(table)}" for table in tables),
                # It would read `moment::date` from a CSV file's text, whatever the time zone.
                "SET GLOBAL disabled_optimizers = 'type_pushdown'",
                f"SET GLOBAL allowed_paths = {_list(self._versions)}",
            ]
            return locked_down(new_database(), self.time_zone, statements)
        except adbc.DRIVER_ERRORS as error:
            raise self._unreadable(tidy_message(error)) from error

    def _unreadable(self, message: str) -> DatabaseUnreachable:
        for words, cause in _PLAINER.items():
            message = re.sub(words, cause, message)
        return DatabaseUnreachable(
            f"Cannot read a file in {self._path}: {message[:400].rstrip('.')}. "
            "Repair the file, or move it out of the folder."
        )


def _reader(table: FolderTable) -> str:
    by_name = f"union_by_name = {len(table.files) > 1}"
    partitions = f"hive_partitioning = {table.is_partitioned}"
    if table.is_parquet:
        return f"read_parquet({_list(table.files)}, {by_name}, {partitions})"
    files, options = csv_source(table)
    source = f"{_list(files)}, {by_name}, {options}"
    types = _csv_types(source, tuple(map(version_of, table.files)))
    return f"read_csv({source}, {partitions}, types = {types})"


@lru_cache(maxsize=1024)
def _csv_types(source: str, _versions: object) -> str:
    """From every row: with types guessed from a sample, a later 1.5 is read as the integer 2."""
    with closing(new_database()) as database, closing(AdbcConnection(database)) as connection:
        whole = f"DESCRIBE FROM read_csv({source}, hive_partitioning = false, sample_size = -1)"
        columns = adbc.rows_of(connection, whole)
    pairs = (
        f"{sql_string(each['column_name'])}: {sql_string(each['column_type'])}" for each in columns
    )
    return "{" + ", ".join(pairs) + "}"


def _list(paths: Iterable[Path]) -> str:
    return f"[{', '.join(map(sql_string, paths))}]"
