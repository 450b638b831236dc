"""Doubts a match whose rows are not in the order that the expected query asks for."""

import re
from collections import Counter
from dataclasses import replace

from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.ranking import MOST_ROWS, Ranking, rank
from sqlassay_server.assessment.values import RowNumbering
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code
from sqlassay_server.matching.number_doubts import ROUNDED_WHOLE_NUMBERS
from sqlassay_server.model.grade import Allowance, Doubt
from sqlassay_server.model.table import Table
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.row_limits import sort_keys_of
from sqlassay_server.sql.query.tree import tree_of_query

ORDER_DIFFERS = "order_differs"

_ORDER = re.compile(r"\border\b", re.IGNORECASE)


def order_differs(pair: Pair, probe: Probe) -> Doubt | None:
    if not isinstance(pair.generated, Table) or not pair.expected.data.num_rows:
        return None
    if Allowance.ROW_ORDER not in pair.grade.allowances or not _ORDER.search(pair.expected_sql):
        return None
    tree = tree_of_query(pair.expected_sql, probe.dialect)
    order = sort_keys_of(tree.root) if tree else []
    if not tree or not order or not (ranking := rank(tree, pair.expected, probe)):
        return None
    as_sets = Allowance.DUPLICATES in pair.grade.allowances
    place = _first_misplaced(ranking, *_row_keys(pair, pair.generated), as_sets=as_sets)
    if place is None:
        return None
    detail = (
        f"{EXPECTED} sorts by {code(tree.quote(span_of(*order)))}, "
        f"and row {place + 1:,} of {ANSWER} is out of that order"
    )
    return Doubt(ORDER_DIFFERS, detail)


def _row_keys(pair: Pair, answer: Table) -> tuple[list[int], list[int]]:
    """Of the first rows, and rounded only if the match needed that."""
    expected, generated = (
        replace(table, data=table.data.slice(0, MOST_ROWS + 1)) for table in (pair.expected, answer)
    )
    is_rounded = Allowance.ROUNDING in pair.grade.allowances
    # Ids that round alike would hide their order, and without that doubt they agree exactly.
    ids_differ = any(doubt.kind == ROUNDED_WHOLE_NUMBERS for doubt in pair.grade.doubts)
    rounded = frozenset(
        at
        for at, partner in enumerate(pair.grade.pairing)
        if is_rounded
        and (ids_differ or not (_is_whole(expected, at) and _is_whole(generated, partner)))
    )
    keys = RowNumbering(expected, generated, pair.policy)
    return keys.of(list(enumerate(pair.grade.pairing)), rounded)


def _is_whole(table: Table, column: int) -> bool:
    return "int" in str(table.data.field(column).type)


def _first_misplaced(
    ranking: Ranking, wanted: list[int], given: list[int], *, as_sets: bool
) -> int | None:
    """The first generated row that is not among the expected rows that tie for its place."""
    count = len(ranking.kept)
    ranks = ranking.ranks[ranking.kept.start :]
    placed = _first_occurrences if as_sets else _all_occurrences
    expected, generated = placed(wanted[:count]), placed(given)
    # Where only the first rows were ranked, the last tie may go on beyond them.
    open_rank = ranks[count - 1] if count < len(wanted) else None
    waiting = Counter((ranks[place], key) for place, key in expected)
    for (expected_place, _), (place, key) in zip(expected, generated, strict=False):
        if ranks[expected_place] == open_rank:
            break
        if not waiting[ranks[expected_place], key]:
            return place
        waiting[ranks[expected_place], key] -= 1
    return None


def _all_occurrences(keys: list[int]) -> list[tuple[int, int]]:
    return list(enumerate(keys))


def _first_occurrences(keys: list[int]) -> list[tuple[int, int]]:
    places: dict[int, int] = {}
    for place, key in enumerate(keys):
        places.setdefault(key, place)
    return [(place, key) for key, place in places.items()]
