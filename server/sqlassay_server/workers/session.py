"""A job's view of its worker: steps with deadlines, and connections that are kept for a while."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TypeVar

from sqlassay_server.model.clock import moment_in
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidSql
from sqlassay_server.model.table import Table
from sqlassay_server.sql import check_read_only, pin_clock, single_query
from sqlassay_server.warehouses import Warehouse, is_driver_variable, open_warehouse
from sqlassay_server.workers.protocol import FatalStep, Step, Target

Value = TypeVar("Value")

TOKENISE_SECONDS = 60
PARSE_SECONDS = 1.0
_LONGEST_SQL = 1_000_000
_CONNECT_SECONDS = 60
# The engine's own deadline comes first. This is for one that does not heed it.
_GRACE_SECONDS = 1.0
_SPILL_GRACE_SECONDS = 10.0


class Session:
    def __init__(self, announce: Callable[[Step], object]) -> None:
        self._announce = announce
        self._warehouses: dict[tuple[str, object], Warehouse] = {}
        self._variables: object = None
        self.fatal_steps: Mapping[str, str] = {}
        self._scope = ""
        self._step: Step | None = None

    def begin(self, fatal_steps: Mapping[str, str], scope: str = "") -> None:
        """Starts a job or, with a scope, a part of one, whose steps are told from the others'."""
        self._scope, self._step = scope, None
        own = (name for name in fatal_steps if name.startswith(scope))
        self.fatal_steps = {name.removeprefix(scope): fatal_steps[name] for name in own}

    @property
    def connected(self) -> bool:
        return bool(self._warehouses)

    def step(self, name: str, seconds: float) -> None:
        """Starts a step, which lasts until the next. Raises FatalStep if it killed a worker."""
        if name in self.fatal_steps:
            raise FatalStep(self.fatal_steps[name])
        self._step = Step(self._scope + name, seconds)
        self._announce(self._step)

    def warehouse(self, target: Target) -> Warehouse:
        key = (target.uri, (target.variables, target.time_zone))
        # Also for an open one, which may connect again or start its watchdog.
        if target.variables != self._variables:
            _set_driver_variables(target)
            self._variables = target.variables
        if key not in self._warehouses:
            with self._connecting():
                self._warehouses[key] = open_warehouse(target.uri, target.time_zone)
            self._warehouses[key].waiting = self._connecting
        return self._warehouses[key]

    def pinned(self, target: Target, sql: str) -> str:
        """The SQL as it is to run, with the target's `as_of` in place of the clock."""
        if not target.as_of:
            return sql
        now = moment_in(self.warehouse(target).time_zone, target.as_of)
        return pin_clock(sql, target.dialect, now)

    def execute(self, target: Target, sql: str, name: str = "query") -> Table:
        """Gates the SQL and runs it. `name` tells a job's queries apart."""
        refuse_if_too_long(sql)
        try:
            self.step(f"tokenise {name}", TOKENISE_SECONDS)
        except FatalStep as fatal:
            raise InvalidSql(f"Reading the SQL {fatal}.") from None
        # The text goes on whole, since its tokens are remembered and those of a part are not.
        single_query(sql, target.dialect)
        # The parser only improves the message: the engine itself refuses a write.
        with suppress(FatalStep):
            self.step(f"parse {name}", PARSE_SECONDS)
            check_read_only(sql, target.dialect)
        return self.query(target, sql, f"execute {name}", spill=True)

    def query(self, target: Target, sql: str, step_name: str, *, spill: bool = False) -> Table:
        """Without `spill`, reading stops at the memory threshold."""
        warehouse, sql = self.warehouse(target), self.pinned(target, sql)
        try:
            self.step(step_name, target.limits.seconds + _GRACE_SECONDS)
        except FatalStep as fatal:
            raise InvalidSql(f"The query {fatal}.") from None
        # A step of its own: a worker that is lost there says nothing against the query.
        spilling = f"spill {step_name}"
        if not spill or spilling in self.fatal_steps:
            return warehouse.query(sql, target.limits)
        seconds = target.limits.seconds + _SPILL_GRACE_SECONDS
        return warehouse.query(sql, target.limits, lambda: self.step(spilling, seconds))

    def on_one_snapshot(self, target: Target, work: Callable[[], Value]) -> tuple[Value, bool]:
        """What `work` gives, and whether all its queries surely saw the same data."""
        warehouse = self.warehouse(target)
        warehouse.begin_snapshot()
        try:
            value = work()
        finally:
            has_held = warehouse.end_snapshot()
        return value, has_held

    def disconnect(self, *, only_files: bool = False) -> None:
        for key in list(self._warehouses):
            if ":///" in key[0] or not only_files:
                # A connection that is already broken has nothing left to close.
                with suppress(Exception):
                    self._warehouses.pop(key).close()

    @contextmanager
    def _connecting(self) -> Iterator[None]:
        """Interrupts the step under way, since a wait for a connection is no fault of that."""
        interrupted = self._step
        try:
            self.step("connect", _CONNECT_SECONDS)
        except FatalStep as fatal:
            raise DatabaseUnreachable(f"Connecting to the database {fatal}.") from None
        try:
            yield
        finally:
            if interrupted:
                self._step = interrupted
                self._announce(interrupted)


def refuse_if_too_long(sql: str) -> None:
    if len(sql) > _LONGEST_SQL:
        raise InvalidSql(f"The SQL has {len(sql):,} characters, and the limit is {_LONGEST_SQL:,}.")


def _set_driver_variables(target: Target) -> None:
    for name in list(filter(is_driver_variable, os.environ)):
        del os.environ[name]
    os.environ.update(target.variables)
