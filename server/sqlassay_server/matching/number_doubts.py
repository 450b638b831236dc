"""Signs, in its numbers, that a match may be luck."""

from sqlassay_server.matching.cell_wording import cell, precision, quoted_name
from sqlassay_server.matching.closeness import NumberPair, noise_of
from sqlassay_server.matching.columns import Link, RowKeys
from sqlassay_server.matching.equality import Rule, exact_number
from sqlassay_server.matching.vectors import Vector
from sqlassay_server.model.grade import Doubt
from sqlassay_server.model.policy import Policy

ROUNDED_WHOLE_NUMBERS = "rounded_whole_numbers"
CLOSE_NUMBERS = "close_numbers"


def may_hide_differences(policy: Policy) -> bool:
    """Decimal places say how large a difference may be, and keep whole numbers apart."""
    return policy.decimals is None


def number_doubts(links: list[Link], rows: RowKeys, policy: Policy) -> tuple[Doubt, ...]:
    """At most one, of rows that match: for two whole numbers, or else for two close ones."""
    rounded = [link for link in links if link.rule is Rule.ROUNDED]
    if not rounded or not may_hide_differences(policy):
        return ()
    rows, inexact = _placed(rows, policy), []
    for link in rounded:
        exact = link.unrounded()
        if exact.agrees() and (exact_rows := rows.joined(exact.keys())).agree(policy):
            # This column now tells apart rows that round alike, for the columns after it.
            rows = exact_rows
        elif clash := _clash(exact, rows, policy):
            numbers = cell(link.expected, clash[0]), cell(link.generated, clash[1])
            return (whole_numbers_doubt(link.expected.name, *numbers),)
        else:
            inexact.append(link)
    as_sets = policy.duplicates == "ignore"
    for one, other, _ in inexact:
        noise = noise_of(*(each.table.data.field(each.index).type for each in (one, other)))
        if pair := one.cells.close_pair(other.cells, rows, noise, as_sets=as_sets):
            return (close_numbers_doubt(one.name, pair, policy),)
    return ()


def pairs_whole_numbers(link: Link, policy: Policy) -> bool:
    """Whether the two columns, taken alone, match only by rounding whole numbers together."""
    if link.rule is not Rule.ROUNDED or (exact := link.unrounded()).agrees():
        return False
    return _clash(exact, _placed(link.keys(), policy), policy) is not None


def whole_numbers_doubt(column: str, expected: str, generated: str) -> Doubt:
    detail = f"whole numbers in {quoted_name(column)} agree only after rounding"
    return Doubt(ROUNDED_WHOLE_NUMBERS, f"{detail}: {generated}, expected {expected}")


def close_numbers_doubt(column: str, pair: NumberPair, policy: Policy) -> Doubt:
    expected, generated = map(exact_number, pair)
    detail = f"numbers in {quoted_name(column)} agree only to {precision(policy)}"
    return Doubt(CLOSE_NUMBERS, f"{detail}: {generated}, expected {expected}")


def _placed(rows: RowKeys, policy: Policy) -> RowKeys:
    """Where a row must keep its place, that tells it from the rows that round alike."""
    if policy.row_order == "require" and policy.duplicates == "count":
        return rows.joined(RowKeys(rows.expected.places(), rows.generated.places()))
    return rows


def _clash(link: Link, rows: RowKeys, policy: Policy) -> tuple[int, int] | None:
    """An expected row and a generated one that round alike and hold different whole numbers."""
    whole = RowKeys(link.expected.cells.whole_places(), link.generated.cells.whole_places())
    if not whole.expected or not whole.generated:
        return None
    exact = rows.take(whole).joined(link.keys().take(whole))
    if policy.duplicates == "ignore":
        firsts = RowKeys(*(keys.first_places() for keys in exact))
        whole, exact = whole.take(firsts), exact.take(firsts)
    pairs = exact.expected.pair(exact.generated)
    unequal = whole.take(RowKeys(pairs.left_over, pairs.right_over))
    if policy.duplicates == "count":
        return _first_pair(rows, unequal.expected, unequal.generated)
    # In a set, one row may stand for several of the other side.
    return (
        _first_pair(rows, unequal.expected, unequal.generated)
        or _first_pair(rows, unequal.expected, whole.generated)
        or _first_pair(rows, whole.expected, unequal.generated)
        or (_first_out_of_order(whole, exact) if policy.row_order == "require" else None)
    )


def _first_pair(rows: RowKeys, expected: Vector, generated: Vector) -> tuple[int, int] | None:
    pairs = rows.expected.take(expected).pair(rows.generated.take(generated))
    if not pairs.left:
        return None
    return expected.take(pairs.left).head(1)[0], generated.take(pairs.right).head(1)[0]


def _first_out_of_order(whole: RowKeys, exact: RowKeys) -> tuple[int, int] | None:
    if exact.expected.bag() != exact.generated.bag():
        return None
    placed = exact.joined(RowKeys(exact.expected.places(), exact.generated.places()))
    moved = placed.expected.pair(placed.generated).left_over
    if not moved:
        return None
    return whole.expected.take(moved).head(1)[0], whole.generated.take(moved).head(1)[0]
