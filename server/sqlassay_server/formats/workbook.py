"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any

import openpyxl
import xlsxwriter
from openpyxl.utils.escape import unescape

from sqlassay_server.formats.columns import Columns
from sqlassay_server.formats.delimited import unescaped
from sqlassay_server.formats.input_file import LARGEST_FILE, InputFile
from sqlassay_server.formats.merged_cells import filled_down, joined, merges_in
from sqlassay_server.formats.rows import Grid, Row, header_number, rows_of_grid
from sqlassay_server.model.errors import InvalidInput

LONGEST_CELL = 32_767
_SHEET_ROWS = 1_048_576
_LARGEST_UNPACKED = 4 * LARGEST_FILE
_WIDE_COLUMNS = ("question", "sql", "explanation", "hint", "context", "reasoning", "value")
# As in "'@' signs" or "'-1' codes", whose first quote is no escape.
_QUOTED_WORD = re.compile(r"'[=+\-@]\w*'(?!\w)")

# They tell of styles and extensions, which are not read.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(source: InputFile, columns: Columns) -> Iterator[Row]:
    try:
        sheet, number = _sheet_with_header(source, columns)
        with sheet._get_source() as xml:
            merges = merges_in(xml)
        yield from joined(
            rows_of_grid(lambda: filled_down(grid_of(sheet), merges), columns, number)
        )
    except InvalidInput:
        raise
    # The library lets through whatever its zip and XML readers raise.
    except Exception as error:
        raise source.error("is not a whole Excel workbook. Save it as .xlsx or CSV.") from error


def write_workbook(sheets: Mapping[str, Iterable[Sequence[object]]], out: IO[bytes]) -> None:
    """Each sheet's first row is its header. Text is never taken for a formula or a link."""
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, rows in sheets.items():
            sheet, remaining = book.add_worksheet(name), iter(rows)
            sheet.freeze_panes(1, 0)
            header, number = next(remaining), 0
            for at, title in enumerate(map(str, header)):
                sheet.set_column(at, at, 50 if title.endswith(_WIDE_COLUMNS) else 18)
                sheet.write_string(0, at, title, bold)
            for number, cells in enumerate(remaining, start=1):
                if number == _SHEET_ROWS:
                    raise InvalidInput("There are more rows than a sheet holds. Export as CSV.")
                for at, cell in enumerate(cells):
                    _write_cell(sheet, number, at, cell)
            sheet.autofilter(0, 0, number, len(header) - 1)


def _write_cell(sheet: Any, row: int, column: int, cell: object) -> None:
    if not isinstance(cell, str):
        sheet.write(row, column, cell)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # The library would pass it through as markup of its own.
        sheet.write_string(row, column, f"{cell[: LONGEST_CELL - 1]} ")
    elif cell:
        fitting = cell if len(cell) <= LONGEST_CELL else f"{cell[: LONGEST_CELL - 1]}…"
        sheet.write_string(row, column, fitting)


def _sheet_with_header(source: InputFile, columns: Columns) -> tuple[Any, int]:
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
            raise source.error(f"unpacks to more than {_LARGEST_UNPACKED >> 20} MB. Split it.")
    book = openpyxl.load_workbook(io.BytesIO(source.content), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if wanted := source.options.sheet:
        sheets = [each for each in book.worksheets if each.title.casefold() == wanted.casefold()]
        if not sheets:
            raise source.error(f"has no sheet `{wanted}`. It has: {', '.join(book.sheetnames)}.")
    found = [(sheet, n) for sheet in sheets if (n := header_number(grid_of(sheet), columns))]
    if not found:
        raise columns.missing("No sheet has such a header near its top.")
    if len(found) > 1:
        titles = ", ".join(sheet.title for sheet, _ in found)
        raise source.error(
            f"has several sheets that could be meant: {titles}. Choose with --sheet."
        )
    return found[0]


def grid_of(sheet: Any) -> Grid:
    # Some programs write a wrong size, which would hide rows.
    sheet.reset_dimensions()
    for number, values in enumerate(islice(sheet.values, _SHEET_ROWS), start=1):
        yield number, list(map(_text, values))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else unescape(str(value))
    # An exported CSV that was saved as a workbook still has its escapes.
    return text if _QUOTED_WORD.match(text) else unescaped(text)
