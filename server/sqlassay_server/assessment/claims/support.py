"""Decides what each figure of a reply rests on."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from math import isclose

from sqlassay_server.assessment.claims.derived import Derived
from sqlassay_server.assessment.claims.facts import Facts, Numbers
from sqlassay_server.assessment.claims.figures import Figure, opened, read_figures
from sqlassay_server.assessment.claims.measures import PERCENT, TIMES, factors, families_of, size_of
from sqlassay_server.assessment.claims.names import ColumnWords, stems_of
from sqlassay_server.assessment.claims.prose import MOST_CHARACTERS, Prose, blanked
from sqlassay_server.assessment.claims.statements import Reading, Statement
from sqlassay_server.assessment.wording import code

# An offer, a question or an example states nothing about the data.
SUPPOSES = re.compile(
    r"\?\s*$|\b(?:let me know|if you|you (?:can|could|may|might)|i (?:can|could)|want me|happy to"
    r"|would (?:show|return|look|appear|mean)|e\.g\.|say,|suppose|something like|feel free)",
    re.I,
)
EXPLAINS = re.compile(
    r"\b(?:filter\w*|join\w*|divid\w+|convert\w*|multipl[iy]\w*|stored|scale|assum\w+|defin\w+"
    r"|threshold|cutoff|limit\w*|clause|means|treat\w+|sort\w*|group(?:s|ed|ing)|where|whose"
    r"|(?:query|sql|this|it) (?:will|counts|sums|selects|calculates|computes|lists|finds|keeps))\b",
    re.I,
)
_OF_THE_WORK = re.compile(
    r"[- ]+(?:\w+ )?(?:decimals?|dp|digits?|tables?|columns?|quer(?:y|ies)|steps?|things?|caveats?"
    r"|notes?|ways?|options?|joins?|ctes?|filters?|assumptions?|reasons?|takeaways?|checks?|parts?"
    r"|observations?|patterns?|highlights?|fields?|conditions?|stars?|rows? (?:per|for each))\b",
    re.I,
)
_PICKS = re.compile(r"\b(?:top|bottom|first|last|past|next|latest|these|those|recent)[- ]+$", re.I)
_OUT_OF = re.compile(r"(?:out of|of|to|[0-9][-–]|per) *$")
_ASSERTS = re.compile(
    r"(?:^|[:|=]|\b(?:is|are|was|were|ha[sdve]{1,2}|total(?:l?ed|s| of)?|found|count(?:ed)?|made"
    r"|c[ao]mes? (?:out )?(?:to|at)|got|see)) *(?:about |around |roughly |exactly |only |just )? *$",
    re.I,
)
_CONSTANTS = frozenset({0, 1, 7, 12, 24, 30, 60, 100, 365, 1000, 1024, 3600, 86_400, 1e6})


class Basis(Enum):
    CELL = auto()
    DERIVED = auto()
    # The question or the query has it.
    GIVEN = auto()
    # It says nothing about the data.
    ASIDE = auto()
    WRONG_PLACE = auto()
    NONE = auto()


class Given:
    """The numbers that a reply may repeat: those of the question and of the queries."""

    def __init__(self, asked: str, queries: Sequence[str]) -> None:
        self.asked = asked[:MOST_CHARACTERS]
        self._sql = " ".join(queries)[:MOST_CHARACTERS]
        self.is_cut = len(asked) + sum(map(len, queries)) > MOST_CHARACTERS

    @cached_property
    def prose(self) -> Prose:
        return Prose(self.asked)

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(f"{self.asked} {self._sql}")

    @cached_property
    def figures(self) -> list[Figure]:
        text = blanked(self.asked, [each[:2] for each in self.prose.periods])
        return read_figures(text, is_english=self.prose.is_english)

    @cached_property
    def _literals(self) -> set[float]:
        sql = re.sub(r"(?i)\bby [0-9, ]+|'[0-9]{4}-[-0-9: ]+'", "", self._sql)
        return set(map(float, re.findall(r"(?<![\w.])[0-9]{1,20}(?:\.[0-9]{1,20})?", sql)))

    @cached_property
    def _values(self) -> set[float]:
        return self._literals | {each.value for each in self.figures}

    def has(self, figure: Figure) -> bool:
        scales = {1.0, 100.0} if figure.unit == PERCENT else {1.0}
        for family in families_of(figure.unit):
            stored = ("cent", "second", "minute", "hour", "day", "g", "m", "wh", "w", "byte")
            scales |= {size_of(unit, family) / size_of(figure.unit, family) for unit in stored}
        if any(round(figure.value / scale, 9) in self._values for scale in scales if scale):
            return True
        # An earlier turn's figure may be rounded when it is repeated.
        alike = (each for each in self.figures[:200] if each.unit == figure.unit)
        return not figure.is_bound and any(figure.fits(each.value) for each in alike)


class Support:
    def __init__(self, prose: Prose, facts: Facts, given: Given) -> None:
        self.reading, self.facts, self.given = Reading(prose, facts), facts, given
        self.column_words = ColumnWords(facts)
        self.statements = self.reading.statements
        self._why: dict[int, str] = {}
        self.bases = [self._at_first_sight(each) for each in self.statements]

    def derive(self, borne_out_elsewhere: Sequence[bool] = (), most: int = 60) -> None:
        """Looks further for the figures that are no cell. Past `most` failures, the rest pass."""
        elsewhere = [*borne_out_elsewhere, *[False] * len(self.statements)]
        for index, statement in enumerate(self.statements):
            if self.bases[index] in (Basis.CELL, Basis.ASIDE):
                continue
            near = (statement.passage, statement.passage.earlier)
            known = [
                self.statements[other].figure
                for other in sorted(
                    range(max(0, index - 5), index + 4), key=lambda x: abs(x - index)
                )
                if other < len(self.statements) and not statement.passage.sentence.is_item
                if any(self.statements[other].passage is each for each in near)
                or self.facts.size == 1
                if self.bases[other] in (Basis.CELL, Basis.DERIVED, Basis.GIVEN) or elsewhere[other]
            ]
            if self.bases[index] is Basis.WRONG_PLACE and self._is_plainly_a_cell(statement):
                continue
            if most <= 0:
                self.bases[index] = Basis.ASIDE
            elif self.bases[index] is not Basis.GIVEN or self.is_asserted(statement):
                is_derived = Derived(self.reading, statement, known).follows()
                most -= 1 if not statement.heading or not is_derived else 0
                if is_derived:
                    self.bases[index] = Basis.DERIVED

    def _is_plainly_a_cell(self, statement: Statement) -> bool:
        """With many digits, or few rows, it is no accident that it equals one."""
        figure = statement.figure
        digits = str(round(figure.value / figure.step)).rstrip("0")
        return self.facts.size <= 2 or (len(digits) >= 3 and figure.unit != PERCENT)

    def why(self, statement: Statement) -> str:
        return (
            self._why.get(id(statement))
            or f"which the result does not give{self._nearest(statement)}"
        )

    def is_asserted(self, statement: Statement) -> bool:
        """Whether it stands where an answer would, and not where a condition would."""
        if statement.figure.is_bound or EXPLAINS.search(statement.passage.text[:600]):
            return False
        return bool(_ASSERTS.search(self.reading.before(statement)))

    def _at_first_sight(self, statement: Statement) -> Basis:
        figure, rows = statement.figure, statement.rows or None
        columns = [
            c for c in self.facts.numbers if next(c.rows_with(figure, rows), None) is not None
        ]
        if figure.is_bound and self.given.has(figure):
            return Basis.GIVEN
        if columns and not self._is_of_another_column(statement, columns):
            return Basis.CELL
        if self._is_aside(statement):
            return Basis.ASIDE
        if self.given.has(figure):
            return Basis.GIVEN
        if columns or (rows and self._is_of_another_row(statement)):
            return Basis.WRONG_PLACE
        everywhere = self.facts.numbers + (self.facts.keys if not figure.unit else [])
        if any(next(column.rows_with(figure), None) is not None for column in everywhere):
            return Basis.CELL
        return (
            Basis.DERIVED if self._is_in_a_text(figure) or self._bounds(statement) else Basis.NONE
        )

    def _is_in_a_text(self, figure: Figure) -> bool:
        written = self.reading.prose.text[figure.start : figure.end]
        pattern = re.compile(rf"(?<![\w.]){re.escape(written)}(?!\w)")
        columns = (column for column in self.facts.labels if column.is_text and not column.periods)
        texts = (text for column in columns if len(column.rows) <= 50 for text in column.rows)
        return any(written in text and pattern.search(text) for text in texts)

    def _bounds(self, statement: Statement) -> bool:
        """Whether it is a bound that holds by the letter, as in "all are under 5%"."""
        if not statement.figure.is_bound:
            return False
        wide = opened(statement.figure)
        named = self.column_words.named_in(self.reading.clause_of(statement))
        columns = named or (self.facts.numbers if len(self.facts.numbers) == 1 or wide.unit else [])
        # Without a unit, a bound is not on cents as dollars or on a fraction as a percentage.
        return any(
            wide.fits((column.values[row] or 0) * (min(scales, key=lambda x: abs(x - 1))))
            for column in columns
            if (scales := factors(column.measure, wide.unit))
            for row in list(statement.rows)[:20] or column.ranked[:1] + column.ranked[-1:]
        )

    def _is_aside(self, statement: Statement) -> bool:
        figure, text = statement.figure, statement.passage.text[:600]
        if statement.heading:
            return False
        before, after = self.reading.before(statement), self.reading.after(statement)
        is_plain = figure.step == 1 and figure.unit in ("", *_PERIODS)
        if SUPPOSES.search(text) and not self.is_asserted(statement):
            return True
        if is_plain and (
            _PICKS.search(before) or (figure.value <= 10 and _OF_THE_WORK.match(after))
        ):
            return True
        if figure.value in _CONSTANTS and (EXPLAINS.search(text) or "=" in text):
            return True
        if is_plain and figure.value in (5, 10, 100) and _OUT_OF.search(before):
            return True
        if figure.unit in _PERIODS and re.match(r"[- ](?:period|window|span|range)", after):
            return True
        if figure.is_spelled and figure.unit == TIMES:
            return not statement.passage.mentions and bool(re.search(r"count|least|than", text))
        if figure.is_spelled and figure.value <= 2 and not figure.unit:
            # "One" and "two" have many uses, so they count only as the whole answer.
            is_answer = self.facts.size == 1 and self.is_asserted(statement)
            return not is_answer or bool(re.match(r" of\b", after))
        return False

    def _is_of_another_row(self, statement: Statement) -> bool:
        """Unless the owner's own value in that column is given too, as in "120, up from 100"."""
        found = [
            (c, row)
            for c in self.facts.numbers
            if (row := next(c.rows_with(statement.figure), None)) is not None
        ]
        fellows = [each.figure for each in statement.fellows[:8] if each is not statement]
        for column, _ in found:
            if any(next(column.rows_with(x, statement.rows), None) is not None for x in fellows):
                return False
        if found and (name := self.facts.name_of(found[0][1])):
            owner = self.reading.prose.text[statement.owners[-1].start : statement.owners[-1].end]
            owner = self.facts.name_of(min(statement.rows)) if len(statement.rows) == 1 else owner
            self._why[id(statement)] = f"which is the figure of {code(name)}, not of {code(owner)}"
        return bool(found)

    def _is_of_another_column(self, statement: Statement, columns: list[Numbers]) -> bool:
        if len(self.facts.numbers) < 2 or (not statement.rows and self.facts.size > 1):
            return False
        figure = statement.figure
        named = self.column_words.named_in(statement.heading or self.reading.clause_of(statement))
        if len(named) != 1 or named[0] in columns or not factors(named[0].measure, figure.unit):
            return False
        if figure.unit and named[0].measure.is_count:
            return False
        if not statement.heading:
            # "Of 458 orders, 75 orders came back" gives that column its due as well.
            rows = statement.rows or None
            for other in self.reading.statements[:40]:
                is_due = next(named[0].rows_with(other.figure, rows), None) is not None
                words = self.column_words.named_in(self.reading.clause_of(other)) if is_due else []
                if is_due and (named[0] in words or not set(words) & set(columns)):
                    return False
        self._why[id(statement)] = f"which is {code(columns[0].name)}, not {code(named[0].name)}"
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


_PERIODS = ("day", "week", "month", "year", "hour")
