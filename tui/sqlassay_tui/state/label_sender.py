"""Takes labels to the backend in the order given, and those that are waiting in one call."""

import threading
from collections import deque
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field

from sqlassay.client import Client, SqlassayError
from sqlassay.client.errors import BACKEND_UNREACHABLE
from sqlassay.names import result_ids, run_name
from sqlassay.v1.results_pb2 import BatchLabelResultsRequest, LabelResultRequest, Result
from sqlassay_tui.state.background import started

_MOST_LABELS = 100
# The results come back, and must stay well under gRPC's 4 MiB.
_MOST_BYTES = 2**20


@dataclass(frozen=True)
class _Waiting:
    request: LabelResultRequest
    size: int
    # The same in every attempt and run that has this answer, since a label reaches those too.
    answer: tuple[str, str]
    outcome: Future[Result] = field(default_factory=Future)

    @property
    def run(self) -> str:
        return run_name(result_ids(self.request.name)[0])


class LabelSender:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._is_sending = False
        self._last: list[Future[Result]] = []
        self._waiting: deque[_Waiting] = deque()
        # By answer, when the last label from here was stored. That one is no other reviewer's.
        self._own_times: dict[tuple[str, str], int] = {}

    def send(self, request: LabelResultRequest, result: Result) -> Future[Result]:
        size = result.ByteSize() + request.ByteSize()
        waiting = _Waiting(request, size, (result.case_id, result.sql_fingerprint))
        with self._lock:
            self._waiting.append(waiting)
            self._last = [waiting.outcome]
            if not self._is_sending:
                self._is_sending = True
                started(self._store_all)
        return waiting.outcome

    def catch_up(self, seconds: float | None = None) -> bool:
        """Waits until every label that was sent is stored or has failed. False if time ran out."""
        return not wait(self._last, seconds).not_done

    def _store_all(self) -> None:
        while True:
            with self._lock:
                if not (batch := self._next_batch()):
                    self._is_sending = False
                    return
            self._store_batch(batch)

    def _store_batch(self, batch: list[_Waiting]) -> None:
        if len(batch) > 1:
            # A batch is refused whole. One by one, each label then meets only its own error.
            with suppress(Exception):
                requests = [self._request(each) for each in batch]
                request = BatchLabelResultsRequest(parent=batch[0].run, requests=requests)
                results = self._client.results.BatchLabelResults(request).results
                for each, result in zip(batch, results, strict=True):
                    self._settle(each, result)
                return
        for each in batch:
            try:
                self._settle(each, self._store(self._request(each)))
            except Exception as error:
                each.outcome.set_exception(error)

    def _next_batch(self) -> list[_Waiting]:
        """Of one run, and no result twice."""
        batch: dict[str, _Waiting] = {}
        size, run = 0, ""
        while self._waiting and len(batch) < _MOST_LABELS:
            each = self._waiting[0]
            size, run = size + each.size, run or each.run
            if batch and (each.run != run or each.request.name in batch or size > _MOST_BYTES):
                break
            batch[each.request.name] = self._waiting.popleft()
        return list(batch.values())

    def _request(self, waiting: _Waiting) -> LabelResultRequest:
        request = waiting.request
        if request.HasField("known_label_time"):
            known = request.known_label_time
            known.FromNanoseconds(
                max(known.ToNanoseconds(), self._own_times.get(waiting.answer, 0))
            )
        return request

    def _store(self, request: LabelResultRequest) -> Result:
        try:
            return self._client.results.LabelResult(request)
        except SqlassayError as error:
            if error.reason != BACKEND_UNREACHABLE:
                raise
        # The second call starts a backend that has died.
        return self._client.results.LabelResult(request)

    def _settle(self, waiting: _Waiting, stored: Result) -> None:
        times = stored.label.create_time.ToNanoseconds(), self._own_times.get(waiting.answer, 0)
        self._own_times[waiting.answer] = max(times)
        waiting.outcome.set_result(stored)
