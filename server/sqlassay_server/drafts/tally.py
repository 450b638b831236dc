"""Counts the queries of a history of any length, in memory that does not grow with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlassay_server.drafts.screening import WHY_OF_PURPOSE
from sqlassay_server.drafts.skipped import SkippedCounts
from sqlassay_server.formats.sources.record import LONGEST_SQL
from sqlassay_server.model.sighting import LeftOut, Sighting, Why
from sqlassay_server.sql.text.purpose import purpose_at_a_glance
from sqlassay_server.sql.text.rough_shape import RoughShapes

# Only the commonest are read closely, which takes about a millisecond each.
MOST_READ = 10_000
_MOST_COUNTED = 80_000
_MOST_CHARACTERS = 40_000_000


@dataclass(slots=True)
class _Count:
    # If most rows of this shape have one text, this is it (Boyer and Moore's majority vote).
    example: Sighting
    lead: int
    times: int


class Tally:
    """When it is full, the rarest shapes go. One that comes back is counted from there."""

    def __init__(self, shapes: RoughShapes, skipped: SkippedCounts) -> None:
        self._shapes = shapes
        self._skipped = skipped
        self._counts: dict[int, _Count] = {}
        self._characters = 0

    def add(self, sighting: Sighting) -> None:
        source, place, sql, _, times = sighting
        if (purpose := purpose_at_a_glance(sql)) or len(sql) > LONGEST_SQL:
            why = WHY_OF_PURPOSE[purpose] if purpose else Why.TOO_LONG
            self._skipped.add(LeftOut(source, place, why, times))
        elif count := self._counts.get(key := self._shapes.of(sql)):
            count.times += times
            count.lead += times if sql == count.example.sql else -times
            if count.lead < 0:
                self._characters += len(sql) - len(count.example.sql)
                count.example, count.lead = sighting, -count.lead
        else:
            self._counts[key] = _Count(sighting, times, times)
            self._characters += len(sql)
        if len(self._counts) > _MOST_COUNTED or self._characters > _MOST_CHARACTERS:
            self._keep_commonest(_MOST_COUNTED // 4, _MOST_CHARACTERS // 4)

    def commonest(self) -> Iterator[Sighting]:
        self._keep_commonest(MOST_READ, _MOST_CHARACTERS // 4)
        return (count.example._replace(times=count.times) for count in self._counts.values())

    def _keep_commonest(self, most: int, most_characters: int) -> None:
        ranked = sorted(self._counts.items(), key=lambda item: -item[1].times)
        self._counts, self._characters = {}, 0
        for key, count in ranked:
            source, place, sql, _, _ = count.example
            if len(self._counts) < most and self._characters < most_characters:
                self._counts[key] = count
                self._characters += len(sql)
            else:
                self._skipped.add(LeftOut(source, place, Why.RARE, count.times))
