"""Numbers and truth values, which are read as the text that they were written in."""

import json


class Unquoted(str):
    """Text that its file gave as a number or a truth value."""

    __slots__ = ()


def typed(value: object) -> object:
    """The value with its numbers and truth values as such, at any depth."""
    if isinstance(value, list):
        return list(map(typed, value))
    if isinstance(value, dict):
        return {str(key): typed(each) for key, each in value.items()}
    if not isinstance(value, Unquoted):
        return value
    try:
        return json.loads(value.lower())
    except ValueError:
        # Such as YAML's 007.
        return str(value)
