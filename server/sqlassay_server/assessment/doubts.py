"""Looks for signs that a match is luck: first by the checks, then for a counter-example."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sqlassay_server.assessment.checks import CHECKS
from sqlassay_server.assessment.grade_rules import Evidence, grade, held_to_strict
from sqlassay_server.assessment.inspector import Inspector
from sqlassay_server.assessment.probe import Pair
from sqlassay_server.model.counter_example import Search
from sqlassay_server.model.grade import Doubt, Grade, Reason
from sqlassay_server.model.table import Table

_CHECKED = (Reason.SAME_RESULT, Reason.DOUBTED)
_SEARCHED = (*_CHECKED, Reason.BOTH_EMPTY)
_GAVE_UP = Search("the search could not be finished, which proves nothing")


def with_doubts(
    pair: Pair, queries: Sequence[str], evidence: Evidence, inspector: Inspector, name: str = ""
) -> Grade:
    """The pair's grade with its doubts, or that of an acceptable query that matches beyond doubt.

    `name` tells its steps from those of the job's other pairs.
    """
    graded, others = pair.grade, partial(_other_matches, pair, queries, evidence)

    def checked(each: Pair) -> tuple[Doubt, ...]:
        step = f"check {name} {each.grade.expected_index}"
        found = (
            inspector.attempt(f"{step} {check.__name__}", check, each, inspector.probe)
            for check in CHECKS
        )
        return tuple(filter(None, found))

    matches = None
    if graded.reason in _CHECKED and (doubts := checked(pair)):
        matches = inspector.attempt(f"other matches {name}", others)
        sure = (each.grade for each in matches or () if not (each.grade.doubts or checked(each)))
        graded = next(sure, replace(graded, doubts=graded.doubts + doubts))
    if pair.policy.counter_examples and graded.reason in _SEARCHED:
        search = inspector.attempt(
            f"search {name}",
            lambda: inspector.search(pair, others() if matches is None else matches),
        )
        graded = graded.with_search(search or _GAVE_UP)
    return held_to_strict(graded, pair.policy)


def _other_matches(pair: Pair, queries: Sequence[str], evidence: Evidence) -> list[Pair]:
    """The answer beside each other expected query whose result it also has."""
    matches = []
    for index, expected in enumerate(evidence.expected):
        if index != pair.grade.expected_index and isinstance(expected, Table):
            alone = grade(Evidence((expected,), evidence.generated, policy=evidence.policy))
            if alone.reason in _SEARCHED:
                alone = replace(alone, expected_index=index)
                matches.append(
                    replace(pair, expected_sql=queries[index], expected=expected, grade=alone)
                )
    return matches
