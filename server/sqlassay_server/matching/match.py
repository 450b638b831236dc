"""Whether the rows that were read match, and under which pairing of columns."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import cast

from sqlassay_server.matching import threads
from sqlassay_server.matching.columns import KeyedColumn, Link, Results, RowKeys, prepare
from sqlassay_server.matching.equality import own_rule
from sqlassay_server.matching.matcher import OutOfBudget, Pairing, shapes_fit
from sqlassay_server.matching.number_doubts import number_doubts, pairs_whole_numbers
from sqlassay_server.matching.pairing_search import PairingSearch
from sqlassay_server.matching.swapped_names import SWAPPED_NAMES, swapped_names, uncrossed
from sqlassay_server.model.grade import Doubt

_PAIRINGS_TRIED_FOR_DOUBT = 50
_MATCHES_KEPT = 3


@dataclass(frozen=True, slots=True)
class Match:
    links: list[Link]
    rows: RowKeys
    doubts: tuple[Doubt, ...]

    @property
    def pairing(self) -> Pairing:
        return tuple(link.generated.index for link in self.links)


def find_match(results: Results) -> Match | None:
    """A match of the rows that were read, undoubted if there is one. Raises OutOfBudget."""
    expected, generated = results.expected_table, results.generated_table
    if not shapes_fit(expected, generated, results.policy) or not results.expected:
        return None
    if results.policy.duplicates == "count" and expected.row_count != generated.row_count:
        return None
    match = _identical_match(results) or _first_match(results)
    if match and match.doubts:
        return _undoubted_match(results, match) or match
    return match


def match_under(results: Results, pairing: Pairing) -> Match | None:
    """The match that a known pairing gives, rounding no more than it must."""
    if (match := results.known.get(_identical_match)) and match.pairing == pairing:
        return cast(Match, match)
    return next(filter(None, (_confirm(results, pairing, r) for r in _roundings(results))), None)


def _identical_match(results: Results) -> Match | None:
    """What `_first_match` would find first, if a short cut can show it."""
    if results.expected_table.row_count < threads.THREADED_ROWS:
        return None
    if _identical_match not in results.known:
        from sqlassay_server.matching.identical import identical_rows

        links = results.links(_likeliest(results), frozenset())
        rows = identical_rows(links)
        agree = rows and rows.agree(results.policy)
        results.known[_identical_match] = (
            _with_doubts(results, links, rows) if rows and agree else None
        )
    match: Match | None = results.known[_identical_match]
    return match


def _first_match(results: Results) -> Match | None:
    undecided = False
    for rounded in _roundings(results):
        try:
            for pairing in _proposals(results, rounded):
                if match := _confirm(results, pairing, rounded):
                    return match
            undecided = False
        except OutOfBudget:
            undecided = True
    if undecided:
        raise OutOfBudget
    return None


def _undoubted_match(results: Results, doubted: Match) -> Match | None:
    rounded = results.number_columns
    names_matter = any(doubt.kind == SWAPPED_NAMES for doubt in doubted.doubts)
    if names_matter:
        # Among many columns of equal values, the search may not come to this pairing in time.
        by_names = uncrossed(results.expected_table, results.generated_table, doubted.pairing)
        if (match := match_under(results, by_names)) and not match.doubts:
            return match
    search = PairingSearch(
        results,
        rounded,
        admits=lambda link: not pairs_whole_numbers(link, results.policy),
        names_matter=names_matter,
    )
    # The doubted match stands if this search is cut short.
    with suppress(OutOfBudget):
        for pairing in islice(search.pairings(), _PAIRINGS_TRIED_FOR_DOUBT):
            match = None if pairing == doubted.pairing else _confirm(results, pairing, rounded)
            if match and not match.doubts:
                return match
    return None


def _roundings(results: Results) -> list[frozenset[int]]:
    """The expected columns to round: first only those with no exact partner, then all."""
    prepare([(column, own_rule(column.kind)) for column in results.expected + results.generated])
    inexact = set()
    for column in results.expected:
        if not _has_partner(results, column, rounded=False):
            if not _has_partner(results, column, rounded=True):
                return []
            inexact.add(column.index)
    return list(dict.fromkeys([frozenset(inexact), results.number_columns]))


def _has_partner(results: Results, column: KeyedColumn, *, rounded: bool) -> bool:
    from_same_place = results.generated[column.index :] + results.generated[: column.index]
    return any(Link.of(column, partner, rounded=rounded).agrees() for partner in from_same_place)


def _likeliest(results: Results) -> Pairing:
    """By name if that pairs every column, else by place."""
    places = {column.name: column.index for column in results.generated}
    by_name = tuple(places[column.name] for column in results.expected if column.name in places)
    if len(places) == len(results.generated) and len(set(by_name)) == len(results.expected):
        return by_name
    return tuple(range(len(results.expected)))


def _proposals(results: Results, rounded: frozenset[int]) -> Iterator[Pairing]:
    """The pairings that a person would try first, then all that the search finds."""
    yield from dict.fromkeys([_likeliest(results), tuple(range(len(results.expected)))])
    if len(results.generated) > 1:
        yield from PairingSearch(results, rounded).pairings()


def _confirm(results: Results, pairing: Pairing, rounded: frozenset[int]) -> Match | None:
    if (pairing, rounded) in results.known:
        known: Match = results.known[pairing, rounded]
        return known
    links = results.links(pairing, rounded)
    if not all(link.agrees() for link in links):
        return None
    rows = results.row_keys(links)
    if not rows.agree(results.policy):
        return None
    match = _with_doubts(results, links, rows)
    # Only a few, since each holds a key for every row.
    if len(results.known) < _MATCHES_KEPT:
        results.known[pairing, rounded] = match
    return match


def _with_doubts(results: Results, links: list[Link], rows: RowKeys) -> Match:
    pairing = [link.generated.index for link in links]
    of_names = swapped_names(results.expected_table, results.generated_table, pairing)
    return Match(links, rows, number_doubts(links, rows, results.policy) + of_names)
