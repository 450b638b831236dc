import os
import sqlite3
from contextlib import closing

import pytest

from sqlassay_server.model.errors import StoreUnwritable
from sqlassay_server.model.run import RunStatus
from sqlassay_server.store import Store, removal
from tests.disks import small_disk
from tests.runs.stored import MATCH, PRODUCT, result, stored_run

OF_A_RUN = ("runs", "snapshots", "results", "events", "transcripts", "labels", "comparisons")


def new_run(store, count=20):
    return stored_run(store, [result(f"c{n}", MATCH, os.urandom(700).hex()) for n in range(count)])


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in OF_A_RUN}


def test_a_deletion_that_is_cut_short_is_finished_later(tmp_path, monkeypatch):
    path = tmp_path / "store.db"
    with closing(Store(path)) as store:
        store.products.put(PRODUCT)
        kept = new_run(store)
        before = contents(path)
        run = new_run(store)
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(removal, "_delete_some", lambda *_: 1 / 0)
            store.removal.drop_runs(lambda: [run])
        assert store.runs.page("shop", None, 9) == [kept]
    full_size = path.stat().st_size
    with closing(Store(path)) as store:
        store.removal.sweep()
    assert contents(path) == before
    assert path.stat().st_size < full_size


@pytest.mark.parametrize("room", [0, 1 << 20, 6 << 20])
def test_a_disk_that_the_store_filled_is_emptied(tmp_path, room):
    """With some room, the log holds writes that the store's file cannot take."""
    folder = tmp_path / "disk"
    with small_disk(folder) as disk:
        if "tmpfs" not in disk.kind:
            pytest.skip("A full disk: this user may not mount one")
        with closing(Store(folder / "store.db")) as store:
            store.products.put(PRODUCT)
            with store.writing():
                old = new_run(store, 500)
            kept = new_run(store)
            disk.fill(None, leave=room)
            with pytest.raises(StoreUnwritable, match="sqlassay runs prune"):
                while True:
                    with store.writing():
                        new_run(store, 50)
        disk.fill(None)
        with closing(Store(folder / "store.db")) as store:
            disk.fill(None)
            others = [run for run in store.runs.page("shop", None, -1) if run != kept]
            assert old in others
            assert store.removal.drop_runs(lambda: others) > 1 << 20
            assert new_run(store).status is RunStatus.COMPLETED
        assert len(contents(folder / "store.db")["results"]) == 40
