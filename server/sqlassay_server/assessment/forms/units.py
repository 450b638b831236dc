"""Whether a factor between two columns is a change of unit that the question allows."""

import re
from collections.abc import Iterable
from math import isclose

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form
from sqlassay_server.assessment.forms.numbers import Numbers
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.wording import words_of

# The size of each unit, by its names. A plural needs no entry.
_FAMILIES: dict[str, dict[str, float]] = {
    "money": {
        "cent pence penny pennie minor": 0.01,
        "micro": 1e-6,
        "dollar usd $ euro eur € pound gbp £ chf franc cad aud major": 1,
    },
    "time": {
        "ms millisecond milli": 0.001,
        "second sec s epoch": 1,
        "minute min": 60,
        "hour hr h": 3600,
        "day": 86_400,
        "week": 604_800,
    },
    "mass": {
        "mg milligram": 0.001,
        "g gram": 1,
        "kg kilo kilogram": 1000,
        "tonne ton": 1e6,
        "lb pound": 453.59237,
    },
    "length": {
        "mm millimetre millimeter": 0.001,
        "cm centimetre centimeter": 0.01,
        "m metre meter": 1,
        "km kilometre kilometer": 1000,
        "mile mi": 1609.344,
    },
    "volume": {"ml millilitre milliliter": 0.001, "l litre liter": 1},
    "energy": {"wh": 1, "kwh": 1e3, "mwh": 1e6, "gwh": 1e9},
    "power": {"w watt": 1, "kw kilowatt": 1e3, "mw megawatt": 1e6},
    "size": {"byte": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
    "binary size": {"byte": 1, "kb kib": 2**10, "mb mib": 2**20, "gb gib": 2**30, "tb tib": 2**40},
}
UNIT_SIZES = {
    family: {name: size for names, size in units.items() for name in names.split()}
    for family, units in _FAMILIES.items()
}
MULTIPLES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
PERCENT_WORDS = frozenset({"%", "pct", "percent", "percentage", "perc"})
SHARES = PERCENT_WORDS | {"share", "rate", "ratio", "fraction", "proportion", "growth", "retention"}
_MAKES_A_SHARE = (exp.Count, exp.CountIf, exp.Case, exp.If, exp.Predicate, exp.Window, exp.Cast)
_CURRENCIES = {
    name: names for names in ("dollar usd $", "euro eur €", "pound gbp £") for name in names.split()
}
# In SQL and in questions these are more often an alias, a function or another word.
_ONLY_IN_A_NAME = frozenset({"s", "h", "m", "g", "l", "w", "k", "min", "mi", "meter"})
_NUMBER = r"[0-9]+(?:\.[0-9]*)?(?:[eE]-?[0-9]{1,2})?"
FACTORS = sorted(
    {a / b for sizes in UNIT_SIZES.values() for a in sizes.values() for b in sizes.values()}
    | {10.0**power for power in range(-11, 12) if abs(power) != 1}
)


def scale_form(expected: Numbers, answer: Numbers, factor: float, question: Question) -> Form:
    """For an answer whose numbers are `factor` times the expected ones."""
    times = max(factor, 1 / factor)
    size = f"{times:,.6g}" if times < 1e6 else f"{times:,.0f}"
    detail = f"is {size} times the expected value"
    if factor < 1:
        detail = f"is the expected value divided by {size}"
    larger, smaller = (answer, expected) if factor > 1 else (expected, answer)
    if size == "100" and _is_share(larger, smaller, question):
        return Form("percent", detail, *_as_percent(larger is answer, answer, question))
    return Form("unit", detail, *_as_unit(expected, answer, factor, question))


def may_convert(numbers: Numbers) -> bool:
    """Whether its name or its query gives any sign of a unit, which takes no tree to tell."""
    return bool(numbers.words or _factors(numbers)) or numbers.places > 0


def is_mislabelled(expected: Numbers, answer: Numbers, question: Question) -> bool:
    """For the same numbers, whether what is written around them makes them other amounts."""
    ours, theirs = (x.words - set(x.series.name_words) for x in (expected, answer))
    if ours and theirs and ours != theirs:
        return True
    for written, other in ((ours, answer), (theirs, expected)):
        # 0.25% is not a quarter.
        if "%" in written and max(other.sizes, default=0) <= 1 and not _is_percentage(other):
            return True
    due, given = (
        {_CURRENCIES.get(x.removesuffix("s")) for x in words} - {None}
        for words in (expected.words | question.unit_words, theirs)
    )
    return bool(due and given and due.isdisjoint(given))


def _is_percentage(numbers: Numbers) -> bool:
    return _converts(numbers, 100) or "%" in numbers.words


def _is_share(larger: Numbers, smaller: Numbers, question: Question) -> bool:
    """Whether the smaller numbers are fractions of a whole."""
    if smaller.words & PERCENT_WORDS and _is_percentage(smaller):
        return False
    if larger.words & PERCENT_WORDS:
        return True
    if any(_sizes("money", each.words | _unit_suffixes(each)) for each in (larger, smaller)):
        return False
    if not any(each % 1 for each in smaller.present):
        return False
    if question.mentions(*SHARES) or SHARES & (smaller.words | larger.words):
        return smaller.sizes[-1] < 10
    term = smaller.series.term
    is_of_amounts = term and term.fields and not term.has(*_MAKES_A_SHARE)
    return smaller.sizes[-1] <= 1 and not is_of_amounts


def _as_percent(is_percent: bool, answer: Numbers, question: Question) -> tuple[Certainty, str]:
    if is_percent and question.asks_for_a_fraction:
        return Certainty.REFUSED, "the question asks for a fraction"
    if not is_percent and question.unit_words & PERCENT_WORDS:
        return Certainty.REFUSED, "the question asks for a percentage"
    if not is_percent and answer.words & PERCENT_WORDS:
        return Certainty.UNCLEAR, "the answer calls it a percentage"
    return Certainty.SURE, ""


def _as_unit(
    expected: Numbers, answer: Numbers, factor: float, question: Question
) -> tuple[Certainty, str]:
    rest = factor * multiple_named(answer.words) / multiple_named(expected.words)
    mentioned = (expected.series.side.words | answer.series.side.words) - _ONLY_IN_A_NAME
    mentioned |= _unit_suffixes(expected) | _unit_suffixes(answer)
    asked = question.unit_words - _ONLY_IN_A_NAME
    families = [name for name in UNIT_SIZES if _steps(name, factor) or _steps(name, rest)]
    # Beside `consumption_wh`, the question's "meters" are no length.
    own = expected.words | answer.words | _unit_suffixes(expected)
    families = [name for name in families if _sizes(name, own)] or families
    named = [word for word in sorted(asked) if any(_sizes(name, {word}) for name in families)]
    named += [word for word in sorted(asked) if rest != factor and multiple_named({word}) > 1]
    if named:
        # The expected query may be the one that does not heed the question.
        stored = _unit_suffixes(expected) if not _factors(expected) else frozenset()
        for family in families:
            due = _sizes(family, set(named))
            if any(
                a in _sizes(family, stored) - due and b in due for a, b in _steps(family, factor)
            ):
                return Certainty.SURE, ""
        is_converted = _converts(answer, factor) and not _factors(expected) and factor < 1
        certainty = Certainty.POSSIBLE if is_converted else Certainty.REFUSED
        return certainty, f"the question asks for {named[0]}"
    if isclose(rest, 1) or any(_is_step(f, rest, expected, answer, mentioned) for f in families):
        return Certainty.SURE, ""
    called = [name for name in UNIT_SIZES if _sizes(name, answer.words)]
    if any(_sizes(name, expected.words | _unit_suffixes(expected)) for name in called):
        return Certainty.UNCLEAR, "that is not the unit that the answer's column is named for"
    is_meant = _converts(answer, factor) or _converts(expected, factor)
    is_meant |= any(_steps(name, factor) for name in called)
    return Certainty.POSSIBLE if is_meant else Certainty.UNCLEAR, "nothing names the two units"


def _is_step(
    family: str, factor: float, expected: Numbers, answer: Numbers, mentioned: frozenset[str]
) -> bool:
    """Whether the columns' names, or else the queries' words, give two units that far apart."""
    known = _sizes(family, mentioned)
    ours, theirs = _sizes(family, expected.words), _sizes(family, answer.words)
    for one, other in _steps(family, factor):
        if (ours and one not in ours) or (theirs and other not in theirs):
            continue
        small, large = sorted((one, other))
        finer = expected if one == small else answer
        is_small_known, is_large_known = (size in known | ours | theirs for size in (small, large))
        # Money with no unit is in whole dollars, and whole numbers may be in a small unit.
        is_large_known |= family == "money" and large == 1
        if large in ours | theirs and not known - {large}:
            is_small_known |= not any(each % 1 for each in finer.present)
        if is_small_known and is_large_known:
            return True
    return False


def _steps(family: str, factor: float) -> list[tuple[float, float]]:
    sizes = set(UNIT_SIZES[family].values())
    return [(a, b) for a in sizes for b in sizes if a != b and isclose(a / b, factor)]


def _sizes(family: str, words: frozenset[str] | set[str]) -> set[float]:
    sizes = UNIT_SIZES[family]
    names = (word if word in sizes or len(word) < 3 else word.removesuffix("s") for word in words)
    return {sizes[name] for name in names if name in sizes}


def multiple_named(words: Iterable[str]) -> float:
    """As the thousand of `revenue_k`. 1 if they name none."""
    return max((MULTIPLES.get(word.removesuffix("s"), 1) for word in words), default=1)


def _unit_suffixes(column: Numbers) -> frozenset[str]:
    """The last word of each column that it is made of, as the g of `weight_g`."""
    fields = column.series.term.fields if column.series.term else ()
    return frozenset(word for field in fields for word in words_of(field.column)[-1:])


def _converts(column: Numbers, factor: float) -> bool:
    return any(isclose(each, factor) or isclose(each * factor, 1) for each in _factors(column))


def _factors(column: Numbers) -> list[float]:
    """The numbers by which its query multiplies or divides."""
    found = re.findall(rf"[*/]\s*({_NUMBER})|\b({_NUMBER})\s*\*", column.series.side.sql)
    return [number for pair in found if (number := float("".join(pair))) != 1]
