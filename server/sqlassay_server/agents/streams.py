"""Receives a streamed reply, of server-sent events or NDJSON, as the list of its JSON events."""

import json
from codecs import BOM_UTF8
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

import httpx2

from sqlassay_server.agents.outage import Outage

SERVER_SENT_EVENTS = "text/event-stream"
STREAM_TYPES = (SERVER_SENT_EVENTS, "application/x-ndjson", "application/jsonl")
CUT_SHORT = "stream cut short"
_DONE = "[DONE]"
_UNNAMED = "message"
# Where streams say what sort of event each is.
_NAME_KEYS = ("event", "type")


def media_type(response: httpx2.Response) -> str:
    return response.headers.get("content-type", "").partition(";")[0].strip().lower()


def names_of(event: Any) -> tuple[str, ...]:
    names = map(event.get, _NAME_KEYS) if isinstance(event, dict) else ()
    return tuple(name.lower() for name in names if isinstance(name, str))


class Stream:
    def __init__(self, response: httpx2.Response) -> None:
        self.events: list[Any] = []
        # The data that was not JSON.
        self.texts: list[str] = []
        # It said that it was complete, with `[DONE]` or an event named `done`.
        self.is_done = False
        # Without either header, a server that dies looks like one that has finished.
        self.has_known_length = any(
            name in response.headers for name in ("content-length", "transfer-encoding")
        )
        self._response = response
        self._body = bytearray()
        self._has_ended = False

    @property
    def text(self) -> str:
        """All that has come, as it came."""
        return self._body.decode("utf-8-sig", errors="replace")

    async def receive(self) -> None:
        """Stops at `[DONE]`, after which a server may keep the connection open. Raises Outage."""
        is_sse = media_type(self._response) == SERVER_SENT_EVENTS
        is_last_line_whole = False
        async with aclosing(self._chunks()) as chunks:
            events = _sent_events(chunks, self._response.request) if is_sse else _lines(chunks)
            async for name, data in events:
                if data == _DONE:
                    self.is_done = True
                    return
                is_last_line_whole = self._add(name, data) and self._has_ended
        last_line = self._body[max(map(self._body.rfind, (b"\n", b"\r"))) + 1 :].strip()
        if last_line and not (is_last_line_whole or self.is_done or last_line.startswith(b":")):
            raise Outage(CUT_SHORT, "it ends in the middle of an event")

    async def _chunks(self) -> AsyncGenerator[bytes, None]:
        async for chunk in self._response.aiter_bytes():
            self._body += chunk
            yield chunk.removeprefix(BOM_UTF8) if len(chunk) == len(self._body) else chunk
        self._has_ended = True
        # Many servers leave their last event open, and a parser would drop it unseen.
        yield b"\n\n"

    def _add(self, name: str, data: str) -> bool:
        """Whether the data was JSON."""
        self.is_done = self.is_done or name == "done"
        try:
            event = json.loads(data, strict=False)
        except (ValueError, RecursionError):
            self._add_text(name, data)
            return False
        if name == "error" and not isinstance(event, dict):
            event = {"error": event}
        if isinstance(event, dict):
            event = event if name == _UNNAMED else {"event": name, **event}
            self.is_done = self.is_done or "done" in names_of(event) or event.get("done") is True
        self.events.append(event)
        return True

    def _add_text(self, name: str, data: str) -> None:
        if name == "error":
            self.events.append({"event": name, "error": data})
        elif self._has_ended and not self.is_done and (not data or data.startswith(("{", "["))):
            raise Outage(CUT_SHORT, "it ends in the middle of an event")
        elif data.startswith('{"'):
            # To go on without it might be to grade an earlier query, or a figure less a digit.
            raise Outage("unexpected reply", f"an event is malformed JSON: {data}", retry=False)
        elif data:
            self.texts.append(data)


async def _sent_events(
    chunks: AsyncIterator[bytes], request: httpx2.Request
) -> AsyncIterator[tuple[str, str]]:
    # A response of our own, so that it is read as UTF-8 whatever the server's header says.
    headers = {"Content-Type": SERVER_SENT_EVENTS}
    response = httpx2.Response(200, headers=headers, content=chunks, request=request)
    async for event in httpx2.EventSource(response, max_event_size=None):
        yield event.event, event.data.strip()


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[tuple[str, str]]:
    """Not the client's own lines, which also end at a U+2028 inside a text."""
    pending = bytearray()
    async for chunk in chunks:
        pending += chunk
        if b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for line in filter(bytearray.strip, lines):
                yield _UNNAMED, line.decode(errors="replace").strip()
