"""Carries blocking calls off the event loop, and their outcomes back."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from typing import Any, Protocol, TypeVar

from sqlassay.client import SqlassayError

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Listener = Callable[[], None]
_PATIENCE_SECONDS = 3


class Followed(Protocol[T_co]):
    """A watch, or the stream of one call."""

    def __iter__(self) -> Iterator[T_co]: ...

    def cancel(self) -> object: ...


async def in_thread(call: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.wrap_future(started(call, *arguments))


def started(call: Callable[..., T], *arguments: Any) -> Future[T]:
    """Makes the call in a thread. Unlike an executor's, a slow one does not hold up quitting."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(call(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome


class Load(asyncio.Event):
    """Set once something has loaded. Keys that were typed ahead for it wait, but not for long."""

    def __init__(self, *, is_done: bool = False) -> None:
        super().__init__()
        self._is_overdue = False
        if is_done:
            self.set()

    @property
    def is_worth_waiting_for(self) -> bool:
        """Not after one wait in vain, or a slow warehouse would delay every key."""
        return not (self.is_set() or self._is_overdue)

    async def wait_briefly(self, since: float | None = None) -> None:
        """Counted from when the key was pressed, the waits of several keys do not add up."""
        waited = 0 if since is None else time.monotonic() - since
        try:
            if self.is_worth_waiting_for:
                await asyncio.wait_for(self.wait(), _PATIENCE_SECONDS - waited)
        except TimeoutError:
            self._is_overdue = True


def to_loop(callback: Callable[..., object]) -> Callable[..., None]:
    """A function that any thread can call to have `callback` run on the current event loop."""
    loop = asyncio.get_running_loop()
    # Textual keeps the app in the context, and another thread's has none.
    context = copy_context()

    def post(*arguments: object) -> None:
        # The loop is closed once the user has left.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(callback, *arguments, context=context)

    return post


async def follow(watch: Followed[T], on_update: Callable[[T], None]) -> None:
    """Ends the watch when it is cancelled."""
    following = True
    # An update that was already on its way must not undo what is loaded afterwards.
    post = to_loop(lambda update: on_update(update) if following else None)

    def pump() -> None:
        for update in watch:
            post(update)

    try:
        await in_thread(pump)
    finally:
        following = False
        watch.cancel()


class Observable:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners = [other for other in self._listeners if other != listener]

    def announce(self) -> None:
        for listener in list(self._listeners):
            listener()


class Connection(Observable):
    """Whether the backend was there when last heard from."""

    def __init__(self) -> None:
        super().__init__()
        self.problem = ""

    def lost(self, error: SqlassayError) -> None:
        self._become(str(error))

    def found(self) -> None:
        self._become("")

    def _become(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.announce()
