"""Limits the questions that an agent has at once, and keeps them from going in a pack."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# A little more than one question costs the event loop.
_WIDEST_GAP_SECONDS = 0.006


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
        self._takers = 0

    def has_long_queue(self) -> bool:
        """Whether so many wait for a place that the agent will not soon run out of questions."""
        return self._takers - self._count > self._count // 2

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        self._takers += 1
        try:
            async with self._free:
                started = await self._start()
                yield
                # Half of what even spacing would give, so that no quick agent is held back.
                held = time.monotonic() - started
                self._gap = min(_WIDEST_GAP_SECONDS, held / self._count / 2)
        finally:
            self._takers -= 1

    async def _start(self) -> float:
        async with self._door:
            if (wait := self._last_start + self._gap - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._last_start = time.monotonic()
            return self._last_start
