"""Doubts a match in which a query cuts through rows that tie."""

from collections.abc import Iterator

from sqlassay_server.assessment.cut_ties import TIE_AT_LIMIT, Tie, cut_tie
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.ranking import may_drop_rows, rank, rank_at_cut, rank_subqueries
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.model.grade import Doubt
from sqlassay_server.model.table import Table
from sqlassay_server.sql.query.windows import CUT_WORDS
from sqlassay_server.sql.text.fingerprint.clauses import read_query


def tie_at_limit(pair: Pair, probe: Probe) -> Doubt | None:
    if not isinstance(pair.generated, Table) or not pair.expected.data.num_rows:
        return None
    for owner, tie in _ties(pair, pair.generated, probe):
        if tie:
            return Doubt(TIE_AT_LIMIT, tie.described(owner))
    return None


def _ties(pair: Pair, generated: Table, probe: Probe) -> Iterator[tuple[str, Tie | None]]:
    """Lazy, so that the first tie saves the queries for the others."""
    if CUT_WORDS.search(pair.expected_sql):
        query = read_query(pair.expected_sql, probe.dialect)
        may_drop = query and may_drop_rows(query, pair.expected)
        if query and may_drop and (ranking := rank(query, pair.expected, probe)):
            yield EXPECTED, cut_tie(ranking)
        yield from ((EXPECTED, cut_tie(r)) for r in rank_subqueries(pair.expected_sql, probe))
    if CUT_WORDS.search(pair.generated_sql):
        if ranking := rank_at_cut(pair.generated_sql, generated, probe):
            yield ANSWER, cut_tie(ranking, pair.grade.pairing)
        yield from ((ANSWER, cut_tie(r)) for r in rank_subqueries(pair.generated_sql, probe))
