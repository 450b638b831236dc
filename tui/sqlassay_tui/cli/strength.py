"""What `cases audit --strength` adds to the audit's output."""

from collections.abc import Iterator, Sequence

from sqlassay.documents import Document, plain_document
from sqlassay.v1.audit_pb2 import CaseFindings, CaseStrength, Strength
from sqlassay_tui.strength_wording import WEAK, caught_of, weaknesses

_REMEDY = ": name the case to see them"


def weak_case_lines(
    cases: Sequence[CaseFindings], strengths: Sequence[CaseStrength], *, shows_all: bool
) -> Iterator[str]:
    """A paragraph for each case that lets a mistake pass. A table would cut the edits short."""
    by_id = {each.case_id: each.strength for each in strengths}
    for case in cases:
        if details := weaknesses(case.findings, shows_all=shows_all, remedy=_REMEDY):
            yield f"{case.case_id}  {WEAK}: {caught_of(by_id[case.case_id])}"
            yield from (f"  {each}" for each in details)
            yield ""


def strength_document(suite: Strength, cases: Sequence[CaseStrength]) -> Document:
    each_case = [
        {"case_id": each.case_id, **plain_document(each.strength), "note": each.note or None}
        for each in cases
    ]
    return {**plain_document(suite), "cases": each_case}
