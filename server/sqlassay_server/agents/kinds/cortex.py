"""Snowflake Cortex Analyst, through its REST API."""

from typing import Any, Literal, Self

import jmespath
from pydantic import model_validator

from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.documents import to_json
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.kinds.snowflake_login import LOGIN_KEYS, SnowflakeSettings
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.replies import parse_json
from sqlassay_server.agents.settings import Text
from sqlassay_server.agents.templates import NO_ANSWER, history_text, with_context
from sqlassay_server.model.answer import CLARIFICATION, PastTurn, Question

_PATH = "/api/v2/cortex/analyst/message"


class CortexSettings(SnowflakeSettings):
    semantic_view: Text | None = None
    semantic_model_file: Text | None = None
    semantic_model: Text | None = None
    semantic_models: (
        list[dict[Literal["semantic_view", "semantic_model_file", "inline_semantic_model"], Text]]
        | None
    ) = None

    only_how_it_is_called = LOGIN_KEYS
    names_of_what_answers = ("semantic_view", "semantic_model_file")

    @property
    def semantics(self) -> dict[str, Any]:
        return {key: value for key, value in self if key.startswith("semantic_") and value}

    @model_validator(mode="after")
    def _has_one_source_of_semantics(self) -> Self:
        if len(self.semantics) != 1:
            raise ValueError(
                "needs exactly one of `semantic_view`, `semantic_model_file`, `semantic_model` "
                "and `semantic_models`"
            )
        return self

    def open(self, context: AgentContext) -> Agent:
        return CortexAnalyst(self, context)


class CortexAnalyst(Agent):
    def __init__(self, settings: CortexSettings, context: AgentContext) -> None:
        self._endpoint = settings.endpoint(context, accept="application/json")
        self._semantics = settings.semantics

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        text = with_context(question, but_for=["history"])
        if question.history:
            exchange.record_request("history", history_text(question))
        exchange.record_request("user", text)
        messages = [each for past in question.history for each in _messages_of(past)]
        messages.append({"role": "user", "content": [_text(text)]})
        body = {"messages": messages, "stream": False, **self._semantics}
        response = await self._endpoint.request("POST", _PATH, body)
        exchange.record("response", response)
        match parse_json(response):
            case {"message": {"content": [_, *_] as content}}:
                return _read(content, exchange)
            case other:
                raise Outage("unexpected reply", to_json(other))

    async def close(self) -> None:
        await self._endpoint.close()


def _messages_of(past: PastTurn) -> list[dict[str, Any]]:
    said = [_text(past.reply)] if past.reply.strip() not in ("", past.sql) else []
    if past.sql:
        said.append({"type": "sql", "statement": past.sql})
    return [
        {"role": "user", "content": [_text(past.question)]},
        {"role": "analyst", "content": said or [_text(NO_ANSWER)]},
    ]


def _text(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def _read(content: Any, exchange: Exchange) -> Reply:
    for name in jmespath.search("[].confidence.verified_query_used.name", content):
        exchange.record("note", f"Cortex Analyst built on the verified query {name}.")
    sql = str(jmespath.search("[?type == 'sql'].statement | [-1]", content) or "").strip()
    lines = [str(text) for text in jmespath.search("[?type == 'text'].text", content)]
    suggestions = jmespath.search("[].suggestions[]", content)
    lines += [f"- {question}" for question in suggestions]
    kind = CLARIFICATION if suggestions and not sql else ""
    return Reply(sql, "\n".join(lines) or sql, kind=kind)
