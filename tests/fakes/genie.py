"""Genie's Conversation API, after the types in databricks-sdk-py's service/dashboards.py."""

import re
import uuid

from tests.fakes.logins import TOKEN_PATH, Issuer
from tests.fakes.server import FakeServer, Fault, Response, resolve

TOKEN = "dapi-fake-0123456789abcdef"
SPACE = "01ef0000aaaa"
_CONVERSATION = re.compile(rf"/api/2.0/genie/spaces/{SPACE}/conversations/(\w+)")
_THREAD = re.compile(rf"/api/2.0/genie/spaces/{SPACE}/conversations/(\w+)/messages")
_MESSAGE = re.compile(rf"/api/2.0/genie/spaces/{SPACE}/conversations/(\w+)/messages/(\w+)")


def query(sql, **more):
    return {"attachment_id": uuid.uuid4().hex, "query": {"query": sql, **more}}


def text(content, **more):
    return {"attachment_id": uuid.uuid4().hex, "text": {"content": content, **more}}


def message(*attachments, status="COMPLETED"):
    return {"status": status, **({"attachments": list(attachments)} if attachments else {})}


def failed(error_type, *attachments, said="It did not work."):
    return message(*attachments, status="FAILED") | {"error": {"type": error_type, "error": said}}


class FakeGenie(FakeServer):
    """`reply` answers a request that asks a question, with its last message or with SQL.

    Each message is polled through `on_the_way` first.
    """

    def __init__(self, reply="SELECT 1", on_the_way=None):
        super().__init__(reply)
        self.on_the_way = on_the_way or [message(query("SELECT 'draft'"), status="ASKING_AI")]
        # The states to come of each message, by the ids of its conversation and itself.
        self.conversations = {}
        # The messages of each conversation, as they end.
        self.threads = {}
        # Those that are not deleted.
        self.live = set()
        self.on_delete = None
        self.issuer = Issuer(self.url)

    def settings(self, **more):
        """They need DATABRICKS_TOKEN to be TOKEN."""
        return {"kind": "genie", "host": self.url, "space_id": SPACE, "poll_seconds": 0.01, **more}

    def respond(self, request):
        if (request.method, request.path) == ("POST", TOKEN_PATH):
            return Response(*reversed(self.issuer.grant(request.headers, request.text)))
        if request.headers.get("Authorization") not in (f"Bearer {TOKEN}", *self.issuer.valid):
            return Response({"error_code": "PERMISSION_DENIED", "message": "Invalid token."}, 403)
        if request.path == f"/api/2.0/genie/spaces/{SPACE}/start-conversation":
            return self._ask(request, uuid.uuid4().hex)
        if (named := _CONVERSATION.match(request.path)) and named[1] not in self.live:
            return Response({"error_code": "NOT_FOUND", "message": "No conversation."}, 404)
        if request.method == "DELETE" and _CONVERSATION.fullmatch(request.path):
            return self.on_delete or self.live.remove(named[1]) or {}
        if thread := _THREAD.fullmatch(request.path):
            if request.method == "GET":
                return {"messages": self.threads[thread[1]]}
            return self._ask(request, thread[1])
        if request.method == "GET" and (ids := _MESSAGE.fullmatch(request.path)):
            states = self.conversations[ids.groups()]
            return states.pop(0) if len(states) > 1 else states[0]
        return Response({"error_code": "NOT_FOUND", "message": "No such space."}, 404)

    def _ask(self, request, thread):
        reply = resolve(self.reply, request)
        if isinstance(reply, Response | Fault):
            return reply
        ids = thread, uuid.uuid4().hex
        last = message(query(reply)) if isinstance(reply, str) else reply
        self.conversations[ids] = [*self.on_the_way, last]
        self.live.add(thread)
        self.threads.setdefault(thread, []).append({**last, "content": request.json["content"]})
        return {"conversation_id": ids[0], "message_id": ids[1]}
