from collections import Counter
from pathlib import Path

import pytest

from sqlassay_server.assessment.repairs.repair import MOST_QUERIES
from tests.assessment.assessor import Assessor, load_pairs, names_the_cause, verdict_of
from tests.assessment.subject import examples

FREIGHT = Path(__file__).parents[1] / "benchmarks" / "pairs" / "freight"
on_sqlite = pytest.mark.parametrize("engine", ["sqlite"], indirect=True, scope="session")


@examples("repairs.yaml")
def test_each_miss_gets_its_repair(assessor, example):
    expected, question = example["expected"], example.get("question", "")
    grade = assessor.grade(expected, example["answer"], question, explain=True)
    assert grade.repair_search
    edit = grade.repair and grade.repair.edit.removeprefix("matches on this data ")
    assert edit == example["repair"]
    assert not edit or verdict_of(assessor.grade(expected, grade.repair.sql, question)) == "GOOD"
    assert "fault" not in example or [each.id for each in grade.faults] == [example["fault"]]


@on_sqlite
def test_a_repair_keeps_the_layout_and_changes_no_verdict(assessor):
    expected = "SELECT depot, count(*) FROM orders WHERE status = 'paid' GROUP BY 1"
    answer = "-- per depot\nSELECT depot,  count(*)\nFROM orders -- all\nGROUP BY 1;"
    plain, explained = (assessor.grade(expected, answer, explain=each) for each in (False, True))
    assert explained.repair.sql == answer.replace("orders", "orders WHERE status = 'paid'")
    assert (plain.repair, plain.repair_search) == (None, None)
    assert (explained.verdict, explained.ruling) == (plain.verdict, plain.ruling)
    assert (
        explained.hint == "the answer did not keep to the rows of `orders` where `status` is 'paid'"
    )


@on_sqlite
def test_a_repair_allows_for_forms_without_rulings_too(assessor):
    expected = "SELECT name FROM customers WHERE tier = 'gold'"
    grade = assessor.grade(
        expected, "SELECT upper(name) FROM customers", explain=True, rulings=False
    )
    assert grade.repair.edit == "matches on this data with `WHERE tier = 'gold'`"


@on_sqlite
def test_a_search_that_finds_nothing_stops_at_its_cap(assessor):
    ours, theirs = (" AND ".join(f"amount {x} {n}" for n in range(30)) for x in ("+ 99 >", "<>"))
    subject = (
        f"SELECT id * 7, units FROM orders WHERE {ours} AND id > 10001",
        (f"SELECT name, tier FROM customers, orders WHERE {theirs}"),
    )
    before = assessor.queries
    assessor.grade(*subject)
    for_grade = assessor.queries - before
    grade = assessor.grade(*subject, explain=True)
    assert grade.repair_search.startswith("no small edit makes it match")
    assert 20 < assessor.queries - before - 2 * for_grade <= MOST_QUERIES


def test_a_warehouse_s_misses_are_settled_and_explained(make_database):
    with Assessor(make_database("duckdb", (FREIGHT / "setup.sql").read_text())) as assessor:
        graded = [
            (pair, assessor.grade(pair["expected"], pair["answer"], pair["question"], explain=True))
            for pair in load_pairs(FREIGHT / "pairs.yaml")
        ]
    verdicts = Counter((pair["truth"], verdict_of(grade)) for pair, grade in graded)
    assert verdicts["right", "BAD"] == verdicts["wrong", "GOOD"] == 0
    assert verdicts["right", "NEEDS_REVIEW"] + verdicts["wrong", "NEEDS_REVIEW"] <= 12
    assert sum(names_the_cause(*each) for each in graded if each[0]["truth"] == "wrong") >= 54
    # Each of these expected queries spells the filter another way.
    causes = Counter(fault.summary for _, grade in graded for fault in grade.faults)
    rows = "the rows of `customers` where `account_type` is 'demo' or 'internal'"
    assert causes.most_common(1) == [(f"did not leave out {rows}", 6)]
