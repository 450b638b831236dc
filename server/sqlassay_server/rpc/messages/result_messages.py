"""Results and their labels."""

from sqlassay.names import result_name
from sqlassay.v1 import results_pb2 as pb
from sqlassay_server.model.answer import Answer
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.gate import Baseline, CaseOutcome
from sqlassay_server.model.grade import Label, Verdict
from sqlassay_server.model.run import Result
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.runs.breakdown import counted_cause
from sqlassay_server.runs.comparing import attempt_outcome, change_between, fell_to
from sqlassay_server.runs.scores import execution_score, judge_score

_UNANSWERED = Answer(tries=0)


def result_message(
    result: Result, *, has_judge: bool, baseline: Baseline | None = None
) -> pb.Result:
    case, grade, standing = result.case, result.grade, result.standing
    answer, offered = result.answer or _UNANSWERED, None if result.label else result.suggested_label
    verdict, has_ended = standing.verdict, offered and offered.ended_because
    return message_of(
        pb.Result,
        *(result, grade, answer, case),
        name=result_name(result.run_id, case.id, result.attempt) if result.run_id else "",
        case_id=case.id,
        case_hash=case_hash(case),
        generated_sql=answer.sql,
        reply=answer.prose,
        answer_seconds=answer.seconds,
        verdict=verdict,
        grade=standing.grade,
        counter_example_search=grade and grade.search,
        expected_fingerprint=grade and grade.fingerprints.expected,
        sql_fingerprint=grade and grade.fingerprints.sql,
        judge_error=result.judging and result.judging.error,
        label=result.label and label_message(result.label),
        suggested_label=label_message(offered) if offered and not has_ended else None,
        ended_label=label_message(offered) if offered and has_ended else None,
        execution_score=execution_score(standing),
        judge_score=judge_score(standing, has_judge=has_judge),
        cause_ids=list(result.faults),
        case_to_fix=standing.case_to_fix,
        counted_cause=counted_cause(result, verdict),
        baseline=baseline and _against(baseline.outcomes.get(case.id), attempt_outcome(result)),
    )


def label_message(label: Label) -> pb.Label:
    return message_of(pb.Label, label, create_time=label.at)


def change_fields(base: CaseOutcome | None, new: CaseOutcome | None) -> dict[str, object]:
    """What a result and a comparison of runs both say of a case's change."""
    fall = fell_to(base, new)
    undecided, worse = fall is Verdict.NEEDS_REVIEW, fall is Verdict.BAD
    return {"change": change_between(base, new), "undecided": undecided, "worse": worse}


def _against(base: CaseOutcome | None, new: CaseOutcome) -> pb.AgainstBaseline:
    return message_of(pb.AgainstBaseline, base, **change_fields(base, new))
