"""The cases of a comparison of runs, grouped by why they changed."""

from collections import defaultdict
from collections.abc import Iterable

from sqlassay.v1.results_pb2 import CHANGE_UNCHANGED
from sqlassay.v1.runs_pb2 import CaseChange


def by_cause(cases: Iterable[CaseChange]) -> list[list[CaseChange]]:
    """Largest first: those that changed, then those that still miss, then those with no cause."""
    groups: dict[str, list[CaseChange]] = defaultdict(list)
    for case in cases:
        groups[case.cause_id].append(case)
    return sorted(
        groups.values(),
        key=lambda group: (group[0].change == CHANGE_UNCHANGED, not group[0].cause_id, -len(group)),
    )
