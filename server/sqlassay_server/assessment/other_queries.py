"""The queries that an agent ran beside the graded one, and what they mean for its verdict."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sqlassay_server.assessment.claims.checking import Source, rests_on
from sqlassay_server.assessment.doubts import with_doubts
from sqlassay_server.assessment.examination import Compared, Examination, Expected
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.assessment.inspector import Inspector
from sqlassay_server.assessment.rulings.ruling import RULED, Hearing
from sqlassay_server.matching.cell_wording import count, one_line
from sqlassay_server.model.grade import MATCHES, OTHER_QUERY, OWN_SESSION, Ruling, Step, Verdict
from sqlassay_server.model.table import Failure, Outcome, Table
from sqlassay_server.sql.text.purpose import Purpose, purpose_of

# Each may cost the user money.
MOST_RUN = 10
# An agent looks at whole tables, which need not be read to see that they are no match.
_ENOUGH_ROWS = 10_000
_ROLES = {Purpose.DATA: "data", Purpose.CONSTANT: "data", Purpose.SCHEMA: "schema"}


class Match(NamedTuple):
    sql: str
    table: Table
    # As the graded query, it would have been Good.
    is_sure: bool


class OtherQueries:
    """None of them runs until its result is needed."""

    def __init__(self, exam: Examination, found: Compared, inspector: Inspector) -> None:
        self._exam, self._found, self._inspector = exam, found, inspector
        self._queries = exam.submission.queries
        self._outcomes: dict[str, Outcome] = {}
        self.match: Match | None = None

    @cached_property
    def purposes(self) -> Sequence[Purpose]:
        def read() -> list[Purpose]:
            return [purpose_of(sql, self._inspector.schema) for sql in self._queries]

        found = self._inspector.attempt("purposes", read) if self._queries else None
        return found or [Purpose.UNKNOWN] * len(self._queries)

    @property
    def are_any(self) -> bool:
        return bool(self._worth_running)

    @property
    def setup(self) -> list[tuple[int, str]]:
        """The statements that a later query may need, each after its number."""
        steps = enumerate(zip(self._queries, self.purposes, strict=True), 1)
        made = ((number, sql) for number, (sql, purpose) in steps if purpose is Purpose.SETUP)
        return [each for each in made if each[1].upper().startswith(("CREATE", "SET", "DECLARE"))]

    def sources(self, but_for: str) -> list[Source]:
        """The results of all of the agent's queries but one."""
        _ = self._expected
        outcomes = {**self._outcomes, self._exam.sql: self._found.evidence.generated}
        tables = ((sql, each) for sql, each in outcomes.items() if sql != but_for)
        return [Source(table, sql) for sql, table in tables if isinstance(table, Table)]

    def ruling(self, asked: str) -> Ruling | None:
        """For a miss. Trying many variants earns nothing, so a match alone only opens a review."""
        if not self._worth_running:
            return self._on_setup()
        expected = self._expected
        matches = (
            self._inspector.attempt(f"match {place}", self._match_of, expected, sql, place)
            for place, sql in enumerate(self._worth_running)
        )
        self.match = match = next(filter(None, matches), None)
        if match is None:
            return self._on_setup()
        number = len(self._queries) - self._queries[::-1].index(match.sql)
        found = f"query {number} of {len(self._queries)} gives the expected result"
        if not match.is_sure:
            return Ruling(Verdict.NEEDS_REVIEW, OTHER_QUERY, f"{found}, though with a doubt")
        reply, source = self._exam.submission.reply, Source(match.table, match.sql)
        if not reply:
            but = "no reply says that it was meant"
        elif self._inspector.attempt("rests", rests_on, reply, source, self._rivals(match), asked):
            return Ruling(Verdict.GOOD, OTHER_QUERY, f"{found}, and the reply rests on it")
        else:
            but = "the reply does not plainly rest on it"
        return Ruling(Verdict.NEEDS_REVIEW, OTHER_QUERY, f"{found}, but {but}")

    def steps(self) -> tuple[Step, ...]:
        """What is known of each statement by now."""
        last = {sql: place for place, sql in enumerate(self._queries)}
        outcomes = {**self._outcomes, self._exam.sql: self._found.evidence.generated}
        roles = {last.get(self._exam.sql): "answer"}
        if self.match:
            roles[last[self.match.sql]] = "match"
        return tuple(
            Step(roles.get(place) or _ROLES.get(purpose, "other"), _told(outcomes.get(sql)))
            for place, (sql, purpose) in enumerate(zip(self._queries, self.purposes, strict=True))
        )

    @cached_property
    def _worth_running(self) -> Sequence[str]:
        """The latest first."""
        pairs = reversed(list(zip(self._queries, self.purposes, strict=True)))
        read = (sql for sql, purpose in pairs if _ROLES.get(purpose) == "data")
        return [sql for sql in dict.fromkeys(read) if sql != self._exam.sql][:MOST_RUN]

    @cached_property
    def _expected(self) -> Expected:
        """Runs the other queries and, for a miss, the expected ones again on the same data."""
        exam, earlier = self._exam, self._found.evidence.expected
        rows = [2 * each.row_count for each in earlier if isinstance(each, Table)]
        target = exam.limited_by(earlier)
        if exam.submission.policy.duplicates == "count":
            enough = min(max([_ENOUGH_ROWS, *rows]), target.limits.max_rows)
            target = replace(target, limits=replace(target.limits, max_rows=enough))

        def execute() -> Expected:
            is_match = self._found.grade.reason in MATCHES
            expected = earlier if is_match else exam.execute_expected()
            for place, sql in enumerate(self._worth_running):
                self._outcomes[sql] = exam.outcome_of(sql, f"other {place}", target)
            return expected

        return exam.session.on_one_snapshot(target, execute)[0] if self._worth_running else earlier

    def _match_of(self, expected: Expected, sql: str, place: int) -> Match | None:
        table, submission = self._outcomes[sql], self._exam.submission
        if not isinstance(table, Table):
            return None
        evidence = Evidence(expected, table, policy=submission.policy)
        pair = Compared(evidence, grade(evidence), ()).pair(self._exam.queries, sql)
        if pair is None:
            return None
        if pair.grade.reason in RULED:
            pair = replace(pair, question=Question(submission.question))
            ruling = Hearing(pair, self._inspector.probe).ruling()
            return Match(sql, table, True) if ruling and ruling.verdict is Verdict.GOOD else None
        if pair.grade.reason not in MATCHES:
            return None
        graded = pair.grade
        if submission.policy.strict:
            graded = with_doubts(pair, self._exam.queries, evidence, self._inspector, f"{place}")
        return Match(sql, table, graded.passes)

    def _rivals(self, match: Match) -> list[Source]:
        """Another way to the same rows is no rival."""
        others = self.sources(but_for=match.sql)
        return [
            each
            for place, each in enumerate(others)
            if not self._exam.match_of(match.table, each.table, f"rival {place}")
        ]

    def _on_setup(self) -> Ruling | None:
        """Only queries are run here, so one that needs the agent's own session proves nothing."""
        if not (isinstance(self._found.evidence.generated, Failure) and self.setup):
            return None
        detail = f"it may need what statement {self.setup[0][0]} set up, which is never run here"
        return Ruling(Verdict.NEEDS_REVIEW, OWN_SESSION, detail)


def _told(outcome: Outcome | None) -> str:
    if isinstance(outcome, Table):
        return "over " * outcome.is_cut + count(outcome.row_count, "row")
    return f"failed: {one_line(outcome.message)}" if outcome else ""
