"""Hashes of content. Stored data is matched by them, so what goes into one must never change."""

import hashlib
import json
import re
from dataclasses import fields

from sqlassay_server.model.case import Case, Mark, marked

_UNSURE = re.compile(r"--|/[*/]|[\\$#{[]|'''|\"{3}")
_PART = re.compile(
    r"""(?:'[^']*')+|(?:"[^"]*")+|(?:`[^`]*`)+|(?<!:):\w+|\d[\w.]*|\w+(?:'[^']*')*|\S"""
)
# The fields that the first release hashed, each in its own way. A later one counts only where it is
# set, and under its name, so that no stored hash changes.
_FIRST_HASHED = ("question", "expected_sql", "database", "context", "policy", "rubric", "as_of")
_LATER_HASHED = [
    each.name for each in fields(Case) if each.name not in (*_FIRST_HASHED, *marked(Mark.UNHASHED))
]
_BARE = Case("", "")
_JSON = json.JSONEncoder(sort_keys=True)


def digest(content: object) -> str:
    return hashlib.sha256(_JSON.encode(content).encode()).hexdigest()


def case_hash(case: Case) -> str:
    """Of what a case asks and expects, but not its id, tags or group."""
    expected = sorted(map(_without_layout, case.expected_sql))
    content = [case.question, expected, case.database, case.context, case.policy, case.rubric]
    if case.as_of:
        content.append(case.as_of)
    for each in _LATER_HASHED:
        if (value := getattr(case, each)) != getattr(_BARE, each):
            content.append({each: value})
    return digest(content)


def _without_layout(sql: str) -> str:
    """Only where every dialect agrees on what is quoted. Otherwise the text is kept as it is."""
    if _UNSURE.search(sql):
        return sql
    parts = _PART.findall(sql)
    return " ".join(
        part.upper() if part.isascii() and part.isidentifier() else part for part in parts
    )
