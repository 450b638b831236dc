"""Consistent copies of a store that is in use, and the folder in which stores are set aside."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from sqlassay_server.model.errors import StoreUnwritable


def copy_store(source: sqlite3.Connection, destination: Path) -> None:
    """The copy is one file, which only this user can read."""
    try:
        destination.touch(mode=0o600)
        with closing(sqlite3.connect(destination)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
    except (OSError, sqlite3.DatabaseError) as error:
        destination.unlink(missing_ok=True)
        if type(error) is sqlite3.DatabaseError:
            # The source is damaged, which its own store explains.
            raise
        raise StoreUnwritable(f"Cannot write {destination}: {error}.") from error


def save_aside(source: sqlite3.Connection, store: Path, occasion: str) -> Path:
    destination = _place_aside(store, occasion)
    try:
        copy_store(source, destination)
    except StoreUnwritable as error:
        raise StoreUnwritable(
            f"{error} The store is saved there before it changes. Free as much room as it takes, "
            f"or make {destination.parent} a link to a folder on another disk."
        ) from error
    return destination


def move_aside(store: Path, occasion: str) -> Path:
    """For a store that nobody has open. Its log goes with it, and may hold its last writes."""
    destination = _place_aside(store, occasion)
    Path(f"{store}-shm").unlink(missing_ok=True)
    for suffix in ("-wal", ""):
        part = Path(f"{store}{suffix}")
        if suffix and not (part.exists() and part.stat().st_size):
            part.unlink(missing_ok=True)
        else:
            shutil.move(part, f"{destination}{suffix}")
    return destination


def _place_aside(store: Path, occasion: str) -> Path:
    folder = store.parent / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-before-{occasion}.db"
