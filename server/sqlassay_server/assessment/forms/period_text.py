"""Reads a column of dates or periods as text, in English."""

import re
from collections.abc import Iterator, Sequence

# Such as {"year": 2024, "month": 3}. Weekdays count from Monday as 1.
Parts = dict[str, int]

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_MONTH_NAME = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DAY_NAME = "(?:mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs|r|ur)?(?:day)?"
_PIECES = {
    "Y": r"(?P<year>(?:1[89]|2[01])[0-9]{2})",
    "y": r"'?(?P<short_year>[0-9]{2})",
    "M": rf"(?P<month>0?[1-9]|1[0-2]|{_MONTH_NAME})",
    "m": r"(?P<month>0[1-9]|1[0-2])",
    "N": rf"(?P<month>{_MONTH_NAME})",
    "D": r"(?P<day>0?[1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?",
    "d": r"(?P<day>0[1-9]|[12][0-9]|3[01])",
    "Q": r"(?:q|qtr|quarter) ?(?P<quarter>[1-4])",
    "W": r"(?:w|wk|week) ?(?P<week>[0-5]?[0-9])",
    "w": r"(?P<week>[0-5][0-9])",
    "A": rf"(?:[0-7]\W+)?(?P<weekday>{_DAY_NAME})",
    "a": rf"(?:{_DAY_NAME},? )?",
    "H": r"(?P<hour>[01]?[0-9]|2[0-3])(?:(?::00){0,2} ?(?P<half>[ap]m)|(?::00){1,2}|h)",
    "T": r"(?:(?:[ t]|,? at |, )(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2}))?(?: ?(?P<half>[ap]m))?)?",
    " ": r"[-/., _]+",
    "~": r"[-/., _]*",
}
# Where a text fits several, as 03/04/2024 does, each is tried.
_LAYOUTS = "aY M DT|aM D YT|aD M YT|M D y|D M y|Ymd|Y M|Ym|M Y|N y|N|Y~Q|Q~Y|Q|Y~W|W Y|Y w|W|A|H"
_PATTERNS = [
    re.compile("".join(map(_PIECES.__getitem__, layout)), re.IGNORECASE)
    for layout in _LAYOUTS.split("|")
]


def read_periods(texts: Sequence[str]) -> Iterator[list[Parts]]:
    """The parts of each text, once for each layout that all of them have."""
    for pattern in _PATTERNS:
        if pattern.fullmatch(texts[0].strip()):
            found = [pattern.fullmatch(text.strip()) for text in texts]
            read = [_parts(each) for each in found if each]
            if len(read) == len(texts) and all(each.keys() == read[0].keys() for each in read):
                yield read


def _parts(found: re.Match[str]) -> Parts:
    texts = {name: text.lower() for name, text in found.groupdict().items() if text}
    half = texts.pop("half", "")
    parts = {name: _number(text) for name, text in texts.items()}
    if "short_year" in parts:
        parts["year"] = 2000 + parts.pop("short_year")
    if half:
        parts["hour"] = parts["hour"] % 12 + 12 * (half == "pm")
    return parts


def _number(text: str) -> int:
    if text.isdigit():
        return int(text)
    return (_MONTHS if text[:3] in _MONTHS else _WEEKDAYS).index(text[:3]) + 1
