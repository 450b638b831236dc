"""The base of every pane: a frame around lines that are drawn only while they are in view."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events, getters
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from sqlassay_tui.shell import Shell
from sqlassay_tui.text.lines import fit, line

_WHEEL_LINES = 3


class Drawn(Widget):
    """A widget that gives its lines as text in tones."""

    ALLOW_SELECT = False
    shell = getters.app(Shell)
    _canvas = 0, Style()

    def draw(self, y: int) -> Text:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        # Both are slow to work out, so that is done once and not for each line.
        self._canvas = self.size.width, self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self.shell.painter.strip(self.draw(y), *self._canvas)


class Lines(Drawn):
    """A few lines without a frame. It takes no room while it has none."""

    _lines: Sequence[Text] = ()

    def show(self, lines: Sequence[Text]) -> None:
        self._lines, self.styles.height = lines, len(lines)
        self.refresh()

    def draw(self, y: int) -> Text:
        return fit(Text.assemble("  ", *self._lines[y : y + 1]), self.size.width)


class Pane(Drawn, can_focus=True):
    """It draws its own frame and scrollbar, so that new content needs no new layout."""

    header_height = 0

    def __init__(self, heading: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.heading: Text | str = heading
        self.caption: Text | str = ""
        self.top = 0

    @property
    def inner_width(self) -> int:
        return max(self.outer_size.width - 4, 1)

    @property
    def page_height(self) -> int:
        return max(self.outer_size.height - 2 - self.header_height, 1)

    @property
    def is_lit(self) -> bool:
        return self.has_focus

    def line_count(self) -> int:
        raise NotImplementedError

    def body_line(self, index: int) -> Text:
        """Also asked for the blank lines past the end."""
        raise NotImplementedError

    def header_line(self) -> Text:
        return Text()

    def headings(self) -> list[Text | str]:
        """Two of them split the frame into halves."""
        return [self.heading]

    def footnote(self) -> Text | str:
        below = self.line_count() - self.page_height - self.top
        return line(f"↓ {below:,} more", "review") if below > 0 else self.caption

    def halves(self) -> tuple[int, int]:
        left = (self.inner_width - 3) // 2
        return left, self.inner_width - 3 - left

    def side_by_side(self, left: Text, right: Text) -> Text:
        left_width, right_width = self.halves()
        divider = (" │ ", self._frame_tone)
        return Text.assemble(fit(left, left_width), divider, fit(right, right_width))

    def draw(self, y: int) -> Text:
        if y == 0:
            return self._top_edge()
        if y == self.outer_size.height - 1:
            return self._bottom_edge()
        row = y - 1 - self.header_height
        self.top = self._within_reach(self.top)
        content = self.header_line() if row < 0 else self.body_line(self.top + row)
        edge = "┃" if row in self._thumb() else "│"
        tone = self._frame_tone
        return Text.assemble(("│ ", tone), fit(content, self.inner_width), (f" {edge}", tone))

    def move(self, lines: int) -> None:
        self.top = self._within_reach(self.top + lines)
        self.refresh()

    def do_down(self) -> None:
        self.move(1)

    def do_up(self) -> None:
        self.move(-1)

    def do_page_down(self) -> None:
        self.move(self.page_height)

    def do_page_up(self) -> None:
        self.move(-self.page_height)

    def do_top(self) -> None:
        self.move(-self.line_count())

    def do_bottom(self) -> None:
        self.move(self.line_count())

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.move(_WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.move(-_WHEEL_LINES)

    @property
    def _frame_tone(self) -> str:
        return "focus" if self.is_lit else "frame"

    def _within_reach(self, top: int) -> int:
        return max(min(top, self.line_count() - self.page_height), 0)

    def _thumb(self) -> range:
        count, page = self.line_count(), self.page_height
        if count <= page:
            return range(0)
        length = max(page * page // count, 1)
        start = round((page - length) * self.top / (count - page))
        return range(start, start + length)

    def _spans(self) -> list[int]:
        widths = self.halves() if len(self.headings()) == 2 else [self.inner_width]
        return [width + 2 for width in widths]

    def _top_edge(self) -> Text:
        tone = self._frame_tone
        edge = Text()
        for corner, heading, span in zip("╭┬", self.headings(), self._spans(), strict=False):
            title = _inset(heading, "key" if self.is_lit else "heading", span - 2)
            edge += Text.assemble((f"{corner}─", tone), title)
            edge.append("─" * (span - 1 - title.cell_len), tone)
        return edge.append("╮", tone)

    def _bottom_edge(self) -> Text:
        rule = "╰" + "┴".join("─" * span for span in self._spans())
        note = _inset(self.footnote(), "muted", len(rule) - 3)
        tone = self._frame_tone
        return Text.assemble((rule[: len(rule) - 1 - note.cell_len], tone), note, ("─╯", tone))


def _inset(text: Text | str, tone: str, room: int) -> Text:
    if not text or room < 4:
        return Text()
    words = line(text) if isinstance(text, str) else text
    inset = Text.assemble(" ", fit(words, min(words.cell_len, room - 2)), " ")
    inset.stylize_before(tone)
    return inset
