"""A linear tokenizer that ends each token where the engine does.

sqlglot's own cannot serve. It reads `{# ; #}` as a comment, nests comments in SQLite and forgets
how a literal was spelled, and each of those would change a verdict.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.letter_case import STRING_MARK, CaseRule
from sqlassay_server.sql.dialects.lexicon import ESCAPE_STRING, PLAIN_STRING


class TokenKind(StrEnum):
    WORD = "word"
    QUOTED_NAME = "quoted_name"
    STRING = "string"
    NUMBER = "number"
    SYMBOL = "symbol"
    COMMENT = "comment"


class Token(NamedTuple):
    kind: TokenKind
    text: str
    start: int
    # Equal for tokens that mean the same: a word in upper case, unless its case counts, and
    # anything else as written.
    key: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_KINDS = {kind.value: kind for kind in TokenKind} | {
    "nested_comment": TokenKind.COMMENT,
    "spark_comment": TokenKind.COMMENT,
    "continued_string": TokenKind.STRING,
    "dollar_string": TokenKind.STRING,
}
_COMMENT_MARK = re.compile(r"/\*|\*/")
_SPARK_COMMENT_MARK = re.compile(r"/\*(?!\+)|\*/")
_GAP_WITH_NEWLINE = r"[ \t\f]*(?:--[^\n\r]*)?[\n\r](?:[ \t\n\r\f]|--[^\n\r]*[\n\r])*"
_MORE_PLAIN = re.compile(_GAP_WITH_NEWLINE + PLAIN_STRING)
_MORE_ESCAPED = re.compile(_GAP_WITH_NEWLINE + ESCAPE_STRING, re.DOTALL)
_MAY_END_IN_A_SIGN = re.compile(r"[~!@#%^&|`?]")
_ASCII_RUN = re.compile(r"[A-Za-z]+")


# The gates and the warehouse each read the same query in turn.
@lru_cache(maxsize=16)
def tokenize(text: str, dialect: str, *, comments: bool = False) -> tuple[Token, ...]:
    """Raises InvalidSql if a quote or a comment is never closed."""
    record = dialect_named(dialect)
    tokens: list[Token] = []
    position = 0
    while match := record.lexicon.match(text, position):
        rule = str(match.lastgroup)
        start, position = match.span(rule)
        if rule == "word":
            tokens.append(
                Token(TokenKind.WORD, match[rule], start, fold_case(match[rule], str.upper))
            )
        elif rule == "operators":
            tokens.extend(_operators(match[rule], start))
        else:
            if rule in _END_FINDERS:
                position = _END_FINDERS[rule](text, start, position)
            if comments or _KINDS[rule] is not TokenKind.COMMENT:
                written = text[start:position]
                tokens.append(Token(_KINDS[rule], written, start, written))
    for place in places_of(record.case_counts, tokens):
        tokens[place] = tokens[place]._replace(key=tokens[place].text)
    return tuple(tokens)


def next_token_span(text: str, position: int, dialect: str) -> tuple[int, int] | None:
    """Where the next token or comment starts and ends, for text that is not SQL throughout."""
    if not (match := dialect_named(dialect).lexicon.match(text, position)):
        return None
    rule = str(match.lastgroup)
    start, end = match.span(rule)
    return start, _END_FINDERS[rule](text, start, end) if rule in _END_FINDERS else end


def backslash_escapes(dialect: str) -> bool:
    """Whether a quote after a backslash leaves a string open."""
    return len(tokenize(r"'\' -- '", dialect)[0].text) > len(r"'\'")


def places_of(rule: CaseRule | None, tokens: Sequence[Token]) -> list[int]:
    """The places among `tokens` that one of a record's rules of case finds."""
    if rule is None:
        return []
    code = [place for place, token in enumerate(tokens) if token.kind is not TokenKind.COMMENT]
    keys = [STRING_MARK * (tokens[n].kind is TokenKind.STRING) + tokens[n].key for n in code]
    return [code[found] for found in rule(keys)]


def fold_case(word: str, fold: Callable[[str], str] = str.lower) -> str:
    """Folds only ASCII letters: to the engines, é and É are different names."""
    return fold(word) if word.isascii() else _ASCII_RUN.sub(lambda run: fold(run[0]), word)


def respell(tokens: Sequence[Token], spell: Callable[[Token], str] = attrgetter("text")) -> str:
    """The tokens as one text, with a space for each gap or comment between them."""
    ends = [*(token.start for token in tokens[:1]), *(token.end for token in tokens)]
    return "".join(" " * (t.start != end) + spell(t) for end, t in zip(ends, tokens, strict=False))


def _operators(run: str, start: int) -> Iterator[Token]:
    """`<-` is two operators, so that `a<-1` works, but `@-` is one."""
    head = run if _MAY_END_IN_A_SIGN.search(run) else run.rstrip("+-")
    for operator in filter(None, (head, *run[len(head) :])):
        yield Token(TokenKind.SYMBOL, operator, start, operator)
        start += len(operator)


def _end_of_nested_comment(
    text: str, start: int, end: int, marks: re.Pattern[str] = _COMMENT_MARK
) -> int:
    depth = 1
    for mark in marks.finditer(text, end):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return _never_closed(text, start, end)


def _end_of_continued_string(text: str, start: int, end: int) -> int:
    """Two strings with a line break between them are one string."""
    more = _MORE_ESCAPED if text[start] in "eE" else _MORE_PLAIN
    while following := more.match(text, end):
        end = following.end()
    return end


def _end_of_dollar_string(text: str, start: int, end: int) -> int:
    closing = text.find(text[start:end], end)
    return closing + end - start if closing >= 0 else _never_closed(text, start, end)


def _never_closed(text: str, start: int, end: int) -> int:
    line = text.count("\n", 0, start) + 1
    raise InvalidSql(f"The {text[start:end][:40]} on line {line} is never closed.")


# Each takes the text and the span that its rule matched, which is only the token's beginning.
_END_FINDERS: dict[str, Callable[[str, int, int], int]] = {
    "nested_comment": _end_of_nested_comment,
    "spark_comment": partial(_end_of_nested_comment, marks=_SPARK_COMMENT_MARK),
    "continued_string": _end_of_continued_string,
    "dollar_string": _end_of_dollar_string,
    "unclosed": _never_closed,
}
