"""CSV and TSV, as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from typing import IO

from sqlassay_server.formats.columns import Columns
from sqlassay_server.formats.input_file import LARGEST_FILE, InputFile
from sqlassay_server.formats.rows import Grid, Row, header_number, rows_of_grid, too_many_rows

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_CHARACTERS = 100_000
_MOST_CELLS = 1_000_000
# A spreadsheet may save all its rows, filled or not.
_MOST_WITH_BLANKS = 1_048_576
# It never backtracks: a match holds the interpreter, and so every other caller, until it ends.
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
# A spreadsheet would compute such a cell. Its own quotes count, so that escaping can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(LARGEST_FILE)


def read_delimited(source: InputFile, columns: Columns) -> Iterator[Row]:
    """The header is the first row with the needed columns, which also settles the delimiter."""
    top = source.text[:_HEADER_WITHIN_CHARACTERS]
    for delimiter in "\t" if source.format == "tsv" else _DELIMITERS:
        if number := header_number(enumerate(_reader(_lines(top), delimiter), start=1), columns):
            advice = f"Put double quotes around a cell that holds {delimiter!r}."
            return rows_of_grid(partial(_grid, source, delimiter, number), columns, number, advice)
    first = next(iter(top.strip().splitlines()), "")
    raise columns.missing(f"Its first row is: {first[:120]}." if first else "It is empty.")


def write_delimited(rows: Iterable[Iterable[object]], out: IO[bytes]) -> None:
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    csv.writer(text, lineterminator="\n").writerows(map(escaped, row) for row in rows)
    text.detach()


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _grid(source: InputFile, delimiter: str, header_at: int) -> Grid:
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in _lines(source.text):
            if len(line) > _MOST_CELLS and line.count(delimiter) > _MOST_CELLS:
                raise source.error(f"has a line of over {_MOST_CELLS:,} cells.")
            taken.append(line)
            yield line

    records, width = _reader(lines(), delimiter, strict=True), 0
    for number in count(1):
        if number > _MOST_WITH_BLANKS:
            raise too_many_rows(source)
        taken.clear()
        try:
            cells = next(records)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _with_bare_quotes(taken[0], delimiter) if len(taken) == 1 else []
            # Otherwise a stray quote swallows the rows after it, and none can be trusted.
            if len(taken) > 1 or (number >= header_at and not len(cells) == width > 0):
                problem = f'a quoted cell is not closed properly ({error}). Write its " as "".'
                raise source.error(problem, number) from None
        width = len(cells) if number == header_at else width
        yield number, list(map(unescaped, cells))


def _with_bare_quotes(line: str, delimiter: str) -> list[str]:
    """A line that someone typed, where a quote in the middle of a cell can only be text."""
    inner = f'[^"\r\n{delimiter}]'
    mended = re.sub(f'(?<={inner})"(?={inner})', '""', line)
    try:
        return next(_reader([mended], delimiter, strict=True))
    except csv.Error:
        return []


def escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
