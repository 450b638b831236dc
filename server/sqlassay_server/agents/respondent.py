"""Any kind of agent, as a run asks it."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Self

from sqlassay_server.agents.agent import Agent, Reply
from sqlassay_server.agents.caller import Caller, Watch
from sqlassay_server.agents.extraction import as_told
from sqlassay_server.agents.outage import CutOff, Outage, refuse_if_too_long
from sqlassay_server.agents.scrubber import Scrubber
from sqlassay_server.agents.settings import CallSettings
from sqlassay_server.model.answer import Answer, Question
from sqlassay_server.model.answer_parts import LONGEST_SQL
from sqlassay_server.model.environment import Environment


class Respondent:
    def __init__(self, agent: Agent, settings: CallSettings, environment: Environment) -> None:
        self._agent = agent
        self._environment = environment
        self._caller = Caller(settings, Scrubber(environment))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._agent.close()

    async def ask(
        self,
        question: Question,
        on_progress: Callable[[str], None],
        watch: Watch = nullcontext,
        public: str = "",
    ) -> Answer:
        """An outage is an Answer with a `failure`. Raises AgentMisconfigured.

        `public` is for the Scrubber. The agent never sees it.
        """
        scrubber = Scrubber(self._environment, public)
        exchange = self._caller.begin(on_progress)
        try:
            work = partial(self._agent.answer, question, exchange)
            answer = _fit_to_store(await self._caller.call(work, exchange, watch), scrubber)
            answer = replace(answer, seconds=exchange.seconds)
        except Outage as outage:
            answer = Answer(failure=self._caller.describe(outage, exchange))
        return replace(
            answer,
            transcript=scrubber.transcript(exchange.turns),
            tries=exchange.tries,
            usage=self._caller.usage(exchange),
        )


def _fit_to_store(reply: Reply, scrubber: Scrubber) -> Answer:
    if len(reply.sql) > LONGEST_SQL:
        raise CutOff(f"its SQL is longer than {LONGEST_SQL:,} characters")
    if reply.table:
        refuse_if_too_long(len(reply.table.rows))
    return Answer(
        sql=scrubber.sql(reply.sql),
        reply=scrubber.reply(as_told(reply.text), reply.sql),
        queries=tuple(map(scrubber.sql, reply.queries)),
        table=reply.table and scrubber.table(reply.table),
        kind=reply.kind,
        thread=scrubber.line(reply.thread),
    )
