"""Who is looking at which results, so that two reviewers do not read the same ones."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlassay_server.model.errors import InvalidInput

_HOLD_SECONDS = 30
_MOST_RESULTS = 1000
_LONGEST_NAME = 2000
_LONGEST_REVIEWER = 64
_MOST_TERMINALS = 16


@dataclass(frozen=True, slots=True)
class _Hold:
    run_id: str
    results: tuple[str, ...]
    until: float


class Holds:
    """In memory only: a hold is advice, and its reviewer renews it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        # By person and terminal, the longest unrenewed first.
        self._holds: dict[tuple[str, str], _Hold] = {}

    def take(
        self, run_id: str, person: str, terminal: str, wanted: Sequence[str], count: int
    ) -> tuple[tuple[str, ...], dict[str, str]]:
        """The first `count` free results of those wanted, and who holds which others."""
        if not 0 < len(terminal) <= _LONGEST_REVIEWER:
            raise InvalidInput(f"`reviewer` takes 1 to {_LONGEST_REVIEWER} characters.")
        if count < 0:
            raise InvalidInput("`count` cannot be negative.")
        if len(wanted) > _MOST_RESULTS or any(len(name) > _LONGEST_NAME for name in wanted):
            raise InvalidInput(f"`results` takes the names of at most {_MOST_RESULTS:,} results.")
        with self._lock:
            now = self._clock()
            self._holds.pop((person, terminal), None)
            own = [key for key in self._holds if key[0] == person]
            surplus = own[: 1 - _MOST_TERMINALS]
            self._holds = {
                key: hold
                for key, hold in self._holds.items()
                if hold.until > now and key not in surplus
            }
            others = {
                name: holder
                for (holder, _), hold in self._holds.items()
                if hold.run_id == run_id
                for name in hold.results
            }
            held = tuple(name for name in dict.fromkeys(wanted) if name not in others)
            if held := held[: count or None]:
                self._holds[person, terminal] = _Hold(run_id, held, now + _HOLD_SECONDS)
        return held, others

    def let_go(self, person: str, terminal: str) -> None:
        with self._lock:
            self._holds.pop((person, terminal), None)
