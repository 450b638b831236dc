"""What the command line and the screens say alike of the strength check."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlassay.figures import counted, percent
from sqlassay.v1.audit_pb2 import CaseStrength, Strength
from sqlassay.v1.common_pb2 import Finding

WEAK = "weak"
_MOST_SHOWN = 3


def caught_of(strength: Strength) -> str:
    return f"catches {strength.caught:,} of {counted(strength.tried, 'mistake')}"


def weaknesses(
    findings: Sequence[Finding], *, shows_all: bool = False, remedy: str = ""
) -> list[str]:
    """What passes. The gravest come first, so the rest are only counted, before `remedy`."""
    details = [each.detail for each in findings if each.kind == WEAK]
    if shows_all or len(details) <= _MOST_SHOWN + 1:
        return details
    return [*details[:_MOST_SHOWN], f"and {len(details) - _MOST_SHOWN} more{remedy}"]


def strength_summary(suite: Strength, cases: Sequence[CaseStrength]) -> Iterator[str]:
    """The share of mistakes caught, and then the cases that it does not speak for."""
    if suite.tried:
        whose = "The case" if len(cases) == 1 else "The suite"
        yield f"{whose} {caught_of(suite)} ({percent(suite.caught / suite.tried)})."
    else:
        yield "No mistake was tried."
    by_note: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for case in (each for each in cases if each.note):
        by_note[bool(case.strength.tried), case.note].append(case.case_id)
    for (is_tried, note), ids in sorted(by_note.items()):
        more = f" and {len(ids) - _MOST_SHOWN:,} more" * (len(ids) > _MOST_SHOWN)
        how = "Tried in part" if is_tried else "Not tried"
        yield f"{how}, since {note}: {', '.join(ids[:_MOST_SHOWN])}{more}."
