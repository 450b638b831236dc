"""Keys that are equal for queries that differ only in literals, aliases or layout."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from sqlassay_server.sql.dialects.lexicon import ESCAPE_STRING, PLAIN_STRING
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import key_at, statement_tokens
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint
from sqlassay_server.sql.text.tokens import Token, TokenKind, backslash_escapes

_COMPARISONS = frozenset({"=", "<>", "!=", "<", ">", "<=", ">="})
_BEFORE_A_VALUE = _COMPARISONS | {"(", ",", "AND", "BETWEEN", "LIKE", "ILIKE", "LIMIT", "THEN"}
_PLACEHOLDER = re.compile(r"\?|\$\d+|[:@%]\w+|%\(|\{\{")
# The parts of a list in GROUP BY or ORDER BY that may stand before a column's position.
_IN_POSITIONS = frozenset({",", "ASC", "DESC"})
_NUMBERED_NAME = re.compile(r"\b[A-Z_]+\d\w*\b(?!\s*\()")
_DIGIT = re.compile(r"\d")


def shape_of(sql: str, schema_index: SchemaIndex) -> str:
    """Raises InvalidSql if the text cannot be tokenised."""
    dialect = schema_index.dialect
    parts, end = [], 0
    for start, stop in _values(statement_tokens(sql, dialect)):
        parts += [sql[end:start], " '' "]
        end = stop
    return sql_fingerprint("".join(parts) + sql[end:], dialect, lambda: schema_index)


def has_placeholders(sql: str, dialect: str) -> bool:
    """Whether a program was to fill in some of its values."""
    tokens = statement_tokens(sql, dialect)
    return any(
        key_at(tokens, place - 1) in _BEFORE_A_VALUE and _PLACEHOLDER.match(sql, token.start)
        for place, token in enumerate(tokens)
    )


class RoughShapes:
    """Sorts a history's rows before any is tokenised, which takes ten times as long.

    Queries with one rough shape have one shape. The reverse need not hold.
    """

    def __init__(self, dialect: str, own_names: frozenset[str]) -> None:
        """`own_names` are the schema's, in upper case."""
        self._varying = _varying(backslash_escapes(dialect))
        self._own_names = own_names

    def of(self, sql: str) -> int:
        rest = "?".join(filter(None, self._varying.split(sql.upper())))
        if _DIGIT.search(rest):
            # A tool may number its aliases anew for each query.
            names = dict.fromkeys(_NUMBERED_NAME.findall(rest))
            if made_up := [name for name in names if name not in self._own_names]:
                marks = {name: f"#{place}" for place, name in enumerate(made_up)}
                rest = _NUMBERED_NAME.sub(lambda name: marks.get(name[0], name[0]), rest)
        return hash("".join(rest.split()))


@cache
def _varying(has_escapes: bool) -> re.Pattern[str]:
    """Literals and comments. The one group is what only looks like them, and stays."""
    kept = r'"[^"]*"|`[^`]*`|BY\s+\d(?:[\d\s,]|ASC|DESC)*'
    string = ESCAPE_STRING if has_escapes else PLAIN_STRING
    parts = rf"{string}|--[^\n]*|/\*.*?(?:\*/|\Z)|({kept})|\b\d[\d.]*"
    # The look ahead spares most characters a try at each of them.
    return re.compile(rf"""(?=['"`/B\d-])(?:{parts})""", re.DOTALL)


def _values(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The span of each literal with its sign, and of each whole list of them after IN."""
    place, may_be_position = 0, False
    while place < len(tokens):
        token, before = tokens[place], key_at(tokens, place - 1)
        is_number = token.kind is TokenKind.NUMBER
        may_be_position = before == "BY" or (
            may_be_position and (is_number or token.key in _IN_POSITIONS)
        )
        end = place if may_be_position and is_number else _end_of_literal(tokens, place)
        if end > place and before == "(" and key_at(tokens, place - 2) == "IN":
            while (
                key_at(tokens, end) == "," and (more := _end_of_literal(tokens, end + 1)) > end + 1
            ):
                end = more
        if end > place:
            yield token.start, tokens[end - 1].end
        place = max(end, place + 1)


def _end_of_literal(tokens: Sequence[Token], place: int) -> int:
    """`place` itself, where none begins there."""
    before = key_at(tokens, place - 1)
    start = place + (key_at(tokens, place) == "-" and before in _BEFORE_A_VALUE)
    if start >= len(tokens):
        return place
    is_truth = tokens[start].key in ("TRUE", "FALSE") and before in _COMPARISONS
    is_literal = is_truth or tokens[start].kind in (TokenKind.STRING, TokenKind.NUMBER)
    return start + 1 if is_literal else place
