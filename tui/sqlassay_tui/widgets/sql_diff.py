"""The model's SQL beside the expected SQL, line by line. In a narrow pane they are stacked."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

from sqlassay.v1.results_pb2 import SqlLine
from sqlassay_tui.text.lines import joined, line
from sqlassay_tui.text.sql import INSERTION
from sqlassay_tui.text.sql_sheet import Row, SqlSheet, marked_runs
from sqlassay_tui.widgets.pane import Pane

_STACKS_BELOW = 90


class SqlDiff(Pane):
    """Queries that do not fit are folded around their differences, until the pane has the focus."""

    def __init__(self) -> None:
        super().__init__()
        self.only_differences = False
        self.sql_lines: Sequence[SqlLine] = []
        self._sides = "Model SQL", "Expected SQL"
        self._sheets: dict[tuple[int, ...], SqlSheet] = {}
        self._rows: list[Row] = []
        # What the rows were laid out for.
        self._layout: object = None
        self._differences: list[range] = []
        self._current = 0
        # The current difference is kept in view until the reader scrolls.
        self._follows = True

    def show(self, sql_lines: Sequence[SqlLine], left: str, right: str) -> None:
        """The reader's place is kept if only the marks are new. One query has no `right`."""
        if bool(right) != bool(self._sides[1]):
            self._layout = None
        self._sides = left, right
        if (lines := list(sql_lines)) != self.sql_lines:
            differences = marked_runs(lines)
            if _texts(lines) != _texts(self.sql_lines):
                self._rows, self._current, self._follows, self.top = [], 0, True, 0
            elif self._differences:
                place = self._differences[self._current].start
                self._current = next((n for n, run in enumerate(differences) if place in run), 0)
            self.sql_lines, self._differences = lines, differences
            self._sheets, self._layout = {}, None
        self.refresh()

    def go_to_difference(self, step: int) -> bool:
        """Brings the next or the previous one into view. False if there is no further one."""
        self._lay_out()
        rows, bottom = self._current_rows(), self.top + self.page_height
        if step > 0 and any(self.top <= row < bottom <= rows[-1] for row in rows):
            # One that is taller than the pane is read to its end first.
            self.move(min(self.page_height, rows[-1] + 1 - bottom))
            return True
        is_there = 0 <= self._current + step < len(self._differences)
        self._current += step * is_there
        if is_there or not any(self.top <= row < bottom for row in rows):
            self._follows = True
            self._reveal()
            self.refresh()
        return is_there

    def headings(self) -> list[Text | str]:
        left, right = self._sides
        if not right:
            return [left]
        if self._stacked:
            return [Text.assemble((">", "bad"), f" {left}  ", ("<", "good"), line(f" {right}"))]
        return [left, right]

    def footnote(self) -> Text | str:
        count = len(self._differences)
        which = f"difference {self._current + 1} of {count}" * bool(count)
        has_repair = any(each.repair_marks for each in self.sql_lines)
        repair = line(INSERTION, "repair") + " repair" if has_repair else ""
        is_folded = self._lay_out() != self._sheet.whole
        unfolds = f"{self.shell.keymap.key('next_pane')} unfolds" * is_folded
        folding = "only differences" if self.only_differences else unfolds
        above = line(f"↑ {self.top:,}" * bool(self.top), "review")
        return joined([which, repair, folding, above, super().footnote()])

    def wanted_lines(self) -> int:
        return len(self._sheet.differences() if self.only_differences else self._sheet.whole)

    def line_count(self) -> int:
        return len(self._lay_out())

    def body_line(self, index: int) -> Text:
        rows = self._lay_out()
        place, left, right = rows[index] if index < len(rows) else (-1, Text(), Text())
        if len(self._differences) > 1 and place in self._differences[self._current]:
            left, right = _pointed_at(left), _pointed_at(right)
        return left if self._stacked else self.side_by_side(left, right)

    def move(self, lines: int) -> None:
        self._lay_out()
        self._follows = False
        super().move(lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Before any line is drawn, since it may scroll.
        self._lay_out()
        return super().render_lines(crop)

    @property
    def _stacked(self) -> bool:
        return self.outer_size.width < _STACKS_BELOW or not self._sides[1]

    @property
    def _sheet(self) -> SqlSheet:
        widths = (self.inner_width,) if self._stacked else self.halves()
        if widths not in self._sheets:
            self._sheets = {widths: SqlSheet(self.sql_lines, widths)}
        return self._sheets[widths]

    def _lay_out(self) -> list[Row]:
        layout = self.outer_size, self.has_focus, self.only_differences
        if layout != self._layout:
            starts_afresh = self._follows and self._layout is not None
            shown = self._rows[self.top :] if not starts_afresh else []
            self._layout, self._rows = layout, self._folded()
            self.top = self._within_reach(self._row_of(shown[0].place) if shown else 0)
            if self._follows:
                self._reveal()
        return self._rows

    def _folded(self) -> list[Row]:
        if self.only_differences:
            return self._sheet.differences()
        return self._sheet.whole if self.has_focus else self._sheet.fitted(self.page_height)

    def _row_of(self, place: int) -> int:
        """The first row that shows a line, or the mark that counts it."""
        places = [row.place for row in self._rows]
        return places.index(max(each for each in places if each <= place)) if places else 0

    def _current_rows(self) -> list[int]:
        run = self._differences[self._current] if self._differences else range(0)
        return [index for index, row in enumerate(self._rows) if row.place in run]

    def _reveal(self) -> None:
        rows = self._current_rows()
        if rows and not self.top <= rows[0] <= rows[-1] < self.top + self.page_height:
            spare = max(self.page_height - (rows[-1] + 1 - rows[0]), 0)
            self.top = self._within_reach(rows[0] - (spare + 1) // 2)


def _texts(sql_lines: Sequence[SqlLine]) -> list[tuple[str, str]]:
    return [(each.generated, each.expected) for each in sql_lines]


def _pointed_at(half: Text) -> Text:
    if half.plain[:1].strip():
        half = half.copy()
        half.stylize("chosen", 0, 1)
    return half


def alone(sql_lines: Sequence[SqlLine]) -> list[SqlLine]:
    """The lines of a query that has nothing to differ from."""
    texts = filter(None, (each.generated or each.expected for each in sql_lines))
    return [SqlLine(generated=text, expected=text) for text in texts]


def as_written(left: str, right: str) -> list[SqlLine]:
    """Both queries without a diff, for when the server gave none."""
    pairs = zip_longest(left.splitlines(), right.splitlines())
    return [
        SqlLine(generated=ours, expected=theirs, differs=ours != theirs) for ours, theirs in pairs
    ]
