"""Brings a store up to date. A released migration is never edited: add the next number."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from sqlassay_server.model.errors import StoreUnavailable
from sqlassay_server.store.copies import save_aside

APPLICATION_ID = int.from_bytes(b"SQAS")


def migrations() -> list[str]:
    folder = files("sqlassay_server.store") / "migrations"
    scripts = sorted(folder.iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def migrate(connection: sqlite3.Connection, path: Path, *, keep_copy: bool = True) -> None:
    scripts = migrations()
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(scripts):
        raise StoreUnavailable(
            f"{path} was written by a newer sqlassay. Upgrade this one, or go back to the copy "
            "from before that upgrade, in backups/, with `sqlassay restore FILE`."
        )
    if version == 0:
        # Only takes effect before the first table exists.
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute("PRAGMA journal_mode = WAL")
    if version == len(scripts):
        return
    copy = (
        save_aside(connection, path, f"migration-{len(scripts)}") if version and keep_copy else None
    )
    steps = "\n".join(scripts[version:])
    try:
        connection.executescript(f"BEGIN; {steps}\nPRAGMA user_version = {len(scripts)}; COMMIT;")
    except sqlite3.Error:
        connection.rollback()
        # Nothing has changed, and each try on a full disk would leave another.
        if copy:
            copy.unlink()
        raise
