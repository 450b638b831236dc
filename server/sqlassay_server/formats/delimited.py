"""CSV and TSV, as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO

from sqlassay_server.formats.columns import Columns
from sqlassay_server.formats.input_file import LARGEST_FILE, InputFile
from sqlassay_server.formats.rows import (
    Damaged,
    Grid,
    Row,
    header_number,
    rows_of_grid,
    too_many_rows,
)
from sqlassay_server.formats.stray_quotes import LINE, Record, StrayQuotes

DELIMITERS = ",;\t|"
_HEADER_WITHIN_CHARACTERS = 100_000
_MOST_CELLS = 1_000_000
# A spreadsheet may save all its rows, filled or not.
_MOST_WITH_BLANKS = 1_048_576
# A spreadsheet would compute such a cell. Its own quotes count, so that escaping can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(LARGEST_FILE)


def read_delimited(source: InputFile, columns: Columns) -> Iterator[Row]:
    """The header is the first row with the needed columns, which also settles the delimiter."""
    top = source.text[:_HEADER_WITHIN_CHARACTERS]
    for delimiter in "\t" if source.format == "tsv" else DELIMITERS:
        if number := header_number(enumerate(_reader(_lines(top), delimiter), start=1), columns):
            advice = f"Put double quotes around a cell that holds {delimiter!r}."
            grid = partial(_grid, source, delimiter, number, columns)
            return rows_of_grid(grid, columns, number, advice)
    first = next(iter(top.strip().splitlines()), "")
    raise columns.missing(f"Its first row is: {first[:120]}." if first else "It is empty.")


def write_delimited(rows: Iterable[Iterable[object]], out: IO[bytes]) -> None:
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    csv.writer(text, lineterminator="\n").writerows(map(escaped, row) for row in rows)
    text.detach()


def _lines(text: str, start: int = 0) -> Iterator[str]:
    return (line[0] for line in LINE.finditer(text, start))


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _grid(source: InputFile, delimiter: str, header_at: int, columns: Columns) -> Grid:
    text, taken = source.text, list[str]()

    def lines(first: int) -> Iterator[str]:
        for line in _lines(text, first):
            if len(line) > _MOST_CELLS and line.count(delimiter) > _MOST_CELLS:
                raise source.error(f"has a line of over {_MOST_CELLS:,} cells.")
            taken.append(line)
            yield line

    *_, header = islice(_reader(lines(0), delimiter), header_at)
    yield header_at, list(map(unescaped, header))
    quotes = StrayQuotes(text, delimiter, len(header), columns.sql_places(header))

    def records(start: int) -> Iterator[Record]:
        reader = _reader(lines(start), delimiter, strict=True)
        while start < len(text):
            taken.clear()
            try:
                cells = next(reader)
                end = start + len(written := "".join(taken))
                reread = quotes.checked(cells, start, end) if len(taken) > 1 else None
            except csv.Error:
                reread = quotes.reread(start)
            if reread:
                cells, start = reread
                reader = _reader(lines(start), delimiter, strict=True)
                # Its quotes are settled, so they count as a pair.
                yield cells, 2
            else:
                start = end
                yield cells, written.count('"')

    rows = quotes.rejoined(records(sum(map(len, taken))))
    for number, cells in enumerate(rows, start=header_at + 1):
        if number > _MOST_WITH_BLANKS:
            raise too_many_rows(source)
        yield number, cells if isinstance(cells, Damaged) else list(map(unescaped, cells))


def escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
