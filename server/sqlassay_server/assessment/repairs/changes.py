"""One edit that a repair may consist of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.wording import long_code
from sqlassay_server.model.grade import Fault
from sqlassay_server.sql.query.tree import Edit

# Tells what the edit shows of the data. It may query, so it is only asked once the edit has worked.
Blame = Callable[[Probe], Iterable[Fault]]


class Odds(IntEnum):
    """How likely an edit is to be the one, which is the order of trying."""

    # Both queries have this very part, and differ in it.
    HIGH = 0
    # Only one query has the part.
    FAIR = 1
    LOW = 2


class Rewrite(NamedTuple):
    """An edit of one query, whether it is to repair an answer or to spoil an expected query."""

    # Such as "without `LIMIT 5`".
    said: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Change:
    odds: Odds
    # It follows "matches on this data".
    said: str
    edits: tuple[Edit, ...]
    cause: Cause
    blame: Blame | None = None


def with_(new: str, old: str = "") -> str:
    return f"with {long_code(new)} for {long_code(old)}" if old else f"with {long_code(new)}"


def without(old: str) -> str:
    return f"without {long_code(old)}"


def blaming(*faults: Fault) -> Blame:
    return lambda _: faults
