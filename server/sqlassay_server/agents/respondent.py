"""Any kind of agent, as a run asks it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Self

from sqlassay_server.agents.agent import Agent
from sqlassay_server.agents.caller import Caller
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import CutOff, Outage, refuse_if_too_long
from sqlassay_server.agents.scrubber import Scrubber
from sqlassay_server.agents.settings import CallSettings
from sqlassay_server.model.answer import Answer, Question
from sqlassay_server.model.answer_parts import LONGEST_SQL
from sqlassay_server.model.environment import Environment


class Respondent:
    def __init__(self, agent: Agent, settings: CallSettings, environment: Environment) -> None:
        self._agent = agent
        self._scrubber = Scrubber(environment)
        self._caller = Caller(settings, self._scrubber)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._agent.close()

    async def ask(self, question: Question, on_progress: Callable[[str], None]) -> Answer:
        """An outage is an Answer with a `failure`. Raises AgentMisconfigured."""
        exchange = self._caller.begin(on_progress)
        try:
            answer = await self._answer(question, exchange)
        except Outage as outage:
            answer = Answer(failure=self._caller.describe(outage, exchange))
        return replace(
            answer,
            transcript=self._scrubber.transcript(exchange.turns),
            tries=exchange.tries,
            usage=self._caller.usage(exchange),
        )

    async def _answer(self, question: Question, exchange: Exchange) -> Answer:
        reply = await self._caller.call(lambda: self._agent.answer(question, exchange), exchange)
        if len(reply.sql) > LONGEST_SQL:
            raise CutOff(f"its SQL is longer than {LONGEST_SQL:,} characters")
        if reply.table:
            refuse_if_too_long(len(reply.table.rows))
        return Answer(
            sql=self._scrubber.sql(reply.sql),
            reply=self._scrubber.text(reply.text),
            seconds=exchange.seconds,
            queries=tuple(map(self._scrubber.sql, reply.queries)),
            table=reply.table and self._scrubber.table(reply.table),
            kind=reply.kind,
            thread=self._scrubber.line(reply.thread),
        )
