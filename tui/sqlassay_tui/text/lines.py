"""Users' text as lines of a given width."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Span, Text

from sqlassay_tui.wording import counted, printable

_WIDER_THAN_A_SCREEN = 1000
_CONSOLE = Console()
_BACKTICKED = re.compile("`([^`]+)`")


def line(text: str, tone: str = "") -> Text:
    return _toned(printable(text[:_WIDER_THAN_A_SCREEN], one_line=True), tone)


def block(text: str, tone: str = "") -> Text:
    return _toned(printable(text), tone)


def prose(text: str) -> Text:
    """A sentence of the server's, in which what stands between backticks is set off."""
    sentence = block(text)
    for quoted in _BACKTICKED.finditer(sentence.plain):
        sentence.stylize("frame", *quoted.span())
        sentence.stylize("sql.name", *quoted.span(1))
    return sentence


def _toned(text: str, tone: str) -> Text:
    return Text(text, spans=[Span(0, len(text), tone)] if tone else [])


def fit(text: Text | str, width: int, *, right: bool = False) -> Text:
    if width < 1:
        return Text()
    fitted = line(text) if isinstance(text, str) else text.copy()
    spare = width - fitted.cell_len
    if spare < 0:
        fitted.truncate(width, overflow="ellipsis")
    elif right:
        fitted.pad_left(spare)
    else:
        fitted.pad_right(spare)
    return fitted


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end. The left gives way."""
    return Text.assemble(fit(left, width - right.cell_len - 1), " ", right)


def joined(parts: Iterable[Text | str], separator: str = " · ") -> Text:
    texts = (line(part) if isinstance(part, str) else part for part in parts if part)
    return Text.assemble((separator, "muted")).join(texts)


def packed(parts: Iterable[Text], width: int) -> list[Text]:
    """Joins them on as few lines as hold them, and breaks none."""
    lines: list[Text] = []
    for part in filter(None, parts):
        if lines and (longer := joined([lines[-1], part])).cell_len <= width:
            lines[-1] = longer
        else:
            lines.append(part)
    return lines


def wrap(text: Text, width: int, *, hang: int = 0) -> list[Text]:
    """A line's continuations are indented as it is, and by `hang` more."""
    lines = []
    for whole in text.split("\n", allow_blank=True) if "\n" in text.plain else [text]:
        if whole.cell_len <= width:
            lines.append(whole)
            continue
        indent = min(len(whole.plain) - len(whole.plain.lstrip(" ")) + hang, width // 2)
        first, *rest = whole.wrap(_CONSOLE, max(width - indent, 2), overflow="fold")
        lines += [first, *(Text.assemble(" " * indent, piece) for piece in rest)]
    return lines


def labelled(label: str, text: Text | str, tone: str = "muted") -> Text:
    return Text.assemble(line(f"{label} ", tone), block(text) if isinstance(text, str) else text)


def bar(share: float, width: int, tone: str) -> Text:
    filled = max(round(share * width), share > 0)
    return Text.assemble(("━" * filled, tone), ("┄" * (width - filled), "frame"))


def progress_text(done: int, total: int, noun: str) -> str:
    return f"{bar(done / max(total, 1), 30, '').plain}  {done:,} of {counted(total, noun)}"
