"""Pairs the rows of two results whose columns are paired."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlassay_server.matching.columns import Link, RowKeys, row_keys
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Kind

_WIDEST_KEY = 4
_MOST_SINGLE_KEYS = 12


@dataclass(frozen=True, slots=True)
class RowPairs:
    """Places in the two results, each list in the expected order."""

    same: RowKeys
    changed: list[RowKeys]
    # The missing rows and the extra ones.
    unpaired: RowKeys
    # More than `same` holds, if that is only the first of them.
    same_count: int

    @property
    def changed_count(self) -> int:
        return sum(len(places.expected) for places in self.changed)


def pair_rows(links: list[Link], rows: RowKeys, policy: Policy, most_same: int | None) -> RowPairs:
    as_sets = policy.duplicates == "ignore"
    places = RowKeys(*(keys.first_places() if as_sets else keys.places() for keys in rows))
    if most_same is not None and len(places.expected) > most_same and rows.agree(policy):
        return _pair_the_first(rows.take(places), places, most_same)
    same, rest = _pair(rows.take(places), places)
    if policy.row_order == "require" and not same.generated.is_sorted():
        return _pair_by_position(rows, places)
    changed = []
    if rest.expected and rest.generated:
        for key in _identifying_keys(links, places):
            paired, rest = _pair(key.take(rest), rest)
            changed.append(paired)
            if not rest.expected or not rest.generated:
                break
    if len(rest.expected) == len(rest.generated) == 1:
        paired, rest = _pair(_positions(rest), rest)
        changed.append(paired)
    return RowPairs(same, changed, rest, len(same.expected))


def _pair(keys: RowKeys, places: RowKeys) -> tuple[RowKeys, RowKeys]:
    """Splits the places into those whose keys pair up, and the rest."""
    pairs = keys.expected.pair(keys.generated)
    return (
        places.take(RowKeys(pairs.left, pairs.right)),
        places.take(RowKeys(pairs.left_over, pairs.right_over)),
    )


def _pair_the_first(keys: RowKeys, places: RowKeys, count: int) -> RowPairs:
    """For rows that match: the first `count`, and those that repeat them."""
    wanted = keys.expected.head(count)
    first = RowKeys(*(side.places_of(wanted) for side in keys))
    same, nothing = _pair(keys.take(first), places.take(first))
    return RowPairs(same, [], nothing, len(places.expected))


def _positions(places: RowKeys) -> RowKeys:
    return RowKeys(places.expected.places(), places.generated.places())


def _pair_by_position(rows: RowKeys, places: RowKeys) -> RowPairs:
    same, rest = _pair(rows.take(places).joined(_positions(places)), places)
    changed, rest = _pair(_positions(rest), rest)
    return RowPairs(same, [changed], rest, len(same.expected))


def _identifying_keys(links: list[Link], places: RowKeys) -> Iterator[RowKeys]:
    """The keys of sets of columns that tell every expected row from the others."""
    for columns in _key_candidates(links):
        keys = row_keys(link.unrounded() for link in columns)
        if len(keys.expected.take(places.expected).first_places()) == len(places.expected):
            yield keys


def _key_candidates(links: list[Link]) -> list[tuple[Link, ...]]:
    """What a query is likely grouped by: its labels, its leading columns, or any one column."""
    labels = tuple(link for link in links if link.expected.kind is not Kind.NUMBER)
    leading = [tuple(links[:width]) for width in range(1, _WIDEST_KEY + 1)]
    singles = [(link,) for link in links[:_MOST_SINGLE_KEYS]]
    candidates = dict.fromkeys([labels, *leading, *singles])
    return [columns for columns in candidates if 0 < len(columns) < len(links)]
