"""Lets the user out while the backend does not answer, and knows what was left unconfirmed."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from sqlassay.client import Client
from sqlassay_tui.state.background import in_thread, started

T = TypeVar("T")
# By then a key has had its turn, unless something holds it up.
_TURN_SECONDS = 0.1
_ANSWER_SECONDS = 0.6


def in_time(call: Callable[[], T], seconds: float = _ANSWER_SECONDS) -> Future[T] | None:
    """The outcome of a quick call to the backend, or None if that seems frozen."""
    outcome = started(call)
    return outcome if wait([outcome], seconds).done else None


class Leaving:
    """A key that quits waits behind those before it, unless they wait for a frozen backend."""

    def __init__(self, client: Client, leave: Callable[[], None]) -> None:
        self._client = client
        self._leave = leave
        self._key: object = None
        self._watching: asyncio.Task[None] | None = None
        self._handling: list[asyncio.Timeout] = []
        self.is_forced = False
        # In the user's words.
        self.unconfirmed_changes: list[str] = []

    def key_arrived(self, key: object, *, quits: bool) -> None:
        """Only the last key counts, since a `q` with more behind it may be part of a word."""
        self._key = key if quits else None
        if quits and (self._watching is None or self._watching.done()):
            self._watching = asyncio.create_task(self._watch())

    def force(self) -> None:
        """Leaves without taking the keys that wait."""
        self._key, self.is_forced = None, True
        self._leave()

    def key_taken(self, key: object) -> None:
        if key is self._key:
            self._key = None

    @asynccontextmanager
    async def handling_event(self) -> AsyncIterator[None]:
        """Textual exits only between two events, so one that waits has to be cut short."""
        try:
            async with asyncio.timeout(None) as scope:
                self._handling.append(scope)
                yield
        except TimeoutError:
            if not scope.expired():
                raise
        finally:
            self._handling.remove(scope)

    @contextmanager
    def changing(self, change: str) -> Iterator[None]:
        """The change stays unconfirmed if its work is cancelled, as all work is at the exit."""
        try:
            yield
        except asyncio.CancelledError:
            self.unconfirmed_changes += [change] * bool(change)
            raise

    async def _watch(self) -> None:
        await asyncio.sleep(_TURN_SECONDS)
        if self._key and not await in_thread(in_time, self._client.server_status) and self._key:
            self.force()
            for scope in self._handling:
                scope.reschedule(0)
