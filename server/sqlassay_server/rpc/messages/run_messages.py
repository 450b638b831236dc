"""Runs, with their events, breakdowns and comparisons."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from itertools import starmap

from sqlassay.names import product_name, result_name, run_name
from sqlassay.v1 import results_pb2, runs_pb2
from sqlassay_server.model.gate import CaseOutcome, Change, GateOutcome
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.run import Activity, Event, Result, Run, RunStatus
from sqlassay_server.rpc import paging
from sqlassay_server.rpc.messages.common import timestamp, verdict_message
from sqlassay_server.rpc.messages.result_messages import change_message
from sqlassay_server.runs.breakdown import Breakdown
from sqlassay_server.runs.comparing import Outcomes, compare_runs, fell_to
from sqlassay_server.runs.views import RunView

_SHORT_QUESTION = 200


def run_message(view: RunView) -> runs_pb2.Run:
    run, facts = view.run, view.run.facts
    return runs_pb2.Run(
        name=run_name(run.id),
        run_id=run.id,
        number=run.number,
        product=product_name(run.product),
        status=_status(run.status),
        status_detail=run.status_detail,
        agent=facts.agent,
        agent_kind=facts.agent_kind,
        model=facts.model,
        judge_model=facts.judge_model or "",
        create_time=timestamp(run.created_at),
        status_time=timestamp(run.status_at),
        running_seconds=run.running_seconds,
        created_by=facts.created_by,
        data_product_hash=facts.hashes.data_product,
        eval_set_hash=facts.hashes.eval_set,
        agent_config_hash=facts.hashes.agent_config,
        grading_hash=facts.hashes.grading,
        scores=runs_pb2.Scores(**asdict(view.scores)),
        concurrency=facts.concurrency,
        partial=facts.partial,
        warnings=facts.warnings,
        last_sequence=run.last_sequence,
        regraded_from=facts.regraded_from,
        note=facts.note,
        git_commit=facts.git_commit,
        repeat=facts.repeat,
        pinned=view.pinned,
        baseline=view.baseline_name,
        gate=_gate(view.gate) if view.gate else None,
        databases=facts.databases,
        time_zones=facts.time_zones,
        as_of=facts.as_of,
    )


def event_message(
    event: Event, present: Callable[[Result], results_pb2.Result]
) -> runs_pb2.RunEvent:
    message = runs_pb2.RunEvent(sequence=event.sequence, create_time=timestamp(event.at))
    if event.status:
        message.status = _status(event.status)
    elif event.result:
        getattr(message, event.kind).CopyFrom(present(event.result))
    return message


def activity_message(activity: Activity) -> runs_pb2.Activity:
    return runs_pb2.Activity(
        case_id=activity.case.id,
        question=activity.case.question[:_SHORT_QUESTION],
        stage=activity.stage,
        start_time=timestamp(activity.since),
        detail=activity.detail,
    )


def breakdown_message(breakdown: Breakdown) -> runs_pb2.RunBreakdown:
    def counts(counter: Counter[str]) -> list[runs_pb2.Count]:
        return [runs_pb2.Count(name=name, count=count) for name, count in counter.most_common()]

    return runs_pb2.RunBreakdown(
        tags=[
            runs_pb2.TagScores(tag=tag, scores=runs_pb2.Scores(**asdict(scores)))
            for tag, scores in breakdown.tags.items()
        ],
        reasons=counts(breakdown.reasons),
        causes=counts(breakdown.causes),
        deciders=counts(breakdown.deciders),
        groups=[
            runs_pb2.PhrasingGroup(
                group=each.name, case_count=each.case_count, failing=each.failing
            )
            for each in breakdown.groups
        ],
        flaky=breakdown.flaky,
    )


def comparison_message(
    base: RunView,
    before: Outcomes,
    new: RunView,
    after: Outcomes,
    request: runs_pb2.CompareRunsRequest,
) -> runs_pb2.RunComparison:
    comparison = compare_runs(base.run, before, new.run, after)

    def name(run: Run, case_id: str, outcome: CaseOutcome | None) -> str:
        return result_name(run.id, case_id, outcome.attempt) if outcome else ""

    def case_change(case_id: str, change: Change) -> runs_pb2.CaseChange:
        then, now = before.get(case_id), after.get(case_id)
        return runs_pb2.CaseChange(
            case_id=case_id,
            question=(now or before[case_id]).question[:_SHORT_QUESTION],
            change=change_message(change),
            base_verdict=verdict_message(then.verdict if then else None),
            new_verdict=verdict_message(now.verdict if now else None),
            base_result=name(base.run, case_id, then),
            new_result=name(new.run, case_id, now),
            undecided=fell_to(then, now) is Verdict.NEEDS_REVIEW,
            worse=fell_to(then, now) is Verdict.BAD,
        )

    def is_not_worse(case_id: str) -> bool:
        return fell_to(before.get(case_id), after.get(case_id)) is not Verdict.BAD

    changed = [
        (case_id, change)
        for change, case_ids in comparison.cases.items()
        if change is not Change.UNCHANGED and not request.unchanged_page_token
        for case_id in sorted(case_ids, key=is_not_worse)
    ]
    unchanged = sorted(
        comparison.cases[Change.UNCHANGED], key=lambda each: after[each].verdict is Verdict.GOOD
    )
    sent = paging.number_in(request.page_token)
    start = paging.number_in(request.unchanged_page_token)
    size = paging.page_size(request.unchanged_page_size, 0)
    due = changed[sent:]
    wanted = [*due, *((case_id, Change.UNCHANGED) for case_id in unchanged[start : start + size])]
    page = paging.fitting(starmap(case_change, wanted))
    changes, unchanged_page = page[: len(due)], page[len(due) :]
    more_changes, end = len(changes) < len(due), start + len(unchanged_page)
    more_unchanged = size and not more_changes and end < len(unchanged)
    return runs_pb2.RunComparison(
        base=run_message(base),
        new=run_message(new),
        comparable=comparison.comparable,
        differences=comparison.differences,
        notes=comparison.notes,
        changes=changes,
        next_page_token=str(sent + len(changes)) if more_changes else "",
        unchanged=len(unchanged),
        unchanged_cases=unchanged_page,
        next_unchanged_page_token=str(end) if more_unchanged else "",
        p_value=comparison.p_value,
    )


def _gate(gate: GateOutcome) -> runs_pb2.GateOutcome:
    return runs_pb2.GateOutcome(
        status=runs_pb2.GateStatus.Value(f"GATE_STATUS_{gate.status}"),
        reasons=gate.reasons,
        regressed=gate.regressed,
        flaky=gate.flaky,
        failed_must_pass=gate.failed_must_pass,
        undecided=gate.undecided,
        forgiven=gate.forgiven,
    )


def _status(status: RunStatus) -> runs_pb2.RunStatus.ValueType:
    return runs_pb2.RunStatus.Value(f"RUN_STATUS_{status}")
