"""Reads the values of a log, any of which may be of any type, or be spelt as text."""

import ast
import json
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlassay_server.agents.scrubber import valid_utf8
from sqlassay_server.model.answer import Usage

Fields = dict[str, Any]

_NOTHING: tuple[object, ...] = (None, "", [], {})
_WORD_GAP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")
_AS_PYTHON_PRINTS = re.compile(r"[\[(]{0,2}\{'")
_LONGEST_PRINTED = 1_000_000
# In seconds since 1970, this is far ahead. So a larger number is in a smaller unit.
_LATEST = 1e11
_MOST_TOKENS = 10**9


def decoded(value: object) -> Any:
    """The list or mapping that a text spells, as JSON or as Python prints it, or else the value."""
    if not isinstance(value, str):
        return value
    start = value.lstrip()[:5]
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _AS_PYTHON_PRINTS.match(start) and len(value) < _LONGEST_PRINTED:
            return ast.literal_eval(value.strip())
        if start.startswith(("{", "[")):
            return json.loads(value, strict=False)
        if start.startswith('"'):
            return decoded(json.loads(value, strict=False))
    return value


def mapping(value: object) -> Fields:
    if isinstance(value := decoded(value), list):
        # Parquet's maps are lists of pairs.
        value = {x[0]: x[1] for x in value if isinstance(x, tuple) and len(x) == 2}
    if not isinstance(value, dict):
        return {}
    return {key: each for key, each in value.items() if isinstance(key, str)}


def listed(value: object) -> list[Any]:
    if isinstance(value := decoded(value), list | tuple):
        return list(value)
    return [] if value is None or value == "" else [value]


def mappings(value: object) -> list[Fields]:
    return list(filter(None, map(mapping, listed(value))))


def first(fields: Fields, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    for key in keys:
        if key in fields and fields[key] not in _NOTHING:
            return fields[key]
    return None


def text(value: object) -> str:
    """Fit to store, or "" for what is not text."""
    return valid_utf8(value).replace("\0", "\ufffd").strip() if isinstance(value, str) else ""


def name(value: object) -> str:
    """An id, which may be a number."""
    return str(value) if type(value) is int else text(value)


def number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    with suppress(ValueError, OverflowError):
        return found if math.isfinite(found := float(value)) else None
    return None


def amount(value: object) -> float | None:
    return found if (found := number(value)) is not None and found >= 0 else None


def moment(value: object) -> float:
    """Seconds since 1970, or 0 if it is unknown."""
    if (count := amount(value)) is not None:
        while count > _LATEST:
            count /= 1000
        return count
    with suppress(ValueError, OverflowError):
        time = (
            value if isinstance(value, datetime) else datetime.fromisoformat(text(value).strip('"'))
        )
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    return 0


def usage(taken: object, given: object, cost: object = None) -> Usage | None:
    counts = [x if x and x < _MOST_TOKENS else None for x in (amount(taken), amount(given))]
    own, other = (None if count is None else int(count) for count in counts)
    found = Usage(own, other, amount(cost) or None)
    return None if found == Usage() else found


@lru_cache(maxsize=4096)
def words(key: str) -> tuple[str, ...]:
    """Alike for `userFeedback`, `user_feedback` and `User feedback`."""
    return tuple(word.lower() for word in _WORD_GAP.split(key[:200]) if word)


def snake_cased(fields: Fields) -> Fields:
    return {"_".join(words(key)): value for key, value in fields.items()}


def nested(flat: Fields, prefix: str) -> Fields:
    """The tree that keys such as `PREFIX.0.message.role` spell."""
    tree: Fields = {}
    for key, value in flat.items():
        if key.startswith(prefix) and value is not None:
            *path, last = key.removeprefix(prefix).split(".")
            branch = tree
            for step in path:
                if not isinstance(branch.get(step), dict):
                    branch[step] = {}
                branch = branch[step]
            branch[last] = value
    return tree


def in_order(value: object) -> list[Any]:
    """A list, which `nested` gives as a mapping from positions."""
    if isinstance(value, dict) and all(str(key).isdigit() for key in value):
        return [value[key] for key in sorted(value, key=lambda key: (len(str(key)), str(key)))]
    return listed(value)
