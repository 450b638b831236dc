"""Writes the values of a Genie query's `:name` parameters into its text."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects.spark import DATABRICKS
from sqlassay_server.sql.text.names import as_name, unquoted
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

# Even with no space after one of these, a colon starts a parameter and not a path into JSON.
_BEFORE_A_VALUE = re.compile(
    r"SELECT|DISTINCT|WHERE|HAVING|QUALIFY|ON|BY|AND|OR|NOT|BETWEEN|[IR]?LIKE|REGEXP|DIV"
    r"|CASE|WHEN|THEN|ELSE|FROM|LIMIT|OFFSET|INTERVAL"
)
_TEXT_TYPE = re.compile(r"STRING|VARCHAR|CHAR")
_MOST_DIGITS = 38
_INTEGERS = range(-(2**31), 2**31)


def with_parameters(query: Mapping[str, Any], dialect: str) -> str:
    """The query as Databricks would bind it, with literals that `dialect` reads."""
    sql = str(query["query"])
    listed = (each for each in query.get("parameters") or [] if isinstance(each, dict))
    parameters = {str(each.get("keyword")): each for each in listed}
    try:
        markers = list(_markers(sql)) if parameters else []
    except InvalidSql:
        # The grade will say what is never closed.
        return sql
    for before, colon, name in reversed(markers):
        keyword = unquoted(name.text) if name.kind is TokenKind.QUOTED_NAME else name.text
        if keyword in parameters:
            gap = " " * (before.kind is TokenKind.WORD and before.end == colon.start)
            # INTERVAL takes a string, and no expression.
            literal = _literal(parameters[keyword], dialect, as_text=before.key == "INTERVAL")
            sql = sql[: colon.start] + gap + literal + sql[name.end :]
    return sql


def _markers(sql: str) -> Iterator[tuple[Token, Token, Token]]:
    tokens = tokenize(sql, DATABRICKS.name)
    for before, colon, name in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if colon.key == ":" and colon.end == name.start and not _starts_path(before, colon):
            yield before, colon, name


def _starts_path(before: Token, colon: Token) -> bool:
    """As in `raw:owner`, and a field's type in `STRUCT<a:int>`."""
    if before.kind is TokenKind.WORD:
        return before.end == colon.start and not _BEFORE_A_VALUE.fullmatch(before.key.upper())
    return before.key in (")", "]") or as_name(before) is not None


def _literal(parameter: Mapping[str, Any], dialect: str, *, as_text: bool) -> str:
    # Not at the top, since checking a product's settings loads this module.
    from sqlglot import exp

    if parameter.get("value") is None:
        return "NULL"
    value, declared = str(parameter["value"]), str(parameter.get("sql_type") or "STRING").upper()
    # Databricks escapes with a backslash, and may read 'O''Neil' as ONeil.
    text = exp.Literal.string(value).sql(dialect)
    if as_text or _TEXT_TYPE.fullmatch(declared):
        return text
    return f"CAST({text} AS {_wide_enough(declared, value)})"


def _wide_enough(declared: str, value: str) -> str:
    """A type that holds the value, where Genie names only its family.

    By themselves, DECIMAL has ten digits and no fraction, and INT 32 bits.
    """
    try:
        number = Decimal(value)
    except InvalidOperation:
        return declared
    exponent = number.as_tuple().exponent
    if not isinstance(exponent, int):
        return declared
    whole, fraction = max(number.adjusted() + 1, 1), max(-exponent, 0)
    if declared in ("INT", "INTEGER"):
        return declared if _INTEGERS.start <= number < _INTEGERS.stop else "BIGINT"
    if declared not in ("DECIMAL", "DEC", "NUMERIC"):
        return declared
    return (
        f"DECIMAL({whole + fraction}, {fraction})" if whole + fraction <= _MOST_DIGITS else "DOUBLE"
    )
