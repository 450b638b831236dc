"""Room that is set aside, so that a full disk still lets runs be paused and deleted."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

_STEP = 512 * 1024
_MOST = 64 * _STEP


class Reserve:
    def __init__(self, store: Path) -> None:
        self._path = store.with_name("reserve")
        self._log = store.with_name(f"{store.name}-wal")
        self._kept_bytes = 0

    def exists(self) -> bool:
        return self._path.exists()

    def disk_is_full(self) -> bool:
        with suppress(OSError):
            return self._free_bytes() < _STEP
        return False

    def keep(self) -> None:
        """Tops it up, as far as the disk allows.

        It is larger than the write-ahead log, since the store's file may have to grow by that much
        before the log takes another write.
        """
        wanted = min((_size(self._log) // _STEP + 2) * _STEP, _MOST)
        if wanted > self._kept_bytes:
            self._kept_bytes = _size(self._path)
        if (lacking := wanted - self._kept_bytes) <= 0:
            return
        with suppress(OSError):
            self._path.touch(mode=0o600)
            with self._path.open("ab", buffering=0) as file:
                # Zeros would take no room on a disk that compresses.
                file.write(os.urandom(min(lacking, self._free_bytes())))

    def spend(self) -> None:
        self._kept_bytes = 0
        with suppress(OSError):
            self._path.unlink()

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._path.parent).free


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
