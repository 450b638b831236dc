"""Rows of a CSV file whose quotes are wrong: what was meant, or else where the damage ends."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sqlassay_server.agents.sql_or_prose import without_quotations
from sqlassay_server.formats.columns import looks_like_sql
from sqlassay_server.formats.rows import Damaged

# It never backtracks: a match holds the interpreter, and so every other caller, until it ends.
LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_LINE_END = re.compile(r"\r\n?|\n|\Z")
# No query holds this, whereas SELECT may well follow a semicolon or a tab.
LATER_ROW = re.compile(r"\n.+,(?:SELECT|WITH) ")
_QUESTION = re.compile(r"\A[A-Z][a-z]+ |[?\uff1f]\Z")
_MOST_PIECES = 1000
_REMEDY = 'Put double quotes around the whole cell, and write each " in it as "".'

# A row's cells, and how many quotes its lines hold.
Record = tuple[list[str], int]


class StrayQuotes:
    """`width` is the header's, and `sql_at` are the places of the columns that may hold SQL."""

    def __init__(self, text: str, delimiter: str, width: int, sql_at: Sequence[int]) -> None:
        self._text, self._delimiter, self._width, self._sql_at = text, delimiter, width, sql_at
        free, ends = rf"[^\r\n{delimiter}]", rf"(?=[\r\n{delimiter}]|\Z)"
        word = rf'[^"\r\n{delimiter}]'
        quoted = rf' *"(?P<quoted>(?>[^"]*+(?:""[^"]*+)*))" *{ends}'
        # A quote in the middle of a quoted line can only be text.
        undoubled = rf' *"(?P<undoubled>(?>(?:[^"\r\n]|""|(?<={word})"(?={word}))*))"{ends}'
        # As in `"In stock, now" means what?`, whose quotes are part of the text.
        bare = rf' *+(?P<bare>"[^"\r\n]*"(?>(?:{word}|"{word}*")*)|(?!"){free}*){ends}'
        self._rest_of_a_row = re.compile(rf"(?>[^\r\n]*?[{delimiter}](?:SELECT|WITH) ).*\n")
        self._readings = [
            re.compile("|".join(each)) for each in ((quoted, undoubled, bare), (quoted, bare))
        ]

    def reread(self, start: int) -> tuple[list[str], int]:
        """The row that the CSV reader refused, and where the next one starts."""
        end, lines = self._end_of_damage(start)
        for reading in self._readings:
            cells, after = self._cells(start, reading)
            if len(cells) == self._width and after >= end and not self._swallows(cells):
                return cells, after
        within = f" in its {lines:,} lines" if lines > 1 else ""
        return Damaged(f"A quoted cell is not closed properly{within}. {_REMEDY}"), end

    def checked(self, cells: list[str], start: int, end: int) -> tuple[list[str], int] | None:
        """As `reread`, for a row of several lines that the CSV reader took. None if it is sound."""
        if not (any(map(str.strip, cells[self._width :])) or self._swallows(cells)):
            return None
        fault = f"A quote opens here and closes in what looks like a later row. {_REMEDY}"
        own_end = self._end_of_damage(start)[0]
        return (Damaged(fault), own_end) if own_end < end else None

    def rejoined(self, records: Iterable[Record]) -> Iterator[list[str]]:
        """A cell that closed early, or never opened, falls into several rows. They become one."""
        held: list[list[str]] = []
        for cells, quotes in records:
            if quotes % 2 and (pieces := self._pieces_before(cells, held)):
                held[-pieces:] = [Damaged(f"A cell of several lines lacks a quote. {_REMEDY}")]
                continue
            is_whole = quotes and len(cells) >= self._width
            if is_whole or self._starts_a_row(cells) or len(held) == _MOST_PIECES:
                yield from held
                held.clear()
            held.append(cells)
        yield from held

    def _pieces_before(self, cells: list[str], held: Sequence[list[str]]) -> int:
        """How many of the rows held are one with this, if it closes a quote that is not open."""
        closes = next((at for at, cell in enumerate(cells) if cell.endswith('"')), None)
        if closes is None or not held:
            return 0
        if any(map(looks_like_sql, cells[closes + 1 :])):
            # The end of a question, unless that only ends in a sign for inches.
            return int(0 < len(held[-1]) <= min(self._sql_at, default=0))
        fits = closes and len(cells) == len(held[-1]) == self._width
        return 0 if fits or self._starts_a_row(cells) else len(held)

    def _starts_a_row(self, cells: list[str]) -> bool:
        sql = [cells[at] for at in self._sql_at if at < len(cells)]
        if isinstance(cells, Damaged) or (len(cells) > 1 and any(map(looks_like_sql, sql))):
            return True
        # A line of a select list may end in a comma too.
        return len(cells) == self._width and "" in sql and any(map(_QUESTION.search, cells))

    def _swallows(self, cells: list[str]) -> bool:
        """Whether a cell ahead of the SQL holds its row's query, or the SQL a later row's."""
        ahead = cells[: min(self._sql_at, default=0)]
        if any(self._rest_of_a_row.match(x) and not looks_like_sql(x) for x in ahead):
            return True
        sql = filter(looks_like_sql, (cells[at] for at in self._sql_at if 0 < at < len(cells)))
        return self._delimiter == "," and any(LATER_ROW.search(without_quotations(x)) for x in sql)

    def _end_of_damage(self, start: int) -> tuple[int, int]:
        """Where its quotes pair up or another row plainly starts, and how many lines that is."""
        lines = LINE.finditer(self._text, start)
        first = next(lines)
        end, quotes, count = first.end(), first[0].count('"'), 1
        has_query = any(map(looks_like_sql, first[0].replace('"', "").split(self._delimiter)))
        for line in lines:
            # The end of a question, with the query after it, looks like a row too.
            is_rest = not has_query and line[0].count('"') % 2 and not line[0].startswith('"')
            if not quotes % 2 or (not is_rest and self._is_row(line.start())):
                break
            quotes += line[0].count('"')
            if line[0].strip():
                end, count = line.end(), count + 1
        return end, count

    def _is_row(self, start: int) -> bool:
        return self._starts_a_row(self._cells(start, self._readings[0])[0])

    def _cells(self, at: int, reading: re.Pattern[str]) -> tuple[list[str], int]:
        """No cells if the row does not read so."""
        cells = []
        while cell := reading.match(self._text, at):
            text = cell[str(cell.lastgroup)]
            cells.append(text if cell.lastgroup == "bare" else text.replace('""', '"'))
            if end := _LINE_END.match(self._text, cell.end()):
                return cells, end.end()
            at = cell.end() + 1
        return [], at
