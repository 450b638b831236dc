"""Whether a figure follows from the rows that its sentence is about."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from statistics import median

from sqlassay_server.assessment.claims.facts import Numbers
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.hedges import Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, POINTS, TIMES, factors
from sqlassay_server.assessment.claims.names import stems_of
from sqlassay_server.assessment.claims.operations import CHANGES, Operation, is_a_share, operands_of
from sqlassay_server.assessment.claims.scope import FEW_ROWS, MOST_COLUMNS, MOST_GROUPS, Scope

_THE_REST = re.compile(
    r"(?i)\b(?:(?:rest|no[nt]?)\b|other|remain|else|leav|without|exclud|except|outside|besides"
    r"|apart from)|n't"
)
_RATE = re.compile(r"(?:\b(?:per|a|each|every) |/ ?)(?:day|week|mo|quarter|year)|(?:dai|k|th)ly")
_AVERAGES = re.compile(r"averag|avg|mean|typical|\beach|apiece|around|about|roughly", re.I)
_PROJECTS = re.compile(r"pace|run.rate|annual|project|on track|\barr\b|(?:a|per|full) year", re.I)
_PERIODS_IN_ANOTHER = (4, 7, 12, 30, 31, 52, 90, 365, 366)
_BY_CHANCE = 0.25

# Two values, and the column in whose unit they are. The reply's own figures have none.
Pair = tuple[Numbers | None, float, float]


class Derived:
    """What follows for one statement. `known` are the figures near it that are borne out."""

    def __init__(self, scope: Scope, known: Sequence[Figure]) -> None:
        self._scope, reading, statement = scope, scope.reading, scope.statement
        self._reading, self._facts, self._statement = reading, reading.facts, statement
        self._figure, self._passage = statement.figure, statement.passage
        self._known = [each for each in known if each is not self._figure][:MOST_GROUPS]
        self._operation, self._columns = self._scope.operation, self._facts.numbers[:MOST_COLUMNS]
        self._is_share = is_a_share(reading, statement)
        self._has_rest = bool(_THE_REST.search(self._scope.words + self._passage.text[:80]))

    def follows(self) -> bool:
        return any(map(self._figure.fits, self._candidates()))

    def follows_from_any_rows(self) -> bool:
        """On a small result, unless so many values lie near it that one would fit by chance."""
        figure, size = self._figure, self._facts.size
        is_small = 1 < size <= FEW_ROWS and len(self._facts.numbers) <= MOST_COLUMNS
        is_worked_out = figure.is_exact and (self._scope.compares or self._scope.gathers)
        is_free = self._scope.is_free and not (self._is_share and self._statement.rows)
        if not is_small or not (is_worked_out or (is_free and not self._statement.heading)):
            return False
        sets = [set(range(first, last)) for first, last in combinations(range(size + 1), 2)]
        sets += map(set, combinations(range(size), 2)) if size <= 6 or self._scope.compares else ()
        self._scope.unnamed = [x for x in map(frozenset, sets) if self._statement.rows <= x]
        near = {x for x in map(abs, self._candidates()) if 2 / 3 < x / (figure.value or 1) < 4 / 3}
        low, high = figure.spans[0]
        chance = len(near) * (high - low) / (figure.value * 2 / 3 or 1)
        return chance < _BY_CHANCE and any(map(figure.fits, near))

    def _candidates(self) -> Iterator[float]:
        """Where the words name an operation, only what it gives."""
        unit, is_change = self._figure.unit, self._operation in CHANGES
        if unit in (PERCENT, POINTS, TIMES):
            yield from (x if unit == TIMES else 100 * x for x in self._ratios())
        if unit == TIMES:
            return
        compares = self._scope.compares or (self._scope.unnamed and self._figure.is_exact)
        if compares and (is_change or not (self._operation or self._is_share)):
            # "Down 3 a month" is the mean step from the first row to the last.
            is_rate = self._facts.size > 2 and _RATE.search(self._reading.after(self._statement))
            steps = (1, self._facts.size - 1) if is_rate else (1,)
            for column, one, other in self._compared():
                scales = factors(column.measure, unit) if column else ()
                yield from ((one - other) * scale / x for scale in scales for x in steps)
        if unit not in (PERCENT, POINTS):
            yield from self._counts()
        if not is_change:
            for column in (each for each in self._facts.numbers if factors(each.measure, unit)):
                scales = factors(column.measure, unit)
                yield from (x * scale for x in self._amounts(column) for scale in scales)
            yield from self._across_columns()
            # What the reply works out from its own figures.
            for a, b in permutations(self._known, 2) if self._scope.gathers else ():
                if a.unit == unit != PERCENT and not b.unit and b.value:
                    yield a.value / b.value

    def _amounts(self, column: Numbers) -> Iterator[float]:
        """Totals and means, in the column's own unit."""
        scope, count, total = self._scope, len(column.present), column.total
        sums = [column.total_of(rows) for rows in scope.parts(column)]
        sums += [(total - part, count - size) for part, size in sums if self._has_rest]
        sums += [(total, count)] * scope.gathers
        is_rate = _RATE.search(scope.words)
        averages = _AVERAGES.search(scope.words) or is_rate or self._figure.unit == PERCENT
        for part, size in sums:
            if size > 1 and self._operation is not Operation.MEAN:
                yield part
            if size > 1 and self._operation is not Operation.TOTAL and (averages or size == count):
                yield part / size
            if size == 1 and self._figure.unit == PERCENT:
                yield from (100 / scale - part for scale in column.measure.to_percent)
            if is_rate and size in (1, count):
                yield from (part / periods for periods in _PERIODS_IN_ANOTHER)
        if count and _PROJECTS.search(scope.words):
            yield from (total / count * periods for periods in _PERIODS_IN_ANOTHER)
        yield from [median(column.present)] if count and "median" in scope.words.lower() else ()
        # A mean of means is weighted by their counts.
        for weights in self._columns if count <= 100 and scope.gathers else ():
            if weights.measure.is_count and weights is not column and weights.total:
                pairs = zip(column.values, weights.values, strict=True)
                yield sum((a or 0) * (b or 0) for a, b in pairs) / weights.total

    def _ratios(self) -> Iterator[float]:
        figure, operation = self._figure, self._operation
        operands = operands_of(self._reading, self._statement)
        quoted = [
            (None, one.value, other.value)
            for one, other in permutations(self._known + operands, 2)
            if one.unit == other.unit != figure.unit and one is not other
        ]

        def ratios(pairs: Sequence[Pair]) -> Iterator[float]:
            for column, one, other in pairs:
                sides = (one, other) if len(operands) > 1 else (other,)
                states = column.states if column else Figure.fits
                if other and all(any(states(each, x) for x in sides) for each in operands):
                    yield one / other

        compared = [*self._compared(), *quoted]
        compared += [(column, other, one) for column, one, other in compared]
        if self._scope.compares and not self._is_share and figure.unit != TIMES:
            for ratio in ratios(compared):
                # A rise is measured from the lower value, and a fall from the higher.
                if operation is not (Operation.FALL if ratio > 1 else Operation.RISE):
                    yield ratio - 1
        if operation in CHANGES:
            return
        if figure.unit == TIMES or figure.is_spelled or self._is_share:
            yield from ratios(compared)
        for share in ratios([*quoted, *self._shares()]):
            yield from (share, 1 - share)[: 1 + self._has_rest]

    def _compared(self) -> Iterator[Pair]:
        """Two rows in one column, or two columns of one row."""
        for column in self._columns:
            yield from ((column, one, other) for one, other in self._scope.pairs(column))
        for totals in self._totals():
            yield from ((x, a, b) for (x, a), (y, b) in permutations(totals, 2) if x.is_like(y))

    def _shares(self) -> Iterator[Pair]:
        size, groups = self._facts.size, self._scope.groups
        for totals in self._totals():
            for column, part in totals:
                alike = [total for second, total in totals if column.is_like(second)]
                wholes = [*alike, *(part + x for x in alike), sum(alike)]
                yield from ((column, part, x) for x in wholes if x not in (part, 2 * part))
        for column in self._columns if size > 1 and self._figure.unit != TIMES else ():
            for rows in self._scope.parts(column):
                # The subtotals that a row is a part of.
                peers = (x.rows.get(x.cells[min(rows)], ()) for x in self._facts.labels[:3] if rows)
                for whole in (self._facts.everything, *map(frozenset, peers), *groups):
                    if rows < whole:
                        yield column, column.total_of(rows)[0], column.total_of(whole)[0]

    def _counts(self) -> Iterator[float]:
        """Of rows. Those that a sentence picks out, as in "four months beat 300", can be any."""
        figure, facts, scope = self._figure, self._facts, self._scope
        if figure.step != 1 or figure.unit not in ("", "day", "week", "month", "year"):
            return
        yield from (len(rows) for rows in scope.groups if len(rows) > 1)
        if not scope.gathers or self._statement.heading:
            return
        counts = [scope.rows_shown, len(self._passage.subjects)]
        yield from (facts.row_count, *filter(None, counts), *(facts.size - x for x in counts))
        nouns = stems_of(" ".join(each.name for each in facts.labels) + " rows")
        counted = self._reading.prose.text[figure.start : figure.end + 24]
        is_bare = figure.is_spelled or _THE_REST.search(self._reading.before(self._statement, 10))
        is_of_rows = stems_of(counted) & nouns or (is_bare and not self._statement.rows)
        picks = len(self._passage.figures) > 1 or self._passage.mentions or scope.compares
        if is_of_rows and picks and (facts.numbers or facts.flags):
            yield from range(1, facts.size)

    def _totals(self) -> Iterator[list[tuple[Numbers, float]]]:
        """Each column's, for each set of rows that may be meant."""
        groups = self._scope.groups + [self._facts.everything] * self._scope.gathers
        groups += (rows for rows in self._scope.unnamed if len(rows) == 1)
        for rows in groups if len(self._columns) > 1 else ():
            yield [(column, column.total_of(rows)[0]) for column in self._columns]

    def _across_columns(self) -> Iterator[float]:
        """Such as revenue per order, or the sum of a row."""
        unit, operation = self._figure.unit, self._operation
        is_plain = self._scope.gathers and not operation and self._figure.hedge is Hedge.NONE
        adds = is_plain or operation is Operation.TOTAL
        for totals in self._totals() if unit != PERCENT else ():
            for (column, one), (second, other) in permutations(totals, 2):
                amounts = [one / other] if other and operation is not Operation.TOTAL else []
                if adds and column.is_like(second):
                    whole = sum(total for each, total in totals if column.is_like(each))
                    amounts += [one + other, one - other, whole]
                if self._scope.gathers:
                    amounts += [one * other / (100 if second.measure.to_percent == (1,) else 1)]
                yield from (x * scale for x in amounts for scale in factors(column.measure, unit))
