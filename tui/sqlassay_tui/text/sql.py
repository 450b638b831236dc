"""SQL with its syntax coloured, in any dialect and whether or not it parses."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby

from rich.highlighter import RegexHighlighter
from rich.text import Text

from sqlassay.v1.results_pb2 import TextSpan
from sqlassay_tui.text.lines import block
from sqlassay_tui.wording import printable

# Stands where a repair adds something.
INSERTION = "▲"
_KEYWORDS = (
    "all|and|any|as|asc|between|by|case|cross|current|current_date|current_timestamp|desc|distinct|"
    "else|end|except|exists|false|fetch|filter|following|from|full|group|having|ilike|in|inner|"
    "intersect|interval|is|join|lateral|left|like|limit|natural|not|null|nulls|offset|on|or|order|"
    "outer|over|partition|pivot|preceding|qualify|recursive|right|rows|select|then|true|unbounded|"
    "union|using|values|when|where|window|with|within"
)
_WORD = re.compile(r"\w+|\S")
_MOST_WORDS = 200
_QUOTED = ("sql.string", "sql.name")


class _SqlHighlighter(RegexHighlighter):
    base_style = "sql."
    highlights = (
        r"(?is)(?P<comment>--[^\n]*|/\*.*?(?:\*/|$))"
        r"|(?P<string>'[^']*'?)"
        r'|(?P<name>"[^"]*"|`[^`]*`)'
        rf"|(?<!\.)\b(?P<keyword>{_KEYWORDS})\b"
        r"|\b(?P<function>\w+)(?=\()"
        r"|\b(?P<number>\d+(?:\.\d+)?(?:e[-+]?\d+)?)\b",
    )


highlight = _SqlHighlighter()


def sql_text(sql: str) -> Text:
    return highlight(block(sql))


def marked_sql(
    sql: str, marks: Sequence[TextSpan], tone: str, repairs: Sequence[TextSpan] = ()
) -> Text:
    """One line, with the words that the server has marked."""

    def shown_at(place: int) -> int:
        # A tab or a control character is shown as several.
        return len(printable(sql[:place]))

    text = sql_text(sql)
    for spans, style in ((marks, tone), (repairs, "repair")):
        for span in spans:
            text.stylize(style, shown_at(span.start), shown_at(span.end))
    for place in [shown_at(span.start) for span in reversed(repairs) if span.start == span.end]:
        text = Text.assemble(text[:place], (INSERTION, "repair"), text[place:])
    return text


def mark_changed_words(generated: Sequence[Text], expected: Sequence[Text]) -> None:
    """Points at the words in which an answer and its repaired SQL differ, each shown whole."""
    ours, theirs = (
        [(text, word) for text in lines for word in _WORD.finditer(text.plain)]
        for lines in (generated, expected)
    )
    if max(len(ours), len(theirs)) > _MOST_WORDS:
        return
    keys = ([_key(*word) for word in words] for words in (ours, theirs))
    matcher = SequenceMatcher(None, next(keys), next(keys), autojunk=False)
    for change, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        if change != "equal":
            _mark(ours[our_start:our_end], "model.word")
            _mark(theirs[their_start:their_end], "expected.word")


def _key(text: Text, word: re.Match[str]) -> str:
    """Case matters only between quotes."""
    is_quoted = any(a <= word.start() < b and tone in _QUOTED for a, b, tone in text.spans)
    return word[0] if is_quoted else word[0].upper()


def _mark(words: list[tuple[Text, re.Match[str]]], tone: str) -> None:
    for _, group in groupby(words, key=lambda word: id(word[0])):
        (text, first), *rest = group
        text.stylize(tone, first.start(), (rest[-1][1] if rest else first).end())
