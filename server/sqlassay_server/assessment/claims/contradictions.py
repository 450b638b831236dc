"""Finds the words of a reply that put a result's rows in the wrong order or direction."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sqlassay_server.assessment.claims.facts import Numbers, Rows
from sqlassay_server.assessment.claims.names import Mention, rows_named, stems_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.statements import CLAUSE_END, Passage, is_listed
from sqlassay_server.assessment.claims.support import SUPPOSES, Basis, Support
from sqlassay_server.assessment.wording import code

# Where it is, and why it is wrong.
Fault = tuple[int, int, str]

_EXTREME = re.compile(
    r"\b(?:(?P<high>highest|largest|biggest|greatest|busiest|longest|heaviest|peak(?:ed|s)?"
    r"|(?<!at )most(?! of| recent| likely))|(?P<low>lowest|smallest|fewest|quietest|shortest"
    r"|cheapest|lightest|(?<!at )least)|(?P<first>leads|led|leader|leading|tops|topped|winner|wins"
    r"|top(?![- ]+(?:[0-9]|two|three|four|five|ten))|dominat\w+|number one|(?:ranks?|comes?|came|is)"
    r" (?:in )?first)|(?P<last>(?:comes?|came|ranks?|is) (?:in )?last|at the bottom)"
    r"|(?P<either>best|worst|strongest|weakest|slowest|fastest))\b",
    re.I,
)
_QUALIFIED = re.compile(
    r"\b(?:second|third|fourth|fifth|next|2nd|3rd|among|after|behind|apart|aside|except|exclud\w+"
    r"|outside|other|rest|remaining|one of|not|never|no longer|near\w*|almost|close|if|would|until"
    r"|since|so far|half|tied?|also|first (?:\w+ )?(?:months|weeks)|of (?:the|these) (?:two|three))\b|n't",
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
    r"|(?P<less>(?:less|fewer|lower|smaller|shorter|cheaper)\b[^,;]{0,50}\bthan|behind|trail(?:s|ed)))\b"
)
_MOVES = re.compile(
    r"\b(?:(?P<up>rose|risen|grew|grown|increased?|climbed|jumped|(?<!make )(?<!makes )(?<!made )"
    r"(?<!add )(?<!adds )up(?! to)|a rise)|(?P<down>fell|fallen|dropped|declined?|decreased?|shrank"
    r"|dipped|slipped|(?<!break )(?<!breaks )(?<!broken )down|a drop))\b"
)
_CHANGE = re.compile(r"growth|change|diff|delta|yoy|mom|increase", re.I)


def contradictions(support: Support) -> Iterator[Fault]:
    facts = support.facts
    if facts.lacks_rows or facts.lacks_columns or not facts.numbers:
        return
    for passage in support.reading.passages[:60]:
        text = passage.text
        if len(text) < 600 and not passage.sentence.headings and not SUPPOSES.search(text):
            yield from _extremes(support, passage)
            yield from _comparisons(support, passage)
            yield from _directions(support, passage)


def _clause(support: Support, passage: Passage, place: int) -> tuple[int, int]:
    sentence, text = passage.sentence, support.reading.prose.text
    start, end = sentence.start, sentence.end
    for mark in CLAUSE_END.finditer(text, start, end):
        if mark.end() <= place:
            start = mark.end()
        elif mark[0] not in ":(—–":
            return start, mark.start()
    return start, end


def _columns(support: Support, text: str, naming: str = "") -> Sequence[Numbers]:
    """Those that the words may be about: none if they name what the result does not have."""
    known = support.column_words.known | stems_of(support.given.asked[:500])
    if any(not stems_of(word) <= known for word in _OTHER_MEASURE.findall(text)):
        return ()
    # "The biggest customer, with 28 orders" need not have the most orders.
    naming = re.split(r"[(0-9]|\bwith\b", naming or text)[0]
    return support.column_words.named_in(naming) or support.facts.numbers[:8]


def _extremes(support: Support, passage: Passage) -> Iterator[Fault]:
    text, facts = support.reading.prose.text, support.facts
    for word in _EXTREME.finditer(text, passage.sentence.start, passage.sentence.end):
        start, end = _clause(support, passage, word.start())
        if not within(passage.mentions, start, end):
            # "Web ($116k) is the largest", and "Web: 458, the most of all".
            earlier = within(passage.mentions, passage.sentence.start, start)
            is_alone = len(passage.mentions) == len(earlier) == 1
            if not is_alone or not re.match(r" *(?:is|was|ha[sd]|le[ad]+s?)\b", text[start:end]):
                continue
            start = earlier[0].start
        named = within(passage.mentions, start, end)
        rows = rows_named(named)
        if len(rows) != 1 or _QUALIFIED.search(text, passage.sentence.start, end):
            continue
        index = passage.mentions.index(named[0])
        if index and is_listed(text, passage.mentions[index - 1 : index + 1]):
            continue
        if passage.mentions[index + 1 :] and named[0].start > word.start():
            if is_listed(text, passage.mentions[index : index + 2]):
                continue
        (row,), columns = rows, _columns(support, text[start:end], text[word.start() : end])
        kind = word.lastgroup or ""
        if (kind, row) in (("first", 0), ("last", facts.size - 1)) or not columns:
            continue
        ends = {"high": (max,), "first": (max,), "low": (min,), "last": (min,)}.get(
            kind, (max, min)
        )
        if not any(
            column.values[row] == extreme(values, default=None)
            for column in columns
            for values in _rivals(support, column, row)
            for extreme in ends
        ) and (ranked := columns[0].ranked):
            holder = facts.name_of(ranked[0 if ends[0] is max else -1])
            why = f"but the {'highest' if ends[0] is max else 'lowest'} is {code(holder)}"
            yield min(named[0].start, word.start()), max(named[-1].end, word.end()), why


def _rivals(support: Support, column: Numbers, row: int) -> Iterator[list[float]]:
    """The values among which a row may be the highest: all, or those of a group that it is in."""
    yield column.present
    for labels in support.facts.labels[:4]:
        if len(rows := labels.rows.get(labels.cells[row], ())) > 1:
            yield [value for each in rows if (value := column.values[each]) is not None]
        if labels.cells.count(None):
            pairs = zip(column.values, labels.cells, strict=True)
            yield [value for value, cell in pairs if value is not None and cell is not None]


def _comparisons(support: Support, passage: Passage) -> Iterator[Fault]:
    text = support.reading.prose.text
    for one, other in pairwise(passage.mentions):
        gap = re.sub(r"\([^()]*\)", "", text[one.end : other.start])
        word = _COMPARES.search(gap)
        if not word or one.column is not other.column or one.rows & other.rows:
            continue
        if len(gap) - word.end() > 12 or re.search(
            r"\b(?:not|no|and|but|while|is)\b|n't|;", gap.replace(" is ", " ")
        ):
            continue
        if re.match(r" *[,:]", gap[word.end() :]) or one is not passage.mentions[0]:
            continue
        sign = 1 if word["more"] else -1
        columns = _columns(support, passage.text)
        if (
            word[0] in ("ahead of", "behind", "beats", "beat")
            and sign * (min(other.rows) - min(one.rows)) > 0
        ):
            if not one.column.periods and "desc" not in support.facts.sql.lower():
                continue
        if columns and all(sign * _lead(c, one.rows, other.rows) < 0 for c in columns):
            yield one.start, other.end, "but the result has them the other way round"


def _lead(column: Numbers, one: Rows, other: Rows) -> float:
    return column.total_of(one)[0] - column.total_of(other)[0]


def _directions(support: Support, passage: Passage) -> Iterator[Fault]:
    words = list(
        _MOVES.finditer(support.reading.prose.text, passage.sentence.start, passage.sentence.end)
    )
    if len({word.lastgroup for word in words}) != 1 or re.search(
        r"\bnot\b|n't|\bbut\b", passage.text
    ):
        return
    sign = 1 if words[0]["up"] else -1
    changes = _changes(support, passage)
    if changes and all(sign * change < 0 for change in changes):
        yield *words[0].span(), f"but the result shows a {'fall' if sign > 0 else 'rise'}"


def _changes(support: Support, passage: Passage) -> list[float]:
    """Each change over time that the sentence may be about."""
    facts = support.facts
    quoted = [
        column.values[row] or 0
        for statement, basis in zip(support.statements, support.bases, strict=True)
        if statement.passage is passage and basis is Basis.CELL
        for column in facts.numbers
        if _CHANGE.search(column.name) and not re.search(r"\babs\b", facts.sql, re.I)
        for row in list(column.rows_with(statement.figure, statement.rows or None))[:2]
    ]
    if quoted:
        return quoted
    periods = [each for each in passage.mentions if each.column.periods]
    if len(periods) != len(passage.mentions):
        return []
    columns = _columns(support, _MOVES.sub("", passage.text))
    timed = next((each for each in facts.labels if each.periods), None)
    if len(periods) == 2 and not periods[0].rows & periods[1].rows:
        first, last = (each.rows for each in sorted(periods, key=_time))
        is_alike = len(first) == len(last)
    elif timed and facts.size == len(timed.periods) == 2:
        first, last = (
            frozenset(rows) for _, rows in sorted(timed.periods, key=lambda x: _order(x[0]))
        )
        is_alike = True
    else:
        return []
    # "It fell in May and in June" compares neither with the other.
    is_alike &= (
        not is_listed(support.reading.prose.text, periods)
        or len(periods) < 2
        or "etween" in passage.text
    )
    return [_lead(column, last, first) for column in columns if is_alike]


def _time(mention: Mention) -> tuple[int, ...]:
    return min(
        _order(parts)
        for parts, rows in mention.column.periods
        if rows[0] in mention.rows or mention.rows.intersection(rows)
    )


def _order(parts: dict[str, int]) -> tuple[int, ...]:
    return tuple(parts.get(name, 0) for name in ("year", "quarter", "month", "week", "day", "hour"))
