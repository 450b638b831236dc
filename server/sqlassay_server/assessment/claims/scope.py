"""Which rows a sentence is about, and how its words suggest that they are combined.

On a large result nearly any number is some difference or share, so no other rows are tried.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice, pairwise

from sqlassay_server.assessment.claims.facts import Numbers, Rows
from sqlassay_server.assessment.claims.measures import POINTS, TIMES
from sqlassay_server.assessment.claims.operations import CHANGES, Operation, base_of, operation_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.statements import Passage, Reading, Statement

_COMPARES = re.compile(
    r"\b(?:more|less|fewer|than|ahead|behind|gap|lead\w*|trail\w*|up|down|r[oi]s\w+|f[ae]ll\w*"
    r"|gr[eo]w\w*|drop\w*|dip\w*|jump\w*|climb\w*|\w+creas\w+|declin\w+|chang\w+|differ\w+|vs|net"
    r"|versus|compar\w+|above|below|higher|lower|apart|spread|margin|short|extra|gain\w*|los[st]"
    r"|shr[aiu]nk|slip\w*|swing|beat\w*|out[-spne]\w+|within|separat\w+|mom|yoy|qoq|delta|off"
    r"|improv\w+|edg\w+|surg\w+|slid\w*|halved|exceed\w*|rebound\w*|recover\w*|added|against"
    r"|(?<=% )[a-z]{3,12}er)\b|[+Δ]",
    re.I,
)
_GATHERS = re.compile(
    r"\b(?:totals?|sum\w*|add\w*|plus|together|combined|overall|altogether|all|across|averag\w+"
    r"|avg|mean|median|typical\w*|rest|others?|remain\w+|top|bottom|first|last|both|between|per"
    r"|each|of|cumulative|running|through|half|so far|to date|else|since|besides|apart"
    r"|until|without|except|exclud\w+|^ *(?:by|from|start\w+))\b",
    re.I,
)
_THROUGH = re.compile(r" ?(?:[-–—]|(?:\w+ )?(?:to|through|until|and|bis|à|a)(?: [a-z]+){0,3}) ?")
FEW_ROWS, MOST_COLUMNS, MOST_GROUPS = 12, 6, 8


class Scope:
    def __init__(self, reading: Reading, statement: Statement, is_free: bool) -> None:
        self.reading, self.facts, self.statement = reading, reading.facts, statement
        self.figure, self.passage, self.is_free = statement.figure, statement.passage, is_free
        self.words = statement.heading or self.passage.text[:600]
        if not is_free and not statement.heading:
            # Only its own clause, or what opens a list of such, can say that it was worked out.
            start, first = self.passage.sentence.start, self.passage.figures[0].start
            is_a_list = bool(within(self.passage.mentions, start, first))
            self.words = f"{self.words[: first - start] * is_a_list} {reading.clause_of(statement)}"
        self.operation, base = operation_of(reading, statement), base_of(reading, statement)
        self._base = next((x.rows for x in self.passage.mentions if x.start == base), None)
        # Sets of rows that the sentence may be about without naming them.
        self.unnamed: list[Rows] = []
        is_foreign = not reading.prose.is_english
        self.compares = is_foreign or self.figure.unit in (TIMES, POINTS) or self.figure.is_negative
        self.compares |= self.operation in CHANGES or self._base is not None
        self.compares |= bool(_COMPARES.search(self.words))
        self.gathers = is_foreign or not statement.rows or bool(_GATHERS.search(self.words))

    @cached_property
    def groups(self) -> list[Rows]:
        """The sets of rows that the sentence is about."""
        statement, passage = self.statement, self.passage
        groups = [statement.rows] if statement.rows else []
        if self.compares or self.gathers:
            groups += passage.subjects
        if not statement.rows:
            groups += self._quoted(passage)
        if (not groups or (self.compares and len(set(groups)) < 2)) and passage.earlier:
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
        parts, size = self.groups + self.unnamed, self.facts.size
        if not self.statement.rows and not self.passage.subjects:
            few = range(size) if size <= FEW_ROWS and not self.groups else column.ranked[:1]
            parts += (frozenset({row}) for row in few)
        alike = (x for x in self.statement.fellows[:8] if x.figure.unit == self.figure.unit)
        if size <= FEW_ROWS and next(alike, None) is not self.statement and self.facts.labels:
            # In "mail has 8%, and 3% are unknown", the second share is that of a row with no name.
            cells = self.facts.labels[0].cells
            parts += (frozenset({row}) for row, cell in enumerate(cells) if cell in (None, ""))
        # "The API's share slipped" is about its row in each year.
        parts += (frozenset({row}) for x in self.groups[:2] if 1 < len(x) <= 3 for row in x)
        named = self.passage.subjects or self.groups
        # In "it averaged 21, from 12 in May to 30 in June", the months are not what is averaged.
        is_ahead = not (self.statement.rows or within(self.passage.mentions, 0, self.figure.start))
        if self.gathers and len(named) > 1 and not (is_ahead and self.operation is Operation.MEAN):
            parts.append(together := frozenset[int]().union(*named))
            text, names = self.reading.prose.text, pairwise(self.passage.mentions[:MOST_GROUPS])
            if any(_THROUGH.fullmatch(text, one.end, other.start) for one, other in names):
                parts.append(frozenset(range(min(together), max(together) + 1)))
        if self.gathers and self.statement.heading:
            return parts + [frozenset(range(max(rows) + 1)) for rows in named[:1]]
        for count in self._set_sizes if self.gathers else ():
            for order in (range(size), column.ranked):
                parts += [frozenset(order[:count]), frozenset(order[-count:])]
        return parts

    @cached_property
    def _set_sizes(self) -> set[int]:
        """How many rows the sentence may take from an end: "the top three", "the rest"."""
        counts = {x.value for x in self.passage.figures[:MOST_GROUPS] if x is not self.figure}
        if re.search(r"(?i)\b(?:rest|others?|remain\w+|th[eo]se|the[ym]|together)\b", self.words):
            counts.add(self.rows_shown)
        return {int(x) for x in counts if 0 < x < self.facts.size and x == int(x)}

    @cached_property
    def rows_shown(self) -> int:
        mentions = (each for each in self.reading.mentions if each.start < self.figure.start)
        return len({row for each in mentions if len(each.rows) == 1 for row in each.rows})

    def pairs(self, column: Numbers) -> Iterator[tuple[float, float]]:
        """The values that the sentence may compare."""
        size, ranked, groups = self.facts.size, column.ranked, self.groups
        if not (self.compares or self.unnamed) or not ranked:
            return
        if self._base and len(self._base) == 1 and len(self.passage.subjects) > 1:
            base = column.total_of(self._base)[0]
            yield from ((column.total_of(x)[0], base) for x in groups if x != self._base)
            return
        rows = [pair for group in groups[:3] for pair in self._neighbours(column, group)]
        rows += ((min(x), max(x)) for x in self.unnamed if len(x) == 2)
        if not self.passage.subjects:
            rows += [(0, size - 1), (ranked[0], ranked[-1]), (ranked[0], ranked[:2][-1])]
        sets = [*combinations(groups, 2), *((frozenset({x}), frozenset({y})) for x, y in rows)]
        sets += [(x, frozenset[int]().union(*groups) - x) for x in groups[:4] if groups[2:]]
        yield from ((column.total_of(one)[0], column.total_of(other)[0]) for one, other in sets)
        for total, _ in map(column.total_of, groups if self.gathers else ()):
            yield from ((total, column.total / len(ranked)), (total, column.total - total))

    def _neighbours(self, column: Numbers, group: Rows) -> list[tuple[int, int]]:
        """What some rows may be compared with, where the sentence does not name it."""
        row, ranked = min(group), column.ranked
        near = {row - 1, row + 1, row - 12} if len(group) == 1 else {max(group)}
        # A table's column of changes follows its order.
        if len(group) == 1 and row in ranked and not self.statement.heading:
            place = ranked.index(row)
            near |= {0, ranked[0], *ranked[max(0, place - 1) : place + 2]}
        return [(row, other) for other in near - {row} if 0 <= other < self.facts.size]
