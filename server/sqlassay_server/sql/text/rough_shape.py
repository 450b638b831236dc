"""Sorts a history's rows before any is tokenised, which takes ten times as long."""

import re
from collections.abc import Sequence
from functools import cache

from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.dialects.lexicon import ESCAPE_STRING, PLAIN_STRING
from sqlassay_server.sql.text.shape import PERIOD
from sqlassay_server.sql.text.tokens import backslash_escapes

_WORD = re.compile(r"(\w+)")
# Neither a keyword nor a function: it has a digit, or it qualifies a column.
_MADE_UP = re.compile(r"\b[A-Z_]++(?:\d\w*+(?!\s*\()|(?=\.))")
_ITEM_ALIAS = re.compile(r"AS\s++(\w++)\s*+(?:,|FROM\b)")
_MOST_KNOWN = 200_000
# What looks like a literal or holds one, and yet tells two queries apart.
_KEPT = (
    r'"[^"]*"|`[^`]*`',
    rf"{PERIOD}(?!')",
    r"->>?\s*'\w+'(?!')",
    # Positions in GROUP BY and ORDER BY.
    r"""BY\s+(?:[\w."]++(?:\s++(?:ASC|DESC|NULLS|FIRST|LAST))*+\s*+,\s*+){0,50}\d+""",
    # `LIMIT 0` and `WHERE 1 = 0` only ask for the columns.
    r"\b0(?![\d.])",
)


class RoughShapes:
    """Queries with one rough shape have one shape and one purpose. The reverse need not hold."""

    def __init__(self, schemas: Sequence[Schema]) -> None:
        self._varying = _varying(backslash_escapes(schemas[0].dialect))
        tables = [table for schema in schemas for table in schema.tables]
        names = [table.name for table in tables]
        names += [column.name for table in tables for column in table.columns]
        self._own_names = frozenset(_WORD.findall(" ".join(names).upper()))
        self._known: dict[int, int] = {}

    def of(self, sql: str) -> int:
        # Not `?`, which a query may hold as a placeholder.
        rest = "\0".join(filter(None, self._varying.split(sql.upper())))
        if (key := hash(rest)) not in self._known:
            if len(self._known) == _MOST_KNOWN:
                self._known.clear()
            self._known[key] = hash(" ".join(self._without_aliases(rest).split()))
        return self._known[key]

    def _without_aliases(self, text: str) -> str:
        """A tool may make them up anew for each query."""
        # One that occurs again may also be a keyword, as in `extract(year FROM day) AS year`.
        unused = [name for name in _ITEM_ALIAS.findall(text) if text.count(name) == 1]
        made_up = dict.fromkeys([*_MADE_UP.findall(text), *unused])
        marks = {x: f"#{place}" for place, x in enumerate(made_up) if x not in self._own_names}
        parts = _WORD.split(text) if marks else [text]
        return "".join(map(marks.get, parts, parts))


@cache
def _varying(has_escapes: bool) -> re.Pattern[str]:
    """Literals and comments. The one group is what stays."""
    string = ESCAPE_STRING if has_escapes else PLAIN_STRING
    parts = rf"({'|'.join(_KEPT)})|{string}|--[^\n]*|/\*.*?(?:\*/|\Z)|\b\d[\d.]*"
    # The look ahead spares most characters a try at each of them.
    return re.compile(rf"""(?=['"`/B\d-])(?:{parts})""", re.DOTALL)
