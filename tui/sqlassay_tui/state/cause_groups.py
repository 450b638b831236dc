"""A list of results in groups, so that answers with one cause are read together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlassay.v1.common_pb2 import VERDICT_GOOD
from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import SharedCause

_TO_FIX, _ALONE, _GOOD = _REST = (
    "Cases to fix: the expected SQL finds nothing",
    "Misses that share no cause",
    "Good answers",
)


@dataclass(frozen=True)
class Group:
    title: str
    # The names of the results that are listed under it.
    listed: tuple[str, ...]
    # For a cause, all that have it. Some may be listed under a larger one.
    members: tuple[str, ...]
    is_cause: bool = False
    # How many of them have another cause too, so that this one does not settle them.
    with_other_causes: int = 0


def group_by_cause(results: Sequence[Result], causes: Iterable[SharedCause]) -> list[Group]:
    """The causes, largest first, and then the rest. Each result is listed once, in its order."""
    having: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        for cause_id in result.cause_ids if result.verdict != VERDICT_GOOD else ():
            having[cause_id].append(result)
    groups: list[Group] = []
    placed: set[str] = set()
    for cause in sorted(causes, key=lambda cause: -len(having[cause.id])):
        members = tuple(result.name for result in having[cause.id])
        if listed := tuple(name for name in members if name not in placed):
            others = sum(len(result.cause_ids) > 1 for result in having[cause.id])
            groups.append(Group(cause.summary, listed, members, True, others))
            placed.update(listed)
    rest: dict[str, list[str]] = {title: [] for title in _REST}
    for result in results:
        if result.name not in placed:
            is_good = result.verdict == VERDICT_GOOD
            rest[_GOOD if is_good else _TO_FIX if result.case_to_fix else _ALONE].append(
                result.name
            )
    return groups + [Group(title, (*names,), (*names,)) for title, names in rest.items() if names]
