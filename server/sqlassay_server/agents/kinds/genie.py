"""A Databricks Genie space, through its Conversation API."""

import asyncio
import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import jmespath
from pydantic import Field

from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.documents import to_json
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.kinds.databricks_login import LOGIN_KEYS, DatabricksSettings
from sqlassay_server.agents.kinds.genie_cleanup import Cleanup, refuse_if_full
from sqlassay_server.agents.kinds.genie_parameters import with_parameters
from sqlassay_server.agents.outage import RATE_LIMITED, Outage
from sqlassay_server.agents.replies import parse_json
from sqlassay_server.agents.settings import Text
from sqlassay_server.agents.templates import with_context
from sqlassay_server.model.answer import CLARIFICATION, REFUSAL, Question
from sqlassay_server.model.errors import AgentMisconfigured

_ANSWERED = ("COMPLETED", "QUERY_RESULT_EXPIRED")
_ENDED = (*_ANSWERED, "FAILED", "CANCELLED")
# Genie wrote a query and could not run it. It is graded like any other, on the product's database.
_FAULTS_OF_THE_QUERY = (
    "SQL_EXECUTION_EXCEPTION",
    "DESCRIBE_QUERY_INVALID_SQL_ERROR",
    "INVALID_SQL_MULTIPLE_DATASET_REFERENCES_EXCEPTION",
    "INVALID_SQL_MULTIPLE_STATEMENTS_EXCEPTION",
    "INVALID_SQL_UNKNOWN_TABLE_EXCEPTION",
    "INVALID_TABLE_IDENTIFIER_EXCEPTION",
)
_FILTERED = "CONTENT_FILTER_EXCEPTION"
_FAULTS_OF_THE_SPACE = (
    "NO_DEPLOYMENTS_AVAILABLE_TO_WORKSPACE",
    "NO_TABLES_TO_QUERY_EXCEPTION",
    "TOO_MANY_TABLES_EXCEPTION",
    "UNKNOWN_AI_MODEL",
    "WAREHOUSE_ACCESS_MISSING_EXCEPTION",
    "WAREHOUSE_NOT_FOUND_EXCEPTION",
)
_MOST_FAILED_POLLS = 5
# The questions in a thread that Genie has answered, or may yet.
_NOT_IN_VAIN = "messages[?attachments || (status != 'FAILED' && status != 'CANCELLED')].content"


class GenieSettings(DatabricksSettings):
    space_id: Text
    keep_conversations: bool = False
    poll_seconds: float = Field(1, gt=0)
    # A stopped warehouse takes minutes to start.
    timeout: float = Field(600, gt=0, le=86_400)

    only_how_it_is_called = (*LOGIN_KEYS, "keep_conversations", "poll_seconds")
    names_of_what_answers = ("space_id",)

    def open(self, context: AgentContext) -> Agent:
        return GenieAgent(self, context)


class GenieAgent(Agent):
    def __init__(self, settings: GenieSettings, context: AgentContext) -> None:
        self._endpoint = settings.endpoint(context.environment)
        self._cleanup = Cleanup(self._endpoint)
        self._settings = settings
        self._schemas = context.schemas
        self._space = f"/api/2.0/genie/spaces/{quote(settings.space_id, safe='')}"
        # The threads that are known to end with an answer that this agent passed on.
        self._settled: set[str] = set()

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        ids = await self._follow_up(question, exchange) if question.thread else None
        thread, message_id = ids or await self._start(question, exchange)
        try:
            message = await self._outcome(f"{self._messages(thread)}/{quote(message_id)}", exchange)
            exchange.record("response", to_json(message))
            reply = _read(message, self._schemas[question.database].dialect)
        except BaseException:
            # The thread of the turn before stays, for the next try or a resume.
            self._delete({thread} - {question.thread})
            raise
        is_continued = question.conversation and not question.ends_thread
        self._delete({thread, question.thread} - {thread if is_continued else ""})
        if not question.conversation:
            return reply
        self._settled.add(thread)
        return replace(reply, thread=thread)

    async def close(self) -> None:
        await self._cleanup.finish()
        await self._endpoint.close()

    def _conversation(self, thread: str) -> str:
        return f"{self._space}/conversations/{quote(thread, safe='')}"

    def _messages(self, thread: str) -> str:
        return f"{self._conversation(thread)}/messages"

    def _delete(self, threads: set[str]) -> None:
        if not self._settings.keep_conversations:
            for thread in filter(None, threads):
                self._cleanup.delete(self._conversation(thread))

    async def _start(self, question: Question, exchange: Exchange) -> tuple[str, str]:
        path = f"{self._space}/start-conversation"
        try:
            return await self._post(path, with_context(question), exchange)
        except (Outage, AgentMisconfigured) as error:
            # A quota may come as HTTP 429 too, though no wait would help.
            refuse_if_full(str(error).removeprefix(f"{RATE_LIMITED}: "))
            raise

    async def _follow_up(self, question: Question, exchange: Exchange) -> tuple[str, str] | None:
        """Asks in the thread of the turn before. None if that cannot be used."""
        thread, content = question.thread, with_context(question, but_for=["history"])
        is_settled = thread in self._settled
        self._settled.discard(thread)
        if not is_settled and await self._was_asked(question, content):
            why = "Genie would see an earlier try at this question."
        else:
            try:
                return await self._post(self._messages(thread), content, exchange, thread)
            except (Outage, AgentMisconfigured) as error:
                if isinstance(error, Outage) and error.retry:
                    raise
                # If the token or the space is at fault, starting anew will say so.
                why = str(error)
            await exchange.wait_for_turn()
        exchange.record("note", f"Starting a new conversation, with the history as text. {why}")
        return None

    async def _was_asked(self, question: Question, content: str) -> bool:
        """Whether a lost try or a killed run left the question in the thread."""
        try:
            listed = await self._endpoint.request(
                "GET", self._messages(question.thread), page_size="100"
            )
            asked = jmespath.search(_NOT_IN_VAIN, parse_json(listed)) or []
        except (Outage, AgentMisconfigured):
            # Asking will show whether the thread is gone.
            return False
        return asked.count(content) > sum(
            past.question == question.text for past in question.history
        )

    async def _post(
        self, path: str, content: str, exchange: Exchange, thread: str = ""
    ) -> tuple[str, str]:
        """The ids of the conversation and of its new message."""
        exchange.record_request("user", content)
        posted = parse_json(await self._endpoint.request("POST", path, {"content": content}))
        match posted:
            case {"message_id": str(message)} if thread:
                return thread, message
            case {"conversation_id": str(conversation), "message_id": str(message)}:
                return conversation, message
            case _:
                raise Outage("unexpected reply", to_json(posted))

    async def _outcome(self, path: str, exchange: Exchange) -> dict[str, Any]:
        status = ""
        while (message := await self._poll(path))["status"] not in _ENDED:
            if message["status"] != status:
                status = message["status"]
                exchange.report(status.lower().replace("_", " "))
            await asyncio.sleep(self._settings.poll_seconds)
        return message

    async def _poll(self, path: str) -> dict[str, Any]:
        """Rides out a failed poll, since starting over would spend one of a few questions."""
        for _ in range(_MOST_FAILED_POLLS - 1):
            try:
                return await self._fetch(path)
            except Outage as outage:
                if not outage.retry:
                    raise
                await asyncio.sleep(max(outage.retry_after or 0, self._settings.poll_seconds))
        return await self._fetch(path)

    async def _fetch(self, path: str) -> dict[str, Any]:
        message = parse_json(await self._endpoint.request("GET", path))
        if not isinstance(message, dict):
            raise Outage("unexpected reply", to_json(message))
        return message | {"status": str(message.get("status") or "SUBMITTED")}


def _read(message: dict[str, Any], dialect: str) -> Reply:
    query = jmespath.search("attachments[?query.query].query | [-1]", message)
    sql = with_parameters(query, dialect) if query else ""
    texts = jmespath.search("attachments[].[text.content, query.description][]", message) or []
    text = "\n\n".join(map(str, filter(None, texts)))
    kind = str(jmespath.search("error.type", message) or "")
    said = f"{kind} {jmespath.search('error.error', message) or ''}".strip()
    if message["status"] in _ANSWERED or (sql and kind in _FAULTS_OF_THE_QUERY):
        purposes = jmespath.search("attachments[?text].to_string(text.purpose)", message) or []
        only_asks = not sql and set(purposes) == {"FOLLOW_UP_QUESTION"}
        return Reply(sql, text or sql, kind=CLARIFICATION if only_asks else "")
    if kind == _FILTERED:
        return Reply("", text or said, kind=REFUSAL)
    if kind in _FAULTS_OF_THE_SPACE:
        raise AgentMisconfigured(f"Genie cannot answer in this space. Check its set-up. {said}")
    if kind.startswith("RATE_LIMIT_EXCEEDED"):
        wait = re.search(r"(\d+) ?s(?:ec|\b)", said)
        raise Outage(RATE_LIMITED, said, retry_after=float(wait[1]) if wait else None)
    # Asking again after a failed query would give Genie a second chance that others don't get.
    may_pass = kind not in _FAULTS_OF_THE_QUERY
    raise Outage(f"Genie's message {message['status'].lower()}", said, retry=may_pass)
