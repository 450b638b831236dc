"""Starts a query in a real worker, and ends that worker in one of the ways that workers end."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import dialect_of
from sqlassay_server.workers.process import Cancelled, WorkerLost, WorkerProcess
from sqlassay_server.workers.protocol import Job, Target
from tests.workbench import wait_until
from tests.workers import sample_jobs


def end_amid_query(how, uri, sql, is_running, without=()):
    """Checks that the query ends, and that its worker reports nothing that could be graded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
        worker = WorkerProcess(2**32, ())
    target, cancelled = Target(uri, dialect_of(uri), Limits(seconds=100)), threading.Event()
    job = Job(sample_jobs.query, (target, sql, without), {})
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(worker.do, job, cancelled)
        try:
            wait_until(lambda: outcome.done() or is_running())
            assert not outcome.done(), outcome.result()
            if how == "cancel":
                cancelled.set()
            elif how == "memory limit":
                worker._memory_limit = 0
            else:
                os.kill(worker._process.pid, signal.Signals[how])
            assert isinstance(outcome.exception(30), Cancelled if how == "cancel" else WorkerLost)
            wait_until(lambda: not is_running(), 30)
        finally:
            cancelled.set()
