"""Tells SQL that cannot run until values are put into it."""

import re
from functools import lru_cache

from sqlassay_server.formats.sources.record import LONGEST_SQL
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.tokens import Token, TokenKind, respell, tokenize

# It spares most queries the lexer.
_MAYBE_A_MARK = re.compile(r"[?$:@](?:(?<=\$)[\d{]|(?<=[\s=<>(,]\?)|(?<=[\s=<>(,][:@])\w)")
# Only where a value is due, since `?` and `:` are also operators on JSON.
_MARK = re.compile(
    r"""(?<![\w$])\$[\d{]
      | (?:[=<>(,]|\b(?:LIKE|ILIKE|IN|BETWEEN|AND|LIMIT|OFFSET|THEN|ELSE)\ )\ ?(?:\?|[:@]\w)""",
    re.VERBOSE,
)
# dbt's ref() and source() are not among these: the product resolves them.
_TEMPLATE = re.compile(
    r"\{%-?\s*[a-z]+\s|\{\{-?\s*(?!(?:ref|source)\s*\()(?:#\d|[A-Za-z_][\w. ]*+(?:\}\}|[(|:]))"
)


def has_placeholders(sql: str, dialect: str) -> bool:
    """Whether it has a driver's marks, such as `$1` and `?`, or a template's."""
    may_have = _MAYBE_A_MARK.search(sql) or ("{" in sql and _TEMPLATE.search(sql))
    return bool(may_have) and len(sql) < LONGEST_SQL and _has_them_in_code(sql, dialect)


@lru_cache(maxsize=256)
def _has_them_in_code(sql: str, dialect: str) -> bool:
    try:
        tokens = tokenize(sql, dialect)
    except InvalidSql:
        return False
    # A template is filled inside strings too.
    return bool(_MARK.search(respell(tokens, _unless_quoted)) or _TEMPLATE.search(respell(tokens)))


def _unless_quoted(token: Token) -> str:
    return "''" if token.kind in (TokenKind.STRING, TokenKind.QUOTED_NAME) else token.key
