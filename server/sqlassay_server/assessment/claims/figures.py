"""Reads the figures of a text, each with the values that it can honestly stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from sqlassay_server.assessment.claims import number_words
from sqlassay_server.assessment.claims.hedges import (
    USUAL_SLACK,
    Hedge,
    Span,
    hedge_after,
    hedge_before,
    hedged,
    span_of,
)
from sqlassay_server.assessment.claims.measures import PERCENT, TIMES, size_of, unit_named

MULTIPLES = {"k": 1e3, "tsd": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "mio": 1e6, "b": 1e9, "bn": 1e9}
MULTIPLES |= {"mrd": 1e9, "millionen": 1e6, "millions": 1e6, "millones": 1e6, "trillion": 1e12}
MULTIPLES |= number_words.SCALES
_GAP = " \xa0\u202f\u2009'’"
_FIGURE = re.compile(
    r"(?=[^ |·])(?<![\w.#/])(?:(?P<sign>(?<![%)])[-−](?=[$€£¥\d.])|minus |negative )?"
    r"(?P<currency>(?:US|[AC])?[$€£¥₹] ?|(?:USD|EUR|GBP|CHF) ?)?(?P<inner_sign>(?<=[$€£])[-−])?"
    rf"(?P<digits>[0-9]{{1,3}}(?:[{_GAP}][0-9]{{3}}(?![0-9])){{1,6}}(?:[.,][0-9]{{1,20}})?"
    r"|\.?[0-9]{1,24}(?:[.,][0-9]{1,20}){0,7})(?P<power>e[-+]?[0-9]{1,2})?(?![.,]?[0-9])"
    rf"|(?=[a-z])(?:(?P<fraction>{number_words.FRACTION}(?!(?: of)? an? (?:mill|bill|thous|doz)))"
    rf"|(?P<words>{number_words.WHOLE})|(?P<times>{number_words.MULTIPLE})))",
    re.I,
)
_SUFFIX = re.compile(r"([ \xa0\u202f-]{0,3})(per ?cent(?:age points?)?|[%×€$£¢]|[^\W\d_]+)", re.I)
_GROUPED = {
    ".": re.compile(rf"[0-9]*(?:\.[0-9]+)?|[1-9][0-9]{{0,2}}(?:[,{_GAP}][0-9]{{2,3}})*"
                    rf"[,{_GAP}][0-9]{{3}}(?:\.[0-9]+)?"),
    ",": re.compile(rf"[0-9]+(?:,[0-9]+)?|[1-9][0-9]{{0,2}}(?:[.{_GAP}][0-9]{{3}})+(?:,[0-9]+)?"),
}  # fmt: skip
# "The second half", "a third option" and "double-check" state no figure.
_NO_FRACTION = re.compile(r"(?:first|second|latter|back|1st|2nd|each|other|top|bottom|per) $", re.I)
_AFTER_A_FRACTION = re.compile(
    r" *(?:[^\w\s-]|$|(?:of|the|as|that|its|their|our|your|all|what|more|less|fewer|higher|lower"
    r"|are|were|is|was|have|had|came|come|went|\w+ed|from|to|in|each|and)\b)"
)
_NO_MULTIPLE = re.compile(r"[- ](?:check|count|book|charg|quot|precision|digit)")
# The "m" of "2h 5m" and "8m 38s", with a dot where its digits end.
_MINUTES = re.compile(r"h ?[0-9]+·m\b|·m [0-9]+s\b")
_RANGE = re.compile(r" ?[-–—] ?| to | and ")
_ONE_IN = re.compile(r" (?:[a-z]+ ){0,3}?(?:in|(out of))(?: every)? ")


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    # Without its sign. A share is in percent.
    value: float
    # The place of its last digit: 100,000 for "1.2M".
    step: float
    unit: str
    hedge: Hedge
    # The sizes that it can stand for. "1.234" may have two readings.
    spans: tuple[Span, ...]
    is_negative: bool = False
    is_spelled: bool = False

    def fits(self, value: float) -> bool:
        """Whether it is a fair way to state this size."""
        size = abs(value)
        return any(low <= size <= high for low, high in self.spans)

    @property
    def is_exact(self) -> bool:
        """Whether it has so many digits that it equals nothing by accident."""
        digits = str(round(self.value / self.step)).rstrip("0")
        return len(digits) >= 3 and self.unit != PERCENT

    @property
    def is_bound(self) -> bool:
        return self.hedge in (Hedge.UNDER, Hedge.OVER)


def read_figures(text: str, *, is_english: bool = True) -> list[Figure]:
    """In their order. In English, "1.234" and "1,234" have only their English meaning."""
    figures: list[Figure] = []
    for found in _FIGURE.finditer(text):
        if (not figures or figures[-1].end <= found.start()) and (new := _read(found, is_english)):
            figures.append(new)
    return list(_joined(figures, text))


def _read(found: re.Match[str], is_english: bool) -> Figure | None:
    text, (start, end) = found.string, found.span()
    hedge = hedge_before(text, start)
    if found["fraction"]:
        is_a_period = _NO_FRACTION.search(text, max(0, start - 8), start)
        is_a_tail = text[max(0, start - 4) : end] == "and a half"
        if is_a_period or is_a_tail or not _AFTER_A_FRACTION.match(text, end):
            return None
        return _loose(start, end, 100 * number_words.fraction(found[0]), PERCENT, hedge)
    if found["times"]:
        times = number_words.TIMES[found[0][:5].lower()]
        return None if _NO_MULTIPLE.match(text, end) else _loose(start, end, times, TIMES, hedge)
    multiple, unit, end = _suffixes(text, end, (found["currency"] or "").strip())
    if text[end : end + 1].isalnum() or text[end : end + 1] == "_":
        return None
    hedge = hedge_after(text, end) or hedge
    if found["words"]:
        value, place = number_words.whole_number(found["words"])
        readings = [(value, max(1, place / 10))]
    else:
        readings = _readings(found["digits"])[: 1 if is_english and unit != "€" else 2]
        multiple *= float(f"1{found['power'] or ''}")
    if not readings:
        return None
    readings = [(value * multiple, step * multiple) for value, step in readings]
    spans = tuple(span_of(value, step, hedge) for value, step in readings)
    is_negative = bool(found["sign"] or found["inner_sign"])
    return Figure(start, end, *readings[0], unit, hedge, spans, is_negative, bool(found["words"]))


def _suffixes(text: str, end: int, currency: str) -> tuple[float, str, int]:
    """The multiple and the unit that follow some digits, and where they end."""
    multiple, unit = 1.0, "$" if currency else ""
    if currency in ("€", "£", "EUR", "GBP"):
        unit = unit_named(currency)
    if not currency and _MINUTES.search(text[max(0, end - 5) : end] + "·" + text[end : end + 6]):
        return 1, "minute", end + 1
    if (suffix := _SUFFIX.match(text, end)) and (word := suffix[2].lower()) in MULTIPLES:
        # Alone, "5 m" and "5mm" are lengths.
        is_length = suffix[2] in ("m", "mm") and not currency and (suffix[1] or word == "mm")
        if not is_length:
            multiple, end = MULTIPLES[word], suffix.end()
            suffix = _SUFFIX.match(text, end)
    if suffix and not currency and (named := unit_named(suffix[2])):
        return multiple, named, suffix.end()
    return multiple, unit, end


def _readings(digits: str) -> list[tuple[float, float]]:
    """Each value that they can have, with the place of its last digit."""
    readings = []
    for point, layout in _GROUPED.items():
        if layout.fullmatch(digits):
            whole, _, decimals = digits.partition(point)
            value = float(f"0{re.sub('[^0-9]', '', whole)}.{decimals}")
            readings.append((value, 10.0 ** -len(decimals)))
    return list(dict.fromkeys(readings))


def _loose(start: int, end: int, value: float, unit: str, hedge: Hedge) -> Figure:
    """Nobody takes "a fifth" or "twice" to the digit."""
    slack = value * USUAL_SLACK * (1 if value >= 50 and unit == PERCENT else 1.25)
    return Figure(
        start, end, value, slack, unit, hedge, (hedged(value, slack, hedge),), False, True
    )


def _joined(figures: list[Figure], text: str) -> Iterator[Figure]:
    """Reads neighbours together: "2 hours 5 minutes", "one in five" and "$1.2–1.5M"."""
    for index, (one, other) in enumerate(pairwise(figures)):
        one, between = figures[index], text[one.end : other.start]
        is_near = len(between) <= 30
        if is_near and (whole := _compound(one, other, between) or _one_in(one, other, between)):
            figures[index + 1] = whole
            continue
        if _RANGE.fullmatch(between) and (one.unit in ("", other.unit) or " " not in between):
            is_between = text[max(0, one.start - 8) : one.start].lower() == "between "
            if between != " and " or is_between:
                one, figures[index + 1] = _range(one, other, between != " to ")
        yield one
    yield from figures[-1:]


def _compound(one: Figure, other: Figure, between: str) -> Figure | None:
    large, small = size_of(one.unit, "time"), size_of(other.unit, "time")
    if not small < large or not small or between.strip(", ") not in ("", "and"):
        return None
    value = one.value * large / small + other.value
    slack = other.step * (1 if one.hedge is Hedge.NONE else 5)
    spans = (hedged(value, slack, one.hedge),)
    return replace(other, start=one.start, value=value, hedge=one.hedge, spans=spans)


def _one_in(one: Figure, other: Figure, between: str) -> Figure | None:
    found = _ONE_IN.fullmatch(between)
    if not found or one.unit or other.unit or one.step != 1 or not 0 < one.value < other.value:
        return None
    is_counted = found[1] and (one.hedge is Hedge.NONE or other.value > 10)
    is_counted = is_counted or (between.count(" ") > 2 and not found[1] and not one.is_spelled)
    if is_counted or one.value > 9 or other.value > 100:
        return None
    return _loose(one.start, other.end, 100 * one.value / other.value, PERCENT, one.hedge)


def _range(one: Figure, other: Figure, may_enclose: bool) -> tuple[Figure, Figure]:
    if other.step > 10 and one.step <= 1:
        # The first end takes the multiple of the second.
        times = next((m for m in (1e9, 1e6, 1e3) if one.value * m <= other.value), 1)
        if one.value * times * 20 > other.value:
            spans = tuple((low * times, high * times) for low, high in one.spans)
            one = replace(one, value=one.value * times, step=one.step * times, spans=spans)
    unit = one.unit or other.unit
    one = replace(one, unit=unit)
    other = replace(other, unit=other.unit or unit)
    is_round = all(round(each.value / each.step) % 5 == 0 for each in (one, other))
    if may_enclose and (is_round or other.value - one.value <= 2.001 * one.step):
        whole = ((one.value, other.value),)
        return replace(one, spans=one.spans + whole), replace(other, spans=other.spans + whole)
    return one, other
