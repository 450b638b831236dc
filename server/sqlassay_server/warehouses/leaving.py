"""Lets a process cancel its queries on their servers before it exits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

SECONDS_BETWEEN_CANCELS = 0.02

# Held during a cancel, so that no connection is closed under it.
_lock = threading.Lock()
_under_way: list[tuple[Callable[[], object], ...]] = []
_leaving = threading.Event()


@contextmanager
def cancelled_on_leaving(*cancels: Callable[[], object]) -> Iterator[None]:
    """Marks a query, which `cancels` end from another thread.

    Once the process is leaving, no thread gets into or out of such a block. So a cancelled query's
    error is never taken for its own fault, and its transaction stays open to the end: a pooler
    then drops that connection, and a late cancel cannot reach another client.
    """
    try:
        with _lock:
            _under_way.append(cancels)
            is_too_late = _leaving.is_set()
        if not is_too_late:
            yield
    finally:
        with _lock:
            _under_way.remove(cancels)
        if _leaving.is_set():
            threading.Event().wait()


def cancel_queries() -> None:
    """Returns when they have all ended, and may never. The caller must then exit the process."""
    _leaving.set()
    while True:
        with _lock:
            if not _under_way:
                return
            for cancel in (each for cancels in _under_way for each in cancels):
                with suppress(Exception):
                    cancel()
        # A cancel that comes as a statement starts is lost, so it is repeated.
        time.sleep(SECONDS_BETWEEN_CANCELS)
