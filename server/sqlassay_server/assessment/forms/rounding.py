"""One column of numbers is the other rounded or cut."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from decimal import Decimal
from math import floor, log10

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Keys, Setting, fit
from sqlassay_server.assessment.forms.numbers import Numbers
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.matching.equality import rounded_number
from sqlassay_server.model.table import Kind

_MOST_DECIMALS = 12
# With fewer digits than the grade compares, rounding can hide a mistake.
_FINE_DIGITS = 4
_ROUNDS = re.compile(r"round|format|printf|to_char|\bcast\b|::", re.IGNORECASE)
_EXPECTED_IS = "has more digits than the expected value, which is"


def rounded(ours: Numbers, theirs: Numbers, factor: float, setting: Setting) -> Iterator[Keyed]:
    """One side is the other rounded, once the expected numbers are multiplied by the factor."""
    if setting.has_set_precision:
        keyed = by_policy(ours, theirs, factor, setting)
        if fit(keyed.expected, keyed.answer, setting.policy):
            # Two decimals of a fraction are too few to hold a percentage to.
            if factor <= 1 or setting.policy.decimals is None:
                yield keyed
                return
            setting = setting._replace(has_set_precision=False)
    is_ours = 10.0 ** -max(ours.places, 0) * factor > 10.0 ** -max(theirs.places, 0) * 1.000001
    if factor == 1 and max(ours.places, theirs.places) <= 0:
        is_ours = ours.places < theirs.places
    coarse, fine, scale = (ours, theirs, 1 / factor) if is_ours else (theirs, ours, factor)
    noise = max(ours.series.noise, theirs.series.noise, 1e-11 * (factor != 1))
    # Whole numbers that end in zeros were rounded only if a query or a suffix says so.
    is_meant = coarse.series.kind is Kind.TEXT or "round" in coarse.series.side.words
    least = coarse.places if is_meant else max(coarse.places, 0)
    if factor == 1 and least == 0 and fine.places <= 0:
        return

    def at(places: int) -> Keys | None:
        return snapped(fine, coarse, scale, 0.5 * 10.0**-places, noise)

    if (keys := snapped(fine, coarse, scale, 0, noise)) is not None:
        forms: tuple[Form, ...] = ()
    elif least <= _MOST_DECIMALS and (keys := at(least)) is not None:
        most = next((p for p in range(least, _MOST_DECIMALS) if at(p + 1) is None), least)
        forms = (_rounding(coarse, _likely_places(coarse, least, most), is_ours, setting),)
    else:
        return
    yield Keyed(coarse.values, keys, forms) if is_ours else Keyed(keys, coarse.values, forms)


def _likely_places(coarse: Numbers, least: int, most: int) -> int:
    """2.50 has two decimals, though it arrives as 2.5. The query tells, or else the numbers."""
    sql = coarse.series.side.sql
    written = {int(each) for each in re.findall(r"[,.]\s*(-?[0-9])\s*[)f]", sql)}
    written |= {0} if "round" in coarse.series.side.words and not written else set()
    return max(written.intersection(range(least, most + 1)), default=most)


def snapped(
    fine: Numbers, coarse: Numbers, scale: float, reach: float, noise: float
) -> Keys | None:
    """The coarse value nearest to each fine one. None if too many have none within reach."""
    known, marks = coarse.by_double, coarse.marks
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
    form = Form("rounded", f"{_EXPECTED_IS if is_expected else 'is'} rounded to {_step(places)}")
    digits = [floor(log10(size) + 1e-9) + 1 + places for size in set(coarse.sizes)]
    series = coarse.series
    if setting.has_set_precision:
        return replace(form, certainty=Certainty.UNCLEAR, but="the policy asks for more digits")
    # A count may be near an average, and a division of whole numbers near the true quotient.
    is_whole = places <= 0 and series.kind is not Kind.TEXT and not _ROUNDS.search(series.side.sql)
    if is_whole and (max(digits) < 3 or (series.term and series.term.has(exp.Div, exp.IntDiv))):
        return replace(form, certainty=Certainty.UNCLEAR, but="nothing rounds", is_thin=True)
    if max(digits) < 2:
        certainty = Certainty.POSSIBLE if "round" in series.side.words else Certainty.UNCLEAR
        return replace(form, certainty=certainty, but="too few digits are left", is_thin=True)
    if setting.question.sets_precision and not _is_as_asked(places, is_expected, setting):
        return replace(form, certainty=Certainty.UNCLEAR, but="the question says how to round")
    if max(digits) >= _FINE_DIGITS:
        return form
    form = replace(form, is_thin=True, coarse=series)
    if (max(digits) > 2 or sum(digits) > 5) and (places >= 0 or series.kind is Kind.TEXT):
        return form
    return replace(form, certainty=Certainty.POSSIBLE, but="few digits are left")


def _step(places: int) -> str:
    if places < 0:
        return f"the nearest {10**-places:,}"
    return count(places, "decimal") if places else "a whole number"


def _is_as_asked(places: int, is_expected: bool, setting: Setting) -> bool:
    names = ("whole", "one", "two", "three", "four")[places : places + 1]
    return not is_expected and setting.question.mentions(str(places), *names)


def by_policy(ours: Numbers, theirs: Numbers, factor: float, setting: Setting) -> Keyed:
    """In the expected unit, which is the one that the policy speaks of."""
    precision, divisor = setting.policy.precision, Decimal(repr(factor))

    def keys(numbers: Numbers, by: Decimal) -> Keys:
        exact: Callable[[Decimal], Decimal | float] = float if numbers.series.noise else Decimal
        return [x and rounded_number(exact(x / by), precision) for x in numbers.values]

    return Keyed(keys(ours, Decimal(1)), keys(theirs, divisor), ())


def cut(ours: Numbers, theirs: Numbers) -> Iterator[Keyed]:
    """The last digits were dropped, as by an integer division. That is no way to round."""
    is_ours = ours.places < theirs.places
    coarse, fine = (ours, theirs) if is_ours else (theirs, ours)
    places = max(coarse.places, 0)
    is_near = abs(fine.sizes[-1] - coarse.sizes[-1]) < 10.0**-places
    if not is_near or places >= min(fine.places, _MOST_DECIMALS):
        return
    keys = [x and Decimal(int(x.scaleb(places))).scaleb(-places) for x in fine.values]
    is_far = not is_ours and coarse.sizes[-1] * 10**places < 100
    detail = f"{_EXPECTED_IS if is_ours else 'is'} cut to {_step(places)}"
    form = Form("cut", detail, Certainty.REFUSED if is_far else Certainty.UNCLEAR)
    yield Keyed(coarse.values, keys, (form,)) if is_ours else Keyed(keys, coarse.values, (form,))
