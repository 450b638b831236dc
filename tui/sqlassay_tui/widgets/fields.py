"""One-line inputs."""

import re
from collections.abc import Callable, Sequence

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.suggester import Suggester
from textual.widgets import Input

from sqlassay_tui.text.lines import joined, line
from sqlassay_tui.widgets.pane import Drawn

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def defused(text: str) -> str:
    """Shows each control character as one other character, so that the cursor keeps its place."""
    return _CONTROL.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


class _Defuser(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = defused(text.plain)


class TextField(Input):
    def __init__(
        self,
        value: str = "",
        placeholder: str = "",
        suggester: Suggester | None = None,
        *,
        masked: bool = False,
    ) -> None:
        super().__init__(
            value,
            placeholder,
            highlighter=_Defuser(),
            password=masked,
            suggester=suggester,
            compact=True,
            select_on_focus=False,
        )
        self.cursor_blink = False
        self.on_typed: Callable[[str], None] = lambda text: None
        self._told = value

    def on_input_changed(self) -> None:
        # A burst of characters is acted on once.
        if self._told != self.value:
            self._told = self.value
            self.on_typed(self.value)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key in ("left", "right", "home", "end") or super().check_consume_key(key, character)


class ChoiceField(Drawn, can_focus=True):
    """One of a few words, chosen with left, right or space."""

    def __init__(self, options: Sequence[str], value: str = "") -> None:
        super().__init__()
        self._options = list(options)
        self._index = self._options.index(value) if value in options else 0
        self._ends: list[int] = []
        self.on_chosen: Callable[[], None] = lambda: None

    @property
    def value(self) -> str:
        return self._options[self._index]

    def draw(self, y: int) -> Text:
        tone = "chosen" if self.has_focus else "strong"
        options = [
            line(f"● {option}", tone) if option == self.value else line(f"○ {option}", "muted")
            for option in self._options
        ]
        row = joined(options, "  ")
        if row.cell_len <= self.size.width:
            self._ends = [joined(options[: n + 1], "  ").cell_len for n in range(len(options))]
            return row
        self._ends = []
        position = f"  {self._index + 1} of {len(options)}"
        return Text.assemble("‹ ", line(self.value, tone), " ›", (position, "muted"))

    def do_right(self) -> None:
        self._choose(self._index + 1)

    def do_left(self) -> None:
        self._choose(self._index - 1)

    do_mark = do_right

    def on_click(self, event: events.Click) -> None:
        clicked = (place for place, end in enumerate(self._ends) if event.x < end)
        self._choose(next(clicked, self._index + 1))

    def _choose(self, index: int) -> None:
        self._index = index % len(self._options)
        self.refresh()
        self.on_chosen()
