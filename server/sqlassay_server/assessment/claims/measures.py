"""The units in which figures are written, and in which a column's numbers are kept."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sqlassay_server.assessment.forms.units import PERCENT_WORDS, SHARES, UNIT_SIZES, multiple_named
from sqlassay_server.assessment.wording import words_of

PERCENT, POINTS, TIMES = "%", "points", "times"

_UNITS = UNIT_SIZES | {"time": UNIT_SIZES["time"] | {"month": 2_629_800, "year": 31_557_600}}
_SPELLINGS = {"%": PERCENT, "percent": PERCENT, "per cent": PERCENT, "pct": PERCENT}
_SPELLINGS |= {"prozent": PERCENT, "pp": POINTS, "percentage point": POINTS, "point": POINTS}
_SPELLINGS |= {"x": TIMES, "×": TIMES, "time": TIMES, "fold": TIMES, "p": "pence", "¢": "cent"}
_SPELLINGS |= {"eur": "€", "euro": "€", "gbp": "£", "usd": "$", "dollar": "$", "d": "day"}
# After a number these are more often things that are counted.
_NO_UNITS = frozenset({"major", "minor", "micro", "epoch", "meter", "milli"})
# In a column's name these are more often an alias, a function or a grouping.
_AMBIGUOUS = frozenset({"major", "minor", "meter", "min", "second", "month", "year", "week", "day"})
_COUNTS = re.compile(r"\s*(?:count(?:_star|_if)?)\s*\([^/*]*(?:\*\s*\))?[^/*]*", re.I)
_SCALES = re.compile(r"[*/]\s*\(?\s*[0-9.]|[0-9]\s*\*|extract|epoch|date_?diff", re.I)
_DIVIDES = re.compile(r"/\s*\(?\s*(?:10{2,}|1e)|0?\.01\b")
_BY_100 = re.compile(r"\*\s*100\b|\b100(?:\.0*)?\s*\*")
# A column that is only tested, as in `avg(delay_minutes <= 5)`, lends the value no unit.
_MEASURED = re.compile(r"\b\w*_\w+\b(?!\s*(?:[<>=!]|(?:not|between|is|in)\b))", re.I)
_LONGEST_TERM = 400


class Measure(NamedTuple):
    """What is known of the unit of a column."""

    # One of the units' names, or "" if nothing names it.
    unit: str = ""
    is_count: bool = False
    # The factors that make its numbers percentages.
    to_percent: tuple[float, ...] = ()
    may_be_cents: bool = False
    # As in `revenue_k`.
    multiple: float = 1


def unit_named(word: str) -> str:
    """The unit that a word after a number names, or ""."""
    word = word.lower()
    for name in (word, word.removesuffix("s") if len(word) > 2 else word):
        if name in _SPELLINGS:
            return _SPELLINGS[name]
        if name not in _NO_UNITS and families_of(name):
            return name
    return ""


@lru_cache(maxsize=1024)
def families_of(unit: str) -> tuple[str, ...]:
    return tuple(family for family, sizes in _UNITS.items() if unit in sizes)


def size_of(unit: str, family: str) -> float:
    """0 for a unit of another family."""
    return _UNITS[family].get(unit, 0)


def measure_of(name: str, sql: str, largest: float, is_whole: bool) -> Measure:
    """By the column's name, else by the part of the query that makes it."""
    term = _term(name, sql)
    words = words_of(name)
    if _COUNTS.fullmatch(term) and len(term) < _LONGEST_TERM:
        return Measure(is_count=True)
    unit = _unit_among(words) if name.isidentifier() else ""
    if not unit and not _SCALES.search(term):
        unit = _unit_among(words_of(" ".join(_MEASURED.findall(term))))
    to_percent: tuple[float, ...] = (1, 100)
    if _BY_100.search(term):
        unit, to_percent = unit if unit in words else "", (1,)
    elif "/" in term and unit not in words and SHARES.intersection(words):
        to_percent = (100,)
    elif unit or (largest > (1 if is_whole else 1000) and not SHARES.intersection(words)):
        to_percent = (1,) if _BY_100.search(sql) and not unit else ()
    elif largest <= 1 and not _BY_100.search(sql) and re.search(r"/|avg", term, re.I):
        to_percent = (1, 100) if PERCENT_WORDS.intersection(words) else (100,)
    is_converted = bool(_DIVIDES.search(term)) or unit != ""
    may_be_cents = not is_converted and (is_whole or bool(re.search("cent|pence", sql, re.I)))
    return Measure(unit, False, to_percent, may_be_cents, multiple_named(words))


@lru_cache(maxsize=4096)
def factors(measure: Measure, unit: str) -> tuple[float, ...]:
    """By what a column's numbers may be multiplied to be in the unit of a figure."""
    if unit == PERCENT:
        return measure.to_percent
    if unit in ("", POINTS, TIMES):
        is_small_change = measure.may_be_cents or size_of(measure.unit, "money") == 0.01
        found = {1, measure.multiple, *measure.to_percent}
        return (*sorted(found), *((0.01,) if is_small_change and not unit else ()))
    families = families_of(unit)
    if measure.is_count:
        # "12 days" and "7 months" can be counts of rows.
        return (1,) if "time" in families else ()
    if shared := [each for each in families if each in families_of(measure.unit)]:
        return tuple(size_of(measure.unit, each) / size_of(unit, each) for each in shared)
    if "money" in families:
        kept_in = (1, measure.multiple, *((0.01,) if measure.may_be_cents else ()))
        return tuple({1, *(size / size_of(unit, "money") for size in kept_in)})
    if measure.unit or measure.to_percent == (100,):
        return (1,)
    sizes = (size / size_of(unit, each) for each in families for size in _UNITS[each].values())
    return tuple({1, *sizes})


def _unit_among(words: Iterable[str]) -> str:
    """The one unit that they name. In `cents_per_kg` that is the first."""
    named = []
    for word in words:
        if word == "per":
            break
        if word not in _AMBIGUOUS and families_of(unit := unit_named(word)):
            named.append(unit)
    return named[-1] if len(set(named)) == 1 else ""


def _term(name: str, sql: str) -> str:
    """The text of the expression that has this alias, else the name itself."""
    found = re.search(rf"as {re.escape(name.lower())}(?!\w)", sql.lower())
    if not found or not name:
        return name
    before, depth = sql[max(0, found.start() - _LONGEST_TERM) : found.start()], 0
    for mark in reversed(list(re.finditer(r"[(),]|\bselect\b", before, re.I))):
        depth += {")": 1, "(": -1}.get(mark[0], 0)
        if depth < 0 or (depth == 0 and mark[0] not in "()"):
            return before[mark.end() :]
    return before
