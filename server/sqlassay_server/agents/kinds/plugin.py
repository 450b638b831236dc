"""A Python function, named by an entry point.

It runs in a process of its own, because a thread could not be stopped at the deadline and would
see the backend's environment in place of the caller's.
"""

import json
import sys
from importlib.metadata import EntryPoint

from pydantic import Field, JsonValue

from sqlassay_server.agents import plugin_host
from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.documents import to_json
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.filling import Filling
from sqlassay_server.agents.process import Program
from sqlassay_server.agents.replies import parse_json, read_document
from sqlassay_server.agents.settings import OwnAgentSettings
from sqlassay_server.model.answer import Question
from sqlassay_server.model.errors import AgentMisconfigured


class PluginSettings(OwnAgentSettings):
    options: dict[str, JsonValue] = Field({})
    env: dict[str, str] = Field({})

    templates = ("env",)


class PluginAgent(Agent):
    def __init__(
        self, entry_point: EntryPoint, settings: PluginSettings, context: AgentContext
    ) -> None:
        self._entry_point = entry_point
        self._settings = settings
        self._product = context.product
        # -P keeps the host's folder off sys.path, where our `secrets` would hide the standard one.
        self._program = Program([sys.executable, "-P", plugin_host.__file__], settings.env, context)

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        filling = Filling(question, self._product, self._settings)
        program = self._program.given(*filling.program(self._program.command, self._settings.env))
        request = filling.request()
        exchange.record_request("request", to_json(request))
        call = {
            "path": sys.path,
            "function": f"{self._entry_point.module}:{self._entry_point.attr}",
            "request": request,
            "options": self._settings.options,
        }
        finished = await program.run(json.dumps(call), exchange)
        if finished.status == plugin_host.MISCONFIGURED:
            name = self._entry_point.name
            raise AgentMisconfigured(f"The plug-in `{name}` cannot work: {finished.last_words}")
        if finished.status != 0:
            raise finished.outage()
        exchange.record("response", finished.stdout)
        return read_document(parse_json(finished.stdout), self._settings, exchange)
