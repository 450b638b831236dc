"""A real HTTP server on 127.0.0.1 that answers as a test tells it to, and fails as real ones do."""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    text: str

    @property
    def json(self):
        return json.loads(self.text)


@dataclass(frozen=True)
class Response:
    """A body of text or bytes is sent as it is, and any other as JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Streamed:
    """Chunks of bytes, and then an orderly end, or DROP or STALL.

    Unless `is_chunked`, only the closing of the connection marks its end, as in HTTP/1.0.
    """

    chunks: list
    content_type: str = "text/event-stream"
    then: object = None
    is_chunked: bool = True


@dataclass(frozen=True)
class Fault:
    name: str


# Closes the connection unanswered.
DROP = Fault("drop")
# Says nothing until the server stops.
STALL = Fault("stall")
# Closes the connection halfway through the body.
TRUNCATE = Fault("truncate")


def throttled(retry_after=0):
    body = {"error": {"message": "Slow down.", "code": "rate_limit_exceeded"}}
    return Response(body, 429, {"Retry-After": str(retry_after)})


def in_turn(*replies):
    """Gives each reply once, then keeps to the last."""
    calls = count()
    return lambda request: resolve(replies[min(next(calls), len(replies) - 1)], request)


def flaky(reply, faults=None, every=3):
    """Fails every third call, with each fault in turn."""
    faults = faults or (throttled(), DROP, STALL)
    calls = count(1)

    def respond(request):
        failures, rest = divmod(next(calls), every)
        return resolve(reply, request) if rest else faults[failures % len(faults)]

    return respond


def resolve(reply, request):
    return reply(request) if isinstance(reply, Callable) else reply


def dead_url():
    """A loopback address on which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


class FakeServer:
    """`reply` is a Response, a Fault, a body, or a function from a Request to one of those.

    It may be replaced at any time. As it stands, this class serves as an HTTP agent.
    """

    def __init__(self, reply=None):
        self.reply = reply
        self.requests = []
        self.stopping = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request):
        return resolve(self.reply, request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 512


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        fake, url = self.server.fake, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        # A connection that was kept alive outlives the listening socket.
        if fake.stopping.is_set():
            self._fail(DROP)
            return
        fake.requests.append(request)
        reply = fake.respond(request)
        if isinstance(reply, Fault):
            self._fail(reply)
        elif isinstance(reply, Streamed):
            self._stream(reply)
        else:
            self._send(reply if isinstance(reply, Response) else Response(reply))

    do_GET = do_DELETE = do_POST

    def log_message(self, *arguments):
        pass

    def _fail(self, fault):
        self.close_connection = True
        if fault is STALL:
            self.server.fake.stopping.wait()
        elif fault is TRUNCATE:
            self._send(Response("SELECT 1", headers={"Content-Length": "100"}))

    def _stream(self, stream):
        self.send_response(200)
        self.send_header("Content-Type", stream.content_type)
        framing = ("Transfer-Encoding", "chunked") if stream.is_chunked else ("Connection", "close")
        self.send_header(*framing)
        self.end_headers()
        for chunk in stream.chunks if stream.then else [*stream.chunks, b""]:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk) if stream.is_chunked else chunk)
        if stream.then:
            self._fail(stream.then)

    def _send(self, response):
        body, content_type = response.body, "text/plain; charset=utf-8"
        if not isinstance(body, str | bytes):
            body, content_type = json.dumps(body), "application/json"
        data = body.encode() if isinstance(body, str) else body
        headers = {"Content-Type": content_type, "Content-Length": len(data), **response.headers}
        self.send_response(response.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
