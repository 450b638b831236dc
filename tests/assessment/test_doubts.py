from sqlassay_server.assessment.checks import doubts_of
from sqlassay_server.model.grade import Reason
from tests.assessment.subject import examples


@examples("doubts.yaml")
def test_each_match_gets_its_doubts(subject, example):
    pair = subject.pair(example["expected"], example["answer"], **example.get("policy", {}))
    assert pair.grade.reason is Reason.SAME_RESULT
    doubts = doubts_of(pair, subject.probe)
    assert {doubt.kind: doubt.detail for doubt in doubts} == example["doubts"]
    assert len(subject.probes) <= example["probes"]
