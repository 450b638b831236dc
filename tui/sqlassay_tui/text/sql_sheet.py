"""Two aligned queries as lines for a pane of one width, whole or folded around their marks."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from rich.text import Text

from sqlassay.v1.results_pb2 import SqlLine
from sqlassay_tui.text.lines import fit, line, wrap
from sqlassay_tui.text.sql import marked_sql
from sqlassay_tui.wording import counted


class Row(NamedTuple):
    """One line on screen. For stacked queries its halves are the same."""

    # Of the pair of lines that it shows, or of the first that it counts.
    place: int
    left: Text
    right: Text


def marked_runs(sql_lines: Sequence[SqlLine]) -> list[range]:
    """The places of each stretch of lines with a difference or a repair."""
    return [run for is_marked, run in _runs(list(map(_is_marked, sql_lines))) if is_marked]


class SqlSheet:
    """With two widths the queries stand side by side, and with one they are stacked.

    Stacked, the lines without `<` are the model's query, and those without `>` the other.
    """

    def __init__(self, sql_lines: Sequence[SqlLine], widths: tuple[int, ...]) -> None:
        self._sql_lines, self._widths = sql_lines, widths
        self._is_stacked = len(widths) == 1
        self._marked = list(map(_is_marked, sql_lines))
        self._sides = list(map(self._wrapped, sql_lines))
        self.whole = self._rows([True] * len(sql_lines))

    def differences(self) -> list[Row]:
        return self._rows(self._marked)

    def fitted(self, room: int) -> list[Row]:
        """The marked lines, and as many around them as fit. It may still take more than `room`."""
        if len(self.whole) <= room or not any(self._marked):
            return self.whole
        kept, rows = self._marked, self.differences()
        before = None
        while len(rows) < room and kept is not before:
            for place in _beside(before := kept):
                more = [*kept[:place], True, *kept[place + 1 :]]
                if len(longer := self._rows(more)) <= room:
                    kept, rows = more, longer
        return rows

    def _rows(self, kept: Sequence[bool]) -> list[Row]:
        rows: list[Row] = []
        for is_kept, run in _runs(kept):
            if is_kept or (len(run) == 1 and len(self._unfolded(run)) == 1):
                rows += self._unfolded(run)
            else:
                rows.append(self._fold(run))
        return rows

    def _unfolded(self, places: range) -> list[Row]:
        sides = self._sides
        if not self._is_stacked:
            return [
                Row(n, *both) for n in places for both in zip_longest(*sides[n], fillvalue=Text())
            ]
        rows: list[Row] = []
        # Lines may be paired only by their places, so each side's stay together to read as SQL.
        for _, group in groupby(places, lambda place: _is_shared(self._sql_lines[place])):
            run = list(group)
            rows += (Row(n, x, x) for side in (0, 1) for n in run for x in sides[n][side])
        return rows

    def _fold(self, places: range) -> Row:
        hidden = self._sql_lines[places.start : places.stop]
        ours, theirs = (sum(x.HasField(side) for x in hidden) for side in ("generated", "expected"))
        left, right = (f"  ⋯ {counted(n, 'same line')}" * bool(n) for n in (ours, theirs))
        if self._is_stacked and ours != theirs:
            left = right = f"  ⋯ {counted(ours, 'same line')} ({theirs:,} on the < side)"
        return Row(places.start, line(left, "null"), line(right, "null"))

    def _wrapped(self, sql_line: SqlLine) -> tuple[list[Text], list[Text]]:
        has_ours, has_theirs = sql_line.HasField("generated"), sql_line.HasField("expected")
        if not self._is_stacked:
            signs = "  " if not sql_line.differs else "~~" if has_ours and has_theirs else "><"
        elif _is_shared(sql_line):
            signs, has_theirs = "  ", False
        else:
            signs = "><"
        left, right = [], []
        if has_ours:
            marks = sql_line.generated_marks, "model.word", sql_line.repair_marks
            sql = marked_sql(sql_line.generated, *marks)
            left = self._signed(sql, signs[0], "model", differs=sql_line.differs)
        if has_theirs:
            sql = marked_sql(sql_line.expected, sql_line.expected_marks, "expected.word")
            right = self._signed(sql, signs[1], "expected", differs=sql_line.differs)
        return left, right

    def _signed(self, sql: Text, sign: str, side: str, *, differs: bool) -> list[Text]:
        tone, width = ("bad", self._widths[0]) if side == "model" else ("good", self._widths[-1])
        lines = []
        for place, piece in enumerate(wrap(sql, max(width - 2, 2), hang=2)):
            # Stacked, the rest of a line would be taken for both queries' without its sign.
            shown = sign if self._is_stacked or not place else " "
            signed = Text.assemble((f"{shown} ", tone if differs else "muted"), piece)
            if differs:
                signed = fit(signed, width)
                signed.stylize_before(f"{side}.line")
            elif sign == "<":
                signed.stylize("muted")
            lines.append(signed)
        return lines


def _is_shared(sql_line: SqlLine) -> bool:
    """Whether both have it letter for letter, so that it can be shown once."""
    has_both = sql_line.HasField("generated") and sql_line.HasField("expected")
    return has_both and not sql_line.differs and sql_line.generated == sql_line.expected


def _is_marked(sql_line: SqlLine) -> bool:
    return sql_line.differs or bool(sql_line.repair_marks)


def _runs(flags: Sequence[bool]) -> Iterator[tuple[bool, range]]:
    for flag, group in groupby(range(len(flags)), key=flags.__getitem__):
        places = list(group)
        yield flag, range(places[0], places[-1] + 1)


def _beside(kept: Sequence[bool]) -> list[int]:
    return [n for n in range(len(kept)) if not kept[n] and any(kept[max(n - 1, 0) : n + 2])]
