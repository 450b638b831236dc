"""Backing up and restoring, while the store serves."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlassay_server.model.errors import InvalidInput, RunActive, StoreUnavailable
from sqlassay_server.store.copies import copy_store, save_aside
from sqlassay_server.store.database import StorePart
from sqlassay_server.store.migrate import APPLICATION_ID, migrate


class Backups(StorePart):
    def write(self, destination: Path) -> None:
        with self._database.reading() as db:
            copy_store(db, destination)

    def restore(self, backup: Path) -> Path:
        """Changes `backup` on the way. Returns where the replaced store was saved."""
        with closing(sqlite3.connect(backup, isolation_level=None)) as source:
            _make_current(source, backup)
            with self._database.exclusively() as live:
                if live.execute("SELECT 1 FROM runs WHERE status = 'RUNNING'").fetchone():
                    raise RunActive("A run is active. Pause or cancel it, then restore.")
                # Or a token that was revoked since the backup would work again.
                source.execute("DELETE FROM tokens")
                tokens = map(tuple, live.execute("SELECT * FROM tokens"))
                source.executemany("INSERT INTO tokens VALUES (?, ?, ?)", tokens)
                saved = save_aside(live, self._database.path, "restore")
                source.backup(live)
        return saved


def _make_current(source: sqlite3.Connection, path: Path) -> None:
    try:
        if source.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InvalidInput("This file is not a backup of sqlassay.")
        if (verdict := source.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise InvalidInput(f"This backup is damaged: {verdict}.")
        migrate(source, path, keep_copy=False)
    except sqlite3.DatabaseError as error:
        raise InvalidInput(f"This file is not a whole backup of sqlassay: {error}.") from None
    except StoreUnavailable:
        raise InvalidInput("This backup is from a newer sqlassay. Upgrade this one.") from None
