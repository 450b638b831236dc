"""Several pieces of work in one job, since a trip to a worker costs as much as a small piece."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from sqlassay_server.workers.session import Session

Entry = TypeVar("Entry")
Value = TypeVar("Value")

_SECONDS = 0.1


def do_in_turn(
    session: Session, work: Callable[[Entry], Value], entries: Sequence[Entry]
) -> list[Value]:
    """The values of the first entries: at least one, and as many as are quickly done."""
    fatal_steps, started = session.fatal_steps, time.monotonic()
    # What killed a worker is only known for the length of this job.
    must_reach = max((step_of(name)[0] for name in fatal_steps), default=0)
    values: list[Value] = []
    for index, entry in enumerate(entries):
        if index > must_reach and time.monotonic() - started > _SECONDS:
            break
        session.begin(fatal_steps, f"{index}/")
        try:
            values.append(work(entry))
        except Exception:
            if not values:
                raise
            # It will come first in another batch, where the failure is its own.
            session.disconnect()
            break
    return values


def step_of(name: str) -> tuple[int, str]:
    """The entry that a step of a batch belongs to, and the step's own name."""
    entry, _, own = name.partition("/")
    return (int(entry), own) if own else (0, name)
