"""The job that runs a case's queries and an answer, and grades them.

It imports its parts late, since the backend loads this module and has no use for Polars.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from sqlassay_server.model.grade import Grade, Reason
from sqlassay_server.model.packed import PackedComparison
from sqlassay_server.model.table import Outcome, Table
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session
from sqlassay_server.workers.submission import Evaluation, Known, Submission

if TYPE_CHECKING:
    from sqlassay_server.workers.examination import Examination
    from sqlassay_server.workers.insight import Inspector

_MISSES_WITH_ROWS = (Reason.DIFFERENT_VALUE, Reason.DIFFERENT_RESULT, Reason.EXPECTED_MOVED)


def evaluate(
    session: Session, target: Target, submission: Submission, known: Known | None = None
) -> Evaluation:
    """`known` spares the expected queries that are in it, and gains those that were not."""
    from sqlassay_server.assessment.manner import manner_of
    from sqlassay_server.workers.examination import Examination
    from sqlassay_server.workers.insight import fingerprints_of, inspector_of
    from sqlassay_server.workers.moving_data import compare_on_same_data

    if target.as_of != submission.as_of:
        target = replace(target, as_of=submission.as_of)
    exam = Examination(session, target, submission, {} if known is None else known)
    found = compare_on_same_data(exam)
    inspector = inspector_of(session, target)
    prints = fingerprints_of(exam.sql, submission.reply, inspector.probe, found.evidence)
    packed = tuple(map(PackedComparison.of, found.comparisons))
    graded, expected, generated = found.grade, found.evidence.expected, found.evidence.generated
    manner = manner_of(graded.reason, expected, generated)
    if not found.is_from_warehouse:
        graded = inspector.explain(graded, exam.queries, exam.sql, found.evidence)
    graded = replace(graded, fingerprints=prints, manner=manner, lacked_a_table=found.lacks_a_table)
    return Evaluation(graded, packed, _alike(exam, inspector, graded, generated))


def _alike(
    exam: "Examination", inspector: "Inspector", graded: Grade, generated: Outcome | None
) -> tuple[str, ...]:
    """The labelled answers whose result is, right now, that of a miss with no label of its own."""
    labelled = exam.submission.labelled
    others = {fingerprint: sql for fingerprint, sql in labelled.items() if sql}
    # That two queries both find nothing shows no likeness.
    has_rows = graded.reason in _MISSES_WITH_ROWS and graded.manner and not graded.manner.is_empty
    if not (others and has_rows) or graded.fingerprints.sql in labelled:
        return ()
    if not isinstance(generated, Table) or generated.is_cut:
        return ()
    target = exam.limited_by([generated])

    def execute_all() -> list[Outcome]:
        named = {"generated": exam.sql} | {f"labelled {key}": sql for key, sql in others.items()}
        return [exam.outcome_of(sql, name, target) for name, sql in named.items()]

    (answer, *outcomes), _ = exam.session.on_one_snapshot(target, execute_all)

    def is_alike(fingerprint: str, outcome: Outcome) -> bool:
        found = exam.match_of(outcome, answer, f"labelled {fingerprint}")
        if not found or found.grade.reason is not Reason.SAME_RESULT:
            return False
        if not exam.submission.policy.strict:
            return True
        doubted = inspector.explain(found.grade, [others[fingerprint]], exam.sql, found.evidence)
        return not doubted.doubts

    return tuple(key for key, each in zip(others, outcomes, strict=True) if is_alike(key, each))
