"""Calls an MCP tool, and stops where it asks the user something, since no user is there."""

from typing import Any

import anyio
from mcp import Client
from mcp.client.session import ClientRequestContext
from mcp.shared.exceptions import MCPError
from mcp.types import URL_ELICITATION_REQUIRED, CallToolResult, ElicitRequestParams, ElicitResult

from sqlassay_server.agents.outage import Outage


class Elicitation:
    """For one session, so that what the tool asks belongs to that session's question."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        # The tool tried to ask in a way that only the protocol before 2026 can carry.
        self.was_undeliverable = False
        self._visits: list[str] = []
        self._calling = anyio.CancelScope()

    async def __call__(
        self, context: ClientRequestContext, params: ElicitRequestParams
    ) -> ElicitResult:
        (self._visits if params.mode == "url" else self.messages).append(params.message)
        self._calling.cancel()
        return ElicitResult(action="cancel")

    async def call(
        self, client: Client, tool: str, arguments: dict[str, Any]
    ) -> CallToolResult | None:
        """None if the tool asked back. Raises Outage if it wants a page to be visited."""
        result = None
        try:
            with self._calling:
                result = await client.call_tool(tool, arguments)
        except MCPError as error:
            if error.code == URL_ELICITATION_REQUIRED:
                self._visits.append(error.message)
            elif "elicitation/create" in error.message and "back-channel" in error.message:
                self.was_undeliverable = True
            elif not (self.messages or self._visits):
                raise
        # That is for a sign-in or a payment, and says nothing of how the tool takes the question.
        if self._visits:
            detail = (
                f"sign in there, or give it credentials in `headers` or `env`. {self._visits[0]}"
            )
            raise Outage("the tool wants a web page opened", detail, retry=False)
        return None if self.messages else result
