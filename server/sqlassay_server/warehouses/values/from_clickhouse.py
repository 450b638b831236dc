"""Gives ClickHouse's values the types that they lose in Arrow, where a DateTime is a number."""

import json
import re
from collections.abc import Callable, Iterator
from ipaddress import IPv4Address, IPv6Address
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects.clickhouse import CLICKHOUSE
from sqlassay_server.sql.text.tokens import tokenize
from sqlassay_server.warehouses.values import nested, times
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, spell_each, spelled_as
from sqlassay_server.warehouses.values.from_arrow import clean_column
from sqlassay_server.warehouses.values.numbers import clean_decimal_text
from sqlassay_server.warehouses.values.text import decode

# A member of a tuple has its name in front.
_TYPE = re.compile(r"(?:(?:\w+|`(?:[^`\\]|\\.)*`)\s+)?(\w+)(?:\((.*)\))?", re.DOTALL)
_WRAPPERS = ("Nullable", "LowCardinality", "SimpleAggregateFunction")
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "0": "\0"}
_NANOSECONDS_IN = {
    "IntervalNanosecond": 1,
    "IntervalMicrosecond": 10**3,
    "IntervalMillisecond": 10**6,
    "IntervalSecond": 10**9,
    "IntervalMinute": 60 * 10**9,
    "IntervalHour": 3600 * 10**9,
    "IntervalDay": times.DAY,
    "IntervalWeek": 7 * times.DAY,
    "IntervalMonth": 30 * times.DAY,
    "IntervalQuarter": 90 * times.DAY,
    "IntervalYear": 360 * times.DAY,
}


def cleaner_of(declared: str) -> Cleaner:
    """For a column of a type as DESCRIBE writes it."""
    return lambda values: _clean(declared, values)


def _clean(declared: str, values: Array) -> Clean:
    found = _TYPE.fullmatch(declared.strip())
    name, inside = (found[1], list(_arguments(found[2] or ""))) if found else ("", [])
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if name in _WRAPPERS:
        return _clean(inside[-1], values)
    if name in ("Array", "Map", "Tuple", "Nested") and pa.types.is_nested(values.type):
        return _nested(name, inside, values)
    if name == "Variant" and pa.types.is_union(values.type):
        return _variant(inside, values)
    if pa.types.is_integer(values.type):
        return _from_integers(name, inside, values)
    if pa.types.is_fixed_size_binary(values.type):
        return _from_bytes(name, values)
    return _unboxed(clean_column(values)) if name == "Dynamic" else clean_column(values)


def _arguments(text: str) -> Iterator[str]:
    depth = start = 0
    for token in tokenize(text, CLICKHOUSE.name) if text else ():
        depth += (token.key == "(") - (token.key == ")")
        if token.key == "," and not depth:
            yield text[start : token.start]
            start = token.end
    yield text[start:]


def _nested(name: str, inside: list[str], values: Array) -> Clean:
    # Its parts are cleaned in the order in which the type lists them.
    parts = iter([f"Tuple({','.join(inside)})"] if name == "Nested" else inside)
    return nested.clean_nested(values, lambda part: _clean(next(parts), part))


def _from_integers(name: str, inside: list[str], values: Array) -> Clean:
    if name == "DateTime":
        return times.clean_instants(values.cast(pa.int64()).view(pa.timestamp("s", "UTC")))
    if name == "Date":
        return times.clean_instants(values.cast(pa.int32()).view(pa.date32()))
    if name in ("Enum8", "Enum16"):
        members = (each.rpartition("=") for each in inside)
        labels = {int(number): _unquoted(label.strip()) for label, _, number in members}
        # An outer join fills in a 0, which need not be a member.
        return spelled_as(Kind.TEXT, lambda number: labels.get(number, str(number)))(values)
    if name == "IPv4":
        return spelled_as(Kind.TEXT, lambda number: str(IPv4Address(number)))(values)
    if tick := _NANOSECONDS_IN.get(name):
        return spelled_as(Kind.INTERVAL, lambda n: times.spell_interval(0, 0, n * tick))(values)
    return clean_column(values)


def _from_bytes(name: str, values: Array) -> Clean:
    if name in ("Int128", "Int256", "UInt128", "UInt256"):
        signed = name.startswith("Int")
        texts = spell_each(values, lambda raw: str(int.from_bytes(raw, "little", signed=signed)))
        return clean_decimal_text(texts)
    spell = _TEXT_IN_BYTES.get(name)
    return spelled_as(Kind.TEXT, spell)(values) if spell else clean_column(values)


def _variant(inside: list[str], values: Array) -> Clean:
    """Its members come in the order of their types, with one for NULL at the end."""
    cleaned = [_clean(declared, values.field(n)) for n, declared in enumerate(inside)]
    members = [nested.json_values(*each).cast(pa.string()).to_pylist() for each in cleaned]
    places = zip(values.type_codes.to_pylist(), values.offsets.to_pylist(), strict=True)
    texts = [members[code][at] if code < len(members) else None for code, at in places]
    return _unboxed(Clean(Kind.NESTED, pa.array(texts, pa.string())))


def _unboxed(column: Clean) -> Clean:
    """A column that may hold any type, as numbers or as text if it holds only those."""
    if column.kind is not Kind.NESTED:
        return column
    is_null = pc.equal(column.values, pa.scalar("null"))
    texts = pc.if_else(is_null, pa.scalar(None, pa.string()), column.values)
    if pc.all(pc.match_substring_regex(texts, r"^-?\d+(\.\d+)?$")).as_py() is not False:
        return clean_decimal_text(texts)
    if pc.all(pc.starts_with(texts, '"')).as_py():
        return spelled_as(Kind.TEXT, json.loads)(texts)
    return Clean(Kind.NESTED, texts)


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", lambda mark: _ESCAPED.get(mark[1], mark[1]), text[1:-1])


def _ipv6(raw: bytes) -> str:
    address = IPv6Address(raw)
    return f"::ffff:{address.ipv4_mapped}" if address.ipv4_mapped else str(address)


_TEXT_IN_BYTES: dict[str, Callable[[Any], str]] = {
    # The padding counts for nothing when ClickHouse compares it with a String.
    "FixedString": lambda raw: decode(raw.rstrip(b"\0")),
    "IPv6": _ipv6,
}
