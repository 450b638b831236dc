"""The cases that this terminal is about to review, and those that others are."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from sqlassay.client import Client, SqlassayError
from sqlassay.names import result_ids, result_name
from sqlassay.v1.results_pb2 import HoldResultsRequest
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.run_feed import RunFeed

# A third of the time after which the server lets a hold go.
RENEW_SECONDS = 10
MOST_HELD = 1000
_PATIENCE_SECONDS = 2
# The next case is held already, so its paint need not share the processor with a call.
_PAINT_SECONDS = 0.08


class Holds:
    """One call at a time, with the latest wish. Without an answer, review simply goes on."""

    def __init__(
        self,
        client: Client,
        feed: RunFeed,
        may_call: Callable[[], bool],
        on_changed: Callable[[], None],
    ) -> None:
        self._client, self._run_id = client, feed.run.run_id
        self._may_call = may_call
        self._on_changed = on_changed
        self._nothing = HoldResultsRequest(parent=feed.run.name, reviewer=feed.reviewer)
        self._wanted, self._has_called = self._nothing, False
        self._sending: asyncio.Task[None] | None = None
        # From a case's id to the person who has it.
        self.others: Mapping[str, str] = {}

    def want(self, case_ids: Sequence[str], count: int = 0) -> None:
        """The first `count` of these that are free, in place of the last wish."""
        # A case is held by its first attempt, since one label often settles all of them.
        results = [result_name(self._run_id, each) for each in case_ids[:MOST_HELD]]
        request = HoldResultsRequest(results=results, count=count if results else 0)
        request.MergeFrom(self._nothing)
        if request != self._wanted:
            self._wanted = request
            self._send_soon()

    def renew(self) -> None:
        if self._wanted.results:
            self._send_soon()

    async def settled(self) -> None:
        if self._sending:
            await asyncio.wait([self._sending], timeout=_PATIENCE_SECONDS)

    def _send_soon(self) -> None:
        if self._may_call() and (self._sending is None or self._sending.done()):
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        hold = partial(self._client.results.HoldResults, timeout=_PATIENCE_SECONDS)
        request = None
        while request is not self._wanted:
            if self._has_called:
                await asyncio.sleep(_PAINT_SECONDS)
            self._has_called = True
            request, others = self._wanted, {}
            with suppress(SqlassayError):
                held = (await in_thread(hold, request)).others
                others = {result_ids(name)[1]: held[name] for name in held}
            if others != self.others:
                self.others = others
                self._on_changed()
