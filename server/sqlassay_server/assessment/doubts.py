"""Signs, in the sorting and the cut of two queries, that their match may be luck."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sqlassay_server.assessment.cut_ties import TIE_AT_LIMIT, Tie, cut_tie
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.ranking import (
    MOST_ROWS,
    Ranking,
    may_drop_rows,
    rank,
    rank_at_cut,
    rank_subqueries,
)
from sqlassay_server.assessment.values import Keys
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code
from sqlassay_server.matching.number_doubts import ROUNDED_WHOLE_NUMBERS
from sqlassay_server.model.grade import Allowance, Doubt
from sqlassay_server.model.table import Table
from sqlassay_server.sql.query.windows import CUT_WORDS
from sqlassay_server.sql.text.brackets import text_of
from sqlassay_server.sql.text.fingerprint.clauses import read_query

ORDER_DIFFERS = "order_differs"

_ORDER = re.compile(r"\border\b", re.IGNORECASE)


def doubts_of(pair: Pair, probe: Probe) -> tuple[Doubt, ...]:
    """For a `same_result` match. The grade's own doubts are not repeated."""
    if not isinstance(pair.generated, Table) or not pair.expected.data.num_rows:
        return ()
    match = _Match(pair, pair.generated, probe)
    return tuple(filter(None, (match.order_differs(), match.tie_at_limit())))


class _Match:
    def __init__(self, pair: Pair, generated: Table, probe: Probe) -> None:
        self._pair, self._generated, self._probe = pair, generated, probe

    def order_differs(self) -> Doubt | None:
        pair = self._pair
        if Allowance.ROW_ORDER not in pair.grade.allowances or not _ORDER.search(pair.expected_sql):
            return None
        query = read_query(pair.expected_sql, self._probe.dialect)
        if not query or not query.order or not self._expected_ranking:
            return None
        rows = self._row_keys()
        as_sets = Allowance.DUPLICATES in pair.grade.allowances
        place = _first_misplaced(self._expected_ranking, *rows, as_sets=as_sets)
        if place is None:
            return None
        detail = (
            f"{EXPECTED} sorts by {code(text_of(query.order))}, "
            f"and row {place + 1:,} of {ANSWER} is out of that order"
        )
        return Doubt(ORDER_DIFFERS, detail)

    def _row_keys(self) -> tuple[list[int], list[int]]:
        """Of the first rows, and rounded only if the match needed that."""
        pair = self._pair
        expected, generated = (
            replace(table, data=table.data.slice(0, MOST_ROWS + 1))
            for table in (pair.expected, self._generated)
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
        keys = Keys(expected, generated, pair.policy)
        return keys.of(list(enumerate(pair.grade.pairing)), rounded)

    def tie_at_limit(self) -> Doubt | None:
        for owner, tie in self._ties():
            if tie:
                return Doubt(TIE_AT_LIMIT, tie.described(owner))
        return None

    def _ties(self) -> Iterator[tuple[str, Tie | None]]:
        """Lazy, so that the first tie saves the queries for the others."""
        pair, probe = self._pair, self._probe
        if CUT_WORDS.search(pair.expected_sql):
            query = read_query(pair.expected_sql, probe.dialect)
            if query and may_drop_rows(query, pair.expected) and self._expected_ranking:
                yield EXPECTED, cut_tie(self._expected_ranking)
            yield from ((EXPECTED, cut_tie(r)) for r in rank_subqueries(pair.expected_sql, probe))
        if CUT_WORDS.search(pair.generated_sql):
            if ranking := rank_at_cut(pair.generated_sql, self._generated, probe):
                yield ANSWER, cut_tie(ranking, pair.grade.pairing)
            yield from ((ANSWER, cut_tie(r)) for r in rank_subqueries(pair.generated_sql, probe))

    @cached_property
    def _expected_ranking(self) -> Ranking | None:
        query = read_query(self._pair.expected_sql, self._probe.dialect)
        return rank(query, self._pair.expected, self._probe) if query else None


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
