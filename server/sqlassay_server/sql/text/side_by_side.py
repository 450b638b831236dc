"""Two queries side by side, line against line, with the words marked that differ."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, product

from sqlassay_server.model.comparison import SqlLine, TextSpan
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.layout import SqlLayout
from sqlassay_server.sql.text.statements import same_sql
from sqlassay_server.sql.text.word_diff import (
    BothWords,
    Word,
    changed_runs,
    difference_in_text,
    pairs_in_order,
    words_of,
)

_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(eq=False, slots=True)
class _Line:
    text: str
    start: int
    # What its words mean, and its first one as it is spelled.
    keys: set[Hashable] = field(default_factory=set)
    opener: str = ""
    changes: set[int] = field(default_factory=set)
    marks: list[TextSpan] = field(default_factory=list)
    repair_marks: list[TextSpan] = field(default_factory=list)


_Row = tuple[_Line | None, _Line | None]


def laid_out(one: str, other: str, dialect: str) -> tuple[str, str]:
    """Both queries, broken into lines alike. One that cannot be laid out keeps its own lines."""
    layout = SqlLayout(dialect)
    # The first round only finds the clauses that either query needs broken.
    for sql in (one, other):
        with suppress(InvalidSql):
            layout.lines(sql)
    return _formatted(one, layout, dialect), _formatted(other, layout, dialect)


def _formatted(sql: str, layout: SqlLayout, dialect: str) -> str:
    try:
        text = "\n".join(layout.lines(sql))
    except InvalidSql:
        return sql.strip()
    # White space can matter, as between `1` and `.5`, or a string and its continuation.
    return text if same_sql(sql, text, dialect) else sql.strip()


def align_queries(
    generated: str,
    expected: str,
    dialect: str,
    words: BothWords | None = None,
    repaired: str = "",
) -> list[SqlLine]:
    """Pairs the lines that they have. Without `words`, what differs is told by the text alone."""
    ours, theirs = words or difference_in_text(generated, expected, dialect)
    left, right = _lines(generated, ours), _lines(expected, theirs)
    if repaired:
        for line, span in _on_lines(left, _edited(generated, repaired, dialect)):
            line.repair_marks.append(span)
    rows = list(_paired(left, right))
    differing = _differing(rows)
    return [
        SqlLine(
            generated=a.text if a else None,
            expected=b.text if b else None,
            differs=place in differing,
            generated_marks=tuple(a.marks if a else ()),
            expected_marks=tuple(b.marks if b else ()),
            repair_marks=tuple(a.repair_marks if a else ()),
        )
        for place, (a, b) in enumerate(rows)
    ]


def _differing(rows: Sequence[_Row]) -> set[int]:
    """The rows with a mark, and for each change the nearest that shows the other side of it."""
    marked = {n for n, row in enumerate(rows) if any(line and line.marks for line in row)}
    places: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for place, (a, b) in enumerate(rows):
        if place in marked or not (a and b and a.text == b.text):
            for side, line in enumerate((a, b)):
                for change in line.changes if line else ():
                    places[change][side].append(place)
    nearest = (min(product(*x), key=lambda p: abs(p[0] - p[1])) for x in places.values() if all(x))
    return marked.union(*nearest)


def _lines(sql: str, words: Sequence[Word]) -> list[_Line]:
    starts = [0, *(end.end() for end in _LINE_END.finditer(sql))] if sql else []
    lines = [_Line(*each) for each in zip(_LINE_END.split(sql), starts, strict=False)]
    for word in words:
        line = lines[bisect_right(starts, word.start) - 1]
        line.keys.add(word.key)
        if word.change is not None:
            line.changes.add(word.change)
        line.opener = line.opener or sql[word.start : word.end].upper()
    runs = (list(run) for differs, run in groupby(words, lambda word: word.differs) if differs)
    for line, span in _on_lines(lines, (TextSpan(run[0].start, run[-1].end) for run in runs)):
        line.marks.append(span)
    return lines


def _edited(sql: str, repaired: str, dialect: str) -> Iterator[TextSpan]:
    """What a repair replaces or drops. Where it only adds, the end of the word before."""
    ours, theirs = words_of(sql, repaired, dialect)
    runs: list[slice] = []
    for run, _ in changed_runs([word.key for word in ours], [word.key for word in theirs]):
        # A single word that an edit happens to keep does not cut it in two.
        start = runs.pop().start if runs and run.start <= runs[-1].stop + 1 else run.start
        runs.append(slice(start, run.stop))
    for run in runs:
        if words := ours[run]:
            yield TextSpan(words[0].start, words[-1].end)
        elif ours:
            place = ours[run.start - 1].end if run.start else ours[0].start
            yield TextSpan(place, place)


def _on_lines(lines: list[_Line], spans: Iterable[TextSpan]) -> Iterator[tuple[_Line, TextSpan]]:
    """Cuts spans of the whole text into spans of its lines, without their indents."""
    starts = [line.start for line in lines]
    for span in spans:
        for line in lines[bisect_right(starts, span.start) - 1 : bisect_right(starts, span.end)]:
            start, end = span.start - line.start, min(span.end - line.start, len(line.text))
            if start < 0:
                start = len(line.text) - len(line.text.lstrip())
            if start < end or span.start == span.end:
                yield line, TextSpan(start, end)


def _paired(left: list[_Line], right: list[_Line]) -> Iterator[_Row]:
    ours, theirs = iter(left), iter(right)
    for a, b in pairs_in_order(left, right, _likeness, fill=True):
        yield from ((line, None) for line in iter(ours.__next__, a))
        yield from ((None, line) for line in iter(theirs.__next__, b))
        yield a, b
    yield from ((line, None) for line in ours)
    yield from ((None, line) for line in theirs)


def _likeness(one: _Line, other: _Line) -> float:
    # Among lines that differ, WHERE still belongs beside WHERE.
    shared = len(one.keys & other.keys)
    share = shared and shared / len(one.keys | other.keys)
    return share + (one.opener == other.opener) / 4
