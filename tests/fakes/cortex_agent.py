"""Cortex Agents, after the generated types in Snowflake's snowflake-cortex-agent-sdk."""

import json
import uuid

from tests.fakes.cortex import FakeSnowflake
from tests.fakes.server import Response, Streamed, resolve

AGENT = "shop.agents.sales"
_OF_AN_OBJECT = "/api/v2/databases/shop/schemas/agents/agents/sales:run"
_OF_ANY = {"messages", "stream", "thread_id", "parent_message_id", "tool_choice"}
_SPECIFICATION = {"models", "instructions", "orchestration", "tools", "tool_resources"}


def text(words, **more):
    return [{"type": "text", "text": words, **more}]


def used(tool, given, result=None, status="success", **more):
    names = {"tool_use_id": uuid.uuid4().hex, "type": tool, "name": tool}
    use = {**names, "input": given, "client_side_execute": False, **more}
    outcome = {**names, "status": status, "content": [{"type": "json", "json": result}]}
    items = [{"type": "tool_use", "tool_use": use}, {"type": "tool_result", "tool_result": outcome}]
    return items if result else items[:1]


def ran(sql):
    return used("system_execute_sql", {"sql": "SELECT * FROM __logical"}, {"sql": sql})


def failed(sql, error):
    return used("system_execute_sql", {"sql": sql}, {"error": error}, "error")


def event(name, data):
    return f"event: {name}\ndata: {json.dumps(data)}\n\n".encode()


def events(*parts, **more):
    """Each item as its own event, and then all of them in the `response`."""
    content = [item for part in parts for item in part]
    each = [event(f"response.{x['type']}", x if "text" in x else x[x["type"]]) for x in content]
    planning = event("response.status", {"status": "planning", "message": "Planning"})
    return [planning, *each, event("response", {"role": "assistant", "content": content, **more})]


def run(*parts, **more):
    return Streamed([*events(*parts, **more), b"event: done\ndata: [DONE]\n\n"])


def broken(message, *parts):
    error = event("error", {"code": "399504", "message": message, "request_id": "request-1"})
    return Streamed([*events(*parts)[:-1], error])


class FakeCortexAgent(FakeSnowflake):
    """A reply that is text becomes the one query that it ran."""

    def settings(self, **more):
        named = {} if "specification" in more else {"agent": AGENT}
        return {"kind": "cortex_agent", "host": self.url, **named, **more}

    def answer(self, request):
        if request.path not in (_OF_AN_OBJECT, "/api/v2/cortex/agent:run"):
            return Response({"message": "The agent does not exist or not authorized."}, 404)
        allowed = _OF_ANY if request.path == _OF_AN_OBJECT else _OF_ANY | _SPECIFICATION
        messages = request.json["messages"]
        roles = ["user", "assistant"] * (len(messages) // 2) + ["user"]
        if request.json.keys() - allowed or [each["role"] for each in messages] != roles:
            return Response({"message": "The request is malformed."}, 400)
        if not all(part["text"] for each in messages for part in each["content"]):
            return Response({"message": "A message is empty."}, 400)
        reply = resolve(self.reply, request)
        return run(ran(reply)) if isinstance(reply, str) else reply
