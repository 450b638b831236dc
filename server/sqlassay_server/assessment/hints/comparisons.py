"""One spelling for the usual ways to write a comparison, so that no hint blames a spelling."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from sqlassay_server.sql.query.conditions import Condition

_STEPS = {">": 1, "<": -1}
_OPPOSITES = {"TRUE": "FALSE", "FALSE": "TRUE"}
_WHOLE = re.compile(r"(- )?[0-9]{1,18}")
_WHOLE_TYPE = re.compile(r"u?(tiny|small|medium|big|huge)?int(eger|\d*)", re.IGNORECASE)
_ZEROS = re.compile(r"((?:- )?[0-9]+)(?:\.0*|(\.[0-9]*[1-9])0*)")
_TYPED_DAY = re.compile(
    r"(?:(?:DATE|TIMESTAMP|CAST) (?:\( )?)?('[0-9]{4}-[0-9]{2}-[0-9]{2}')"
    r"(?: (?:::|AS) (?:DATE|TIMESTAMP))?(?: \))?"
)


def tests_of(condition: Condition) -> Iterator[tuple[str, str]]:
    """An operator and a value each."""
    for operator, written in _split(condition):
        value = _plain(written, condition.dialect)
        if operator == "<>" and value in _OPPOSITES:
            yield "=", _OPPOSITES[value]
        elif operator in _STEPS and (bound := _next(value, _STEPS[operator], condition)):
            yield f"{operator}=", bound
        else:
            yield operator, value


def _split(condition: Condition) -> Iterator[tuple[str, str]]:
    operator, terms = condition.operator, condition.right.terms
    if operator in ("IN", "NOT IN") and terms[:1] == ["("]:
        values = " ".join(terms[1:-1]).split(" , ")
        yield from (("=" if operator == "IN" else "<>", value) for value in values)
    elif operator == "BETWEEN" and "AND" in terms:
        yield from zip((">=", "<="), " ".join(terms).split(" AND ", 1), strict=False)
    else:
        yield operator, " ".join(terms)


def _plain(value: str, dialect: str) -> str:
    """Engines take '1970' and 1970.0 for 1970, and text for the date that it spells."""
    if value[:1] == "'" and value[1:-1].isdecimal():
        return value[1:-1]
    if number := _ZEROS.fullmatch(value):
        return number[1] + (number[2] or "")
    # SQLite casts a date to its year.
    if (day := _TYPED_DAY.fullmatch(value)) and not (dialect == "sqlite" and "CAST" in value):
        return day[1]
    return value


def _next(value: str, step: int, condition: Condition) -> str | None:
    """The value beside it, where the column can hold none in between."""
    declared = field.type if (field := condition.left.as_field) else ""
    is_whole = condition.left.terms[:1] == ["COUNT"] or _WHOLE_TYPE.fullmatch(declared)
    if is_whole and _WHOLE.fullmatch(value):
        return str(int(value.replace(" ", "")) + step).replace("-", "- ")
    # SQLite's dates may have a time of day.
    if declared.upper() == "DATE" and condition.dialect != "sqlite":
        with suppress(ValueError, OverflowError):
            return f"'{date.fromisoformat(value[1:-1]) + timedelta(step)}'"
    return None
