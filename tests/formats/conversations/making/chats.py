"""The conversations that every SDK records, and a loopback model that plays the agent's part."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BY_REGION = "SELECT region, sum(amount) FROM orders GROUP BY region"
MISSPELT = BY_REGION.replace("amount", "total")
PAID = "SELECT region, sum(amount) FROM orders WHERE status = 'open' GROUP BY region"
COMMENT = "These are the open orders."
# A session's questions, each with the user's thumb: 1 is up and 0 is down.
SESSIONS = {
    "first": [("Revenue by region?", None), ("Only the paid orders", 0)],
    "second": [("Revenue by region?", 1)],
}
_SAID = [
    ("search_help", {"query": "select a plan"}),
    ("warehouse", {"request": {"text": MISSPELT}}),
    ("warehouse", {"request": {"text": BY_REGION}}),
    "North leads.",
    ("warehouse", {"request": {"text": PAID}}),
    "South leads.",
    f"<think>SELECT 1 FROM drafts</think>Run this:\n```sql\n{BY_REGION}\n```",
]


def serve(answer):
    """The address of a server that replies to each POST with `answer(path, body)` as JSON."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            reply = json.dumps(answer(self.path, body)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def model():
    script = enumerate(_SAID)

    def complete(path, body):
        number, said = next(script)
        message, reason = {"role": "assistant", "content": said}, "stop"
        if isinstance(said, tuple):
            function = {"name": said[0], "arguments": json.dumps(said[1])}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            message, reason = {**message, "content": None, "tool_calls": [call]}, "tool_calls"
        return {
            "id": f"chatcmpl-{number}",
            "object": "chat.completion",
            "created": 1_760_000_000 + number,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }

    return serve(complete)


def tool(request=None, query=None):
    if request and request["text"] == MISSPELT:
        raise LookupError('Binder Error: Referenced column "total" not found')
    return "No pages." if query else '[["North", 12], ["South", 7]]'


def converse(create, turn, call_tool=lambda call, arguments: tool(**arguments)):
    """`turn(session, question, thumb, answer)` wraps `answer()` in whatever the SDK records."""
    for session, questions in SESSIONS.items():
        messages = [{"role": "system", "content": "Use SQL such as SELECT * FROM orders."}]
        for question, thumb in questions:
            messages.append({"role": "user", "content": question})
            turn(session, question, thumb, lambda said=messages: _answer(create, said, call_tool))


def _answer(create, messages, call_tool):
    while True:
        message = create(model="scripted", messages=list(messages)).choices[0].message
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            try:
                result = call_tool(call, json.loads(call.function.arguments))
            except LookupError as error:
                result = str(error)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
