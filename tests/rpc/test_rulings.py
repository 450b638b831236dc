"""Rulings, repairs and shared causes, from a real run to what the API says of it."""

import pytest

from sqlassay.documents import comparison_document, result_document
from sqlassay.names import result_name
from sqlassay.v1 import results_pb2, runs_pb2
from tests.fakes.openai import FakeOpenAI, judged, prompt_in
from tests.workbench import Bench, refusal

SHOP = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, amount INTEGER, is_test BOOLEAN);
INSERT INTO orders VALUES (1, 'acme', 10, 0), (2, 'birch', 20, 0), (3, 'acme', 30, 0),
    (4, 'birch', 700, 1), (5, 'cedar', 55, 0);
"""
SHARE = "SELECT avg(CASE WHEN customer = 'acme' THEN 1.0 ELSE 0 END) FROM orders"
BY_CUSTOMER = "SELECT customer, sum(amount) FROM orders {} GROUP BY customer"
CASES = [
    {"id": "share", "question": "What share of orders are acme's?", "sql": SHARE},
    {"id": "sum", "question": "Sales?", "sql": "SELECT sum(amount) FROM orders WHERE NOT is_test"},
    {
        "id": "each",
        "question": "Sales by customer?",
        "sql": BY_CUSTOMER.format("WHERE is_test = 0"),
    },
    {"id": "elm", "question": "Elm's?", "sql": "SELECT id FROM orders WHERE customer = 'elm'"},
]
ANSWERS = {
    "share": SHARE.replace("avg", "100 * avg"),
    "sum": "SELECT sum(amount) FROM orders",
    "each": BY_CUSTOMER.format(""),
    "elm": "SELECT id FROM orders",
}


@pytest.fixture(scope="module")
def database(make_database):
    return make_database("sqlite", SHOP)


@pytest.fixture
def bench(client, database):
    return Bench(client, database, CASES)


def explain(bench, run):
    updates = bench.client.runs.ExplainRun(runs_pb2.ExplainRunRequest(name=run.name))
    return [(each.total, each.searched, each.repaired) for each in updates]


def verdicts(bench, run):
    return {id: result["verdict"] for id, result in bench.results(run).items()}


def test_rulings_settle_misses_and_leave_execution_accuracy(bench):
    run = bench.run(ANSWERS)
    assert list(verdicts(bench, run).values()) == ["GOOD", "BAD", "BAD", "NEEDS_REVIEW"]
    share = bench.results(run)["share"]
    assert (share["grade"], share["ruling"]["verdict"], share["repair"]) == ("BAD", "GOOD", None)
    assert (run.scores.ruled_good, run.scores.cases_to_fix) == (1, 1)
    assert (run.scores.execution_accuracy, run.scores.accuracy_low) == (0, 0.25)


def test_turning_rulings_on_is_no_better_agent(bench):
    bench.apply(grading={"rulings": False})
    without = bench.run(ANSWERS)
    assert not any(result["ruling"] for result in bench.results(without).values())
    bench.apply(grading={})
    run = bench.run(ANSWERS)
    found = comparison_document(bench.client.compare_runs(without.number, run.number))
    assert (found["comparable"], found["fixed"], found["unchanged"]) == (False, [], 4)


def test_a_case_can_turn_rulings_off(bench):
    bench.import_cases([CASES[0] | {"rulings": "no"}])
    assert verdicts(bench, bench.run(ANSWERS))["share"] == "BAD"


def test_the_judge_is_shown_the_ruling_and_outranks_it(bench):
    with FakeOpenAI(judged("BAD", "A fraction was wanted.", "other"), key=None) as model:
        bench.apply(judge=model.settings(api_key_env=None))
        run = bench.run(ANSWERS, case_ids=["share"])
    (request,) = model.requests
    assert "ruled GOOD" in prompt_in(request)
    assert (run.scores.bad, run.scores.ruled_good) == (1, 0)


def test_explaining_a_run_finds_the_shared_cause_and_changes_no_verdict(bench):
    run = bench.run(ANSWERS, repeat=2)
    before = verdicts(bench, run)
    updates = explain(bench, run)
    assert (updates[0], updates[-1]) == ((4, 0, 0), (4, 4, 4))
    assert (verdicts(bench, run), bench.get(run).scores) == (before, run.scores)
    assert "is_test" in bench.results(run)["sum"]["repair"]["edit"]
    found = bench.client.runs.GetRunBreakdown(runs_pb2.GetRunBreakdownRequest(name=run.name))
    (cause,) = found.shared_causes
    assert (cause.case_ids, cause.result_count, found.explainable) == (["sum", "each"], 4, 0)
    assert explain(bench, run) == [(0, 0, 0)]


def test_ending_the_call_keeps_what_was_found_and_leaves_the_rest_for_later(client, database):
    cases = [CASES[1] | {"id": f"c{n}", "question": f"Sales {n}?"} for n in range(30)]
    bench = Bench(client, database, cases)
    run = bench.run({case["id"]: ANSWERS["sum"] for case in cases})
    call = client.runs.ExplainRun(runs_pb2.ExplainRunRequest(name=run.name))
    next(update for update in call if update.searched)
    call.cancel()
    assert explain(bench, run)[0][0] < 30
    assert all(result["repair"] for result in bench.results(run).values())


def test_one_result_is_explained_where_queries_are_free(bench):
    def explained(case_id):
        name = result_name(run.run_id, case_id)
        request = results_pb2.ExplainResultRequest(result=name, only_if_free=True)
        return result_document(bench.client.results.ExplainResult(request))

    run = bench.run(ANSWERS)
    assert explained("share")["repair_search"] is None
    assert explained("sum")["repair"] == bench.results(run)["sum"]["repair"] is not None
    assert bench.results(run)["each"]["explainable"]


def test_a_database_that_is_gone_is_an_error_and_no_search(client, tmp_path):
    (file := tmp_path / "data" / "sales.csv").parent.mkdir()
    file.write_text("id\n1\n2\n")
    cases = [{"id": "a", "question": "q", "sql": "SELECT count(*) FROM sales WHERE id > 1"}]
    bench = Bench(client, f"files:///{file.parent}", cases)
    run = bench.run({"a": "SELECT count(*) FROM sales"})
    file.parent.rename(tmp_path / "moved")
    assert str(refusal(explain, bench, run)) == str(refusal(bench.start, {"a": "SELECT 1"}))
    assert bench.results(run)["a"]["explainable"]


def test_a_pair_is_checked_with_its_question_and_explained_if_asked(client, database):
    def check(expected, generated, **fields):
        request = results_pb2.CheckSqlRequest(
            database_uri=database, expected_sql=[expected], generated_sql=generated, **fields
        )
        return result_document(client.results.CheckSql(request))

    assert check(CASES[1]["sql"], ANSWERS["sum"])["repair"] is None
    assert "is_test" in check(CASES[1]["sql"], ANSWERS["sum"], explain=True)["repair"]["sql"]
    in_cents = ANSWERS["sum"].replace("sum", "100 * sum")
    asked = check(ANSWERS["sum"], in_cents, question="What are sales, in dollars?")
    assert asked["question"].endswith("dollars?") and asked["verdict"] != "GOOD"
