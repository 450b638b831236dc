"""A tool of an MCP server. Its settings can be checked without the SDK, which is an extra."""

from typing import Self

from pydantic import Field, model_validator

from sqlassay_server.agents.agent import Agent, AgentContext
from sqlassay_server.agents.settings import Command, OwnAgentSettings, RequestTemplate, Text, Url
from sqlassay_server.model.loading import import_failure


class McpSettings(OwnAgentSettings):
    tool: Text
    command: Command | None = None
    env: dict[str, str] = Field({})
    url: Url | None = None
    headers: dict[str, str] = Field({})
    arguments: RequestTemplate | None = None

    names_of_what_answers = ("model", "tool")
    templates = ("command", "env", "url", "headers", "arguments")

    @model_validator(mode="after")
    def _has_one_server(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("needs either a `command` or a `url`")
        if (self.command and self.headers) or (self.url and self.env):
            raise ValueError("takes `env` only with a `command`, and `headers` only with a `url`")
        return self

    def open(self, context: AgentContext) -> Agent:
        try:
            from sqlassay_server.agents.mcp_tool import McpAgent
        except ImportError as error:
            raise import_failure("The MCP SDK", error, "mcp") from None
        return McpAgent(self, context)
