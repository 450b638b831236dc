"""A row or an entry of a source, and the ways in which one cannot be read."""

from typing import Any, NamedTuple

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.sighting import Why

# In characters. It bounds the memory that any file can take.
LONGEST_RECORD = 16_000_000
TOO_LONG = f"over {LONGEST_RECORD // 1_000_000} MB in one line or entry"
# Snowflake cuts its history's text here, and nobody would review a longer query.
LONGEST_SQL = 100_000
TOO_LONG_SQL = f"has {LONGEST_SQL:,} characters or more, and may be cut short"


def unreadable(cause: str) -> str:
    return f"{Why.UNREADABLE}: {cause}"


class Record(NamedTuple):
    # Such as "line 12".
    place: str
    # None where it is unreadable. Cells of CSV are all text.
    fields: dict[str, Any] | None

    @property
    def why(self) -> str:
        """Why it has no fields."""
        return Why.UNREADABLE


class _Damaged(Record):
    why = ""


def damaged(place: str, cause: str) -> Record:
    record = _Damaged(place, None)
    record.why = unreadable(cause)
    return record


class BrokenFile(InvalidInput):
    """Nothing more of the file can be read. Its text is the cause."""
