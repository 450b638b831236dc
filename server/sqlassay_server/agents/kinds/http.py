"""An agent behind a URL, asked by POST."""

from pydantic import Field

from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.documents import to_json
from sqlassay_server.agents.events import read_stream, usage_of
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.agents.filling import Filling
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.replies import parse_json, read_document
from sqlassay_server.agents.settings import OwnAgentSettings, RequestTemplate, Url
from sqlassay_server.agents.sql_or_prose import is_statement
from sqlassay_server.agents.streams import CUT_SHORT, STREAM_TYPES, Stream, media_type
from sqlassay_server.agents.templates import with_texts
from sqlassay_server.agents.web import Endpoint
from sqlassay_server.model.answer import Question


class HttpSettings(OwnAgentSettings):
    url: Url
    headers: dict[str, str] = Field({})
    request: RequestTemplate | None = None

    templates = ("url", "headers", "request")

    def open(self, context: AgentContext) -> Agent:
        return HttpAgent(self, context)


class HttpAgent(Agent):
    def __init__(self, settings: HttpSettings, context: AgentContext) -> None:
        self._settings = settings
        self._product = context.product
        self._endpoint = Endpoint(settings.url, settings.headers, context.environment)
        self._template = with_texts(settings.request, context.environment.expand)
        self._says_when_done = False

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        filling = Filling(question, self._product, self._settings)
        url = self._endpoint.url_like(filling.url(self._settings.url))
        headers = filling.headers(self._settings.headers)
        exchange.record_request("request", to_json(filling.request(self._settings.request)))
        request = filling.request(self._template)
        async with self._endpoint.response("POST", url, request, headers) as response:
            if media_type(response) in STREAM_TYPES:
                return await self._streamed(Stream(response), exchange)
            await response.aread()
        text = response.text
        exchange.record("response", text)
        # Other plain text is as likely a gateway's "upstream unavailable" as the agent's prose.
        if is_statement(text) or text.lstrip().startswith("```"):
            return Reply(extract_sql(text), text)
        return read_document(parse_json(text), self._settings, exchange)

    async def close(self) -> None:
        await self._endpoint.close()

    async def _streamed(self, stream: Stream, exchange: Exchange) -> Reply:
        try:
            await stream.receive()
        finally:
            exchange.record("response", stream.text)
            exchange.usage += usage_of(stream)
        if self._says_when_done and not (stream.is_done or stream.has_known_length):
            raise Outage(CUT_SHORT, "it lacks the `done` with which this agent's others end")
        self._says_when_done = self._says_when_done or stream.is_done
        return read_stream(stream, self._settings)
