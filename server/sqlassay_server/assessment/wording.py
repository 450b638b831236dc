"""SQL and values as they appear in one short line."""

import re
from collections.abc import Iterable

ANSWER, EXPECTED = "the answer", "the expected query"

_WORD = re.compile(r"[^\W\d_]+|\d+|[%$€£¥]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_CODE = 70
_LONGEST_EDIT = 200
_LONGEST_TEXT = 40
_MOST_LISTED = 3


def words_of(text: str) -> tuple[str, ...]:
    """Those of a name, a query or a question, in lower case."""
    return tuple(_WORD.findall(_HUMP.sub(" ", text).casefold()))


def code(sql: str) -> str:
    return f"`{_cut(sql, _LONGEST_CODE)}`"


def long_code(sql: str) -> str:
    """For an edit, which is of little use unless it can be read to its end."""
    return f"`{_cut(sql, _LONGEST_EDIT)}`"


def text_value(text: str) -> str:
    return f"'{_cut(text, _LONGEST_TEXT)}'"


def listed(parts: Iterable[str]) -> str:
    shown = list(dict.fromkeys(parts))
    if len(shown) > _MOST_LISTED + 1:
        shown[_MOST_LISTED:] = [f"{len(shown) - _MOST_LISTED} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def _cut(text: str, length: int) -> str:
    """Spaces stay as they are, since padding may be the very difference."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"
