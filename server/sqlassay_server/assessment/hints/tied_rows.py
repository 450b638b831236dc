"""A miss that is only another choice among rows that tie at a LIMIT."""

from collections import Counter

from sqlassay_server.assessment.cut_ties import Tie, cut_tie
from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.ranking import rank_at_cut
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.model.table import Table


def tie_cut_differently(pair: Pair, generated: Table, probe: Probe) -> Hint | None:
    expected = pair.expected
    if len(generated.columns) < len(expected.columns):
        return None
    for owner, sql, own, rival, other in (
        (EXPECTED, pair.expected_sql, expected, ANSWER, generated),
        (ANSWER, pair.generated_sql, generated, EXPECTED, expected),
    ):
        ranking = rank_at_cut(sql, own, probe)
        if not ranking or not ranking.keys or not (tie := cut_tie(ranking)):
            continue
        if taken := _taken_of(tie, other, pair, is_expected=owner == EXPECTED):
            is_all = taken == len(tie.places) and ranking.is_whole(tie.places)
            choice = (
                "them all"
                if is_all
                else "others of them"
                if len(other.data) == len(own.data)
                else f"{taken:,} of them"
            )
            return Hint(f"{tie.described(owner)}, and {rival} has {choice}", Cause.TIE_AT_LIMIT)
    return None


def _taken_of(tie: Tie, other: Table, pair: Pair, *, is_expected: bool) -> int:
    """How many rows of the tie `other` has, if it has the rows outside the tie and no others."""
    ranking = tie.ranking
    start, stop = min(ranking.kept.start, tie.places.start), max(ranking.kept.stop, tie.places.stop)
    ranked = ranking.selected(start, stop)
    expected, generated = (ranked, other) if is_expected else (other, ranked)
    overlap = Overlap(expected, generated, pair.policy)
    if not overlap.is_paired:
        return 0
    keys = overlap.keys(overlap.links)
    own, theirs = keys if is_expected else keys[::-1]
    tied = Counter(own[tie.places.start - start : tie.places.stop - start])
    settled, rows = Counter(own) - tied, Counter(theirs)
    return (rows - settled).total() if settled <= rows <= settled + tied else 0
