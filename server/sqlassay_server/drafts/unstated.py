"""The values of a query that a model's question leaves out. An agent could not guess them."""

import re
from collections.abc import Iterator

from sqlassay_server.assessment.claims.number_words import WHOLE, whole_number
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.phrases import some_of
from sqlassay_server.sql.text.brackets import key_at
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

UNSTATED = "unstated"
_BEFORE_A_VALUE = frozenset(
    {"=", "<>", "!=", "<", ">", "<=", ">=", "LIKE", "ILIKE", "BETWEEN", "LIMIT", "IN"}
    | {"DATE", "TIMESTAMP", "INTERVAL"}
)
# What may stand between the values of one condition.
_BETWEEN_VALUES = frozenset({"(", ",", "AND", "-"})
# They stand for "none", "any" and "the first" more often than for themselves.
_SMALL = frozenset({"0", "1"})
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_DATE = re.compile(r"'(\d{4})-\d\d-\d\d")
_NUMBER_IN_WORDS = re.compile(rf"\b{WHOLE}")
_STEM = 5


def unstated(question: str, sql: str, dialect: str, original: str = "") -> tuple[Finding, ...]:
    """For a phrasing, only the values count that its `original` question states."""
    try:
        values = list(dict.fromkeys(_values(tokenize(sql, dialect))))
    except InvalidSql:
        return ()
    wanted = [each for each in values if not original or _is_stated(each, original)]
    if not (missing := [each[:60] for each in wanted if not _is_stated(each, question)]):
        return ()
    detail = (
        f"The model's question does not seem to state {some_of(missing, 5)}, which the query uses."
    )
    return (Finding(UNSTATED, f"{detail} Check that an agent could know."),)


def _values(tokens: tuple[Token, ...]) -> Iterator[str]:
    is_expected = False
    for place, token in enumerate(tokens):
        is_literal = token.kind in (TokenKind.STRING, TokenKind.NUMBER)
        if is_literal and is_expected and token.text not in _SMALL:
            yield token.text
        # After LIMIT or a comparison, a comma begins something else.
        ends = token.key == "," and key_at(tokens, place - 2) in _BEFORE_A_VALUE
        goes_on = is_literal or (token.key in _BETWEEN_VALUES and not ends)
        is_expected = token.key in _BEFORE_A_VALUE or (is_expected and goes_on)


def _is_stated(value: str, question: str) -> bool:
    text = re.sub(r"(?<=\d),(?=\d{3})", "", question.casefold())
    said = {_stem(word) for word in _WORD.findall(text)}
    said |= {_stem(str(whole_number(words)[0])) for words in _NUMBER_IN_WORDS.findall(text)}
    if date := _DATE.match(value):
        # "In 2024" ends on the first day of 2025.
        return date[1] in said or (value[6:11] == "01-01" and str(int(date[1]) - 1) in said)
    return said.issuperset(map(_stem, _WORD.findall(value.casefold())))


def _stem(word: str) -> str:
    if word[0].isdigit():
        return word.rstrip("0").rstrip(".") if "." in word else word
    return word.removesuffix("s")[:_STEM]
