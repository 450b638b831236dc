"""Grades each wrong query as a run would grade an answer, within the case's budget."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from sqlassay_server.assessment.cut_ties import first_cut_tie
from sqlassay_server.assessment.examination import Compared, Examination, Expected
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.assessment.hints.tied_rows import tie_cut_differently
from sqlassay_server.assessment.inspector import inspector_of
from sqlassay_server.assessment.moving_data import stood_still
from sqlassay_server.assessment.pipeline import ruled_grade
from sqlassay_server.assessment.probe import Pair
from sqlassay_server.assessment.strength.mistakes import WrongQuery, in_turns, wrong_queries
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.assessment.wording import EXPECTED
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.grade import Grade, Reason
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.strength import WEAK, Strength
from sqlassay_server.model.table import Outcome, Table
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session

MOST_MISTAKES = 40
# No further mistake is begun beyond either. Probes are the queries about rulings and ties.
MOST_PROBES, MOST_SECONDS = 100, 60
# Each finding holds a whole query, and a case with all of them has to fit in one message.
_MOST_CHARACTERS = 500_000
_NO_EVIDENCE = (Reason.ERROR, Reason.SAME_SQL, Reason.TOO_LARGE, Reason.BOTH_EMPTY)
_EXACT = Policy(significant_digits=12, extra_columns="forbid", expects_empty=True)
_NOTHING_TO_TRY = "it has no plausible mistake that runs and could matter"
_SPENT = "its budget ran out"
_MOVING = "its result changes from one execution to the next"

# For each question, None if the mistake is caught, or else what is said of its result.
Outcomes = Mapping[str, str | None]


class _Tried(NamedTuple):
    query: WrongQuery
    outcomes: Outcomes


class StrengthTrial:
    """For the expected queries of one case, or of several that differ only in their questions."""

    def __init__(
        self,
        session: Session,
        target: Target,
        queries: tuple[str, ...],
        policy: Policy,
        questions: Sequence[str],
    ) -> None:
        self._session, self._target, self._questions = session, target, questions
        self._submission = Submission(queries, "", policy, as_of=target.as_of)
        self._inspector, self._exam = inspector_of(session, target), self._examination("")
        self._fatal_steps = session.fatal_steps
        self._note = ""

    def strengths(self) -> dict[str, Strength]:
        """By question."""
        expected = self._exam.execute_expected()
        wrong = self._wrong_queries(expected)
        tried = list(self._each(wrong, expected))
        if wrong and not stood_still(self._exam, expected, self._exam.execute_expected()):
            tried = list(self._each(wrong, None))
        return {question: self._strength(tried, question) for question in self._questions}

    def _strength(self, tried: list[_Tried], question: str) -> Strength:
        several, findings = len(self._submission.expected_sql) > 1, []
        for query, outcomes in sorted(tried, key=lambda x: (x.query.expected_index, x.query.kind)):
            if outcome := outcomes[question]:
                which = f"Query {query.expected_index + 1}: " * several
                findings.append(Finding(WEAK, f"{which}{query.said} {outcome}", query.sql))
        note = self._note or _NOTHING_TO_TRY * (not tried)
        return Strength(len(tried), tuple(findings), note)

    def _wrong_queries(self, expected: Expected) -> list[WrongQuery]:
        found: list[WrongQuery] = []
        probe, policy = self._inspector.probe, self._submission.policy
        for index, (sql, table) in enumerate(zip(self._exam.queries, expected, strict=True)):
            if why := self._why_unfit(index, sql, table):
                self._note = why
                continue
            subject = sql, index, policy, probe
            if (made := self._inspector.attempt(f"edit {index}", wrong_queries, *subject)) is None:
                self._note = "its SQL cannot be parsed"
            found += made or ()
        longest = max((len(each.sql) for each in found), default=1)
        most = min(MOST_MISTAKES, _MOST_CHARACTERS // longest)
        if len(found := in_turns(found)) > most:
            self._note = _SPENT
        return found[:most]

    def _why_unfit(self, index: int, sql: str, table: Outcome) -> str:
        """Why a right answer would not surely pass either, so that a miss would show nothing."""
        if not isinstance(table, Table):
            return "its SQL fails"
        if table.is_cut:
            return "its result is too large"
        if not (table.row_count or self._submission.policy.expects_empty):
            return "it returns no rows"
        return "a tie decides its result" if self._cuts_a_tie(f"tie {index}", sql, table) else ""

    def _cuts_a_tie(self, step: str, sql: str, table: Table) -> bool:
        subject = EXPECTED, sql, table, self._inspector.probe, ()
        return bool(table.row_count and self._inspector.attempt(step, first_cut_tie, *subject))

    def _each(self, wrong: list[WrongQuery], expected: Expected | None) -> Iterator[_Tried]:
        """Without `expected`, each runs between two executions of the expected queries."""
        end, last_probe = time.monotonic() + MOST_SECONDS, self._inspector.probes + MOST_PROBES
        for place, query in enumerate(wrong):
            if self._inspector.probes >= last_probe or time.monotonic() > end:
                self._note = _SPENT
                return
            with self._steps(f"{'mistake' if expected else 'again'} {place}/"):
                exam = self._examination(query.sql)
                if expected:
                    found: Compared | None = exam.compare(expected, exam.execute_answer(expected))
                else:
                    found = self._on_still_data(exam)
                if found and (outcomes := self._outcomes(query, exam, found)):
                    yield _Tried(query, outcomes)

    def _on_still_data(self, exam: Examination) -> Compared | None:
        (before, given, after), _ = self._session.on_one_snapshot(
            self._target,
            lambda: (x := exam.execute_expected(), exam.execute_answer(x), exam.execute_expected()),
        )
        if stood_still(exam, before, after):
            return exam.compare(before, given)
        self._note = _MOVING
        return None

    def _outcomes(self, query: WrongQuery, exam: Examination, found: Compared) -> Outcomes | None:
        """None where the query tells nothing of the case."""
        pair, given = found.pair(exam.queries, exam.sql), found.evidence.generated
        if found.grade.reason in _NO_EVIDENCE or not isinstance(given, Table):
            return None
        grades = self._grades(exam, found)
        attempt, probe = self._inspector.attempt, self._inspector.probe
        if not any(each.passes for each in grades.values()):
            is_luck = pair and attempt("tie", tie_cut_differently, pair, given, probe)
            return None if is_luck else dict.fromkeys(grades)
        if self._cuts_a_tie("tie", query.sql, given):
            return None
        # One that matches another acceptable query may be just that query in other words.
        is_trusted = query.is_hard_to_show and found.grade.expected_index == query.expected_index
        # Where it takes a ruling to pass, the results have been seen to differ.
        if found.grade.passes and not (is_trusted or self._can_differ(query)):
            return None
        return {
            question: _said_of(graded, query, pair) if graded.passes else None
            for question, graded in grades.items()
        }

    def _grades(self, exam: Examination, found: Compared) -> dict[str, Grade]:
        """Only a ruling reads the question, and few do."""
        grades: dict[str, Grade] = {}
        # Without it, no doubt changes a verdict.
        is_strict = exam.submission.policy.strict
        for asked in self._questions:
            question = Question(asked)
            grades[asked] = ruled_grade(exam, found, question, seeks_doubts=is_strict)[0]
            if not question.is_read:
                return dict.fromkeys(self._questions, grades[asked])
        return grades

    def _can_differ(self, query: WrongQuery) -> bool:
        """Unless made-up rows put it to the test, and none tells it from the expected queries."""
        subject = self._exam.queries, query.sql, self._submission.policy
        return self._inspector.attempt("differ", self._inspector.can_differ, *subject) is not False

    def _examination(self, sql: str) -> Examination:
        submission = replace(self._submission, generated_sql=sql)
        return Examination(self._session, self._target, submission, {})

    @contextmanager
    def _steps(self, scope: str) -> Iterator[None]:
        """So that a query which kills its worker costs only its own mistake."""
        self._session.begin(self._fatal_steps, scope)
        yield
        self._session.begin(self._fatal_steps)


def _said_of(graded: Grade, query: WrongQuery, pair: Pair | None) -> str:
    if graded.ruling:
        return f"the result differs, and the ruling `{graded.ruling.rule}` lets it pass"
    if (index := graded.expected_index) is not None and index != query.expected_index:
        return f"the result is that of query {index + 1} on this data"
    if pair and not grade(Evidence((pair.expected,), pair.generated, policy=_EXACT)).passes:
        return "the result differs by no more than the grading allows"
    return "the result is the same on this data"
