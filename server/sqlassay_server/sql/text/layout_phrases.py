"""A query as a tree of brackets, with each token's spelling and spacing settled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlassay_server.sql.text.brackets import (
    CLOSERS,
    Group,
    Node,
    key_at,
    nest,
    without_last_semicolons,
)
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

# Each level costs a copy of its text and two columns of the pane.
_DEEPEST = 23
_KEYWORD_TEXT = """ALL AND AS ASC BETWEEN BY CASE CROSS DESC DISTINCT ELSE END EXCEPT EXISTS FALSE
    FETCH FILTER FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTERVAL IS JOIN LATERAL LIKE LIMIT
    NATURAL NOT NULL NULLS OFFSET ON OR ORDER OUTER OVER PARTITION QUALIFY RECURSIVE SELECT THEN
    TRUE UNION USING VALUES WHEN WHERE WINDOW WITH WITHIN"""
_KEYWORDS = frozenset(_KEYWORD_TEXT.split())
_FUNCTION_TEXT = "AVG CAST COALESCE COUNT EXTRACT LEFT MAX MIN NULLIF RIGHT ROUND SUM"
_FUNCTIONS = frozenset(_FUNCTION_TEXT.split())
_TIGHT_AFTER = frozenset({"(", "[", "{", ".", "::"})
_TIGHT_BEFORE = frozenset({")", "]", "}", ".", "::", ",", ";"})


@dataclass(frozen=True, slots=True)
class Phrase:
    """A token, or a pair of brackets with all that is between them."""

    kind: TokenKind
    text: str
    # That of its first token. A comment has none, nor has a word that can only be a name.
    key: str
    # A space comes before it, unless it starts a line.
    spaced: bool
    inner: list[Phrase] = field(default_factory=list)
    holds_line_end: bool = False

    @property
    def ends_line(self) -> bool:
        return self.kind is TokenKind.COMMENT and self.text.startswith("--")

    @property
    def opening(self) -> Phrase:
        return Phrase(self.kind, self.text[0], self.key, self.spaced)

    @property
    def closing(self) -> Phrase:
        return Phrase(self.kind, self.text[-1], self.text[-1], spaced=False)


def phrases_of(sql: str, dialect: str) -> list[Phrase]:
    tokens = without_last_semicolons(tokenize(sql, dialect, comments=True))
    names = {token.key for index, token in enumerate(tokens) if _is_name(tokens, index)}
    settled = {token: _phrase(tokens, index, names) for index, token in enumerate(tokens)}

    def phrase_of(node: Node) -> Phrase:
        if isinstance(node, Group):
            return _bracketed(list(map(phrase_of, (node.opening, *node.inner, node.closing))))
        return settled[node]

    return list(map(phrase_of, nest(tokens, _DEEPEST)))


def _bracketed(phrases: list[Phrase]) -> Phrase:
    opening, *rest = phrases
    return Phrase(
        TokenKind.SYMBOL,
        opening.text + "".join(" " * phrase.spaced + phrase.text for phrase in rest),
        opening.key,
        opening.spaced,
        inner=rest[:-1],
        holds_line_end=any(phrase.ends_line or phrase.holds_line_end for phrase in rest),
    )


def _is_name(tokens: Sequence[Token], index: int) -> bool:
    """Whether its place makes a word a name, even if it is spelled like a keyword."""
    token, before = tokens[index], key_at(tokens, index - 1)
    is_given = before == "AS" and key_at(tokens, index + 1) != "MATERIALIZED"
    return token.kind is TokenKind.WORD and (is_given or before == ".")


def _phrase(tokens: Sequence[Token], index: int, names: set[str]) -> Phrase:
    token, after = tokens[index], key_at(tokens, index + 1)
    is_keyword = token.key in _KEYWORDS or (
        token.key in _FUNCTIONS and after in ("(", "JOIN", "OUTER")
    )
    # Elsewhere such a word may be either, and as written it is right for both.
    text = token.key if is_keyword and token.key not in names else token.text
    key = "" if token.kind is TokenKind.COMMENT or _is_name(tokens, index) else token.key
    return Phrase(token.kind, text, key, spaced=index > 0 and _is_spaced(tokens, index))


def _is_spaced(tokens: Sequence[Token], index: int) -> bool:
    before, token = tokens[index - 1], tokens[index]
    was_spaced = before.end < token.start
    if token.kind is TokenKind.COMMENT:
        return True
    if before.key in _TIGHT_AFTER or token.key in _TIGHT_BEFORE:
        return False
    if token.key == "(" and before.kind is TokenKind.WORD:
        return before.key in _KEYWORDS or (was_spaced and before.key not in _FUNCTIONS)
    if token.key in ("[", ":") or before.key == ":":
        return was_spaced
    if before.key in ("-", "+") and (index < 2 or not _ends_a_value(tokens[index - 2])):
        return was_spaced
    return True


def _ends_a_value(token: Token) -> bool:
    if token.kind is TokenKind.SYMBOL:
        return token.key in CLOSERS.values()
    return token.key not in _KEYWORDS
