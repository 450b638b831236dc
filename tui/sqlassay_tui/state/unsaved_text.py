"""Keeps what is being typed on disk, so that it outlives the terminal and the process."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple


class Key(NamedTuple):
    product: str
    # Completes "unsaved text of ...", such as "case q7".
    subject: str


class UnsavedText:
    """One file for each key, which only its owner can read. No failure of the disk raises."""

    def __init__(self, home: Path, server: str, on_problem: Callable[[str], None]) -> None:
        """`server` is the address of a team's server, and empty for the local backend."""
        self._folder = home / "unsaved" / (_digest(server) if server else "local")
        self._on_problem = on_problem
        self.is_failing = False

    def keep(self, key: Key, value: Any) -> None:
        """`value` is anything that JSON can hold. Never pass a secret."""
        path = self._path(key)
        fresh = path.with_suffix(f".{os.getpid()}")
        try:
            self._write(fresh, json.dumps({"key": key, "value": value}))
            fresh.replace(path)
        except OSError as error:
            _remove(fresh)
            if not self.is_failing:
                self._on_problem(
                    f"Cannot write to {self._folder}: {error.strerror}. What you type is lost if "
                    "this terminal closes before you save."
                )
            self.is_failing = True
        else:
            self.is_failing = False

    def get(self, key: Key) -> Any:
        """None if nothing is kept."""
        return _read(self._path(key))[1]

    def drop(self, key: Key) -> None:
        _remove(self._path(key))
        self.drop_lent(key)

    def listed(self) -> list[Key]:
        with suppress(OSError):
            return sorted(key for path in self._folder.glob("*.json") if (key := _read(path)[0]))
        return []

    def lend(self, key: Key, text: str) -> Path | None:
        """A file for another program to edit, or None if it cannot be written."""
        try:
            self._write(path := self._lent_path(key), text)
        except OSError:
            self.drop_lent(key)
            return None
        return path

    def get_lent(self, key: Key) -> str | None:
        """What that program last wrote."""
        try:
            return self._lent_path(key).read_text(encoding="utf-8", errors="replace").rstrip()
        except OSError:
            return None

    def drop_lent(self, key: Key) -> None:
        _remove(self._lent_path(key))

    def _path(self, key: Key) -> Path:
        return self._folder / f"{_digest(json.dumps(key))}.json"

    def _lent_path(self, key: Key) -> Path:
        # The same each time, so that an editor finds its own recovery file.
        return self._path(key).with_suffix(".sql")

    def _write(self, path: Path, text: str) -> None:
        for folder in (self._folder.parent.parent, self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(text, encoding="utf-8", errors="replace")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def _read(path: Path) -> tuple[Key | None, Any]:
    with suppress(OSError, ValueError):
        match json.loads(path.read_bytes()):
            case {"key": [str(product), str(subject)], "value": value}:
                return Key(product, subject), value
    return None, None


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
