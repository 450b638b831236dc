"""Finds a name, a date or a yes that a reply gives in place of the result's own."""

import re
from collections.abc import Iterator
from itertools import islice

from sqlassay_server.assessment.claims.asides import EXPLAINS, SUPPOSES
from sqlassay_server.assessment.claims.dates import Period, agree, find_periods
from sqlassay_server.assessment.claims.facts import Labels, Rows
from sqlassay_server.assessment.claims.names import Mention, stems_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.statements import CLAUSE_END, Passage
from sqlassay_server.assessment.claims.support import Fault, Support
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
        rf"(?:^|, (?=[A-Z])) *(?:The )?{_NAME}(?:\w+ )?(?:\([^()]{{0,40}}\) *)?"
        r"(?:[.!]? *$|, with\b|(?:is|was|has|had|leads|led|tops|comes|came)\b|\w+ (?:in )?(?:the\b"
        r"|[$€£0-9]))"
    ),
]
_NO_NAMES = stems_of(
    """query sql result results answer below above following follows here done sure ok okay note
    empty null none unknown nobody nothing tie tied correct ready available unavailable based
    data table rest others average overall sum subtotal grand remaining combined top one
    missing blank unspecified unassigned everything everyone clear close runner up second place"""
)
_PROPER_NAME = re.compile(r"\b[A-Z][\w&-]{2,30}(?: [A-Z][\w&-]{0,30}){0,4}")
_TO_ITS_FIGURE = re.compile(r"[ ,:|(–—-]*(?:(?:with|at|on|has|had) +)?(?:about |~)?")
_IN_A_LIST = re.compile(r"(?: *\([^()]*\))? *(?:,|,? +and) +")
_MOST_LABELS = 100
NONE_OF = re.compile(
    r" *(?:(?:there (?:are|were|is|was)|[a-z]+ (?:ha[sdve]+|found)) +)?"
    r"(?P<no>no|none of the|none)(?P<noun> +[a-z]+|(?<=none)(?= *(?:[.!]|$)))",
    re.I,
)
_SINGLES_OUT = re.compile(
    r"\b(?:most|least|top|best|worst|[a-z]{3,20}est|leads|led|first|answer|winner|that['’]s)\b"
    r"|[0-9]",
    re.I,
)
_WINS = re.compile(r"\b(?:most|least|top|best|worst|[a-z]{3,20}est|leads|leader|winner|answer)\b")
_IS_A_CODE = re.compile(r"[A-Z0-9_.-]{1,5}|.{0,2}")


def strangers(support: Support) -> Iterator[Fault]:
    facts = support.facts
    if not support.reading.is_whole:
        return
    passages = [x for x in support.reading.passages[:100] if not SUPPOSES.search(x.text[:600])]
    yield from _dates(support, passages)
    if facts.size == 1:
        yield from _yes_or_no(support)
        yield from _none(support)
        yield from _other_answer(support, passages)
    elif facts.size:
        yield from _stand_ins(support, passages)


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
    is_of_it = found and (not found["noun"] or stems_of(found["noun"]) & support.given.stems)
    if found and is_of_it and not support.statements:
        start, why = passages[0].sentence.start, f"but the result is {facts.numbers[0].total:,.10g}"
        yield start + found.start("no"), start + found.end("noun"), why


def _other_answer(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """In place of the one row's name."""
    columns = [c for c in support.facts.labels if c.is_text and c.cells[0] and not c.is_timed]
    is_mentioned = any(each.column in columns for each in support.reading.mentions)
    label, text = " ".join(column.cells[0] for column in columns[:2]), support.reading.prose.text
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
            is_about_it = len(passage.text) < len(name) + 24
            is_about_it |= bool(_SINGLES_OUT.search(passage.text))
            start, end = (passage.sentence.start + at for at in found.span("name"))
            if is_mentioned:
                # The right name in passing does not excuse another as the winner.
                clause = CLAUSE_END.split(passage.text[: found.start("name")])[-1]
                is_new = name.istitle() and not within(passage.mentions, start, end)
                # Nor as the first of whom the question's own word is said.
                won = _WINS.search(text, 0, passages[0].sentence.end)
                if won and won[0] in support.given.asked and end <= won.start():
                    clause += "" if CLAUSE_END.search(text, end, won.start()) else f" {won[0]}"
                is_about_it = is_new and bool(_WINS.search(clause))
            if is_alike and is_about_it and _is_strange(support, name, label):
                yield start, end, f"but the result is {code(label)}"
                return


def _is_strange(support: Support, name: str, label: str) -> bool:
    stems = stems_of(name)
    is_alike = any(x[:4] == y[:4] for x in stems for y in stems_of(label))
    return not (is_alike or stems & _NO_NAMES or stems <= support.given.stems)


def _stand_ins(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """A name that has the place of a row which the reply leaves out."""
    text, mentions = support.reading.prose.text, support.reading.mentions
    column = next((x.column for x in mentions if x.column.is_text and not x.column.is_timed), None)
    if not column or len(column.rows) > _MOST_LABELS:
        return
    peers = [each for each in mentions if each.column is column]
    shown = {row for each in peers if each.is_whole for row in each.rows}
    missing = support.facts.everything - shown
    for passage in (each for each in passages if missing and len(each.text) < 600):
        for found in _PROPER_NAME.finditer(text, passage.sentence.start, passage.sentence.end):
            near = within(mentions, passage.sentence.start, found.end())
            if any(each.is_whole and each.end > found.start() for each in near):
                continue
            rows = _rows_replaced(support, passage, found, peers, missing)
            labels = [column.cells[row] for row in sorted(rows)[:20]]
            if labels and all(x and _is_another(support, found[0], x) for x in labels):
                yield *found.span(), "which is not in the result"


def _rows_replaced(
    support: Support, passage: Passage, name: re.Match[str], peers: list[Mention], missing: Rows
) -> Rows:
    """The row whose figure follows a name, or any, if it is in a list of the rows' names."""
    text, (start, end), sentence = name.string, name.span(), passage.sentence
    figure = next(iter(within(passage.figures, end, sentence.end)), None)
    is_first = not text[sentence.start : start].strip(" |0123456789.")
    if figure and _TO_ITS_FIGURE.fullmatch(text[end : figure.start]):
        rows = {row for x in support.facts.numbers for row in islice(x.rows_with(figure), 9)}
        is_opening = is_first and not sentence.is_item and " " not in name[0]
        return missing & rows if not is_opening and len(rows) < 3 else frozenset()
    gaps = (text[x.end : start] if x.end <= start else text[end : x.start] for x in peers[:40])
    is_listed = not is_first and any(_IN_A_LIST.fullmatch(gap[:60]) for gap in gaps)
    is_an_item = sentence.is_item and is_first and not text[end : sentence.end].strip(" |")
    is_amid = is_an_item and any(x.sentence.is_item and x.mentions for x in [passage.earlier] if x)
    return missing if is_listed or is_amid else frozenset()


def _is_another(support: Support, name: str, label: str) -> bool:
    """Not a short form of the label, and not what a code stands for."""
    letters = iter(name.lower())
    is_spelled_out = all(each in letters for each in label.lower() if each.isalnum())
    if _IS_A_CODE.fullmatch(label) or is_spelled_out or name.isupper():
        return False
    words, size = name.split(), len(label.split())
    if not label.islower() and size > 1 and len(words) in (1, size):
        # "Ana Berg" is not "Ana Costa", but a lone word may be a heading or a nickname.
        return len(words) > 1 and any(_is_strange(support, word, label) for word in words)
    return _is_strange(support, name, label)


def _dates(support: Support, passages: list[Passage]) -> Iterator[Fault]:
    """A date that is given to a row whose own date the reply does not have."""
    facts, prose = support.facts, support.reading.prose
    columns = [column for column in facts.labels if prose.periods and column.is_timed]
    if not columns:
        return
    given = support.given.prose.periods[:40] + find_periods(facts.sql[:2000])[:10]
    for passage in passages:
        periods = within(prose.periods, passage.sentence.start, passage.sentence.end)[:4]
        names = [each for each in passage.mentions if each.column not in columns]
        rows = facts.everything if facts.size == 1 else names[0].rows if len(names) == 1 else ()
        if len(rows) != 1 or not periods or EXPLAINS.search(passage.text[:600]):
            continue
        (row,) = rows
        others = prose.periods[:40] if facts.size == 1 else periods
        new = [each for each in others if not _is_among(each, given)]
        # A year and a month in two columns are one date, but a first and a last day are two.
        due = sum("day" in column.periods[0][0] for column in columns if column.periods)
        if sum(bool(_is_its_date(each, columns, row)) for each in new) >= max(due, 1):
            continue
        for period in periods:
            if period in new and _is_its_date(period, columns, row) is False:
                dates = " ".join(str(x.cells[row]).removesuffix(".0") for x in columns[:2])
                yield period.start, period.end, f"but the result has {code(dates)}"
                break


def _is_its_date(period: Period, columns: list[Labels], row: int) -> bool | None:
    """None if they cannot be compared, as a weekday and a year."""
    own = [parts for column in columns for parts, rows in column.periods if row in rows]
    pairs = [(x, y) for x in period.readings for y in own if x.keys() & y.keys() - {"hour"}]
    return any(agree(x, y) for x, y in pairs) if pairs else None


def _is_among(period: Period, given: list[Period]) -> bool:
    return any(
        x.items() <= y.items() for x in period.readings for each in given for y in each.readings
    )
