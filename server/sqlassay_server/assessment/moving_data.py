"""Keeps a write that lands between two queries from passing for a wrong answer."""

from dataclasses import replace

from sqlassay_server.assessment.examination import Compared, Examination, Expected, are_identical
from sqlassay_server.model.grade import MISSES, Reason, Verdict
from sqlassay_server.model.table import Failure, Table

_KEPT_MOVING = "the expected result kept changing while the answer ran, so the miss proves nothing"


def compare_on_same_data(exam: Examination) -> Compared:
    """A miss stands only if both sides ran on one snapshot, or the expected result stood still."""
    found = None
    if expected := exam.earlier_expected():
        found = exam.compare(expected, exam.execute_answer(expected))
        if not _may_come_of_timing(found):
            return found
    if found is None or exam.session.warehouse(exam.target).has_snapshots:
        expected, generated, has_held = exam.execute_together()
        if found is None or not found.is_of(expected, generated):
            found = exam.compare(expected, generated)
        if has_held or not _may_come_of_timing(found):
            return found
    return _between_two_expected(exam, found)


def _between_two_expected(exam: Examination, found: Compared) -> Compared:
    """Without a snapshot: the expected queries run again after the answer, at most twice."""
    second = exam.execute_expected()
    has_failed = isinstance(found.evidence.generated, Failure)
    if not has_failed and stood_still(exam, found.evidence.expected, second):
        return found
    generated = exam.execute_answer(second)
    found = exam.compare(second, generated)
    if isinstance(generated, Failure) or not _may_come_of_timing(found):
        return found
    third = exam.execute_expected()
    if stood_still(exam, second, third):
        return found
    last = exam.compare(third, generated)
    if last.grade.reason not in MISSES:
        return last
    if found.grade.reason not in MISSES:
        return found
    moved = replace(last.grade, verdict=Verdict.NEEDS_REVIEW, reason=Reason.EXPECTED_MOVED)
    return last._replace(grade=replace(moved, explanation=_KEPT_MOVING))


def _may_come_of_timing(found: Compared) -> bool:
    if found.grade.verdict is Verdict.GOOD and not found.grade.doubts:
        return False
    if found.lacks_a_table:
        return True
    # The warehouse has seen a cut result whole, or its size alone proves the miss.
    is_cut = any(isinstance(each, Table) and each.is_cut for each in found.outcomes)
    return not is_cut and (found.grade.reason in MISSES or bool(found.grade.doubts))


def stood_still(exam: Examination, before: Expected, after: Expected) -> bool:
    return all(
        are_identical(one, other) or exam.match_of(one, other, "expected results")
        for one, other in zip(before, after, strict=True)
    )
