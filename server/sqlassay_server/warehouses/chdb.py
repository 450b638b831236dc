"""chDB: ClickHouse inside this process.

Only one process at a time can have its folder open. So the workers take turns, each for one query
or for the queries of one snapshot.
"""

import fcntl
import os
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.warehouses.address import parse_address
from sqlassay_server.warehouses.clickhouse import ClickHouseWarehouse
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.watchdog import Ending

Value = TypeVar("Value")

_SCHEME = re.compile(r"\A(chdb|file):(//[^/]*)?")
_SECONDS_BETWEEN_TRIES = 0.01


class _FolderIsBusy(Exception):
    pass


class ChdbWarehouse(ClickHouseWarehouse):
    has_snapshots = True
    # The folder, while it is locked for us.
    _turn: int | None = None
    _is_in_snapshot = False
    # How often the folder was opened since a snapshot began.
    _turns = 0

    def __init__(self, uri: str, time_zone: str) -> None:
        self._folder = _folder_in(parse_address(uri).parameters)
        self._may_wait = False
        try:
            super().__init__(uri, time_zone)
        except _FolderIsBusy:
            # Another worker has it open, so there is nothing to find out.
            self.time_zone = self._wanted_zone
        finally:
            self._may_wait = True
            self._release()
            self._is_connected = False

    def warnings(self) -> list[str]:
        return []

    def begin_snapshot(self) -> None:
        self._is_in_snapshot, self._turns = True, 0

    def end_snapshot(self) -> bool:
        self._is_in_snapshot = False
        self.close()
        return self._turns <= 1

    def _attempt(self, work: Callable[[Deadline], Value], seconds: float) -> Value:
        try:
            return super()._attempt(work, seconds)
        finally:
            if not self._is_in_snapshot:
                self.close()

    def _open(self) -> None:
        self._await_turn()
        self._turns += 1
        super()._open()

    def _await_turn(self) -> None:
        """For as long as it takes, since whoever has the folder is under a deadline."""
        if not self._folder:
            return
        self._turn = os.open(self._folder, os.O_RDONLY)
        while not _has_locked(self._turn):
            if not self._may_wait:
                raise _FolderIsBusy
            # Each wait is a step of its own, so that none overruns.
            with self.waiting():
                time.sleep(_SECONDS_BETWEEN_TRIES)

    def _release(self) -> None:
        super()._release()
        if self._turn is not None:
            os.close(self._turn)
        self._turn = None

    def _ending_by(self, kill: str) -> Ending | None:
        """The query dies with this process."""
        return None

    def _message(self, error: Exception) -> str:
        if "chdb_connect failed" in str(error):
            return f"chDB cannot open {self._folder}. Close any other program that has it open"
        return super()._message(error)


def _has_locked(folder: int) -> bool:
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _folder_in(options: Mapping[str, str]) -> Path | None:
    """None for a database in memory. chDB would make a folder that is missing."""
    place = options.get("path") or options.get("uri", "")
    if _SCHEME.match(place):
        place = unquote(_SCHEME.sub("", place))
    if place in ("", ":memory:"):
        return None
    if not os.path.isdir(place):
        raise InvalidInput(
            f"There is no folder at {os.path.abspath(place)}. Give chDB's folder by its absolute "
            "path: adbc://chdb?dialect=clickhouse&path=/data/shop."
        )
    return Path(place)
