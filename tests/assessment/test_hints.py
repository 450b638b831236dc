from fnmatch import fnmatchcase
from itertools import permutations
from pathlib import Path

from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.hints.precedence import hint_for
from sqlassay_server.model.grade import Verdict
from tests.assessment.subject import examples

ODD_RESULTS = [
    "SELECT CAST(NULL AS INTEGER)",
    "SELECT 1e300 * amount FROM orders",
    "SELECT CAST('Infinity' AS DOUBLE PRECISION) + units FROM orders",
    "SELECT CAST('NaN' AS DOUBLE PRECISION) + units FROM orders",
    "SELECT units > 1 FROM orders",
    "SELECT placed FROM orders",
    "SELECT depot FROM orders",
    "SELECT units, units FROM orders ORDER BY 1 LIMIT 2 OFFSET 1",
    "VALUES (0)",
]
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 110) "


@examples("hints.yaml")
def test_each_miss_gets_its_hint(subject, example):
    pair = subject.pair(example["expected"], example["answer"], **example.get("policy", {}))
    hint, (cause, text) = hint_for(pair, subject.probe), example["hint"]
    assert (hint.cause, fnmatchcase(hint.text, text)) == (cause, True), hint.text
    assert len(subject.probes) <= example.get("probes", 0)


def test_a_match_gets_none_and_any_miss_gets_one_line(subject):
    for expected, answer in permutations(ODD_RESULTS, 2):
        pair = subject.pair(expected, answer)
        hint = hint_for(pair, subject.probe)
        if pair.grade.verdict is Verdict.GOOD:
            assert hint is None
        else:
            assert hint.text and hint.text.isprintable()


def test_rows_that_were_not_read_or_are_too_many_prove_nothing(subject):
    cut = subject.pair("SELECT DISTINCT tier FROM customers", "SELECT tier FROM customers", 4)
    assert hint_for(cut, subject.probe).text == "only the expected query has DISTINCT"
    many = subject.pair("SELECT 1", f"{COUNTING} SELECT 1 FROM n a, n b")
    assert hint_for(many, subject.probe).text == many.grade.explanation


def test_a_repeated_miss_asks_the_database_nothing_more(subject):
    pair = subject.pair("SELECT 1", "SELECT 1 FROM customers WHERE city = 'lisbon'")
    assert hint_for(pair, subject.probe) == hint_for(pair, subject.probe)
    assert len(subject.probes) == 2


def test_the_manual_names_every_cause():
    manual = (Path(__file__).parents[2] / "docs/hints.md").read_text()
    assert [cause for cause in Cause if f"`{cause}`" not in manual] == []
