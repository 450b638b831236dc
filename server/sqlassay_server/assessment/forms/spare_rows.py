"""Rows that only one result has, and that add no fact: totals, and rows of zeros."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form, Setting
from sqlassay_server.assessment.forms.numbers import numbers_of
from sqlassay_server.assessment.forms.pairing import Pairing
from sqlassay_server.assessment.forms.series import Series
from sqlassay_server.assessment.forms.texts import TOTAL
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.sql.query.lineage import Field
from sqlassay_server.sql.query.outline import Outline

_ENGINE_TOTALS = re.compile(r"\b(?:rollup|cube|grouping\s+sets)\b", re.IGNORECASE)
_ZERO = re.compile(r"\D*0[0.:]*\D*")


class _Details:
    """The rows that both results have, which totals are of."""

    def __init__(self, labels: list[Series], rows: list[int], spare: list[int]) -> None:
        # A total that shares its label with another spare row may be a group of NULLs.
        self.spare_labels = Counter(_label(labels, row) for row in spare)
        self._rows = rows
        self._groups: dict[tuple[Series, ...], dict[Hashable, list[int]]] = {}

    def like(self, row: int, columns: list[Series]) -> list[int]:
        """Those that have the row's values in these columns."""
        if (key := tuple(columns)) not in self._groups:
            self._groups[key] = defaultdict(list)
            for each in self._rows:
                self._groups[key][_label(columns, each)].append(each)
        return self._groups[key][_label(columns, row)]


def spare_row_forms(pairing: Pairing, setting: Setting, *, is_pivot: bool) -> list[Form] | None:
    """None if some row that only one side has is neither."""
    is_answer = len(set(pairing.rows[1]) - set(pairing.rows[0])) > 0
    is_answer |= (
        len(pairing.rows[1]) > len(pairing.rows[0]) and setting.policy.duplicates == "count"
    )
    keys, others = pairing.rows[is_answer], set(pairing.rows[not is_answer])
    paired = {pair[is_answer] for pair in pairing.row_pairs}
    spare = [row for row in range(len(keys)) if row not in paired]
    if setting.policy.duplicates == "ignore":
        spare = [row for row in spare if keys[row] not in others]
    if not spare:
        return []
    # Most spare rows are plainly neither, and telling labels from figures takes both trees.
    sheet = pairing.answer if is_answer else pairing.expected
    if not all(any(_may_add_nothing(each.values[row]) for each in sheet) for row in spare):
        return None
    labels, figures = _labels_and_figures(pairing, is_answer)
    if not (labels and figures):
        return None
    zeros = [row for row in spare if not any(_number(each, row) for each in figures)]
    totals = sorted(set(spare) - set(zeros))
    if len({_label(labels, row) for row in zeros}) < len(zeros):
        return None
    if not {_label(labels, row) for row in paired}.isdisjoint(_label(labels, row) for row in zeros):
        return None
    covering = _Details(labels, sorted(paired), spare)
    certainties = [_as_total(row, labels, figures, covering) for row in totals]
    if None in certainties:
        return None
    owner, forms = labels[0].side.owner, []
    if totals:
        certainty = min(each for each in certainties if each is not None)
        form = Form("total_row", f"{owner} also has {count(len(totals), 'row')} of totals")
        if not is_answer and setting.question.asks_for_a_total:
            form = replace(form, certainty=Certainty.REFUSED, but="the question asks for them")
        elif not is_answer and setting.question.asks_for_several_things:
            form = replace(form, certainty=Certainty.UNCLEAR, but="the question may ask for them")
        elif certainty < Certainty.SURE:
            form = replace(form, certainty=certainty, but="they are not the sums of the other rows")
        forms.append(form)
    if zeros and not is_pivot:
        forms.append(_zero_rows(pairing, zeros, setting, is_answer=is_answer))
    return forms


def _may_add_nothing(value: Hashable) -> bool:
    is_text = isinstance(value, str)
    return not value or (
        is_text and bool(TOTAL.fullmatch(str(value)) or _ZERO.fullmatch(str(value)))
    )


def _labels_and_figures(pairing: Pairing, is_answer: bool) -> tuple[list[Series], list[Series]]:
    labels: list[Series] = []
    figures: list[Series] = []
    for link in pairing.links:
        ours = [pairing.expected[place] for place in link.expected]
        theirs = [pairing.answer[place] for place in link.answer]
        own = theirs if is_answer else ours
        is_figure = len(own) == 1 and (ours[0].is_measure or theirs[0].is_measure)
        (figures if is_figure and numbers_of(own[0]) else labels).extend(own)
    return labels, figures


def _number(series: Series, row: int) -> Decimal:
    numbers = numbers_of(series)
    return (numbers and numbers.values[row]) or Decimal(0)


def _label(labels: list[Series], row: int) -> tuple[Hashable, ...]:
    return tuple(series.values[row] for series in labels)


def _as_total(
    row: int, labels: list[Series], figures: list[Series], details: _Details
) -> Certainty | None:
    """None unless the row is labelled as the total of some others."""
    is_named = [bool(TOTAL.fullmatch(str(each.values[row]))) for each in labels]
    is_by_engine = bool(_ENGINE_TOTALS.search(labels[0].side.sql))
    fixed = [
        each
        for each, is_total in zip(labels, is_named, strict=True)
        if not is_total and each.values[row] not in (None, "")
    ]
    # A NULL group that happens to be as large as all the others is no total.
    may_be_null = is_by_engine or "union" in labels[0].side.words
    if len(fixed) == len(labels) or not (any(is_named) or may_be_null):
        return None
    covered = details.like(row, fixed)
    if all(_is_sum(series, row, covered) for series in figures):
        return Certainty.SURE
    # An average or a distinct count is no sum, but the engine works it out as for the other rows.
    if is_by_engine and details.spare_labels[_label(labels, row)] == 1:
        return Certainty.SURE
    return Certainty.UNCLEAR if any(is_named) else None


def _is_sum(series: Series, row: int, covered: list[int]) -> bool:
    numbers, total = numbers_of(series), _number(series, row)
    places = numbers.places if numbers else 0
    # Each part may have been rounded.
    slack = Decimal(len(covered) + 1).scaleb(-places) / 2 if places > 0 else 0
    gap = abs(sum(_number(series, each) for each in covered) - total)
    return gap <= slack + abs(total) / 10**9


def _zero_rows(pairing: Pairing, rows: list[int], setting: Setting, *, is_answer: bool) -> Form:
    labels, figures = _labels_and_figures(pairing, is_answer)
    example = ", ".join(series.shown(rows[0]) for series in labels[:3])
    detail = f"{labels[0].side.owner} also has {count(len(rows), 'row')} of zeros, as for {example}"
    form, question = Form("zero_rows", detail, is_thin=True), setting.question
    if not is_answer and question.asks_for_zeros:
        return replace(form, certainty=Certainty.REFUSED, but="the question asks for them")
    if not is_answer and question.asks_for_every_one:
        return replace(form, certainty=Certainty.UNCLEAR, but="the question may ask for them")
    if is_answer and question.asks_for_only_some:
        return replace(form, certainty=Certainty.UNCLEAR, but="the question may leave them out")
    own, other = (x[0].side for x in (pairing.answer, pairing.expected)[:: 1 if is_answer else -1])
    if own.outline and other.outline:
        if any(map(_chooses_by_figure, (own.outline, other.outline))):
            return replace(form, certainty=Certainty.UNCLEAR, but="a figure chooses the rows")
        if _narrowing(other.outline, labels, figures) - _narrowing(own.outline, labels, figures):
            return replace(form, certainty=Certainty.UNCLEAR, but="a filter should leave them out")
    return form


def _chooses_by_figure(outline: Outline) -> bool:
    """Among "the fewest" or "under 10", a row of zeros is part of the answer."""
    return bool(outline.row_limit) or any(each.is_on_groups for each in outline.conditions)


def _narrowing(outline: Outline, labels: list[Series], figures: list[Series]) -> set[Field]:
    """The columns by which a WHERE chooses the groups, rather than what is counted in them."""
    named, counted = (
        {f for x in side if x.term for f in x.term.fields} for side in (labels, figures)
    )
    tables = {each.table for each in named} - {each.table for each in counted} if counted else set()
    return {
        field
        for each in outline.conditions
        if each.is_filter and isinstance(each.node.find_ancestor(exp.Where, exp.Join), exp.Where)
        for field in each.left.fields
        if field in named or field.table in tables
    }
