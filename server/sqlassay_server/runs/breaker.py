"""Tells an agent or a judge that is down from one that fails on some cases.

After many failed tries in a row, the cases that are left are set aside, and a few from all over the
run are asked as probes. One answer, and the run goes on.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlassay_server.agents.outage import CutOff, Outage, Unaskable
from sqlassay_server.model.run import Result

# An agent that fails every other try gets this far once in four billion times.
FAILED_TRIES = 32
# So that the retries of a few questions prove nothing.
FAILED_QUESTIONS = 8
PROBES = 4


class SetAside(Exception):
    """The result stays pending, for now."""


class Asking(NamedTuple):
    case_id: str
    attempt: int


class Breaker:
    """For one party of a run. It knows results by their keys."""

    def __init__(self, failed_before: Iterable[int]) -> None:
        # Their failures may well be their own, so they prove nothing and are asked last. That is
        # how each resume gets further than the one before.
        self.excused = set(failed_before)
        self._failed_tries = 0
        self._failed: dict[int, str] = {}
        self._aside: dict[int, Asking] = {}
        self._probes: set[int] = set()

    @property
    def is_tripped(self) -> bool:
        return self._failed_tries >= FAILED_TRIES and len(self._failed) >= FAILED_QUESTIONS

    @property
    def has_set_aside(self) -> bool:
        return bool(self._aside)

    @property
    def has_a_probe_failed(self) -> bool:
        return not self._probes.isdisjoint(self._failed)

    @property
    def cases_left(self) -> int:
        """Of those set aside, how many there is no reason to think would fail anyway."""
        return len({each.case_id for key, each in self._aside.items() if key not in self.excused})

    def begin_pass(self) -> None:
        # A probe that is still pending met a bug of ours, and must not be chosen for ever.
        self.excused |= self._probes
        self._aside, self._probes = {}, set()

    def admit(self, result: Result) -> None:
        """Raises SetAside."""
        if self.is_tripped and result.key not in self._probes:
            self._aside[result.key] = Asking(result.case.id, result.attempt)
            raise SetAside

    @contextmanager
    def one_try(self, result: Result) -> Iterator[None]:
        self.admit(result)
        try:
            yield
        except (Unaskable, CutOff):
            # The one was never sent, and the other is a reply.
            raise
        except Outage:
            if result.key not in self.excused:
                self._failed_tries += 1
                self._failed[result.key] = result.case.id
            raise
        self._reset()
        self.excused.discard(result.key)

    def choose_probes(self) -> list[Asking]:
        """Evenly spread up to the last, since neighbouring cases often fail alike."""
        by_case = {
            each.case_id: key for key, each in self._aside.items() if key not in self.excused
        }
        untried = by_case.keys() - self._failed.values()
        keys = sorted(by_case[case_id] for case_id in untried or by_case)
        places = {-(-len(keys) * step // PROBES) - 1 for step in range(1, PROBES + 1)}
        self._probes = {keys[place] for place in places} if keys else set()
        return [self._aside.pop(key) for key in sorted(self._probes)]

    def excuse_the_rest(self) -> None:
        self.excused.update(self._aside)
        self._reset()

    def _reset(self) -> None:
        self.excused.update(self._failed)
        self._failed_tries, self._failed = 0, {}
