"""Finds the dates and periods in a text. Months and weekdays are read in English."""

import re
from datetime import date, datetime
from typing import NamedTuple

from sqlassay_server.assessment.forms.period_text import Parts, read_periods

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_YEAR = r"(?:19|20)[0-9]{2}(?![0-9]|[.,][0-9])"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])(?:st|nd|rd|th)?\b(?![.,][0-9]|%)"
_ORDINALS = ("first", "second", "third", "fourth")
_DATE = re.compile(
    r"(?<![\w$€£.,#])(?=[0-9A-Zfstw])(?:"
    rf"{_YEAR}[-/][01]?[0-9](?:[-/][0-3]?[0-9](?:T(?=[0-9]))?)?(?![0-9])"
    rf"|[0-3]?[0-9][-/.][0-3]?[0-9][-/.]{_YEAR}|[01]?[0-9]/{_YEAR}"
    rf"|{_DAY}(?: ?[-–] ?{_DAY})?(?: of)? {_MONTH}(?:,? {_YEAR})?"
    rf"|{_MONTH}(?:\.? {_DAY}(?:[-–]{_DAY})?(?:,? {_YEAR})?|\.?(?:,| of)? {_YEAR}| ['’][0-9]{{2}})?"
    rf"|(?:{_YEAR}[- ]?)?Q[1-4]\b(?:(?: of)? {_YEAR})?"
    rf"|(?:{'|'.join(_ORDINALS)}) quarter\b(?:(?: of)? {_YEAR})?"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?\b|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b"
    r"|(?P<clock>[0-2]?[0-9](?:(?::[0-5][0-9]){1,2}(?:\.[0-9]{1,9})?(?: ?[apAP]\.?[mM]\b)?"
    r"| ?[apAP]\.?[mM]\b))"
    r"|[Ww]eek [0-5]?[0-9]\b"
    rf"|(?P<year>{_YEAR})(?![\w%]))"
)
# "There were 2019 orders" has no year.
_BEFORE_A_FIGURE = re.compile(
    r"\b(?:are|were|have|had|has|found|count|counted|(?<!ed )with|about|around) +$"
)
_OTHER_DAYS = re.compile(r"(?<=[0-9a-z]) ?[-–] ?[0-9]+(?:st|nd|rd|th)?(?= |,|$)")


class Period(NamedTuple):
    start: int
    end: int
    # 03/04/2024 has two.
    readings: tuple[Parts, ...]


def find_periods(text: str) -> list[Period]:
    return [
        Period(*x.span(), _readings(x))
        for x in _DATE.finditer(text)
        if not (x["year"] and _BEFORE_A_FIGURE.search(text, max(0, x.start() - 10), x.start()))
    ]


def _readings(found: re.Match[str]) -> tuple[Parts, ...]:
    if found["year"]:
        return ({"year": int(found[0])},)
    text = found[0].replace(" of ", " ").replace("’", "'").removesuffix("T")
    if found["clock"]:
        text = re.sub(r"(?::[0-9.]+)+", ":00", text).replace(".", "")
    elif re.search(_MONTH, text):
        text = _OTHER_DAYS.sub("", text)
    for number, ordinal in enumerate(_ORDINALS, 1):
        text = text.replace(f"{ordinal} quarter", f"Q{number}")
    text = text.replace("days", "day")
    if re.fullmatch(rf"{_MONTH}\.? {_DAY}|{_DAY} {_MONTH}", text):
        # Any leap year lets the day and the month be read.
        dated = [each for (each,) in read_periods([f"{text} 2000"])][:1]
        return tuple({"month": each["month"], "day": each["day"]} for each in dated)
    # Only a column of them can show that 2024-03 is a week.
    is_a_week = "eek" in text
    return tuple(each for (each,) in read_periods([text]) if ("week" in each) == is_a_week)


def parts_of(moment: date) -> Parts:
    parts = {"year": moment.year, "month": moment.month, "day": moment.day}
    if isinstance(moment, datetime):
        parts["hour"] = moment.hour
    return parts | {"quarter": (moment.month + 2) // 3, "weekday": moment.isoweekday()}


def agree(one: Parts, other: Parts) -> bool:
    """Whether they have a part in common, and differ in none."""
    shared = one.keys() & other.keys()
    return bool(shared) and all(one[name] == other[name] for name in shared)
