"""Unasked searches for the repair of the miss in view."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sqlassay.client import Client, SqlassayError
from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.comparisons import Subject

# Longer than a held key takes to repeat, so that scrolling past a miss starts nothing.
_REST_SECONDS = 0.6


class RepairSearches:
    """One at a time, where the cursor has rested."""

    def __init__(
        self, client: Client, start: Callable[..., object], on_searched: Callable[[Result], None]
    ) -> None:
        self._client = client
        self._on_searched = on_searched
        self._start = start
        self._wanted = Result()
        self._resting: asyncio.TimerHandle | None = None
        self._is_searching = False
        # On an engine that bills, or after a failure, a result stays explainable.
        self._tried: set[Subject] = set()

    def want(self, result: Result | None) -> None:
        """Replaces the last wish. None is for when nothing should be searched."""
        if result is None or not result.explainable:
            result = Result()
        if Subject.of(result) == Subject.of(self._wanted):
            return
        if self._resting:
            self._resting.cancel()
        self._wanted, self._resting = result, None
        if result.name:
            self._resting = asyncio.get_running_loop().call_later(_REST_SECONDS, self._rested)

    def _rested(self) -> None:
        self._resting = None
        self._search_wanted()

    def _search_wanted(self) -> None:
        subject = Subject.of(self._wanted)
        if subject.name and not (self._resting or self._is_searching or subject in self._tried):
            self._is_searching = True
            self._tried.add(subject)
            self._start(partial(self._search, self._wanted))

    async def _search(self, result: Result) -> None:
        # Nobody asked, so nobody is told. The key that searches on demand shows the error.
        with suppress(SqlassayError):
            search = partial(self._client.explain_result, result, only_if_free=True)
            self._on_searched(await in_thread(search))
        self._is_searching = False
        self._search_wanted()
