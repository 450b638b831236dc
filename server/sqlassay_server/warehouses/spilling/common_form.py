"""The type that a column would have had if its pieces, each cleaned by itself, had been one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Array, Clean, spell_each
from sqlassay_server.warehouses.values.numbers import DECIMAL_DIGITS, spell_without_noise
from sqlassay_server.warehouses.values.text import spell_amid_text
from sqlassay_server.warehouses.values.times import instants_as_text

_LARGEST_EXACT_DOUBLE = 2**53


class Form(NamedTuple):
    kind: Kind
    type: Any
    # The whole parts of the least and the greatest of integers or decimals.
    ends: tuple[int, ...] = ()


def form_of(column: Clean) -> Form:
    kind, values = column
    if not (pa.types.is_int64(values.type) or pa.types.is_decimal(values.type)):
        return Form(kind, values.type)
    ends = (int(end.as_py() or 0) for end in pc.min_max(values).values())
    return Form(kind, values.type, tuple(ends))


def common_form(forms: Sequence[Form]) -> Form:
    known = [form for form in forms if form.kind is not Kind.NULL] or forms
    kind, types = known[0].kind, {form.type for form in known}
    if any(form.kind is not kind for form in known):
        return Form(Kind.TEXT, pa.string())
    if len(types) == 1:
        return Form(kind, known[0].type)
    ends = [end for form in known for end in form.ends]
    if types == {pa.int64(), pa.float64()} and max(map(abs, ends)) <= _LARGEST_EXACT_DOUBLE:
        return Form(kind, pa.float64())
    if all(map(pa.types.is_decimal, types)):
        scale = max(decimal.scale for decimal in types)
        if max(len(str(end)) for end in ends) + scale <= DECIMAL_DIGITS:
            return Form(kind, pa.decimal128(DECIMAL_DIGITS, scale))
    return Form(kind, pa.string())


def convert(values: Array, own: Form, common: Form) -> Array:
    if own.type == common.type:
        return values
    if values.null_count == len(values):
        return pa.nulls(len(values), common.type)
    if common.type != pa.string() or pa.types.is_integer(own.type):
        return values.cast(common.type)
    if own.kind is Kind.INSTANT:
        return instants_as_text(values)
    if common.kind is Kind.NUMBER and pa.types.is_floating(own.type):
        return spell_each(values, spell_without_noise)
    return spell_each(values, spell_amid_text)
