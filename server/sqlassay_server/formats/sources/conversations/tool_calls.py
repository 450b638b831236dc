"""Finds the SQL in a tool's arguments, whatever they are named, and a failure in its result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlassay_server.agents.extraction import declared_sql, extract_sql
from sqlassay_server.agents.sql_or_prose import is_statement, without_comments
from sqlassay_server.formats.sources.conversations.values import (
    decoded,
    first,
    mapping,
    text,
    words,
)
from sqlassay_server.model.answer_parts import LONGEST_SQL

# What is under these was not run, though it may be SQL.
_ASIDES = frozenset(
    {"thought", "thoughts", "reasoning", "explanation", "description", "example", "examples"}
    | {"question", "schema", "ddl", "history", "messages", "previous", "expected"}
)
_SQL_KEYS = frozenset({("sql",), ("sql", "query"), ("sql", "statement"), ("sql", "text")})
# No phrase for a search tool has these.
_SURELY_SQL = re.compile(
    r"[\s(]*[A-Z]{3,}\b(?! (?:of|the|in|for) )|.*(?:[*=<>]|\w[(_]|\w\.\w|\bas\s*\()", re.DOTALL
)
_NAME = r"""(?!(?:the|my|your|our|this)\s)(?:\w+|"[^"]+"|'[^']*'|`[^`]+`|\[[^\]]+\])"""
_ENTRY = rf"{_NAME}(?:\s*[-+/|]+\s*{_NAME})*(?:\s+as\s+{_NAME})?"
_PLAIN_SQL = re.compile(
    rf"""(?:select\s+(?:distinct\s+|top\s+\d+\s+)?{_ENTRY}(?:\s*,\s*{_ENTRY})*\s+from
          | delete\s+from | (?:drop|truncate)\s+(?:table|view) | insert\s+into)
        \s+(?:\(|{_NAME}(?:\s+(?:as\s+)?\w{{1,3}})?\s*(?:[;,(]|\Z|(?:where|group|order|limit|join
          |left|right|inner|full|cross|natural|union|except|intersect|having|values|select)\b))
      | select\s+\w+\s+\w+\s+from\s+{_NAME}\s+(?:where|limit|(?:group|order)\s+by)\s
      | select\s+(?:\d+|case\s+when\s.*\send\b.*)\s*;?\Z
      | from\s+{_NAME}\s+(?:select|where|limit|(?:group|order)\s+by)\s
      | (?:show\s+(?:all\s+)?(?:tables|databases|schemas))\s*;?\Z""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# A query that a program or a shell's command quotes.
_IN_CODE = re.compile(
    r"""(?:[(=]|\s-\w)\s*(?P<quote>"{3}|'{3}|["'])(?P<sql>\s*(?:select|with)\s[^\\]*?)(?P=quote)""",
    re.IGNORECASE,
)
_ERROR = re.compile(
    r"""(?!\[\()[\W_]{0,10}(?:\d+\ \(\w+\):\ )?(?:
        (?:[\w.]+\ ){0,3}[\w.]*(?:error|exception)(?:\ \d+)?(?:\ \(\w+\))?\s*[:)(\]>]
      | error\ (?:while|when|in|at|during|\w+ing)\b | an\ (?:\w+\ )?error\ (?:has\ )?occurred
      | traceback\ \( | (?:\w+\ ){0,2}failed(?::|\.|\ to\b|\ with\b|\Z) | error\Z
      | no\ such\ (?:table|column|function) | syntax\ error | permission\ denied
      | (?:\w+\ )?timed\ out | psycopg2?\.errors\. | (?-i:[A-Z_]{12,})[.\w]*\]\ [A-Z]
      | (?:relation|column|table|function)\ \S+\ (?:does\ not\ exist|not\ found)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_GLANCE = 300


class Call(NamedTuple):
    id: str
    # Empty for a tool that takes none.
    sql: tuple[str, ...]
    failed: bool = False


def sql_in(arguments: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_statements(arguments, ())))


def _statements(value: object, key: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value := decoded(value), dict):
        for inner, each in mapping(value).items():
            if _ASIDES.isdisjoint(words(inner)):
                yield from _statements(each, words(inner))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _statements(each, key)
    elif (said := text(value)) and len(said) <= LONGEST_SQL:
        if key in _SQL_KEYS and " " in said:
            yield from filter(None, [declared_sql(said)])
        elif is_sql(said):
            yield declared_sql(said) or said
        elif "```" in said:
            yield from filter(is_sql, [extract_sql(said)])
        else:
            yield from filter(is_sql, (found["sql"].strip() for found in _IN_CODE.finditer(said)))


def is_sql(said: str) -> bool:
    """Stricter than for a reply, since most tools take words: "select a plan from the list"."""
    if not is_statement(said) and said[:5].lower() != "show ":
        return False
    code = without_comments(said[:5000]).strip()
    return bool((is_statement(said) and _SURELY_SQL.match(code)) or _PLAIN_SQL.match(code))


def is_failure(result: object) -> bool:
    """Whether a tool's result tells of an error. Rows that are about errors do not."""
    if isinstance(result := decoded(result), list):
        parts = [part for part in result[:1] if isinstance(part, dict) and "text" in part]
        return any(len(x) == 1 or x.get("type") == "text" for x in parts) and is_failure(
            parts[0]["text"]
        )
    if not isinstance(result, dict):
        return isinstance(result, str) and bool(_ERROR.match(result[:_GLANCE].strip()))
    error = first(result, "error", "errors", "error_message", "errorMessage", "exception")
    status = text(first(result, "status", "state")).lower()
    is_row = "error" not in status and any(type(x) in (int, float) for x in result.values())
    return (
        isinstance(error, str | dict | list)
        or any(result.get(key) is True for key in ("error", "is_error", "isError"))
        or any(result.get(key) is False for key in ("success", "ok"))
        or (status in ("error", "failed", "failure") and not is_row)
        or text(result.get("type")).startswith("error")
        or is_failure(first(result, "content", "result", "output", "message", "data"))
    )
