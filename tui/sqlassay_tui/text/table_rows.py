"""The heading and the rows of either side of two compared tables, as lines."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.text import Text

from sqlassay_tui.state.comparisons import ComparedColumn, ComparedRow
from sqlassay_tui.text.cells import cell_string, cell_text, from_difference
from sqlassay_tui.text.column_layout import PADDING, Layout, Need
from sqlassay_tui.text.lines import fit, line

MODEL, EXPECTED = SIDES = (0, 1)
_WORD_TONES = ("model.word", "expected.word")


def need_of(column: ComparedColumn, rows: Sequence[ComparedRow]) -> Need:
    cells = {
        row.sides[side][index]
        for side, index in enumerate(column.indexes)
        if index is not None
        for row in rows
        if row.sides[side]
    }
    values = max((cell_len(cell_string(cell)) for cell in cells), default=0)
    name = max(cell_len(_name(column, side)) for side in SIDES)
    return Need(values, name, column.is_number, column.is_key)


def titles(columns: Sequence[ComparedColumn], layout: Layout, side: int) -> Text:
    def title(column: ComparedColumn, width: int) -> Text:
        is_missing = column.is_missing and side == MODEL
        tone = "bad" if is_missing else "muted" if column.is_extra else "heading"
        tone = "review" if column.differs else tone
        name = fit(line(_name(column, side), tone), width, right=column.is_number)
        return Text.assemble(" ", name, " ")

    cells = (title(columns[place], width) for place, width in layout.widths.items())
    return _side(Text(" "), cells, layout)


def row_text(
    row: ComparedRow,
    columns: Sequence[ComparedColumn],
    layout: Layout,
    side: int,
    *,
    has_both: bool,
    current: int | None,
) -> Text:
    """`has_both` is whether both queries gave a table. The `current` column's cell is set off."""
    if not row.sides[side]:
        return Text()
    mark = Text(" ")
    if row.is_pair:
        mark = line("~", "review") if row.differs else mark
    elif has_both:
        mark = line(">", "bad") if side == MODEL else line("<", "good")

    def cell(place: int, width: int) -> Text:
        column = columns[place]
        index, other = column.indexes[side], column.indexes[1 - side]
        if index is None:
            return Text(" " * (width + PADDING))
        value = row.sides[side][index]
        if other is None or place not in row.differing:
            text = Text.assemble(" ", fit(cell_text(value), width, right=column.is_number), " ")
            text.stylize_before("muted" if column.is_extra else "")
            return text
        shown = from_difference(value, row.sides[1 - side][other], width)
        text = Text.assemble("[", fit(shown, min(shown.cell_len, width)), "]")
        text.stylize_before("chosen" if place == current else _WORD_TONES[side])
        return fit(text, width + PADDING, right=column.is_number)

    return _side(mark, (cell(*each) for each in layout.widths.items()), layout)


def _side(mark: Text, cells: Iterable[Text], layout: Layout) -> Text:
    parts = list(cells)
    if layout.pinned:
        parts.insert(layout.pinned, line("┆", "frame"))
    return Text.assemble(mark, *parts)


def _name(column: ComparedColumn, side: int) -> str:
    if column.is_missing and side == MODEL:
        return "(missing)"
    name = column.names[side]
    return f"({name})" if column.is_extra and side == MODEL else name
