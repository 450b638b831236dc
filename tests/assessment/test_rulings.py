from fnmatch import fnmatchcase
from pathlib import Path
from random import Random

import pytest

from tests.assessment.assessor import load_pairs, verdict_of
from tests.assessment.subject import examples

on_duckdb = pytest.mark.parametrize("engine", ["duckdb"], indirect=True, scope="session")
# Ways to spell a row of (month, label, share), each as the SQL of its three columns.
MONTHS = ["m", "strftime(m, '%Y-%m')", "strftime(m, '%b %Y')", "year(m) AS y, month(m) AS mo"]
LABELS = ["label", "upper(label)", "coalesce(label, 'Unknown')"]
SHARES = ["share", "round(share, 3)", "round(100 * share, 1)", "round(100 * share, 2) || '%'"]


@examples("rulings.yaml", usual_engines=["duckdb"])
def test_each_miss_gets_its_ruling(assessor, example):
    subject = example["expected"], example["answer"], example.get("question", "")
    grade = assessor.grade(*subject, **example.get("policy", {}))
    ruling = grade.ruling
    assert grade.reason in ("different_value", "different_result")
    assert (ruling and [ruling.verdict, ruling.rule]) == example["ruling"], ruling
    assert not ruling or fnmatchcase(ruling.detail, example.get("detail", "?*")), ruling.detail


@on_duckdb
def test_any_mix_of_forms_is_good_and_none_hides_a_changed_figure(assessor):
    random = Random(13)
    for _ in range(25):
        labels = ["'north'", "'south'", "NULL"]
        rows = [
            [f"DATE '2024-{month:02}-01'", label, random.randint(1000, 8999) / 10007]
            for month in random.sample(range(1, 13), 3)
            for label in random.sample(labels, 2)
        ]
        columns = ", ".join(map(random.choice, (MONTHS, LABELS, SHARES)))
        expected = query_of("m, label, share", rows)
        random.shuffle(rows)
        assert verdict_of(assessor.grade(expected, query_of(columns, rows))) == "GOOD", columns
        rows[0][2] += 0.01
        assert verdict_of(assessor.grade(expected, query_of(columns, rows))) == "BAD", columns


def query_of(columns, rows):
    values = ", ".join(f"({month}, {label}, {share}::DOUBLE)" for month, label, share in rows)
    return f"SELECT {columns} FROM (VALUES {values}) t(m, label, share)"


@on_duckdb
@pytest.mark.parametrize(
    ("expected", "policy", "is_to_fix"),
    [
        ("SELECT id FROM orders WHERE depot = 'LIS'", {}, True),
        ("SELECT sum(units) FROM orders WHERE depot = 'LIS'", {}, True),
        ("SELECT count(*) FROM orders WHERE depot = 'LIS'", {}, False),
        ("SELECT id FROM orders WHERE depot = 'LIS'", {"expects_empty": True}, False),
    ],
)
def test_an_expected_query_that_finds_nothing_is_marked_and_not_repaired(
    assessor, expected, policy, is_to_fix
):
    answer = expected.replace("'LIS'", "' LIS'")
    grade = assessor.grade(expected, answer, explain=True, **policy)
    assert grade.expected_finds_nothing == is_to_fix
    assert (grade.repair_search is None) == is_to_fix


@on_duckdb
@pytest.mark.parametrize(
    ("question", "rulings", "is_split"),
    [("Units?", True, False), ("Units?", False, True), ("Units, 0 if none?", True, True)],
)
def test_zero_for_null_is_no_counter_example(assessor, question, rulings, is_split):
    expected = "SELECT depot, sum(coalesce(units, 0)) FROM orders GROUP BY 1"
    answer = "SELECT depot, sum(units) FROM orders GROUP BY 1"
    grade = assessor.grade(expected, answer, question, counter_examples=True, rulings=rulings)
    assert (grade.verdict, bool(grade.counter_example)) == ("GOOD", is_split)


def test_the_manual_names_every_rule():
    manual = (Path(__file__).parents[2] / "docs" / "rulings.md").read_text()
    entries = load_pairs(Path(__file__).with_name("rulings.yaml")).values()
    assert {
        x["ruling"][1] for x in entries if x["ruling"] and f"`{x['ruling'][1]}`" not in manual
    } == set()
