"""Decides which results to ask the judge about, and asks."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Self

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.caller import Caller, Watch
from sqlassay_server.agents.checking import checked, expanded
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import CutOff, Outage
from sqlassay_server.agents.scrubber import Scrubber
from sqlassay_server.judge.records import JudgeCase, JudgeReply, JudgeRequest
from sqlassay_server.judge.settings import JudgeSettings
from sqlassay_server.judge.verdicts import RESPONSE_FORMATS, NoJudgement, read_judgement
from sqlassay_server.model.answer import CLARIFICATION, Answer
from sqlassay_server.model.case import Case
from sqlassay_server.model.grade import (
    MATCHES,
    OTHER_QUERY,
    OWN_SESSION,
    Grade,
    Judgement,
    Reason,
    Verdict,
)
from sqlassay_server.model.product import Settings

_UNSETTLED = (Reason.DIFFERENT_RESULT, Reason.DIFFERENT_VALUE, Reason.BOTH_EMPTY, Reason.DOUBTED)
_NOTHING_TO_SHOW = "The answer has no SQL, and no prose that the judge may be shown."
_LONGEST_REASONING = 8000


def open_judge(settings: Settings, context: AgentContext) -> "Judge":
    """Raises MissingVariable or AgentMisconfigured. Touches no network."""
    return Judge(expanded(checked(JudgeSettings, settings, "judge"), context.environment), context)


class Judge:
    def __init__(self, settings: JudgeSettings, context: AgentContext) -> None:
        # Imported here so that a product without a judge never loads the HTTP client.
        from sqlassay_server.agents.chat import Chat
        from sqlassay_server.judge.prompt import JudgePrompter

        self._settings = settings
        self._scrubber = Scrubber(context.environment)
        self._caller = Caller(settings, self._scrubber)
        self._chat = Chat(settings, context.environment, RESPONSE_FORMATS[settings.response_format])
        self._prompter = JudgePrompter(settings, context)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._chat.close()

    def wants(self, case: Case, grade: Grade, answer: Answer | None = None) -> bool:
        """Without `answer`, one that has no SQL is taken to have prose."""
        sends_rows, ruling = self._settings.send_rows, grade.ruling
        if grade.words_decide:
            return sends_rows
        if case.expects:
            return bool(case.rubric.strip() and sends_rows and answer and answer.prose)
        # The graded query's result, which is all that the judge would see, is beside the point.
        if (ruling and ruling.rule in (OTHER_QUERY, OWN_SESSION)) or (
            grade.cause == CLARIFICATION and grade.reason is not Reason.NO_SQL
        ):
            return False
        if answer and answer.rows_only and not sends_rows:
            return False
        if grade.reason in _UNSETTLED or (ruling and ruling.verdict is Verdict.NEEDS_REVIEW):
            return True
        if grade.reason in MATCHES:
            return self._settings.audit_matches
        has_rubric = bool(case.rubric.strip() or self._settings.rubric.strip())
        if not has_rubric or grade.reason not in (Reason.NO_EXPECTED_SQL, Reason.NO_SQL):
            return False
        if answer is None:
            return grade.reason is Reason.NO_EXPECTED_SQL or self._settings.send_rows
        return self._prompter.can_show(answer)

    async def prepare(self, judge_case: JudgeCase) -> JudgeRequest:
        return await asyncio.to_thread(self._prompter.request, judge_case)

    async def ask(
        self, request: JudgeRequest, on_progress: Callable[[str], None], watch: Watch = nullcontext
    ) -> JudgeReply:
        """An outage is a reply with `unreachable` set. Raises AgentMisconfigured."""
        if not request.messages:
            return JudgeReply(error=_NOTHING_TO_SHOW)
        exchange = self._caller.begin(on_progress)
        exchange.turns += request.messages
        try:
            reply = JudgeReply(await self._judge(request, exchange, watch))
        except Outage as outage:
            error = self._caller.describe(outage, exchange)
            reply = JudgeReply(error=error, unreachable=not isinstance(outage, CutOff))
        except NoJudgement as reason:
            reply = JudgeReply(error=self._scrubber.line(str(reason)))
        transcript = self._scrubber.transcript(exchange.turns)
        return replace(reply, transcript=transcript, usage=self._caller.usage(exchange))

    async def _judge(self, request: JudgeRequest, exchange: Exchange, watch: Watch) -> Judgement:
        completion = await self._caller.call(
            lambda: self._chat.complete(request.messages, exchange), exchange, watch
        )
        if completion.refused:
            raise NoJudgement(f"The judge refused: {completion.text}")
        judgement = read_judgement(completion.text)
        return replace(
            judgement,
            reasoning=self._scrubber.text(judgement.reasoning, _LONGEST_REASONING),
            model=self._scrubber.line(self._settings.model),
            usage=self._caller.usage(exchange),
        )
