"""The one interface that every engine implements."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Self

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.errors import QueryTimeout
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Limits, Table
from sqlassay_server.sql import single_query

# Called as a result starts to go to disk.
OnSpill = Callable[[], None]


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.restart()

    def restart(self) -> None:
        self._end = time.monotonic() + self.seconds

    def expire(self) -> None:
        self._end = time.monotonic()

    def has_passed(self) -> bool:
        return time.monotonic() >= self._end

    def milliseconds_left(self) -> int:
        """In the range that engines accept, where 0 would mean no deadline."""
        return math.ceil(min(max((self._end - time.monotonic()) * 1000, 1), 2**31 - 1))

    def milliseconds_for_locks(self) -> int:
        """Short of the deadline, since waiting for another's lock is not a slow query."""
        return math.ceil(min(max(self.seconds * 500, 1), 2000))

    def error(self) -> QueryTimeout:
        return QueryTimeout(f"The query was stopped at its time limit of {self.seconds:g} s.")


class Warehouse(ABC):
    """A read-only connection, for one thread. After an outage the next call connects anew."""

    dialect: str
    # The session's zone: an IANA name, or an offset such as "+05:30".
    time_zone: str = UTC_ZONE
    # Whether `end_snapshot` can ever be true.
    has_snapshots = False
    can_spill = True
    # Whether values arrive as the dialect's `in_warehouse` spells them.
    has_known_types = True
    # Is entered around each wait for a connection, which is not a query's own time.
    waiting: Callable[[], AbstractContextManager[object]] = staticmethod(nullcontext)

    def query(self, sql: str, limits: Limits, on_spill: OnSpill | None = None) -> Table:
        """Raises InvalidSql or QueryTimeout for the query's faults, else DatabaseUnreachable.

        Reading stops at the memory threshold, unless `on_spill` is given and the engine spills.
        """
        started = time.perf_counter()
        statement = single_query(sql, self.dialect)
        table = self.execute(statement, limits, on_spill)
        return replace(table, seconds=time.perf_counter() - started, time_zone=self.time_zone)

    def execute(self, statement: str, limits: Limits, on_spill: OnSpill | None = None) -> Table:
        """`query` without the gate, which is therefore the method to call."""
        if on_spill and self.can_spill:
            return self._execute(statement, limits, on_spill)
        return self._execute(statement, limits.in_memory(), lambda: None)

    @abstractmethod
    def _execute(self, statement: str, limits: Limits, on_spill: OnSpill) -> Table:
        """Runs the query, and hands its rows to a `Collector`."""

    def begin_snapshot(self) -> None:  # noqa: B027
        """Has the queries that follow see the same data, as far as the engine can."""

    def end_snapshot(self) -> bool:
        """Whether all queries since `begin_snapshot` surely saw the same data.

        Raises DatabaseUnreachable if what they saw was never the state of the database.
        """
        return False

    @abstractmethod
    def schema(self) -> Schema: ...

    def warnings(self) -> list[str]:
        """What is unsafe about this connection, each with its remedy."""
        return []

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
