"""Queries of Snowflake's semantic views: `FROM SEMANTIC_VIEW(name METRICS …)`, or with `AGG()`."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.brackets import key_at
from sqlassay_server.sql.text.names import path_at
from sqlassay_server.sql.text.purpose import tables_named
from sqlassay_server.sql.text.tokens import Token, tokenize

_CLAUSES = ("METRICS", "FACTS", "DIMENSIONS")
_REFUSED = re.compile(
    r"'([^']+)' does not exist or not authorized"
    r"|Insufficient privileges to operate on [^']*'([^']+)'"
)


def as_subqueries(tokens: Sequence[Token]) -> list[Token]:
    """Each SEMANTIC_VIEW() as a SELECT of all that it holds, for the gate to look through.

    sqlglot reads only a part of its syntax, and no alias without AS.
    """
    openings, plain = set(_openings(tokens)), list(tokens)
    is_in_view, lists_next = [False], False
    for place, token in enumerate(tokens):
        # Where a name must stand, METRICS is one.
        is_name = lists_next or key_at(tokens, place + 1) in (".", ",", ")")
        is_clause = is_in_view[-1] and token.key in _CLAUSES and not is_name
        if is_clause:
            plain[place] = token._replace(text=",".ljust(len(token.text)))
        elif token.key == "(":
            is_in_view.append(place in openings)
            if place in openings:
                plain[place - 1] = tokens[place - 1]._replace(text="(")
                plain[place] = token._replace(text="SELECT ")
        elif token.key == ")" and len(is_in_view) > 1:
            is_in_view.pop()
        lists_next = is_clause or token.key in ("(", ",", ".", "AS")
    return plain


def refused_view(sql: str, error: str, dialect: str) -> tuple[str, ...]:
    """The path of the query's view that the error says is missing or not granted, if any."""
    if not dialect_named(dialect).gate.has_semantic_views:
        return ()
    refused = {
        (each[1] or each[2]).replace('"', "").lower().rpartition(".")[2]
        for each in _REFUSED.finditer(error)
    }
    views = _views_in(sql, dialect) if refused else []
    return next((path for path in views if refused.intersection(map(str.lower, path))), ())


def grant_advice(view: Sequence[str]) -> str:
    return (
        f"The database's role needs SELECT on the semantic view {'.'.join(view)}, and USAGE on "
        "its database and schema."
    )


def _views_in(sql: str, dialect: str) -> list[tuple[str, ...]]:
    try:
        tokens = tokenize(sql, dialect)
        has_metrics = any((x.key, y.key) == ("AGG", "(") for x, y in pairwise(tokens))
        by_name = sorted(tables_named(sql, dialect)) if has_metrics else []
    except InvalidSql:
        return []
    return [path_at(tokens, place + 1, dialect) for place in _openings(tokens)] + by_name


def _openings(tokens: Sequence[Token]) -> Iterator[int]:
    """The places of the brackets that follow SEMANTIC_VIEW where a table may stand."""
    for place in range(2, len(tokens)):
        is_called = (tokens[place - 1].key, tokens[place].key) == ("SEMANTIC_VIEW", "(")
        if is_called and tokens[place - 2].key in ("FROM", "JOIN", ","):
            yield place
