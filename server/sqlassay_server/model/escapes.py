"""Reads a text as it was before JSON, Python, a URL, a form, HTML or SQL escaped it."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

Span = tuple[int, int]

# As in a JSON document within another, quoted by Python on a web page.
_DEEPEST = 5
_BYTES = r"{0}(?:[c-f]{1}(?:{0}[89ab]{1})+|{1}{1})"
_ESCAPE = re.compile(
    "|".join(
        [
            _BYTES.format("%", "[0-9a-f]"),
            _BYTES.format(r"\\x", "[0-9a-f]"),
            r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\(?-i:u)[0-9a-f]{4}",
            r"\\(?-i:U)00(?:0[0-9a-f]|10)[0-9a-f]{4}",
            r"""\\(?-i:[\\/"'bfnrt])|&#\d{1,7};|&#x[0-9a-f]{1,6};|&[a-z][a-z0-9]{1,30};|\+|''""",
        ]
    ),
    re.IGNORECASE | re.ASCII,
)
_SIMPLE = {"+": " ", "\\b": "\b", "\\f": "\f", "\\n": "\n", "\\r": "\r", "\\t": "\t"}


def readings(text: str) -> Iterator[str]:
    """The text, and then what is left as each layer of escapes is taken off."""
    yield text
    for _ in range(_DEEPEST):
        text, before = _ESCAPE.sub(_meaning, text), text
        if text == before:
            return
        yield text


def spans_before_reading(spans: Sequence[Span], text: str) -> list[Span]:
    """Where these parts of a text's next reading stand in the text itself."""
    if not spans:
        return []
    escapes = [(match, len(_meaning(match))) for match in _ESCAPE.finditer(text)]
    lost = [0, *accumulate(len(match[0]) - length for match, length in escapes)]
    ends = [match.end() - gone for (match, _), gone in zip(escapes, lost[1:], strict=True)]
    return [
        (start + lost[bisect_right(ends, start)], end + lost[bisect_right(ends, end)])
        for start, end in spans
    ]


def _meaning(match: re.Match[str]) -> str:
    escape = match[0]
    if len(escape) <= 2:
        return _SIMPLE.get(escape, escape[-1])
    if escape[0] == "&":
        return html.unescape(escape)
    data = bytes.fromhex(re.sub(r"%|\\.", "", escape))
    if escape[1] in "uU":
        return data.decode("utf-16-be" if escape[1] == "u" else "utf-32-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")
