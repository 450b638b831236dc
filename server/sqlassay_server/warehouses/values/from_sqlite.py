"""SQLite types each value, not each column."""

from collections.abc import Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

import pyarrow as pa

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Clean
from sqlassay_server.warehouses.values.numbers import spell_without_noise
from sqlassay_server.warehouses.values.text import spell_amid_text

_UNIFORM: dict[frozenset[type], tuple[Kind, pa.DataType]] = {
    frozenset(): (Kind.NULL, pa.null()),
    frozenset({int}): (Kind.NUMBER, pa.int64()),
    frozenset({float}): (Kind.NUMBER, pa.float64()),
    frozenset({str}): (Kind.TEXT, pa.string()),
    frozenset({bytes}): (Kind.BYTES, pa.binary()),
}


def clean_column(values: Sequence[Any]) -> Clean:
    types = frozenset(map(type, values)) - {NoneType}
    if types in _UNIFORM:
        kind, arrow_type = _UNIFORM[types]
        return Clean(kind, pa.array(values, arrow_type))
    if types == {int, float}:
        # Arrow refuses an integer that a double would round.
        with suppress(pa.ArrowInvalid):
            return Clean(Kind.NUMBER, pa.array(values, pa.float64()))
        spelled = [None if value is None else spell_without_noise(value) for value in values]
        return Clean(Kind.NUMBER, pa.array(spelled, pa.string()))
    spelled = [None if value is None else spell_amid_text(value) for value in values]
    return Clean(Kind.TEXT, pa.array(spelled, pa.string()))
