"""Two queries side by side, line against line."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest

from sqlassay_server.model.comparison import SqlLine
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.layout import Line, SqlLayout
from sqlassay_server.sql.text.statements import same_sql

# Matching takes cubic time at worst, so longer queries are paired by line number.
_MOST_LINE_PAIRS = 200 * 200


def align_queries(
    generated: str, expected: str, dialect: str, *, formatted: bool = True
) -> list[SqlLine]:
    """Unless `formatted`, each query keeps the lines it was written in. Neither way parses."""
    queries = generated, expected
    left, right = _alike(queries, dialect) if formatted else map(_as_written, queries)
    return [
        SqlLine(
            generated=a.text if a else None,
            expected=b.text if b else None,
            differs=(a.key if a else ()) != (b.key if b else ()),
        )
        for a, b in _paired(left, right)
    ]


def _alike(queries: tuple[str, str], dialect: str) -> list[list[Line]]:
    layout = SqlLayout(dialect)
    # The first round only finds the clauses that either query needs broken.
    for sql in queries:
        with suppress(InvalidSql):
            layout.lines(sql)
    return [_formatted(sql, layout, dialect) for sql in queries]


def _formatted(sql: str, layout: SqlLayout, dialect: str) -> list[Line]:
    try:
        lines = layout.lines(sql)
    except InvalidSql:
        return _as_written(sql)
    # White space can matter, as between `1` and `.5`, or a string and its continuation.
    is_faithful = same_sql(sql, "\n".join(line.text for line in lines), dialect)
    return _one_row_each(lines) if is_faithful else _as_written(sql)


def _one_row_each(lines: list[Line]) -> list[Line]:
    """A string or a comment may hold line breaks of its own."""
    return [Line(row, line.key) for line in lines for row in line.text.split("\n")]


def _as_written(sql: str) -> list[Line]:
    return [Line(row, (row.strip(),)) for row in sql.strip().splitlines()]


def _paired(left: list[Line], right: list[Line]) -> Iterator[tuple[Line | None, Line | None]]:
    if len(left) * len(right) > _MOST_LINE_PAIRS:
        yield from zip_longest(left, right)
        return
    for a, b in _runs(left, right, words=None):
        # Among lines that differ, WHERE still belongs beside WHERE.
        for similar_a, similar_b in _runs(a, b, words=1):
            yield from zip_longest(similar_a, similar_b)


def _runs(
    left: list[Line], right: list[Line], words: int | None
) -> Iterator[tuple[list[Line], list[Line]]]:
    a, b = ([line.key[:words] for line in lines] for lines in (left, right))
    for _, a0, a1, b0, b1 in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        yield left[a0:a1], right[b0:b1]
