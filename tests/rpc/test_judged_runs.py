"""Runs with a model as agent and judge, and what must never leave or be stored."""

import json
import sys

import pytest

from sqlassay.v1 import results_pb2, runs_pb2
from tests.fakes.openai import KEY, FakeOpenAI, error, judged, prompt_in, question_in
from tests.fakes.server import flaky
from tests.workbench import Bench, numbered, refusal, status_of

ANSWERS = {"c0": "SELECT 0", "c1": "SELECT 9", "c2": "SELECT oops"}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.fixture
def judge():
    with FakeOpenAI(judged("GOOD", "Both are fine.", "expected_sql_wrong")) as server:
        yield server


def regrade(bench, run):
    return bench.wait(bench.client.runs.RegradeRun(runs_pb2.RegradeRunRequest(name=run.name)))


def test_the_judge_settles_misses_and_is_never_paid_twice(client, shop, judge):
    bench = Bench(client, shop, numbered(3), judge=judge.settings())
    run = bench.run(ANSWERS, repeat=2)
    assert (run.scores.execution_accuracy, run.scores.judge_accuracy) == (1 / 3, 2 / 3)
    result = bench.results(run)["c1"]
    assert (result["grade"], result["verdict"], result["judge_score"]) == ("BAD", "GOOD", 1)
    assert result["judgement"]["reasoning"] == "Both are fine."
    assert regrade(bench, run).scores.judge_accuracy == 2 / 3
    assert (len(judge.requests), run.scores.judge_usage.input_tokens) == (1, 100)

    bench.label(run, "c1", "BAD")
    request = results_pb2.GetJudgeAgreementRequest(product=bench.name)
    found = client.results.GetJudgeAgreement(request)
    assert (found.compared, found.agreed, found.disagreements[0].case_id) == (1, 0, "c1")


def test_regrading_applies_a_new_judge(client, shop, judge):
    bench = Bench(client, shop, numbered(3))
    run = bench.run(ANSWERS)
    bench.apply(judge=judge.settings())
    again = regrade(bench, run)
    assert (run.scores.good, again.scores.good) == (1, 2)
    assert run.grading_hash != again.grading_hash


def test_a_judges_outage_leaves_no_judgement_and_resume_asks_again(client, shop, judge):
    reply, judge.reply = judge.reply, error(503, "Overloaded.")
    bench = Bench(client, shop, numbered(3), judge=judge.settings(retries=0))
    run = bench.run(ANSWERS)
    assert (status_of(run), run.scores.judge_failed) == ("COMPLETED", 1)
    assert bench.results(run)["c1"]["judgement"] is None
    judge.reply = reply
    assert bench.wait(bench.resume(run)).scores.good == 2


def test_a_gate_does_not_pass_on_an_audit_that_never_came(client, shop, judge):
    judge.reply = error(503, "Overloaded.")
    bench = Bench(client, shop, numbered(1), judge=judge.settings(retries=0, audit_matches=True))
    run = bench.run({"c0": "SELECT 0"}, gate={"fail_under": 1})
    assert run.gate.reasons == ["The judge could not be reached on 1."]


def test_no_outage_of_a_flaky_endpoint_counts_as_a_wrong_answer(client, shop):
    with FakeOpenAI(flaky(lambda request: f"SELECT {question_in(request)}")) as model:
        bench = Bench(client, shop, numbered(200), agents={"agent": model.settings(timeout=1)})
        scores = bench.run(concurrency=32).scores
    print(f"{len(model.requests)} requests, {scores.good} good, {scores.agent_failed} unanswered")
    assert len(model.requests) > 250
    assert (scores.bad, scores.good + scores.agent_failed, scores.execution_accuracy) == (0, 200, 1)


def test_an_agent_is_never_sent_expected_sql(client, shop, judge):
    cases = [{"id": "a", "question": "Total?", "sql": "SELECT 424242", "rubric": "Says 424242."}]
    with FakeOpenAI("SELECT oops") as model:
        agents = {"agent": model.settings(repairs=1, sample_values=3)}
        Bench(client, shop, cases, agents=agents, judge=judge.settings()).run()
    assert len(model.requests) == 2
    assert not any("424242" in prompt_in(request) for request in model.requests)


def test_no_key_reaches_the_store_the_log_or_a_report(own_client, shop, monkeypatch):
    leak = "import os, sys; k = os.environ['OPENAI_API_KEY']; print(k, file=sys.stderr); "
    command = [sys.executable, "-c", leak + "print(f\"SELECT '{k}'\")"]
    with FakeOpenAI(judged("BAD", f"It printed {KEY}.")) as model:
        agents = {"leaky": {"kind": "command", "command": command}, "model": model.settings()}
        bench = Bench(own_client, shop, numbered(1), agents=agents, judge=model.settings())
        runs = [bench.run(agent="leaky")]
        # The endpoint quotes a wrong key in its refusal.
        monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}-wrong")
        runs.append(bench.run(agent="model"))
    assert [status_of(run) for run in runs] == ["COMPLETED", "ERROR"]
    reports = [
        b"".join(own_client.export_run(run, report_format, with_rows=True))
        for run in runs
        for report_format in ("json", "csv", "html", "markdown", "junit")
    ]
    assert "[secret]" in str(json.loads(reports[0])["results"][0]["transcript"])
    files = [path for path in own_client.backend.home.path.iterdir() if path.is_file()]
    assert not any(
        KEY.encode() in content for content in (*reports, *(f.read_bytes() for f in files))
    )


def test_a_column_name_in_a_variable_is_no_secret(client, shop, monkeypatch):
    monkeypatch.setenv("SORT_KEY", "customer_order_date")
    sql = "SELECT 0 AS customer_order_date"
    with FakeOpenAI(sql) as model:
        bench = Bench(client, shop, numbered(1), agents={"agent": model.settings()})
        assert bench.results(bench.run())["c0"]["generated_sql"] == sql


def test_a_run_keeps_its_currency_and_a_regrade_converts_nothing(client, shop, judge):
    agent = {"kind": "openai", **judge.settings(), "input_price": 2}
    bench = Bench(client, shop, numbered(1), agents={"mine": agent}, currency="EUR")
    run = bench.run()
    assert "three capitals" in str(refusal(bench.apply, currency="€"))
    assert bench.apply(currency=None).currency == "USD"
    assert (bench.get(run).currency, run.scores.agent_usage.cost) == ("EUR", 0.0002)
    again = regrade(bench, run)
    assert (again.currency, again.scores.agent_usage.HasField("cost")) == ("USD", False)
