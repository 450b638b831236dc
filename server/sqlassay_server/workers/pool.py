"""A small pool of workers that grows while jobs wait on slow queries."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, TypeVarTuple, cast

from sqlassay_server.model.errors import Unavailable
from sqlassay_server.workers.process import Cancelled, WorkerLost, WorkerProcess
from sqlassay_server.workers.protocol import LEAVING_SECONDS, FatalStep, Job
from sqlassay_server.workers.session import Session

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")

_MOST_WORKERS = 12
# Work that has no worker at all may start one beyond that, so that others' queries cannot stall it.
_MOST_WORKERS_WITH_NEWCOMERS = 32
_GROW_AFTER_SECONDS = 0.3
_RETIRE_AFTER_SECONDS = 60

log = logging.getLogger(__name__)


class WorkerPool:
    def __init__(self, memory_limit: int, preloaded: Sequence[str] = ()) -> None:
        """`preloaded` names the modules that each worker imports before its first job."""
        self._new_worker = partial(WorkerProcess, memory_limit, preloaded)
        self._eager_size = min(os.cpu_count() or 1, 4)
        self._condition = threading.Condition()
        # The first is started now, so that it is ready by the first request.
        self._idle = [self._new_worker()]
        self._size = 1
        # The busy workers, each with the event that stands for the run or call that it serves.
        self._serving: dict[WorkerProcess, threading.Event | None] = {}
        self._last_movement = time.monotonic()

    def run(
        self,
        function: Callable[[Session, *Arguments], Value],
        *arguments: *Arguments,
        cancelled: threading.Event | None = None,
        on_step: Callable[[str], None] | None = None,
    ) -> Value:
        """When a step kills its worker, the job starts over in another and is told of that."""
        fatal_steps: dict[str, str] = {}
        suspects: set[str] = set()
        while True:
            worker = self._acquire(cancelled)
            try:
                done = worker.do(Job(function, arguments, fatal_steps), cancelled, on_step)
            except WorkerLost as lost:
                log.warning("Lost a worker in step %s", lost)
                if lost.step in fatal_steps:
                    raise Unavailable(f"A worker {lost.cause}. See the backend's log.") from None
                # A crash counts against a step only when it happens again.
                if lost.own_fault or lost.step in suspects:
                    fatal_steps[lost.step] = lost.cause
                suspects.add(lost.step)
                continue
            finally:
                worker.may_be_connected = True
                self._release(worker)
            if isinstance(done.error, FatalStep):
                raise Unavailable(f"The work {done.error}.")
            if done.error:
                raise done.error
            return cast(Value, done.value)

    def disconnect_idle(self) -> None:
        """Lets go of the databases now, since their owner may be about to write to one."""
        with self._condition:
            connected = [worker for worker in self._idle if worker.may_be_connected]
            self._idle = [worker for worker in self._idle if not worker.may_be_connected]
        for worker in connected:
            try:
                worker.do(Job(Session.disconnect, (), {}))
                worker.may_be_connected = False
            except WorkerLost as lost:
                log.warning("Lost a worker in step %s", lost)
            finally:
                self._release(worker)

    def retire_spare_workers(self) -> None:
        with self._condition:
            long_ago = time.monotonic() - _RETIRE_AFTER_SECONDS
            while (
                self._size > self._eager_size and self._idle and self._idle[0].last_used < long_ago
            ):
                self._idle.pop(0).kill()
                self._size -= 1

    def close(self) -> None:
        """Work that cannot be cancelled runs no query, and ends with the backend's process."""
        with self._condition:
            for cancelled in filter(None, self._serving.values()):
                cancelled.set()
            self._condition.wait_for(lambda: not any(self._serving.values()), LEAVING_SECONDS + 1)
            while self._idle:
                self._idle.pop().kill()

    def _acquire(self, cancelled: threading.Event | None) -> WorkerProcess:
        with self._condition:
            while not (cancelled and cancelled.is_set()):
                if not self._idle and self._size < self._limit_for(cancelled):
                    self._idle.append(self._new_worker())
                    self._size += 1
                if self._idle:
                    self._last_movement = time.monotonic()
                    worker = self._idle.pop()
                    self._serving[worker] = cancelled
                    return worker
                self._condition.wait(_GROW_AFTER_SECONDS)
        raise Cancelled

    def _limit_for(self, cancelled: threading.Event | None) -> int:
        if time.monotonic() - self._last_movement < _GROW_AFTER_SECONDS:
            return self._eager_size
        has_one = cancelled is not None and cancelled in self._serving.values()
        return _MOST_WORKERS if has_one else _MOST_WORKERS_WITH_NEWCOMERS

    def _release(self, worker: WorkerProcess) -> None:
        with self._condition:
            self._serving.pop(worker, None)
            if worker.alive:
                self._idle.append(worker)
            else:
                worker.kill()
                self._size -= 1
            self._condition.notify_all()
