"""Dates and periods in another spelling: '2024-03', 'Q1', 'Monday', or a year and a month."""

import re
from calendar import monthrange
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from itertools import product

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Setting, tells_apart
from sqlassay_server.assessment.forms.period_text import Parts, read_periods
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.forms.series import Series, Sheet, remembered
from sqlassay_server.model.clock import UTC_ZONE, zone_named
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.record import Dialect

# The parts of each row's value.
Reading = list[Parts | None]

# From the coarsest to the finest.
_GRAINS = ("year", "quarter", "month", "week", "weekday", "day", "hour", "minute", "second")
# The range of each part as a number, and the words by which a name or a query calls it.
_NUMBERED = {
    "year": (range(1800, 2201), r""),
    "quarter": (range(1, 5), r"quarter|qtr|\bq\b"),
    "month": (range(1, 13), r"month|\bmon?\b|\bmm\b|%m"),
    "week": (range(1, 54), r"week(?!day)|\bwk\b|%V"),
    "day": (range(1, 32), r"\bday\b|dayofmonth|%d"),
    "hour": (range(24), r"hour|\bhr\b|%H"),
}
_SPLITS = (("year", "month", "day"), ("year", "month"), ("year", "quarter"), ("year", "week"))
_OF_A_DATE = ("year", "month", "day", "hour", "minute", "second")
_ASKS_FOR = {"day": ("day", "date", "when"), "minute": ("when", "time")}
_FINER = {"day": ("time", "timestamp"), "minute": ("second", "exact", "exactly")}
_TRUNCATES = re.compile(r"trunc|bucket|start of|%m-01|make_date|date_from_parts", re.IGNORECASE)
_ENDS_MONTHS = re.compile(r"last_day|eomonth", re.IGNORECASE)
_SAME_PERIOD = Form("period", "spells the same dates another way")


def period_forms(expected: Series, answer: Series, setting: Setting) -> Iterator[Keyed]:
    if expected.kind is answer.kind is Kind.NUMBER and len(expected.sources + answer.sources) == 2:
        pairs = product(_weekdays(expected), _weekdays(answer))
    else:
        # Numbers come last, since telling their meaning takes longer.
        first, second = sorted((expected, answer), key=lambda each: each.kind is Kind.NUMBER)
        if not (_readings(first) and _readings(second)):
            return
        pairs = product(_readings(expected), _readings(answer))
    for ours, theirs in pairs:
        if keyed := _compared((expected, answer), (ours, theirs), setting):
            yield keyed


def split_periods(sheet: Sheet) -> Iterator[tuple[Series, tuple[int, ...]]]:
    """A period that several columns spell between them, with their places."""
    if not any(_is_year(each) for each in sheet):
        return
    holders: dict[str, list[int]] = {}
    for place, series in enumerate(sheet):
        for reading in _readings(series):
            if len(parts := _stated(reading)) == 1:
                holders.setdefault(next(iter(parts)), []).append(place)
    for split in _SPLITS:
        for places in product(*(holders.get(part, ())[:3] for part in split)):
            if len(set(places)) == len(places):
                yield _merged([sheet[place] for place in places], split), places


def _merged(columns: list[Series], split: tuple[str, ...]) -> Series:
    readings = [
        next(each for each in _readings(series) if _stated(each) == {part})
        for series, part in zip(columns, split, strict=True)
    ]
    rows = (
        tuple(item for parts in row for item in (parts or {}).items()) if all(row) else None
        for row in zip(*readings, strict=True)
    )
    sources = tuple(place for series in columns for place in series.sources)
    return replace(columns[0], values=tuple(rows), kind=Kind.INSTANT, sources=sources)


def _compared(
    columns: tuple[Series, Series], readings: tuple[Reading, Reading], setting: Setting
) -> Keyed | None:
    stated = [_stated(each) for each in readings]
    shared = sorted(stated[0] & stated[1], key=_GRAINS.index)
    if not shared:
        return None
    # A date has every part, so its grain is the one that all its values start.
    grains = [
        _aligned(series, reading, setting.question)
        if "day" in parts and "year" in parts
        else {max(parts, key=_GRAINS.index)}
        for series, reading, parts in zip(columns, readings, stated, strict=True)
    ]
    if all({"year", "day"} <= parts for parts in stated):
        ends = ["month"] * ("month" in grains[0] & grains[1])
        ends += [each for each in ("day", "minute") if each in grains[0] | grains[1]]
        shared = list(_OF_A_DATE[: _OF_A_DATE.index([*ends, "second"][0]) + 1])
    elif "hour" in shared and any("day" in grain for grain in grains):
        return None
    finest = shared[-1]
    expected, answer = (
        [tuple(_part(each, name, shared) for name in shared) if each else None for each in reading]
        for reading in readings
    )
    if not all(map(tells_apart, columns, (expected, answer))):
        return None
    if all(finest in grain for grain in grains):
        return Keyed(expected, answer, (_SAME_PERIOD,))
    if not any(finest in grain for grain in grains) or shared[0] != "year":
        return None
    form = Form("period", f"gives the same {finest}, and one side says more", is_thin=True)
    question, is_fine = setting.question, finest in ("day", "minute")
    is_asked = question.mentions(*_ASKS_FOR.get(finest, (finest,)))
    if not is_asked or question.mentions(*(_FINER[finest] if is_fine else ("day", "date"))):
        certainty = Certainty.POSSIBLE if is_fine else Certainty.UNCLEAR
        form = replace(form, certainty=certainty, but=f"the question does not ask for a {finest}")
    return Keyed(expected, answer, (form,))


def _part(parts: Parts, name: str, shared: list[str]) -> int:
    """The days around New Year may be in a week of the other year."""
    is_of_week = name == "year" and shared[-1] == "week"
    return parts.get("week_year", parts[name]) if is_of_week else parts[name]


def _stated(reading: Reading) -> set[str]:
    return set(next(filter(None, reading), {})) - {"week_year"}


def _aligned(series: Series, reading: Reading, question: Question) -> set[str]:
    """The periods that each of its dates starts."""
    dates = list(filter(None, reading))
    grains = {"second"}
    for grain, finer in (("minute", "second"), ("hour", "minute"), ("day", "hour")):
        if any(each[finer] for each in dates):
            return grains
        grains.add(grain)
    if _ENDS_MONTHS.search(series.side.sql):
        grains |= (
            {"month"}
            if all(x["day"] == monthrange(x["year"], x["month"])[1] for x in dates)
            else set()
        )
    tests: dict[str, Callable[[Parts], bool]] = {
        "year": lambda at: (at["month"], at["day"]) == (1, 1),
        "quarter": lambda at: (at["month"] % 3, at["day"]) == (1, 1),
        "month": lambda at: at["day"] == 1,
        "week": lambda at: at["weekday"] == 1,
    }
    # One date may well fall on the first of a month.
    is_meant = len(series.distinct) > 1 or bool(_TRUNCATES.search(series.side.sql))
    is_meant |= not question.mentions(*_ASKS_FOR["day"])
    meant = (each for each in tests if is_meant or each in series.name_words)
    return grains | {grain for grain in meant if all(map(tests[grain], dates))}


@remembered
def _readings(series: Series) -> list[Reading]:
    """Each way in which all its values are periods."""
    first = next(iter(series.distinct), None)
    if isinstance(first, datetime):
        return [_read(series, _parts_of_instant)]
    if isinstance(first, tuple):
        return [_read(series, dict)]
    if first is None or series.is_flag or series.kind not in (Kind.NUMBER, Kind.TEXT):
        return []
    spelled = read_periods([str(each) for each in series.distinct])
    by_value = (dict(zip(series.distinct, each, strict=True)) for each in spelled)
    readings = _on_the_sessions_clock(series) + [_read(series, each.get) for each in by_value]
    return readings or _numbered(series) + _weekdays(series)


def _on_the_sessions_clock(series: Series) -> list[Reading]:
    """Text that states its offset, as a value without a zone would show the same instant."""
    if series.kind is not Kind.TEXT or (zone := series.side.table.time_zone) == UTC_ZONE:
        return []
    try:
        instants = {each: datetime.fromisoformat(str(each)) for each in series.distinct}
        if not all(at.tzinfo for at in instants.values()):
            return []
        shown = {each: at.astimezone(zone_named(zone)) for each, at in instants.items()}
    except (ValueError, OverflowError):
        return []
    return [_read(series, lambda each: _parts_of_instant(shown[each]))]


def _read(series: Series, read: Callable[..., Parts | None]) -> Reading:
    by_value = {each: _completed(read(each)) for each in series.distinct}
    return [by_value.get(each) for each in series.values]


def _completed(parts: Parts | None) -> Parts | None:
    """A whole date has a quarter, a week and so on, however it was written."""
    if not parts or not {"year", "month", "day"} <= parts.keys():
        return parts
    try:
        week_year, week, weekday = date(parts["year"], parts["month"], parts["day"]).isocalendar()
    except ValueError:
        return None
    more = {"week_year": week_year, "week": week, "weekday": weekday}
    return (
        {"hour": 0, "minute": 0, "second": 0, "quarter": (parts["month"] + 2) // 3} | parts | more
    )


def _parts_of_instant(at: datetime) -> Parts:
    return {part: getattr(at, part) for part in _OF_A_DATE}


def _whole(series: Series) -> list[int]:
    """Empty unless all its values are small whole numbers."""
    found = [_as_whole(each) for each in series.distinct]
    return [] if None in found else [each for each in found if each is not None]


def _as_whole(value: Hashable) -> int | None:
    if isinstance(value, Decimal):
        return int(value) if 0 <= value < 10_000 and not value % 1 else None
    return int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,4}", value) else None


def _is_year(series: Series) -> bool:
    first = _as_whole(series.distinct[0]) if series.distinct else None
    return first in _NUMBERED["year"][0]


def _numbered(series: Series) -> list[Reading]:
    numbers, name = _whole(series), " ".join(series.name_words)
    fitting = {
        part: words
        for part, (allowed, words) in _NUMBERED.items()
        if numbers and all(each in allowed for each in numbers)
    }
    named = [part for part, words in fitting.items() if re.search(words, name)]
    if not named:
        sql = series.side.sql
        named = [part for part, words in fitting.items() if re.search(words, sql, re.IGNORECASE)]
        named = [] if named and series.is_measure else named
    return [_read(series, lambda x, part=part: {part: int(x)}) for part in named]


def _number_of_sunday(sql: str, dialect: Dialect) -> int | None:
    """None unless the query numbers the days of the week."""
    for name, sunday in (
        (r"dayofweek\b", dialect.dayofweek_of_sunday),
        (r"weekday(?=\s*\()", dialect.weekday_of_sunday),
    ):
        found = re.search(rf"\b{name}(?:\s*\([^()]*\)\s*([-+])\s*1\b)?", sql, re.I)
        if found and sunday is not None:
            return sunday + int(f"{found[1]}1" if found[1] else 0)
    # All others give Sunday 0 or 7.
    return 0 if re.search(r"\b(?:(?:iso)?dow|day_of_week)\b|%[wu]", sql, re.I) else None


def _weekdays(series: Series) -> list[Reading]:
    sunday = _number_of_sunday(series.side.sql, dialect_named(series.side.probe.dialect))
    numbers = [] if sunday is None else _whole(series)
    if sunday is None or not numbers or max(numbers) > 7 or series.is_measure:
        return []
    return [_read(series, lambda x: {"weekday": (int(x) - sunday - 1) % 7 + 1})]
