"""A damaged store, a full disk, and a year of runs, by the commands that people would use."""

import json
import os
import random
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from sqlassay.client import Client
from sqlassay.v1 import runs_pb2
from tests.disks import cause_of_stop, small_disk
from tests.soak.figures import Stopwatch, report, setting
from tests.team import COMMAND
from tests.workbench import Bench, numbered, wait_until

CASES = setting("YEAR_CASES", 100)
DAYS, KEPT = 365, 30
MEGABYTE = 1e6


def sqlassay(client, *arguments, status=0, **variables):
    env = os.environ | {"SQLASSAY_HOME": str(client.backend.home.path)} | variables
    done = subprocess.run([COMMAND, *map(str, arguments)], env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stderr


def answers(wrong, padding=0):
    """Those with a number in `wrong` miss, each always in the same way."""
    comment = f" -- {'x' * padding}" * bool(padding)
    return {f"c{n}": f"SELECT {-n - 1 if n in wrong else n}{comment}" for n in range(CASES)}


def megabytes_in(home):
    return sum(each.stat().st_size for each in home.path.glob("sqlassay.db*")) / MEGABYTE


def assert_sound(store):
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_damaged_store(own_client, shop, tmp_path):
    rounds, chance = setting("DAMAGES", 20), random.Random(setting("SEED", 1))
    bench, store = Bench(own_client, shop, numbered(CASES)), own_client.backend.home.store
    run = bench.run(answers({0}))
    bench.label(run, "c0", "GOOD")
    whole, seconds = bench.results(run), []
    sqlassay(own_client, "backup", backup := tmp_path / "backup.db")
    for number in range(rounds):
        is_serving = number % 4 >= 2
        own_client.backend.stop()
        if is_serving:
            bench.get(run)
        page = chance.randrange(store.stat().st_size // 4096) * bool(number)
        with store.open("r+b") as file:
            if number % 2:
                file.seek(page * 4096)
                file.write(chance.randbytes(store.stat().st_size - page * 4096))
            else:
                file.truncate(page * 4096 + chance.randrange(4096) * bool(number))
        if not is_serving:
            told = sqlassay(own_client, "backup", tmp_path / "useless.db", status=3)
            assert "`sqlassay restore FILE`" in told
        with Stopwatch() as restoring:
            done = sqlassay(own_client, "restore", backup, "--yes", "--json")
        seconds.append(restoring.seconds)
        assert Path(done["saved_as"]).exists()
        assert bench.results(run) == whole
        assert_sound(store)
    report(
        f"A store was cut short or overwritten {rounds} times, half of them under a live backend",
        most_seconds_to_restore=max(seconds),
    )


def test_a_full_disk(shop, paced_agent, tmp_path):
    home = tmp_path / "home"
    with small_disk(home) as disk, Client(home) as client:
        if "tmpfs" not in disk.kind:
            pytest.skip("A full disk: this user may not mount one")
        try:
            bench = Bench(client, shop, numbered(CASES), agents=paced_agent.settings)
            paced_agent.answers = {key[1:]: sql for key, sql in answers({0}, 10_000).items()}
            bench.label(bench.run(), "c0", "GOOD")
            while (run := bench.run()).status == runs_pb2.RUN_STATUS_COMPLETED:
                pass
            assert "sqlassay runs prune" in cause_of_stop(bench, run)
            # Another program takes whatever comes free.
            for step in (
                ["backup", tmp_path / "before.db"],
                ["stop"],
                ["backup", tmp_path / "after.db"],
            ):
                disk.fill(None)
                sqlassay(client, *step, TMPDIR=str(home))
            sqlassay(client, "stop")
            disk.fill(None)
            before = megabytes_in(client.backend.home)
            with Stopwatch() as pruning:
                prune = "runs", "prune", bench.id, "--keep", 2, "--yes", "--json"
                done = sqlassay(client, *prune, TMPDIR=str(home))
            after = megabytes_in(client.backend.home)
            assert (
                sqlassay(client, "runs", "resume", run.number, "--json")["scores"]["accuracy"] == 1
            )
        finally:
            client.backend.stop()
        for store in (tmp_path / "before.db", tmp_path / "after.db", client.backend.home.store):
            assert_sound(store)
    report(
        f"Runs filled {disk.kind}: backed up, stopped, pruned and resumed with no other room",
        runs_deleted=len(done["deleted"]),
        megabytes=f"{before:.1f} to {after:.1f}",
        seconds_to_start_and_prune=pruning.seconds,
    )


def test_a_year_of_runs(own_client, shop):
    bench, home = Bench(own_client, shop, numbered(CASES)), own_client.backend.home
    chance, labels, runs = random.Random(setting("SEED", 1)), {}, []
    for day in range(DAYS):
        wrong = chance.sample(range(CASES), CASES // 10)
        runs.append(run := bench.run(answers(wrong)))
        if day % 3 == 0:
            labels[wrong[0]] = verdict = chance.choice(["GOOD", "BAD"])
            bench.label(run, f"c{wrong[0]}", verdict)
    own_client.runs.PinBaseline(runs_pb2.PinBaselineRequest(name=runs[100].name))
    kept = [runs[100], *runs[-KEPT:]]
    whole, before = [bench.results(run) for run in kept], megabytes_in(home)

    # Someone goes on reviewing meanwhile.
    waits, reviewed = [], wrong[0]
    labels[reviewed] = "BAD"
    with ThreadPoolExecutor() as beside, Stopwatch() as pruning:
        prune = "runs", "prune", bench.id, "--keep", KEPT, "--yes", "--json"
        pruned = beside.submit(sqlassay, own_client, *prune)

        def label_and_look():
            with Stopwatch() as labelling:
                bench.label(runs[-1], f"c{reviewed}", "BAD")
            waits.append(labelling.seconds)
            return pruned.done()

        wait_until(label_and_look, 600)
    after = megabytes_in(home)
    assert len(pruned.result()["deleted"]) == DAYS - KEPT - 1
    assert [run.number for run in own_client.list_runs(bench.id)] == [r.number for r in kept[::-1]]
    assert [bench.results(run) for run in kept[:-1]] == whole[:-1]
    assert after < before / 5
    assert_sound(home.store)

    results = bench.results(bench.run(answers(range(CASES))))
    carried = {
        int(key[1:]): each["label"]["verdict"] for key, each in results.items() if each["label"]
    }
    assert carried == labels
    report(
        f"{DAYS} runs of {CASES} cases were pruned to {KEPT} and the baseline",
        labels_that_carried_over=f"{len(carried)} of {len(labels)}",
        megabytes=f"{before:.1f} to {after:.1f}",
        seconds=pruning.seconds,
        most_seconds_for_a_label_meanwhile=max(waits),
    )
