"""A sheet's merged cells, read as a person sees them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import IO, NamedTuple
from xml.parsers import expat

from openpyxl.worksheet.cell_range import CellRange

from sqlassay_server.formats.rows import MOST_COLUMNS, Grid, Row


class _Merge(NamedTuple):
    # From 0.
    columns: range
    last_row: int


class _FromAbove(str):
    """The text of a merged cell, in a row below its first."""


class _FromLeft(str):
    """Empty: a merged cell's place to the right of its first column."""


class _Wide(str):
    """The text of a cell that is merged over several columns."""


def merges_in(sheet_xml: IO[bytes]) -> Mapping[int, Sequence[_Merge]]:
    """By first row. openpyxl gives them only with the whole sheet in memory."""
    merges: dict[int, list[_Merge]] = defaultdict(list)

    def on_element(name: str, attributes: Mapping[str, str]) -> None:
        if name.endswith("mergeCell"):
            left, top, right, bottom = CellRange(attributes["ref"]).bounds
            if columns := range(left - 1, min(right, MOST_COLUMNS)):
                merges[top].append(_Merge(columns, bottom))

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    parser.ParseFile(sheet_xml)
    return merges


def filled_down(grid: Grid, merges: Mapping[int, Sequence[_Merge]]) -> Grid:
    """Gives a merged cell's text to each of its rows that has something of its own."""
    above: dict[int, tuple[_Merge, str]] = {}
    for number, own in grid:
        above = {at: each for at, each in above.items() if each[0].last_row >= number}
        for merge in merges.get(number, ()):
            at = merge.columns.start
            above[at] = merge, own[at] if at < len(own) else ""
        if not (above and any(map(str.strip, own))):
            yield number, own
            continue
        cells = [*own, *[""] * (max(merge.columns.stop for merge, _ in above.values()) - len(own))]
        for at, (merge, text) in above.items():
            # LibreOffice keeps what a merge hides.
            cells[at : merge.columns.stop] = [_FromLeft()] * len(merge.columns)
            if merge not in merges.get(number, ()):
                cells[at] = _FromAbove(text)
            else:
                cells[at] = _Wide(text) if len(merge.columns) > 1 else text
        yield number, cells


def joined(rows: Iterable[Row]) -> Iterator[Row]:
    """A question merged over several rows is one row with all their SQL. Headings are left out."""
    first: Row | None = None
    for row in rows:
        cells = row.cells
        own = {k for k in cells if not isinstance(cells[k], _FromAbove) and str(cells[k]).strip()}
        is_one_cell = len(own) <= 1 and all(isinstance(cells[key], _Wide) for key in own)
        covered = {key for key in cells if isinstance(cells[key], _FromLeft)}
        if is_one_cell and ("sql" in covered if "sql" in cells else covered):
            continue
        if not (isinstance(cells.get("question"), _FromAbove) and own <= {"sql"}):
            yield from filter(None, [first])
            first = row
        # Without a first row, it is the header that is merged down.
        elif first and own:
            queries = sql if isinstance(sql := first.cells["sql"], list) else [sql]
            queries.append(cells["sql"])
            first = replace(first, cells={**first.cells, "sql": queries})
    yield from filter(None, [first])
