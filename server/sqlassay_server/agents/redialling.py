"""Connects promptly to a server on this machine whose queue of new connections is short."""

import asyncio
from contextlib import suppress

import httpx2

# They add up to about a second, after which the kernel's own second try is as good.
_PATIENCE_IN_TICKS = (15, 15, 30, 60, 120, 240, 480)
_TICK_SECONDS = 0.001


class Redialling(httpx2.AsyncHTTPTransport):
    """For loopback, where a connection is made at once unless it was dropped.

    Python's `http.server` queues five. The kernel drops the next, and would wait a whole second
    before it tried again.
    """

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        for ticks in _PATIENCE_IN_TICKS:
            # Nothing has been sent by then, so no question is asked twice.
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as deadline:
                    dialling = _Dialling(deadline, ticks)
                    request.extensions["trace"] = dialling.note
                    try:
                        return await super().handle_async_request(request)
                    finally:
                        dialling.end()
                        del request.extensions["trace"]
        return await super().handle_async_request(request)


class _Dialling:
    """Counts turns of the event loop, since by the clock a busy loop looks like a full queue."""

    def __init__(self, deadline: asyncio.Timeout, ticks: int) -> None:
        self._deadline = deadline
        self._ticks = ticks
        self._timer: asyncio.TimerHandle | None = None

    async def note(self, event: str, _: object) -> None:
        if event == "connection.connect_tcp.started":
            self._tick()
        elif event == "connection.connect_tcp.complete":
            self.end()

    def end(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._deadline.expired():
            self._deadline.reschedule(None)

    def _tick(self) -> None:
        self._ticks -= 1
        if self._ticks:
            self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)
        else:
            self._deadline.reschedule(0)
