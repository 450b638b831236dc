"""When two values are equal: which rule a pair of columns gets, and each rule for one value."""

import json
import re
from collections.abc import Sequence
from datetime import date
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from enum import Enum, auto
from functools import cache

from sqlassay_server.model.policy import Decimals, Precision
from sqlassay_server.model.spelling import canonical_json
from sqlassay_server.model.table import Kind

Number = int | float | Decimal | str

DOUBLE_DIGITS = 12
# Before it is rounded to decimal places, a double keeps at least this many more.
GUARD_DECIMALS = 4
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
DAY_SECONDS = 86_400
_PLAIN_DIGITS = 30
_PLAIN_BELOW = 10**_PLAIN_DIGITS

SPELLS_OTHER_KINDS = (Kind.TEXT, Kind.NESTED)
PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"
_PLAIN_NUMBER = re.compile(PLAIN_NUMBER)
_ISO_INSTANT = re.compile(
    r"(?P<year>[0-9]{4}|[+-]?[0-9]{4,7})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"
    r"(?:[T ](?P<hour>[01][0-9]|2[0-3]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9])(?:\.(?P<fraction>[0-9]{1,9})0*)?)?"
    r"(?:Z|(?P<sign>[+-])(?P<zone_hour>[01][0-9]|2[0-3])(?::?(?P<zone_minute>[0-5][0-9]))?)?)?"
)
_EPOCH = date(1970, 1, 1).toordinal()
_DAYS_IN_400_YEARS = 146_097

# A rounded number is one int64: its digits times this, plus its exponent, times its sign.
EXPONENT_SPAN = 1 << 22
_ZERO_CODE, _INFINITY_CODE, _NAN_CODE = 0, 1, 2
# At decimal places, it is the count of its last place. One that is too long is hashed.
_MOST_UNITS = 1 << 62

# Text of any other form is its own `json_content`.
MAY_BE_RESPELLED_JSON = r'["\[{]|-?[0-9]+[.eE]'
_MAY_BE_RESPELLED_JSON = re.compile(MAY_BE_RESPELLED_JSON)
_BOOLEANS = {"true": "1", "false": "0"}


class Rule(Enum):
    """How both columns of a pair are read. Values are equal if they then read the same."""

    NUMBER = auto()
    ROUNDED = auto()
    INSTANT = auto()
    # As INSTANT, but a timestamp with a zone is first read off the session's clock.
    WALL_CLOCK = auto()
    VERBATIM = auto()
    # Text beside JSON.
    CONTENT = auto()
    # The kinds have no value in common, so only their NULLs are equal.
    APART = auto()

    # An enum's own is written in Python, and rules are looked up for every pair of columns.
    __hash__ = object.__hash__


def own_rule(kind: Kind) -> Rule:
    if kind is Kind.NUMBER:
        return Rule.NUMBER
    return Rule.INSTANT if kind is Kind.INSTANT else Rule.VERBATIM


@cache
def rule_for(one: Kind, other: Kind, rounded: bool) -> Rule:
    if one is other:
        return Rule.ROUNDED if rounded and one is Kind.NUMBER else own_rule(one)
    kinds = {one, other}
    if kinds == {Kind.TEXT, Kind.NESTED}:
        return Rule.CONTENT
    if kinds in ({Kind.TEXT, Kind.TIME}, {Kind.TEXT, Kind.INTERVAL}):
        return Rule.VERBATIM
    for kind in (Kind.NUMBER, Kind.INSTANT):
        if kind in kinds and not kinds.isdisjoint(SPELLS_OTHER_KINDS):
            return own_rule(kind)
    return Rule.APART


def rules_at_a_glance(kind: Kind, texts: Sequence[str]) -> set[Rule]:
    """How a column of text or JSON may be read, given some of its values."""
    rules = {Rule.VERBATIM, Rule.CONTENT}
    for rule, fits in ((Rule.NUMBER, is_plain_number), (Rule.INSTANT, _may_be_instant)):
        if all(fits(json_as_text(text, rule) if kind is Kind.NESTED else text) for text in texts):
            rules.add(rule)
    return rules | {Rule.WALL_CLOCK} if Rule.INSTANT in rules else rules


def json_content(text: str) -> str:
    """Shared by a JSON value and by the text that `->>` or a cast makes of it."""
    while _MAY_BE_RESPELLED_JSON.match(text) and not text[-1].isspace():
        spelled = canonical_json(text)
        if (inner := _unquoted(spelled)) is None:
            return spelled
        text = inner
    return text


def json_as_text(spelled: str, rule: Rule) -> str:
    """A JSON value as the text that is to be read as a number or an instant."""
    if (inner := _unquoted(spelled)) is not None:
        return inner
    return _BOOLEANS.get(spelled, spelled) if rule is Rule.NUMBER else spelled


def _unquoted(text: str) -> str | None:
    """None unless the text is a JSON string that UTF-8 can hold."""
    try:
        return str(json.loads(text).encode().decode()) if text.startswith('"') else None
    except ValueError:
        return None


def _may_be_instant(text: str) -> bool:
    return "infinity" in text or parse_instant(text) is not None


def is_zoneless_instant(text: str) -> bool:
    match = _ISO_INSTANT.fullmatch(text)
    return match is not None and not (match["sign"] or text.endswith("Z"))


def is_plain_number(text: str) -> bool:
    return _PLAIN_NUMBER.fullmatch(text) is not None


def as_decimal(number: Number) -> Decimal:
    """A double stands for its shortest decimal, which is what a person sees of it."""
    return Decimal(repr(number) if isinstance(number, float) else number)


def exact_number(number: Number) -> str:
    """One spelling for each value, whatever type it came in."""
    if type(number) is int and -_PLAIN_BELOW < number < _PLAIN_BELOW:
        return str(number)
    if type(number) is float and 1e-4 <= abs(number) < 1e15:
        return repr(number).removesuffix(".0")
    decimal = _context(MAX_PREC).normalize(as_decimal(number))
    if not decimal:
        return "0"
    return f"{decimal:f}" if abs(decimal.adjusted()) < _PLAIN_DIGITS else str(decimal)


def rounded_number(number: Number, precision: Precision) -> int:
    """A code that numbers share exactly when they round to the same."""
    if isinstance(precision, Decimals):
        return _at_decimals(number, precision.places)
    return _at_digits(number, precision)


def _at_decimals(number: Number, places: int) -> int:
    decimal, exactly = as_decimal(number), _context(MAX_PREC)
    if not decimal.is_finite():
        return hash(str(float(decimal)))
    if isinstance(number, float):
        digits = max(DOUBLE_DIGITS, decimal.adjusted() + 1 + places + GUARD_DECIMALS)
        decimal = _context(digits).plus(decimal)
    units = exactly.to_integral_value(exactly.scaleb(decimal, places))
    return int(units) if units.copy_abs() < _MOST_UNITS else hash(exact_number(units))


def _at_digits(number: Number, digits: int) -> int:
    if type(number) is int and number > 0 and (spare := digits - len(str(number))) >= 0:
        return number * int(10**spare) * EXPONENT_SPAN + digits - spare - 1
    decimal = as_decimal(number)
    if decimal.is_nan():
        return _NAN_CODE
    if not decimal:
        return _ZERO_CODE
    sign = -1 if decimal.is_signed() else 1
    if decimal.is_infinite():
        return sign * _INFINITY_CODE
    if isinstance(number, float):
        decimal = _context(DOUBLE_DIGITS).plus(decimal)
    context = _context(digits)
    decimal = context.abs(decimal)
    exponent = decimal.adjusted()
    mantissa = int(context.scaleb(decimal, digits - 1 - exponent))
    return sign * (mantissa * EXPONENT_SPAN + exponent)


def is_whole(number: Number) -> bool:
    if isinstance(number, int | float):
        return number % 1 == 0
    decimal = Decimal(number)
    return decimal.is_finite() and decimal == decimal.to_integral_value()


def parse_instant(text: str) -> int | None:
    """Nanoseconds since 1970, if the text is ISO. Without a zone it is UTC."""
    match = _ISO_INSTANT.fullmatch(text)
    if not match:
        return None
    year, month, day, hour, minute, second, fraction, sign, zone_hour, zone_minute = match.groups(
        "0"
    )
    # The calendar repeats every 400 years, which reaches the years that `date` cannot hold.
    cycles, year_in_cycle = divmod(int(year) - 1, 400)
    try:
        days = date(year_in_cycle + 1, int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return None
    days += cycles * _DAYS_IN_400_YEARS
    zone = (int(zone_hour) * 60 + int(zone_minute)) * (-1 if sign == "-" else 1)
    seconds = days * DAY_SECONDS + (int(hour) * 60 + int(minute) - zone) * 60 + int(second)
    return seconds * NANOSECONDS["s"] + int(fraction.ljust(9, "0"))


@cache
def _context(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
