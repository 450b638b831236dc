from sqlassay_server.assessment.checks import CHECKS
from sqlassay_server.model.grade import Reason
from tests.assessment.subject import examples


@examples("doubts.yaml")
def test_each_match_gets_its_doubts(subject, example):
    pair = subject.pair(example["expected"], example["answer"], **example.get("policy", {}))
    assert pair.grade.reason is Reason.SAME_RESULT
    doubts = list(filter(None, (check(pair, subject.probe) for check in CHECKS)))
    assert {doubt.kind: doubt.detail for doubt in doubts} == example["doubts"]
    assert len(subject.probes) <= example["probes"]
