"""The signals that end a waiting command: ctrl+c, a CI job's SIGTERM, a closed terminal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

_SHELL_STATUS_OF_SIGNALS = 128


class Terminated(KeyboardInterrupt):
    """A signal other than ctrl+c, which is handled wherever that is."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


def exit_status_of(interrupt: KeyboardInterrupt) -> int:
    number = interrupt.number if isinstance(interrupt, Terminated) else signal.SIGINT
    return _SHELL_STATUS_OF_SIGNALS + number


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """One that is ignored, as under nohup, stays so."""

    def interrupt(number: int, _: FrameType | None) -> NoReturn:
        raise Terminated(number)

    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
