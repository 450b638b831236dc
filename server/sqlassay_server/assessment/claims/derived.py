"""Whether a figure follows from the rows that its sentence is about.

On a large result nearly any number is some difference or share. So only the named rows are
combined, and only in the ways that the sentence's words suggest.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice, permutations

from sqlassay_server.assessment.claims.facts import Numbers, Rows
from sqlassay_server.assessment.claims.figures import Figure, Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, POINTS, TIMES, factors
from sqlassay_server.assessment.claims.statements import Passage, Reading, Statement

_COMPARES = re.compile(
    r"[+−▲▼↑↓Δ]|(?<!\w)-[$€£0-9]|\b(?:more|less|fewer|than|ahead|behind|gap|lead\w*|trail\w*|up|down"
    r"|r[oi]s\w+|f[ae]ll\w*|gr[eo]w\w*|drop\w*|dip\w*|jump\w*|climb\w*|\w+creas\w+|declin\w+|chang\w+"
    r"|differ\w+|vs|versus|compar\w+|above|below|higher|lower|apart|spread|margin|short|extra|gain\w*"
    r"|los[st]|shr[aiu]nk|slip\w*|swing|beat\w*|out[a-z]{3,}|within|separat\w+|mom|yoy|qoq|delta"
    r"|improv\w+|edg\w+|surg\w+|slid\w*|net|off|halved|exceed\w*|rebound\w*|recover\w*|added)\b",
    re.I,
)
_GATHERS = re.compile(
    r"\b(?:totals?|sum\w*|add\w*|plus|together|combined|overall|altogether|all|across|averag\w+|avg|mean|median"
    r"|typical\w*|rest|others?|remain\w+|top|bottom|first|last|both|between|per|each|of|cumulative"
    r"|running|through|half|so far|to date|else)\b",
    re.I,
)
_ADDS = re.compile(r"\b(?:together|combined|between them|add(?:s|ed)? up|plus)\b", re.I)
_THE_REST = re.compile(r"(?i)\b(?:rest|others?|remain\w+|else|not|leav\w+)\b|n't")
_RATE =  re.compile(
    r"\b(?:per|an?|each|every) (?:day|week|month|quarter|year)|/ ?(?:day|week|mo)|ly\b"
)
_PERIODS_IN_ANOTHER = (4, 7, 12, 30, 31, 52, 90, 365, 366)
_FEW_ROWS, _MOST_COLUMNS, _MOST_GROUPS = 12, 6, 8


class Derived:
    """What follows for one statement. `known` are the figures near it that are borne out."""

    def __init__(self, reading: Reading, statement: Statement, known: Sequence[Figure]) -> None:
        self._reading, self._facts, self._statement = reading, reading.facts, statement
        self._figure, self._passage = statement.figure, statement.passage
        self._known = [each for each in known if each is not self._figure]
        words = statement.heading or self._passage.text[:600]
        earlier = self._passage.earlier
        if self._passage.sentence.is_item and not statement.heading:
            for _ in range(_FEW_ROWS):
                earlier = earlier.earlier if earlier and earlier.sentence.is_item else earlier
            words += earlier.text[:200] if earlier and self._figure.unit == PERCENT else ""
        self._words = words
        is_foreign = not reading.prose.is_english
        self._compares = is_foreign or self._figure.unit in (TIMES, POINTS)
        self._compares |= bool(_COMPARES.search(words)) or self._figure.is_negative
        self._gathers = is_foreign or not statement.rows or bool(_GATHERS.search(words))
        self._is_share = bool(re.match(r" +of\b", reading.after(statement)))

    def follows(self) -> bool:
        figure = self._figure
        for column in self._facts.numbers:
            scales = factors(column.measure, figure.unit) if figure.unit != TIMES else ()
            if scales and any(figure.fits(x * s) for x in self._amounts(column) for s in scales):
                return True
        if figure.unit in (PERCENT, POINTS, TIMES):
            scale = 1 if figure.unit == TIMES else 100
            if any(figure.fits(scale * ratio) for ratio in self._ratios()):
                return True
        if figure.unit not in (PERCENT, POINTS) and any(map(figure.fits, self._counts())):
            return True
        return any(map(figure.fits, self._across_columns())) or any(map(figure.fits, self._sums()))

    @cached_property
    def _groups(self) -> list[Rows]:
        """The sets of rows that the sentence is about."""
        statement, passage = self._statement, self._passage
        groups = [statement.rows] if statement.rows else []
        if not groups or self._compares or self._gathers:
            groups += passage.subjects
        if not statement.rows:
            groups += self._quoted(passage)
        if (not groups or (self._compares and len(set(groups)) < 2)) and passage.earlier:
            groups += passage.earlier.subjects[:3] or self._quoted(passage.earlier)[:3]
        return list(dict.fromkeys(groups))[:_MOST_GROUPS]

    def _quoted(self, passage: Passage) -> list[Rows]:
        """Rows that are known by their figure, as where a reply spells a code out."""
        figures = [each for each in passage.figures[:_MOST_GROUPS] if each is not self._figure]
        columns = self._facts.numbers[:_MOST_COLUMNS]
        rows = (row for x in figures for c in columns for row in islice(c.rows_with(x), 1))
        return [frozenset({row}) for row in rows]

    def _parts(self, column: Numbers) -> list[Rows]:
        """The groups, and the larger sets that the sentence may add up."""
        parts, size = list(self._groups), self._facts.size
        if not self._statement.rows and not self._passage.subjects:
            few = range(size) if size <= _FEW_ROWS and not parts else column.ranked[:1]
            parts += (frozenset({row}) for row in few)
            if size <= 6 and _ADDS.search(self._words):
                parts += map(frozenset, combinations(range(size), 2))
        if not self._statement.passage.sentence.is_item:
            # "The API's share slipped" is about its row in each year.
            parts += (frozenset({row}) for x in self._groups[:2] if 1 < len(x) <= 3 for row in x)
        if not self._gathers:
            return parts
        named = self._passage.subjects or self._groups
        if len(named) > 1:
            together = frozenset[int]().union(*named)
            parts += [together, frozenset(range(min(together), max(together) + 1))]
            parts += (one | other for one, other in combinations(named[:4], 2))
        elif self._statement.heading and named:
            parts.append(frozenset(range(max(named[0]) + 1)))
        if not self._statement.heading:
            for count in self._set_sizes:
                for order in (range(size), column.ranked):
                    parts += [frozenset(order[:count]), frozenset(order[-count:])]
        return parts

    @cached_property
    def _set_sizes(self) -> set[int]:
        """How many rows the sentence may take from an end: "the top three", "the rest"."""
        counts = {x.value for x in self._passage.figures[:_MOST_GROUPS] if x is not self._figure}
        text, size = self._passage.text[:600], self._facts.size
        if re.search(r"\b(?:half|H[12])\b", text):
            counts |= {size // 2, 6}
        if re.search(
            r"\b(?:rest|others?|remain\w+|these|those|they|them|else|together)\b", text, re.I
        ):
            counts.add(self._rows_shown)
        return {int(count) for count in counts if 0 < count < size and count == int(count)}

    @cached_property
    def _rows_shown(self) -> int:
        mentions = (each for each in self._reading.mentions if each.start < self._figure.start)
        return len({row for each in mentions if len(each.rows) == 1 for row in each.rows})

    def _pairs(self, column: Numbers) -> Iterator[tuple[float, float]]:
        """The values that the sentence may compare."""
        if not self._compares or not column.present:
            return
        size, ranked, groups = self._facts.size, column.ranked, self._groups
        sets = list(combinations(groups, 2))
        rows: list[tuple[int, int]] = []
        named = len(self._passage.subjects)
        if named < 2 or self._passage.sentence.is_item or self._gathers:
            for group in groups[:3]:
                if len(group) > 1:
                    rows.append((min(group), max(group)))
                    continue
                (row,) = group
                place = ranked.index(row) if row in ranked else 0
                near = {
                    row - 1,
                    row + 1,
                    row - 12,
                    0,
                    ranked[0],
                    *ranked[max(0, place - 1) : place + 2],
                }
                rows += [(row, other) for other in near - {row} if 0 <= other < size]
        if not named:
            rows += [(0, size - 1), (ranked[0], ranked[-1]), (ranked[0], ranked[:2][-1])]
            rows += combinations(range(size), 2) if size <= 4 else [(size - 2, size - 1)]
            rows += [(x - 1, x) for x in range(1, size)] if size <= _FEW_ROWS and not groups else []
        sets += [(frozenset({one}), frozenset({other})) for one, other in rows]
        if self._gathers:
            sets += [(x, frozenset[int]().union(*groups) - x) for x in groups[:1]]
            for count in self._set_sizes:
                sets.append((frozenset(range(count)), frozenset(range(size - count, size))))
        for one, other in sets:
            yield column.total_of(one)[0], column.total_of(other)[0]
        for group in groups if self._gathers else ():
            total = column.total_of(group)[0]
            yield total, column.total / len(column.present)
            yield total, column.total - total

    def _amounts(self, column: Numbers) -> Iterator[float]:
        """In the column's own unit."""
        count, total = len(column.present), column.total
        if not count:
            return
        is_rate = self._figure.unit == PERCENT
        if self._gathers:
            middle = frozenset(column.ranked[(count - 1) // 2 : count // 2 + 1])
            yield from (total, total / count) if count > 1 else ()
            if re.search("median|typical|middle", self._words, re.I):
                yield column.total_of(middle)[0] / len(middle)
            if _RATE.search(self._reading.clause_of(self._statement)):
                yield from (total / periods for periods in _PERIODS_IN_ANOTHER)
                yield from (total * periods for periods in _PERIODS_IN_ANOTHER if count == 1)
            # A mean of means is weighted by their counts.
            for weights in self._facts.numbers[:_MOST_COLUMNS] if count <= 100 else ():
                if weights.measure.is_count and weights is not column and weights.total:
                    pairs = zip(column.values, weights.values, strict=True)
                    yield sum((a or 0) * (b or 0) for a, b in pairs) / weights.total
        for rows in self._parts(column):
            part, size = column.total_of(rows)
            yield from (part, part / size) if size > 1 else ()
            if self._gathers and size < count - 1:
                yield from (total - part, (total - part) / (count - size))
            if is_rate and size == 1 and (self._gathers or count == 1):
                yield from (100 / scale - part for scale in column.measure.to_percent)
        yield from (one - other for one, other in self._pairs(column))

    def _ratios(self) -> Iterator[float]:
        size = self._facts.size
        is_times = self._figure.unit == TIMES
        for column in self._facts.numbers[:_MOST_COLUMNS]:
            for rows in self._parts(column) if column.total and not is_times and size > 1 else ():
                part = column.total_of(rows)[0]
                yield part / column.total
                if self._gathers and _THE_REST.search(self._words):
                    yield 1 - part / column.total
                for whole in self._wholes(rows):
                    yield part / (column.total_of(whole)[0] or column.total)
            for pair in self._pairs(column):
                for one, other in (pair, pair[::-1]):
                    if other and (is_times or self._is_share or self._figure.is_spelled):
                        yield one / other
                    if other and not self._is_share and not is_times:
                        yield one / other - 1
                    if self._figure.unit == POINTS and column.total:
                        yield (one - other) / column.total
            if self._figure.is_spelled and len(self._groups) > 1:
                totals = [column.total_of(rows)[0] for rows in self._groups[:4]]
                yield from (one / other for one, other in permutations(totals, 2) if other)
        if not is_times and size > 1 and not self._statement.heading:
            yield from (len(rows) / size for rows in self._groups if len(rows) > 1)

    def _wholes(self, rows: Rows) -> Iterator[Rows]:
        """The subtotals that these rows are a part of."""
        for column in self._facts.labels[:3] if len(rows) == 1 else ():
            if len(whole := column.rows.get(column.cells[min(rows)], ())) > 1:
                yield frozenset(whole)
        yield from (group for group in self._groups if rows < group)

    def _counts(self) -> Iterator[float]:
        """Of rows."""
        figure, facts = self._figure, self._facts
        if figure.step != 1 or (
            figure.unit and figure.unit not in ("day", "week", "month", "year")
        ):
            return
        yield from (len(rows) for rows in self._groups if len(rows) > 1)
        if not self._gathers or self._statement.heading:
            return
        yield facts.row_count
        if facts.size < 2 or figure.hedge is not Hedge.NONE:
            return
        counts = {len(self._passage.subjects), self._rows_shown, *self._set_sizes}
        counts |= {len(rows) for rows in self._groups}
        counts |= {len(column.rows) for column in facts.labels}
        counts |= {flags.count(True) for flags in facts.flags}
        if self._passage.subjects:
            named = frozenset[int]().union(*self._passage.subjects)
            counts |= {len(named), max(named) - min(named) + 1}
        for column in facts.labels[:_MOST_COLUMNS]:
            counts.add(column.cells.count(None))
            if not self._passage.subjects and len(column.rows) <= 4:
                counts |= {len(rows) for rows in column.rows.values()}
        others = [each for each in self._passage.figures[:4] if each is not figure]
        for column in facts.numbers[:_MOST_COLUMNS]:
            counts |= {column.values.count(0), column.values.count(None)}
            counts.add(sum(value < 0 for value in column.present))
            for other in others:
                counts.add(len(set(column.rows_with(other))))
                for scale in factors(column.measure, other.unit)[:3]:
                    counts.add(sum(value * scale > other.value for value in column.present))
                    counts.add(sum(value * scale >= other.value for value in column.present))
        yield from (x for count in counts if count for x in (count, facts.size - count))

    def _across_columns(self) -> Iterator[float]:
        """Such as revenue per order, or the orders that were not late."""
        unit, groups = self._figure.unit, self._groups
        if self._gathers:
            groups = [*groups, self._facts.everything]
        if not self._groups and self._facts.size <= _FEW_ROWS:
            groups += [frozenset({row}) for row in self._facts.everything]
        columns = self._facts.numbers[:_MOST_COLUMNS]
        for rows in groups:
            totals = [(column, column.total_of(rows)[0]) for column in columns]
            whole = sum(total for _, total in totals)
            for (column, one), (second, other) in permutations(totals, 2):
                scales = factors(column.measure, unit)
                if unit == PERCENT and other and one + other and whole:
                    ratios = (one / other, one / other - 1, one / (one + other), one / whole)
                    yield from (100 * ratio for ratio in ratios)
                    yield from ((one - other) * scale for scale in scales)
                    continue
                amounts = [one / other] if other else []
                if unit == TIMES:
                    yield from amounts
                elif self._compares or self._gathers:
                    amounts += [one - other, one + other, whole, one * other]
                    amounts += [one * other / 100] if second.measure.to_percent == (1,) else []
                yield from (amount * scale for amount in amounts for scale in scales)

    def _sums(self) -> Iterator[float]:
        """What the reply works out from its own figures: "991 of 1,200, or 83%"."""
        unit = self._figure.unit
        for one, other in permutations(self._known[:_MOST_GROUPS], 2):
            a, b = one.value, other.value
            if one.unit == other.unit and b and unit in (PERCENT, TIMES) and unit != one.unit:
                yield a / b * (100 if unit == PERCENT else 1)
                if unit == PERCENT and (
                    self._compares or _THE_REST.search(self._words)
                ):
                    yield 100 * (a / b - 1)
            if one.unit == other.unit == unit or (unit == POINTS and one.unit == PERCENT):
                yield from (a - b, a + b) if self._compares or self._gathers else ()
            if one.unit == unit != PERCENT and not other.unit and b and self._gathers:
                yield a / b
