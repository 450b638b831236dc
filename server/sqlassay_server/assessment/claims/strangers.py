"""Finds a name, a date or a yes that a reply gives in place of the result's own."""

import re
from collections.abc import Iterator

from sqlassay_server.assessment.claims.asides import EXPLAINS, SUPPOSES
from sqlassay_server.assessment.claims.dates import Period, agree, find_periods
from sqlassay_server.assessment.claims.facts import Labels
from sqlassay_server.assessment.claims.names import stems_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.records import Fault
from sqlassay_server.assessment.claims.statements import Passage, is_listed
from sqlassay_server.assessment.claims.support import Support
from sqlassay_server.assessment.wording import code

YES_OR_NO = re.compile(r"\W*(?P<word>(?P<yes>yes|yep)|no|nope)\b(?= *(?:[,.!:;—–-]|$))", re.I)
_WORD = r"[^\W\d_][\w&'’-]{0,30}"
_PROPER = r"(?:Dr\. )?[A-Z][\w&'’-]{0,30}(?: [A-Z0-9][\w&'’-]{0,30}){0,4}"
_NAME = rf"[ `'\"“]*(?P<name>{_PROPER}|{_WORD})[ `'\"”]*"
_ANSWERS = [
    re.compile(
        rf"(?:\b(?:is|was|be|(?:is|was|are|were) in)|['’]s|:) +(?:the )?{_NAME}(?:[.!,(—–]|$"
        r"|(?:with|at)\b)"
    ),
    re.compile(
        rf"^ *(?:The )?{_NAME}(?:\w+ )?(?:\([^()]{{0,40}}\) *)?"
        r"(?:[.!]? *$|, with\b|(?:is|was|has|had|leads|led|tops|comes|came)\b|\w+ (?:in )?(?:the\b"
        r"|[$€£0-9]))"
    ),
]
_NO_NAMES = stems_of(
    """query sql result results answer below above following follows here done sure ok okay note
    empty null none unknown nobody nothing tie tied correct ready available unavailable based
    data table rest others average overall sum subtotal grand remaining combined top one
    missing blank unspecified unassigned everything everyone clear close"""
)
_HEAD = re.compile(rf"[ |]*(?:[0-9]+[ .|]+)?(?P<name>{_WORD}(?: {_WORD}){{0,4}})")
_LAST_LISTED = re.compile(rf"[ ,]+and +(?P<name>{_PROPER}) *(?:[.!]|$)")
NONE_OF = re.compile(
    r" *(?:(?:there (?:are|were|is|was)|[a-z]+ (?:ha[sdve]+|found)) +)?"
    r"(?P<no>no|none of the) +(?P<noun>[a-z]+)",
    re.I,
)
SINGLES_OUT = re.compile(
    r"\b(?:most|least|top|best|worst|[a-z]{3,20}est|leads|led|first|answer|winner|that['’]s)\b"
    r"|[0-9]",
    re.I,
)
_IS_A_CODE = re.compile(r"[A-Z0-9_.-]{1,5}|.{0,2}")


def strangers(support: Support) -> Iterator[Fault]:
    facts = support.facts
    if facts.lacks_rows or facts.lacks_columns or not support.reading.is_whole:
        return
    passages = [
        each for each in support.reading.passages[:100] if not SUPPOSES.search(each.text[:600])
    ]
    yield from _dates(support, passages)
    if facts.size == 1:
        yield from _yes_or_no(support)
        yield from _none(support)
        yield from _other_answer(support, passages)
    elif facts.size:
        yield from _other_items(support, passages)
        yield from _other_listed(support, passages)


def _yes_or_no(support: Support) -> Iterator[Fault]:
    facts, said = support.facts, YES_OR_NO.match(support.reading.prose.text[:200])
    if said and len(facts.flags) == 1 and not facts.numbers and not facts.labels:
        (value,) = facts.flags[0]
        if value is not None and value != bool(said["yes"]):
            yield *said.span("word"), f"but the result is {str(value).lower()}"


def _none(support: Support) -> Iterator[Fault]:
    """As in "There are no late orders", when their count is not 0."""
    facts, passages = support.facts, support.reading.passages
    if len(facts.numbers) != 1 or facts.labels or not facts.numbers[0].total or not passages:
        return
    found = NONE_OF.match(passages[0].text)
    if found and not support.statements and stems_of(found["noun"]) & support.given.stems:
        start = passages[0].sentence.start
        why = f"but the result is {facts.numbers[0].total:,.10g}"
        yield start + found.start("no"), start + found.end("noun"), why


def _other_listed(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """The last of "A, B and C", where the result has A and B but another in place of C."""
    text, mentions = support.reading.prose.text, support.reading.mentions
    for passage in passages:
        named = passage.mentions[-2:]
        if len(named) < 2 or not is_listed(text, named) or not named[1].column.is_text:
            continue
        shown = {row for each in mentions if each.column is named[1].column for row in each.rows}
        missing = [named[1].column.cells[row] for row in support.facts.everything - shown][:20]
        found = _LAST_LISTED.match(text, named[1].end, passage.sentence.end)
        if not found or not missing or any(not x or _IS_A_CODE.fullmatch(x) for x in missing):
            continue
        if _is_strange(support, found["name"], " ".join(missing)):
            yield *found.span("name"), "which is not in the result"


def _other_answer(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """In place of the one row's name."""
    columns = [c for c in support.facts.labels if c.is_text and c.cells[0] and not c.is_timed]
    if not columns or any(each.column in columns for each in support.reading.mentions):
        return
    label = " ".join(column.cells[0] for column in columns[:2])
    if not support.reading.prose.is_english or not any(map(str.isalpha, label)):
        return
    for passage in passages[:3]:
        if EXPLAINS.search(passage.text[:600]):
            continue
        for found in (x for pattern in _ANSWERS for x in pattern.finditer(passage.text[:600])):
            name = found["name"]
            # A code may be spelled out, and a name with capitals would be written with them.
            is_alike = bool(_IS_A_CODE.fullmatch(label)) == bool(_IS_A_CODE.fullmatch(name))
            is_alike &= label.islower() or not name.islower()
            is_about_it = len(passage.text) < len(name) + 24 or SINGLES_OUT.search(passage.text)
            if found.re is _ANSWERS[0] and not name.islower():
                is_about_it = True
            if is_alike and is_about_it and _is_strange(support, name, label):
                start = passage.sentence.start
                yield (
                    start + found.start("name"),
                    start + found.end("name"),
                    f"but the result is {code(label)}",
                )
                return


def _is_strange(support: Support, name: str, label: str) -> bool:
    stems = stems_of(name)
    if (
        not stems
        or stems & _NO_NAMES
        or any(x[:4] == y[:4] for x in stems for y in stems_of(label))
    ):
        return False
    return not stems <= support.given.stems


def _other_items(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """A line of a list or table that has the place of a row which the reply leaves out."""
    items = [each for each in passages if each.sentence.is_item]
    named = [each for each in items if each.mentions]
    if len(named) < 2 or len(items) - len(named) > len(named) / 2:
        return
    column = named[0].mentions[0].column
    shown = {row for each in support.reading.mentions if each.column is column for row in each.rows}
    missing = [row for row in range(min(len(named) + 1, support.facts.size)) if row not in shown]
    labels = [column.cells[row] for row in missing]
    if not column.is_text or not labels or any(not x or _IS_A_CODE.fullmatch(x) for x in labels):
        return
    listed = {id(each) for each in named}
    for item, following in zip(items, [*items[1:], None], strict=True):
        is_amid = id(item.earlier) in listed or (
            following and following.earlier is item and following.mentions
        )
        head = _HEAD.match(item.text) if is_amid and not item.mentions else None
        is_alike = bool(item.figures) == bool(named[0].figures)
        if head and is_alike and _is_strange(support, head["name"], " ".join(labels)):
            start = item.sentence.start
            yield start + head.start("name"), start + head.end("name"), "which is not in the result"


def _dates(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """A date that is given to a row whose own date the reply does not have."""
    facts, prose = support.facts, support.reading.prose
    columns = [column for column in facts.labels if prose.periods and column.is_timed]
    for passage in passages if columns else ():
        periods = within(prose.periods, passage.sentence.start, passage.sentence.end)[:4]
        names = [each for each in passage.mentions if each.column not in columns]
        rows = facts.everything if facts.size == 1 else names[0].rows if len(names) == 1 else ()
        if len(rows) != 1 or not periods or EXPLAINS.search(passage.text[:600]):
            continue
        (row,) = rows
        others = prose.periods[:40] if facts.size == 1 else periods
        new = [each for each in others if not _is_given(support, each)]
        if any(_is_its_date(each, columns, row) for each in new):
            continue
        for period in periods:
            if period in new and _is_its_date(period, columns, row) is False:
                dates = " ".join(
                    str(column.cells[row]).removesuffix(".0") for column in columns[:2]
                )
                yield period.start, period.end, f"but the result has {code(dates)}"
                break


def _is_its_date(period: Period, columns: list[Labels], row: int) -> bool | None:
    """None if they cannot be compared, as a weekday and a year."""
    own = [parts for column in columns for parts, rows in column.periods if row in rows]
    if all(len(parts) <= 2 for parts in own):
        own = [{name: value for parts in own for name, value in parts.items()}]
    pairs = [(x, y) for x in period.readings for y in own if x.keys() & y.keys() - {"hour"}]
    return any(agree(x, y) for x, y in pairs) if pairs else None


def _is_given(support: Support, period: Period) -> bool:
    given = support.given.prose.periods[:40] + find_periods(support.facts.sql[:2000], 10)
    return any(
        x.items() <= y.items() for x in period.readings for each in given for y in each.readings
    )
