"""Text that is valid UTF-8, whatever the database held."""

import codecs
from collections.abc import Callable
from decimal import Decimal
from operator import methodcaller

import pyarrow as pa

from sqlassay_server.model.spelling import spell_decimal
from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Array, Clean, spell_each
from sqlassay_server.warehouses.values.numbers import spell_number

_KEEP_BYTES = "sqlassay.keep_bytes"
# Not a Python function, since SQLite calls it for every text value.
decode: Callable[[bytes], str] = methodcaller("decode", "utf-8", _KEEP_BYTES)


def spell_bytes(raw: bytes) -> str:
    """Bytes amid text. Each follows the replacement character, so that no two become one."""
    return "".join(f"\ufffd{byte:02X}" for byte in raw) or "\ufffd"


def spell_amid_text(value: str | bytes | Decimal | float) -> str:
    """A value in a column of several kinds, which is therefore one of text."""
    if isinstance(value, str | bytes):
        return value if isinstance(value, str) else spell_bytes(value)
    return spell_decimal(value) if isinstance(value, Decimal) else spell_number(value)


def clean_text(values: Array) -> Clean:
    try:
        values.validate(full=True)
    except pa.ArrowInvalid:
        return Clean(Kind.TEXT, spell_each(values.view(pa.binary()), decode))
    return Clean(Kind.TEXT, values)


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return spell_bytes(error.object[error.start : error.end]), error.end


codecs.register_error(_KEEP_BYTES, _keep_bytes)
