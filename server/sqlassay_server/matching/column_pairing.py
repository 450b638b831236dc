"""Pairs the columns of results that don't match, as a person would."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count, repeat
from operator import neg

from sqlassay_server.matching.columns import KeyedColumn, Link, Results
from sqlassay_server.matching.equality import Rule, own_rule
from sqlassay_server.matching.match import find_match
from sqlassay_server.matching.matcher import OutOfBudget
from sqlassay_server.model.table import Kind

LoosePairing = tuple[int | None, ...]

# Equal values outweigh all else. A name outweighs a few values in common, but not most.
_SAME_VALUES, _OVERLAP, _SAME_NAME, _SAME_KIND, _SAME_PLACE = 8.0, 4.0, 2.5, 0.5, 0.25
_WIDE = 8


def pair_columns(results: Results) -> LoosePairing:
    return _pairing_of_near_match(results) or _likeliest_pairing(results)


def _pairing_of_near_match(results: Results) -> LoosePairing:
    """Columns that look alike can be told apart only by the rows that they make."""
    lenient = replace(results.policy, extra_columns="allow", row_order="ignore")
    for policy in dict.fromkeys((replace(results.policy, extra_columns="allow"), lenient)):
        with suppress(OutOfBudget):
            if match := find_match(results.under(policy)):
                return match.pairing
    return ()


def _likeliest_pairing(results: Results) -> LoosePairing:
    same_width = len(results.expected) == len(results.generated)

    # Columns with equal values share one sketch, so that a wide table has few to intersect.
    sketches: dict[Hashable, frozenset[int]] = {}
    overlap = cache(_overlap)

    @cache
    def sketch(column: KeyedColumn, rule: Rule) -> frozenset[int]:
        if (values := column.fingerprint(rule)) not in sketches:
            sketches[values] = column.keys(rule).sketch()
        return sketches[values]

    @cache
    def by_values(expected: KeyedColumn, generated: KeyedColumn) -> float:
        link = Link.of(expected, generated, rounded=True)
        is_same_kind = expected.kind is generated.kind or Kind.NULL in (
            expected.kind,
            generated.kind,
        )
        if not link.is_plausible():
            return _SAME_KIND * is_same_kind
        shared = overlap(sketch(expected, link.rule), sketch(generated, link.rule))
        return _SAME_KIND * is_same_kind + _SAME_VALUES * link.agrees() + _OVERLAP * shared

    partners = _described(results.generated)
    by_partner = cache(lambda values: [by_values(values, other) for _, _, other in partners])
    named: dict[str, list[int]] = defaultdict(list)
    for partner, name, _ in partners:
        named[name].append(partner)
    ranked: list[tuple[float, int, int]] = []
    for index, name, values in _described(results.expected):
        scores = list(by_partner(values))
        for partner in named[name]:
            scores[partner] += _SAME_NAME
        if index < len(scores) and (scores[index] or same_width):
            scores[index] += _SAME_PLACE
        ranked += zip(map(neg, scores), repeat(index), count())
    pairing: dict[int, int] = {}
    taken: set[int] = set()
    for score, column, partner in sorted(ranked):
        if not score or len(taken) == min(len(results.expected), len(partners)):
            break
        if column not in pairing and partner not in taken:
            pairing[column] = partner
            taken.add(partner)
    return tuple(pairing.get(column.index) for column in results.expected)


def _described(columns: list[KeyedColumn]) -> list[tuple[int, str, KeyedColumn]]:
    """Each with the first that has the same values, so that a wide table has few to compare."""
    firsts: dict[Hashable, KeyedColumn] = {}

    def first_like(column: KeyedColumn) -> KeyedColumn:
        if len(columns) < _WIDE:
            return column
        readings = tuple(map(column.may_read_as, Rule))
        values = column.fingerprint(own_rule(column.kind))
        return firsts.setdefault((column.kind, column.is_double, readings, values), column)

    return [(column.index, column.name.casefold(), first_like(column)) for column in columns]


def _overlap(one: frozenset[int], other: frozenset[int]) -> float:
    """From 0 to 1. It is over a half where one column's values are all among the other's."""
    shared = len(one & other)
    if not shared:
        return 0
    fewer, more = sorted((len(one), len(other)))
    return (shared / fewer + shared / more) / 2
