"""A program that reads one question on stdin and prints its answer."""

import json

from pydantic import Field

from sqlassay_server.agents.agent import Agent, AgentContext, Reply
from sqlassay_server.agents.documents import to_json
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.filling import Filling
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.process import Program
from sqlassay_server.agents.replies import read_output
from sqlassay_server.agents.settings import Command, OwnAgentSettings
from sqlassay_server.model.answer import Question


class CommandSettings(OwnAgentSettings):
    command: Command
    env: dict[str, str] = Field({})

    templates = ("command", "env")

    def open(self, context: AgentContext) -> Agent:
        return CommandAgent(self, context)


class CommandAgent(Agent):
    def __init__(self, settings: CommandSettings, context: AgentContext) -> None:
        self._settings = settings
        self._product = context.product
        self._program = Program(settings.command, settings.env, context)

    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        filling = Filling(question, self._product, self._settings)
        program = self._program.given(*filling.program(self._settings.command, self._settings.env))
        request = filling.request()
        exchange.record_request("stdin", to_json(request))
        # As ASCII, which a program reads rightly whatever its locale.
        finished = await program.run(json.dumps(request) + "\n", exchange)
        exchange.record("stdout", finished.stdout)
        if finished.status != 0:
            raise finished.outage()
        # In a pipeline, or under a wrapper, a crash may still end with status 0.
        if not finished.stdout.strip() and "Traceback (most recent call last)" in finished.stderr:
            raise Outage("crashed", finished.last_words)
        return read_output(finished.stdout, self._settings, exchange)
