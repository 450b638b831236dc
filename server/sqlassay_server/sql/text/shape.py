"""Keys that are equal for queries that differ only in literals, aliases or layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import eq

from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.sql.dialects.lexicon import ESCAPE_STRING, PLAIN_STRING
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import key_at, statement_tokens
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint
from sqlassay_server.sql.text.names import dotted_name, quoted, unquoted
from sqlassay_server.sql.text.tokens import Token, TokenKind, backslash_escapes

# Its fingerprint sees through the most aliases, and no quoting or case tells two names apart.
_READ_AS = "duckdb"
_COMPARISONS = frozenset({"=", "<>", "!=", "<", ">", "<=", ">="})
_BEFORE_A_VALUE = _COMPARISONS | {"(", ",", "AND", "BETWEEN", "LIKE", "ILIKE", "LIMIT", "THEN"}
_PLACEHOLDER = re.compile(r"\?|\$\d+|[:@%]\w+|%\(|\{\{")
# The parts of a list in GROUP BY or ORDER BY that may stand before a column's position.
_IN_POSITIONS = frozenset({",", "ASC", "DESC"})
_NUMBERED_NAME = re.compile(r"\b[A-Z_]++\d\w*+(?!\s*\()")
_MOST_KNOWN = 200_000


class Shapes:
    """Bolder than a fingerprint, since two queries that it confuses only cost a draft."""

    def __init__(self, schema: Schema) -> None:
        self._dialect = schema.dialect
        self._tables: dict[str, list[tuple[tuple[str, ...], SchemaTable]]] = defaultdict(list)
        for table in schema.tables:
            path = _path(table.name.split("."))
            self._tables[path[-1]].append((path, table))
        renamed = (replace(table, name=_one_name(table)) for table in schema.tables)
        self._index = SchemaIndex(Schema(_READ_AS, tuple(renamed)))

    def tables_meant(self, path: Sequence[str]) -> list[SchemaTable]:
        """A query may qualify a name more than the schema does, or less."""
        alike = self._tables.get(path[-1], []) if path else []
        return [table for full, table in alike if all(map(eq, full[::-1], path[::-1]))]

    def of(self, sql: str) -> str:
        """Raises InvalidSql if the text cannot be tokenised."""
        tokens = statement_tokens(sql, self._dialect)
        words = [_spelled(token) for token in tokens]
        for start, end in _values(tokens):
            words[start:end] = ["''", *[""] * (end - start - 1)]
        for place, token in enumerate(tokens):
            parts = dotted_name(tokens, place + 1) if token.key in ("FROM", "JOIN") else []
            if len(tables := self.tables_meant(_path(part.text for part in parts))) == 1:
                length = 2 * len(parts) - 1
                words[place + 1 : place + 1 + length] = [_one_name(tables[0]), *[""] * (length - 1)]
        return sql_fingerprint(" ".join(words), _READ_AS, lambda: self._index)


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

    def __init__(self, schemas: Sequence[Schema]) -> None:
        self._varying = _varying(backslash_escapes(schemas[0].dialect))
        tables = [table for schema in schemas for table in schema.tables]
        names = [table.name for table in tables]
        names += [column.name for table in tables for column in table.columns]
        self._own_names = frozenset(_NUMBERED_NAME.findall(" ".join(names).upper()))
        self._known: dict[int, int] = {}

    def of(self, sql: str) -> int:
        rest = "?".join(filter(None, self._varying.split(sql.upper())))
        if (key := hash(rest)) not in self._known:
            if len(self._known) == _MOST_KNOWN:
                self._known.clear()
            # A tool may number its aliases anew for each query.
            marks = {name: name for name in _NUMBERED_NAME.findall(rest)}
            if made_up := [name for name in marks if name not in self._own_names]:
                marks |= {name: f"#{place}" for place, name in enumerate(made_up)}
                rest = _NUMBERED_NAME.sub(lambda name: marks[name[0]], rest)
            self._known[key] = hash("".join(rest.split()))
        return self._known[key]


@cache
def _varying(has_escapes: bool) -> re.Pattern[str]:
    """Literals and comments. The one group is what only looks like them, and stays."""
    kept = r'"[^"]*"|`[^`]*`|BY\s+\d(?:[\d\s,]|ASC|DESC)*'
    string = ESCAPE_STRING if has_escapes else PLAIN_STRING
    parts = rf"{string}|--[^\n]*|/\*.*?(?:\*/|\Z)|({kept})|\b\d[\d.]*"
    # The look ahead spares most characters a try at each of them.
    return re.compile(rf"""(?=['"`/B\d-])(?:{parts})""", re.DOTALL)


def _path(parts: Iterable[str]) -> tuple[str, ...]:
    """BigQuery quotes a whole path as one name."""
    return tuple(each for part in parts for each in part.strip('"`[]').lower().split("."))


def _one_name(table: SchemaTable) -> str:
    return ".".join(map(_name, _path(table.name.split("."))))


def _spelled(token: Token) -> str:
    return _name(unquoted(token.text)) if token.kind is TokenKind.QUOTED_NAME else token.text


def _name(text: str) -> str:
    return text if text.isidentifier() else quoted(text)


def _values(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The places of each literal with its sign, and of each whole list of them after IN."""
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
            yield place, end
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
