"""DuckDB's Arrow, as it comes with `arrow_lossless_conversion`."""

import struct
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values import from_arrow, times
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, spell_each, spelled_as

_LARGEST_DECIMAL = 10**38 - 1
_LARGEST_OFFSET = 16 * 3600 - 1
_INVERSE_OF_125 = pow(125, -1, 2**61)


def clean_column(values: Array) -> Clean:
    return from_arrow.clean_column(values, _OWN_TYPES)


def _huge_integers(raw: Array, *, signed: bool) -> Clean:
    decimals = raw.view(pa.decimal128(38, 0))
    lowest, highest = (bound.as_py() or 0 for bound in pc.min_max(decimals).values())
    if lowest >= (-_LARGEST_DECIMAL if signed else 0) and highest <= _LARGEST_DECIMAL:
        return Clean(Kind.NUMBER, decimals)
    texts = spell_each(raw, lambda value: str(int.from_bytes(value, "little", signed=signed)))
    return Clean(Kind.NUMBER, texts)


def _spell_bignum(raw: bytes) -> str:
    """A sign bit and a length fill three bytes. A negative number has every bit flipped."""
    digits = int.from_bytes(raw[3:])
    number = digits if raw[0] & 0x80 else digits - (256 ** len(raw[3:]) - 1)
    # str() refuses an integer of more than 4,300 digits.
    return f"{Decimal(number):f}"


def _spell_bits(raw: bytes) -> str:
    """The first byte counts the bits of padding that follow it."""
    return "".join(f"{byte:08b}" for byte in raw[1:])[raw[0] :]


def _spell_zoned_time(raw: bytes) -> str:
    microseconds, stored_offset = divmod(int.from_bytes(raw, "little"), 2**24)
    offset = _LARGEST_OFFSET - stored_offset
    return times.spell_time((microseconds * 1000 - offset * 10**9) % times.DAY)


def _spell_interval(raw: bytes) -> str:
    months, days, nanoseconds = struct.unpack("<iiq", raw)
    # DuckDB multiplies its microseconds by 8 * 125, which overflows at 292 years. This undoes it.
    microseconds = (nanoseconds // 8 * _INVERSE_OF_125 + 2**60) % 2**61 - 2**60
    return times.spell_interval(months, days, microseconds * 1000)


def _intervals(values: Array) -> Clean:
    return Clean(Kind.INTERVAL, spell_each(values.view(pa.binary(16)), _spell_interval))


_OWN_TYPES: dict[str, Cleaner] = {
    str(pa.month_day_nano_interval()): _intervals,
    "hugeint": lambda raw: _huge_integers(raw, signed=True),
    "uhugeint": lambda raw: _huge_integers(raw, signed=False),
    "bignum": spelled_as(Kind.NUMBER, _spell_bignum),
    "bit": spelled_as(Kind.TEXT, _spell_bits),
    "time_tz": spelled_as(Kind.TIME, _spell_zoned_time),
}
