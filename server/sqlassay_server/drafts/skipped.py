"""The count of all that did not become a draft, by file and reason."""

from dataclasses import dataclass

from sqlassay_server.model.sighting import LeftOut

_MOST_ENTRIES = 2000
_LONGEST_TEXT = 300


@dataclass(slots=True)
class Skipped:
    source: str
    why: str
    count: int
    example: str


class SkippedCounts:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], Skipped] = {}

    def add(self, left_out: LeftOut) -> None:
        source, place, why, times = left_out
        if entry := self._entries.get((source, why)):
            entry.count += times
        else:
            name, reason, example = (text[:_LONGEST_TEXT] for text in (source, why, place))
            self._entries[source, why] = Skipped(name, reason, times, example)

    def has(self, why: str) -> bool:
        return any(reason == why for _, reason in self._entries)

    def largest_first(self) -> list[Skipped]:
        return sorted(self._entries.values(), key=lambda each: -each.count)[:_MOST_ENTRIES]
