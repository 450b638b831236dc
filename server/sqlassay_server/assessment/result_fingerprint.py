"""A hash of a result's rows. Stored data is matched by it, so it must never change."""

import hashlib
import json
import math
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from typing import Any

import pyarrow as pa

from sqlassay_server.matching.columns import widened
from sqlassay_server.matching.small_vectors import python_values
from sqlassay_server.model.table import Kind, Table

MOST_ROWS = 10_000

_EXACT = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
# A parallel sum of many doubles varies from run to run by enough to move its twelfth digit.
_STABLE = Context(prec=9, rounding=ROUND_HALF_UP)
_LARGEST_EXACT_DOUBLE = 2**53


def result_fingerprint(table: Table) -> str:
    """Free of row order, column names and float noise. Empty if the result is cut or large."""
    if table.truncated or table.data.num_rows > MOST_ROWS:
        return ""
    columns = [
        _spelled_column(column.kind, widened(values))
        for column, values in zip(table.columns, table.data.columns, strict=True)
    ]
    rows = sorted(zip(*columns, strict=True))
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:24]


def _spelled_column(kind: Kind, values: "pa.ChunkedArray[Any]") -> list[str]:
    if kind is Kind.TEXT:
        return ["" if text is None else f"t{text}" for text in values.to_pylist()]
    return ["" if value is None else _spelled(kind, value) for value in python_values(values)]


def _spelled(kind: Kind, value: Any) -> str:
    if kind is Kind.NUMBER:
        number = _without_noise(value) if isinstance(value, float) else Decimal(value)
        return f"n{_EXACT.normalize(number)}" if number else "n0"
    if isinstance(value, bytes):
        return f"b{value.hex()}"
    return f"i{value}" if kind is Kind.INSTANT else f"t{value}"


def _without_noise(value: float) -> Decimal:
    if not math.isfinite(value):
        return Decimal(repr(value))
    if value.is_integer() and abs(value) < _LARGEST_EXACT_DOUBLE:
        return Decimal(int(value))
    number = Decimal(f"{value:.12g}")
    return number if number == number.to_integral_value() else _STABLE.plus(number)
