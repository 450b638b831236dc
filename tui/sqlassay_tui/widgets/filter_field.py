"""The line on which a list's filter is typed."""

from collections.abc import Callable
from typing import Any

from sqlassay_tui.widgets.fields import TextField
from sqlassay_tui.widgets.row_list import RowList

_EXAMPLES = "is:bad, -is:good, tag:name, db:name"


class FilterField(TextField):
    def __init__(
        self, rows: RowList[Any], apply: Callable[[str], None], examples: str = _EXAMPLES
    ) -> None:
        super().__init__(placeholder=f"Filter: words, {examples}")
        self._rows = rows
        self.on_typed = apply

    def on_blur(self) -> None:
        # It may have been opened again since.
        if self.screen.focused is not self:
            self.can_focus = False
            self.display = bool(self.value.strip())

    def do_open(self) -> None:
        self.screen.set_focus(self._rows)
        # The next key may change the pane before the blur has arrived.
        self.on_blur()

    def do_close(self) -> None:
        self.fill("")
        if self.screen.focused is self:
            self.do_open()

    def fill(self, text: str) -> None:
        self.value, self.display = text, bool(text)
        self.on_input_changed()

    def do_down(self) -> None:
        self._rows.do_down()

    def do_up(self) -> None:
        self._rows.do_up()

    def begin(self) -> None:
        self.display = self.can_focus = True
        self.screen.set_focus(self)
