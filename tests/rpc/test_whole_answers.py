"""Answers that are more or less than one query: their scores, their judge and their labels."""

import json

import pytest

from sqlassay.v1 import runs_pb2
from sqlassay.v1.common_pb2 import File
from tests.fakes.openai import KEY, FakeOpenAI, judged, prompt_in
from tests.workbench import Bench

TOTAL, COUNT = "SELECT sum(amount) FROM orders", "SELECT count(*) FROM orders"
ANSWERS = {
    "explored": {"queries": [TOTAL, COUNT], "reply": "The total is 60, from 3 orders."},
    "unsaid": {"queries": [TOTAL, COUNT]},
    "torn": {"queries": [TOTAL, COUNT], "reply": "Either 60 or 3."},
    "misquoted": {"sql": TOTAL, "reply": "The <b>total</b> is 600."},
    "stated": {"reply": "The total is 60."},
    "vague": {"reply": "The total is about what it was, 75."},
    "rows": {"columns": ["total"], "rows": [[60]]},
    "asked": {"reply": "Which one?", "kind": "clarification"},
    "held": {"reply": "No.", "kind": "refusal"},
    "mumbled": {"reply": "Hmm."},
}
CASES = [
    {"id": id, "question": f"What is the total ({id})?"}
    | ({"expects": "refusal"} if id in ("held", "mumbled") else {"sql": TOTAL})
    for id in ANSWERS
]


@pytest.fixture
def bench(client, shop):
    return Bench(client, shop, CASES)


def run_of(bench, answers, **options):
    lines = "\n".join(json.dumps({"id": id, **answer}) for id, answer in answers.items())
    request = runs_pb2.CreateRunRequest(
        parent=bench.name,
        answers=File(filename="answers.jsonl", content=lines.encode()),
        case_ids=list(answers),
        **options,
    )
    return bench.wait(bench.client.runs.CreateRun(request))


def verdicts(bench, run):
    found = {}
    for id, result in bench.results(run).items():
        found.setdefault(result["verdict"], []).append(id)
    return found


def test_whole_answers_are_scored_stored_and_reported(bench):
    run = run_of(bench, ANSWERS)
    assert verdicts(bench, run) == {
        "GOOD": ["explored", "misquoted", "stated", "rows", "held"],
        "NEEDS_REVIEW": ["unsaid", "torn", "mumbled"],
        "BAD": ["vague", "asked"],
    }
    scores = run.scores
    assert (scores.execution_accuracy, scores.doubted, scores.clarifications) == (2 / 8, 1, 1)
    explored = bench.results(run)["explored"]
    assert explored["generated_sql"] == COUNT and not explored["explainable"]
    assert explored["steps"] == [{"role": role, "detail": "1 row"} for role in ("match", "answer")]
    assert bench.comparison(run, "rows").same_rows == 1

    again = bench.wait(bench.client.runs.RegradeRun(runs_pb2.RegradeRunRequest(name=run.name)))
    assert verdicts(bench, again) == verdicts(bench, run)
    request = runs_pb2.ExportRunRequest(name=run.name, format="html", with_rows=True)
    page = b"".join(each.chunk for each in bench.client.runs.ExportRun(request)).decode()
    assert "The &lt;b&gt;total&lt;/b&gt; is <mark>600</mark>." in page
    assert f"-- 1. gives the expected result; 1 row\n{TOTAL}" in page


@pytest.mark.parametrize(
    ("send_rows", "asked"), [(True, ["torn", "misquoted", "vague", "mumbled"]), (False, [])]
)
def test_the_judge_is_asked_only_where_it_can_read_the_words(bench, monkeypatch, send_rows, asked):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with FakeOpenAI(judged("BAD")) as judge:
        bench.apply(judge=judge.settings(send_rows=send_rows))
        results = bench.results(run_of(bench, ANSWERS, strict=True))
    assert [id for id, result in results.items() if result["judgement"]] == asked
    prompts = list(map(prompt_in, judge.requests))
    assert all(any(ANSWERS[id]["reply"] in prompt for prompt in prompts) for id in asked)


def test_a_label_reaches_only_answers_whose_verdict_rests_on_the_same(bench):
    def label_of(id, answer):
        label = bench.results(run_of(bench, {id: answer}))[id]["label"]
        return label and label["verdict"]

    run = run_of(bench, ANSWERS)
    for id, verdict in (("misquoted", "BAD"), ("unsaid", "GOOD"), ("rows", "BAD")):
        bench.label(run, id, verdict)
    assert label_of("misquoted", {"sql": TOTAL, "reply": "It comes to 600."}) == "BAD"
    assert label_of("misquoted", {"sql": TOTAL, "reply": "It comes to 60."}) is None
    assert label_of("unsaid", {"queries": ["SHOW TABLES", TOTAL, COUNT]}) == "GOOD"
    assert label_of("unsaid", {"queries": [COUNT]}) is None
    assert label_of("rows", ANSWERS["rows"]) == "BAD"
    assert label_of("rows", {"columns": ["total"], "rows": [[61]]}) is None

    # A label on the SQL alone: a Bad holds whatever is said, and a Good not for a wrong figure.
    run = run_of(bench, {"stated": {"sql": TOTAL}, "vague": {"sql": TOTAL}})
    bench.label(run, "stated", "BAD"), bench.label(run, "vague", "GOOD")
    assert label_of("stated", ANSWERS["misquoted"]) == "BAD"
    assert label_of("vague", ANSWERS["misquoted"]) is None
    assert label_of("vague", {"sql": TOTAL, "reply": "It is 60."}) == "GOOD"
