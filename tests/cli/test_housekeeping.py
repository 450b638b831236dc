"""Deleting runs, and the ways out of a damaged store and a full disk."""

import os
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from sqlassay.client import Client
from sqlassay.v1 import admin_pb2
from sqlassay_server.store import Store
from tests.disks import small_disk
from tests.workbench import Bench, numbered

WRONG = {"c0": "SELECT 7"}


def on(sqlassay, client, **env):
    return partial(sqlassay, env={"SQLASSAY_HOME": str(client.backend.home.path), **env})


def test_runs_are_deleted_only_when_that_is_confirmed(sqlassay, client, shop):
    bench = Bench(client, shop, numbered(1))
    first, second, third = (bench.run(WRONG).number for _ in range(3))
    prune = "runs", "prune", bench.id, "--keep", 1
    told = sqlassay(*prune, status=2).stderr
    assert f"Add --yes to delete 2 runs from #{first} to #{second}." in told
    assert sqlassay(*prune, "--dry-run", "--json") == {
        "deleted": [first, second],
        "follow_ups": [],
        "spared": [],
        "remaining": 1,
        "freed_bytes": 0,
        "dry_run": True,
    }
    assert f"Deleted run #{second}" in sqlassay("runs", "delete", second, "--yes").stderr
    assert sqlassay(*prune, "--yes", "--json")["deleted"] == [first]
    assert [run.number for run in client.list_runs(bench.id)] == [third]


def test_a_truncated_store_is_restored_and_kept(sqlassay, own_client, shop, tmp_path):
    sqlassay, store = on(sqlassay, own_client), own_client.backend.home.store
    bench = Bench(own_client, shop, numbered(1))
    run = bench.run(WRONG)
    bench.label(run, "c0", "GOOD")
    sqlassay("backup", "good.db")
    own_client.backend.stop()
    os.truncate(store, 10_000)
    damaged = store.read_bytes()
    assert "`sqlassay restore FILE`" in sqlassay("products", "list", status=3).stderr

    (tmp_path / "bad.db").write_bytes(damaged)
    assert "not a whole backup" in sqlassay("restore", "bad.db", "--yes", status=2).stderr
    assert store.read_bytes() == damaged
    done = sqlassay("restore", "good.db", "--yes", "--json")
    assert (Path(done["saved_as"]).read_bytes(), done["tokens_lost"]) == (damaged, True)
    assert bench.results(run)["c0"]["verdict"] == "GOOD"
    assert store.stat().st_mode & 0o077 == 0


def test_a_full_disk_is_backed_up_and_pruned(sqlassay, shop, tmp_path):
    home = tmp_path / "home"
    with small_disk(home) as disk, Client(home) as client:
        if "tmpfs" not in disk.kind:
            pytest.skip("A full disk: this user may not mount one")
        sqlassay = on(sqlassay, client, TMPDIR=str(home))
        try:
            bench = Bench(client, shop, numbered(40))
            answers = {f"c{n}": f"SELECT {n} -- {'x' * 20_000}" for n in range(40)}
            runs = [bench.run(answers) for _ in range(3)]
            client.backend.stop()
            disk.fill(None)
            sqlassay("backup", "all.db")
            done = sqlassay("runs", "prune", bench.id, "--keep", 1, "--yes", "--json")
            assert done["deleted"] == [run.number for run in runs[:2]]
            left = client.backend.home.store.stat().st_size
            assert left == (tmp_path / "all.db").stat().st_size - done["freed_bytes"]
            assert done["freed_bytes"] > left
            bench.label(runs[2], "c0", "BAD")
            client.backend.stop()
            disk.fill(None)
            sqlassay("products", "delete", bench.id, "--yes")
            assert client.backend.home.store.stat().st_size < left / 4
        finally:
            client.backend.stop()


def test_a_backup_never_overwrites_a_file(client, tmp_path):
    (taken := tmp_path / "notes.txt").write_text("mine")
    chunks = client.admin.BackupStore(admin_pb2.BackupStoreRequest(write_to=str(taken)))
    assert b"".join(each.chunk for each in chunks).startswith(b"SQLite")
    assert taken.read_text() == "mine"


def test_a_store_on_which_no_backend_starts_is_still_backed_up(sqlassay, own_client, tmp_path):
    home = own_client.backend.home
    home.prepare()
    with closing(Store(home.store)) as store, store.writing() as db:
        db.execute("PRAGMA user_version = 99")
    on(sqlassay, own_client)("backup", "newer.db")
    with closing(sqlite3.connect(tmp_path / "newer.db")) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (99,)
