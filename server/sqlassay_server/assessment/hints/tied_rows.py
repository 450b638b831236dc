"""A miss that is only another choice among rows that tie."""

from collections import Counter
from typing import NamedTuple

from sqlassay_server.assessment.cut_ties import Tie, cut_tie
from sqlassay_server.assessment.forms.reading import is_comparable
from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.picked_rows import holds, picker_of
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.ranking import MOST_ROWS, rankings_at_limits
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table


class _Side(NamedTuple):
    """A query with its name and result, and the other one's."""

    owner: str
    sql: str
    own: Table
    rival: str
    other: Table
    policy: Policy

    def against_rival(self, table: Table) -> tuple[Table, Table]:
        """The expected and the generated result, with `table` in place of its own."""
        return (table, self.other) if self.owner == EXPECTED else (self.other, table)


def tie_cut_differently(pair: Pair, generated: Table, probe: Probe) -> Hint | None:
    if len(generated.columns) < len(pair.expected.columns):
        return None
    for side in (
        _Side(EXPECTED, pair.expected_sql, pair.expected, ANSWER, generated, pair.policy),
        _Side(ANSWER, pair.generated_sql, generated, EXPECTED, pair.expected, pair.policy),
    ):
        if text := _at_limit(side, probe) or _among_picked(side, probe):
            return Hint(text, Cause.TIE_AT_LIMIT)
    return None


def _at_limit(side: _Side, probe: Probe) -> str | None:
    for ranking in rankings_at_limits(side.sql, side.own, probe):
        if not ranking.keys or not (tie := cut_tie(ranking)):
            continue
        # Only a subquery whose rows are passed on as they are tells what else they could be.
        if ranking.is_subquery and not _is_same(side.own, ranking.result, side.policy):
            continue
        if taken := _taken_of(tie, side):
            is_all = taken == len(tie.places) and ranking.is_whole(tie.places)
            is_as_many = len(side.other.data) == len(side.own.data)
            some = "others of them" if is_as_many else f"{taken:,} of them"
            choice = "them all" if is_all else some
            return f"{tie.described(side.owner)}, and {side.rival} has {choice}"
    return None


def _among_picked(side: _Side, probe: Probe) -> str | None:
    if not (picker := picker_of(side.sql, probe)):
        return None
    variants = dict.fromkeys(filter(None, [picker.keeping_ties()]), "them all")
    for sql, choice in (variants | dict.fromkeys(picker.settled(), "others of them")).items():
        table = probe.attempt(sql, MOST_ROWS)
        if table and _is_same(*side.against_rival(table), side.policy):
            return f"{picker.described(side.owner)}, and {side.rival} has {choice}"
        # With rank() the rows are the same, so no tie was cut.
        if not table or (sql in variants and holds(side.own, table)):
            break
    return None


def _is_same(expected: Table, generated: Table, policy: Policy) -> bool:
    is_small = is_comparable(expected, generated)
    return is_small and Overlap(expected, generated, policy).surplus == (0, 0)


def _taken_of(tie: Tie, side: _Side) -> int:
    """How many rows of the tie the rival has, if it has the rows outside the tie and no others."""
    ranking = tie.ranking
    start, stop = min(ranking.kept.start, tie.places.start), max(ranking.kept.stop, tie.places.stop)
    overlap = Overlap(*side.against_rival(ranking.selected(start, stop)), side.policy)
    if not overlap.is_paired:
        return 0
    keys = overlap.keys(overlap.links)
    own, theirs = keys if side.owner == EXPECTED else keys[::-1]
    tied = Counter(own[tie.places.start - start : tie.places.stop - start])
    settled, rows = Counter(own) - tied, Counter(theirs)
    return (rows - settled).total() if settled <= rows <= settled + tied else 0
