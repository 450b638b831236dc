from sqlassay_server.assessment.checks import CHECKS
from sqlassay_server.model.grade import Reason
from sqlassay_server.sql.query.tree import tree_of_query
from tests.assessment.subject import examples


@examples("doubts.yaml")
def test_each_match_gets_its_doubts(subject, example):
    pair = subject.pair(example["expected"], example["answer"], **example.get("policy", {}))
    assert pair.grade.reason is Reason.SAME_RESULT
    doubts = list(filter(None, (check(pair, subject.probe) for check in CHECKS)))
    assert {doubt.kind: doubt.detail for doubt in doubts} == example["doubts"]
    assert len(subject.probes) <= example["probes"]


def test_a_match_is_not_parsed_unless_a_doubt_needs_it(subject):
    pair = subject.pair("SELECT name FROM customers", "SELECT c.name FROM customers c ORDER BY 1")
    before = tree_of_query.cache_info()
    assert not any(check(pair, subject.probe) for check in CHECKS)
    assert tree_of_query.cache_info() == before
