"""Gives each expected column its partners in the answer, so that the rows agree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Keys, Setting, fit
from sqlassay_server.assessment.forms.lists import list_forms
from sqlassay_server.assessment.forms.number_forms import number_forms
from sqlassay_server.assessment.forms.periods import period_forms, split_periods
from sqlassay_server.assessment.forms.series import Series, Sheet, title
from sqlassay_server.assessment.forms.texts import (
    flag_forms,
    joined_texts,
    text_forms,
    without_labels,
)
from sqlassay_server.model.table import Kind

COLUMN_FORMS = (text_forms, flag_forms, period_forms, number_forms, list_forms)

_MOST_STEPS = 400


@dataclass(frozen=True, eq=False)
class Link:
    """Columns of the two sheets, by their places, that hold the same but for the forms."""

    expected: tuple[int, ...]
    answer: tuple[int, ...]
    keyed: Keyed


@dataclass(frozen=True, eq=False)
class Pairing:
    """In the linked columns, one sheet has all the rows of the other."""

    expected: Sheet
    answer: Sheet
    links: tuple[Link, ...]
    # For each row of either sheet, a number that rows share if they agree in those columns.
    rows: tuple[Keys, Keys]

    @cached_property
    def missing(self) -> list[Series]:
        """The expected columns that have no partner."""
        linked = {place for link in self.links for place in link.expected}
        return [series for place, series in enumerate(self.expected) if place not in linked]

    @cached_property
    def kept(self) -> list[Series]:
        return [series for series in self.expected if series not in self.missing]

    @cached_property
    def spare(self) -> list[Series]:
        """The answer's columns that have none."""
        linked = {place for link in self.links for place in link.answer}
        return [series for place, series in enumerate(self.answer) if place not in linked]

    @cached_property
    def row_pairs(self) -> list[tuple[int, int]]:
        waiting: dict[object, list[int]] = {}
        for row, key in reversed(list(enumerate(self.rows[1]))):
            waiting.setdefault(key, []).append(row)
        rows = enumerate(self.rows[0])
        return [(row, waiting[key].pop()) for row, key in rows if waiting.get(key)]

    def with_link(self, link: Link) -> "Pairing":
        numbers: dict[object, int] = {}
        expected, answer = (
            [numbers.setdefault(pair, len(numbers)) for pair in zip(rows, keys, strict=True)]
            for rows, keys in zip(self.rows, link.keyed[:2], strict=True)
        )
        return Pairing(self.expected, self.answer, (*self.links, link), (expected, answer))

    def forms(self) -> Iterator[Form]:
        """Each with its column's name, and the first of a column with an example."""
        for link in sorted(self.links, key=lambda link: link.expected):
            ours = [self.expected[place] for place in link.expected]
            theirs = [self.answer[place] for place in link.answer]
            for place, form in enumerate(link.keyed.forms):
                is_counted = place or form.detail.endswith(("row", "rows"))
                example = "" if is_counted else self._example(ours, theirs)
                subject = (
                    "it"
                    if place and form.certainty is Certainty.SURE
                    else title(ours[0], theirs[0])
                )
                yield replace(form, detail=f"{subject} {form.detail}{example}")

    def _example(self, ours: list[Series], theirs: list[Series]) -> str:
        for one, other in self.row_pairs:
            if [x.values[one] for x in ours] != [x.values[other] for x in theirs]:
                given = ", ".join(series.shown(other) for series in theirs)
                return f": {given} for {', '.join(series.shown(one) for series in ours)}"
        return ""


def pairings(expected: Sheet, answer: Sheet, setting: Setting) -> Iterator[Pairing]:
    """A column goes without a partner only where none is left that agrees with the rest."""
    links = _Links(expected, answer, setting)
    # What tells rows apart is paired first, so that it is the figures that are found to differ.
    numbers = [place for place, each in enumerate(expected) if each.kind is Kind.NUMBER]
    if len(numbers) > 1:
        numbers.sort(key=lambda place: expected[place].is_measure)
    order = [place for place in range(len(expected)) if place not in numbers] + numbers
    steps = iter(range(_MOST_STEPS))

    def extended(pairing: Pairing, left: list[int]) -> Iterator[Pairing]:
        if not left:
            yield pairing
            return
        taken, has_partner = {place for link in pairing.links for place in link.answer}, False
        for link in links.of(left[0]):
            if not (taken.isdisjoint(link.answer) and set(left).issuperset(link.expected)):
                continue
            if next(steps, None) is None:
                return
            if fit(*(longer := pairing.with_link(link)).rows, setting.policy):
                has_partner = True
                yield from extended(longer, [each for each in left if each not in link.expected])
        if not has_partner:
            yield from extended(pairing, left[1:])

    rows = [0] * len(expected[0].values), [0] * len(answer[0].values)
    return extended(Pairing(expected, answer, (), rows), order)


def links_between(expected: Series, answer: Series, setting: Setting) -> Iterator[Keyed]:
    """The ways in which one column has all the values of the other."""
    if fit(expected.values, answer.values, setting.policy):
        yield Keyed(expected.values, answer.values, ())
        return
    rules: set[tuple[str, ...]] = set()
    for keyed in _candidates(expected, answer, setting):
        kinds = tuple(form.rule for form in keyed.forms)
        if (kinds not in rules or "period" in kinds) and fit(*keyed[:2], setting.policy):
            rules.add(kinds)
            yield keyed


def _candidates(expected: Series, answer: Series, setting: Setting) -> Iterator[Keyed]:
    for forms in COLUMN_FORMS:
        yield from forms(expected, answer, setting)
    bare = without_labels(expected), without_labels(answer)
    if any(bare):
        (ours, one), (theirs, other) = (bare[0] or (expected, None)), (bare[1] or (answer, None))
        labels = tuple(sorted(filter(None, (one, other)), key=lambda form: form.certainty)[:1])
        plain = [Keyed(ours.values, theirs.values, ())]
        for keyed in chain(plain, *(forms(ours, theirs, setting) for forms in COLUMN_FORMS)):
            yield keyed._replace(forms=labels + keyed.forms)


class _Links:
    def __init__(self, expected: Sheet, answer: Sheet, setting: Setting) -> None:
        self._expected, self._answer, self._setting = expected, answer, setting
        self._found: dict[int, list[Link]] = {}

    def of(self, place: int) -> list[Link]:
        """Those that an expected column takes part in, the plainest first."""
        if place not in self._found:
            ours = self._expected[place]
            found = [
                Link((place,), (at,), keyed)
                for at, theirs in enumerate(self._answer)
                for keyed in islice(links_between(ours, theirs, self._setting), 3)
            ]
            if all(link.keyed.forms for link in found):
                found += [link for link in self._of_several if place in link.expected]
            self._found[place] = sorted(found, key=self._rank)
        return self._found[place]

    def _rank(self, link: Link) -> tuple[int, int, int, bool]:
        forms, names = link.keyed.forms, (self._expected[link.expected[0]].name,)
        return (
            -min((form.certainty for form in forms), default=99),
            -len(link.expected + link.answer),
            len(forms),
            self._answer[link.answer[0]].name not in names,
        )

    @cached_property
    def _of_several(self) -> list[Link]:
        """Where one side has in several columns what the other has in one."""
        expected, answer, setting = self._expected, self._answer, self._setting
        found = []
        for at, whole in enumerate(answer):
            found += [Link(parts, (at,), keyed) for keyed, parts in joined_texts(whole, expected)]
        for at, whole in enumerate(expected):
            for keyed, parts in joined_texts(whole, answer):
                found.append(Link((at,), parts, Keyed(keyed.answer, keyed.expected, keyed.forms)))
        for merged, parts in split_periods(expected):
            for at, other in enumerate(answer):
                found += [Link(parts, (at,), x) for x in _candidates(merged, other, setting)]
        for merged, parts in split_periods(answer):
            for at, other in enumerate(expected):
                found += [Link((at,), parts, x) for x in _candidates(other, merged, setting)]
        return [link for link in found if fit(*link.keyed[:2], setting.policy)]
