"""Inputs of several lines."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import getters
from textual.content import Content
from textual.widgets import TextArea

from sqlassay.v1.products_pb2 import SchemaTable
from sqlassay_tui.shell import Shell
from sqlassay_tui.text.completion import completions
from sqlassay_tui.text.sql import highlight
from sqlassay_tui.widgets.fields import defused
from sqlassay_tui.wording import printable

_NAMES_SHOWN = 8
_OWN_KEYS = ("enter", "up", "down", "left", "right", "home", "end", "pageup", "pagedown")


class TextBox(TextArea):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    def get_line(self, line_index: int) -> Text:
        return Text(defused(self.document.get_line(line_index)), end="", no_wrap=True)

    def check_consume_key(self, key: str, character: str | None = None) -> bool:
        return key in _OWN_KEYS or super().check_consume_key(key, character)


class SqlBox(TextBox):
    """Tab completes the name at the cursor, and again gives the next one that fits."""

    shell = getters.app(Shell)

    def __init__(self, placeholder: str, tables: Callable[[], Sequence[SchemaTable]]) -> None:
        self._tables = tables
        # The word that Tab replaces, and the names that it goes through.
        self._offer: tuple[str, list[str]] = "", []
        # The text, the cursor and the schema that the offer was made for.
        self._offered_for: object = None
        super().__init__("", placeholder)

    def get_line(self, line_index: int) -> Text:
        return self.shell.painter.coloured(highlight(super().get_line(line_index)))

    def on_text_area_selection_changed(self) -> None:
        names = "  ".join(self._current_offer()[1][:_NAMES_SHOWN])
        offer = f"{self.shell.keymap.key('next_pane')}: {names}" * bool(names)
        self.border_subtitle = Content(printable(offer, one_line=True))

    def do_next_pane(self) -> None:
        word, names = self._current_offer()
        if not names:
            self.screen.focus_next()
            return
        row, column = self.cursor_location
        self.replace(names[0], (row, column - len(word)), (row, column))
        self.move_cursor((row, column - len(word) + len(names[0])))
        self._offer = names[0], [*names[1:], names[0]] if len(names) > 1 else []
        self._offered_for = self._situation()

    def _situation(self) -> object:
        return self.text, self.selection, self._tables()

    def _current_offer(self) -> tuple[str, list[str]]:
        if self._offered_for != (now := self._situation()):
            self._offered_for, self._offer = now, ("", [])
            if self.selection.is_empty:
                cursor = len(self.get_text_range((0, 0), self.cursor_location))
                self._offer = completions(self.text, cursor, self._tables())
        return self._offer
