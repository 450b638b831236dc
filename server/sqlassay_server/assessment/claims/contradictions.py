"""Finds the words of a reply that turn round the order of rows, or the direction of a change."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from sqlassay_server.assessment.claims.asides import SUPPOSES
from sqlassay_server.assessment.claims.facts import Facts, Labels, Numbers, Rows
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.measures import PERCENT
from sqlassay_server.assessment.claims.names import Mention, rows_named, stems_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.statements import CLAUSE_END, Passage, is_listed
from sqlassay_server.assessment.claims.support import Fault, Support
from sqlassay_server.assessment.wording import code

_EXTREME = re.compile(
    r"\b(?:(?P<high>highest|largest|biggest|greatest|busiest|longest|heaviest|peak(?:ed|s)?"
    r"|high point|(?<!at )most(?! of\b| recent| likely))|(?P<low>lowest|smallest|fewest|quietest"
    r"|shortest|cheapest|lightest|low point|(?<!at )least)|(?P<first>leads|led|leader|leading|tops"
    r"|topped|winner|wins|top(?![- ]+(?:[0-9]|two|three|four|five|ten))|dominat\w+|number one"
    r"|(?:ranks?|comes?|came|is) (?:in )?first)|(?P<last>(?:comes?|came|ranks?|is) (?:in )?last"
    r"|at the bottom)|(?P<either>best|worst|strongest|weakest|slowest|fastest))\b",
    re.I,
)
_QUALIFIED = re.compile(
    r"\b(?:second|third|fourth|fifth|next|2nd|3rd|among|after|behind|apart|aside|except|exclud\w+"
    r"|outside|other|rest|remaining|one of|not|never|no longer|near\w*|almost|close|if|would|until"
    r"|since|so far|half|tied?|also|first (?:\w+ )?(?:months|weeks)|of (?:the|these) (?:two"
    r"|three))\b|n't",
    re.I,
)
_OTHER_MEASURE = re.compile(
    r"\b(?:average|avg|per|rate|ratio|margin|growth|grow\w+|increase|jump|rise|gain|drop|fall"
    r"|decline|dip|change|swing|improve\w+|gap|consistent|stable|volatile|efficient|value)\b",
    re.I,
)
_COMPARES = re.compile(
    r"\b(?:(?P<more>(?:more|higher|larger|bigger|greater|longer|busier)\b[^,;]{0,50}\bthan|ahead of"
    r"|beats?|out(?:sold|sells|paced|paces|number\w+|earn\w+)|exceed(?:s|ed)|edge[sd] out|leads)"
    r"|(?P<less>(?:less|fewer|lower|smaller|shorter|cheaper)\b[^,;]{0,50}\bthan|behind|trail(?:s"
    r"|ed)))\b"
)
_MOVES = re.compile(
    r"\b(?:(?P<up>rose|risen|grew|grown|increased?|climbed|jumped|(?<!make )(?<!makes )(?<!made )"
    r"(?<!add )(?<!adds )up(?! to)|a rise)|(?P<down>fell|fallen|dropped|declined?|decreased?|shrank"
    r"|dipped|slipped|(?<!break )(?<!breaks )(?<!broken )down|a drop))\b"
)
_TURNS = re.compile(r"\b(?:not|no|never|but|while|then)\b|n['’]t|;")
_FROM_TO = re.compile(r"\b(?:from|between|since|compared|vs|versus|over)\b", re.I)
_TO_THE_NAME = re.compile(r" *(?:(?:in|on|for|at) +)?(?:the|Dr\.)?[ `'\"]*")
_BREAKS_OFF = re.compile(r"\b(?:not|no|and|but|while|which)\b|n['’]t|;")
# A value by which some rows may be the highest, and those that it is ranked among.
_Contest = tuple[float | None, list[float]]


def contradictions(support: Support) -> Iterator[Fault]:
    for passage in support.reading.passages[:60] if support.facts.numbers else ():
        if len(passage.text) < 600 and not SUPPOSES.search(passage.text):
            yield from _directions(support, passage)
            if not passage.sentence.headings:
                yield from _extremes(support, passage)
                yield from _comparisons(support, passage)


def _clause(support: Support, passage: Passage, place: int) -> tuple[int, int]:
    sentence, text = passage.sentence, support.reading.prose.text
    start, end = sentence.start, sentence.end
    for mark in CLAUSE_END.finditer(text, start, end):
        if mark.end() <= place:
            start = mark.end()
        elif mark[0] not in ":(—–":
            return start, mark.start()
    return start, end


def _columns_meant(support: Support, text: str, naming: str = "") -> Sequence[Numbers]:
    """Those that the words may be about: none if they name what the result does not have."""
    known = support.column_words.known | stems_of(support.given.asked[:500])
    if any(not (stems_of(word) or {word}) <= known for word in _OTHER_MEASURE.findall(text)):
        return ()
    # "The biggest customer, with 28 orders" need not have the most orders.
    naming = re.split(r"[(0-9]|\bwith\b", naming or text)[0]
    return support.column_words.named_in(naming) or support.facts.numbers[:8]


def _extremes(support: Support, passage: Passage) -> Iterator[Fault]:
    text, facts = support.reading.prose.text, support.facts
    for word in _EXTREME.finditer(text, passage.sentence.start, passage.sentence.end):
        start, end = _clause(support, passage, word.start())
        named = _subject(text, passage, start, end)
        rows, kind = rows_named(named), word.lastgroup or ""
        if not rows or _QUALIFIED.search(text, passage.sentence.start, end):
            continue
        columns = _columns_meant(support, text[start:end], text[word.start() : end])
        is_several = len(rows) > 1 and (len(named) > 1 or named[0].column.is_timed)
        if not columns or is_several or {"first": 0, "last": facts.size - 1}.get(kind) in rows:
            continue
        # "Card is the largest, at $900" is about the money, if that is what ranks the rows.
        quoted = [x for x in columns if any(x.has(each, rows) for each in passage.figures[:4])]
        ranking = [x for x in columns if x.present == sorted(x.present, reverse=True)]
        if len(passage.mentions) == 1 and quoted and quoted == ranking:
            columns = quoted
        ends = {"high": [max], "first": [max], "low": [min], "last": [min]}.get(kind, [max, min])
        contests = (x for c in columns for x in _contests(facts, c, named[0].column, rows))
        is_right = any(own == pick(all_, default=own) for own, all_ in contests for pick in ends)
        if not is_right and (ranked := columns[0].ranked):
            holder = code(facts.name_of(ranked[0 if ends[0] is max else -1]))
            why = f"but the {'highest' if ends[0] is max else 'lowest'} is {holder}"
            yield min(named[0].start, word.start()), max(named[-1].end, word.end()), why


def _subject(text: str, passage: Passage, start: int, end: int) -> Sequence[Mention]:
    """The names of the one thing that a clause is about, if there is one."""
    named = within(passage.mentions, start, end)
    for pair in pairwise(passage.mentions):
        is_peer = pair[0].column is pair[1].column and pair[0].rows != pair[1].rows
        if is_peer and set(pair) & set(named) and is_listed(text, pair):
            # Of "web and app are the largest", only one can be the very largest.
            return ()
    return named


def _contests(facts: Facts, column: Numbers, names: Labels, rows: Rows) -> Iterator[_Contest]:
    yield from ((column.values[row], column.present) for row in islice(rows, 100))
    if len(rows) > 1:
        totals = [column.total_of(frozenset(each)) for each in (rows, *names.rows.values())]
        for values in ([x for x, _ in totals], [x / (size or 1) for x, size in totals]):
            yield values[0], values
    for labels in facts.labels[:4] if len(rows) == 1 else ():
        # Among the rows that share its name, or all that have one.
        peers = labels.rows.get(labels.cells[min(rows)], [])
        peers = peers if len(peers) > 1 else [x for each in labels.rows.values() for x in each]
        yield column.values[min(rows)], [x for at in peers if (x := column.values[at]) is not None]


def _comparisons(support: Support, passage: Passage) -> Iterator[Fault]:
    """Of the sentence's first name with its second."""
    if len(passage.mentions) < 2:
        return
    one, other = passage.mentions[:2]
    gap = re.sub(r"\([^()]*\)", "", support.reading.prose.text[one.end : other.start])
    start = one.start
    if re.match(r" *(?:\w+ )?than\b", gap):
        # "Patients wait longer at A than at B."
        start = _clause(support, passage, one.start)[0]
        gap = support.reading.prose.text[start : one.start] + gap
    word = _COMPARES.search(gap)
    if not word or one.column is not other.column or one.rows & other.rows:
        return
    if not _TO_THE_NAME.fullmatch(gap[word.end() :]) or _BREAKS_OFF.search(gap):
        return
    sign = 1 if word["more"] else -1
    # Where less is better, the row that is ahead has the lower figure.
    is_in_order = sign * (min(other.rows) - min(one.rows)) > 0 and not one.column.is_timed
    if is_in_order and "than" not in word[0] and "desc" not in support.facts.sql.lower():
        return
    columns = _columns_meant(support, passage.text, gap)
    if columns and all(sign * _lead(each, one.rows, other.rows) < 0 for each in columns):
        yield start, other.end, "but the result has them the other way round"


def _lead(column: Numbers, one: Rows, other: Rows) -> float:
    return column.total_of(one)[0] - column.total_of(other)[0]


def _directions(support: Support, passage: Passage) -> Iterator[Fault]:
    """A rise that is called a fall, or the reverse."""
    text = support.reading.prose.text
    for figure in passage.figures[:8]:
        is_plus = text[figure.start - 1 : figure.start] == "+"
        if is_plus or figure.is_negative:
            changes = _quoted_changes(support, passage, [figure])
            yield from _against(changes, is_plus, figure.start - is_plus, figure.end)
    words = list(_MOVES.finditer(text, passage.sentence.start, passage.sentence.end))
    if len({word.lastgroup for word in words}) == 1 and not _TURNS.search(passage.text):
        changes = _quoted_changes(support, passage, passage.figures[:8])
        changes = changes or _changes_between_periods(support, passage)
        yield from _against(changes, bool(words[0]["up"]), *words[0].span())


def _against(changes: list[float], is_up: bool, start: int, end: int) -> Iterator[Fault]:
    if changes and all(change < 0 if is_up else change > 0 for change in changes):
        yield start, end, f"but the result shows a {'fall' if is_up else 'rise'}"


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
    columns = _columns_meant(support, _MOVES.sub("", passage.text))
    return [_lead(column, last, first) for column in columns]
