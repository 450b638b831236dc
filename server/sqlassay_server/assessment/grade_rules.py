"""The rules that give an answer its grade. The first that applies decides."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlassay_server.assessment import grade_explanations as explanations
from sqlassay_server.assessment.grade_explanations import is_single_cell
from sqlassay_server.matching.cell_wording import one_line
from sqlassay_server.matching.diff import compare
from sqlassay_server.matching.local_matcher import LocalMatcher
from sqlassay_server.matching.matcher import FoundMatch, Matcher, Unsettled
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.grade import MATCHES, Grade, Reason, Verdict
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


class Grading:
    """The evidence, and what the rules learn from it, each worked out at most once."""

    def __init__(self, evidence: Evidence, matchers: Mapping[int, Matcher] | None = None) -> None:
        """`matchers` are by expected query. Without them, the rows that were read are compared."""
        self.evidence, self._matchers = evidence, matchers
        self.policy = evidence.policy
        # Expected queries that failed are passed over.
        self.expected = {
            index: outcome
            for index, outcome in enumerate(evidence.expected)
            if isinstance(outcome, Table)
        }
        self.first = next(iter(self.expected), None)
        # Why, for the expected results of which it is not known whether they match.
        self.unsettled: dict[int, str] = {}

    @cached_property
    def grade(self) -> Grade:
        return next(filter(None, (rule(self) for rule in RULES)))

    def comparisons(self) -> Iterator[Comparison]:
        """One for each expected query, or one of the answer alone. They share the grade's work."""
        for index, outcome in enumerate(self.evidence.expected or (None,)):
            yield self._compared(index) or compare(outcome, self.evidence.generated, self.policy)

    @property
    def generated(self) -> Table:
        assert isinstance(self.evidence.generated, Table), "an earlier rule applies"
        return self.evidence.generated

    @cached_property
    def matchers(self) -> Mapping[int, Matcher]:
        return self._matchers or {
            index: LocalMatcher(table, self.generated, self.policy)
            for index, table in self.expected.items()
        }

    @cached_property
    def match(self) -> tuple[int, FoundMatch] | None:
        """The first undoubted match, else the first doubted one."""
        doubted = None
        for index, matcher in self.matchers.items():
            try:
                match = matcher.match()
            except Unsettled as why:
                self.unsettled[index] = str(why)
                continue
            if match and not match.doubts:
                return index, match
            if match and not doubted:
                doubted = index, match
        return doubted

    @cached_property
    def closest(self) -> int:
        if len(self.matchers) == 1:
            return next(iter(self.matchers))
        return min(self.matchers, key=lambda index: self.matchers[index].distance())

    def _compared(self, index: int) -> Comparison | None:
        if index not in self.expected or not isinstance(self.evidence.generated, Table):
            return None
        is_graded = index == self.grade.expected_index
        try:
            return self.matchers[index].comparison(self.grade.pairing if is_graded else ())
        except Unsettled:
            # Where another expected query matched, this one's failure must not cost the grade.
            if is_graded or self.grade.reason not in MATCHES:
                raise
            return None


def _expected_failed(grading: Grading) -> Grade | None:
    failure = next(iter(grading.evidence.expected), None)
    if grading.expected or not isinstance(failure, Failure):
        return None
    why = f"expected SQL failed: {one_line(failure.message)}"
    return Grade(Verdict.NEEDS_REVIEW, Reason.EXPECTED_FAILED, why, 0)


def _agent_failed(grading: Grading) -> Grade | None:
    if grading.evidence.agent_failure is None:
        return None
    why = f"the agent failed: {one_line(grading.evidence.agent_failure)}"
    return Grade(Verdict.NEEDS_REVIEW, Reason.AGENT_FAILED, why, grading.first)


def _no_expected_sql(grading: Grading) -> Grade | None:
    if grading.evidence.expected:
        return None
    return Grade(Verdict.NEEDS_REVIEW, Reason.NO_EXPECTED_SQL, "no expected SQL to compare with")


def _no_sql(grading: Grading) -> Grade | None:
    if grading.evidence.generated is not None:
        return None
    return Grade(Verdict.BAD, Reason.NO_SQL, "the agent answered without SQL", grading.first)


def _error(grading: Grading) -> Grade | None:
    if not isinstance(failure := grading.evidence.generated, Failure):
        return None
    why = f"SQL failed: {one_line(failure.message)}"
    return Grade(Verdict.BAD, Reason.ERROR, why, grading.first)


def _same_sql(grading: Grading) -> Grade | None:
    if not grading.evidence.same_sql_as:
        return None
    index = min(grading.evidence.same_sql_as, key=lambda index: index not in grading.expected)
    pairing = tuple(range(len(grading.generated.columns)))
    return Grade(Verdict.GOOD, Reason.SAME_SQL, "same SQL", index, pairing)


def _both_empty(grading: Grading) -> Grade | None:
    index = next((index for index, table in grading.expected.items() if _is_empty(table)), None)
    if index is None or not _is_empty(grading.generated):
        return None
    if grading.policy.expects_empty:
        return Grade(Verdict.GOOD, Reason.SAME_RESULT, "no rows, as expected", index)
    why = "neither query returns rows, which proves nothing"
    return Grade(Verdict.NEEDS_REVIEW, Reason.BOTH_EMPTY, why, index)


def _empty_result(grading: Grading) -> Grade | None:
    if not _is_empty(grading.generated):
        return None
    why = explanations.of_empty_result(grading.matchers[grading.closest])
    return Grade(Verdict.BAD, Reason.EMPTY_RESULT, why, grading.closest)


def _same_result(grading: Grading) -> Grade | None:
    if not grading.match:
        return None
    index, match = grading.match
    why = explanations.of_match(grading.matchers[index], match.allowances)
    good = Grade(Verdict.GOOD, Reason.SAME_RESULT, why, index, *match)
    return held_to_strict(good, grading.policy)


def _different_value(grading: Grading) -> Grade | None:
    if not all(map(is_single_cell, (grading.generated, *grading.expected.values()))):
        return None
    why = explanations.of_different_value(grading.matchers[grading.closest])
    return Grade(Verdict.BAD, Reason.DIFFERENT_VALUE, why, grading.closest)


def _too_large(grading: Grading) -> Grade | None:
    for index, matcher in grading.matchers.items():
        if matcher.is_open():
            why = explanations.of_too_large(matcher)
            return Grade(Verdict.NEEDS_REVIEW, Reason.TOO_LARGE, why, index)
    return None


def _different_result(grading: Grading) -> Grade:
    if grading.unsettled:
        index, why = next(iter(grading.unsettled.items()))
    else:
        index, why = grading.closest, explanations.of_miss(grading.matchers[grading.closest])
    return Grade(Verdict.NEEDS_REVIEW, Reason.DIFFERENT_RESULT, why, index)


RULES: tuple[Callable[[Grading], Grade | None], ...] = (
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
    return Grading(evidence).grade


def held_to_strict(graded: Grade, policy: Policy) -> Grade:
    """Under `strict`, a match with a doubt needs review, whoever raised the doubt."""
    if not (
        policy.strict and graded.doubts and graded.reason in (Reason.SAME_SQL, Reason.SAME_RESULT)
    ):
        return graded
    why = graded.doubts[0].detail
    return replace(graded, verdict=Verdict.NEEDS_REVIEW, reason=Reason.DOUBTED, explanation=why)


def _is_empty(table: Table) -> bool:
    return table.row_count == 0 and not table.is_cut
