"""The heading and the rows of either side of two compared tables, as lines."""

from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text

from sqlassay_tui.state.comparisons import ComparedColumn, ComparedRow
from sqlassay_tui.text.cells import cell_string, cell_text, from_difference
from sqlassay_tui.text.column_layout import PADDING, Layout, Need
from sqlassay_tui.text.lines import fit, line
from sqlassay_tui.text.shortening import briefly, shortened

MODEL, EXPECTED = SIDES = (0, 1)
_WORD_TONES = ("model.word", "expected.word")
_DIVIDER = line("┆", "frame")


def need_of(column: ComparedColumn, rows: Sequence[ComparedRow]) -> Need:
    cells = {
        row.sides[side][index]
        for side, index in enumerate(column.indexes)
        if index is not None
        for row in rows
        if row.sides[side]
    }
    texts = frozenset(map(cell_string, cells))
    values = max(map(cell_len, texts), default=0)
    name = max(cell_len(_name(column, side)) for side in SIDES)
    if column.is_number or not column.is_key:
        return Need(values, name, column.is_number, column.is_key)
    # A cell that differs is shown as it is.
    brief = max(map(cell_len, briefly(texts).values()), default=0) if column.is_equal else None
    return Need(values, name, is_key=True, texts=texts, brief=brief)


def titles(columns: Sequence[ComparedColumn], layout: Layout, side: int) -> Text:
    names = frozenset(line(_name(column, side)).plain for column in columns)

    def title(column: ComparedColumn, width: int) -> Text:
        is_missing = column.is_missing and side == MODEL
        tone = "bad" if is_missing else "muted" if column.is_extra else "heading"
        tone = "review" if column.differs else tone
        name = _cut(line(_name(column, side)).plain, names, width)
        return Text.assemble(" ", fit(line(name, tone), width, right=column.is_number), " ")

    cells = (title(columns[place], width) for place, width in layout.widths.items())
    # Only among the titles, since in a row it would read as the sign of a number.
    return _side(Text(" "), cells, layout, line("+", "review") if layout.unseen_keys else _DIVIDER)


def row_text(
    row: ComparedRow,
    columns: Sequence[ComparedColumn],
    needs: Mapping[int, Need],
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
            shown, texts = cell_text(value), needs[place].texts
            if texts and shown.cell_len > width:
                shown = line(_cut(cell_string(value), texts, width))
            text = Text.assemble(" ", fit(shown, width, right=column.is_number), " ")
            text.stylize_before("muted" if column.is_extra else "")
            return text
        shown = from_difference(value, row.sides[1 - side][other], width)
        text = Text.assemble("[", fit(shown, min(shown.cell_len, width)), "]")
        text.stylize_before("chosen" if place == current else _WORD_TONES[side])
        return fit(text, width + PADDING, right=column.is_number)

    return _side(mark, (cell(*each) for each in layout.widths.items()), layout)


def _cut(text: str, among: frozenset[str], width: int) -> str:
    return text if cell_len(text) <= width else shortened(among, width)[text]


def _side(mark: Text, cells: Iterable[Text], layout: Layout, divider: Text = _DIVIDER) -> Text:
    parts = list(cells)
    if layout.pinned:
        parts.insert(layout.pinned, divider)
    return Text.assemble(mark, *parts)


def _name(column: ComparedColumn, side: int) -> str:
    if column.is_missing and side == MODEL:
        return "(missing)"
    name = column.names[side]
    return f"({name})" if column.is_extra and side == MODEL else name
