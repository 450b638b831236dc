"""The kinds of miss. Results store them by these names."""

from dataclasses import dataclass
from enum import StrEnum, auto

from sqlassay_server.model.grade import Fault


class Cause(StrEnum):
    NO_SQL = auto()
    CLARIFICATION = auto()
    DID_NOT_HOLD_BACK = auto()
    OTHER_QUERY = auto()

    UNKNOWN_COLUMN = auto()
    UNKNOWN_TABLE = auto()
    UNKNOWN_FUNCTION = auto()
    AMBIGUOUS_COLUMN = auto()
    SYNTAX = auto()
    TYPES = auto()
    NOT_ONE_QUERY = auto()
    TIMEOUT = auto()

    NO_SUCH_VALUE = auto()
    EMPTY_JOIN = auto()
    EXPECTED_FINDS_NOTHING = auto()

    ROW_ORDER = auto()
    DUPLICATES = auto()
    EXTRA_COLUMN = auto()
    MISSING_COLUMN = auto()
    OTHER_COLUMN = auto()
    FACTOR = auto()
    ROUNDING = auto()
    TEXT_FORM = auto()
    NULLS = auto()
    OTHER_FORM = auto()
    TIE_AT_LIMIT = auto()
    FAN_OUT = auto()

    FILTER = auto()
    JOIN = auto()
    SET_OPERATION = auto()
    AGGREGATE = auto()
    GROUPING = auto()
    SORTING = auto()
    LIMIT = auto()
    WINDOW = auto()

    # These say no more than the grade does, or than which side has more rows.
    ERROR = auto()
    BOTH_EMPTY = auto()
    MISSING_ROWS = auto()
    EXTRA_ROWS = auto()
    OTHER_RESULT = auto()


@dataclass(frozen=True, slots=True)
class Hint:
    text: str
    cause: Cause
    # Only what the data proves.
    faults: tuple[Fault, ...] = ()
