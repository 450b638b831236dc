"""An answer's result laid beside one expected result, as review shows it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sqlassay_server.model.table import Column

if TYPE_CHECKING:
    import pyarrow as pa

SideName = Literal["generated", "expected"]


@dataclass(frozen=True, slots=True)
class Side:
    """All but the rows of one query's outcome. With no columns, it gave no table."""

    columns: tuple[Column, ...] = ()
    row_count: int = 0
    truncated: bool = False
    seconds: float = 0.0
    error: str = ""


@dataclass(frozen=True, slots=True)
class ComparisonSummary:
    generated: Side
    expected: Side
    # For each expected column, the generated one that stands for it, if any does.
    pairing: tuple[int | None, ...] = ()
    # Counted over the whole results. All 0 unless both sides have a table.
    same_rows: int = 0
    changed_rows: int = 0
    missing_rows: int = 0
    extra_rows: int = 0


@dataclass(frozen=True, slots=True)
class Comparison:
    summary: ComparisonSummary
    # A bounded sample of row pairs, those that differ first. Its fields:
    #   generated_row, expected_row   int64 place in each result; null where that side lacks the row
    #   differing_columns             list<int32> of expected columns, for a changed row
    #   g0, g1, ... and e0, e1, ...   each side's values, in their own types
    rows: pa.Table

    def rows_of(self, side: SideName) -> pa.Table:
        """One side's own columns, in those of the pairs where it has a row."""
        width = len(getattr(self.summary, side).columns)
        present = self.rows.filter(self.rows[f"{side}_row"].is_valid())
        return present.select([f"{side[0]}{at}" for at in range(width)])


@dataclass(frozen=True, slots=True)
class TextSpan:
    """Part of a text, as a slice."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class SqlLine:
    """One line of two aligned queries. None where only the other query has the line."""

    generated: str | None
    expected: str | None
    # Either side has a mark, or holds the counterpart of one.
    differs: bool
    generated_marks: tuple[TextSpan, ...] = ()
    expected_marks: tuple[TextSpan, ...] = ()
    # What the answer's repair changes. An empty span is where it adds something.
    repair_marks: tuple[TextSpan, ...] = ()
