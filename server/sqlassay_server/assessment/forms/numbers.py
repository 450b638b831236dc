"""Numbers in another form: as formatted text, rounded, in another unit, or 0 for NULL."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from math import floor, isclose, log10
from statistics import median

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Keys, Setting, fit
from sqlassay_server.assessment.forms.number_text import read_number
from sqlassay_server.assessment.forms.series import Series
from sqlassay_server.assessment.forms.units import FACTORS, Labelled, scale_form
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.matching.equality import rounded_number
from sqlassay_server.model.table import Kind

_MOST_DECIMALS = 12
# A double holds every number in between, to more digits than are compared.
_LEAST, _MOST = 1e-150, 1e150
# With fewer digits than the grade compares, rounding can hide a mistake.
_FINE_DIGITS = 4
_ROUNDS = re.compile(r"round|format|printf|to_char|\bcast\b|::", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Numbers:
    series: Series
    values: list[Decimal | None]
    # Those of its name, and those around each number of a text.
    words: frozenset[str]

    @cached_property
    def present(self) -> list[Decimal]:
        return [each for each in self.values if each is not None]

    @cached_property
    def sizes(self) -> list[float]:
        """Of those that are not zero, in order."""
        return sorted(abs(float(each)) for each in self.present if each)

    @cached_property
    def places(self) -> int:
        """The last decimal place that any of them uses."""
        return max((-int(x.normalize().as_tuple().exponent) for x in self.present if x), default=0)

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.series, self.words, self.present)


@lru_cache(maxsize=256)
def numbers_of(series: Series) -> Numbers | None:
    """None unless each value is a number, or text that spells one."""
    if series.is_flag or series.kind not in (Kind.NUMBER, Kind.TEXT, Kind.INTERVAL, Kind.NULL):
        return None
    values: list[Decimal | None] = []
    around: set[tuple[str, ...]] = set()
    for value in series.values:
        if isinstance(value, str):
            if not (read := read_number(value, series.kind)):
                return None
            value, words = read
            around.add(words)
        if isinstance(value, Decimal) and value and not _LEAST < abs(float(value)) < _MOST:
            return None
        values.append(value if isinstance(value, Decimal) else None)
    if len(around) > 1:
        return None
    # What a cell says outranks what its column is called.
    return Numbers(series, values, frozenset(next(iter(around), ()) or series.name_words))


def number_forms(expected: Series, answer: Series, setting: Setting) -> Iterator[Keyed]:
    if not ((ours := numbers_of(expected)) and (theirs := numbers_of(answer))):
        return
    kinds = {expected.kind, answer.kind}
    as_text = _as_text(ours, theirs) if kinds - {Kind.NUMBER, Kind.NULL} else ()
    has_nulls = any(len(each.present) < len(each.values) for each in (ours, theirs))
    for keyed in _alike(ours, theirs, setting):
        if fit(keyed.expected, keyed.answer, setting.policy):
            yield keyed._replace(forms=as_text + keyed.forms)
            return
        elif has_nulls and (filled := _zero_for_null(keyed, ours, theirs, setting)):
            yield filled._replace(forms=as_text + filled.forms)
            return


def _as_text(ours: Numbers, theirs: Numbers) -> tuple[Form]:
    form = Form("formatted", "has its numbers written another way")
    texts = [each for each in (ours, theirs) if each.series.kind is Kind.TEXT]
    if len(texts) == 2 and _around(ours) and _around(theirs) and _around(ours) != _around(theirs):
        return (replace(form, certainty=Certainty.UNCLEAR, but="they name other things"),)
    # A postcode's leading zeros are part of it.
    if any(re.match("0[0-9]{2}", str(each)) for each in ours.series.distinct):
        return (replace(form, certainty=Certainty.UNCLEAR, but="leading zeros are lost"),)
    return (form,)


def _around(numbers: Numbers) -> frozenset[str]:
    return numbers.words - set(numbers.series.name_words)


def _alike(ours: Numbers, theirs: Numbers, setting: Setting) -> Iterator[Keyed]:
    """The likeliest ways first."""
    yield Keyed(ours.values, theirs.values, ())
    if residue := _without_residue(ours, theirs):
        yield residue
    if not (ours.sizes and theirs.sizes):
        return
    yield from _rounded(ours, theirs, 1, setting)
    ratio = median(theirs.sizes) / median(ours.sizes)
    spread = 1.5 if len(ours.sizes) == len(theirs.sizes) else 4
    near = (each for each in FACTORS if each != 1 and 1 / spread < ratio / each < spread)
    for factor in sorted(near, key=lambda each: abs(log10(ratio / each))):
        for keyed in _rounded(ours, theirs, factor, setting):
            scale = scale_form(ours.labelled, theirs.labelled, factor, setting.question)
            is_rough = any(form.is_thin for form in keyed.forms) and len(ours.sizes) < 3
            if scale.certainty is not Certainty.UNCLEAR or (
                _is_no_chance(ours, theirs, factor) and not is_rough
            ):
                yield keyed._replace(forms=(scale, *keyed.forms))
    if len(ours.values) == len(theirs.values):
        yield from _cut(ours, theirs)
        yield from _any_factor(ours, theirs)
    if not setting.has_set_precision:
        close = Form("rounded", "agrees only at the policy's digits", Certainty.UNCLEAR)
        yield _by_policy(ours, theirs, 1, setting)._replace(forms=(close,))


def _rounded(ours: Numbers, theirs: Numbers, factor: float, setting: Setting) -> Iterator[Keyed]:
    """One side is the other rounded, once the expected numbers are multiplied by the factor."""
    if setting.has_set_precision:
        keyed = _by_policy(ours, theirs, factor, setting)
        if fit(keyed.expected, keyed.answer, setting.policy):
            yield keyed
            return
    is_ours = 10.0 ** -max(ours.places, 0) * factor > 10.0 ** -max(theirs.places, 0) * 1.000001
    if factor == 1 and max(ours.places, theirs.places) <= 0:
        is_ours = ours.places < theirs.places
    coarse, fine, scale = (ours, theirs, 1 / factor) if is_ours else (theirs, ours, factor)
    noise = max(ours.series.noise, theirs.series.noise, 1e-11 * (factor != 1))
    # Whole numbers that end in zeros were rounded only if a query or a suffix says so.
    is_meant = coarse.series.kind is Kind.TEXT or re.search(
        r",\s*-[0-9]\s*\)", coarse.series.side.sql
    )
    least = coarse.places if is_meant else max(coarse.places, 0)
    if factor == 1 and least == 0 and fine.places <= 0:
        return

    def snapped(places: int) -> Keys | None:
        return _snapped(fine, coarse, scale, 0.5 * 10.0**-places, noise)

    if (keys := _snapped(fine, coarse, scale, 0, noise)) is not None:
        forms: tuple[Form, ...] = ()
    elif least <= _MOST_DECIMALS and (keys := snapped(least)) is not None:
        # 2.50 has two decimals, though it arrives as 2.5.
        places = next((p for p in range(least, _MOST_DECIMALS) if snapped(p + 1) is None), least)
        forms = (_rounding(coarse, places, is_ours, setting),)
    else:
        return
    yield Keyed(coarse.values, keys, forms) if is_ours else Keyed(keys, coarse.values, forms)


def _snapped(
    fine: Numbers, coarse: Numbers, scale: float, reach: float, noise: float
) -> Keys | None:
    """The coarse value nearest to each fine one. None if too many have none within reach."""
    known = {float(each): each for each in [*coarse.present, Decimal(0)]}
    marks = sorted(known)
    keys: list[Hashable] = []
    spare = max(len(fine.values) - len(coarse.values), 0)
    for value in fine.values:
        if value is None:
            keys.append(None)
            continue
        number = float(value) * scale
        slack, at = abs(number) * max(noise, 1e-15), bisect_left(marks, number)
        # A half goes away from zero, if it can go either way.
        aim = number + (slack if number > 0 else -slack)
        mark = min(marks[max(at - 1, 0) : at + 1], key=lambda each: abs(each - aim))
        is_near = abs(mark - number) <= reach + slack
        if (spare := spare - (not is_near)) < 0:
            return None
        keys.append(known[mark] if is_near else ("unmatched", value))
    return keys


def _rounding(coarse: Numbers, places: int, is_expected: bool, setting: Setting) -> Form:
    to = count(places, "decimal") if places > 0 else "a whole number"
    to = f"the nearest {10**-places:,}" if places < 0 else to
    what = "has more digits than the expected value, which is" if is_expected else "is"
    form = Form("rounded", f"{what} rounded to {to}")
    digits = [floor(log10(size) + 1e-9) + 1 + places for size in set(coarse.sizes)]
    is_meant = places > 0 or _ROUNDS.search(coarse.series.side.sql)
    if setting.has_set_precision:
        return replace(form, certainty=Certainty.UNCLEAR, but="the policy asks for more digits")
    if max(digits) < 2 or not (is_meant or max(digits) > 2):
        certainty = Certainty.POSSIBLE if "round" in coarse.series.side.words else Certainty.UNCLEAR
        return replace(form, certainty=certainty, but="too few digits are left", is_thin=True)
    if setting.question.sets_precision and not _is_as_asked(places, is_expected, setting):
        return replace(form, certainty=Certainty.UNCLEAR, but="the question says how to round")
    if max(digits) >= _FINE_DIGITS:
        return form
    is_telling = max(digits) > 2 or sum(digits) > 5
    certainty, but = (Certainty.SURE, "") if is_telling else (Certainty.POSSIBLE, "it has 2 digits")
    return replace(form, certainty=certainty, but=but, is_thin=True, coarse=coarse.series)


def _is_as_asked(places: int, is_expected: bool, setting: Setting) -> bool:
    names = ("whole", "one", "two", "three", "four")[places : places + 1]
    return not is_expected and setting.question.mentions(str(places), *names)


def _by_policy(ours: Numbers, theirs: Numbers, factor: float, setting: Setting) -> Keyed:
    """In the expected unit, which is the one that the policy speaks of."""
    precision, divisor = setting.policy.precision, Decimal(repr(factor))

    def keys(numbers: Numbers, by: Decimal) -> Keys:
        exact: Callable[[Decimal], Decimal | float] = float if numbers.series.noise else Decimal
        return [x and rounded_number(exact(x / by), precision) for x in numbers.values]

    return Keyed(keys(ours, Decimal(1)), keys(theirs, divisor), ())


def _without_residue(ours: Numbers, theirs: Numbers) -> Keyed | None:
    """Zero in place of what is left when doubles that should cancel out do not quite."""

    def is_residue(value: Decimal | None, numbers: Numbers) -> bool:
        size = abs(float(value or 0))
        # A subtraction leaves only a few bits, though an average then divides them.
        has_few_bits = size < 1e-6 and size.as_integer_ratio()[0] < 2**12
        is_average = size < 1e-13 and bool(numbers.series.side.words & {"avg", "mean", "sum"})
        return bool(size and numbers.series.noise) and (has_few_bits or is_average)

    if not any(each.sizes and each.sizes[0] < 1e-6 for each in (ours, theirs)):
        return None
    expected, answer = (
        [Decimal(0) if is_residue(x, each) else x and Decimal(f"{x:.10g}") for x in each.values]
        for each in (ours, theirs)
    )
    return Keyed(expected, answer, (Form("float_noise", "differs from 0 only by a float's noise"),))


def _cut(ours: Numbers, theirs: Numbers) -> Iterator[Keyed]:
    """The last digits were dropped, as by an integer division. That is no way to round."""
    is_ours = ours.places < theirs.places
    coarse, fine = (ours, theirs) if is_ours else (theirs, ours)
    if (places := max(coarse.places, 0)) >= min(fine.places, _MOST_DECIMALS):
        return
    keys = [x and Decimal(int(x.scaleb(places))).scaleb(-places) for x in fine.values]
    to = count(places, "decimal") if places else "a whole number"
    what = "has more digits than the expected value, which is" if is_ours else "is"
    is_far = not is_ours and coarse.sizes[-1] * 10**places < 100
    form = Form("cut", f"{what} cut to {to}", Certainty.REFUSED if is_far else Certainty.UNCLEAR)
    yield Keyed(coarse.values, keys, (form,)) if is_ours else Keyed(keys, coarse.values, (form,))


def _any_factor(ours: Numbers, theirs: Numbers) -> Iterator[Keyed]:
    """It may be a unit that has no name here, such as another currency."""
    size = float(f"{theirs.sizes[-1] / ours.sizes[-1]:.6g}")
    factors = [size, -size] if len(set(ours.sizes)) > 1 else [-1] * _is_no_chance(ours, theirs, -1)
    for factor in (each for each in factors if not isclose(each, 1, rel_tol=0.01)):
        reach = 0.5 * 10.0**-theirs.places if theirs.places > 0 else 0
        if (keys := _snapped(ours, theirs, factor, reach, 1e-4)) is not None:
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
    return Keyed(expected, answer, (form, *keyed.forms))
