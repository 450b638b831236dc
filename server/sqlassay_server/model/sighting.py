"""What logs, query histories and saved SQL tell of real use. None of it is trusted."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from sqlassay_server.model.answer import Usage


class Why(StrEnum):
    """Why something in a source is no draft. Each follows a count, so it fits one and many."""

    WRITE = "not a query: a write or a session's command"
    FAILED = "failed when it was logged"
    CATALOGUE = "a look-up in the catalogue"
    NO_TABLE = "reads no table"
    PLACEHOLDERS = "has placeholders in place of values"
    NO_SQL = "has no SQL"
    UNREADABLE = "unreadable"
    TOO_LONG = "too long"
    OTHER_TABLES = "reads no table of this product"
    FAILS_HERE = "fails on this database"
    RARE = "too rare to be ranked"
    LIMIT = "ranked below the limit"
    KNOWN = "already a case or a draft"
    REJECTED = "already rejected or corrected"
    ASKED = "another answer to a question that is already there"
    DISLIKED = "a query that a user disliked"
    AFTER_LEFT_OUT = "follows a turn that is left out"
    NOT_FOLLOWED = "a question asked back, before no draft"


class LeftOut(NamedTuple):
    source: str
    # Such as "line 12".
    place: str
    why: str
    times: int = 1


class Sighting(NamedTuple):
    """A query from a history, or a saved one. A history has millions, so it is a plain tuple."""

    source: str
    place: str
    sql: str
    question: str = ""
    times: int = 1


class Rating(IntEnum):
    DISLIKED = -1
    NONE = 0
    LIKED = 1


@dataclass(frozen=True, slots=True)
class LoggedQuery:
    sql: str
    # The log says so.
    failed: bool = False


@dataclass(frozen=True, slots=True)
class LoggedTurn:
    """What a user asked, and all that the agent did about it."""

    question: str
    # Every statement that it ran, in order. Where it ran none, the query that its reply holds.
    queries: tuple[LoggedQuery, ...] = ()
    reply: str = ""
    rating: Rating = Rating.NONE
    # What the user wrote with the rating.
    comment: str = ""
    seconds: float | None = None
    usage: Usage | None = None
    # When it was answered, in seconds since 1970. 0 where the log does not say.
    time: float = 0


@dataclass(frozen=True, slots=True)
class LoggedConversation:
    source: str
    place: str
    turns: tuple[LoggedTurn, ...]


Found = Sighting | LoggedConversation | LeftOut
