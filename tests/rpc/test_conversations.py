"""Runs in which cases follow each other."""

import os
import signal

import pytest

from sqlassay.conversations import Place, places_of
from sqlassay.documents import breakdown_document
from sqlassay.v1 import runs_pb2
from tests.fakes.openai import KEY, FakeOpenAI, judged, prompt_in
from tests.workbench import Bench, refusal, status_of, wait_until

# Two conversations whose turns are out of order, and a case that stands alone. A question is the
# number that answers it.
FOLLOWS = {"a3": "a2", "a1": "", "b1": "", "lone": "", "a2": "a1", "b2": "b1"}
NUMBERS = {"a1": "11", "a2": "12", "a3": "13", "b1": "21", "b2": "22", "lone": "7"}
CASES = [
    {"id": id, "question": NUMBERS[id], "sql": f"SELECT {NUMBERS[id]} + 0", "follows": follows}
    for id, follows in FOLLOWS.items()
]


@pytest.fixture
def bench(client, shop, paced_agent):
    return Bench(client, shop, CASES, agents=paced_agent.settings)


def threads(agent):
    """The questions of each conversation as they came, each checked against its history."""
    asked = {}
    for body in agent.bodies:
        before = asked.setdefault(body.get("conversation"), [])
        if "conversation" in body and body["question"] not in before:
            assert [turn["question"] for turn in body.get("history", [])] == before
        before += [body["question"]] * (body["question"] not in before)
    return sorted(asked.values())


def broken(bench, run):
    found = breakdown_document(bench.client.get_breakdown(run))["broken_conversations"]
    return [(each["first_broken"], each["turn"], each["also_broken"]) for each in found]


def test_turns_are_put_under_those_that_they_follow():
    places = places_of({"x": "gone", "o": "o"} | FOLLOWS | {"a2b": "a1"})
    assert list(places) == ["x", "a1", "a2", "a3", "a2b", "b1", "b2", "lone"]
    assert (places["a2b"], places["x"], places["lone"]) == (("a1", 2), ("x", 1), Place())


def test_turns_are_asked_in_order_while_other_conversations_go_on(bench, paced_agent):
    paced_agent.held, paced_agent.answers = {"11"}, {"12": "SELECT 0", "13": "SELECT 0"}
    run = bench.start(concurrency=2)
    wait_until(lambda: {"22", "7"} <= set(paced_agent.asked))
    assert "12" not in paced_agent.asked
    paced_agent.held.clear()
    run = bench.wait(run)

    assert threads(paced_agent) == [["11", "12", "13"], ["21", "22"], ["7"]]
    sent = {body["question"]: body for body in paced_agent.bodies}
    assert (sent["7"], set(sent["11"])) == ({"question": "7"}, {"question", "conversation"})
    assert sent["13"]["history"] == [
        {"question": "11", "sql": "SELECT 11", "reply": ""},
        {"question": "12", "sql": "SELECT 0", "reply": ""},
    ]
    places = {id: (each["conversation"], each["turn"]) for id, each in bench.results(run).items()}
    assert list(places) == ["a1", "a2", "a3", "b1", "b2", "lone"]
    assert (places["a3"], places["lone"]) == (("a1", 3), ("", 0))
    assert (run.scores.conversation_accuracy, run.scores.conversation_count) == (0.5, 2)
    assert broken(bench, run) == [("a2", 2, ["a3"])]

    bench.label(run, "a2", "GOOD"), bench.label(run, "a3", "GOOD")
    assert (bench.get(run).scores.conversation_accuracy, broken(bench, run)) == (1, [])


def test_a_chosen_turn_brings_those_before_it(bench, paced_agent):
    paced_agent.answers = {"22": "SELECT 0"}
    first = bench.run()
    paced_agent.bodies.clear()
    assert list(bench.results(bench.run(only_failed=True))) == ["b1", "b2"]
    assert list(bench.results(bench.run(case_ids=["a2"], repeat=2))) == ["a1", "a2"]
    assert threads(paced_agent) == [["11", "12"], ["11", "12"], ["21", "22"]]
    request = runs_pb2.RegradeRunRequest(name=first.name, case_ids=["b2"])
    assert list(bench.results(bench.wait(bench.client.runs.RegradeRun(request)))) == ["b1", "b2"]
    assert not bench.run(case_ids=["lone"]).scores.HasField("conversation_accuracy")


def test_a_regrade_leaves_out_the_turns_after_one_that_was_reworded(bench):
    run = bench.run()
    bench.import_cases([{"id": "a2", "question": "6 + 6", "sql": "SELECT 12", "follows": "a1"}])
    again = bench.wait(bench.client.runs.RegradeRun(runs_pb2.RegradeRunRequest(name=run.name)))
    assert list(bench.results(again)) == ["a1", "b1", "b2", "lone"]
    assert "a2, a3" in again.warnings[0]


def test_an_outage_leaves_later_turns_unasked_until_a_resume(bench, paced_agent):
    paced_agent.failing = {"12"}
    run = bench.run()
    last = bench.results(run)["a3"]
    assert (last["reason"], last["tries"], "13" in paced_agent.asked) == ("agent_failed", 0, False)
    assert "the earlier turn `a2` got no answer" in last["explanation"]
    assert (run.scores.bad, run.scores.conversation_accuracy, broken(bench, run)) == (0, 1, [])

    paced_agent.failing.clear()
    assert bench.wait(bench.resume(run)).scores.good == 6
    assert threads(paced_agent) == [["11", "12", "13"], ["21", "22"], ["7"]]
    assert paced_agent.asked.count("11") == 1


def test_a_killed_backend_goes_on_in_the_same_conversation(own_client, shop, paced_agent):
    bench = Bench(own_client, shop, CASES[:2] + CASES[4:5], agents=paced_agent.settings)
    paced_agent.held = {"12"}
    run = bench.start()
    wait_until(lambda: "12" in paced_agent.asked)
    os.kill(own_client.backend.status().pid, signal.SIGKILL)
    wait_until(lambda: own_client.backend.status() is None)
    paced_agent.held.clear()
    assert bench.wait(bench.resume(run)).scores.conversation_accuracy == 1
    assert paced_agent.asked == ["11", "12", "12", "13"]
    assert threads(paced_agent) == [["11", "12", "13"]]


def test_the_gate_asks_a_turn_again_in_a_new_conversation(bench, paced_agent):
    baseline = runs_pb2.Gate(baseline_run=bench.run().name)
    paced_agent.bodies.clear()
    paced_agent.wrong_times.update({"12": 1, "13": 2})
    run = bench.run(gate=baseline)
    assert (run.gate.status, run.gate.flaky) == (runs_pb2.GATE_STATUS_PASSED, ["a2", "a3"])
    assert threads(paced_agent) == [*[["11", "12", "13"]] * 3, ["21", "22"], ["7"]]
    assert run.scores.conversation_accuracy == 0.5


def test_expected_history_never_holds_the_sql_of_the_turn_that_is_asked(bench, paced_agent):
    bench.import_cases([{"id": "a4", "question": "6 * 2", "sql": "select 12+0", "follows": "a3"}])
    paced_agent.answers = {"11": "SELECT 0"}
    usual, run = bench.run(), bench.run(history="expected")
    told = [turn["sql"] for turn in paced_agent.bodies[-1]["history"]]
    assert told == ["SELECT 11 + 0", "", "SELECT 13 + 0"]
    assert (usual.history, run.history) == ("agent", "expected")
    assert usual.grading_hash != run.grading_hash
    assert bench.run(case_ids=["a2"], follow_up_of=run.name).history == "expected"
    assert "agent or expected" in str(refusal(bench.start, history="gold"))
    assert "file is not asked" in str(refusal(bench.start, {"a1": "SELECT 1"}, history="expected"))


def test_a_second_follow_up_of_one_turn_is_a_conversation_of_its_own(bench, paced_agent):
    bench.import_cases([{"id": "b2b", "question": "23", "sql": "SELECT 23", "follows": "b1"}])
    assert status_of(bench.run(case_ids=["b2", "b2b"])) == "COMPLETED"
    sent = {body["question"]: body for body in paced_agent.bodies}
    assert sent["21"]["conversation"] == sent["22"]["conversation"] != sent["23"]["conversation"]
    assert sent["22"]["history"] == sent["23"]["history"]


def test_the_judge_is_shown_the_turns_before(bench, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with FakeOpenAI(judged("BAD")) as judge:
        bench.apply(judge=judge.settings())
        bench.run({"b1": "SELECT 21", "b2": "SELECT 0"}, case_ids=["b2"])
    (request,) = judge.requests
    assert "Question: 21\nSQL: SELECT 21" in prompt_in(request)


def test_a_case_is_asked_with_its_variables_or_not_at_all(bench, paced_agent):
    request = {"question": "{{question}}", "as": "{{user}}"}
    bench.apply(agents={"agent": paced_agent.settings["agent"] | {"request": request}})
    assert "no case to ask has that variable" in str(refusal(bench.start))
    bench.import_cases([{"id": "mine", "question": "5", "sql": "SELECT 5", "var_user": "ada"}])
    run = bench.run(case_ids=["lone", "mine"])
    assert paced_agent.bodies == [{"question": "5", "as": "ada"}]
    assert (run.scores.good, run.scores.agent_failed) == (1, 1)
    assert "`user`: lone" in run.warnings[0]
