"""The causes that several misses share. Each leads to its answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.text.lines import joined, line, wrap
from sqlassay_tui.widgets.row_list import Column, RowList


@dataclass(frozen=True)
class CauseRow:
    text: Text
    # The run that has its answers, and the filter that lists them.
    run: Run
    terms: str


class CauseList(RowList[CauseRow]):
    """As tall as its rows, up to a share of the screen. Without any it is left out."""

    def __init__(self, screen_share: float) -> None:
        columns: list[Column[CauseRow]] = [Column("", lambda row: row.text, share=1)]
        super().__init__("Shared causes", columns, key=lambda row: row.terms, header=False)
        self._screen_share = screen_share
        self.shows_cursor = False
        self.add_class("idle")

    def show(self, rows: Sequence[CauseRow]) -> None:
        self.set_class(not rows, "idle")
        self.set_rows(rows)
        self.on_resize()

    def footnote(self) -> Text | str:
        """The rest of the cursor's row, since a cause's last words are often the ones that tell."""
        _, *rest = wrap(self.current.text if self.current else Text(), self.inner_width - 2)
        place = f"{self.cursor + 1:,} of {len(self.rows):,}" * (len(self.rows) > 1)
        return joined([line("…") + Text().join(rest) if rest else "", place])

    def on_resize(self) -> None:
        most = max(int(self.app.size.height * self._screen_share), 1)
        self.styles.height = min(len(self.rows), most) + 2
