"""Both result tables in one pane, so that their rows and paired columns cannot drift apart."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from sqlassay_tui.state.comparisons import Compared, ComparedColumn, ComparedRow, columns_of
from sqlassay_tui.text.column_layout import Layout, Need, lay_out, widened
from sqlassay_tui.text.comparison import (
    absence_note,
    counts_text,
    gap_text,
    legend,
    row_details,
    size_text,
)
from sqlassay_tui.text.lines import fit, joined, line, wrap
from sqlassay_tui.text.table_rows import EXPECTED, SIDES, need_of, row_text, titles
from sqlassay_tui.widgets.cursor_pane import CursorPane
from sqlassay_tui.wording import counted

_GAP_TITLE = "off by"
# The frame, the legend, the titles and one row.
_HEIGHT_FOR_LEGEND = 5


class TableDiff(CursorPane):
    header_height = 1

    def __init__(self) -> None:
        super().__init__()
        self.only_differences = False
        self.compared = Compared()
        self.rows: Sequence[ComparedRow] = []
        self._notes = (Text(), Text())
        self._columns: Sequence[ComparedColumn] = []
        # By place, for the columns that are not hidden.
        self._needs: dict[int, Need] = {}
        self._gap_widths: dict[int, int] = {}
        self._view = Layout()
        # The room for `off by`, and how much of it the model's half gives up.
        self._gap_width = self._shift = 0
        self._wants_legend = False
        # The column of the difference that was last come to. It is in view until the user scrolls.
        self._current: int | None = None
        self._first_column = 0
        self._is_scrolled = self._is_stepping = False

    def show(self, compared: Compared, model_note: Text, expected_note: Text) -> None:
        """A note stands in for a side that has no rows."""
        if compared is not self.compared:
            self.cursor, self.top, self._first_column, self._current = 0, 0, 0, None
            self._is_scrolled = self._is_stepping = False
        self.compared, self._notes = compared, (model_note, expected_note)
        self.rows = [row for row in compared.rows if row.differs or not self.only_differences]
        self.cursor = max(min(self.cursor, len(self.rows) - 1), 0)
        self._columns = columns_of(compared.comparison)
        listed = self._listed()
        if len(listed) != len(self._needs):
            self._first_column, self._is_scrolled = 0, False
        self._needs = {place: need_of(self._columns[place], self.rows) for place in listed}
        self._gap_widths = {}
        self._follow_cursor()

    def on_resize(self) -> None:
        self._fit_columns()

    @property
    def wants_more(self) -> bool:
        # Rows that differ come first, so a hidden row means that all of them are here.
        complete = len(self.rows) < len(self.compared.rows) or not self.compared.next_page_token
        return not complete and self.cursor + 2 * self.page_height >= len(self.rows)

    def wanted_lines(self) -> int:
        """Within its frame."""
        return max(self.line_count(), 1) + 1 + self._wants_legend

    def row_under_cursor(self) -> list[Text]:
        """Its values in full. Empty unless this pane has the focus."""
        if not (self.screen.focused is self and self.cursor < len(self.rows)):
            return []
        return row_details(self.compared.comparison, self.rows[self.cursor])

    def go_to_difference(self, step: int) -> bool:
        """To the next differing cell or unpaired row, or the one before. False if there is none."""
        here = (self.cursor, -1 if self._current is None else self._current)
        stops = self._differences(step)
        stop = next((each for each in stops if (each > here if step > 0 else each < here)), None)
        if stop is None:
            return False
        self._current = None if stop[1] < 0 else stop[1]
        self._is_scrolled, self._is_stepping = False, True
        self.move_to(stop[0])
        return True

    def move_to(self, index: int) -> None:
        # So that the columns move only if they must.
        self._first_column = next(iter(self._view.window), 0)
        super().move_to(index)
        self._follow_cursor()

    def do_right(self) -> None:
        window, scrolling = self._view.window, self._view.scrolling
        if window and window[-1] != scrolling[-1]:
            self._start_at(scrolling[scrolling.index(window[0]) + 1])

    def do_left(self) -> None:
        window, scrolling = self._view.window, self._view.scrolling
        if window and window[0] != scrolling[0]:
            self._start_at(scrolling[scrolling.index(window[0]) - 1])

    def halves(self) -> tuple[int, int]:
        model, expected = super().halves()
        return model - self._shift, expected + self._shift

    def headings(self) -> list[Text | str]:
        comparison = self.compared.comparison
        sides = (
            ("Model", comparison.HasField("generated"), comparison.generated),
            ("Expected", comparison.HasField("expected"), comparison.expected),
        )
        return [f"{who}: {size_text(page)}" if ran else f"{who} rows" for who, ran, page in sides]

    def footnote(self) -> Text:
        comparison, window = self.compared.comparison, self._view.window
        missing = sum(column.is_missing for column in self._columns) * (not self._wants_legend)
        lacks_legend = self._wants_legend and self.header_height == 1
        columns = ""
        if not self._view.is_whole:
            first, last = (list(self._needs).index(window[end]) + 1 for end in (0, -1))
            which = f"columns {first}-{last}" if first < last else f"column {last}"
            columns = f"‹ {which} of {len(self._needs)} ›"
        unseen = ", ".join(self._columns[place].name for place in self._view.unseen_keys)
        return joined(
            [
                self._legend(self.inner_width // 2) if lacks_legend else "",
                line("executed after grading", "review") if comparison.refreshed else "",
                self._hidden_text() if self.only_differences else "",
                f"row {self.cursor + 1:,}" * (self.cursor > 0),
                line(f"{counted(missing, 'column')} missing" * bool(missing), "bad"),
                counts_text(comparison, with_same=not self.only_differences),
                line(f"key + {unseen}" * bool(unseen), "review"),
                line(columns, "review"),
            ]
        )

    def line_count(self) -> int:
        return max(len(self.rows), *(len(self._note_lines(side)) for side in SIDES))

    def draw(self, y: int) -> Text:
        if y != 1 or self.header_height == 1:
            return super().draw(y)
        width, tone = self.inner_width, self._frame_tone
        return Text.assemble(("│ ", tone), fit(self._legend(width), width), (" │", tone))

    def header_line(self) -> Text:
        model, expected = (titles(self._columns, self._view, side) for side in SIDES)
        if any(map(self._gap, self._rows_in_view)):
            expected = self._with_gap(expected, line(_GAP_TITLE, "heading"))
        return self.side_by_side(model, expected)

    def body_line(self, index: int) -> Text:
        content = self.side_by_side(*(self._side(index, side) for side in SIDES))
        is_marked = index == self.cursor and (self.has_focus or self._is_stepping)
        return self.under_cursor(content) if is_marked else content

    @property
    def _row(self) -> ComparedRow | None:
        return self.rows[self.cursor] if self.cursor < len(self.rows) else None

    @property
    def _rows_in_view(self) -> Sequence[ComparedRow]:
        return self.rows[self.top : self.top + self.page_height]

    @property
    def _has_both(self) -> bool:
        comparison = self.compared.comparison
        return comparison.HasField("generated") and comparison.HasField("expected")

    def _listed(self) -> Sequence[int]:
        """The places of the columns to show. Some must be left to tell what a lone row is."""
        comparison, columns = self.compared.comparison, self._columns
        has_lone_rows = comparison.missing_rows or comparison.extra_rows
        is_told = any(column.is_key for column in columns) or not has_lone_rows
        if self.only_differences and is_told and not all(column.is_equal for column in columns):
            return [n for n, column in enumerate(columns) if column.is_key or not column.is_equal]
        return range(len(columns))

    def _legend(self, width: int) -> Text:
        return legend(self._columns, self._row, self._current, width)

    def _hidden_text(self) -> str:
        rows, columns = self.compared.comparison.same_rows, len(self._columns) - len(self._needs)
        counts = [counted(n, noun) for n, noun in ((rows, "row"), (columns, "column")) if n]
        return f"hidden: {', '.join(counts)}" if counts else "only differences"

    def _differences(self, step: int) -> Iterator[tuple[int, int]]:
        """Rows and columns from the cursor's row on. An unpaired row has the column -1."""
        last = len(self.rows) if step > 0 else -1
        for index in range(self.cursor, last, step) if self._row and self._has_both else ():
            if (row := self.rows[index]).differs:
                yield from ((index, n) for n in sorted(row.differing or [-1], reverse=step < 0))

    def _follow_cursor(self) -> None:
        differing = self._row.differing if self._row else frozenset()
        if self._current not in differing:
            in_view = differing.intersection(self._view.widths) if self.cursor else None
            self._current = min(in_view or differing, default=None)
        self._fit_columns()

    def _start_at(self, place: int) -> None:
        self._first_column, self._is_scrolled = place, True
        self._fit_columns()

    def _fit_columns(self) -> None:
        model, expected = super().halves()
        target = None if self._is_scrolled else self._current
        layout = lay_out(self._needs, model - 1, self._first_column, target)
        gap, shift = max(map(self._widest_gap, layout.widths), default=0), 0
        if gap and 1 + layout.width + gap > expected:
            half = (model + expected - gap) // 2
            tight = lay_out(self._needs, half - 1, self._first_column, target)
            if self._loses_nothing(layout, tight):
                layout, shift = tight, model - half
            else:
                gap = 0
        room = min((model + expected - gap) // 2, model - shift) - 1
        layout = widened(layout, self._needs, room, self._current)
        self._view, self._gap_width = layout, gap
        self._shift = max(shift, 1 + layout.width + gap - expected) if gap else 0
        self._wants_legend = self._needs_legend()
        has_room = self.outer_size.height >= _HEIGHT_FOR_LEGEND
        self.header_height = 1 + (self._wants_legend and has_room)
        self.refresh()

    def _loses_nothing(self, roomy: Layout, tight: Layout) -> bool:
        """Whether the key and what differs are still in view, and no number is cut."""
        for place in roomy.widths:
            column, width = self._columns[place], tight.widths.get(place)
            if width is None and (column.is_key or column.differs):
                return False
            if width and column.is_number and width < self._needs[place].values:
                return False
        return True

    def _needs_legend(self) -> bool:
        """Whether the table itself leaves a column or an `off by` untold."""
        if all(column.is_equal for column in self._columns):
            return False
        if not self._view.is_whole or len(self._needs) < len(self._columns):
            return True
        numbers = {place for place in self._needs if self._widest_gap(place)}
        untold = (row for row in self.rows if len(row.differing) > 1 or not self._gap_width)
        return any(row.differing & numbers for row in untold)

    def _widest_gap(self, place: int) -> int:
        """The room that a column's `off by` takes, with a space before it."""
        column = self._columns[place]
        if column.differs and place not in self._gap_widths:
            widest = max((len(gap_text(row, place, column)) for row in self.rows), default=0)
            self._gap_widths[place] = widest and max(widest, len(_GAP_TITLE)) + 1
        return self._gap_widths.get(place, 0)

    def _gap(self, row: ComparedRow) -> str:
        """Given only where one cell in view differs, since the title cannot say which is meant."""
        places = row.differing.intersection(self._view.widths)
        if len(places) != 1:
            return ""
        (place,) = places
        gap = gap_text(row, place, self._columns[place])
        return gap if len(gap) < self._gap_width else ""

    def _with_gap(self, side: Text, gap: Text) -> Text:
        room = self.halves()[EXPECTED] - side.cell_len
        return side + fit(gap, room, right=True) if gap else side

    def _note_lines(self, side: int) -> list[Text]:
        note = self._notes[side]
        return wrap(note, self.halves()[side]) if note else []

    def _side(self, index: int, side: int) -> Text:
        if self._notes[side]:
            lines = self._note_lines(side)
            return lines[index] if index < len(lines) else Text()
        if index == self.top and not any(row.sides[side] for row in self._rows_in_view):
            hidden = self.only_differences
            return absence_note(self.compared.comparison, side, are_equal_hidden=hidden)
        shown = (self._columns[place].indexes[side] for place in self._view.widths)
        if index == self.top and set(shown) == {None}:
            return line("  Only the other side has this.", "muted")
        if index >= len(self.rows):
            return Text()
        row, is_stop = self.rows[index], self._is_stepping and index == self.cursor
        current = self._current if is_stop else None
        text = row_text(
            row,
            self._columns,
            self._needs,
            self._view,
            side,
            has_both=self._has_both,
            current=current,
        )
        return self._with_gap(text, line(self._gap(row), "review")) if side == EXPECTED else text
