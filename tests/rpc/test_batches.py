import pickle
import time
from dataclasses import replace

import pytest

from sqlassay_server.assessment.submission import Executed, Submission
from sqlassay_server.jobs.assess_answers import Batch, assess_answers
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session
from tests.workbench import Bench, numbered

# The engine cannot interrupt this one step, so its worker has to be killed.
STUCK = "SELECT instr(printf('%.*c', 3000000, 'a'), printf('%.*c', 1500000, 'a') || 'b')"


def test_an_expected_query_that_cases_share_runs_once(client, shop):
    cases = numbered(300)
    for case in cases[::7]:
        case["sql"] = "SELECT random()"
    bench = Bench(client, shop, cases)
    run = bench.run({case["id"]: "SELECT oops" for case in cases}, repeat=2)
    shared = [each for each in client.list_results(run) if "random" in each.expected_sql[0]]
    assert len(shared) == 86
    assert len({each.expected_fingerprint for each in shared}) == 1


def test_a_query_that_kills_its_worker_costs_no_other_answer_its_grade(client, shop):
    bench = Bench(client, shop, numbered(100), query_timeout=1)
    answers = {f"c{n}": f"SELECT {n}" for n in range(100)} | {"c70": STUCK}
    reasons = bench.reasons(bench.run(answers))
    assert reasons == dict.fromkeys(answers, "same_result") | {"c70": "error"}


@pytest.mark.parametrize(("seconds", "age"), [(0, 0), (9, 3600), (9, 0)])
def test_a_miss_on_a_shared_result_is_checked_however_slow_and_fresh(shop, seconds, age):
    with open_warehouse(shop) as warehouse:
        table = replace(warehouse.query("SELECT 1", Limits()), seconds=seconds)
    before = Executed(table, time.time() - age)
    entry = (
        "",
        Target(shop, "sqlite", Limits()),
        Submission(("SELECT 2",), "SELECT 1 + 1", Policy()),
    )
    batch = Batch([entry], given={("", "SELECT 2"): pickle.dumps(before)}, wanted=())
    (evaluation,) = assess_answers(Session(lambda step: None), batch).evaluations
    assert evaluation.grade.verdict == "GOOD"


def test_a_repeated_answer_runs_again_and_is_compared_again_if_its_rows_differ(shop, monkeypatch):
    monkeypatch.setattr("sqlassay_server.workers.batches._SECONDS", 60)
    target, steps = Target(shop, "sqlite", Limits()), []
    wider = Submission(("SELECT 1",), "SELECT 1, 2", Policy())
    forbidden = replace(wider, policy=Policy(extra_columns="forbid"))
    unsteady = replace(wider, generated_sql="SELECT random()")
    submissions = (wider, forbidden, wider, unsteady, unsteady)
    batch = Batch([("", target, each) for each in submissions], {}, ())
    grades = [each.grade for each in assess_answers(Session(steps.append), batch).evaluations]
    assert [each.verdict == "GOOD" for each in grades] == [True, False, True, False, False]
    assert grades[3].explanation != grades[4].explanation
    assert {step.name[0] for step in steps if "execute generated" in step.name} == set("01234")
    assert {step.name[0] for step in steps if "compare" in step.name} == set("0134")
