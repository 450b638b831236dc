"""A list with columns, which costs the same for ten rows as for ten thousand."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rich.text import Text

from sqlassay_tui.text.lines import fit, line
from sqlassay_tui.widgets.cursor_pane import CursorPane

Row = TypeVar("Row")
_GAP = "  "
_SAMPLED_ROWS = 50


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    cell: Callable[[Row], Text | str]
    # The most that it takes; less where its cells are shorter.
    width: int = 0
    # Its share of the room that the other columns leave.
    share: int = 0
    right: bool = False
    # It is left out of a pane that is narrower than this.
    needs: int = 0
    # It is left out while this does not hold. It is asked for every line, so keep it cheap.
    when: Callable[[], object] = lambda: True
    # It takes its whole width, since the rows that are sampled may miss its longest cell.
    fixed: bool = False


class RowList(CursorPane, Generic[Row]):
    def __init__(
        self,
        heading: str,
        columns: Sequence[Column[Row]],
        key: Callable[[Row], Hashable],
        *,
        id: str | None = None,
        header: bool = True,
    ) -> None:
        super().__init__(heading, id=id)
        self.header_height = int(header)
        self.rows: Sequence[Row] = []
        self.when_empty = ""
        self.shows_cursor = True
        self._columns = columns
        self._key = key
        self._layout_for: tuple[object, list[tuple[Column[Row], int]]] | None = None

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def set_rows(self, rows: Sequence[Row]) -> None:
        """The cursor stays on its row, and that row stays where it is on screen."""
        current, from_top = self.current, self.cursor - self.top
        self.rows, self._layout_for = rows, None
        place = None if current is None else self.find(self._key(current))
        if place is not None:
            self.top = max(place - from_top, 0)
        self.move_to(self.cursor if place is None else place)

    def set_found(self, rows: Sequence[Row], *, is_all: bool) -> None:
        """A search starts at its first row. Ending one leaves the cursor on its row."""
        if not is_all:
            self.rows, self.cursor = [], 0
        self.set_rows(rows)

    def find(self, key: Hashable) -> int | None:
        return next((place for place, row in enumerate(self.rows) if self._key(row) == key), None)

    def footnote(self) -> Text | str:
        has_cursor = self.rows and self.shows_cursor
        position = f"{self.cursor + 1:,} of {len(self.rows):,}" if has_cursor else ""
        return Text.assemble(self.caption, " · " if self.caption and position else "", position)

    def line_count(self) -> int:
        return len(self.rows)

    def header_line(self) -> Text:
        titles = self._cells(Text("  "), lambda column: line(column.title, "heading"))
        return titles if self.rows else Text()

    def body_line(self, index: int) -> Text:
        if index >= len(self.rows):
            return line(f"  {self.when_empty}" if index == 0 else "", "muted")
        row, is_current = self.rows[index], self.shows_cursor and index == self.cursor
        pointer = self.pointer(row, is_current=is_current)
        content = self._cells(pointer, lambda column: column.cell(row))
        return self.under_cursor(content) if is_current else content

    def pointer(self, row: Row, *, is_current: bool) -> Text:
        """The two cells before a row."""
        return line("▸ " if is_current else "  ", "key")

    def _cells(self, pointer: Text, cell: Callable[[Column[Row]], Text | str]) -> Text:
        cells = (fit(cell(column), width, right=column.right) for column, width in self._widths())
        return Text.assemble(pointer, Text(_GAP).join(cells))

    def _widths(self) -> list[tuple[Column[Row], int]]:
        # A column's condition can change while the rows stay the same.
        situation = self.outer_size.width, [bool(column.when()) for column in self._columns]
        if self._layout_for is None or self._layout_for[0] != situation:
            self._layout_for = situation, self._lay_out()
        return self._layout_for[1]

    def _lay_out(self) -> list[tuple[Column[Row], int]]:
        fitting = (column for column in self._columns if column.needs <= self.outer_size.width)
        sized = [(column, self._natural_width(column)) for column in fitting]
        sized = [(column, width) for column, width in sized if width or column.share]
        room = self.inner_width - sum(width + len(_GAP) for _, width in sized)
        shares = sum(column.share for column, _ in sized)
        return [(column, width or room * column.share // shares) for column, width in sized]

    def _natural_width(self, column: Column[Row]) -> int:
        if column.share or not column.when():
            return 0
        if column.fixed:
            return column.width
        sample = [*self.rows[:: len(self.rows) // _SAMPLED_ROWS + 1], *self.rows[-1:]]
        cells = (column.cell(row) for row in sample)
        widest = max(((line(c) if isinstance(c, str) else c).cell_len for c in cells), default=0)
        if not widest and len(sample) > len(self.rows):
            return 0
        return min(max(widest, len(column.title) * self.header_height), column.width)
