"""What a cell of an answer file holds: a query, a reply with one in it, or a result."""

import re
from collections.abc import Iterator
from itertools import islice

from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.agents.sql_or_prose import is_statement
from sqlassay_server.formats.answer_headers import Role
from sqlassay_server.formats.columns import looks_like_sql

# A query's result: a number, or rows.
_VALUE = re.compile(r"""-?\d[\d.,]*\Z|[\[(]{2}|\[['"]?-?\d|\{['"](rows|values?)['"]""")
_MENTIONS_A_QUERY = re.compile(r"\bselect\s", re.IGNORECASE)
_QUERY_IN_CAPITALS = re.compile(r"\bSELECT\s.{0,500}\sFROM\s", re.DOTALL)
_DEEPEST = 10
_MOST_NESTED = 50
_GLANCE = 20_000


def squeezed(sql: str) -> str:
    """Equal for two copies of a text, whatever their spaces, letter case and last semicolon."""
    return "".join(sql.lower().split()).rstrip(";")


def shows(cell: object, sql: str) -> bool:
    """Whether a reply has this squeezed SQL, other than as a part of a longer query."""
    whole = squeezed(reply := str(cell or ""))
    if sql == whole or sql == (shown := squeezed(extract_sql(reply))):
        return True
    return sql in whole and sql not in shown


def is_query(cell: object) -> bool:
    # One word is no query: Spider keeps its queries as lists of tokens too.
    text = cell[:_GLANCE] if isinstance(cell, str) else ""
    return not text.isalpha() and looks_like_sql(text) and is_statement(text)


def has_sql(cell: object, under: Role = Role.UNKNOWN) -> bool:
    """Whether it is a query, or has one in some wrapping."""
    if (is_whole := is_query(cell)) or under is Role.LIKE_AN_ASIDE:
        return is_whole
    if not isinstance(cell, str) or not _MENTIONS_A_QUERY.search(end := cell[-_GLANCE:]):
        return False
    # A prediction is taken unasked, so its query must be one that grading will find.
    is_quoted = under is not Role.PREDICTION and _QUERY_IN_CAPITALS.search(end)
    return bool(is_quoted or extract_sql(end))


def is_value(cell: object) -> bool:
    if isinstance(cell, dict):
        return any(map(cell.get, ("rows", "value", "values")))
    if isinstance(cell, list):
        return bool(cell) and (isinstance(cell[0], list) or is_value(cell[0]))
    return isinstance(cell, str) and bool(_VALUE.match(cell.strip()))


def leaves(path: str, value: object, depth: int = 0) -> Iterator[tuple[str, object]]:
    if not isinstance(value, dict | list):
        yield path, value
    elif not value or depth == _DEEPEST or _is_said_to_the_model(value):
        yield path, None
    else:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, each in islice(items, _MOST_NESTED):
            yield from leaves(f"{path}.{key}", each, depth + 1)


def _is_said_to_the_model(message: object) -> bool:
    return isinstance(message, dict) and message.get("role") in ("system", "developer", "user")
