"""A second matcher, written from docs/grading.md alone: slow, and too plain to be wrong."""

import re
import struct
from collections import Counter
from datetime import UTC, date, datetime
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal, localcontext
from itertools import permutations, product

import pyarrow as pa

from sqlassay_server.model.policy import Decimals
from sqlassay_server.model.table import Kind


def to_digits(number, digits):
    if not number.is_finite() or not number:
        return number
    with localcontext(prec=1000):
        return number.quantize(Decimal(1).scaleb(number.adjusted() - digits + 1), ROUND_HALF_UP)


def to_places(number, places, rounding=ROUND_HALF_UP):
    with localcontext(prec=1000):
        return (
            number.quantize(Decimal(1).scaleb(-places), rounding) if number.is_finite() else number
        )


def shortest_float32(value):
    for digits in range(9):
        text = f"{value:.{digits}e}"
        if abs(float(text)) < 3.4028235e38 and struct.pack("f", float(text)) == struct.pack(
            "f", value
        ):
            return text
    return repr(value)


def read_number(value, arrow_type, digits):
    if arrow_type == pa.float32():
        value = shortest_float32(value)
    number = Decimal(repr(value) if isinstance(value, float) else value)
    if number.is_nan():
        return "NaN"
    if isinstance(digits, Decimals):
        if isinstance(value, float):
            number = to_places(number, max(11 - number.adjusted(), digits.places + 4))
        return to_places(number, digits.places)
    if digits:
        number = to_digits(to_digits(number, 12) if isinstance(value, float) else number, digits)
    return number


def read_instant(value):
    if isinstance(value, str):
        if not re.match(r"\d{4}-\d\d-\d\d", value):
            return Kind.TEXT, value
        value = datetime.fromisoformat(value)
    if type(value) is date:
        value = datetime(value.year, value.month, value.day)
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def is_plain(text):
    return re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text, re.ASCII)


def read(table, index, other_kind, digits):
    kind, array = table.columns[index].kind, table.data.column(index)
    is_spelled = kind in (Kind.TEXT, Kind.NESTED)

    def one(value):
        if kind is Kind.NESTED and other_kind in (Kind.TEXT, Kind.NUMBER, Kind.INSTANT):
            value = value.strip('"')
        if {kind, other_kind} == {Kind.TEXT, Kind.NESTED}:
            return Decimal(value) if is_plain(value) else value
        if kind is Kind.NUMBER:
            return read_number(value, array.type, digits if other_kind is Kind.NUMBER else None)
        if kind is Kind.INSTANT or (is_spelled and other_kind is Kind.INSTANT):
            return read_instant(value)
        if is_spelled and other_kind is Kind.NUMBER:
            return Decimal(value) if is_plain(value) else (kind, value)
        if kind is Kind.TEXT and other_kind in (Kind.TIME, Kind.INTERVAL):
            return other_kind, value
        return kind, value

    return [None if value is None else one(value) for value in array.to_pylist()]


def rows_match(expected, generated, pairing, digits, policy):
    sides = [], []
    for (column, partner), places in zip(enumerate(pairing), digits, strict=True):
        sides[0].append(read(expected, column, generated.columns[partner].kind, places))
        sides[1].append(read(generated, partner, expected.columns[column].kind, places))
    rows = [list(zip(*side, strict=True)) for side in sides]
    if policy.duplicates == "ignore":
        rows = [list(dict.fromkeys(side)) for side in rows]
    if policy.row_order == "ignore":
        rows = [Counter(side) for side in rows]
    return rows[0] == rows[1]


def matching_pairings(expected, generated, policy):
    width = len(expected.columns)
    if policy.extra_columns == "forbid" and width != len(generated.columns):
        return []
    return [
        pairing
        for pairing in permutations(range(len(generated.columns)), width)
        if any(
            rows_match(expected, generated, pairing, digits, policy)
            for digits in product((policy.precision, None), repeat=width)
        )
    ]


def is_rounding_of(short, long):
    ways = [(places, way) for places in range(-9, 13) for way in (ROUND_HALF_UP, ROUND_HALF_DOWN)]
    cuts = [(places, ROUND_DOWN) for places in range(6, 13)]
    return any(short == to_places(long, *way) for way in ways + cuts)


def has_close_numbers(expected, generated, policy):
    """Of matching rows, each a label and a Decimal with too few digits to be taken for noise."""

    def is_fair(one, other):
        return is_rounding_of(one, other) or is_rounding_of(other, one)

    def group(row):
        return row[0], to_digits(row[1], policy.significant_digits)

    if policy.duplicates == "ignore":
        return not all(
            any(group(row) == group(other) and is_fair(row[1], other[1]) for other in others)
            for rows, others in ((expected, generated), (generated, expected))
            for row in rows
        )
    if policy.row_order == "ignore":
        expected, generated = sorted(expected), sorted(generated)
    return not all(is_fair(a[1], b[1]) for a, b in zip(expected, generated, strict=True))


def crosses_names(expected, generated, pairing):
    """Whether a column of numbers has a namesake and is paired with another."""
    theirs = [name.lower() for name in generated]
    pairs = zip(map(str.lower, expected), pairing, strict=True)
    return any(name in theirs and name != theirs[at] for name, at in pairs)
