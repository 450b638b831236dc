"""Labels in bulk, two reviewers, and follow-ups of single cases."""

import pytest
from google.protobuf.timestamp_pb2 import Timestamp

from sqlassay.names import result_name
from sqlassay.v1 import products_pb2, runs_pb2
from sqlassay.v1 import results_pb2 as pb
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD
from tests.workbench import SHOP, Bench, PacedAgent, numbered, refusal, wait_until

CASES = [
    {"id": id, "question": id, "sql": f"SELECT {id}(amount) FROM orders WHERE customer = 'acme'"}
    for id in ("sum", "min", "max")
]
# The first two misspell one value.
ANSWERS = {case["id"]: case["sql"].replace("acme", "Acme") for case in CASES[:2]}
ANSWERS["max"] = "SELECT 1"


@pytest.fixture(scope="module")
def shop(make_database):
    return make_database("sqlite", SHOP)


@pytest.fixture
def bench(client, shop):
    return Bench(client, shop, CASES)


def labels(bench, run):
    found = bench.results(run).items()
    return {id: result["label"]["verdict"] for id, result in found if result["label"]}


def label_many(bench, run, **fields):
    done = bench.client.results.LabelResults(pb.LabelResultsRequest(parent=run.name, **fields))
    return list(done.labelled), list(done.kept)


def test_a_cause_is_labelled_and_cleared_in_one_call(bench):
    run = bench.run(ANSWERS)
    (cause,) = bench.client.get_breakdown(run).shared_causes
    bench.label(run, "min", "BAD", "mine")
    good = {"cause": cause.id, "verdict": VERDICT_GOOD}
    assert label_many(bench, run, **good, keep_labels=True) == (["sum"], ["min"])
    assert labels(bench, run) == {"sum": "GOOD", "min": "BAD"}
    assert label_many(bench, run, **good) == (["sum", "min"], [])
    assert labels(bench, bench.run(ANSWERS)) == {"sum": "GOOD", "min": "GOOD"}
    assert label_many(bench, run, cause=cause.id, clear=True, keep_labels=True)[0] == ["sum", "min"]
    assert labels(bench, run) == {}


def test_one_bad_part_of_a_call_labels_nothing(bench, client):
    run, other = bench.run(ANSWERS), bench.run(ANSWERS)
    for fields, said in [
        ({"case_ids": ["sum", "typo"]}, "no graded answer to typo"),
        ({"case_ids": ["sum"], "attempt": 2}, "no graded attempt 2 at sum"),
        ({"cause": "typo"}, "has the cause `typo`"),
        ({}, "Name the cases"),
    ]:
        assert said in str(refusal(label_many, bench, run, verdict=VERDICT_BAD, **fields))
    first = pb.LabelResultRequest(name=result_name(run.run_id, "sum"), verdict=VERDICT_BAD)
    for name in (result_name(run.run_id, "typo"), result_name(other.run_id, "min")):
        requests = [first, pb.LabelResultRequest(name=name, verdict=VERDICT_BAD)]
        batch = pb.BatchLabelResultsRequest(parent=run.name, requests=requests)
        refusal(client.results.BatchLabelResults, batch)
    assert labels(bench, run) == labels(bench, other) == {}


def test_a_label_that_the_person_has_not_seen_is_not_overturned(bench, client):
    run = bench.run(ANSWERS)
    theirs = bench.label(run, "sum", "GOOD", "fine").label

    def label(known, **fields):
        name = result_name(run.run_id, "sum")
        request = pb.LabelResultRequest(name=name, known_label_time=known, **fields)
        return client.results.LabelResult(request).label

    for change in ({"verdict": VERDICT_BAD}, {"verdict": VERDICT_GOOD}, {"clear": True}):
        error = refusal(label, Timestamp(), **change)
        assert (error.reason, "good: fine" in str(error)) == ("LABEL_CONFLICT", True)
    assert refusal(label, Timestamp(seconds=2**60), clear=True).reason == "INVALID_INPUT"
    assert label(theirs.create_time, verdict=VERDICT_BAD).verdict == VERDICT_BAD
    assert label(Timestamp(), verdict=VERDICT_BAD, note="agreed").note == "agreed"


def test_one_case_is_regraded_beside_a_run_that_stays_as_it_was(bench, client):
    run = bench.run(ANSWERS, strict=True, as_of="2024-12-31")
    before = bench.results(run)
    bench.import_cases([CASES[2] | {"sql": "SELECT 1"}, CASES[1] | {"question": "least?"}])

    def regrade(source, *case_ids):
        request = runs_pb2.RegradeRunRequest(name=source.name, case_ids=case_ids)
        return bench.wait(client.runs.RegradeRun(request))

    later = [run]
    for _ in range(4):
        later.append(regrade(later[-1], "max"))
    assert {id: each["verdict"] for id, each in bench.results(later[-1]).items()} == {"max": "GOOD"}
    assert (later[-1].follow_up_of, later[-1].as_of) == (run.run_id, run.as_of)
    assert bench.results(run) == before
    assert "Ask the agent again" in str(refusal(regrade, run, "min"))
    assert refusal(regrade, later[1], "sum").reason == "NOT_FOUND"

    later.append(regrade(later[-1]))
    pin = runs_pb2.PinBaselineRequest(name=later[-1].name)
    assert "Pin a whole run" in str(refusal(client.runs.PinBaseline, pin))
    assert [each.number for each in client.list_runs(bench.id)] == [run.number]
    assert [each.name for each in client.list_follow_ups(run)] == [x.name for x in later[:0:-1]]
    cases = client.list_cases(bench.id, with_recent_verdicts=True)
    assert [len(case.recent_verdicts) for case in cases] == [1, 1, 5]
    assert set(bench.results(bench.run(ANSWERS, only_failed=True))) == set(ANSWERS)


def test_one_question_is_asked_again_of_the_runs_own_agent(client, shop, bench):
    with PacedAgent() as agent:
        agents = {"a": {"kind": "command", "command": ["false"]}, "b": agent.settings["agent"]}
        asked = Bench(client, shop, numbered(3), agents=agents)
        agent.wrong_times["1"] = 1
        run = asked.run(agent="b")
        again = asked.run(follow_up_of=run.name, case_ids=["c1"])
        agent.shutdown()
    assert (again.agent, again.scores.good, agent.asked[3:]) == ("b", 1, ["1"])
    assert asked.get(run).scores.good == 2
    assert "needs `case_ids`" in str(refusal(asked.start, follow_up_of=run.name))
    assert refusal(bench.start, follow_up_of=run.name, case_ids=["sum"]).reason == "NOT_FOUND"
    listing = runs_pb2.ListRunsRequest(parent=bench.name, follow_ups_of=run.name)
    assert refusal(client.runs.ListRuns, listing).reason == "NOT_FOUND"


def test_a_preview_sees_the_present_that_it_is_given(bench, client):
    request = products_pb2.PreviewSqlRequest(
        product=bench.name, sql="SELECT 1 WHERE date('now') = '2024-12-31'", as_of="2024-12-31"
    )
    assert client.products.PreviewSql(request).row_count == 1


def test_a_label_is_guarded_in_other_attempts_and_runs_and_undone_in_all(bench, client):
    older, newer = bench.run(ANSWERS, repeat=2), bench.run(ANSWERS, repeat=2)
    theirs = bench.label(newer, "sum", "BAD", "theirs").label

    def label(run, attempt, **fields):
        name = result_name(run.run_id, "sum", attempt)
        return client.results.LabelResult(pb.LabelResultRequest(name=name, **fields))

    def standing(run):
        return [each.label for each in client.list_results(run) if each.case_id == "sum"]

    before = standing(older), standing(newer)
    for run, where in [(newer, "bad: theirs"), (older, f"bad in run #{newer.number}: theirs")]:
        unknown = {"verdict": VERDICT_GOOD, "known_label_time": Timestamp()}
        assert where in str(refusal(label, run, 2, **unknown))
        for attempt in (1, 1, 2):
            label(run, attempt, verdict=VERDICT_GOOD, request_id="key")
        for attempt in (2, 1, 1):
            label(run, attempt, clear=True, undo_of="key")
    assert (standing(older), standing(newer)) == before
    assert standing(bench.run(ANSWERS))[0].create_time == theirs.create_time
    assert not label(newer, 1, clear=True, undo_of="forgotten").HasField("label")


def test_a_hold_ends_with_its_reviewers_connection(bench, client):
    run = bench.run(ANSWERS)

    def held(reviewer):
        request = pb.HoldResultsRequest(parent=run.name, reviewer=reviewer, results=["a"])
        return client.results.HoldResults(request).held

    watch = client.watch_run(run, follow=True, reviewer="first")
    updates = iter(watch)
    next(updates)
    assert (held("first"), held("second")) == (["a"], [])
    watch.cancel()
    # Less than the time after which it would lapse.
    wait_until(lambda: held("second"), seconds=20)
