"""Trino's values, from the JSON in which they are sent.

The client's own mapping rounds to the microsecond, and fails on a year that Python lacks.
"""

import base64
import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.clock import UTC_ZONE, is_zone, zone_named
from sqlassay_server.model.spelling import spell_decimal
from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values import from_arrow, times
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, spell_each, spelled_as
from sqlassay_server.warehouses.values.numbers import clean_decimal_text, without_needless_zeros

# A type as Trino describes it: its `rawType` and its `arguments`.
Signature = Mapping[str, Any]

_ZONED = "timestamp with time zone"
_INSTANT = re.compile(r"([+-]?\d+)-(\d\d)-(\d\d)(?: ([\d:.]+))?(?: (.+))?")
_SECOND = 10**12
_DAY = 86_400 * _SECOND
# Outside these years, two editions of the zones' rules often disagree.
_SETTLED_YEARS = range(1970, 2038)


class UnsureInstant(Exception):
    """Trino sends a wall time and a zone's name, which does not always tell the instant."""


class _Form(NamedTuple):
    """How a type's values become Arrow."""

    type: pa.DataType
    # For a value that is not NULL, if Arrow does not take it as it comes.
    convert: Callable[[Any], object] | None = None

    def of(self, value: object) -> object:
        return value if value is None or not self.convert else self.convert(value)


class Pages:
    """Makes a batch of each page of a result, and has a cleaner for each of their columns."""

    def __init__(self, signatures: Sequence[Signature]) -> None:
        readers = [_SENT_AS_TEXT.get(each["rawType"]) for each in signatures]
        self._forms = [
            _Form(pa.string()) if reader else _form(signature)
            for signature, reader in zip(signatures, readers, strict=True)
        ]
        self.schema = pa.schema(("", form.type) for form in self._forms)
        self.cleaners = [reader or _clean for reader in readers]

    def batch(self, rows: Sequence[Sequence[object]]) -> pa.RecordBatch:
        arrays = [
            pa.array(map(form.of, values) if form.convert else values, form.type)
            for form, values in zip(self._forms, zip(*rows, strict=True), strict=True)
        ]
        return pa.RecordBatch.from_arrays(arrays, schema=self.schema)


def in_utc(value: str, signature: Signature) -> str:
    """SQL for the same value with its timestamps in UTC, but for those in a row or a map's keys."""
    raw, item = signature["rawType"], f"{value}_"
    if raw == "array":
        return f"transform({value}, {item} -> {in_utc(item, _inner(signature)[0])})"
    if raw == "map":
        return f"transform_values({value}, (k, {item}) -> {in_utc(item, _inner(signature)[1])})"
    return f"at_timezone({value}, 'UTC')" if raw == _ZONED else value


def _clean(values: Array) -> Clean:
    return from_arrow.clean_column(values, _MARKED)


def _marked(raw: str) -> _Form:
    """Text inside a nested value, in a struct that says how it is to be read."""
    return _Form(pa.struct([(f"Trino's {raw}", pa.string())]), lambda text: (text,))


def _read_marked(raw: str, values: Array) -> Clean:
    return _SENT_AS_TEXT[raw](values.flatten()[0])


def _inner(signature: Signature) -> list[Signature]:
    return [each["value"].get("typeSignature", each["value"]) for each in signature["arguments"]]


def _form(signature: Signature) -> _Form:
    raw = signature["rawType"]
    if raw in _PLAIN:
        return _PLAIN[raw]
    if raw in _SENT_AS_TEXT:
        return _marked(raw)
    if raw not in ("array", "map", "row"):
        # A UUID, an address, a shape or a sketch. A few, such as a BingTile, are sent as objects.
        return _Form(pa.string(), lambda v: v if isinstance(v, str) else json.dumps(v))
    inner = [_form(each) for each in _inner(signature)]
    if raw == "array":
        return _Form(pa.list_(inner[0].type), lambda items: list(map(inner[0].of, items)))
    if raw == "map":
        # A key is always sent as text.
        of_key = _inner(signature)[0]["rawType"]
        of_key = "number" if of_key in ("real", "double") else of_key
        key = _marked(of_key) if of_key in _SENT_AS_TEXT else _Form(pa.string())
        return _Form(
            pa.map_(key.type, inner[1].type),
            lambda entries: [(key.of(name), inner[1].of(item)) for name, item in entries.items()],
        )
    names = (each["value"].get("fieldName") or {"name": ""} for each in signature["arguments"])
    return _Form(
        pa.struct([(name["name"], form.type) for name, form in zip(names, inner, strict=True)]),
        lambda fields: tuple(map(_Form.of, inner, fields)),
    )


def _picoseconds(clock: str) -> int:
    """From hours and minutes, and perhaps seconds with a fraction."""
    whole, _, fraction = clock.partition(".")
    hours, minutes, seconds, *_ = *map(int, whole.split(":")), 0
    return (hours * 3600 + minutes * 60 + seconds) * _SECOND + int(fraction.ljust(12, "0"))


def _since_1970(text: str) -> int:
    """In picoseconds."""
    match = _INSTANT.fullmatch(text)
    assert match, text
    year, month, day, clock, zone = match.groups()
    # The calendar repeats every 400 years.
    cycles, year_of_cycle = divmod(int(year) - 2000, 400)
    days = (date(2000 + year_of_cycle, int(month), int(day)) - date(1970, 1, 1)).days
    wall = (days + cycles * 146_097) * _DAY + (_picoseconds(clock) if clock else 0)
    if zone in (None, UTC_ZONE):
        return wall
    if zone[0] in "+-":
        return wall - _signed(zone, _picoseconds)
    if int(year) not in _SETTLED_YEARS or not is_zone(zone):
        raise UnsureInstant(text)
    shown = datetime(1970, 1, 1, tzinfo=zone_named(zone)) + timedelta(seconds=wall // _SECOND)
    # The two differ in the hour that repeats when summer time ends.
    if (offset := shown.utcoffset()) is None or offset != shown.replace(fold=1).utcoffset():
        raise UnsureInstant(text)
    return wall - int(offset.total_seconds()) * _SECOND


def _signed(text: str, size: Callable[[str], int]) -> int:
    return -size(text[1:]) if text[0] == "-" else size(text.removeprefix("+"))


def _to_the_picosecond(spell: Callable[[int], str], picoseconds: int) -> str:
    """`spell` takes nanoseconds, and leaves out the zeros at the end."""
    nanoseconds, rest = divmod(picoseconds, 1000)
    if not rest:
        return spell(nanoseconds)
    # An odd count is spelled with all its nine digits.
    return f"{spell(nanoseconds | 1)[:-1]}{nanoseconds % 10}{rest:03d}".rstrip("0")


def _instants(texts: Array, zone: str | None = None) -> Clean:
    """In the first of Arrow's types that holds them all exactly, else as text."""
    encoded = texts.dictionary_encode()
    counts = [_since_1970(text) for text in encoded.dictionary.to_pylist()]
    for arrow_type, tick in ((pa.timestamp("us", zone), 10**6), (pa.timestamp("ns", zone), 1000)):
        if all(count % tick == 0 and abs(count // tick) < 2**63 - 1 for count in counts):
            ticks = pa.array([count // tick for count in counts], arrow_type)
            return times.clean_instants(ticks.take(encoded.indices))
    spelled = [_to_the_picosecond(times.spell_instant, count) for count in counts]
    return Clean(Kind.INSTANT, pa.array(spelled, pa.string()).take(encoded.indices))


def _dates(texts: Array) -> Clean:
    encoded = texts.dictionary_encode()
    days = [_since_1970(text) // _DAY for text in encoded.dictionary.to_pylist()]
    return times.clean_instants(pa.array(days, pa.date32()).take(encoded.indices))


def _time_in_utc(text: str) -> str:
    count = _picoseconds(text[:-6]) - _signed(text[-6:], _picoseconds)
    return _to_the_picosecond(times.spell_time, count % _DAY)


def _months(text: str) -> str:
    years, months = map(int, text.removeprefix("-").split("-"))
    return times.spell_interval(_signed(text, lambda _: years * 12 + months), 0, 0)


def _days(text: str) -> str:
    days, clock = text.removeprefix("-").split()
    picoseconds = _signed(text, lambda _: int(days) * _DAY + _picoseconds(clock))
    return times.spell_interval(0, 0, picoseconds // 1000)


def _bytes(texts: Array) -> Clean:
    decoded = [None if text is None else base64.b64decode(text) for text in texts.to_pylist()]
    return Clean(Kind.BYTES, pa.array(decoded, pa.binary()))


_PLAIN = {
    "unknown": _Form(pa.null()),
    "boolean": _Form(pa.bool_()),
    **dict.fromkeys(("tinyint", "smallint", "integer", "bigint"), _Form(pa.int64())),
    # NaN and the infinities are sent as text.
    "real": _Form(pa.float32(), float),
    "double": _Form(pa.float64(), float),
    "varchar": _Form(pa.string()),
}
_SENT_AS_TEXT: dict[str, Cleaner] = {
    "decimal": clean_decimal_text,
    "number": lambda texts: clean_decimal_text(
        spell_each(texts, lambda text: spell_decimal(Decimal(text)))
    ),
    # Trino ignores the padding when it compares.
    "char": lambda texts: Clean(Kind.TEXT, pc.ascii_rtrim(texts, " ")),
    "varbinary": _bytes,
    "json": from_arrow.clean_json,
    "date": _dates,
    "timestamp": _instants,
    _ZONED: partial(_instants, zone=UTC_ZONE),
    "time": lambda texts: Clean(Kind.TIME, without_needless_zeros(texts)),
    "time with time zone": spelled_as(Kind.TIME, _time_in_utc),
    "interval year to month": spelled_as(Kind.INTERVAL, _months),
    "interval day to second": spelled_as(Kind.INTERVAL, _days),
}
_MARKED = {str(_marked(raw).type): partial(_read_marked, raw) for raw in _SENT_AS_TEXT}
