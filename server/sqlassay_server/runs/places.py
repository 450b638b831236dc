"""Limits the questions that an agent has at once, and keeps them from going in a pack."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# About what one question costs the event loop.
_WIDEST_GAP_SECONDS = 0.004


class Places:
    """Starts questions a little apart.

    Those that start together come back together, round after round. Each place then stands idle
    until all the replies have been read, and the new connections overflow a small server's queue.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._free = asyncio.Semaphore(count)
        self._door = asyncio.Lock()
        self._gap = _WIDEST_GAP_SECONDS
        self._last_start = 0.0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        async with self._free:
            async with self._door:
                if (wait := self._last_start + self._gap - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                started = self._last_start = time.monotonic()
            try:
                yield
            finally:
                # Half of what even spacing would give, so that no quick agent is held back.
                held = time.monotonic() - started
                self._gap = min(_WIDEST_GAP_SECONDS, held / self._count / 2)
