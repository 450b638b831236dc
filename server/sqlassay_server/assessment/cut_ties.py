"""A LIMIT or OFFSET that keeps some rows of a tie and drops others."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlassay_server.assessment.ranking import Ranking
from sqlassay_server.assessment.values import shown
from sqlassay_server.assessment.wording import code, listed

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
