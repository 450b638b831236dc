"""Asks the turns of a conversation in order, each with what went before.

All of it follows from the stored results, so a run that is resumed goes on where it stopped.
"""

import uuid
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sqlassay.conversations import Place, places_of
from sqlassay_server.model.answer import Answer, PastTurn, Question
from sqlassay_server.model.case import Case
from sqlassay_server.model.run import History, Result, Run, Snapshot
from sqlassay_server.sql import same_sql
from sqlassay_server.store import Store
from sqlassay_server.store.spool import Spool


def in_conversation_order(cases: Spool[Case]) -> tuple[Spool[Case], dict[str, Place]]:
    """The cases with each turn under the one that it follows, and the places of all turns."""
    linked = {each for case in cases if case.follows for each in (case.id, case.follows)}
    if not linked:
        return cases, {}
    turns = {case.id: case for case in cases if case.id in linked}
    places = places_of({case.id: case.follows for case in turns.values()})
    members: dict[str, list[Case]] = defaultdict(list)
    for case_id, place in places.items():
        members[place.conversation].append(turns[case_id])
    ordered = (x for case in cases for x in (members[case.id] if case.id in places else [case]))
    return Spool(ordered), places


class Conversations:
    """Those of one run. Each attempt at a conversation is one of its own."""

    def __init__(self, store: Store, run: Run, snapshot: Snapshot) -> None:
        self._results = store.results
        self._run = run
        self._snapshot = snapshot

    def turn_before(self, result: Result) -> Result | None:
        if result.turn < 2:
            return None
        return self._results.get(self._run, result.case.follows, result.attempt)

    def question_for(self, result: Result) -> tuple[Question, str]:
        """What a result's case is asked as, and why it cannot be asked, if it cannot."""
        case, snapshot = result.case, self._snapshot
        database, now = snapshot.product.database_named(case.database), snapshot.as_of_for(case)
        question = Question(case.question, database, case.context, now, case.variables)
        if not result.turn:
            return question, ""
        *before, _ = turns = self._up_to(result)
        # Of two turns that follow one, the second must not find the first in the agent's memory.
        branches = (now for then, now in pairwise(turns) if now.position != then.position + 1)
        opener = [turns[0], *branches][-1]
        has_thread = opener is not result and self._run.facts.history is History.AGENT
        question = replace(
            question,
            conversation=self._id_of(opener),
            history=tuple(self._as_told(each, case) for each in before),
            thread=_answer_of(before[-1]).thread if has_thread else "",
            ends_thread=not (result.answer or self._is_continued(result)),
        )
        if lost := next((each for each in before if _answer_of(each).failure), None):
            remedy = ". Clear its label, and a resume asks it again" * bool(lost.label)
            return question, f"not asked: the earlier turn `{lost.case.id}` got no answer{remedy}"
        return question, ""

    def second_asks(self, due: Iterable[Result]) -> list[Result]:
        """One more attempt at each of these cases for the gate, with the turns that it needs."""
        needed = {turn.case.id: turn for result in due for turn in self._up_to(result)}
        # Turns find each other by the number of their attempt, so they take the same.
        last: dict[str, int] = defaultdict(int)
        for case_id, turn in needed.items():
            own = self._results.attempts(self._run, case_id)[-1].attempt
            last[turn.conversation or case_id] = max(own, last[turn.conversation or case_id])
        return [
            Result(
                *(0, "", turn.position, last[turn.conversation or turn.case.id] + 1, turn.case),
                confirmation=True,
                conversation=turn.conversation,
                turn=turn.turn,
            )
            for turn in sorted(needed.values(), key=lambda turn: turn.position)
        ]

    def _is_continued(self, result: Result) -> bool:
        """Whether a later turn will be asked in its thread. Only the one right under it can be."""
        if self._run.facts.history is not History.AGENT:
            return False
        after = self._results.next_turn(self._run, result)
        return after is not None and after.case.follows == result.case.id

    def _up_to(self, result: Result) -> Sequence[Result]:
        turns = [result]
        while before := self.turn_before(turns[-1]):
            turns.append(before)
        return turns[::-1]

    def _id_of(self, opener: Result) -> str:
        return str(uuid.uuid5(uuid.UUID(self._run.id), f"{opener.attempt} {opener.case.id}"))

    def _as_told(self, earlier: Result, asked: Case) -> PastTurn:
        case, answer = earlier.case, _answer_of(earlier)
        if self._run.facts.history is History.AGENT:
            return PastTurn(case.question, answer.sql, answer.prose)
        if not case.expected_sql:
            # What it asked back is what the next turn replies to.
            return PastTurn(case.question, "" if case.expects else answer.sql, answer.prose)
        # A turn may only reword an earlier one, whose SQL would then give it away.
        dialect = self._snapshot.schema_for(asked).dialect
        told, wanted = map(self._snapshot.expected_for, (case, asked))
        leaks = any(same_sql(x, y, dialect) for x in told for y in wanted)
        refused = self._snapshot.resolution_for(case.database).refused
        return PastTurn(case.question, "" if leaks or told[0] in refused else told[0])


class TurnQueue:
    """Hands out pending results, and holds a turn back until the one before it has its answer.

    A turn that waits takes up no lane, so other conversations go on meanwhile.
    """

    def __init__(self, pending: Iterator[Result], conversations: Conversations) -> None:
        self._pending = pending
        self._conversations = conversations
        self._released: deque[Result] = deque()
        # By the key of the result that they wait for.
        self._waiting: dict[int, list[Result]] = defaultdict(list)

    def take(self) -> Result | None:
        while result := self._released.popleft() if self._released else next(self._pending, None):
            before = None if result.answer else self._conversations.turn_before(result)
            if before is None or before.answer:
                return result
            self._waiting[before.key].append(result)
        return None

    def release_turns_after(self, result: Result) -> None:
        self._released += self._waiting.pop(result.key, ())


def _answer_of(result: Result) -> Answer:
    assert result.answer, "a turn is taken up only once those before it have their answers"
    return result.answer
