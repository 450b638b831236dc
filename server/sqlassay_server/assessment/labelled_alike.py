"""Finds the labelled answers that give a miss's result, so that it can take their label."""

from sqlassay_server.assessment.doubts import with_doubts
from sqlassay_server.assessment.examination import Examination
from sqlassay_server.assessment.inspector import Inspector
from sqlassay_server.model.grade import Grade, Reason
from sqlassay_server.model.table import Outcome, Table

_MISSES_WITH_ROWS = (Reason.DIFFERENT_VALUE, Reason.DIFFERENT_RESULT, Reason.EXPECTED_MOVED)


def labelled_alike(
    exam: Examination, inspector: Inspector, graded: Grade, generated: Outcome | None
) -> tuple[str, ...]:
    """The fingerprints of those that give it right now. None for a miss with a label of its own."""
    labelled = exam.submission.labelled
    others = {fingerprint: sql for fingerprint, sql in labelled.items() if sql}
    # That two queries both find nothing shows no likeness.
    has_rows = graded.reason in _MISSES_WITH_ROWS and graded.manner and not graded.manner.is_empty
    if not (others and has_rows) or graded.fingerprints.sql in labelled:
        return ()
    if not isinstance(generated, Table) or generated.is_cut:
        return ()
    # A like result says nothing of an answer whose verdict rests on another query.
    prints = graded.fingerprints
    if prints.is_of_more(prints.sql) and not prints.but_for_reply:
        return ()
    target = exam.limited_by([generated])

    def execute_all() -> list[Outcome]:
        own = exam.shown or exam.outcome_of(exam.sql, "generated", target)
        return [own, *(exam.outcome_of(x, f"labelled {key}", target) for key, x in others.items())]

    (answer, *outcomes), _ = exam.session.on_one_snapshot(target, execute_all)

    def is_alike(fingerprint: str, outcome: Outcome) -> bool:
        name, queries = f"labelled {fingerprint}", [others[fingerprint]]
        found = exam.match_of(outcome, answer, name)
        if not found or found.grade.reason is not Reason.SAME_RESULT:
            return False
        pair = found.pair(queries, exam.sql) if exam.submission.policy.strict else None
        return not (pair and with_doubts(pair, queries, found.evidence, inspector, name).doubts)

    return tuple(key for key, each in zip(others, outcomes, strict=True) if is_alike(key, each))
