"""A query's result, in the clean Arrow that every warehouse hands over."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Protocol

from sqlassay_server.model.clock import UTC_ZONE

if TYPE_CHECKING:
    import pyarrow as pa

# The most of one result that is held in memory.
MEMORY_ROWS = 1_000_000
MEMORY_BYTES = 256 * 1024 * 1024
# The words of each engine.
_NO_SUCH_TABLE = re.compile(
    r"(?<!of )\b(relation|table|view|object|schema)( with name)? \S+ does(n't| not) exist"
    r"|no such table|could not open relation|Not found: (Table|Dataset)|TABLE_OR_VIEW_NOT_FOUND"
    r"|Unknown table expression identifier|\(UNKNOWN_(TABLE|DATABASE)\)"
    # A rebuilt table may get its grants, and a materialized view its rows, a moment later.
    r"|permission denied for (table|view|materialized view)|has not been populated",
    re.IGNORECASE,
)


class Kind(StrEnum):
    """What a column's values mean. Each kind arrives only in the Arrow types named here."""

    # null: every value is NULL and the engine gave no type.
    NULL = "null"
    # bool, any integer, float32, float64 or decimal128. Where none of those holds the values
    # exactly, string: a plain decimal, "NaN", "Infinity" or "-Infinity".
    NUMBER = "number"
    # string of valid UTF-8. Also enums, UUIDs in lower case with hyphens, and SQLite's mixed
    # columns, whose numbers are spelled as plain decimals (1.0 as "1").
    TEXT = "text"
    # date32, or timestamp with or without the zone UTC, in years 1 to 9999. With any value beyond
    # those, string: ISO text, "infinity" or "-infinity".
    INSTANT = "instant"
    # string: "HH:MM:SS", with a fraction only as long as needed.
    TIME = "time"
    # string, spelled so that equal intervals have equal text.
    INTERVAL = "interval"
    # binary.
    BYTES = "bytes"
    # string: lists, structs, maps and JSON, as JSON spelled so that equal content has equal text.
    NESTED = "nested"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind


class Shelf(Protocol):
    """Room outside memory, which lasts as long as this object."""

    def put(self, table: pa.Table) -> int:
        """The ticket for `get`. Raises NoRoom."""

    def get(self, ticket: int) -> pa.Table: ...


@dataclass(frozen=True, slots=True)
class Spill:
    """All the rows that were read of a result that outgrew memory."""

    # The first of them, which are its table's `data`.
    head: pa.Table
    row_count: int
    is_cut: bool
    # A column's values from the first row on, in pieces of the type that it has in `head`.
    column: Callable[[int], Iterator[pa.Array[Any]]]
    new_shelf: Callable[[], Shelf]

    def __reduce__(self) -> tuple[Any, ...]:
        """It cannot leave its process. Elsewhere the table is simply truncated."""
        return type(None), ()


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[Column, ...]
    # Its fields are "c0", "c1" and so on, because a query may use one name twice.
    data: pa.Table
    # The query has more rows than `data`: they were spilled, or reading stopped.
    truncated: bool = False
    seconds: float = 0.0
    # Why reading stopped, unless at a size limit. It follows "because".
    cut_because: str = ""
    spill: Spill | None = field(default=None, compare=False, repr=False)
    # The session's, in which a date or a timestamp without a zone is meant.
    time_zone: str = UTC_ZONE

    def to_show(self, values: pa.ChunkedArray[Any]) -> pa.ChunkedArray[Any]:
        """Some of its values, with timestamps that have a zone given in the session's."""
        import pyarrow as pa

        if self.time_zone == UTC_ZONE or getattr(values.type, "tz", None) is None:
            return values
        return values.cast(pa.timestamp(values.type.unit, self.time_zone))

    @property
    def whole(self) -> Spill | None:
        """The spilled rows. A copy of the table that was given other `data` has none."""
        return self.spill if self.spill and self.spill.head is self.data else None

    @property
    def row_count(self) -> int:
        """The rows that were read, in memory or not."""
        return whole.row_count if (whole := self.whole) else self.data.num_rows

    @property
    def is_cut(self) -> bool:
        """Whether the query has more rows than were read."""
        return whole.is_cut if (whole := self.whole) else self.truncated


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 30.0
    max_rows: int = 25_000_000
    max_bytes: int = 8 * 1024**3

    def in_memory(self) -> Limits:
        """For a result that is not to be spilled."""
        rows, size = min(self.max_rows, MEMORY_ROWS), min(self.max_bytes, MEMORY_BYTES)
        return Limits(self.seconds, rows, size)


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands in for the table of a query that was refused, failed or timed out."""

    message: str


def lacks_a_table(message: str) -> bool:
    """Whether a query with this error may have met a table that was being rebuilt."""
    return _NO_SUCH_TABLE.search(message[:1000]) is not None


Outcome = Table | Failure
