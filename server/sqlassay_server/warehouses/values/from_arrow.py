"""Clean Arrow from whatever Arrow a driver hands over."""

import struct
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.spelling import canonical_json, spell_decimal
from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values import nested, times
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, kept_as, spell_each
from sqlassay_server.warehouses.values.numbers import clean_decimal_text
from sqlassay_server.warehouses.values.text import clean_text

# Snowflake sends these as indented JSON text.
_SEMI_STRUCTURED = (b"VARIANT", b"OBJECT", b"ARRAY", b"MAP")


def cleaner_for(field: "pa.Field[Any]", holds_json: bool = False) -> Cleaner:
    metadata = field.metadata or {}
    name = metadata.get(b"logicalType") or metadata.get(b"SNOWFLAKE_TYPE", b"")
    return clean_json if holds_json or name.upper() in _SEMI_STRUCTURED else clean_column


def clean_column(values: Array, own: Mapping[str, Cleaner] | None = None) -> Clean:
    """`own` has a driver's own ways, by the name of a type or an extension, at any depth."""
    own = own or {}
    if isinstance(values, pa.ExtensionArray):
        name = getattr(values.type, "type_name", values.type.extension_name).lower()
        return (own.get(name) or _EXTENSIONS.get(name, clean_column))(values.storage)
    if special := own.get(str(values.type)):
        return special(values)
    for applies, clean in _TYPES:
        if any(test(values.type) for test in applies):
            return clean(values)
    if pa.types.is_nested(values.type) and not pa.types.is_union(values.type):
        return nested.clean_nested(values, lambda inner: clean_column(inner, own))
    # A union, say, is only good for being compared with itself.
    texts = [None if value is None else str(value) for value in values.to_pylist()]
    return Clean(Kind.TEXT, pa.array(texts, pa.string()))


def clean_json(values: Array) -> Clean:
    plain = clean_column(values)
    if plain.kind is not Kind.TEXT:
        return plain
    return Clean(Kind.NESTED, spell_each(plain.values, canonical_json))


def _decimals(values: Array) -> Clean:
    if pa.types.is_decimal128(values.type) and values.type.scale >= 0:
        return Clean(Kind.NUMBER, values)
    return _decimal_text(values.cast(pa.string()))


def _decimal_text(values: Array) -> Clean:
    if not pa.types.is_string(values.type):
        return clean_column(values)
    return clean_decimal_text(spell_each(values, lambda text: spell_decimal(Decimal(text))))


def _uuids(raw: Array) -> Clean:
    if pa.types.is_string(raw.type):
        return clean_text(pc.ascii_lower(raw))
    data = raw.buffers()[1]
    digits = pa.py_buffer(data.hex().lower() if data else b"")
    hexed = pa.Array.from_buffers(
        pa.binary(32), len(raw), [raw.buffers()[0], digits], -1, raw.offset
    )
    texts = hexed.cast(pa.string())
    for place in (20, 16, 12, 8):
        texts = pc.binary_replace_slice(texts, place, place, "-")
    return Clean(Kind.TEXT, texts)


def _intervals(values: Array) -> Clean:
    def spell(raw: bytes) -> str:
        return times.spell_interval(*struct.unpack("<iiq", raw))

    return Clean(Kind.INTERVAL, spell_each(values.view(pa.binary(16)), spell))


def _durations(values: Array) -> Clean:
    tick = times.NANOSECONDS_IN[values.type.unit]
    texts = spell_each(values.view(pa.int64()), lambda n: times.spell_interval(0, 0, n * tick))
    return Clean(Kind.INTERVAL, texts)


def _runs(values: Array) -> Clean:
    return clean_column(pc.call_function("run_end_decode", [values]))


def _as(arrow_type: pa.DataType) -> Cleaner:
    return lambda values: clean_column(values.cast(arrow_type))


_EXTENSIONS: dict[str, Cleaner] = {
    "arrow.bool8": _as(pa.bool_()),
    "arrow.json": clean_json,
    "arrow.uuid": _uuids,
    "numeric": _decimal_text,
}
_is = pa.types
_TYPES: list[tuple[list[Callable[[pa.DataType], bool]], Cleaner]] = [
    ([_is.is_null], kept_as(Kind.NULL)),
    ([_is.is_boolean, _is.is_integer, _is.is_float32, _is.is_float64], kept_as(Kind.NUMBER)),
    ([_is.is_float16], _as(pa.float32())),
    ([_is.is_decimal], _decimals),
    ([_is.is_string], clean_text),
    ([_is.is_large_string, _is.is_string_view], _as(pa.string())),
    ([_is.is_binary], kept_as(Kind.BYTES)),
    ([_is.is_large_binary, _is.is_binary_view, _is.is_fixed_size_binary], _as(pa.binary())),
    ([_is.is_date32, _is.is_timestamp], times.clean_instants),
    ([_is.is_date64], lambda values: times.clean_instants(values.view(pa.timestamp("ms")))),
    ([_is.is_time64], times.clean_times),
    ([_is.is_time32], _as(pa.time64("us"))),
    ([lambda arrow_type: arrow_type == pa.month_day_nano_interval()], _intervals),
    ([_is.is_duration], _durations),
    ([_is.is_dictionary], lambda values: clean_column(values.dictionary_decode())),
    ([_is.is_run_end_encoded], _runs),
]
