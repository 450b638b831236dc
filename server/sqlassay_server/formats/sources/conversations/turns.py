"""A turn while it is put together from the messages, lines and spans that each tell part of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.formats.answer_cells import squeezed
from sqlassay_server.formats.sources.conversations.messages import ASSISTANT, USER, Message
from sqlassay_server.formats.sources.conversations.ratings import Given
from sqlassay_server.formats.sources.conversations.tool_calls import Call
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.sighting import LoggedQuery

# A longer message that goes unanswered is context for the next, not its first half.
_LONGEST_FIRST_HALF = 200
_LOOK_AROUND = re.compile(
    r"""(?:show|desc|describe|pragma|explain)\s | .*\b(?:information_schema|sqlite_master)\b
      | select\s+(?:\*|distinct\s+\S+)\s+from\s+\S+(?:\s+limit\s+\d+)?\s*;?\Z""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


@dataclass(slots=True, eq=False)
class Turn:
    question: str
    calls: list[Call] = field(default_factory=list)
    # Empty until the agent has finished.
    reply: str = ""
    # SQL that the agent gave along the way, without a call.
    shown: str = ""
    scores: list[Given] = field(default_factory=list)
    # All that a score may name it by.
    ids: list[str] = field(default_factory=list)
    seconds: float | None = None
    usage: Usage | None = None
    time: float = 0
    # Whether it is known only from the history that a later request repeats.
    is_hearsay: bool = True
    # Whether a score stands on the user's own message, and so may be of the answer before.
    is_rated_as_asked: bool = False

    @property
    def steps(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        return tuple((call.id, call.sql) for call in self.calls)

    def queries(self) -> tuple[LoggedQuery, ...]:
        ran = tuple(LoggedQuery(sql, call.failed) for call in self.calls for sql in call.sql)
        if not all(query.failed or _LOOK_AROUND.match(query.sql) for query in ran):
            return ran
        # An agent may only look at the tables, and leave the real query to its user.
        sql = extract_sql(self.reply) or self.shown
        is_new = sql and all(squeezed(sql) != squeezed(query.sql) for query in ran)
        return (*ran, LoggedQuery(sql)) if is_new else ran

    def agrees_with(self, other: "Turn") -> bool:
        """Whether the calls of one begin those of the other. A history may leave them all out."""
        return all(own == its for own, its in zip(self.steps, other.steps, strict=False))

    def absorb(self, other: "Turn") -> None:
        """Takes in what another record tells of the same turn."""
        failed = {call[:2] for call in (*self.calls, *other.calls) if call.failed}
        calls = (
            other.calls
            if len(other.calls) > len(self.calls) and self.agrees_with(other)
            else self.calls
        )
        self.calls = [x._replace(failed=True) if x.id and x[:2] in failed else x for x in calls]
        if self.agrees_with(other):
            for at, call in enumerate(other.calls):
                self.calls[at] = call if call.failed else self.calls[at]
        if not (self.reply and other.reply and not self.is_hearsay):
            self.spend(other.seconds, other.usage)
        if not self.reply:
            self.time = other.time
        self.reply, self.shown = self.reply or other.reply, other.shown or self.shown
        self.scores += (each for each in other.scores if each not in self.scores)
        self.ids += (each for each in other.ids if each not in self.ids)
        self.is_hearsay &= other.is_hearsay
        self.is_rated_as_asked |= other.is_rated_as_asked

    def spend(self, seconds: float | None, usage: Usage | None) -> None:
        if seconds is not None:
            self.seconds = (self.seconds or 0) + seconds
        if usage:
            self.usage = (self.usage or Usage()) + usage


def turns_in(messages: Iterable[Message], source: str) -> list[Turn]:
    turns: list[Turn] = []
    # The places of the last turn's calls that have no result yet.
    waiting: list[int] = []
    for message in messages:
        if message.role == USER and message.text:
            turns.append(
                Turn(_question(message.text, turns), is_rated_as_asked=bool(message.scores))
            )
            waiting = []
        if not turns:
            continue
        turn = turns[-1]
        turn.scores += (Given(source, score) for score in message.scores)
        turn.ids += filter(None, [message.id])
        if message.role == ASSISTANT and (message.text or message.calls):
            if turn.reply:
                turn.shown = extract_sql(turn.reply) or turn.shown
            is_done = not message.calls or message.results
            turn.reply = message.text if is_done else ""
            waiting += range(len(turn.calls), len(turn.calls) + len(message.calls))
            turn.calls += message.calls
        for result in message.results:
            _settle(turn, result, waiting)
    return turns


def _question(said: str, turns: list[Turn]) -> str:
    """Several messages in a row are one question."""
    if not turns or turns[-1].reply or turns[-1].calls or turns[-1].scores:
        return said
    before = turns.pop().question
    return f"{before}\n{said}" if before != said and len(before) <= _LONGEST_FIRST_HALF else said


def _settle(turn: Turn, result: Call, waiting: list[int]) -> None:
    if waiting:
        at = next((at for at in waiting if turn.calls[at].id == result.id), waiting[0])
        waiting.remove(at)
        if result.failed:
            turn.calls[at] = turn.calls[at]._replace(failed=True)
    elif sql := extract_sql(turn.reply):
        # A model without tools writes its query, and is told the result.
        turn.calls.append(Call("", (sql,), result.failed))
        turn.reply = ""
