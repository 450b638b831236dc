"""The rows of a file in any format."""

from collections.abc import Iterator

from sqlassay_server.formats.columns import Columns, MissingColumns
from sqlassay_server.formats.delimited import read_delimited
from sqlassay_server.formats.documents import records_in
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.rows import Row, rows_of_records, within_limits


def read_rows(source: InputFile, columns: Columns, document: object) -> Iterator[Row]:
    """Where some sheet, list or header has SQL, that is the one meant."""
    try:
        yield from _rows(source, columns, document)
    except MissingColumns:
        columns.do_without_sql()
        yield from _rows(source, columns, document)


def _rows(source: InputFile, columns: Columns, document: object) -> Iterator[Row]:
    if source.format == "xlsx":
        # Only now, since the libraries are slow to load.
        from sqlassay_server.formats.workbook import read_workbook

        rows = read_workbook(source, columns)
    elif source.format in ("csv", "tsv", "lines"):
        rows = read_delimited(source, columns)
    else:
        rows = rows_of_records(records_in(document, columns, source), columns)
    return within_limits(rows, source)
