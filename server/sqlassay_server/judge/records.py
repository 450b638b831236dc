"""What goes into a judgement, and what comes of it."""

from dataclasses import dataclass

from sqlassay_server.model.answer import Answer, PastTurn, Turn
from sqlassay_server.model.case import Case
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.grade import Grade
from sqlassay_server.model.run import Judging


@dataclass(frozen=True, slots=True)
class JudgeCase:
    case: Case
    # The name of one of the product's databases.
    database: str
    answer: Answer
    grade: Grade
    # One for each expected query, or one with only the generated side.
    comparisons: tuple[Comparison, ...]
    # The `as_of` that the queries saw as the present, if any.
    now: str = ""
    # The turns before it, as the agent was told them.
    history: tuple[PastTurn, ...] = ()


@dataclass(frozen=True, slots=True)
class JudgeRequest:
    # SHA-256 of all that decides the judgement. Requests with one key need one call.
    key: str
    # Empty if the judge may be shown nothing of the answer.
    messages: tuple[Turn, ...]


@dataclass(frozen=True, slots=True)
class JudgeReply(Judging):
    transcript: tuple[Turn, ...] = ()
