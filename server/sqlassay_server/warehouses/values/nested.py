"""Whole columns of lists and structs, spelled as JSON."""

import json
from decimal import Decimal
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.spelling import (
    MAY_HOLD_NOISE,
    canonical_json,
    json_double,
    json_exact,
    json_object,
    json_string,
)
from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, spell_each
from sqlassay_server.warehouses.values.times import instants_as_text

# It has kept its float noise, which it must lose as an item.
_BARE_NUMBER = f"^-?{MAY_HOLD_NOISE}"


def clean_nested(values: Array, clean: Cleaner) -> Clean:
    """A column of lists, structs or maps, whose items `clean` makes clean."""

    def as_json(items: Array) -> Array:
        return json_values(*clean(items)).cast(pa.string()).fill_null("null")

    if pa.types.is_struct(values.type):
        children = zip(values.type, values.flatten(), strict=True)
        members = [(field.name, as_json(child)) for field, child in children]
        return Clean(Kind.NESTED, _join_objects(members, values.is_valid()))
    if not pa.types.is_map(values.type):
        lengths = pc.list_value_length(values).cast(pa.int32())
        return Clean(Kind.NESTED, _join_arrays(as_json(pc.list_flatten(values)), lengths))
    entries = values.view(pa.list_(values.type.field(0)))
    keys, items = (as_json(part).to_pylist() for part in pc.list_flatten(entries).flatten())
    pairs = zip(map(_as_json_key, keys), items, strict=True)
    counts = pc.list_value_length(entries).to_pylist()
    texts = [None if n is None else json_object(islice(pairs, n)) for n in counts]
    return Clean(Kind.NESTED, pa.array(texts, pa.string()))


def _as_json_key(spelled: str) -> str:
    key: str = json.loads(spelled) if spelled.startswith('"') else spelled
    return key


def json_values(kind: Kind, values: Array) -> Array:
    """Each value of a clean column, as it is spelled inside JSON."""
    if kind is Kind.NESTED and pc.any(pc.match_substring_regex(values, _BARE_NUMBER)).as_py():
        return spell_each(values, lambda text: canonical_json(f"[{text}]")[1:-1])
    if kind in (Kind.NESTED, Kind.NULL):
        return values
    if kind is Kind.BYTES:
        return spell_each(values, lambda raw: json_string(f"\\x{raw.hex()}"))
    if kind is Kind.INSTANT:
        return spell_each(instants_as_text(values), json_string)
    if kind is not Kind.NUMBER:
        return spell_each(values, json_string)
    # Arrow spells a float as its shortest decimal.
    texts = values.cast(pa.string())
    if pa.types.is_boolean(values.type) or pa.types.is_integer(values.type):
        return texts
    spell = json_double if pa.types.is_floating(values.type) else json_exact
    return spell_each(texts, lambda text: spell(Decimal(text)))


def _join_arrays(items: Array, lengths: Array) -> Array:
    """`json_array` for a whole column. A null length makes a NULL."""
    ends = pc.cumulative_sum(lengths.fill_null(0))
    offsets = pa.concat_arrays([pa.array([0], ends.type), ends])
    lists = pa.ListArray.from_arrays(offsets, items, mask=lengths.is_null())
    return _concatenated("[", pc.binary_join(lists, ","), "]")


def _join_objects(members: list[tuple[str, Array]], is_valid: Array) -> Array:
    """`json_object` for a whole column."""
    pieces: list[str | Array] = []
    for name, values in sorted(members, key=lambda member: member[0]):
        pieces += [f"{',' if pieces else ''}{json_string(name)}:", values]
    opening = pc.if_else(is_valid, pa.scalar("{"), pa.scalar(None, pa.string()))
    return _concatenated(opening, *pieces, "}")


def _concatenated(*pieces: Any) -> Array:
    joined: Array = pc.binary_join_element_wise(*pieces, pa.scalar(""))
    return joined
