"""A Snowflake Cortex Agent, which plans, runs SQL itself, and streams what it does."""

import re
from typing import Any, Literal, Self
from urllib.parse import quote

import httpx2
from pydantic import Field, JsonValue, model_validator

from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.kinds.cortex_agent_events import has_ended, read_run
from sqlassay_server.agents.kinds.snowflake_login import LOGIN_KEYS, SnowflakeSettings
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.settings import Text
from sqlassay_server.agents.streams import SERVER_SENT_EVENTS, Stream, media_type
from sqlassay_server.agents.templates import chat_turns, history_text
from sqlassay_server.model.answer import Question
from sqlassay_server.model.environment import VARIABLE
from sqlassay_server.model.errors import AgentMisconfigured

_NAME = r'("(?:[^"]|"")+"|[^".\s]+)'
_FULL_NAME = re.compile(rf"{_NAME}\.{_NAME}\.{_NAME}")
_IN_FULL = "needs the `agent` in full, as DATABASE.SCHEMA.NAME"
_Part = Literal["models", "instructions", "orchestration", "tools", "tool_resources"]


class CortexAgentSettings(SnowflakeSettings):
    # An agent object, or else what one would be created from.
    agent: Text | None = None
    specification: dict[_Part, JsonValue] | None = None
    send_instructions: bool = False
    # Snowflake ends a request after as long.
    timeout: float = Field(900, gt=0, le=86_400)

    only_how_it_is_called = LOGIN_KEYS
    names_of_what_answers = ("agent",)

    @model_validator(mode="after")
    def _names_one_agent(self) -> Self:
        if bool(self.agent) == bool(self.specification):
            raise ValueError("needs exactly one of `agent` and `specification`")
        if self.agent and not (VARIABLE.search(self.agent) or _FULL_NAME.fullmatch(self.agent)):
            raise ValueError(_IN_FULL)
        if self.agent and self.send_instructions:
            raise ValueError("can have `send_instructions` only with a `specification`")
        if not isinstance((self.specification or {}).get("instructions", {}), dict):
            raise ValueError("needs `specification.instructions` to be a mapping")
        return self

    def open(self, context: AgentContext) -> Agent:
        return CortexAgent(self, context)


class CortexAgent(Agent):
    def __init__(self, settings: CortexAgentSettings, context: AgentContext) -> None:
        path = _path_of(settings.agent) if settings.agent else "/api/v2/cortex/agent:run"
        self._endpoint = settings.endpoint(context, accept=SERVER_SENT_EVENTS)
        self._url = self._endpoint.url.join(path)
        self._told = context.product.instructions if settings.send_instructions else ""
        self._specification = _with_instructions(settings.specification or {}, self._told)

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        # Not in a thread of Snowflake's, where a lost try would stay and which has to be deleted.
        turns = chat_turns(question)
        for role, text in (("instructions", self._told), ("history", history_text(question))):
            if text:
                exchange.record_request(role, text)
        exchange.record_request("user", turns[-1].content)
        messages = [
            {"role": turn.role, "content": [{"type": "text", "text": turn.content}]}
            for turn in turns
        ]
        body = {**self._specification, "messages": messages, "stream": True}
        async with self._endpoint.response("POST", self._url, body) as response:
            if media_type(response) != SERVER_SENT_EVENTS:
                await response.aread()
                raise Outage("unexpected reply", response.text)
            stream = Stream(response)
            try:
                await stream.receive()
            except httpx2.RequestError:
                # After a long run Snowflake often just hangs up once it has said all.
                if not has_ended(stream):
                    raise
            finally:
                if not has_ended(stream):
                    exchange.record("response", stream.text)
        return read_run(stream, exchange)

    async def close(self) -> None:
        await self._endpoint.close()


def _path_of(agent: str) -> str:
    if not (parts := _FULL_NAME.fullmatch(agent)):
        raise AgentMisconfigured(f"A Cortex Agent {_IN_FULL}. Check its variables.")
    database, schema, name = (quote(part, safe="") for part in parts.groups())
    return f"/api/v2/databases/{database}/schemas/{schema}/agents/{name}:run"


def _with_instructions(specification: dict[Any, Any], more: str) -> dict[str, Any]:
    """They go to the part of the agent that plans, and writes the SQL."""
    if not more:
        return specification
    own = specification.get("instructions", {})
    joined = f"{own.get('orchestration') or ''}\n{more}".strip()
    return specification | {"instructions": own | {"orchestration": joined}}
