"""Compares whole results in the warehouse, and fetches only counts and a sample of the rows."""

from dataclasses import replace
from functools import cached_property

from sqlassay_server.matching.diff import compare
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.in_warehouse.inputs import Links, RunQuery
from sqlassay_server.matching.in_warehouse.queries import Queries
from sqlassay_server.matching.in_warehouse.remote_match import find_match
from sqlassay_server.matching.in_warehouse.remote_results import RemoteResults, RowTally
from sqlassay_server.matching.matcher import FoundMatch, Matcher, Pairing, Unsettled, shapes_fit
from sqlassay_server.model.comparison import Comparison, ComparisonSummary, Side
from sqlassay_server.model.table import Table

# Few enough to be compared without Polars.
_HEAD_ROWS = 200
_SAME_ROWS = 50


class RemoteMatcher(Matcher):
    def __init__(self, queries: Queries, run: RunQuery) -> None:
        self._results = results = RemoteResults(queries, run)
        super().__init__(results.expected, results.generated, queries.policy)
        self._agreed_links: Links = ()

    def sides(self) -> tuple[Side, Side]:
        heads = zip((self.expected, self.generated), self._results.row_counts, strict=True)
        expected, generated = (Side(h.columns, rows, seconds=h.seconds) for h, rows in heads)
        return expected, generated

    def match(self) -> FoundMatch | None:
        """It sees another order, or other repeats, only in the first rows and the counts."""
        if not (match := find_match(self._results)):
            return None
        self._agreed_links = links = match.links
        pairing = tuple(link.generated for link in links)
        kinds = [self._results.kinds(*link[:2]) for link in links if link.rule is not Rule.APART]
        needed = self._allowances(
            pairing,
            reordered=self._start_differently(pairing),
            rounded=any(link.rule is Rule.ROUNDED for link in links),
            retyped=any(one is not other for one, other in kinds),
            repeated=len(set(self._results.row_counts)) > 1,
        )
        return FoundMatch(pairing, needed, match.doubts)

    def difference(self) -> ComparisonSummary:
        return self._likeliest_comparison.summary

    def comparison(self, pairing: Pairing) -> Comparison:
        return self._comparison_under(self._agreed_links) if pairing else self._likeliest_comparison

    def confirm_miss(self) -> None:
        """Raises Unsettled if later queries no longer found what made it a miss."""
        found = self.difference()
        differs = found.changed_rows or found.missing_rows or found.extra_rows
        fits = shapes_fit(self.expected, self.generated, self.policy) and None not in found.pairing
        if not found.generated.row_count or (fits and not differs):
            raise Unsettled("the results changed while they were compared")

    @cached_property
    def _likeliest_comparison(self) -> Comparison:
        return self._comparison_under(_likeliest_links(self._results))

    def _comparison_under(self, links: Links) -> Comparison:
        results = self._results
        tally = results.tally(links) if links else RowTally(0, *results.row_counts)
        partners = {link.expected: link.generated for link in links}
        expected, generated = _samples(results, links, tally)
        shown = compare(expected, generated, self.policy, tuple(partners.values()))
        pairing = tuple(map(partners.get, range(len(self.expected.columns))))
        # Only rows that are both in the sample can be seen to be one row that changed.
        changed = min(shown.summary.changed_rows, tally.missing, tally.extra)
        counts = tally.same, changed, tally.missing - changed, tally.extra - changed
        ours, theirs = self.sides()
        return Comparison(ComparisonSummary(theirs, ours, pairing, *counts), shown.rows)

    def _start_differently(self, pairing: Pairing) -> bool:
        shared = min(_HEAD_ROWS, self.expected.data.num_rows, self.generated.data.num_rows)
        if not shared or self.policy.duplicates == "ignore":
            return False
        heads = _head(self.expected, shared), _head(self.generated, shared)
        in_order = replace(self.policy, row_order="require")
        return compare(*heads, in_order, pairing).summary.same_rows < shared


def _likeliest_links(results: RemoteResults) -> Links:
    """For a miss: columns that hold the same values, then as their first rows would be paired."""
    heads = _head(results.expected), _head(results.generated)
    guessed = list(enumerate(compare(*heads, results.policy).summary.pairing))
    agreeing = [(link.expected, link.generated) for link in results.exact_links]
    pairing: dict[int, int] = {}
    for expected, generated in (
        *(pair for pair in guessed if pair in agreeing),
        *agreeing,
        *guessed,
    ):
        if generated is not None and expected not in pairing and generated not in pairing.values():
            pairing[expected] = generated
    pairs = sorted(pairing.items())
    return tuple(results.link(*pair, rounded=pair not in agreeing) for pair in pairs)


def _head(table: Table, count: int = _HEAD_ROWS) -> Table:
    return replace(table, data=table.data.slice(0, count), truncated=False)


def _samples(results: RemoteResults, links: Links, tally: RowTally) -> list[Table]:
    heads = results.expected, results.generated
    if not links:
        return [_head(head) for head in heads]
    same = sorted(tally.hashes[0])[:_SAME_ROWS]
    samples = [_head(head, 0) for head in heads]
    try:
        for place, surplus in enumerate((1, -1)):
            if hashes := [*same, *sorted(tally.hashes[surplus])]:
                sample = results.sample(place, links, hashes)
                samples[place] = _named_as(heads[place], sample)
    except Unsettled:
        # The counts stand without a sample, but half a sample would show false differences.
        return [_head(head, 0) for head in heads]
    return samples


def _named_as(head: Table, sample: Table) -> Table:
    pairs = zip(head.columns, sample.columns, strict=True)
    columns = tuple(replace(own, name=column.name) for column, own in pairs)
    return Table(columns, sample.data, time_zone=sample.time_zone)
