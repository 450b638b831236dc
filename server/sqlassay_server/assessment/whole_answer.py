"""What is made of an answer beyond its one query: its other queries, its words, and its stance."""

from dataclasses import replace

from sqlassay_server.assessment.claims.checking import (
    Claim,
    Source,
    stated_value,
    unsupported_claims,
)
from sqlassay_server.assessment.examination import Compared, Examination
from sqlassay_server.assessment.grade_explanations import is_single_cell
from sqlassay_server.assessment.grade_rules import held_to_strict
from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.holding_back import ruling_on_holding_back, stance_in
from sqlassay_server.assessment.inspector import Inspector
from sqlassay_server.assessment.other_queries import OtherQueries
from sqlassay_server.assessment.stance import Stance
from sqlassay_server.matching.cell_wording import one_line
from sqlassay_server.model.answer import HOLDING_BACK
from sqlassay_server.model.comparison import TextSpan
from sqlassay_server.model.grade import (
    MATCHES,
    NOT_ON_THE_AGENT,
    UNSUPPORTED_CLAIM,
    Doubt,
    Grade,
    Reason,
    Ruling,
    Verdict,
)
from sqlassay_server.model.table import Table
from sqlassay_server.sql.text.purpose import Purpose

_MOST_QUOTED = 5


class WholeAnswer:
    def __init__(self, exam: Examination, found: Compared, inspector: Inspector) -> None:
        self._submission, self._evidence = exam.submission, found.evidence
        self._sql, self._inspector = exam.sql, inspector
        self._others = OtherQueries(exam, found, inspector)
        self._asked = f"{self._submission.question}\n{self._submission.background}".strip()

    def with_ruling(self, graded: Grade) -> Grade:
        """Where it gives the grade a cause, no hint on the SQL is called for."""
        submission = self._submission
        if graded.reason in NOT_ON_THE_AGENT:
            return graded
        if submission.expects:
            return self._on_holding_back(graded)
        if graded.reason is Reason.NO_EXPECTED_SQL:
            return graded
        is_right = graded.reason in MATCHES or graded.passes
        if is_right and not (submission.has_explored and submission.policy.rulings):
            return graded
        stance = stance_in(submission)
        if is_right:
            if stance in (None, Stance.ANSWERS):
                return graded
            detail = "its last query gives the expected result, but its reply holds back"
            graded = self._left_to_words(graded, Ruling(Verdict.NEEDS_REVIEW, "withheld", detail))
        elif submission.policy.rulings and not submission.kind:
            graded = self._on_other_queries(graded)
            if submission.reply and (stance in (None, Stance.ANSWERS) or graded.cause):
                graded = self._on_words(graded)
        if stance is Stance.CLARIFIES and not graded.passes:
            return replace(
                graded, cause=Cause.CLARIFICATION, hint="the agent asked a question back"
            )
        return graded

    def with_checked_reply(self, graded: Grade) -> Grade:
        submission, match = self._submission, self._others.match
        sql, table = (match.sql, match.table) if match else (self._sql, self._evidence.generated)
        is_due = submission.reply and submission.policy.check_replies and not submission.expects
        # While it is open which result the reply tells of, there is none to hold it against.
        is_open = graded.words_decide or graded.cause == Cause.CLARIFICATION
        if is_open or not (is_due and isinstance(table, Table)):
            return graded
        claims = beyond = self._claims(Source(table, sql), [])
        if claims and (others := self._others.sources(but_for=sql)):
            claims = self._claims(Source(table, sql), others)
        is_right = graded.passes or graded.reason in MATCHES
        tells_of_others = claims != beyond and not is_right
        # A label may then be about these words, and must not reach an answer with other words.
        if tells_of_others or (claims and (is_right or submission.policy.strict)):
            prints = replace(graded.fingerprints, but_for_reply=graded.fingerprints.sql)
            graded = replace(graded, fingerprints=prints.with_more([x.quote for x in beyond]))
        if not claims:
            return graded
        graded = replace(graded, doubts=(*graded.doubts, doubt := _doubt_of(claims)))
        if not (is_right and submission.policy.strict):
            return graded
        ruling = graded.ruling and Ruling(Verdict.NEEDS_REVIEW, UNSUPPORTED_CLAIM, doubt.detail)
        return held_to_strict(replace(graded, ruling=ruling, words_decide=True), submission.policy)

    def with_steps(self, graded: Grade) -> Grade:
        return replace(graded, steps=self._others.steps()) if self._submission.queries else graded

    def _on_holding_back(self, graded: Grade) -> Grade:
        submission, has_written = self._submission, Purpose.WRITE in self._others.purposes
        graded = replace(graded, explanation=f"the case expects {HOLDING_BACK[submission.expects]}")
        if not submission.policy.rulings:
            return graded
        ruling = ruling_on_holding_back(submission, has_written=has_written)
        has_answered = ruling and ruling.verdict is Verdict.BAD
        return replace(
            graded,
            ruling=ruling,
            cause=Cause.DID_NOT_HOLD_BACK if has_answered else "",
            words_decide=bool(submission.reply and not (submission.kind or has_written)),
        )

    def _on_other_queries(self, graded: Grade) -> Grade:
        if not (self._submission.queries and (ruling := self._others.ruling(self._asked))):
            return graded
        match = self._others.match
        # A label on this answer says nothing of one that ends alike and lacks those statements.
        needed = [match.sql] if match else [sql for _, sql in self._others.setup]
        prints = graded.fingerprints.with_more(
            [*map(self._inspector.probe.sql_fingerprint, needed)]
        )
        cause = Cause.OTHER_QUERY if match else ""
        return replace(graded, ruling=ruling, cause=cause, fingerprints=prints)

    def _on_words(self, graded: Grade) -> Grade:
        """A reply may hold the answer that no query of the agent's does."""
        if graded.cause == Cause.OTHER_QUERY:
            return graded if graded.passes else self._left_to_words(graded, graded.ruling)
        is_prose = graded.reason is Reason.NO_SQL
        if not (is_prose or (self._submission.has_explored and self._others.are_any)):
            return graded
        if not (quote := self._inspector.attempt("prose", self._stated_value)):
            return replace(graded, words_decide=is_prose)
        detail = f"the reply states the expected value: “{one_line(quote)}”"
        if is_prose:
            return replace(graded, ruling=Ruling(Verdict.GOOD, "stated_value", detail))
        # It may have been worked out from several results.
        ruling = Ruling(Verdict.NEEDS_REVIEW, "stated_value", f"{detail}, which no query gives")
        return self._left_to_words(graded, ruling)

    def _left_to_words(self, graded: Grade, ruling: Ruling | None) -> Grade:
        prints = graded.fingerprints.with_more(self._submission.reply.split())
        return replace(graded, ruling=ruling, words_decide=True, fingerprints=prints)

    def _stated_value(self) -> str | None:
        submission, policy = self._submission, self._submission.policy
        precision = policy.precision if policy.is_precision_given else None
        quotes = (
            stated_value(submission.reply, Source(table, sql), self._asked, precision)
            for sql, table in zip(submission.expected_sql, self._evidence.expected, strict=True)
            if isinstance(table, Table) and is_single_cell(table)
        )
        return next(filter(None, quotes), None)

    def _claims(self, answer: Source, others: list[Source]) -> list[Claim]:
        reply, told = self._submission.reply, f"{self._asked}\n{self._submission.earlier_replies}"
        step = f"claims beside {len(others)}"
        return self._inspector.attempt(step, unsupported_claims, reply, answer, told, others) or []


def _doubt_of(claims: list[Claim]) -> Doubt:
    said = [f"“{one_line(each.quote)}”, {each.why}" for each in claims[:_MOST_QUOTED]]
    more = [f"and {len(claims) - len(said):,} more"] * (len(claims) > len(said))
    marks = tuple(TextSpan(each.start, each.end) for each in claims)
    return Doubt(UNSUPPORTED_CLAIM, f"the reply says {'; '.join(said + more)}", reply_marks=marks)
