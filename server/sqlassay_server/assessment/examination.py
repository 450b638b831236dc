"""The steps that give one answer a grade: running its queries, and comparing their results."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sqlassay_server.assessment.grade_rules import Evidence, Grading, grade
from sqlassay_server.assessment.probe import Pair
from sqlassay_server.assessment.shown_rows import table_of
from sqlassay_server.assessment.submission import COMPARING, Executed, Known, Submission
from sqlassay_server.assessment.warehouse_grade import settle_in_warehouse
from sqlassay_server.matching.rows import have_identical_rows
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.grade import Grade, Reason
from sqlassay_server.model.table import MEMORY_ROWS, Failure, Outcome, Table, lacks_a_table
from sqlassay_server.sql import differ_in_telling_case, same_sql
from sqlassay_server.warehouses.spilling.shelf import NoRoom
from sqlassay_server.workers.protocol import FatalStep, Target
from sqlassay_server.workers.session import Session

_COMPARE_SECONDS = 120
_LEAST_ROWS_A_SECOND = 100_000
_SAMPLE_ROWS = 1000
_AGREEING = (Reason.SAME_RESULT, Reason.BOTH_EMPTY)

Expected = tuple[Outcome, ...]


class Compared(NamedTuple):
    evidence: Evidence
    grade: Grade
    comparisons: Sequence[Comparison]
    is_from_warehouse: bool = False

    @property
    def outcomes(self) -> tuple[Outcome | None, ...]:
        """Those of the expected queries, then the answer's."""
        return (*self.evidence.expected, self.evidence.generated)

    @property
    def lacks_a_table(self) -> bool:
        failures = (each for each in self.outcomes if isinstance(each, Failure))
        return any(lacks_a_table(failure.message) for failure in failures)

    def is_of(self, expected: Expected, generated: Outcome | None) -> bool:
        return all(map(are_identical, self.outcomes, (*expected, generated)))

    def pair(self, queries: Sequence[str], sql: str) -> Pair | None:
        """What checks and hints look at. None where there are no expected rows for them to read."""
        index, evidence = self.grade.expected_index, self.evidence
        if index is None or self.is_from_warehouse:
            return None
        if not isinstance(expected := evidence.expected[index], Table):
            return None
        return Pair(queries[index], sql, expected, evidence.generated, evidence.policy, self.grade)


class Examination:
    """`known` holds expected results from earlier answers, and gains those that are executed.

    `compared` holds comparisons that were made for this very submission.
    """

    def __init__(
        self,
        session: Session,
        target: Target,
        submission: Submission,
        known: Known,
        compared: Sequence[Compared] = (),
    ) -> None:
        if target.as_of != submission.as_of:
            target = replace(target, as_of=submission.as_of)
        self.session, self.target, self.submission = session, target, submission
        self.queries, self.sql = submission.expected_sql, submission.generated_sql.strip()
        self._known, self._made = known, compared

    @cached_property
    def shown(self) -> Table | None:
        """The rows that the agent gave in place of SQL."""
        if self.sql or not (table := self.submission.table):
            return None
        return table_of(table, self.session.warehouse(self.target).time_zone)

    def earlier_expected(self) -> Expected | None:
        found = [self._known.get(sql) for sql in self.queries]
        usable = [each.outcome for each in found if each and each.as_of == self.target.as_of]
        return tuple(usable) if usable and len(usable) == len(found) else None

    def execute_expected(self) -> Expected:
        for index, sql in enumerate(self.queries):
            why = self.submission.refused.get(sql)
            outcome = (
                Failure(why) if why else self.outcome_of(sql, f"expected {index}", self.target)
            )
            self._known[sql] = Executed(outcome, time.time(), self.target.as_of)
        return tuple(self._known[sql].outcome for sql in self.queries)

    def execute_answer(self, expected: Expected) -> Outcome | None:
        if shown := self.shown:
            return shown
        own = dict(zip(self.queries, expected, strict=True)).get(self.sql)
        if isinstance(own, Table) or not self.sql:
            return own
        return self.outcome_of(self.sql, "generated", self.limited_by(expected))

    def execute_together(self) -> tuple[Expected, Outcome | None, bool]:
        """Both sides, and whether they surely saw the same data."""

        def both() -> tuple[Expected, Outcome | None]:
            expected = self.execute_expected()
            return expected, self.execute_answer(expected)

        outcomes, has_held = self.session.on_one_snapshot(self.target, both)
        # Rows that the agent read itself were on no snapshot of ours.
        return *outcomes, has_held and not self.shown

    def outcome_of(self, sql: str, name: str, target: Target) -> Outcome:
        try:
            return self.session.execute(target, sql, name)
        except InvalidSql as error:
            return Failure(str(error))

    def limited_by(self, expected: Sequence[Outcome]) -> Target:
        """An answer with far more rows than expected is a miss, so a flood need not go to disk."""
        tables = [outcome for outcome in expected if isinstance(outcome, Table)]
        if tables and self.submission.policy.duplicates == "ignore":
            return self.target
        enough = max([MEMORY_ROWS, *(2 * table.row_count for table in tables)])
        if self.target.limits.max_rows <= enough:
            return self.target
        return replace(self.target, limits=replace(self.target.limits, max_rows=enough))

    def compare(self, expected: Expected, generated: Outcome | None) -> Compared:
        if made := next((each for each in self._made if each.is_of(expected, generated)), None):
            return made
        try:
            return self._compared(COMPARING, expected, generated)
        except (FatalStep, NoRoom) as error:
            # Cut results never pass as equal, so the rules still give a true grade.
            because = error.cause if isinstance(error, NoRoom) else f"comparing all rows {error}"
        expected = tuple(_cut(outcome, because) for outcome in expected)
        return self._compared(
            f"{COMPARING} samples", expected, generated and _cut(generated, because)
        )

    def match_of(self, one: Outcome, other: Outcome, step: str) -> Compared | None:
        """None unless two results are tables that match beyond doubt, with no column to spare."""
        if not (isinstance(one, Table) and isinstance(other, Table)):
            return None
        policy = replace(self.submission.policy, extra_columns="forbid", expects_empty=False)
        try:
            self.session.step(f"{COMPARING} {step}", _seconds_for((one, other)))
            graded = grade(evidence := Evidence((one,), other, policy=policy))
        except (FatalStep, NoRoom):
            return None
        is_match = graded.reason in _AGREEING and not graded.doubts
        return Compared(evidence, graded, ()) if is_match else None

    def _compared(self, step: str, expected: Expected, generated: Outcome | None) -> Compared:
        session, submission = self.session, self.submission
        seconds = _seconds_for((*expected, generated))
        session.step(step, seconds)
        evidence = Evidence(expected, generated, submission.agent_failure, (), submission.policy)
        evidence = self._with_same_sql(evidence)
        grading = Grading(evidence)
        if grading.grade.reason is Reason.TOO_LARGE:
            if found := settle_in_warehouse(session, self.target, self.queries, self.sql, evidence):
                return Compared(evidence, *found, is_from_warehouse=True)
            session.step(step, seconds)
        return Compared(evidence, grading.grade, list(grading.comparisons()))

    def _with_same_sql(self, evidence: Evidence) -> Evidence:
        dialect = self.target.dialect

        def is_same(query: str, expected: Outcome) -> bool:
            return same_sql(query, self.sql, dialect) and (
                not differ_in_telling_case(query, self.sql, dialect)
                or grade(replace(evidence, expected=(expected,))).reason in _AGREEING
            )

        if not isinstance(evidence.generated, Table):
            return evidence
        pairs = enumerate(zip(self.queries, evidence.expected, strict=True))
        same = tuple(index for index, pair in pairs if is_same(*pair))
        return replace(evidence, same_sql_as=same) if same else evidence


def _seconds_for(outcomes: Sequence[Outcome | None]) -> float:
    rows = sum(each.row_count for each in outcomes if isinstance(each, Table))
    return _COMPARE_SECONDS + rows / _LEAST_ROWS_A_SECOND


def _cut(outcome: Outcome, because: str) -> Outcome:
    if isinstance(outcome, Failure) or not (outcome.whole or outcome.row_count > _SAMPLE_ROWS):
        return outcome
    data = outcome.data.slice(0, min(_SAMPLE_ROWS, outcome.row_count - 1))
    return replace(outcome, data=data, truncated=True, cut_because=because, spill=None)


def are_identical(one: Outcome | None, other: Outcome | None) -> bool:
    if isinstance(one, Table) and isinstance(other, Table):
        return one.columns == other.columns and have_identical_rows(one, other)
    return one == other
