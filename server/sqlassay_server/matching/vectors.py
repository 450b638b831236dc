"""The few operations that matching and diffing need, so that both are written once.

`small_vectors` has them over lists, `large_vectors` over Polars, `spilled_vectors` by the chunk.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol, Self

from sqlassay_server.matching.closeness import NumberPair
from sqlassay_server.matching.equality import Number, Rule
from sqlassay_server.model.policy import Precision

SKETCH_SIZE = 512


class Vector(Protocol):
    """Integers: a hash for each row (its key), or the places of some rows."""

    def __len__(self) -> int: ...

    def head(self, count: int) -> list[int]: ...

    def take(self, places: Self) -> Self: ...

    def places(self) -> Self:
        """0, 1, 2 and so on, one for each item."""

    def first_places(self) -> Self:
        """Where each distinct item first occurs, in order."""

    def places_of(self, keys: list[int]) -> Self:
        """Where any of these keys occurs, in order."""

    def is_sorted(self) -> bool: ...

    def equals(self, other: Self) -> bool: ...

    def bag(self) -> Hashable:
        """A fingerprint of the keys that counts repeats and ignores order."""

    def members(self) -> Hashable:
        """The bag of the distinct keys."""

    def sketch(self) -> frozenset[int]:
        """The lowest distinct keys: a sample that agrees between columns with values in common."""

    def joined(self, *others: Self) -> Self:
        """For each row, a key that stands for all its keys in this order."""

    def added(self, other: Self) -> Self:
        """For each row, a key that stands for both keys in any order."""

    def pair(self, other: Self) -> Pairs:
        """Pairs the nth occurrence of each key here with its nth occurrence in `other`."""


class Pairs(NamedTuple):
    """Places. All but `right` ascend."""

    left: Vector
    right: Vector
    left_over: Vector
    right_over: Vector


class Cells(Protocol):
    """One column's values."""

    def keys(self, rule: Rule, precision: Precision) -> Vector:
        """Equal for values that are equal under the rule. NULL has one key under every rule."""

    def whole_places(self) -> Vector:
        """Where a column of numbers holds whole ones."""

    def close_pair(
        self, other: Self, rows: tuple[Any, Any], noise: float, *, as_sets: bool
    ) -> NumberPair | None:
        """The widest of `closeness.close_pairs`. `rows` are both sides' Vectors of keys."""

    def extremes(self) -> list[Number] | None:
        """The least and greatest number, if any but NaN. None where keys are as quick to get."""


def distinct(keys: Vector) -> Vector:
    return keys.take(keys.first_places())


def sequence(keys: Vector) -> Hashable:
    """A fingerprint of the keys in their order."""
    return keys.joined(keys.places()).bag()
