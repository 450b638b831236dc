"""Numbers in another form: as formatted text, rounded, in another unit, or 0 for NULL."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from math import isclose, log10

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Setting, fit
from sqlassay_server.assessment.forms.numbers import Numbers, numbers_of
from sqlassay_server.assessment.forms.rounding import by_policy, cut, rounded, snapped
from sqlassay_server.assessment.forms.series import Series
from sqlassay_server.assessment.forms.units import FACTORS, is_mislabelled, may_convert, scale_form
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.model.table import Kind

_NOISE = Form("float_noise", "differs from 0 only by a float's noise")


def number_forms(expected: Series, answer: Series, setting: Setting) -> Iterator[Keyed]:
    """The likeliest way in which they fit, if there is one."""
    if not ((ours := numbers_of(expected)) and (theirs := numbers_of(answer))):
        return
    forms: tuple[Form, ...] = ()
    if setting.policy.decimals is None:
        clean = _without_residue(ours), _without_residue(theirs)
        forms = (_NOISE,) if any(clean) else ()
        ours, theirs = clean[0] or ours, clean[1] or theirs
    has_nulls = any(len(each.present) < len(each.values) for each in (ours, theirs))
    for keyed in _alike(ours, theirs, setting):
        is_fit = fit(keyed.expected, keyed.answer, setting.policy)
        if found := keyed if is_fit else has_nulls and _zero_for_null(keyed, ours, theirs, setting):
            if {expected.kind, answer.kind} - {Kind.NUMBER, Kind.NULL}:
                forms = (_as_text(ours, theirs, found, setting), *forms)
            yield found._replace(forms=forms + found.forms)
            return


def _as_text(ours: Numbers, theirs: Numbers, keyed: Keyed, setting: Setting) -> Form:
    form = Form("formatted", "has its numbers written another way")
    is_scaled = any(each.rule in ("percent", "unit") for each in keyed.forms)
    if not is_scaled and is_mislabelled(ours, theirs, setting.question):
        return replace(form, certainty=Certainty.UNCLEAR, but="in another unit")
    # A postcode's leading zeros are part of it.
    if ours.series.kind is Kind.TEXT and any(
        re.match("0[0-9]{2}", str(x)) for x in ours.series.distinct
    ):
        return replace(form, certainty=Certainty.UNCLEAR, but="leading zeros are lost")
    return form


def _alike(ours: Numbers, theirs: Numbers, setting: Setting) -> Iterator[Keyed]:
    """The likeliest ways first."""
    is_as_long = len(ours.values) == len(theirs.values)
    if not (is_as_long and ours.sizes and theirs.sizes) or ours.sizes == theirs.sizes:
        yield Keyed(ours.values, theirs.values, ())
    if not (ours.sizes and theirs.sizes):
        return
    ratio = theirs.sizes[len(theirs.sizes) // 2] / ours.sizes[len(ours.sizes) // 2]
    yield from rounded(ours, theirs, 1, setting)
    spread = 1.5 if len(ours.sizes) == len(theirs.sizes) else 4
    near = (each for each in FACTORS if each != 1 and 1 / spread < ratio / each < spread)
    for factor in sorted(near, key=lambda each: abs(log10(ratio / each))):
        for keyed in rounded(ours, theirs, factor, setting):
            is_rough = any(form.is_thin for form in keyed.forms) and len(ours.sizes) < 3
            is_telling = _is_no_chance(ours, theirs, factor) and not is_rough
            if not (is_telling or may_convert(ours) or may_convert(theirs)):
                continue
            scale = scale_form(ours, theirs, factor, setting.question)
            if is_telling or scale.certainty is not Certainty.UNCLEAR:
                yield keyed._replace(forms=(scale, *keyed.forms))
    if is_as_long:
        yield from cut(ours, theirs)
        yield from _any_factor(ours, theirs)
    if not setting.has_set_precision and (not is_as_long or isclose(ratio, 1, rel_tol=0.002)):
        close = Form("close", "agrees only at the policy's digits", Certainty.UNCLEAR)
        yield by_policy(ours, theirs, 1, setting)._replace(forms=(close,))


def _without_residue(numbers: Numbers) -> Numbers | None:
    """With zero for what is left when doubles that should cancel out do not quite, if any is."""

    def is_residue(value: Decimal | None) -> bool:
        size = abs(float(value or 0))
        # A subtraction leaves only a few bits, though an average then divides them.
        has_few_bits = size < 1e-7 and size.as_integer_ratio()[0] < 2**12
        is_average = size < 1e-13 and bool(numbers.series.side.words & {"avg", "mean", "sum"})
        return bool(size) and (has_few_bits or is_average)

    if not (numbers.series.noise and numbers.sizes and numbers.sizes[0] < 1e-7):
        return None
    values = [Decimal(0) if is_residue(each) else each for each in numbers.values]
    return None if values == numbers.values else replace(numbers, values=values)


def _any_factor(ours: Numbers, theirs: Numbers) -> Iterator[Keyed]:
    """It may be a unit that has no name here, such as another currency."""
    size = float(f"{theirs.sizes[-1] / ours.sizes[-1]:.6g}")
    factors = (
        [size, -size] if ours.sizes[0] < ours.sizes[-1] else [-1] * _is_no_chance(ours, theirs, -1)
    )
    for factor in (each for each in factors if not isclose(each, 1, rel_tol=0.01)):
        reach = 0.5 * 10.0**-theirs.places if theirs.places > 0 else 0
        if (keys := snapped(ours, theirs, factor, reach, 1e-4)) is not None:
            form = Form("factor", f"is {factor:,.4g} times the expected value", Certainty.UNCLEAR)
            yield Keyed(keys, theirs.values, (form,))


def _is_no_chance(ours: Numbers, theirs: Numbers, factor: float) -> bool:
    """Any one number is some multiple of any other, and a small one often a round multiple."""
    size, *others = set(min(ours.sizes, theirs.sizes))
    return bool(others) or ((size % 1 > 0 or size > 10) and not 0.1 < factor < 10)


def _zero_for_null(keyed: Keyed, ours: Numbers, theirs: Numbers, setting: Setting) -> Keyed | None:
    expected, answer = ([key or 0 for key in keys] for keys in keyed[:2])
    lost = ours.values.count(None) - theirs.values.count(None)
    if not lost or not fit(expected, answer, setting.policy):
        return None
    has, wanted = ("0", "NULL") if lost > 0 else ("NULL", "0")
    form = Form("null_label", f"has {has} for {wanted} in {count(abs(lost), 'row')}")
    question = setting.question
    if question.mentions("null", "blank", "empty") if lost > 0 else question.asks_for_zeros:
        form = replace(form, certainty=Certainty.REFUSED, but=f"the question asks for {wanted}")
    elif not ours.sizes:
        # A lone NULL is more often an aggregate of no rows than another way to write 0.
        form = replace(form, certainty=Certainty.POSSIBLE, but="neither query finds anything")
    elif (term := ours.series.term) and term.has(exp.Avg, exp.Min, exp.Max, exp.Median):
        form = replace(form, certainty=Certainty.POSSIBLE, but="0 would be a value of its own")
    return Keyed(expected, answer, (form, *keyed.forms))
