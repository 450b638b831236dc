"""Results, with their doubts, judgements and labels."""

from sqlassay.names import result_name
from sqlassay.v1 import results_pb2
from sqlassay_server.model.answer import Answer
from sqlassay_server.model.counter_example import Rows
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.gate import Baseline, Change
from sqlassay_server.model.grade import Doubt, Judgement, Label, Verdict
from sqlassay_server.model.run import Result
from sqlassay_server.rpc.messages.common import (
    reason_message,
    timestamp,
    usage_message,
    verdict_message,
)
from sqlassay_server.runs.breakdown import counted_cause
from sqlassay_server.runs.comparing import attempt_outcome, change_between, fell_to
from sqlassay_server.runs.scores import execution_score, judge_score


def result_message(
    result: Result, *, has_judge: bool, baseline: Baseline | None = None
) -> results_pb2.Result:
    case, grade, standing = result.case, result.grade, result.standing
    answer, suggestion = result.answer or Answer(tries=0), result.suggested_label
    message = results_pb2.Result(
        name=result_name(result.run_id, case.id, result.attempt) if result.run_id else "",
        case_id=case.id,
        attempt=result.attempt,
        position=result.position,
        question=case.question,
        expected_sql=case.expected_sql,
        database=case.database,
        tags=case.tags,
        group=case.group,
        generated_sql=answer.sql,
        verdict=verdict_message(standing.verdict),
        grade=verdict_message(standing.grade),
        reason=reason_message(standing.reason),
        judgement=_judgement(result.judgement) if result.judgement else None,
        judge_error=result.judging.error if result.judging else "",
        label=label_message(result.label) if result.label else None,
        execution_score=execution_score(standing),
        judge_score=judge_score(standing, has_judge=has_judge),
        answer_seconds=answer.seconds,
        tries=answer.tries,
        usage=usage_message(answer.usage),
        baseline=_against(baseline, result) if baseline else None,
        confirmation=result.confirmation,
        must_pass=case.must_pass,
        as_of=case.as_of,
        case_hash=case_hash(case),
        counted_cause=counted_cause(result),
    )
    if suggestion and not result.label:
        shown = message.ended_label if suggestion.ended_because else message.suggested_label
        shown.CopyFrom(label_message(suggestion))
    if grade:
        graded = results_pb2.Result(
            explanation=grade.explanation,
            expected_index=grade.expected_index,
            pairing=grade.pairing,
            allowances=[allowance.value for allowance in grade.allowances],
            doubts=map(_doubt, grade.doubts),
            hint=grade.hint,
            cause=grade.cause,
            counter_example_search=grade.search,
            expected_fingerprint=grade.fingerprints.expected,
            sql_fingerprint=grade.fingerprints.sql,
        )
        message.MergeFrom(graded)
    return message


def label_message(label: Label) -> results_pb2.Label:
    return results_pb2.Label(
        verdict=verdict_message(label.verdict),
        by=label.by,
        create_time=timestamp(label.at),
        note=label.note,
        carried_from=label.carried_from,
        matched_sql=label.matched_sql,
        ended_because=label.ended_because,
    )


def change_message(change: Change) -> results_pb2.Change.ValueType:
    return results_pb2.Change.Value(f"CHANGE_{change.name}")


def _against(baseline: Baseline, result: Result) -> results_pb2.AgainstBaseline:
    base, now = baseline.outcomes.get(result.case.id), attempt_outcome(result)
    return results_pb2.AgainstBaseline(
        change=change_message(change_between(base, now)),
        undecided=fell_to(base, now) is Verdict.NEEDS_REVIEW,
        worse=fell_to(base, now) is Verdict.BAD,
        verdict=verdict_message(base.verdict if base else None),
        generated_sql=base.generated_sql if base else "",
    )


def _doubt(doubt: Doubt) -> results_pb2.Doubt:
    message = results_pb2.Doubt(kind=doubt.kind, detail=doubt.detail)
    if example := doubt.counter_example:
        message.counter_example.tables.extend(map(_literals, example.tables))
        message.counter_example.expected.CopyFrom(_literals(example.expected))
        message.counter_example.generated.CopyFrom(_literals(example.generated))
    return message


def _literals(table: Rows) -> results_pb2.LiteralTable:
    rows = (results_pb2.LiteralRow(cells=cells) for cells in table.rows)
    return results_pb2.LiteralTable(name=table.name, columns=table.columns, rows=rows)


def _judgement(judgement: Judgement) -> results_pb2.Judgement:
    return results_pb2.Judgement(
        verdict=verdict_message(judgement.verdict),
        reasoning=judgement.reasoning,
        cause=judgement.cause,
        model=judgement.model,
        usage=usage_message(judgement.usage),
    )
