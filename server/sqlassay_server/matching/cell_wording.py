"""Values and counts as they appear in one short line."""

from datetime import datetime, timedelta
from itertools import takewhile

from sqlassay_server.matching.columns import KeyedColumn
from sqlassay_server.matching.small_vectors import python_values
from sqlassay_server.matching.time_zones import on_the_clock
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Kind

_LONGEST_VALUE = 40
_LONGEST_MESSAGE = 240
_LEAD = 12


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def precision(policy: Policy) -> str:
    if policy.decimals is None:
        return count(policy.significant_digits, "significant digit")
    return count(policy.decimals, "decimal place")


def one_line(message: str) -> str:
    return _cut(" ".join(message.split()), _LONGEST_MESSAGE)


def quoted_name(name: str) -> str:
    return f"`{_cut(one_line(name), _LONGEST_VALUE)}`"


def cell(column: KeyedColumn, place: int) -> str:
    return _shown(column, _spelled(column, place))


def contrast(generated: KeyedColumn, at: int, expected: KeyedColumn, expected_at: int) -> str:
    """Two cells, cut so that the place where they part is in view."""
    one, other = _spelled(generated, at), _spelled(expected, expected_at)
    if one and other:
        shared = sum(takewhile(bool, map(str.__eq__, one, other)))
        if shared > _LONGEST_VALUE - _LEAD and max(len(one), len(other)) > _LONGEST_VALUE:
            one, other = ("…" + text[shared - _LEAD :] for text in (one, other))
    one, other = _shown(generated, one), _shown(expected, other)
    if one == other:
        return f"{one} ({generated.kind}), expected {other} ({expected.kind})"
    return f"{one}, expected {other}"


def _spelled(column: KeyedColumn, place: int) -> str | None:
    (value,) = python_values(on_the_clock(column.slice(place, 1), column.table.time_zone))
    if value is None or isinstance(value, str):
        return value
    if column.kind is Kind.INSTANT:
        return _instant(value)
    if isinstance(value, bytes):
        return f"0x{value.hex()}"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else f"{value:f}"


def _instant(nanoseconds: int) -> str:
    seconds, fraction = divmod(nanoseconds, 10**9)
    text = (datetime(1970, 1, 1) + timedelta(seconds=seconds)).isoformat(" ")
    return f"{text}.{fraction:09}".rstrip("0") if fraction else text.removesuffix(" 00:00:00")


def _shown(column: KeyedColumn, text: str | None) -> str:
    if text is None:
        return "NULL"
    text = _cut(text, _LONGEST_VALUE)
    return f"'{text}'" if column.kind is Kind.TEXT else text


def _cut(text: str, length: int) -> str:
    """The start of the text, with control characters escaped."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"
