"""A run's event log, written in the transaction of the change that it tells of."""

import sqlite3
import time

from sqlassay_server.model.run import EventKind, RunStatus


def append_event(
    db: sqlite3.Connection,
    run_number: int,
    kind: EventKind,
    *,
    status: RunStatus | None = None,
    result_key: int | None = None,
) -> None:
    db.execute(
        """INSERT INTO events
           SELECT ?, coalesce(max(sequence), 0) + 1, ?, ?, ?, ? FROM events WHERE run = ?""",
        (run_number, time.time(), kind, status, result_key, run_number),
    )
