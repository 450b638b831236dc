"""Which rows a sentence is about, and how its words suggest that they are combined.

On a large result nearly any number is some difference or share, so no other rows are tried.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice, pairwise

from sqlassay_server.assessment.claims.facts import Numbers, Rows
from sqlassay_server.assessment.claims.measures import PERCENT, POINTS, TIMES
from sqlassay_server.assessment.claims.operations import CHANGES, Operation, base_of, operation_of
from sqlassay_server.assessment.claims.statements import Passage, Reading, Statement

_COMPARES = re.compile(
    r"[+−▲▼↑↓Δ]|(?<!\w)-[$€£0-9]|\b(?:more|less|fewer|than|ahead|behind|gap|lead\w*|trail\w*|up"
    r"|down"
    r"|r[oi]s\w+|f[ae]ll\w*|gr[eo]w\w*|drop\w*|dip\w*|jump\w*|climb\w*|\w+creas\w+|declin\w+"
    r"|chang\w+"
    r"|differ\w+|vs|versus|compar\w+|above|below|higher|lower|apart|spread|margin|short|extra"
    r"|gain\w*"
    r"|los[st]|shr[aiu]nk|slip\w*|swing|beat\w*|out(?:s|p|n|ea)\w+|within|separat\w+|mom|yoy|qoq"
    r"|delta"
    r"|improv\w+|edg\w+|surg\w+|slid\w*|net|off|halved|exceed\w*|rebound\w*|recover\w*|added)\b",
    re.I,
)
_GATHERS = re.compile(
    r"\b(?:totals?|sum\w*|add\w*|plus|together|combined|overall|altogether|all|across|averag\w+"
    r"|avg|mean|median"
    r"|typical\w*|rest|others?|remain\w+|top|bottom|first|last|both|between|per|each|of|cumulative"
    r"|running|through|half|so far|to date|else)\b",
    re.I,
)
_ADDS = re.compile(r"\b(?:together|combined|between them|add(?:s|ed)? up|plus)\b", re.I)
_THROUGH = re.compile(r" ?(?:[-–—]|(?:\w+ )?(?:to|through|until|and|bis|à|a)(?: [a-z]+){0,3}) ?")
_RANKS = re.compile(r"\b(?:\w+est|worst|peak|high|low|top|next|second|runner|record|any)\b", re.I)
FEW_ROWS, MOST_COLUMNS, MOST_GROUPS = 12, 6, 8


class Scope:
    def __init__(self, reading: Reading, statement: Statement) -> None:
        self.reading, self.facts, self.statement = reading, reading.facts, statement
        self.figure, self.passage = statement.figure, statement.passage
        words = statement.heading or self.passage.text[:600]
        earlier = self.passage.earlier
        if self.passage.sentence.is_item and not statement.heading:
            for _ in range(FEW_ROWS):
                earlier = earlier.earlier if earlier and earlier.sentence.is_item else earlier
            words += earlier.text[:200] if earlier and self.figure.unit == PERCENT else ""
        self.words = words
        # Sets of rows that the sentence may be about without naming them.
        self.unnamed: list[Rows] = []
        is_foreign = not reading.prose.is_english
        self.operation = operation_of(reading, statement)
        self.compares = is_foreign or self.figure.unit in (TIMES, POINTS)
        self.compares |= bool(_COMPARES.search(words)) or self.figure.is_negative
        base = base_of(reading, statement)
        # What it is measured against, where a name says so.
        self._base = next((x.rows for x in self.passage.mentions if x.start == base), None)
        self.compares |= self.operation in CHANGES or bool(self._base)
        self._is_exact = self.figure.is_exact and not statement.heading
        self.compares |= self._is_exact and len(self.passage.subjects) > 1
        self.adds = self.operation is Operation.TOTAL or bool(_ADDS.search(words))
        self.gathers = self.adds or is_foreign or not statement.rows or bool(_GATHERS.search(words))

    @cached_property
    def groups(self) -> list[Rows]:
        """The sets of rows that the sentence is about."""
        statement, passage = self.statement, self.passage
        groups = [statement.rows] if statement.rows else []
        if len(statement.owners) > 1 or not groups or self.compares or self.gathers:
            groups += passage.subjects
        if not statement.rows:
            groups += self._quoted(passage)
        is_short = not groups or (self.compares and len(set(groups)) < 2)
        if (is_short or (self._is_exact and not statement.rows)) and passage.earlier:
            groups += passage.earlier.subjects[:3] or self._quoted(passage.earlier)[:3]
        return list(dict.fromkeys(groups))[:MOST_GROUPS]

    def _quoted(self, passage: Passage) -> list[Rows]:
        """Rows that are known by their figure, as where a reply spells a code out."""
        figures = [each for each in passage.figures[:MOST_GROUPS] if each is not self.figure]
        columns = self.facts.numbers[:MOST_COLUMNS]
        rows = (row for x in figures for c in columns for row in islice(c.rows_with(x), 1))
        return [frozenset({row}) for row in rows]

    def parts(self, column: Numbers) -> list[Rows]:
        """The groups, and the larger sets that the sentence may add up."""
        parts, size = list(self.groups), self.facts.size
        if not self.statement.rows and not self.passage.subjects:
            few = range(size) if size <= FEW_ROWS and not parts else column.ranked[:1]
            parts += (frozenset({row}) for row in few)
            if size <= 6 and _ADDS.search(self.words):
                parts += map(frozenset, combinations(range(size), 2))
        if not self.statement.passage.sentence.is_item:
            # "The API's share slipped" is about its row in each year.
            parts += (frozenset({row}) for x in self.groups[:2] if 1 < len(x) <= 3 for row in x)
        parts += self.unnamed
        if not self.gathers:
            return parts
        named = self.passage.subjects or self.groups
        if len(named) > 1:
            together = frozenset[int]().union(*named)
            parts.append(together)
            if self._names_a_range:
                parts.append(frozenset(range(min(together), max(together) + 1)))
            parts += (one | other for one, other in combinations(named[:4], 2))
        elif self.statement.heading and named:
            parts.append(frozenset(range(max(named[0]) + 1)))
        if not self.statement.heading:
            for count in self.set_sizes:
                for order in (range(size), column.ranked):
                    parts += [frozenset(order[:count]), frozenset(order[-count:])]
        return parts

    @cached_property
    def _names_a_range(self) -> bool:
        text = self.reading.prose.text
        pairs = pairwise(self.passage.mentions[:MOST_GROUPS])
        return any(_THROUGH.fullmatch(text, one.end, other.start) for one, other in pairs)

    @cached_property
    def set_sizes(self) -> set[int]:
        """How many rows the sentence may take from an end: "the top three", "the rest"."""
        counts = {x.value for x in self.passage.figures[:MOST_GROUPS] if x is not self.figure}
        text, size = self.passage.text[:600], self.facts.size
        if re.search(r"\b(?:half|H[12])\b", text):
            counts |= {size // 2, 6}
        if re.search(
            r"\b(?:rest|others?|remain\w+|these|those|they|them|else|together)\b", text, re.I
        ):
            counts.add(self.rows_shown)
        return {int(count) for count in counts if 0 < count < size and count == int(count)}

    @cached_property
    def rows_shown(self) -> int:
        mentions = (each for each in self.reading.mentions if each.start < self.figure.start)
        return len({row for each in mentions if len(each.rows) == 1 for row in each.rows})

    def pairs(self, column: Numbers) -> Iterator[tuple[float, float]]:
        """The values that the sentence may compare."""
        if not self.compares or not column.present:
            return
        size, ranked, groups = self.facts.size, column.ranked, self.groups
        sets = list(combinations(groups, 2))
        if self._base and len(self._base) == 1 and len(self.passage.subjects) > 1:
            base = column.total_of(self._base)[0]
            yield from ((column.total_of(x)[0], base) for x in groups if x != self._base)
            return
        rows: list[tuple[int, int]] = []
        named = len(self.passage.subjects)
        is_open = named < 2 or self.passage.sentence.is_item or self.gathers
        if is_open or self.statement.rows:
            for group in groups[: 3 if is_open else 1]:
                rows += self._neighbours(column, group)
        if not named:
            rows += [(0, size - 1), (ranked[0], ranked[-1]), (ranked[0], ranked[:2][-1])]
            rows += combinations(range(size), 2) if size <= 4 else [(size - 2, size - 1)]
            rows += [(x - 1, x) for x in range(1, size)] if size <= FEW_ROWS and not groups else []
        sets += [(frozenset({one}), frozenset({other})) for one, other in rows]
        if self.gathers:
            sets += [(x, frozenset[int]().union(*groups) - x) for x in groups[:1]]
            for count in self.set_sizes:
                sets.append((frozenset(range(count)), frozenset(range(size - count, size))))
        for one, other in sets:
            yield column.total_of(one)[0], column.total_of(other)[0]
        for group in groups if self.gathers else ():
            total = column.total_of(group)[0]
            yield total, column.total / len(column.present)
            yield total, column.total - total

    def _neighbours(self, column: Numbers, group: Rows) -> list[tuple[int, int]]:
        """What some rows may be compared with, where the sentence does not name it."""
        row, ranked = min(group), column.ranked
        if len(group) > 1:
            return [(row, max(group))]
        near = {row - 1, row + 1, row - 12, 0}
        is_timed = any(each.is_timed for each in self.facts.labels[:2])
        if row in ranked and (not is_timed or _RANKS.search(self.words)):
            place = ranked.index(row)
            near |= {ranked[0], ranked[-1], *ranked[max(0, place - 1) : place + 2]}
        elif self.statement.heading and not re.search(r"(?i)\b(?:vs|since)\b", self.words):
            near.discard(0 if row > 1 else -1)
        return [(row, other) for other in near - {row} if 0 <= other < self.facts.size]
