"""Each distinct query of the sources and of the store, after the very turn that came before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from sqlassay.conversations import places_of
from sqlassay_server.assessment.stance import Stance, stance_of
from sqlassay_server.catalog.case_links import MOST_TURNS
from sqlassay_server.drafts.doubts import doubts_about, is_small_talk
from sqlassay_server.drafts.known import Known
from sqlassay_server.drafts.screening import Answering, Screen, Screened
from sqlassay_server.drafts.skipped import SkippedCounts
from sqlassay_server.model.case import plain_question
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.sighting import (
    LeftOut,
    LoggedConversation,
    LoggedQuery,
    LoggedTurn,
    Rating,
    Sighting,
    Why,
)
from sqlassay_server.sql.text.purpose import Purpose

Item = TypeVar("Item")
# Gives the same items, and reports how many are done.
Counted = Callable[[Collection[Item]], Iterable[Item]]

_LONGEST_QUESTION = 10_000


@dataclass(eq=False, slots=True)
class Use:
    """Its turn before is exact, since "and by region?" needs the same year as that had."""

    before: Use | None
    # Empty where the agent asked back, or gave a disliked answer without SQL.
    sql: str
    screened: Screened
    source: str = ""
    place: str = ""
    seen: int = 0
    likes: int = 0
    questions: Counter[str] = field(default_factory=Counter)
    # By question, unless it was once asked without any.
    doubts: dict[str, tuple[Finding, ...]] = field(default_factory=dict)
    # The first turn in which a user disliked it.
    dislike: LoggedTurn | None = None
    asks_back: bool = False
    # From a conversation, so an agent wrote it.
    is_answer: bool = False
    is_followed: bool = False
    known: list[Known] = field(default_factory=list)

    @property
    def question(self) -> str:
        """The one that surest goes with its query."""
        if self.dislike:
            return self.dislike.question.strip()
        asked = self.questions
        return max(asked, key=lambda each: (each not in self.doubts, asked[each]), default="")

    @property
    def stored_as(self) -> str | None:
        """The id by which a later turn follows it. Empty if it is gone, and None if it is new."""
        stored = [known for known in self.known if not known.is_unasked]
        return next((known.id for known in stored if not known.is_gone), "") if stored else None

    def take_over(self, other: Use, questions: Iterable[str]) -> None:
        """Counts another use of its very query as its own, with those of its questions."""
        if not self.seen or (other.dislike and not self.dislike):
            self.source, self.place = other.source, other.place
        self.seen += other.seen
        self.likes += other.likes
        self.questions.update({each: other.questions[each] for each in questions})
        self.dislike = self.dislike or other.dislike
        self.asks_back &= not self.dislike
        self.is_followed |= other.is_followed


class Uses:
    def __init__(self, screen: Screen, skipped: SkippedCounts) -> None:
        self._screen = screen
        self._skipped = skipped
        self._uses: dict[tuple[Use | None, str, str], Use] = {}
        # Also of the turns that are left out.
        self.disliked: set[str] = set()

    def all(self) -> list[Use]:
        """Each comes after the one that it follows."""
        return list(self._uses.values())

    def add_known(self, stored: Mapping[str, Iterable[Known]], counted: Counted[str]) -> None:
        """By id, what a case or draft has stood for. Later turns follow the first of those."""
        follows = {id: next(iter(forms)).follows for id, forms in stored.items()}
        places = places_of({id: each if each in follows else "" for id, each in follows.items()})
        latest: dict[str, Use] = {}
        for case_id in counted(places):
            for known in stored[case_id]:
                screened = self._screen.screened(known.sql, known.database)
                answering = Answering(known.sql, screened)
                use = self._use(latest.get(known.follows), answering, known.question)
                use.known.append(known)
                latest.setdefault(case_id, use)

    def add_sighting(self, sighting: Sighting) -> None:
        source, place, sql, question, times = sighting
        answering = self._screen.answering([LoggedQuery(sql)])
        if why := answering.screened.why:
            self._skipped.add(LeftOut(source, place, why, times))
        else:
            use = self._use(None, answering, question)
            self._count(use, source, place, question, times)
            if question:
                use.doubts.pop(question.strip(), None)

    def add_conversation(self, conversation: LoggedConversation) -> None:
        source, place = conversation.source, conversation.place
        before, lost_turn, length = None, "", 0
        for number, turn in enumerate(conversation.turns, 1):
            answering = self._screen.answering(turn.queries)
            if turn.rating is Rating.DISLIKED and answering.screened.shape:
                self.disliked.add(answering.sql)
            is_disliked = turn.rating is Rating.DISLIKED and bool(turn.question.strip())
            asks_back = (
                not is_disliked
                and number < len(conversation.turns)
                and answering.screened.purpose not in (Purpose.DATA, Purpose.WRITE)
                and stance_of(turn.reply, turn.question) is Stance.CLARIFIES
            )
            why = "" if is_disliked or asks_back else answering.screened.why
            if turn.rating is Rating.DISLIKED and not is_disliked:
                why = Why.DISLIKED
            if len(turn.question) > _LONGEST_QUESTION or length == MOST_TURNS:
                why = Why.TOO_LONG
            if why:
                self._skipped.add(LeftOut(source, place, why))
                lost_turn = lost_turn if is_small_talk(turn) else turn.question
                continue
            if asks_back:
                answering = Answering("", Screened())
            use = self._use(before, answering, turn.question)
            question = turn.question.strip()
            if question in use.doubts or question not in use.questions:
                use.doubts[question] = tuple(doubts_about(turn, answering, lost_turn))
                if not use.doubts[question]:
                    del use.doubts[question]
            self._count(use, source, place, question, 1)
            use.is_answer = True
            use.likes += turn.rating is Rating.LIKED
            if is_disliked and not use.dislike:
                use.dislike, use.source, use.place = turn, source, place
            use.asks_back = asks_back and not use.dislike
            if before:
                before.is_followed = True
            before, lost_turn, length = use, "", length + 1

    def _use(self, before: Use | None, answering: Answering, question: str) -> Use:
        sql, screened = answering.sql, answering.screened
        key = before, screened.database, " ".join(sql.split()) or plain_question(question)
        if key not in self._uses:
            self._uses[key] = Use(before, sql, screened)
        return self._uses[key]

    def _count(self, use: Use, source: str, place: str, question: str, times: int) -> None:
        if not use.seen or (question and not use.questions):
            use.source, use.place = source, place
        use.seen += times
        if question := question.strip():
            use.questions[question] += times
