"""Finds where a query keeps some rows of a tie and drops others."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlassay_server.assessment.picked_rows import tie_among_picked
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.ranking import Ranking, rankings_at_limits
from sqlassay_server.assessment.values import shown
from sqlassay_server.assessment.wording import code, listed
from sqlassay_server.model.table import Table

TIE_AT_LIMIT = "tie_at_limit"


@dataclass(frozen=True, slots=True)
class Tie:
    ranking: Ranking
    places: range

    @property
    def rows(self) -> str:
        """Such as "3 rows that tie at `total` = 20"."""
        ranking = self.ranking
        size = f"{'' if ranking.is_whole(self.places) else 'at least '}{len(self.places):,} rows"
        if not ranking.keys:
            return f"{size} that no ORDER BY sorts"
        values = (
            f"{code(key.label)} = {shown(ranking.rows, key.column, self.places.start)}"
            for key in ranking.keys
        )
        return f"{size} that tie at {listed(values)}"

    def described(self, owner: str) -> str:
        kept = self.ranking.kept
        shared = min(kept.stop, self.places.stop) - max(kept.start, self.places.start)
        place = f"a subquery of {owner}" if self.ranking.is_subquery else owner
        return f"{code(self.ranking.cut_text)} in {place} keeps {shared:,} of {self.rows}"


def cut_tie(ranking: Ranking, columns: Sequence[int] = ()) -> Tie | None:
    """Only a tie of rows that differ in `columns` counts; by default, in any."""
    kept = ranking.kept
    for tie in (ranking.tie_around(kept[-1]), ranking.tie_around(kept[0])):
        is_cut = tie.start < kept.start or tie.stop > kept.stop
        if is_cut and len(set(ranking.contents(columns)[tie.start : tie.stop])) > 1:
            return Tie(ranking, tie)
    return None


def first_cut_tie(
    owner: str, sql: str, table: Table, probe: Probe, columns: Sequence[int] = ()
) -> str | None:
    """Describes a tie that decided `table`, the query's result: at a limit, or in a window."""
    for ranking in rankings_at_limits(sql, table, probe):
        if tie := cut_tie(ranking, () if ranking.is_subquery else columns):
            return tie.described(owner)
    return tie_among_picked(owner, sql, table, probe, columns)
