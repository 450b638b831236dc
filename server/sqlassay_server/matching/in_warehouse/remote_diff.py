"""The comparison that review shows: the warehouse's counts, and a sample of the rows."""

from dataclasses import replace

from sqlassay_server.matching import compare
from sqlassay_server.matching.in_warehouse.inputs import Links, Unsettled
from sqlassay_server.matching.in_warehouse.remote_results import Results, Tally
from sqlassay_server.model.comparison import Comparison, Side
from sqlassay_server.model.table import Table

# Few enough to be compared without Polars.
_HEAD_ROWS = 200
_SAME_ROWS = 50


def likeliest_links(results: Results) -> Links:
    """For a miss: columns that hold the same values, then as their first rows would be paired."""
    heads = first_rows(results.expected), first_rows(results.generated)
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


def comparison_under(results: Results, links: Links) -> Comparison:
    counts = results.row_counts
    tally = results.tally(links) if links else Tally(0, *counts)
    partners = {link.expected: link.generated for link in links}
    expected, generated = _samples(results, links, tally)
    shown = compare(expected, generated, results.policy, tuple(partners.values()))
    pairing = tuple(map(partners.get, range(len(results.expected.columns))))
    # Only rows that are both in the sample can be seen to be one row that changed.
    changed = min(shown.summary.changed_rows, tally.missing, tally.extra)
    summary = replace(
        shown.summary,
        expected=_side(results.expected, counts[0]),
        generated=_side(results.generated, counts[1]),
        pairing=pairing,
        same_rows=tally.same,
        changed_rows=changed,
        missing_rows=tally.missing - changed,
        extra_rows=tally.extra - changed,
    )
    return Comparison(summary, shown.rows)


def first_rows(table: Table, count: int = _HEAD_ROWS) -> Table:
    return replace(table, data=table.data.slice(0, count), truncated=False)


def _samples(results: Results, links: Links, tally: Tally) -> list[Table]:
    heads = results.expected, results.generated
    if not links:
        return [first_rows(head) for head in heads]
    same = sorted(tally.hashes[0])[:_SAME_ROWS]
    samples = [first_rows(head, 0) for head in heads]
    try:
        for place, surplus in enumerate((1, -1)):
            if hashes := [*same, *sorted(tally.hashes[surplus])]:
                sample = results.sample(place, links, hashes)
                samples[place] = _named_as(heads[place], sample)
    except Unsettled:
        # The counts stand without a sample, but half a sample would show false differences.
        return [first_rows(head, 0) for head in heads]
    return samples


def _named_as(head: Table, sample: Table) -> Table:
    pairs = zip(head.columns, sample.columns, strict=True)
    columns = tuple(replace(own, name=column.name) for column, own in pairs)
    return Table(columns, sample.data, time_zone=sample.time_zone)


def _side(head: Table, row_count: int) -> Side:
    return Side(head.columns, row_count, seconds=head.seconds)
