"""Clean Arrow from the text that MySQL and MariaDB send, which no conversion has yet touched."""

from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pymysql.constants import FIELD_TYPE as Type
from pymysql.constants import FLAG

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, kept_as, spell_each
from sqlassay_server.warehouses.values.from_arrow import clean_json
from sqlassay_server.warehouses.values.numbers import clean_decimal_text, without_needless_zeros
from sqlassay_server.warehouses.values.text import clean_text
from sqlassay_server.warehouses.values.times import clean_instants

_BINARY_CHARSET = 63
# From here on, a scale means that the type has none.
_NO_SCALE = 31
_WHOLE = (Type.TINY, Type.SHORT, Type.INT24, Type.LONG, Type.LONGLONG, Type.YEAR)


def cleaner_for(field: Any) -> Cleaner:
    """`field` is PyMySQL's description of a column."""
    if field.type_code == Type.BIT:
        return partial(_bits, field.length, bool(field.flags & FLAG.BINARY))
    if field.type_code == Type.LONGLONG and field.flags & FLAG.UNSIGNED:
        return _numbers(pa.uint64())
    if field.type_code == Type.FLOAT and field.scale < _NO_SCALE:
        # FLOAT(10, 2) is printed with more digits than a float32 would give back.
        return _numbers(pa.float64())
    if field.type_code in _BY_TYPE:
        return _BY_TYPE[field.type_code]
    if field.charsetnr == _BINARY_CHARSET:
        return kept_as(Kind.BYTES)
    return lambda raw: clean_text(_text(raw))


def _text(raw: Array) -> Array:
    return raw.view(pa.string())


def _numbers(arrow_type: pa.DataType) -> Cleaner:
    return lambda raw: Clean(Kind.NUMBER, _text(raw).cast(arrow_type))


def _decimals(raw: Array) -> Clean:
    without_zerofill = pc.replace_substring_regex(_text(raw), r"^0+(\d)", r"\1")
    return clean_decimal_text(without_zerofill)


def _bits(width: int, prefers_digits: bool, raw: Array) -> Clean:
    """BIT comes as bytes from a table, and as digits from some functions, under the same type."""
    values = raw.drop_null().unique().to_pylist()
    may_be_bytes = all(
        len(value) == (width + 7) // 8 and int.from_bytes(value) >> width == 0 for value in values
    )
    are_digits = all(map(bytes.isdigit, values)) and (prefers_digits or not may_be_bytes)
    texts = spell_each(raw, lambda value: str(int(value) if are_digits else int.from_bytes(value)))
    return Clean(Kind.NUMBER, texts.cast(pa.uint64()))


def _instants(arrow_type: pa.DataType, raw: Array) -> Clean:
    """A TIMESTAMP, like a DATETIME, is what the session's clock shows."""
    try:
        return clean_instants(_text(raw).cast(arrow_type))
    except pa.ArrowInvalid:
        # No calendar has 0000-00-00 or 2024-02-31, and each is a value of its own, not NULL.
        texts = pc.replace_substring(without_needless_zeros(_text(raw)), " 00:00:00", "")
        return Clean(Kind.INSTANT, pc.replace_substring(texts, " ", "T"))


_BY_TYPE: dict[int, Cleaner] = {
    **dict.fromkeys(_WHOLE, _numbers(pa.int64())),
    **dict.fromkeys((Type.DECIMAL, Type.NEWDECIMAL), _decimals),
    Type.FLOAT: _numbers(pa.float32()),
    Type.DOUBLE: _numbers(pa.float64()),
    **dict.fromkeys((Type.DATE, Type.NEWDATE), partial(_instants, pa.date32())),
    **dict.fromkeys((Type.DATETIME, Type.TIMESTAMP), partial(_instants, pa.timestamp("us"))),
    # It is also a duration, so it may be negative, or as long as 838 hours.
    Type.TIME: lambda raw: Clean(Kind.TIME, without_needless_zeros(_text(raw))),
    Type.JSON: lambda raw: clean_json(_text(raw)),
    Type.NULL: lambda raw: Clean(Kind.NULL, pa.nulls(len(raw))),
}
