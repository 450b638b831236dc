"""The rules that give an answer its grade. The first that applies decides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlassay_server.assessment import grade_explanations as explanations
from sqlassay_server.assessment.grade_explanations import is_single_cell
from sqlassay_server.matching.alignment import align
from sqlassay_server.matching.cell_wording import one_line
from sqlassay_server.matching.columns import Results
from sqlassay_server.matching.diff import compare, compare_results
from sqlassay_server.matching.match import Match, allowances, find_match
from sqlassay_server.matching.pairing_search import OutOfBudget
from sqlassay_server.matching.size_limit import is_cut, surely_differ
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.grade import Grade, Reason, Verdict
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Failure, Outcome, Table


@dataclass(frozen=True, slots=True)
class Evidence:
    # One for each expected query.
    expected: tuple[Outcome, ...]
    # None if the agent gave no SQL.
    generated: Outcome | None
    agent_failure: str | None = None
    # The expected queries that the generated SQL equals, layout aside.
    same_sql_as: tuple[int, ...] = ()
    policy: Policy = field(default_factory=Policy)


class _Facts:
    """The evidence, and what the rules learn from it, each worked out at most once."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.policy = evidence.policy
        # Expected queries that failed are passed over.
        self.expected = {
            index: outcome
            for index, outcome in enumerate(evidence.expected)
            if isinstance(outcome, Table)
        }
        self.first = next(iter(self.expected), None)
        # The expected results for which the search for a pairing ran out of budget.
        self.undecided: list[int] = []

    @property
    def generated(self) -> Table:
        assert isinstance(self.evidence.generated, Table), "an earlier rule applies"
        return self.evidence.generated

    @cached_property
    def results(self) -> dict[int, Results]:
        return {
            index: Results(table, self.generated, self.policy)
            for index, table in self.expected.items()
        }

    @cached_property
    def match(self) -> tuple[int, Match] | None:
        """The first undoubted match, else the first doubted one."""
        doubted = None
        for index, results in self.results.items():
            try:
                match = None if is_cut(results) else find_match(results)
            except OutOfBudget:
                self.undecided.append(index)
                continue
            if match and not match.doubts:
                return index, match
            if match and not doubted:
                doubted = index, match
        return doubted

    @cached_property
    def closest(self) -> int:
        if len(self.results) == 1:
            return next(iter(self.results))
        return min(self.results, key=lambda index: _distance(self.results[index]))


def _expected_failed(facts: _Facts) -> Grade | None:
    failure = next(iter(facts.evidence.expected), None)
    if facts.expected or not isinstance(failure, Failure):
        return None
    why = f"expected SQL failed: {one_line(failure.message)}"
    return Grade(Verdict.NEEDS_REVIEW, Reason.EXPECTED_FAILED, why, 0)


def _agent_failed(facts: _Facts) -> Grade | None:
    if facts.evidence.agent_failure is None:
        return None
    why = f"the agent failed: {one_line(facts.evidence.agent_failure)}"
    return Grade(Verdict.NEEDS_REVIEW, Reason.AGENT_FAILED, why, facts.first)


def _no_expected_sql(facts: _Facts) -> Grade | None:
    if facts.evidence.expected:
        return None
    return Grade(Verdict.NEEDS_REVIEW, Reason.NO_EXPECTED_SQL, "no expected SQL to compare with")


def _no_sql(facts: _Facts) -> Grade | None:
    if facts.evidence.generated is not None:
        return None
    return Grade(Verdict.BAD, Reason.NO_SQL, "the agent answered without SQL", facts.first)


def _error(facts: _Facts) -> Grade | None:
    if not isinstance(failure := facts.evidence.generated, Failure):
        return None
    return Grade(Verdict.BAD, Reason.ERROR, f"SQL failed: {one_line(failure.message)}", facts.first)


def _same_sql(facts: _Facts) -> Grade | None:
    if not facts.evidence.same_sql_as:
        return None
    index = min(facts.evidence.same_sql_as, key=lambda index: index not in facts.expected)
    pairing = tuple(range(len(facts.generated.columns)))
    return Grade(Verdict.GOOD, Reason.SAME_SQL, "same SQL", index, pairing)


def _both_empty(facts: _Facts) -> Grade | None:
    index = next((index for index, table in facts.expected.items() if _is_empty(table)), None)
    if index is None or not _is_empty(facts.generated):
        return None
    if facts.policy.expects_empty:
        return Grade(Verdict.GOOD, Reason.SAME_RESULT, "no rows, as expected", index)
    why = "neither query returns rows, which proves nothing"
    return Grade(Verdict.NEEDS_REVIEW, Reason.BOTH_EMPTY, why, index)


def _empty_result(facts: _Facts) -> Grade | None:
    if not _is_empty(facts.generated):
        return None
    why = explanations.of_empty_result(facts.expected[facts.closest])
    return Grade(Verdict.BAD, Reason.EMPTY_RESULT, why, facts.closest)


def _same_result(facts: _Facts) -> Grade | None:
    if not facts.match:
        return None
    index, match = facts.match
    needed = allowances(facts.results[index], match)
    why = explanations.of_match(facts.results[index], needed)
    good = Grade(Verdict.GOOD, Reason.SAME_RESULT, why, index, match.pairing, needed, match.doubts)
    return held_to_strict(good, facts.policy)


def _different_value(facts: _Facts) -> Grade | None:
    if not all(map(is_single_cell, (facts.generated, *facts.expected.values()))):
        return None
    why = explanations.of_different_value(facts.results[facts.closest])
    return Grade(Verdict.BAD, Reason.DIFFERENT_VALUE, why, facts.closest)


def _too_large(facts: _Facts) -> Grade | None:
    for index, results in facts.results.items():
        if is_cut(results) and not surely_differ(results):
            why = explanations.of_too_large(results)
            return Grade(Verdict.NEEDS_REVIEW, Reason.TOO_LARGE, why, index)
    return None


def _different_result(facts: _Facts) -> Grade:
    if facts.undecided:
        index, why = facts.undecided[0], "too many columns look alike to try every pairing"
    else:
        index, why = facts.closest, explanations.of_miss(facts.results[facts.closest])
    return Grade(Verdict.NEEDS_REVIEW, Reason.DIFFERENT_RESULT, why, index)


RULES: tuple[Callable[[_Facts], Grade | None], ...] = (
    _expected_failed,
    _agent_failed,
    _no_expected_sql,
    _no_sql,
    _error,
    _same_sql,
    _both_empty,
    _empty_result,
    _same_result,
    _different_value,
    _too_large,
    _different_result,
)


def grade(evidence: Evidence) -> Grade:
    return _grade(_Facts(evidence))


def grade_and_compare(evidence: Evidence) -> tuple[Grade, Iterator[Comparison]]:
    """With a comparison for each expected query, or one of the answer alone.

    They share the grade's work, and are only made if they are read.
    """
    facts = _Facts(evidence)
    graded = _grade(facts)
    return graded, (
        compare_results(facts.results[index], graded.pairing * (index == graded.expected_index))
        if isinstance(outcome, Table) and isinstance(evidence.generated, Table)
        else compare(outcome, evidence.generated, evidence.policy)
        for index, outcome in enumerate(evidence.expected or (None,))
    )


def held_to_strict(graded: Grade, policy: Policy) -> Grade:
    """Under `strict`, a match with a doubt needs review, whoever raised the doubt."""
    if not (policy.strict and graded.doubts and graded.reason is Reason.SAME_RESULT):
        return graded
    why = graded.doubts[0].detail
    return replace(graded, verdict=Verdict.NEEDS_REVIEW, reason=Reason.DOUBTED, explanation=why)


def _grade(facts: _Facts) -> Grade:
    return next(filter(None, (rule(facts) for rule in RULES)))


def _is_empty(table: Table) -> bool:
    return table.row_count == 0 and not table.is_cut


def _distance(results: Results) -> tuple[float, int, int]:
    """Least for the expected result of which most is in the generated one."""
    found = align(results)
    rows = found.same + found.changed + found.missing + found.extra
    rows_found = (found.same + found.changed / 2) / max(rows, 1)
    columns_found = len(found.links) / max(len(results.expected), 1)
    other_kinds = sum(link.expected.kind is not link.generated.kind for link in found.links)
    spare = abs(len(results.generated) - len(results.expected))
    return -rows_found * columns_found, spare, other_kinds
