"""Finds what a reply calls the rows that a result knows only by a code."""

import re
from functools import cache
from importlib.resources import files

from sqlassay_server.assessment.claims.facts import Facts, Labels

_FEW_CODES = 12
_CODE = re.compile("[A-Z]{1,5}")
_NAME = r"(?<![\w-])([A-Z][a-z]+ [A-Z][a-z]+|[A-Za-z]+(?:-[A-Za-z]+){1,2}|[A-Za-z][a-z]{2,20})"
# With a capital, or beside a figure.
_MAY_BE_A_ROW = re.compile(
    rf"{_NAME}(?: (?:ha[sd]|with|at|is|on))?[ :|(–—]{{1,9}}[$€£]?[0-9]"
    rf"|[0-9]%? (?:are|were) {_NAME}\b|(?=[A-Z]){_NAME}\b"
)
_NO_NAME = re.compile(
    r"a(?:bout|nd|re|ll|round|verag\w+)|but|for|from|ha[sdve]+|th\w+|total\w*|top|other|over(?:all)?"
    r"|under|just|w(?:as|ere|ith)|\w+(?:ly|est)"
)
Aliases = dict[str, list[str]]


def spelled_out(column: Labels, text: str, facts: Facts) -> Aliases:
    """The names of each code: a country's, or the one name in the text that has its letters."""
    codes = list(column.rows) if len(column.rows) <= _FEW_CODES else []
    if not all(map(_CODE.fullmatch, codes)) or _countries().keys() >= set(codes):
        return _countries()
    measures = " ".join([column.name, *(each.name for each in facts.numbers)]).lower()
    said = {"".join(each).lower() for each in _MAY_BE_A_ROW.findall(text[:2000])}
    names = {x for x in said if x not in measures and not _NO_NAME.fullmatch(x)}
    fits = {x: {name for name in names if re.match(".*".join(x.lower()), name)} for x in codes}
    # "Delivery" has the letters of DI too, but it is all that DL can be.
    sure = [its for its in fits.values() if len(its) == 1]
    fits = {x: its if its in sure else its.difference(*sure) for x, its in fits.items()}
    found = {x: min(its) for x, its in fits.items() if len(its) == 1}
    # A few words fit by chance, and more easily a single letter.
    due = len(codes) / (2 if min(map(len, codes)) > 1 else 1)
    is_sure = len(set(found.values())) >= max(2, len(found), due)
    return _countries() | {code: [name] for code, name in found.items() if is_sure}


@cache
def _countries() -> Aliases:
    lines = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text("utf-8").splitlines()
    names = dict(line.split("\t") for line in lines if not line.startswith("#"))
    names |= {"GB": "UK/United Kingdom/Britain", "US": "USA/U.S./United States"}
    return {code: its.partition("(")[0].casefold().split("/") for code, its in names.items()}
