"""Reads two results as the same facts, if any combination of forms allows that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from sqlassay_server.assessment.forms.id_names import with_names
from sqlassay_server.assessment.forms.links import Certainty, Form, Setting
from sqlassay_server.assessment.forms.missing_columns import missing_column_form
from sqlassay_server.assessment.forms.pairing import Pairing, pairings
from sqlassay_server.assessment.forms.pivots import unpivoted
from sqlassay_server.assessment.forms.series import Sheet, Side
from sqlassay_server.assessment.forms.spare_rows import spare_row_forms
from sqlassay_server.assessment.wording import code
from sqlassay_server.matching.swapped_names import namesakes
from sqlassay_server.model.table import Table

MOST_ROWS = 10_000
# Every expected column is tried against every generated one.
_MOST_COMPARED_CELLS = 500_000
_MOST_PAIRINGS = 12
_SPELLINGS = ("formatted", "period", "yes_no", "letter_case", "null_label", "joined", "list")


def is_comparable(expected: Table, generated: Table) -> bool:
    sizes = expected.data.num_rows, generated.data.num_rows
    cells = (sum(sizes) + 100) * len(expected.columns) * len(generated.columns)
    is_whole = not expected.truncated and not generated.truncated
    is_small = max(sizes) <= MOST_ROWS and 0 < cells <= _MOST_COMPARED_CELLS
    return is_whole and min(sizes) > 0 and is_small


class Reading(NamedTuple):
    pairing: Pairing
    forms: tuple[Form, ...]

    @property
    def certainty(self) -> Certainty:
        return min((form.certainty for form in self.forms), default=Certainty.SURE)

    @property
    def detail(self) -> str:
        """The weakest forms first, since they decide."""
        forms = sorted(self.forms, key=lambda form: form.certainty)
        said = [f"{form.detail}, but {form.but}" if form.but else form.detail for form in forms]
        more = [f"and {len(said) - 3} more"] if len(said) > 4 else said[3:]
        return "; ".join(said[:3] + more)

    @property
    def rule(self) -> str:
        """That of the weakest form, or else of the one that says most."""
        slight = ("formatted", "rounded")
        return min(self.forms, key=lambda form: (form.certainty, form.rule in slight)).rule


class Layout(NamedTuple):
    """A pairing of the two results, after one was laid out like the other."""

    pairing: Pairing
    reshaped: tuple[Form, ...]


@dataclass(frozen=True, eq=False)
class Reader:
    """For two results that are comparable."""

    expected: Side
    answer: Side
    setting: Setting
    # Made-up rows have ids that the database does not know.
    may_query: bool = True

    @cached_property
    def best(self) -> Reading | None:
        """The most certain reading. None if no forms explain all that differs."""
        readings = []
        for layout in self._each_layout():
            self.layouts.append(layout)
            if reading := self._read(layout):
                readings.append(reading)
                if reading.certainty is Certainty.SURE:
                    break
        # One that leaves nothing out says more than one that does.
        return max(readings, key=lambda x: (not x.pairing.missing, x.certainty), default=None)

    @cached_property
    def layouts(self) -> list[Layout]:
        """Those that `best` has tried."""
        return []

    def _each_layout(self) -> Iterator[Layout]:
        expected, answer = self.expected.sheet, self.answer.sheet
        yield from self._named(expected, answer, ())
        if self.setting.policy.row_order == "require":
            return
        for sheet, labels in unpivoted(answer, expected):
            yield from self._named(expected, sheet, (_pivot(self.answer, labels.name),))
        for sheet, labels in unpivoted(expected, answer):
            yield from self._named(sheet, answer, (_pivot(self.expected, labels.name),))

    def _named(self, expected: Sheet, answer: Sheet, forms: tuple[Form, ...]) -> Iterator[Layout]:
        """As they are, and then with names for the ids that found no partner."""
        first = None
        for pairing in islice(pairings(expected, answer, self.setting), _MOST_PAIRINGS):
            first = first or pairing
            yield Layout(pairing, forms)
        if not (first and first.missing and self.may_query):
            return
        if named := with_names(expected, first.missing, tuple(first.spare)):
            if self.setting.question.asks_for_ids:
                named = named[0], _doubted(named[1], Certainty.UNCLEAR, "the question asks for ids")
            for pairing in islice(pairings(named[0], answer, self.setting), _MOST_PAIRINGS):
                yield Layout(pairing, (*forms, *named[1]))
        elif named := with_names(answer, first.spare, tuple(first.missing)):
            doubted = _doubted(named[1], Certainty.POSSIBLE, "it is the answer that gives the id")
            for pairing in islice(pairings(expected, named[0], self.setting), _MOST_PAIRINGS):
                yield Layout(pairing, (*forms, *doubted))

    def _read(self, layout: Layout) -> Reading | None:
        pairing, reshaped = layout
        if not pairing.links:
            return None
        is_pivot = any(form.rule == "pivot" for form in reshaped)
        rows = spare_row_forms(pairing, self.setting, is_pivot=is_pivot)
        if rows is None or not self._keeps_to_policy(pairing):
            return None
        question = self.setting.question
        columns = [missing_column_form(each, pairing, question) for each in pairing.missing]
        if None in columns:
            return None
        crossed = () if is_pivot else self._crossed(pairing)
        forms = [*reshaped, *crossed, *pairing.forms(), *rows, *filter(None, columns)]
        if question.sets_a_format:
            spelled = [form for form in forms if form.rule in _SPELLINGS]
            forms = [form for form in forms if form not in spelled]
            forms += _doubted(spelled, Certainty.UNCLEAR, "the question says how to write it")
        return Reading(pairing, tuple(forms))

    def _keeps_to_policy(self, pairing: Pairing) -> bool:
        policy = self.setting.policy
        if policy.extra_columns == "forbid" and pairing.spare:
            return False
        return policy.row_order == "ignore" or is_in_order(pairing)

    def _crossed(self, pairing: Pairing) -> Iterator[Form]:
        """An expected column whose namesake in the answer holds another expected column."""
        holds = {
            pairing.answer[link.answer[0]].sources[0]: pairing.expected[link.expected[0]].sources[0]
            for link in pairing.links
            if len(link.expected + link.answer) == 2
        }
        ours, theirs = self.expected.table.columns, self.answer.table.columns
        for place, at in namesakes(ours, theirs).items() if len(holds) > 1 else ():
            if holds.get(at, place) != place:
                held = code(ours[holds[at]].name)
                detail = f"the answer's {code(theirs[at].name)} holds the expected {held}"
                yield Form("swapped_names", detail, Certainty.UNCLEAR)
                return


def is_in_order(pairing: Pairing) -> bool:
    """Whether the rows that both results have come in the same order."""
    places = [other for _, other in pairing.row_pairs]
    return places == sorted(places)


def _doubted(forms: list[Form], certainty: Certainty, but: str) -> list[Form]:
    return [
        replace(x, certainty=certainty, but=but) if x.certainty > certainty else x for x in forms
    ]


def _pivot(wide: Side, labels: str) -> Form:
    return Form("pivot", f"{wide.owner} has a column for each {code(labels)}, and the labels agree")
