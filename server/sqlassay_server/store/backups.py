"""Backing up and restoring, while the store serves or when it cannot be opened."""

import shutil
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlassay_server.model.errors import InvalidInput, RunActive, StoreDamaged, StoreUnavailable
from sqlassay_server.store.copies import copy_store, move_aside, save_aside
from sqlassay_server.store.database import StorePart
from sqlassay_server.store.migrate import APPLICATION_ID, migrate

SCRATCH_PREFIX = ".sqlassay-scratch-"
ACTIVE_IN_BACKUP = "The run was active when this backup was made."


class Backups(StorePart):
    def write(self, destination: Path) -> None:
        with self._database.reading() as db:
            _copy_if_sound(db, self._database.path, destination)

    def restore(self, backup: Path) -> Path:
        """Changes `backup` on the way. Returns where the replaced store was saved."""
        with closing(sqlite3.connect(backup, isolation_level=None)) as source:
            _make_current(source, backup)
            with self._database.exclusively() as live:
                if live.execute("SELECT 1 FROM runs WHERE status = 'RUNNING'").fetchone():
                    raise RunActive("A run is active. Pause or cancel it, then restore.")
                _replace_tokens(source, live.execute("SELECT * FROM tokens"))
                saved = save_aside(live, self._database.path, "restore")
                source.backup(live)
        return saved


def copy_unopened(store: Path, destination: Path) -> None:
    """Backs up a store on which no backend starts, as when a migration finds no room."""
    try:
        with closing(_read_only(store)) as db:
            _copy_if_sound(db, store, destination)
    except sqlite3.OperationalError as error:
        raise StoreUnavailable(f"Cannot read {store}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise StoreDamaged(store, error) from None


def replace_unopened(store: Path, backup: Path) -> tuple[Path, bool]:
    """Puts a backup in the place of a store that no backend has open, however damaged that is.

    Returns where the store was moved, and whether its tokens could be read and so were kept.
    """
    with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=store.parent) as folder:
        staged = Path(folder, "backup.db")
        staged.touch(mode=0o600)
        shutil.copyfile(backup, staged)
        with closing(sqlite3.connect(staged, isolation_level=None)) as source:
            _make_current(source, staged)
            tokens = _readable_tokens(store)
            _replace_tokens(source, tokens or ())
        saved = move_aside(store, "restore")
        staged.replace(store)
    return saved, tokens is not None


def _copy_if_sound(db: sqlite3.Connection, store: Path, destination: Path) -> None:
    """The backup of a damaged store would fail only when it is needed."""
    is_ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if fault := _fault_in(db) if is_ours else "it holds no store":
        raise StoreDamaged(store, fault)
    copy_store(db, destination)


def _read_only(store: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)


def _readable_tokens(store: Path) -> list[Sequence[object]] | None:
    try:
        with closing(_read_only(store)) as db:
            # SQLite then reads what is left of a file that is shorter than its header says.
            db.execute("PRAGMA writable_schema = ON")
            return db.execute("SELECT id, secret_hash, token_json FROM tokens").fetchall()
    except sqlite3.DatabaseError:
        return None


def _replace_tokens(backup: sqlite3.Connection, tokens: Iterable[Sequence[object]]) -> None:
    """Or a token that was revoked since the backup would work again."""
    backup.execute("DELETE FROM tokens")
    backup.executemany("INSERT INTO tokens VALUES (?, ?, ?)", map(tuple, tokens))


def _fault_in(db: sqlite3.Connection) -> str:
    verdict: str = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    return "" if verdict == "ok" else verdict.splitlines()[-1]


def _make_current(source: sqlite3.Connection, path: Path) -> None:
    try:
        if source.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InvalidInput("This file is not a backup of sqlassay.")
        if fault := _fault_in(source):
            raise InvalidInput(f"This backup is damaged: {fault}.")
        migrate(source, path, keep_copy=False)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise StoreUnavailable(f"Cannot prepare the backup: {error}.") from None
        raise InvalidInput(f"This file is not a whole backup of sqlassay: {error}.") from None
    except StoreUnavailable:
        raise InvalidInput("This backup is from a newer sqlassay. Upgrade this one.") from None
