"""Clean Arrow from the text that MySQL and MariaDB send, which no conversion has yet touched."""

from functools import partial
from typing import Any

import pyarrow as pa
from pymysql.constants import FIELD_TYPE as Type
from pymysql.constants import FLAG

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values import from_text
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, kept_as, spell_each

_BINARY_CHARSET = 63
# From here on, a scale means that the type has none.
_NO_SCALE = 31
_WHOLE = (Type.TINY, Type.SHORT, Type.INT24, Type.LONG, Type.LONGLONG, Type.YEAR)


def cleaner_for(field: Any) -> Cleaner:
    """`field` is PyMySQL's description of a column."""
    if field.type_code == Type.BIT:
        return partial(_bits, field.length, bool(field.flags & FLAG.BINARY))
    if field.type_code == Type.LONGLONG and field.flags & FLAG.UNSIGNED:
        return from_text.numbers(pa.uint64())
    if field.type_code == Type.FLOAT and field.scale < _NO_SCALE:
        # FLOAT(10, 2) is printed with more digits than a float32 would give back.
        return from_text.numbers(pa.float64())
    if field.type_code in _BY_TYPE:
        return _BY_TYPE[field.type_code]
    return kept_as(Kind.BYTES) if field.charsetnr == _BINARY_CHARSET else from_text.texts


def _bits(width: int, prefers_digits: bool, raw: Array) -> Clean:
    """BIT comes as bytes from a table, and as digits from some functions, under the same type."""
    values = raw.drop_null().unique().to_pylist()
    may_be_bytes = all(
        len(value) == (width + 7) // 8 and int.from_bytes(value) >> width == 0 for value in values
    )
    are_digits = all(map(bytes.isdigit, values)) and (prefers_digits or not may_be_bytes)
    texts = spell_each(raw, lambda value: str(int(value) if are_digits else int.from_bytes(value)))
    return Clean(Kind.NUMBER, texts.cast(pa.uint64()))


_BY_TYPE: dict[int, Cleaner] = {
    **dict.fromkeys(_WHOLE, from_text.numbers(pa.int64())),
    **dict.fromkeys((Type.DECIMAL, Type.NEWDECIMAL), from_text.decimals),
    Type.FLOAT: from_text.numbers(pa.float32()),
    Type.DOUBLE: from_text.numbers(pa.float64()),
    **dict.fromkeys((Type.DATE, Type.NEWDATE), from_text.instants(pa.date32())),
    # A TIMESTAMP, too, is what the session's clock shows.
    **dict.fromkeys((Type.DATETIME, Type.TIMESTAMP), from_text.instants(pa.timestamp("us"))),
    # It is also a duration, so it may be negative, or as long as 838 hours.
    Type.TIME: from_text.times,
    Type.JSON: from_text.json,
    Type.NULL: lambda raw: Clean(Kind.NULL, pa.nulls(len(raw))),
}
