"""Sends a run's answers to the workers: quick ones in batches, and each expected query once."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from sqlassay_server.assessment.submission import COMPARING, Evaluation, Submission
from sqlassay_server.jobs.assess_answers import Batch
from sqlassay_server.model.case import Query
from sqlassay_server.runs.participants import QUERIES_AT_ONCE, Participants
from sqlassay_server.workers.batches import step_of

LARGEST_BATCH = 32
# Grading answers one by one takes the time that the next questions need to get out.
_GATHER_SECONDS = 0.25
_MOST_KEPT_BYTES = 256 * 1024 * 1024


@dataclass(frozen=True, slots=True, eq=False)
class _Request:
    database: str
    submission: Submission
    on_stage: Callable[[str], None]
    future: asyncio.Future[Evaluation]

    @property
    def queries(self) -> list[Query]:
        return [(self.database, sql) for sql in self.submission.expected_sql]


class Evaluator:
    """For one event loop. While `has_time` holds, no question waits for a grade."""

    def __init__(
        self, participants: Participants, concurrency: int, has_time: Callable[[], bool]
    ) -> None:
        self._has_time = has_time
        self._gathering: asyncio.TimerHandle | None = None
        self._participants = participants
        self._at_once = min(concurrency, QUERIES_AT_ONCE)
        self._waiting: list[_Request] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._batch_size = 1
        # How many results still need each query that several share.
        self._sharers: Counter[Query] = Counter()
        self._executing: set[Query] = set()
        self._kept: dict[Query, bytes] = {}
        self._kept_bytes = 0

    def expect(self, sharers: Mapping[Query, int]) -> None:
        self._sharers, self._kept, self._kept_bytes = Counter(), {}, 0
        resolution_for = self._participants.snapshot.resolution_for
        for (database, sql), count in sharers.items():
            self._sharers[database, resolution_for(database).of(sql)] += count

    async def evaluate(
        self, database: str, submission: Submission, on_stage: Callable[[str], None]
    ) -> Evaluation:
        loop = asyncio.get_running_loop()
        self._waiting.append(
            request := _Request(database, submission, on_stage, loop.create_future())
        )
        if not self._has_time():
            # Not at once, so that the requests of one turn of the loop can go together.
            loop.call_soon(self._dispatch)
        elif self._gathering is None:
            self._gathering = loop.call_later(_GATHER_SECONDS, self._end_gathering)
        return await request.future

    def abandon_waiting(self) -> None:
        for request in self._waiting:
            request.future.cancel()

    def _end_gathering(self) -> None:
        self._gathering = None
        self._dispatch()

    def _dispatch(self) -> None:
        while len(self._tasks) < self._at_once and (requests := self._take()):
            claimed = {q for each in requests for q in each.queries if q in self._sharers}
            claimed -= self._kept.keys()
            self._executing |= claimed
            task = asyncio.create_task(self._send(requests))
            task.add_done_callback(partial(self._finished, claimed))
            self._tasks.add(task)

    def _finished(self, claimed: set[Query], task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._executing -= claimed
        if not (task.cancelled() or (self._gathering and self._has_time())):
            self._dispatch()

    def _take(self) -> list[_Request]:
        """Leaves those whose expected query another worker is executing."""
        workers = 1 if self._has_time() else self._at_once - len(self._tasks)
        size = min(self._batch_size, -(-len(self._waiting) // workers))
        taken: list[_Request] = []
        left: list[_Request] = []
        for request in self._waiting:
            if not request.future.done():
                is_next = len(taken) < size and self._executing.isdisjoint(request.queries)
                (taken if is_next else left).append(request)
        self._waiting = left
        return taken

    async def _send(self, requests: list[_Request]) -> None:
        def on_step(name: str) -> None:
            entry, step = step_of(name)
            requests[entry].on_stage("comparing" if step.startswith(COMPARING) else "running SQL")

        requests[0].on_stage("running SQL")
        try:
            work = partial(
                self._participants.databases.evaluate_batch, self._batch(requests), on_step
            )
            progress = await self._participants.on_database(
                work, partial(requests[0].on_stage, "reconnecting")
            )
        except Exception as error:
            self._waiting[:0] = requests[1:]
            if not requests[0].future.done():
                requests[0].future.set_exception(error)
            return
        self._keep(progress.shared)
        for request, evaluation in zip(requests, progress.evaluations, strict=False):
            self._release(request)
            if not request.future.done():
                request.future.set_result(evaluation)
        done = len(progress.evaluations)
        self._waiting[:0] = requests[done:]
        grown = min(2 * self._batch_size, LARGEST_BATCH)
        self._batch_size = grown if done == len(requests) else done

    def _batch(self, requests: list[_Request]) -> Batch:
        target = self._participants.databases.target
        uses = Counter(query for each in requests for query in each.queries)
        return Batch(
            [(each.database, target(each.database), each.submission) for each in requests],
            given={query: self._kept[query] for query in uses if query in self._kept},
            wanted=[query for query in uses if self._sharers[query] > uses[query]],
        )

    def _keep(self, shared: Mapping[Query, bytes]) -> None:
        for query, packed in shared.items():
            self._kept_bytes -= len(self._kept.pop(query, b""))
            if query in self._sharers and self._kept_bytes + len(packed) <= _MOST_KEPT_BYTES:
                self._kept[query] = packed
                self._kept_bytes += len(packed)

    def _release(self, request: _Request) -> None:
        for query in filter(self._sharers.__contains__, request.queries):
            self._sharers[query] -= 1
            if not self._sharers[query]:
                del self._sharers[query]
                self._kept_bytes -= len(self._kept.pop(query, b""))
