"""Settles a miss, where the results and the question leave no doubt. When unsure, it gives none."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from sqlassay_server.assessment.checks.tie_at_limit import tie_at_limit
from sqlassay_server.assessment.forms.links import Certainty, Form, Setting
from sqlassay_server.assessment.forms.reading import Reader, Reading, is_comparable, is_in_order
from sqlassay_server.assessment.forms.series import Side
from sqlassay_server.assessment.hints.tied_rows import tie_cut_differently
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.rulings.figures import differing_figures, may_hide_a_figure
from sqlassay_server.assessment.rulings.unrounding import agree_unrounded
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.model.grade import MISSES, Reason, Ruling, Verdict
from sqlassay_server.model.table import Kind, Table
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.row_limits import sort_keys_of

RULED = (Reason.DIFFERENT_VALUE, Reason.DIFFERENT_RESULT)


class Hearing:
    """A miss beside one expected query, and what is made of it, each worked out at most once."""

    def __init__(self, pair: Pair, probe: Probe) -> None:
        self.pair, self._probe = pair, probe

    @cached_property
    def _reader(self) -> Reader | None:
        pair = self.pair
        if not isinstance(pair.generated, Table) or not is_comparable(
            pair.expected, pair.generated
        ):
            return None
        return Reader(
            Side(EXPECTED, pair.expected_sql, pair.expected, self._probe),
            Side(ANSWER, pair.generated_sql, pair.generated, self._probe),
            Setting.of(pair.question, pair.policy),
        )

    @cached_property
    def reading(self) -> Reading | None:
        """The forms that explain all that differs, with those checked that chance could give."""
        if not (self._reader and (reading := self._reader.best) and reading.forms):
            return None
        if reading.certainty < Certainty.POSSIBLE:
            return reading
        forms = list(reading.forms)
        if coarse := [form.coarse for form in forms if form.coarse]:
            agree = agree_unrounded(self._reader, coarse)
            if agree is False:
                return None
            forms = [_proven(form) if agree and form.coarse else form for form in forms]
        if any(form.is_thin for form in forms) and (column := self._lone_filter()):
            but = f"only one query filters by `{column}`"
            forms = [
                replace(f, certainty=Certainty.UNCLEAR, but=but) if f.is_thin else f for f in forms
            ]
        return reading._replace(forms=tuple(forms))

    @property
    def is_same(self) -> bool:
        return bool(self.reading and self.reading.certainty is Certainty.SURE)

    def ruling(self) -> Ruling | None:
        if not (reader := self._reader):
            return None
        is_bad = self.pair.grade.verdict is Verdict.BAD
        if is_bad and expects_in_vain(self.pair) and _sums_up_a_table(reader.expected.outline):
            detail = "the expected query gives NULL, as an aggregate does of no rows"
            return Ruling(Verdict.NEEDS_REVIEW, "expected_finds_nothing", detail)
        reading = self.reading
        if reading and reading.certainty is Certainty.SURE and not self._is_doubted(reading):
            return Ruling(Verdict.GOOD, reading.rule, reading.detail)
        if reading and reading.certainty >= Certainty.POSSIBLE and is_bad:
            return Ruling(Verdict.NEEDS_REVIEW, reading.rule, reading.detail)
        wanted, given = reader.expected.sheet[0], reader.answer.sheet[0]
        if is_bad and not reading and wanted.kind is Kind.NUMBER and may_hide_a_figure(given):
            detail = f"{given.shown(0)} may be a way to write {wanted.shown(0)}"
            return Ruling(Verdict.NEEDS_REVIEW, "formatted", detail)
        if is_bad or expects_in_vain(self.pair):
            return None
        if reading and reading.certainty is Certainty.REFUSED:
            found = Ruling(Verdict.BAD, reading.rule, reading.detail)
        elif not reader.best and (evidence := differing_figures(reader)):
            found = Ruling(Verdict.BAD, "different_figures", evidence)
        else:
            return None
        return None if tie_cut_differently(self.pair, reader.answer.table, self._probe) else found

    def _is_doubted(self, reading: Reading) -> bool:
        """Under `strict`, what would doubt a match also leaves a form to a person."""
        policy, outline = self.pair.policy, self._reader and self._reader.expected.outline
        if not policy.strict:
            return False
        is_sorted = not outline or sort_keys_of(outline.lineage.root)
        if policy.counter_examples or (is_sorted and not is_in_order(reading.pairing)):
            return True
        return tie_at_limit(self.pair, self._probe) is not None

    def _lone_filter(self) -> str | None:
        """A column that one query filters by, and the other never tests."""
        assert self._reader
        ours, theirs = self._reader.expected.outline, self._reader.answer.outline
        if not (ours and theirs and ours.tables and theirs.tables):
            return None
        return min(
            _filtered(ours) - _tested(theirs) | _filtered(theirs) - _tested(ours), default=None
        )


def ruling_on(hearings: Sequence[Hearing]) -> Ruling | None:
    """One expected query is enough for a Good, and a Bad needs them all."""
    rulings = []
    for hearing in hearings:
        rulings.append(ruling := hearing.ruling())
        if ruling and ruling.verdict is Verdict.GOOD:
            return ruling
    reopening = (each for each in rulings if each and each.verdict is Verdict.NEEDS_REVIEW)
    return next(reopening, rulings[0] if all(rulings) else None)


def expects_in_vain(pair: Pair) -> bool:
    """Whether a miss's expected query finds nothing, which makes the case the likely fault.

    A count of 0 may well be the answer, so it takes no rows or a row of NULLs.
    """
    data = pair.expected.data
    is_void = len(data) < 2 and all(each.null_count == len(data) for each in data.columns)
    is_miss = pair.grade.reason in MISSES and not pair.expected.truncated
    return is_miss and is_void and not pair.policy.expects_empty


def _sums_up_a_table(outline: Outline | None) -> bool:
    return bool(outline and outline.tables and outline.aggregates)


def _proven(form: Form) -> Form:
    return replace(form, certainty=Certainty.SURE, but="", is_thin=False)


def _filtered(outline: Outline) -> set[str]:
    # An aggregate passes over NULLs with or without such a test.
    aggregated = {field for each in outline.aggregates for field in each.fields}
    return {
        field.column
        for each in outline.conditions
        if each.is_filter and not each.is_on_groups
        for field in each.left.fields
        if not (each.operator == "NOT IS" and field in aggregated)
    }


def _tested(outline: Outline) -> set[str]:
    return {field.column for each in outline.tested for field in each.fields}
