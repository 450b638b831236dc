"""Answers that are more or less than one query: their scores, their judge and their labels."""

import json
from functools import partial

import pytest

from sqlassay.v1 import runs_pb2
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.results_pb2 import CheckSqlRequest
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


def carried(bench, id, answer, **options):
    label = bench.results(run_of(bench, {id: answer}, **options))[id]["label"]
    return label and label["verdict"]


def test_a_label_reaches_only_answers_whose_verdict_rests_on_the_same(bench):
    label_of = partial(carried, bench)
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


def test_a_good_that_was_given_for_the_words_or_the_steps_needs_them_again(bench):
    parts = [f"{TOTAL} WHERE customer = '{name}'" for name in ("acme", "birch")]
    made = [f"CREATE TEMP TABLE t AS SELECT * FROM orders{x}" for x in ("", " WHERE id = 1")]
    read = "SELECT sum(amount) FROM t"
    labelled = {
        "torn": ANSWERS["torn"],
        "unsaid": {"queries": [made[0], read]},
        "vague": {"queries": parts, "reply": "Acme has 40, and birch 20."},
    }
    run = run_of(bench, labelled)
    for id in labelled:
        bench.label(run, id, "GOOD")
    assert verdicts(bench, run_of(bench, labelled)) == {"GOOD": ["unsaid", "torn", "vague"]}
    others = {
        "torn": {"queries": [TOTAL, COUNT], "reply": "The total is 3."},
        "unsaid": {"queries": [made[1], read]},
        "vague": {"sql": parts[1]},
    }
    assert "GOOD" not in verdicts(bench, run_of(bench, others))


def test_a_good_on_a_miss_does_not_hide_a_later_wrong_figure(bench):
    miss = f"{TOTAL} WHERE id > 1"
    bench.label(run_of(bench, {"vague": {"sql": miss}}), "vague", "GOOD")
    misquoted = {"sql": miss, "reply": "The total is 9,000."}
    assert bench.client.get_breakdown(run_of(bench, {"vague": misquoted})).doubted_replies == [
        "vague"
    ]
    assert carried(bench, "vague", misquoted, strict=True) is None


def test_an_answer_that_lost_its_matching_query_is_not_the_same_answer(bench):
    gate = runs_pb2.Gate(baseline_run=run_of(bench, {"explored": ANSWERS["explored"]}).name)
    bench.apply(grading={"rulings": False})
    run = run_of(bench, {"explored": {"sql": COUNT}}, gate=gate)
    assert run.gate.status == runs_pb2.GATE_STATUS_UNDECIDED


def test_a_follow_up_may_be_answered_with_a_figure_of_an_earlier_reply(bench):
    turn = {"id": "acme", "question": "And acme's?", "follows": "vague"}
    bench.import_cases([turn | {"sql": f"{TOTAL} WHERE customer = 'acme'"}])
    answers = {
        "vague": {"reply": "Acme has 40, and birch 20."},
        "acme": {"reply": "The total for acme is 40."},
    }
    assert verdicts(bench, run_of(bench, answers))["GOOD"] == ["acme"]


def test_a_figure_that_was_only_considered_is_no_answer_and_no_claim(bench):
    answers = {
        "stated": {"reply": "<think>The total is 60.</think>"},
        "misquoted": {"sql": TOTAL, "reply": "<think>The total is 600.</think>The total is 60."},
    }
    results = bench.results(run_of(bench, answers))
    assert results["stated"]["verdict"] == "BAD"
    assert (results["misquoted"]["verdict"], results["misquoted"]["doubts"]) == ("GOOD", [])


def test_nor_is_it_in_a_single_check(client, shop):
    request = CheckSqlRequest(
        database_uri=shop,
        expected_sql=[TOTAL],
        generated_sql=TOTAL,
        reply="<think>The total is 600.</think>The total is 60.",
    )
    assert not client.results.CheckSql(request).doubts


@pytest.mark.parametrize("file_format", ["json", "csv"])
def test_a_report_s_queries_are_read_back_as_answers(bench, file_format):
    request = runs_pb2.ExportRunRequest(name=run_of(bench, ANSWERS).name, format=file_format)
    content = b"".join(each.chunk for each in bench.client.runs.ExportRun(request))
    request = runs_pb2.CreateRunRequest(
        parent=bench.name, answers=File(filename=f"report.{file_format}", content=content)
    )
    results = bench.results(bench.wait(bench.client.runs.CreateRun(request)))
    assert results["unsaid"]["ruling"]["rule"] == "other_query"
