"""Finds a rise that a reply calls a fall, or the reverse."""

import re
from collections.abc import Iterator
from itertools import islice

from sqlassay_server.assessment.claims.asides import SUPPOSES
from sqlassay_server.assessment.claims.contradictions import columns_meant, lead
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.measures import PERCENT
from sqlassay_server.assessment.claims.names import rows_named
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.records import Fault
from sqlassay_server.assessment.claims.statements import Passage
from sqlassay_server.assessment.claims.support import Support

_MOVES = re.compile(
    r"\b(?:(?P<up>rose|risen|grew|grown|increased?|climbed|jumped|(?<!make )(?<!makes )(?<!made )"
    r"(?<!add )(?<!adds )up(?! to)|a rise)|(?P<down>fell|fallen|dropped|declined?|decreased?|shrank"
    r"|dipped|slipped|(?<!break )(?<!breaks )(?<!broken )down|a drop))\b"
)
_STEP = re.compile(r"(?: \w+ly)? from [^;()]{1,40} to +(?:about |roughly )?")
_FROM_TO = re.compile(r"\b(?:from|between|since|compared|vs|versus|over)\b", re.I)


def wrong_directions(support: Support) -> Iterator[Fault]:
    facts, text = support.facts, support.reading.prose.text
    if facts.lacks_rows or facts.lacks_columns:
        return
    for passage in (each for each in support.reading.passages[:60] if len(each.text) <= 600):
        for figure in passage.figures[:8]:
            is_plus = text[figure.start - 1 : figure.start] == "+"
            if is_plus or figure.is_negative:
                changes = _quoted_changes(support, passage, [figure])
                yield from _against(changes, is_plus, figure.start - is_plus, figure.end)
        words = list(_MOVES.finditer(text, passage.sentence.start, passage.sentence.end))
        if len({word.lastgroup for word in words}) != 1 or SUPPOSES.search(passage.text):
            continue
        if not re.search(r"\b(?:not|no|never|but|while|then)\b|n['’]t|;", passage.text):
            changes = _quoted_changes(support, passage, passage.figures[:8])
            changes = changes or _changes_between_periods(support, passage)
            changes = _step_after(words[0], passage) or changes
            yield from _against(changes, bool(words[0]["up"]), *words[0].span())


def _against(changes: list[float], is_up: bool, start: int, end: int) -> Iterator[Fault]:
    if changes and all(change < 0 if is_up else change > 0 for change in changes):
        yield start, end, f"but the result shows a {'fall' if is_up else 'rise'}"


def _step_after(word: re.Match[str], passage: Passage) -> list[float]:
    """That of "rose from $20 to $30". Small bare numbers may be ranks, which rise as they fall."""
    ends = within(passage.figures, word.end(), passage.sentence.end)[:2]
    if len(ends) < 2 or ends[0].unit != ends[1].unit or any(x.is_negative for x in ends):
        return []
    is_step = _STEP.fullmatch(word.string[word.end() : ends[1].start])
    return [ends[1].value - ends[0].value] if is_step and (ends[0].unit or ends[0].value > 20) else []


def _quoted_changes(support: Support, passage: Passage, figures: list[Figure]) -> list[float]:
    """Those that the figures state: a cell of a column of changes, or the step to a period."""
    facts, rows = support.facts, rows_named(passage.mentions[:8])
    is_signed = not re.search(r"\babs\b", facts.sql, re.I)
    changes = [
        column.values[row] or 0
        for column in facts.numbers
        if column.is_change and is_signed
        for figure in figures
        for row in islice(column.rows_with(figure, rows or None), 2)
    ]
    timed = next((each for each in facts.labels if each.is_timed), None)
    if changes or not timed or not 0 < len(rows) <= 2 or len(timed.rows) != facts.size:
        return changes
    places = [place for place, row in enumerate(timed.in_time) if row in rows]
    # With one period named, the change may be the one that follows it: "down 3% from May".
    if not any(places) or (len(places) == 1 and _FROM_TO.search(passage.text)):
        return []
    earlier, later = (timed.in_time[place] for place in [places[0] - 1, *places][-2:])
    for column in facts.numbers[:8]:
        old, new = column.values[earlier] or 0, column.values[later] or 0
        for figure in (each for each in figures if old and new and not column.has(each, rows)):
            is_growth = figure.unit == PERCENT and figure.fits(100 * (new / old - 1))
            changes += [new - old] if is_growth or column.states(figure, -abs(new - old)) else []
    return changes


def _changes_between_periods(support: Support, passage: Passage) -> list[float]:
    facts, named = support.facts, passage.mentions
    timed = next((each for each in facts.labels if each.is_timed), None)
    if not timed or not all(each.column.is_timed for each in named):
        return []
    if len(named) == 2 and not named[0].rows & named[1].rows:
        # "It fell in May and in June" compares neither with the other.
        is_compared = _FROM_TO.search(passage.text) and len(named[0].rows) == len(named[1].rows)
        periods = [each.rows for each in named if is_compared]
    else:
        periods = [frozenset({row}) for row in range(2) if facts.size == len(timed.periods) == 2]
    places = {row: place for place, row in enumerate(timed.in_time)} if periods else {}
    if not places:
        return []
    first, last = sorted(periods, key=lambda rows: places.get(min(rows), 0))
    columns = columns_meant(support, _MOVES.sub("", passage.text))
    return [lead(column, last, first) for column in columns]
