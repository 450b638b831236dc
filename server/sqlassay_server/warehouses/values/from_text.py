"""Cleaners for a column of the text that a server prints, which comes as binary."""

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner
from sqlassay_server.warehouses.values.from_arrow import clean_json
from sqlassay_server.warehouses.values.numbers import clean_decimal_text, without_needless_zeros
from sqlassay_server.warehouses.values.text import clean_text
from sqlassay_server.warehouses.values.times import clean_instants

_AS_ISO = ((r"\.0+$|(\.\d*[1-9])0+$", r"\1"), (" 00:00:00$", ""), (r" (\d)", r"T\1"))


def texts(raw: Array) -> Clean:
    return clean_text(raw.view(pa.string()))


def numbers(arrow_type: pa.DataType) -> Cleaner:
    return lambda raw: Clean(Kind.NUMBER, raw.view(pa.string()).cast(arrow_type))


def decimals(raw: Array) -> Clean:
    unpadded = pc.replace_substring_regex(raw.view(pa.string()), r"^0+(\d)", r"\1")
    return clean_decimal_text(unpadded)


def instants(arrow_type: pa.DataType) -> Cleaner:
    def clean(raw: Array) -> Clean:
        spelled = raw.view(pa.string())
        try:
            return clean_instants(spelled.cast(arrow_type))
        except pa.ArrowInvalid:
            # Such as 0000-00-00, 2024-02-31 or infinity. Each is a value of its own, not NULL.
            for pattern, replacement in _AS_ISO:
                spelled = pc.replace_substring_regex(spelled, pattern, replacement)
            return Clean(Kind.INSTANT, spelled)

    return clean


def times(raw: Array) -> Clean:
    return Clean(Kind.TIME, without_needless_zeros(raw.view(pa.string())))


def json(raw: Array) -> Clean:
    return clean_json(raw.view(pa.string()))
