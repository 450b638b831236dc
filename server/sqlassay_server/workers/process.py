"""The backend's end of one worker process."""

import os
import select
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from sqlassay_server.model.errors import Conflict
from sqlassay_server.model.pickling import pickled
from sqlassay_server.workers.protocol import LEAVING_SECONDS, Done, Job, Step

_COMMAND = (sys.executable, "-P", "-m", "sqlassay_server.workers")
_POLL_SECONDS = 0.05
_MORE_THAN_A_PIPE_HOLDS = 2**17
_START = Step("start", 120)


class Cancelled(Conflict):
    reason = "CANCELLED"

    def __init__(self) -> None:
        super().__init__("The query was cancelled.")


class WorkerLost(Exception):
    def __init__(self, step: str, cause: str, *, own_fault: bool) -> None:
        super().__init__(f"{step}: {cause}")
        self.step = step
        # Completes "The query ...".
        self.cause = cause
        # False where it may have been someone else's doing, such as the system's.
        self.own_fault = own_fault


class WorkerProcess:
    def __init__(self, memory_limit: int, preloaded: Sequence[str]) -> None:
        self._memory_limit = memory_limit
        ours, theirs = socket.socketpair()
        # Steps come on a pipe that is only read now and then, since most pass in microseconds.
        self._steps, their_steps = os.pipe()
        os.set_blocking(self._steps, False)
        passed = (theirs.fileno(), their_steps)
        with theirs, os.fdopen(their_steps, "wb"):
            self._process = subprocess.Popen(
                [*_COMMAND, *map(str, passed), *preloaded],
                stdin=subprocess.PIPE,
                pass_fds=passed,
            )
        self._poller = select.poll()
        self._poller.register(ours, select.POLLIN)
        self._connection = Connection(ours.detach())
        self.last_used = time.monotonic()
        self.may_be_connected = False
        self._step = _START

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def do(
        self,
        job: Job,
        cancelled: threading.Event | None = None,
        on_step: Callable[[str], None] | None = None,
    ) -> Done:
        """The worker is dead whenever this raises."""
        self._step = _START
        try:
            self._connection.send_bytes(pickled(job))
            self._wait(cancelled, on_step)
            done: Done = self._connection.recv()
            self._read_steps()
        except (EOFError, OSError, psutil.Error):
            self._read_steps()
            self.kill()
            raise WorkerLost(self._step.name, "crashed its process", own_fault=False) from None
        except BaseException:
            self._dismiss()
            raise
        self.last_used = time.monotonic()
        return done

    def kill(self) -> None:
        if not self._connection.closed:
            self._process.kill()
            self._process.communicate()
            self._connection.close()
            os.close(self._steps)

    def _dismiss(self) -> None:
        """Lets it cancel its query first, with which a server would otherwise go on."""
        assert self._process.stdin
        self._process.stdin.close()
        self._process.stdin = None
        try:
            with suppress(psutil.Error):
                for _ in range(round(LEAVING_SECONDS / _POLL_SECONDS)):
                    with suppress(subprocess.TimeoutExpired):
                        self._process.wait(_POLL_SECONDS)
                    if not self.alive or self._is_too_large():
                        break
        finally:
            self.kill()

    def _is_too_large(self) -> bool:
        return psutil.Process(self._process.pid).memory_info().rss > self._memory_limit

    def _wait(
        self, cancelled: threading.Event | None, on_step: Callable[[str], None] | None
    ) -> None:
        # Counts polls, not the clock, so that a suspended machine times no query out.
        waited = 0.0
        while not self._poller.poll(_POLL_SECONDS * 1000):
            has_moved = self._read_steps()
            waited = 0.0 if has_moved else waited + _POLL_SECONDS
            if has_moved and on_step:
                on_step(self._step.name)
            if cancelled and cancelled.is_set():
                raise Cancelled
            if waited > self._step.seconds:
                cause = "timed out, and was stopped by force"
                raise WorkerLost(self._step.name, cause, own_fault=True)
            if self._is_too_large():
                cause = f"needed more than {self._memory_limit >> 20:,} MB of memory"
                raise WorkerLost(self._step.name, cause, own_fault=True)

    def _read_steps(self) -> bool:
        """Each line is written at once, so the pipe never holds half of one."""
        try:
            lines = os.read(self._steps, _MORE_THAN_A_PIPE_HOLDS)
        except BlockingIOError:
            return False
        if lines:
            self._step = Step.of(lines[:-1].rpartition(b"\n")[2])
        return bool(lines)
