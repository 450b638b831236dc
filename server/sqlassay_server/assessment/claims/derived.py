"""Whether a figure follows from the rows that its sentence is about."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from sqlassay_server.assessment.claims.facts import Numbers, Rows
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.hedges import Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, POINTS, TIMES, factors
from sqlassay_server.assessment.claims.scope import FEW_ROWS, MOST_COLUMNS, MOST_GROUPS, Scope
from sqlassay_server.assessment.claims.statements import Reading, Statement

_THE_REST = re.compile(r"(?i)\b(?:rest|others?|remain\w+|else|not|leav\w+)\b|n't")
_RATE = re.compile(
    r"\b(?:per|an?|each|every) (?:day|week|month|quarter|year)|/ ?(?:day|week|mo)|ly\b"
)
_PROJECTS = re.compile(r"pace|run.rate|annual|project|on track|\barr\b|(?:a|per|full) year", re.I)
_PERIODS_IN_ANOTHER = (4, 7, 12, 30, 31, 52, 90, 365, 366)


class Derived:
    """What follows for one statement. `known` are the figures near it that are borne out."""

    def __init__(self, reading: Reading, statement: Statement, known: Sequence[Figure]) -> None:
        self._reading, self._facts, self._statement = reading, reading.facts, statement
        self._figure, self._passage = statement.figure, statement.passage
        self._known = [each for each in known if each is not self._figure]
        self._scope = Scope(reading, statement)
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

    def _amounts(self, column: Numbers) -> Iterator[float]:
        """In the column's own unit."""
        count, total = len(column.present), column.total
        if not count:
            return
        is_rate = self._figure.unit == PERCENT
        if self._scope.gathers:
            middle = frozenset(column.ranked[(count - 1) // 2 : count // 2 + 1])
            yield from (total, total / count) if count > 1 else ()
            if re.search("median|typical|middle", self._scope.words, re.I):
                yield column.total_of(middle)[0] / len(middle)
            if _RATE.search(self._reading.clause_of(self._statement)):
                yield from (total / periods for periods in _PERIODS_IN_ANOTHER)
            if _PROJECTS.search(self._scope.words):
                yield from (total / count * periods for periods in _PERIODS_IN_ANOTHER)
            # A mean of means is weighted by their counts.
            for weights in self._facts.numbers[:MOST_COLUMNS] if count <= 100 else ():
                if weights.measure.is_count and weights is not column and weights.total:
                    pairs = zip(column.values, weights.values, strict=True)
                    yield sum((a or 0) * (b or 0) for a, b in pairs) / weights.total
        for rows in self._scope.parts(column):
            part, size = column.total_of(rows)
            yield from (part, part / size) if size > 1 else ()
            if self._scope.gathers and size < count - 1:
                yield from (total - part, (total - part) / (count - size))
            if is_rate and size == 1 and (self._scope.gathers or count == 1):
                yield from (100 / scale - part for scale in column.measure.to_percent)
        yield from (one - other for one, other in self._scope.pairs(column))

    def _ratios(self) -> Iterator[float]:
        size = self._facts.size
        is_times = self._figure.unit == TIMES
        for column in self._facts.numbers[:MOST_COLUMNS]:
            for rows in (
                self._scope.parts(column) if column.total and not is_times and size > 1 else ()
            ):
                part = column.total_of(rows)[0]
                yield part / column.total
                if self._scope.gathers and _THE_REST.search(self._scope.words):
                    yield 1 - part / column.total
                for whole in self._wholes(rows):
                    yield part / (column.total_of(whole)[0] or column.total)
            for pair in self._scope.pairs(column):
                for one, other in (pair, pair[::-1]):
                    if other and (is_times or self._is_share or self._figure.is_spelled):
                        yield one / other
                    if other and not self._is_share and not is_times:
                        yield one / other - 1
                    if self._figure.unit == POINTS and column.total:
                        yield (one - other) / column.total
            if self._figure.is_spelled and len(self._scope.groups) > 1:
                totals = [column.total_of(rows)[0] for rows in self._scope.groups[:4]]
                yield from (one / other for one, other in permutations(totals, 2) if other)
        if not is_times and size > 1 and not self._statement.heading:
            yield from (len(rows) / size for rows in self._scope.groups if len(rows) > 1)

    def _wholes(self, rows: Rows) -> Iterator[Rows]:
        """The subtotals that these rows are a part of."""
        for column in self._facts.labels[:3] if len(rows) == 1 else ():
            if len(whole := column.rows.get(column.cells[min(rows)], ())) > 1:
                yield frozenset(whole)
        yield from (group for group in self._scope.groups if rows < group)

    def _counts(self) -> Iterator[float]:
        """Of rows."""
        figure, facts = self._figure, self._facts
        if figure.step != 1 or (
            figure.unit and figure.unit not in ("day", "week", "month", "year")
        ):
            return
        yield from (len(rows) for rows in self._scope.groups if len(rows) > 1)
        if not self._scope.gathers or self._statement.heading:
            return
        yield facts.row_count
        if facts.size < 2 or figure.hedge is not Hedge.NONE:
            return
        counts = {len(self._passage.subjects), self._scope.rows_shown, *self._scope.set_sizes}
        counts |= {len(rows) for rows in self._scope.groups}
        counts |= {len(column.rows) for column in facts.labels}
        counts |= {flags.count(True) for flags in facts.flags}
        if self._passage.subjects:
            named = frozenset[int]().union(*self._passage.subjects)
            counts |= {len(named), max(named) - min(named) + 1}
        for labels in facts.labels[:MOST_COLUMNS]:
            counts.add(labels.cells.count(None))
            if not self._passage.subjects and len(labels.rows) <= 4:
                counts |= {len(rows) for rows in labels.rows.values()}
        others = [each for each in self._passage.figures[:4] if each is not figure]
        for column in facts.numbers[:MOST_COLUMNS]:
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
        unit, groups = self._figure.unit, self._scope.groups
        if self._scope.gathers:
            groups = [*groups, self._facts.everything]
        if not self._scope.groups and self._facts.size <= FEW_ROWS:
            groups += [frozenset({row}) for row in self._facts.everything]
        columns = self._facts.numbers[:MOST_COLUMNS]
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
                elif self._scope.compares or self._scope.gathers:
                    amounts += [one - other, one + other, whole, one * other]
                    amounts += [one * other / 100] if second.measure.to_percent == (1,) else []
                yield from (amount * scale for amount in amounts for scale in scales)

    def _sums(self) -> Iterator[float]:
        """What the reply works out from its own figures: "991 of 1,200, or 83%"."""
        unit = self._figure.unit
        for one, other in permutations(self._known[:MOST_GROUPS], 2):
            a, b = one.value, other.value
            if one.unit == other.unit and b and unit in (PERCENT, TIMES) and unit != one.unit:
                yield a / b * (100 if unit == PERCENT else 1)
                if unit == PERCENT and (
                    self._scope.compares or _THE_REST.search(self._scope.words)
                ):
                    yield 100 * (a / b - 1)
            if one.unit == other.unit == unit or (unit == POINTS and one.unit == PERCENT):
                yield from (a - b, a + b) if self._scope.compares or self._scope.gathers else ()
            if one.unit == unit != PERCENT and not other.unit and b and self._scope.gathers:
                yield a / b
