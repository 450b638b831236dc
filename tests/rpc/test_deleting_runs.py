import sqlite3
from contextlib import closing

import pytest

from sqlassay.v1 import runs_pb2 as pb
from tests.workbench import Bench, numbered, refusal

WRONG = {"c0": "SELECT 7", "c1": "SELECT 8"}


@pytest.fixture
def bench(client, shop, paced_agent):
    return Bench(client, shop, numbered(2), agents=paced_agent.settings)


def delete(bench, run, **fields):
    return bench.client.runs.DeleteRun(pb.DeleteRunRequest(name=run.name, **fields))


def prune(bench, **fields):
    return bench.client.runs.PruneRuns(pb.PruneRunsRequest(parent=bench.name, **fields))


def pin(bench, run):
    bench.client.runs.PinBaseline(pb.PinBaselineRequest(name=run.name))


def listed(bench):
    return sorted(run.number for run in bench.client.list_runs(bench.id))


def test_labels_outlast_their_run_and_its_follow_ups(bench):
    run = bench.run(WRONG)
    bench.label(run, "c0", "GOOD", "Seven will do.")
    request = pb.RegradeRunRequest(name=run.name, case_ids=["c1"])
    follow_up = bench.wait(bench.client.runs.RegradeRun(request))
    bench.label(follow_up, "c1", "GOOD")
    watch = iter(bench.client.watch_run(run, follow=True))
    next(watch)

    assert delete(bench, run, validate_only=True).remaining == 0
    assert listed(bench) == [run.number]
    done = delete(bench, run)
    assert (done.deleted, done.follow_ups) == ([run.number], [follow_up.number])
    assert {refusal(bench.get, each).reason for each in (run, follow_up)} == {"NOT_FOUND"}
    assert refusal(list, watch).reason == "NOT_FOUND"

    later = bench.run(WRONG)
    assert later.number > follow_up.number
    label = bench.results(later)["c0"]["label"]
    assert (later.scores.accuracy, label["note"]) == (1, "Seven will do.")


def test_what_was_made_of_a_deleted_run_stays_whole(bench, paced_agent):
    first = bench.run()
    regraded = bench.wait(bench.client.runs.RegradeRun(pb.RegradeRunRequest(name=first.name)))
    gated = bench.run(WRONG, gate=pb.Gate(baseline_run=first.name))
    before = [(bench.get(run), bench.results(run)) for run in (regraded, gated)]
    delete(bench, first)
    assert [(bench.get(run), bench.results(run)) for run in (regraded, gated)] == before
    assert gated.gate.regressed == ["c0", "c1"]
    assert f"run #{first.number}" in b"".join(bench.client.export_run(gated, "html")).decode()


def test_the_baseline_and_active_runs_are_spared(bench, paced_agent):
    pinned, plain, followed = (bench.run() for _ in range(3))
    pin(bench, pinned)
    paced_agent.held.add("0")
    active = bench.start(follow_up_of=followed.name, case_ids=["c0"])
    assert "--unpin" in str(refusal(delete, bench, pinned))
    for run in (followed, active):
        assert refusal(delete, bench, run).metadata == {"run_id": active.run_id}
    done = prune(bench, keep=0)
    assert (done.deleted, done.remaining) == ([plain.number], 2)
    assert done.spared == {pinned.number: "the pinned baseline", followed.number: "active"}
    paced_agent.held.clear()
    assert bench.wait(active).scores.good == 1


def test_cancelled_runs_do_not_push_out_the_last_completed_one(bench, paced_agent):
    older, last = bench.run(), bench.run()
    paced_agent.held.add("0")
    bench.cancel(bench.start())
    done = prune(bench, keep=1)
    assert (done.deleted, list(done.spared)) == ([older.number], [last.number])


def test_a_run_stays_if_any_rule_keeps_it(bench, client, shop):
    other = Bench(client, shop, numbered(2))
    other.run(WRONG)
    numbers = [bench.run(WRONG).number for _ in range(4)]
    with closing(sqlite3.connect(client.backend.home.store)) as db, db:
        for number, days in zip(numbers, (40, 20, 10, 0), strict=True):
            earlier = "UPDATE runs SET created_at = created_at - ? WHERE number = ?"
            db.execute(earlier, (days * 86_400, number))

    def doomed(**rule):
        return list(prune(bench, validate_only=True, **rule).deleted)

    assert doomed(keep=1) == numbers[:3]
    assert doomed(keep=9) == doomed(keep=0, older_than_days=float("inf")) == []
    assert doomed(keep=1, older_than_days=15) == numbers[:2]
    assert doomed(keep=3, older_than_days=15) == numbers[:1]
    assert doomed(keep=0, up_to_number=numbers[1]) == numbers[:2]
    for rule in ({}, {"keep": -1}, {"keep": 0, "older_than_days": float("nan")}):
        assert refusal(prune, bench, **rule).reason == "INVALID_INPUT"
    assert listed(bench) == numbers
    assert prune(bench, keep=1).remaining == 1
    assert (listed(bench), len(listed(other))) == (numbers[3:], 1)
