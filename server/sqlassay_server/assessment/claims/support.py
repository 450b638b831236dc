"""Decides what each figure of a reply rests on."""

import re
from collections.abc import Container
from dataclasses import replace
from enum import Enum, auto
from math import inf, isclose

from sqlassay_server.assessment.claims.asides import is_aside, is_asserted
from sqlassay_server.assessment.claims.derived import Derived
from sqlassay_server.assessment.claims.facts import Facts, Numbers
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.given import Given
from sqlassay_server.assessment.claims.hedges import Hedge
from sqlassay_server.assessment.claims.measures import PERCENT, TIMES, factors
from sqlassay_server.assessment.claims.names import ColumnWords
from sqlassay_server.assessment.claims.operations import operation_of
from sqlassay_server.assessment.claims.prose import Prose
from sqlassay_server.assessment.claims.scope import Scope
from sqlassay_server.assessment.claims.statements import Reading, Statement
from sqlassay_server.assessment.wording import code

# For how many figures a derivation is sought in vain.
TRIES = 12
_IS_A_BASE = re.compile(r"\b(?:of (?:\w+ )?|(?:than|below|above|against|versus) [^,;0-9]*)$")
_IS_FAR = re.compile(r"[,;] (?!with |at )[a-z]|(?: [a-z]+){4}")
_DIFFERS = re.compile(r" +(?:\w+ )?(?:more|fewer|less|higher|lower|ahead|behind)\b")
# Where a part of a reply starts and ends that the result does not bear out, and why not.
Fault = tuple[int, int, str]


class Basis(Enum):
    CELL = auto()
    DERIVED = auto()
    # The question or the query has it.
    GIVEN = auto()
    # It says nothing about the data.
    ASIDE = auto()
    WRONG_PLACE = auto()
    NONE = auto()


class Support:
    def __init__(self, prose: Prose, facts: Facts, given: Given) -> None:
        self.reading, self.facts, self.given = Reading(prose, facts), facts, given
        self.column_words = ColumnWords(facts)
        self.statements = self.reading.statements
        self._why: dict[Figure, str] = {}
        self.bases = [self._at_first_sight(each) for each in self.statements]

    def derive(
        self, elsewhere: Container[int] = (), only: Container[int] | None = None, tries: int = TRIES
    ) -> None:
        """Looks further for the figures that are no cell. Once its tries are spent, the rest pass.

        Figures are known by their start. Another query bears out those in `elsewhere`.
        """
        left, pairs = float(tries), zip(self.statements, self.bases, strict=True)
        cells = [each for each, basis in pairs if basis is Basis.CELL]
        for index, statement in enumerate(self.statements):
            basis = self.bases[index]
            if basis not in (Basis.NONE, Basis.WRONG_PLACE, Basis.GIVEN):
                continue
            if only is not None and statement.figure.start not in only:
                continue
            is_a_cell = self._reads_as_a_cell(statement)
            # With many digits, or few rows, it is no accident that it equals another's.
            is_no_accident = is_a_cell or statement.figure.is_exact or self.facts.size <= 2
            if basis is Basis.WRONG_PLACE and is_no_accident:
                continue
            if basis is Basis.GIVEN and not is_asserted(self.reading, statement):
                continue
            if left <= 0:
                self.bases[index] = Basis.ASIDE
                continue
            # Until a row's own figure is given, one that stands beside its name is taken for it.
            is_free = not is_a_cell or self._may_be_no_cell(statement, cells)
            known = self._known_near(index, elsewhere)
            derived = Derived(Scope(self.reading, statement, is_free), known)
            if derived.follows() or (basis is Basis.NONE and derived.follows_from_any_rows()):
                self.bases[index] = Basis.DERIVED
                # A success ends the search early, and a table's cell has few candidates.
                left -= 0.05 if statement.heading else 0.25
            else:
                left -= 1

    def _may_be_no_cell(self, statement: Statement, cells: list[Statement]) -> bool:
        """Whether its row is named in passing, or has its cell in each column that is named."""
        gap = self.reading.prose.text[statement.owners[-1].end : statement.figure.start]
        if statement.figure.is_exact and not statement.heading and _IS_FAR.search(gap):
            return True
        own = [each.figure for each in cells if each.rows == statement.rows][:8]
        named = self.column_words.named_in(statement.heading or self.reading.clause_of(statement))
        return bool(own) and all(any(c.has(x, statement.rows) for x in own) for c in named)

    def _known_near(self, index: int, elsewhere: Container[int]) -> list[Figure]:
        """The figures that a statement may be worked out from, nearest first."""
        passage = self.statements[index].passage
        near = range(max(0, index - 5), min(index + 4, len(self.statements)))
        known = []
        for other in sorted(near, key=lambda each: abs(each - index)):
            figure, its_passage = self.statements[other].figure, self.statements[other].passage
            is_close = its_passage is passage.earlier and not passage.sentence.is_item
            is_sound = self.bases[other] in (Basis.CELL, Basis.DERIVED, Basis.GIVEN)
            if self.facts.size == 1 or is_close or its_passage is passage:
                known += [figure] if is_sound or figure.start in elsewhere else []
        return known

    def starts(self, *bases: Basis) -> set[int]:
        """Where the figures are that rest on one of these."""
        pairs = zip(self.statements, self.bases, strict=True)
        return {each.figure.start for each, basis in pairs if basis in bases}

    def _reads_as_a_cell(self, statement: Statement) -> bool:
        """Whether it is given to one row, and no word says that it was worked out."""
        unit = statement.figure.unit
        is_kept = unit == PERCENT and any(x.measure.to_percent for x in self.facts.numbers)
        is_plain = len(statement.rows) == 1 and (is_kept or unit not in (PERCENT, TIMES))
        return is_plain and not operation_of(self.reading, statement)

    def why(self, statement: Statement) -> str:
        known = self._why.get(statement.figure)
        return known or f"which the result does not give{self._nearest(statement)}"

    def _at_first_sight(self, statement: Statement) -> Basis:
        figure, rows, numbers = statement.figure, statement.rows or None, self.facts.numbers
        if len(statement.passage.subjects) > 1 and _DIFFERS.match(self.reading.after(statement)):
            # "100 more than the app" is no row's own figure, unless a column holds changes.
            numbers = [column for column in numbers if column.is_change]
        columns = [column for column in numbers if column.has(figure, rows)]
        if columns and not self._is_of_another_column(statement, columns):
            return Basis.CELL
        if is_aside(self.reading, statement, self.given.asked):
            return Basis.ASIDE
        if self.given.has(figure):
            return Basis.GIVEN
        if columns or (rows and numbers and self._is_of_another_row(statement)):
            return Basis.WRONG_PLACE
        if any(column.has(figure) for column in numbers + ([] if figure.unit else self.facts.keys)):
            return Basis.CELL
        # In "18 hours for web and 24 for mail", the unit holds for both.
        units = {x.unit for x in statement.passage.figures[:8] if x.start < figure.start}
        carried = [replace(figure, unit=each) for each in units if not figure.unit]
        is_borne_out = any(column.has(each, rows) for column in numbers for each in carried)
        is_borne_out = is_borne_out or self._is_in_a_text(figure) or self._bounds(statement)
        return Basis.DERIVED if is_borne_out else Basis.NONE

    def _is_in_a_text(self, figure: Figure) -> bool:
        written = self.reading.prose.text[figure.start : figure.end]
        pattern = re.compile(rf"(?<![\w.]){re.escape(written)}(?!\w)")
        columns = (column for column in self.facts.labels if column.is_text and not column.is_timed)
        texts = (text for column in columns if len(column.rows) <= 50 for text in column.rows)
        return any(written in text and pattern.search(text) for text in texts)

    def _bounds(self, statement: Statement) -> bool:
        """Whether it is a bound that holds by the letter, as in "all are under 5%"."""
        if not statement.figure.is_bound:
            return False
        size, is_over = statement.figure.value, statement.figure.hedge is Hedge.OVER
        wide = replace(statement.figure, spans=((size, inf) if is_over else (0, size),))
        named = self.column_words.named_in(self.reading.clause_of(statement))
        columns = named or (self.facts.numbers if len(self.facts.numbers) == 1 or wide.unit else [])
        # Without a unit, a bound is not on cents as dollars or on a fraction as a percentage.
        return any(
            wide.fits((column.values[row] or 0) * (min(scales, key=lambda x: abs(x - 1))))
            for column in columns
            if (scales := factors(column.measure, wide.unit))
            for row in list(statement.rows)[:20] or column.ranked[:1] + column.ranked[-1:]
        )

    def _is_of_another_row(self, statement: Statement) -> bool:
        figure, facts = statement.figure, self.facts
        columns = [column for column in facts.numbers if column.has(figure)]
        named = self.column_words.named_in(self.reading.clause_of(statement))
        # Not if the owner's own value in that column is given too, as in "120, up from 100".
        fellows = [each.figure for each in statement.fellows[:8] if each is not statement]
        shared = (column for column in columns if not named or column in named)
        if not columns or any(c.has(each, statement.rows) for c in shared for each in fellows):
            return False
        holder = facts.name_of(next(columns[0].rows_with(figure)))
        owner = facts.name_of(min(statement.rows))
        if holder and owner:
            self._why[figure] = f"which is the figure of {code(holder)}, not of {code(owner)}"
        return True

    def _is_of_another_column(self, statement: Statement, columns: list[Numbers]) -> bool:
        if len(self.facts.numbers) < 2 or (not statement.rows and self.facts.size > 1):
            return False
        figure = statement.figure
        named = self.column_words.named_in(statement.heading or self.reading.clause_of(statement))
        if len(named) != 1 or named[0] in columns or not factors(named[0].measure, figure.unit):
            return False
        # In "88% of the 5,200 calls were answered", the words are about the part.
        is_a_whole = _IS_A_BASE.search(self.reading.before(statement))
        if is_a_whole or (figure.unit and named[0].measure.is_count):
            return False
        if not statement.heading:
            # "Of 458 orders, 75 orders came back" gives that column its due as well.
            rows = statement.rows or None
            for other in self.reading.statements[:40]:
                is_due = named[0].has(other.figure, rows)
                words = self.column_words.named_in(self.reading.clause_of(other)) if is_due else []
                if is_due and (named[0] in words or not set(words) & set(columns)):
                    return False
        self._why[statement.figure] = f"which is {code(columns[0].name)}, not {code(named[0].name)}"
        return True

    def _nearest(self, statement: Statement) -> str:
        figure = statement.figure
        rows = statement.rows or self.facts.everything
        columns = self.column_words.named_in(statement.heading) or self.facts.numbers
        values = [
            value * scale
            for column in columns
            if len(rows) <= 100
            for scale in factors(column.measure, figure.unit)[:1]
            for row in rows
            if (value := column.values[row]) is not None
        ]
        if not values:
            return ""
        size = figure.value + 1e-9
        nearest = min(values, key=lambda x: max(abs(x) + 1e-9, size) / min(abs(x) + 1e-9, size))
        places = 0 if isclose(nearest, round(nearest)) else 2 if abs(nearest) >= 1 else 4
        return f" (the nearest is {nearest:,.{places}f}{'%' * (figure.unit == PERCENT)})"
