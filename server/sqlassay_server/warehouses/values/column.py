"""A cleaned column, and the table that several make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from sqlassay_server.model.table import Column, Kind, Table

# A pyarrow array. Its stubs want the type of the values, which is known only as a query runs.
Array: TypeAlias = Any


class Clean(NamedTuple):
    kind: Kind
    values: Array


Cleaner = Callable[[Array], Clean]


class Fetch(NamedTuple):
    """How a type is read where the server has to convert it first."""

    # SQL, with {} for the column.
    expression: str
    clean: Cleaner


def build_table(names: Sequence[str], columns: Sequence[Clean], *, truncated: bool) -> Table:
    data = pa.Table.from_arrays(
        [column.values for column in columns], names=[f"c{i}" for i in range(len(columns))]
    )
    described = (Column(name, column.kind) for name, column in zip(names, columns, strict=True))
    return Table(tuple(described), data, truncated)


def spell_each(values: Array, spell: Callable[[Any], str]) -> Array:
    """Spells each distinct value once, and keeps the NULLs."""
    encoded = values.dictionary_encode()
    spelled = pa.array([spell(value) for value in encoded.dictionary.to_pylist()], pa.string())
    return spelled.take(encoded.indices)


def kept_as(kind: Kind) -> Cleaner:
    return lambda values: Clean(kind, values)


def spelled_as(kind: Kind, spell: Callable[[Any], str]) -> Cleaner:
    return lambda values: Clean(kind, spell_each(values, spell))
