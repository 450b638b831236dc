"""What is made of one answer, from first to last: grade, doubts, ruling, hint and repair."""

from dataclasses import replace
from typing import NamedTuple

from sqlassay_server.assessment.answer_fingerprints import fingerprints_of
from sqlassay_server.assessment.doubts import with_doubts
from sqlassay_server.assessment.examination import Compared, Examination
from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.hints.precedence import hint_for
from sqlassay_server.assessment.inspector import Inspector, inspector_of
from sqlassay_server.assessment.labelled_alike import labelled_alike
from sqlassay_server.assessment.manner import manner_of
from sqlassay_server.assessment.moving_data import compare_on_same_data
from sqlassay_server.assessment.repairs.repair import with_repair
from sqlassay_server.assessment.rulings.ruling import RULED, Hearing, expects_in_vain, ruling_on
from sqlassay_server.assessment.submission import Evaluation, Known, Submission
from sqlassay_server.model.grade import MISSES, REPAIRABLE, Grade, Reason
from sqlassay_server.model.packed import PackedComparison
from sqlassay_server.model.table import Table
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session

_HINTED = (*MISSES, Reason.NO_SQL, Reason.ERROR)


class Assessed(NamedTuple):
    submission: Submission
    found: Compared
    evaluation: Evaluation
    # It would be the same under another wording of the question.
    fits_any_question: bool


def assess(
    session: Session,
    target: Target,
    submission: Submission,
    known: Known | None = None,
    earlier: list[Assessed] | None = None,
) -> Evaluation:
    """`known` spares the expected queries that are in it, and gains those that were not.

    Phrasings and attempts often get one answer. It runs each time, since its rows may differ, but
    if they are those of an `earlier` one, so is all that is made of them.
    """
    known, earlier = {} if known is None else known, [] if earlier is None else earlier
    twins = [each for each in earlier if each.submission == submission]
    exam = Examination(session, target, submission, known, [each.found for each in twins])
    found = compare_on_same_data(exam)
    alike = (
        x for x in twins if x.submission.question == submission.question or x.fits_any_question
    )
    evaluation = next((each.evaluation for each in alike if each.found is found), None)
    if not evaluation:
        question = Question(submission.question)
        evaluation = _evaluation(exam, found, question)
        if found.grade.reason is not Reason.EXPECTED_MOVED:
            is_read = question.is_read or not submission.is_bare
            earlier.append(Assessed(submission, found, evaluation, not is_read))
    return evaluation


def _evaluation(exam: Examination, found: Compared, question: Question) -> Evaluation:
    inspector = inspector_of(exam.session, exam.target)
    graded, evidence = found.grade, found.evidence
    # These belong to the step that compared the results, whose deadline allows for their size.
    prints = fingerprints_of(exam.submission, inspector.probe, evidence)
    manner = manner_of(graded.reason, evidence.expected, evidence.generated)
    packed = tuple(map(PackedComparison.of, found.comparisons))

    whole = None
    # Checks read the answer's SQL, which rows alone do not have.
    graded, hearing = ruled_grade(exam, found, question, seeks_doubts=not exam.shown)
    graded = replace(graded, fingerprints=prints, manner=manner, lacked_a_table=found.lacks_a_table)
    if not exam.submission.is_bare:
        # Not at the top: its word lists would slow the start of every worker.
        from sqlassay_server.assessment.whole_answer import WholeAnswer

        whole = WholeAnswer(exam, found, inspector)
        graded = whole.with_ruling(graded)
    if hearing and graded.reason in _HINTED and not graded.cause:
        graded = _diagnosed(graded, hearing, exam, inspector)
    if whole:
        graded = whole.with_steps(whole.with_checked_reply(graded))
    return Evaluation(graded, packed, labelled_alike(exam, inspector, graded, evidence.generated))


def ruled_grade(
    exam: Examination, found: Compared, question: Question, *, seeks_doubts: bool
) -> tuple[Grade, Hearing | None]:
    """The grade with its doubts and its ruling, which is all that a query's verdict rests on."""
    if not (pair := found.pair(exam.queries, exam.sql)):
        return found.grade, None
    inspector, pair = inspector_of(exam.session, exam.target), replace(pair, question=question)
    if seeks_doubts:
        pair = replace(pair, grade=with_doubts(pair, exam.queries, found.evidence, inspector))
    hearing = Hearing(pair, inspector.probe)
    return _ruled(hearing, exam, found, inspector), hearing


def _ruled(hearing: Hearing, exam: Examination, found: Compared, inspector: Inspector) -> Grade:
    """The grade, with what its results prove of a miss."""
    pair, graded = hearing.pair, hearing.pair.grade
    if not (pair.policy.rulings and graded.reason in RULED):
        return graded
    others = (
        Hearing(replace(pair, expected_sql=exam.queries[index], expected=table), inspector.probe)
        for index, table in enumerate(found.evidence.expected)
        if index != graded.expected_index and isinstance(table, Table)
    )
    return replace(graded, ruling=inspector.attempt("ruling", ruling_on, [hearing, *others]))


def _diagnosed(graded: Grade, hearing: Hearing, exam: Examination, inspector: Inspector) -> Grade:
    """A miss's grade, with its hint and, if one was asked for, its repair."""
    pair, probe = hearing.pair, inspector.probe
    if hint := inspector.attempt("hint", hint_for, pair, probe, hearing):
        graded = replace(graded, hint=hint.text, cause=hint.cause.value, faults=hint.faults)
    graded = replace(graded, expected_finds_nothing=expects_in_vain(pair))
    is_repairable = graded.reason in REPAIRABLE and not graded.expected_finds_nothing
    if exam.submission.explain and is_repairable and exam.sql:
        repaired = inspector.attempt(
            "repair", with_repair, replace(pair, grade=graded), probe, hearing
        )
        graded = repaired or graded.with_failed_search("it overran its time, or crashed")
    return graded
