"""Numbers that round alike and still differ: neither is the other rounded, nor its noise.

`large_closeness` and `in_warehouse.closeness_sql` repeat this arithmetic for whole columns.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa

from sqlassay_server.matching.equality import Number

# An expected number and a generated one.
NumberPair = tuple[float, float]
# The key that a row shares with those that round alike, and its number.
Entry = tuple[int, float]

# A number beyond these sizes is read as 0, as NULL and NaN are, and so is never doubted.
WIDEST_EXPONENT = 280
# Engines that cut a quotient short, where others round it, keep at least six decimals.
COARSEST_CUT = -6


def noise_of(*types: pa.DataType) -> float:
    """The share of a number by which two ways to compute it may part."""
    if any(map(pa.types.is_float32, types)):
        return 3e-7
    # A long decimal is often a quotient, whose last digits are the engine's choice.
    return 1e-11 if any(map(pa.types.is_floating, types)) else 1e-14


def as_double(number: Number | None) -> float:
    double = float(number or 0)
    return double if 10.0**-WIDEST_EXPONENT < abs(double) < 10.0**WIDEST_EXPONENT else 0.0


def are_close(one: float, other: float, noise: float) -> bool:
    """Whether two numbers of one sign differ by more than noise or rounding explains."""
    less, more = sorted((abs(one), abs(other)))
    gap, slack = more - less, more * noise
    if gap <= slack:
        return False

    def ends_by(number: float, place: int) -> bool:
        unit = 10.0**place
        return abs(number - math.floor(number / unit + 0.5) * unit) <= slack

    # The finest places at which rounding, or cutting, could move a number this far.
    rounded_at = math.ceil(math.log10(max(2 * (gap - slack), slack)))
    cut_at = math.ceil(math.log10(gap + slack))
    is_cut = cut_at <= COARSEST_CUT and ends_by(less, cut_at)
    return not (ends_by(less, rounded_at) or ends_by(more, rounded_at) or is_cut)


def widest(pairs: Iterable[NumberPair]) -> NumberPair | None:
    return max(pairs, key=lambda pair: (abs(pair[0] - pair[1]), pair), default=None)


def close_pairs(
    expected: Iterable[Entry], generated: Iterable[Entry], noise: float, *, as_sets: bool
) -> Iterator[NumberPair]:
    """Rows that round alike are paired in order of size, which rounding keeps."""
    groups: dict[int, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((expected, generated)):
        for key, number in sorted(entries):
            groups[key][side].append(number)
    for ours, theirs in groups.values():
        if as_sets:
            yield from _without_partner(ours, theirs, noise)
            yield from ((one, other) for other, one in _without_partner(theirs, ours, noise))
        else:
            yield from (pair for pair in zip(ours, theirs, strict=True) if are_close(*pair, noise))


def _without_partner(ours: list[float], theirs: list[float], noise: float) -> Iterator[NumberPair]:
    """In a set, one row may stand for several, so either neighbour in size will do."""
    for number in ours:
        place = bisect_left(theirs, number)
        neighbours = theirs[max(place - 1, 0) : place + 1]
        if all(are_close(number, neighbour, noise) for neighbour in neighbours):
            yield number, neighbours[0]
