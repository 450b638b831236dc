"""An MCP server with one tool, over stdio. It needs the `mcp` package."""

from command_agent import answer
from mcp.server.mcpserver import MCPServer

server = MCPServer("row-counter")


@server.tool()
def write_sql(question: str) -> dict[str, str]:
    """Turns a question into SQL."""
    return answer(question)


if __name__ == "__main__":
    server.run()
