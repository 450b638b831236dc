"""What is kept of a span or an observation, whoever exported it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from sqlassay_server.formats.sources.conversations.messages import (
    ASSISTANT,
    Message,
    asked,
    messages_in,
    told,
)
from sqlassay_server.formats.sources.conversations.scores import Score
from sqlassay_server.formats.sources.conversations.tool_calls import is_failure, is_sql, sql_in
from sqlassay_server.formats.sources.conversations.values import (
    decoded,
    first,
    listed,
    mapping,
    snake_cased,
    text,
)
from sqlassay_server.model.answer import Usage

_QUESTIONS = (
    *("question", "user_question", "user_query", "user_input", "user_message", "query", "input"),
    *("message", "prompt", "text", "task", "content", "q", "kwargs", "inputs", "request", "args"),
)
_REPLIES = (
    *("reply", "answer", "final_answer", "final_output", "response", "output", "outputs"),
    *("result", "text", "content", "message"),
)


class Kind(Enum):
    MODEL = auto()
    TOOL = auto()
    # No part of the answer, nor is anything within it: a judge, a guardrail or a retriever.
    ASIDE = auto()
    # An agent, a chain or a function.
    OTHER = auto()


@dataclass(slots=True)
class Span:
    trace: str
    id: str
    parent: str = ""
    kind: Kind = Kind.OTHER
    start: float = 0
    end: float = 0
    session: str = ""
    failed: bool = False
    sent: tuple[Message, ...] = ()
    got: tuple[Message, ...] = ()
    # The SQL in its input, and in an output that has fields.
    sql: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    usage: Usage | None = None
    # A call's or a response's, by which a score may name it too.
    other_id: str = ""
    # The ids of the spans and traces that it refers to.
    links: tuple[str, ...] = ()
    scores: list[Score] = field(default_factory=list)

    def take(self, given: object, returned: object) -> None:
        """Keeps what a turn needs of an input and an output of any shape."""
        if self.kind is Kind.ASIDE:
            return
        given, returned = decoded(given), decoded(returned)
        if self.kind is not Kind.MODEL:
            self.sql = sql_in(given)
            self.failed |= bool(self.sql) and is_failure(returned)
        if self.kind is Kind.TOOL:
            return
        self.sent = self.sent or tuple(messages_in(given)) or _as(asked, _said(given, _QUESTIONS))
        self.got = self.got or tuple(messages_in(returned, ASSISTANT))
        if not self.got and isinstance(returned, dict):
            self.shown = sql_in(returned)
        self.got = self.got or _as(told, _said(returned, _REPLIES))


class Event(NamedTuple):
    """Messages that were logged apart from their span."""

    trace: str
    span: str
    time: float
    sent: tuple[Message, ...]
    got: tuple[Message, ...]


class Remark(NamedTuple):
    """Scores that were logged apart from what they rate."""

    # The closest first.
    ids: tuple[str, ...]
    session: str
    scores: tuple[Score, ...]

    @classmethod
    def of(cls, ids: Iterable[str], session: str, scores: Iterable[Score]) -> "Remark":
        return cls(tuple(filter(None, ids)), session, tuple(scores))


Traced = Span | Event | Remark


def _as(make: Callable[[str], Message], said: str) -> tuple[Message, ...]:
    return (make(said),) if said and not (make is asked and is_sql(said)) else ()


def _said(value: object, keys: tuple[str, ...]) -> str:
    """The words in a function's arguments or result."""
    if isinstance(value, dict):
        fields = snake_cased(mapping(value))
        return next(filter(None, (_said(first(fields, key), keys) for key in keys)), "")
    if isinstance(value, list):
        # Among positional arguments, an id has no spaces.
        return next((said for each in listed(value) if " " in (said := _said(each, keys))), "")
    # JSON that a limit on the length of attributes has cut short is nobody's words.
    return "" if (said := text(value)).startswith(('{"', "[{")) else said
