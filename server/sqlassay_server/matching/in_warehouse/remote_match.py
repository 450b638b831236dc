"""Whether two results match: fingerprints propose pairings of columns, and the rows decide."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlassay_server.matching import number_doubts as doubts
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.in_warehouse.inputs import Links, RemoteLink
from sqlassay_server.matching.in_warehouse.remote_results import RemoteResults
from sqlassay_server.matching.matcher import OutOfBudget, Unsettled, shapes_fit
from sqlassay_server.matching.swapped_names import namesakes, swapped_names
from sqlassay_server.model.grade import Doubt
from sqlassay_server.model.table import Kind

# Each costs the warehouse a pass over both results.
_MOST_PAIRINGS = 8
_MOST_STEPS = 100_000


class RemoteMatch(NamedTuple):
    links: Links
    doubts: tuple[Doubt, ...]


def find_match(results: RemoteResults) -> RemoteMatch | None:
    """An undoubted match if there is one. None is a proved miss; else it raises Unsettled."""
    expected_rows, generated_rows = results.row_counts
    fits = shapes_fit(results.expected, results.generated, results.policy)
    if not (fits and expected_rows and generated_rows):
        return None
    if results.policy.duplicates == "count" and expected_rows != generated_rows:
        return None
    doubted, tried = None, set()
    try:
        for links in _proposals(results):
            if links in tried:
                continue
            tried.add(links)
            if len(tried) > _MOST_PAIRINGS:
                raise OutOfBudget
            if results.agree(links):
                match = _rounding_least(results, links)
                if not match.doubts:
                    return match
                doubted = doubted or match
        results.check_nothing_was_passed_over()
    except Unsettled:
        # Under `strict`, an undoubted match that was not tried would give another verdict.
        if not doubted or results.policy.strict:
            raise
    return doubted


def _proposals(results: RemoteResults) -> Iterator[Links]:
    """First with only the columns rounded that have no exact partner, then with all."""
    exact = results.exact_links
    partnered = {link.expected for link in exact}
    lacking = [c for index, c in enumerate(results.expected.columns) if index not in partnered]
    if any(column.kind is not Kind.NUMBER for column in lacking):
        # Rounding, which costs the warehouse most, cannot give it a partner.
        return
    if not lacking:
        yield from _pairings(results, exact)
    else:
        inexact = [link for link in results.rounded_links if link.expected not in partnered]
        yield from _pairings(results, exact + inexact)
    yield from _pairings(results, results.rounded_links)


def _pairings(results: RemoteResults, links: list[RemoteLink]) -> Iterator[Links]:
    """Those that a person would try come first."""
    expected, generated = results.expected.columns, results.generated.columns
    named = namesakes(expected, generated)

    def unlikeliness(link: RemoteLink) -> tuple[bool, bool, bool]:
        is_renamed = expected[link.expected].name != generated[link.generated].name
        is_stranger = named.get(link.expected) != link.generated
        return is_renamed, is_stranger, link.expected != link.generated

    options: list[list[RemoteLink]] = [[] for _ in expected]
    for link in sorted(links, key=unlikeliness):
        options[link.expected].append(link)
    options.sort(key=len)
    begun: list[Links] = [()]
    for _ in range(_MOST_STEPS):
        if not begun:
            return
        chosen = begun.pop()
        if len(chosen) == len(options):
            yield tuple(sorted(chosen))
            continue
        taken = {link.generated for link in chosen}
        free = (link for link in reversed(options[len(chosen)]) if link.generated not in taken)
        begun += [(*chosen, link) for link in free]
    raise OutOfBudget


def _rounding_least(results: RemoteResults, links: Links) -> RemoteMatch:
    """Takes each column exactly if the rows then still agree, and looks for the doubts."""
    found: tuple[Doubt, ...] = ()
    is_wary = doubts.may_hide_differences(results.policy)
    for link in [link for link in links if link.rule is Rule.ROUNDED]:
        stricter = tuple(link.unrounded if other == link else other for other in links)
        if link.unrounded in results.exact_links and results.agree(stricter):
            links = stricter
        elif is_wary and not found and (clash := results.clash(links, link)):
            name = results.expected.columns[link.expected].name
            found = (doubts.whole_numbers_doubt(name, clash[0][:40], clash[1][:40]),)
    if is_wary and not found:
        found = _close_numbers(results, links)
    pairing = [link.generated for link in links]
    return RemoteMatch(links, found + swapped_names(results.expected, results.generated, pairing))


def _close_numbers(results: RemoteResults, links: Links) -> tuple[Doubt, ...]:
    try:
        for link in links:
            if link.rule is Rule.ROUNDED and (pair := results.close_pair(links, link)):
                name = results.expected.columns[link.expected].name
                return (doubts.close_numbers_doubt(name, pair, results.policy),)
    except Unsettled:
        # Only under `strict` does the verdict depend on it.
        if results.policy.strict:
            raise
    return ()
