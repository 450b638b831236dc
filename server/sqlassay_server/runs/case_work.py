"""One case's way through a run: ask, execute and grade, judge, store."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple, get_args

from sqlassay_server.assessment.submission import Evaluation
from sqlassay_server.judge import Judge, JudgeCase
from sqlassay_server.model.answer import Answer, Question, Turn, Usage
from sqlassay_server.model.run import Activity, Judging, Result, Run
from sqlassay_server.runs.breaker import Breaker
from sqlassay_server.runs.budget import Spending
from sqlassay_server.runs.conversations import Conversations
from sqlassay_server.runs.evaluator import Evaluator
from sqlassay_server.runs.grants import refuse_if_not_granted
from sqlassay_server.runs.labels import earlier_labels, labelled_answers
from sqlassay_server.runs.participants import Participants
from sqlassay_server.runs.places import Places
from sqlassay_server.runs.rebuilds import Rebuilds
from sqlassay_server.runs.submitting import submission_of, with_query_to_grade
from sqlassay_server.store import Store
from sqlassay_server.store.result_store import Party

_REMEMBERED = (
    Turn("note", "The judge had been asked exactly this before, so its reply was reused."),
)


class _Graded(NamedTuple):
    result: Result
    evaluation: Evaluation
    judge_transcript: tuple[Turn, ...]


class CaseWork:
    def __init__(
        self, store: Store, run: Run, participants: Participants, conversations: Conversations
    ) -> None:
        self._conversations = conversations
        self._store = store
        self._run = run
        self._participants = participants
        self._agent_places = places = Places(run.facts.concurrency)
        self.evaluator = Evaluator(participants, run.facts.concurrency, places.has_long_queue)
        self._rebuilds = Rebuilds(participants)
        self._judge_places = asyncio.Semaphore(run.facts.concurrency)
        self.breakers: dict[Party, Breaker] = {
            party: Breaker(store.results.asked_in_vain(run, party)) for party in get_args(Party)
        }
        # Set to keep the cases that are waiting for a place from taking one.
        self.is_stopping = False
        self.spending = Spending(store, run)
        # Called once the budget allows no more.
        self.on_spent: Callable[[], None] = lambda: None
        self._has_labels = store.lasting_labels.exist(run.product)
        self._unrecorded: list[_Graded] = []
        self._activities: dict[int, Activity] = {}
        self._judge_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def activities(self) -> list[Activity]:
        return list(self._activities.copy().values())

    async def carry_out(self, result: Result) -> None:
        try:
            question, hindrance = self._conversations.question_for(result)
            answer = result.answer or await self._ask(result, question, hindrance)
            result = replace(result, answer=answer)
            evaluation = await self._evaluate(result, question)
            judging, transcript = await self._judge(result, question, answer, evaluation)
            graded = replace(result, grade=evaluation.grade, judging=judging)
            self._unrecorded.append(_Graded(graded, evaluation, transcript))
            try:
                # A batch's results arrive in one turn of the loop, and so share a transaction.
                await asyncio.sleep(0)
            finally:
                self._record()
        finally:
            self._activities.pop(result.key, None)

    def _record(self) -> None:
        store, run, product = self._store, self._run, self._participants.snapshot.product
        unrecorded, self._unrecorded = self._unrecorded, []
        if not unrecorded:
            return
        with store.writing(flush=False):
            has_labels = store.lasting_labels.exist(run.product)
            for result, evaluation, transcript in unrecorded:
                label = None
                if has_labels:
                    label, suggestion = earlier_labels(store, product, result, evaluation.alike)
                    result = replace(result, suggested_label=suggestion)
                store.comparisons.put(result, evaluation.comparisons)
                store.results.record_grade(run, result, transcript)
                if label:
                    store.results.take_over_label(result, label)

    async def _ask(self, result: Result, question: Question, hindrance: str) -> Answer:
        agent = self._participants.agent
        assert agent is not None, "a run without an agent has every answer from the start"
        answer = Answer(failure=hindrance, tries=0)
        if not hindrance:
            # Before the queue too, where thousands would each wait for their turn to be set aside.
            self.breakers["agent"].admit(result)
            async with self._agent_places.take():
                if self.is_stopping:
                    raise asyncio.CancelledError
                self._begin(result, "asking agent")
                watch = partial(self.breakers["agent"].one_try, result)
                public = "\n".join(self._participants.snapshot.expected_for(result.case))
                answer = await agent.ask(question, partial(self._note, result), watch, public)
                # While it holds the place, so that the next question finds the run stopping.
                self._spend("agent", answer.usage, has_replied=answer.failure is None)
            del self._activities[result.key]
        answer = with_query_to_grade(answer, result.case, self._participants.snapshot)
        # Before grading, so that no crash makes anyone pay for this answer again.
        self._store.results.record_answer(result, answer)
        return answer

    async def _evaluate(self, result: Result, question: Question) -> Evaluation:
        snapshot, case = self._participants.snapshot, result.case
        submission = submission_of(snapshot, result, question.history)
        if self._has_labels:
            labelled = labelled_answers(self._store, snapshot.product, case)
            submission = replace(submission, labelled=labelled)
        on_stage = partial(self._begin, result)
        evaluate = partial(self.evaluator.evaluate, case.database, submission, on_stage)
        sql = submission.generated_sql
        evaluation = await self._rebuilds.outwait(case, sql, evaluate, on_stage)
        transcript = partial(self._store.results.transcript, result, "agent")
        refuse_if_not_granted(self._participants, case, sql, evaluation, transcript)
        return evaluation

    async def _judge(
        self, result: Result, asked: Question, answer: Answer, evaluation: Evaluation
    ) -> tuple[Judging | None, tuple[Turn, ...]]:
        judge = self._participants.judge
        if judge is None or not judge.wants(result.case, evaluation.grade, answer):
            return None, ()
        self._activities.pop(result.key, None)
        async with self._judge_places:
            if self.is_stopping:
                raise asyncio.CancelledError
            self._begin(result, "asking judge")
            comparisons = tuple(packed.unpack() for packed in evaluation.comparisons)
            expected = self._participants.snapshot.expected_for(result.case)
            case, grade = replace(result.case, expected_sql=expected), evaluation.grade
            question = JudgeCase(
                case, asked.database, answer, grade, comparisons, asked.now, asked.history
            )
            return await self._ask_judge_once(judge, result, question)

    async def _ask_judge_once(
        self, judge: Judge, result: Result, question: JudgeCase
    ) -> tuple[Judging, tuple[Turn, ...]]:
        request = await judge.prepare(question)
        async with self._judge_locks[request.key]:
            if remembered := self._store.judge_replies.find(self._run.product, request.key):
                return remembered, _REMEMBERED
            watch = partial(self.breakers["judge"].one_try, result)
            reply = await judge.ask(request, partial(self._note, result), watch)
            self._spend("judge", reply.usage, has_replied=reply.judgement is not None)
            judging = Judging(reply.judgement, reply.error, reply.unreachable, reply.usage)
            if not reply.unreachable:
                self._store.judge_replies.put(self._run.product, request.key, _unpaid(judging))
            return judging, reply.transcript

    def _spend(self, party: Party, usage: Usage | None, *, has_replied: bool) -> None:
        self.spending.add(party, usage, has_replied=has_replied)
        if self.spending.cause_to_pause:
            self.on_spent()

    def _begin(self, result: Result, stage: str) -> None:
        current = self._activities.get(result.key)
        if current is None or current.stage != stage:
            self._activities[result.key] = Activity(result.case, stage, datetime.now(UTC))

    def _note(self, result: Result, detail: str) -> None:
        self._activities[result.key] = replace(self._activities[result.key], detail=detail)


def _unpaid(judging: Judging) -> Judging:
    judgement = judging.judgement and replace(judging.judgement, usage=None)
    return replace(judging, judgement=judgement, usage=None)
