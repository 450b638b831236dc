"""The themes, and the colours that they give to the tones which text is styled with."""

from functools import cache
from itertools import pairwise

from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text
from textual.color import Color
from textual.strip import Strip
from textual.theme import Theme

DARK = Theme(
    name="sqlassay-dark",
    primary="#7aa7f0",
    secondary="#6cc5c9",
    accent="#c39df0",
    success="#86ce8a",
    warning="#e8bd68",
    error="#f2808a",
    foreground="#d8dce6",
    background="#15181f",
    surface="#1d212b",
    panel="#282e3b",
)
LIGHT = Theme(
    name="sqlassay-light",
    primary="#2458b8",
    secondary="#0b7078",
    accent="#7a3db8",
    success="#1c7430",
    warning="#8f5d00",
    error="#bd2432",
    foreground="#23272f",
    background="#fbfaf7",
    surface="#f1f0eb",
    panel="#e2e1db",
    dark=False,
)
_WITHOUT_COLOUR = {
    "cursor": "reverse",
    "chosen": "bold reverse",
    "alarm": "bold reverse",
    "notice": "reverse",
    "model.word": "bold underline",
    "expected.word": "bold underline",
    "repair": "reverse",
    "muted": "dim",
    "frame": "dim",
}


class Painter:
    def __init__(self, theme: Theme, *, colour: bool = True) -> None:
        tones = _tones(DARK if theme.ansi else theme) | ({} if colour else _WITHOUT_COLOUR)
        self._styles = {tone: Style.parse(style) for tone, style in tones.items()}
        self._mixed = cache(self._mix)

    def strip(self, line: Text, width: int, base: Style) -> Strip:
        """What Text.render gives, in a third of its time: each mix of tones is made once."""
        plain, spans = line.plain, line.spans
        edges = sorted({0, len(plain), *(edge for span in spans for edge in span[:2])})
        segments = [
            Segment(
                plain[start:end], self._mixed(base, *(t for a, b, t in spans if a <= start < b))
            )
            for start, end in pairwise(edges)
        ]
        return Strip(Segment.adjust_line_length(segments, width, base), width)

    def coloured(self, text: Text) -> Text:
        """For Textual's own widgets, which know no tones."""
        text.spans = [
            Span(start, end, self._mixed(Style(), tone)) for start, end, tone in text.spans
        ]
        return text

    def _mix(self, base: Style, *tones: str | Style) -> Style:
        return Style.chain(base, *(self._styles[str(tone)] for tone in tones))


def _tones(theme: Theme) -> dict[str, str]:
    variables = theme.to_color_system().generate()
    names = ("background", "foreground", "primary", "secondary", "accent")
    paper, ink, primary, secondary, accent = (Color.parse(variables[name]) for name in names)
    good, warning, bad = (Color.parse(variables[name]) for name in ("success", "warning", "error"))

    def wash(colour: Color, strength: float) -> str:
        return paper.blend(colour, strength, alpha=1).hex6

    return {
        "muted": wash(ink, 0.62),
        "frame": wash(ink, 0.28),
        "focus": primary.hex6,
        "key": f"bold {primary.hex6}",
        "strong": "bold",
        "heading": f"bold {wash(ink, 0.7)}",
        "good": good.hex6,
        "bad": bad.hex6,
        "review": warning.hex6,
        "broken": accent.hex6,
        "tag": secondary.hex6,
        "null": f"italic {wash(ink, 0.55)}",
        "cursor": f"on {wash(primary, 0.26)}",
        "cursor.idle": f"on {wash(ink, 0.09)}",
        "chosen": f"bold {paper.hex6} on {primary.hex6}",
        "alarm": f"bold {paper.hex6} on {bad.hex6}",
        "notice": f"{paper.hex6} on {warning.hex6}",
        "model.line": f"on {wash(bad, 0.11)}",
        "model.word": f"bold on {wash(bad, 0.3)}",
        "expected.line": f"on {wash(good, 0.1)}",
        "expected.word": f"bold on {wash(good, 0.27)}",
        "repair": f"bold {paper.hex6} on {secondary.hex6}",
        "sql.keyword": accent.hex6,
        "sql.function": primary.hex6,
        "sql.string": good.hex6,
        "sql.number": warning.hex6,
        "sql.name": f"not dim {secondary.hex6}",
        "sql.comment": f"italic {wash(ink, 0.55)}",
    }
