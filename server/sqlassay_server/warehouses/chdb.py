"""chDB: ClickHouse inside this process.

Only one process at a time can have a folder open, and a process only one folder. So the workers
take turns. Opening is slow, so a turn lasts for as long as queries keep coming, within a limit.
"""

import fcntl
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, TypeVar
from urllib.parse import unquote

from sqlassay_server.model.clock import UTC_ZONE
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.warehouses.address import parse_address
from sqlassay_server.warehouses.clickhouse import ClickHouseWarehouse
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.watchdog import Ending

Value = TypeVar("Value")

_SCHEME = re.compile(r"\A(chdb|file):(//[^/]*)?")
_SECONDS_BETWEEN_TRIES = 0.01
_IDLE_SECONDS = 0.2
_TURN_SECONDS = 5.0
# Held while the engine is used, so that a timer does not close it meanwhile.
_engine = threading.RLock()


class _FolderIsBusy(Exception):
    pass


class ChdbWarehouse(ClickHouseWarehouse):
    has_snapshots = True
    _last_opened: ClassVar["ChdbWarehouse | None"] = None
    # The folder, while it is locked for us.
    _lock: int | None = None
    _turn = Deadline(0)
    _timer: threading.Timer | None = None
    _may_wait = _is_in_snapshot = _has_let_go = False

    def __init__(self, uri: str, time_zone: str) -> None:
        self._folder = _folder_in(parse_address(uri).parameters)
        with self._in_use():
            try:
                super().__init__(uri, time_zone or UTC_ZONE)
            except _FolderIsBusy:
                # Another worker has it open, which shows that it can be opened.
                self.time_zone = self._wanted_zone
                self.close()
        self._may_wait = True

    def warnings(self) -> list[str]:
        return []

    def begin_snapshot(self) -> None:
        """No other program can write while the folder is ours."""
        with self._in_use():
            self._is_in_snapshot, self._has_let_go = True, False

    def end_snapshot(self) -> bool:
        with self._in_use():
            self._is_in_snapshot = False
            return not self._has_let_go

    def close(self) -> None:
        with _engine:
            super().close()

    def _attempt(self, work: Callable[[Deadline], Value], seconds: float) -> Value:
        with self._in_use():
            return super()._attempt(work, seconds)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with _engine:
            if self._timer:
                self._timer.cancel()
            self._timer = None
            try:
                yield
            finally:
                if self._connection and not self._is_in_snapshot:
                    self._rest()

    def _rest(self) -> None:
        def close_if_idle() -> None:
            with _engine:
                if self._timer is timer:
                    self.close()

        if self._turn.has_passed():
            self.close()
            # Long enough for a waiting worker to try.
            time.sleep(2 * _SECONDS_BETWEEN_TRIES)
        else:
            timer = self._timer = threading.Timer(_IDLE_SECONDS, close_if_idle)
            timer.daemon = True
            timer.start()

    def _open(self) -> None:
        if ChdbWarehouse._last_opened:
            ChdbWarehouse._last_opened.close()
        ChdbWarehouse._last_opened = self
        if self._folder:
            self._lock = os.open(self._folder, os.O_RDONLY)
            self._await_turn(self._lock)
        self._turn = Deadline(_TURN_SECONDS)
        super()._open()

    def _await_turn(self, folder: int) -> None:
        """For as long as it takes, since whoever has the folder is under a deadline."""
        while True:
            try:
                return fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if not self._may_wait:
                    raise _FolderIsBusy from None
            # Each wait is a step of its own, so that none overruns.
            with self.waiting():
                time.sleep(_SECONDS_BETWEEN_TRIES)

    def _release(self) -> None:
        self._has_let_go |= self._connection is not None
        super()._release()
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None

    def _ending_by(self, kill: str) -> Ending | None:
        """The query dies with this process."""
        return None

    def _message(self, error: Exception) -> str:
        if "chdb_connect failed" in str(error):
            return f"chDB cannot open {self._folder}. Close any other program that has it open"
        return super()._message(error)


def is_for_chdb(uri: str) -> bool:
    """As far as the URI shows. Its folder is not to be opened out of turn to find out."""
    address = parse_address(uri)
    options = address.parameters
    return bool(
        address.host == "chdb"
        or options.get("entrypoint") == "chdb_adbc_init"
        or "path" in options
        or _SCHEME.match(options.get("uri", ""))
    )


def _folder_in(options: Mapping[str, str]) -> str:
    """Empty for a database in memory. chDB would make a folder that is missing."""
    place = options.get("path") or options.get("uri", "")
    if _SCHEME.match(place):
        place = unquote(_SCHEME.sub("", place))
    if place in ("", ":memory:"):
        return ""
    if not Path(place).is_dir():
        raise InvalidInput(
            f"There is no folder at {Path(place).absolute()}. Give chDB's folder by its absolute "
            "path: adbc://chdb?dialect=clickhouse&path=/data/shop."
        )
    return place
