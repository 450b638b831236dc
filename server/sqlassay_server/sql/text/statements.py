"""What tokens alone can tell of SQL text. All of it takes linear time."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.letter_case import KEEPS_CASE, where_case_may_count
from sqlassay_server.sql.text.tokens import Token, tokenize
from sqlassay_server.sql.text.unsafe_functions import refuse_unsafe_functions

_STANDARD_OPENERS = frozenset({"SELECT", "WITH", "VALUES"})
_OPENERS = {
    "sqlite": _STANDARD_OPENERS,
    "postgres": _STANDARD_OPENERS | {"TABLE"},
    "duckdb": _STANDARD_OPENERS
    | {"TABLE", "FROM", "PIVOT", "UNPIVOT", "PIVOT_WIDER", "PIVOT_LONGER"}
    # To DuckDB these are queries like any other, which may stand in a FROM.
    | {"DESCRIBE", "DESC", "SHOW", "SUMMARIZE"},
    "spark": _STANDARD_OPENERS | {"TABLE", "FROM"},
    "databricks": _STANDARD_OPENERS | {"TABLE", "FROM"},
    "snowflake": _STANDARD_OPENERS,
    "bigquery": _STANDARD_OPENERS | {"FROM"},
    "mysql": _STANDARD_OPENERS | {"TABLE"},
    "trino": _STANDARD_OPENERS | {"TABLE"},
}
# A driver would cut the query short at the first, and cannot encode the others.
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")


def split_queries(text: str, dialect: str) -> list[str]:
    """Each statement as written. Text that cannot be tokenised is one piece."""
    try:
        statements = _statements(tokenize(text, dialect))
    except InvalidSql:
        return [text.strip()]
    return [_as_written(text, statement) for statement in statements]


# Each layer that runs a query asks again.
@lru_cache(maxsize=8)
def single_query(text: str, dialect: str) -> str:
    """The one query in `text`, from its first token to its last. Else raises InvalidSql."""
    tokens = tokenize(text, dialect)
    statements = _statements(tokens)
    if not statements:
        raise InvalidSql("There is no query here. Write one SELECT.")
    _check_opener(statements[0], dialect)
    if len(statements) > 1:
        raise InvalidSql(f"Only one query may run, and this is {len(statements)} statements.")
    refuse_unsafe_functions(tokens, dialect)
    if dialect == "duckdb":
        _refuse_copy_in_with(tokens)
    query = _as_written(text, statements[0])
    if found := _UNSENDABLE.search(query):
        raise InvalidSql(f"SQL cannot hold the character U+{ord(found[0]):04X}. Remove it.")
    return query


def same_sql(a: str, b: str, dialect: str) -> bool:
    """Equal but for layout, comments, a last semicolon and case where it means nothing."""
    try:
        first, second = _keys(a, dialect), _keys(b, dialect)
    except InvalidSql:
        return False
    return bool(first) and first == second


def differ_in_telling_case(a: str, b: str, dialect: str) -> bool:
    """For two texts of the same SQL: whether their letter case may still give them other rows."""
    if dialect not in KEEPS_CASE:
        return False
    first, second = (_statements(tokenize(text, dialect))[0] for text in (a, b))
    return any(first[n].text != second[n].text for n in where_case_may_count(first))


def _statements(tokens: Sequence[Token]) -> list[list[Token]]:
    runs = groupby(tokens, key=lambda token: token.key == ";")
    return [list(run) for is_semicolon, run in runs if not is_semicolon]


def _as_written(text: str, statement: list[Token]) -> str:
    return text[statement[0].start : statement[-1].end]


def _keys(text: str, dialect: str) -> list[list[str]]:
    statements = _statements(tokenize(text, dialect))
    return [[token.key for token in statement] for statement in statements]


def _refuse_copy_in_with(tokens: Sequence[Token]) -> None:
    """DuckDB lets COPY write in the folder that it spills to, however it is locked down."""
    keys = [token.key for token in tokens]
    for before, bracket, word in zip(keys, keys[1:], keys[2:], strict=False):
        if (bracket, word) == ("(", "COPY") and before in ("AS", "MATERIALIZED"):
            raise InvalidSql("Only a read-only query may run, and this one holds COPY.")


def _check_opener(statement: list[Token], dialect: str) -> None:
    opener = next((token for token in statement if token.key != "("), statement[0])
    if opener.key not in _OPENERS[dialect]:
        raise InvalidSql(
            f"Only a read-only query may run, and this starts with `{opener.text[:40]}`. "
            "Start with SELECT or WITH."
        )
