"""The built-in agent: a model behind any OpenAI-compatible endpoint, given the product."""

from typing import Annotated

from pydantic import AfterValidator, Field

from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.agents.filling import Filling
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.scrubber import Scrubber
from sqlassay_server.agents.settings import ChatSettings, Text, check_placeholders
from sqlassay_server.agents.templates import PROMPT_FIELDS, chat_turns
from sqlassay_server.model.answer import REFUSAL, Question, Turn
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidSql

_REPAIR = "That query failed:\n{error}\n\nReply with a corrected query in a ```sql block."


def _prompt(template: str) -> str:
    check_placeholders(template, PROMPT_FIELDS)
    return template


class OpenAISettings(ChatSettings):
    prompt: Annotated[Text, AfterValidator(_prompt)] | None = None
    sample_values: int = Field(0, ge=0, le=20)
    max_examples: int = Field(50, ge=0)
    repairs: int = Field(0, ge=0, le=5)

    templates = ("headers",)

    def open(self, context: AgentContext) -> Agent:
        return OpenAIAgent(self, context)


class OpenAIAgent(Agent):
    def __init__(self, settings: OpenAISettings, context: AgentContext) -> None:
        # Imported here so that checking a product's settings never loads the HTTP client.
        from sqlassay_server.agents.chat import Chat
        from sqlassay_server.agents.prompt import Prompter

        self._settings = settings
        self._context = context
        self._scrubber = Scrubber(context.environment)
        self._chat = Chat(settings, context.environment)
        self._prompter = Prompter(settings, context)

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        try:
            return await self._converse(question, exchange)
        except DatabaseUnreachable as error:
            # To go on without its samples or its repair would hold the outage against the agent.
            raise Outage("database unreachable", str(error)) from None

    async def close(self) -> None:
        await self._chat.close()

    async def _converse(self, question: Question, exchange: Exchange) -> Reply:
        filling = Filling(question, self._context.product, self._settings)
        headers = filling.headers(self._settings.headers)
        with exchange.off_the_clock():
            system = await self._prompter.system_prompt(question)
        messages = [Turn("system", system), *chat_turns(question)]
        for message in messages:
            exchange.record_request(message.role, message.content)
        reply = await self._reply(messages, headers, exchange)
        for repair in range(1, self._settings.repairs + 1):
            error = await self._error_of(reply.sql, question.database, exchange)
            if not error:
                break
            exchange.report(f"repair {repair} of {self._settings.repairs}")
            complaint = _REPAIR.format(error=error)
            exchange.record("user", complaint)
            messages += [Turn("assistant", reply.text), Turn("user", complaint)]
            await exchange.wait_for_turn()
            reply = await self._reply(messages, headers, exchange)
        return reply

    async def _reply(
        self, messages: list[Turn], headers: dict[str, str], exchange: Exchange
    ) -> Reply:
        completion = await self._chat.complete(messages, exchange, headers)
        if completion.refused:
            return Reply("", completion.text, kind=REFUSAL)
        return Reply(extract_sql(completion.text), completion.text)

    async def _error_of(self, sql: str, database: str, exchange: Exchange) -> str:
        if not sql:
            return ""
        try:
            # An endless query is a wrong answer. It must not use up the deadline and pass for
            # an outage.
            with exchange.off_the_clock():
                await self._context.query(database, self._scrubber.sql(sql), 1)
        except InvalidSql as error:
            return self._scrubber.text(str(error), 2000)
        return ""
