"""Two results laid side by side, columns and rows paired, by the equality that grades them."""

from dataclasses import dataclass

from sqlassay_server.matching.column_pairing import LoosePairing, pair_columns
from sqlassay_server.matching.columns import Link, Results
from sqlassay_server.matching.match import match_under
from sqlassay_server.matching.row_pairing import RowPairs, pair_rows


@dataclass(frozen=True, slots=True)
class Alignment:
    pairing: LoosePairing
    links: list[Link]
    # None if no column has a partner, so that no row has one.
    rows: RowPairs | None
    same: int
    changed: int
    missing: int
    extra: int


def align(
    results: Results, known_pairing: tuple[int, ...] = (), most_same: int | None = None
) -> Alignment:
    """Where all rows are the same, `most_same` spares pairing more than the first so many."""
    if known_pairing or (most_same is not None and align not in results.known):
        return _align(results, known_pairing, most_same)
    if align not in results.known:
        results.known[align] = _align(results, (), None)
    known: Alignment = results.known[align]
    return known


def _align(results: Results, known_pairing: tuple[int, ...], most_same: int | None) -> Alignment:
    pairing = known_pairing if _fits(results, known_pairing) else pair_columns(results)
    complete = tuple(partner for partner in pairing if partner is not None)
    match = match_under(results, complete) if complete and complete == pairing else None
    links = match.links if match else results.links(pairing, results.number_columns)
    if not links:
        missing, extra = results.expected_table, results.generated_table
        return Alignment(pairing, links, None, 0, 0, missing.row_count, extra.row_count)
    rows = pair_rows(
        links, match.rows if match else results.row_keys(links), results.policy, most_same
    )
    counts = rows.same_count, rows.changed_count, *map(len, rows.unpaired)
    return Alignment(pairing, links, rows, *counts)


def differing_columns(alignment: Alignment, limit: int) -> dict[tuple[int, int], list[int]]:
    """For at least the first `limit` changed pairs of rows, the expected columns that differ."""
    differing: dict[tuple[int, int], list[int]] = {}
    for places in alignment.rows.changed if alignment.rows else ():
        pairs = list(zip(places.expected.head(limit), places.generated.head(limit), strict=True))
        differing.update((pair, []) for pair in pairs)
        for link in alignment.links if pairs else ():
            expected, generated = (keys.head(limit) for keys in link.keys().take(places))
            for pair, one, other in zip(pairs, expected, generated, strict=True):
                if one != other:
                    differing[pair].append(link.expected.index)
    return differing


def _fits(results: Results, pairing: tuple[int, ...]) -> bool:
    partners = set(pairing) & set(range(len(results.generated)))
    return len(partners) == len(pairing) == len(results.expected)
