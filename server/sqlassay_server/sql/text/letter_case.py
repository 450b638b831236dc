"""The unquoted words whose case has a meaning, as places among a query's tokens."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlassay_server.sql.text.tokens import Token

_CLAUSES = {"SELECT", "FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT"}
# These keep a name's case where it becomes a value or a key.
KEEPS_CASE = ("duckdb", "spark", "databricks", "bigquery")
_MAKES_NAMES_VALUES = frozenset(
    {"PIVOT", "UNPIVOT", "PIVOT_WIDER", "PIVOT_LONGER", "STRUCT", "STRUCT_PACK", "{", ":=", "ALIAS"}
    | {"JSON", "TO_JSON", "ROW_TO_JSON", "TO_JSON_STRING", "JSON_GROUP_ARRAY"}
)


def where_case_may_count(tokens: Sequence[Token]) -> Iterable[int]:
    """Where only the database can tell: in DuckDB, `a.b` is a struct's field or a JSON key."""
    keys = [token.key.upper() for token in tokens]
    if not _MAKES_NAMES_VALUES.isdisjoint(keys):
        return range(len(keys))
    sources = set(_source_names(keys))
    return (n for n in range(2, len(keys)) if keys[n - 1] == "." and keys[n - 2] not in sources)


def _source_names(keys: Sequence[str]) -> Iterator[str]:
    """The tables and their aliases, among the other words that stand between them."""
    in_from = [False]
    for key, after in pairwise([*keys, ""]):
        if key == "(":
            in_from.append(False)
        elif key == ")" and len(in_from) > 1:
            in_from.pop()
        elif key in _CLAUSES or key in ("JOIN", "ON"):
            in_from[-1] = key in ("FROM", "JOIN")
        elif in_from[-1] and after != ".":
            yield key


def _path_steps(tokens: Sequence[Token]) -> Iterator[int]:
    """In `v:a.b` and `v['a'].b`, a and b are JSON keys."""
    in_path, before = False, None
    for place, token in _without_comments(tokens):
        if token.key == "]":
            in_path = True
        elif token.key == ":":
            in_path = before is not None and before.kind != "string"
        elif in_path and before and before.key in (":", "."):
            yield place
        elif token.key != ".":
            in_path = False
        before = token


def _table_names(tokens: Sequence[Token]) -> Iterator[int]:
    """And any other word beside a dot, since it may be a dataset, an alias or a JSON key."""
    code = list(_without_comments(tokens))
    keys = ["", *(token.key for _, token in code), ""]
    in_from, starts_table = [False], False
    for before, (place, token), after in zip(keys, code, keys[2:], strict=False):
        is_listed = before == "," and in_from[-1]
        starts_table = before in ("FROM", "JOIN") or is_listed or (before == "(" and starts_table)
        is_keyword = after == "(" or token.key in ("SELECT", "WITH", "VALUES", "FROM")
        if "." in (before, after) or (starts_table and not is_keyword):
            yield place
        elif token.key in _CLAUSES:
            in_from[-1] = token.key == "FROM"
        if token.key == "(":
            in_from.append(starts_table)
        elif token.key == ")" and len(in_from) > 1:
            in_from.pop()


def _without_comments(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    return (each for each in enumerate(tokens) if each[1].kind != "comment")


WHERE_CASE_COUNTS: dict[str, Callable[[Sequence[Token]], Iterator[int]]] = {
    **dict.fromkeys(("snowflake", "spark", "databricks"), _path_steps),
    **dict.fromkeys(("bigquery", "mysql"), _table_names),
}
