"""Runs, with their events, breakdowns and comparisons."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from sqlassay.names import product_name, result_name, run_name
from sqlassay.v1 import results_pb2, runs_pb2
from sqlassay_server.model.gate import CaseOutcome, Change
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.run import Activity, Event, Result, Run
from sqlassay_server.rpc import paging
from sqlassay_server.rpc.list_pages import page_of_lists
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.messages.result_messages import change_fields
from sqlassay_server.runs.accounts import account_in
from sqlassay_server.runs.breakdown import SHORT_QUESTION, Breakdown
from sqlassay_server.runs.comparing import Outcomes, compare_runs, fell_to
from sqlassay_server.runs.shared_causes import CauseGroups
from sqlassay_server.runs.views import RunView


def run_message(view: RunView) -> runs_pb2.Run:
    run = view.run
    return message_of(
        runs_pb2.Run,
        *(view, run, run.facts),
        name=run_name(run.id),
        run_id=run.id,
        product=product_name(run.product),
        create_time=run.created_at,
        status_time=run.status_at,
        **{f"{name}_hash": value for name, value in asdict(run.facts.hashes).items()},
    )


def event_message(
    event: Event, present: Callable[[Result], results_pb2.Result]
) -> runs_pb2.RunEvent:
    told = {event.kind.value: present(event.result)} if event.result else {}
    return message_of(runs_pb2.RunEvent, event, create_time=event.at, **told)


def activity_message(activity: Activity) -> runs_pb2.Activity:
    case_id, question = activity.case.id, activity.case.question[:SHORT_QUESTION]
    return message_of(runs_pb2.Activity, activity, case_id=case_id, question=question)


def breakdown_message(breakdown: Breakdown) -> runs_pb2.RunBreakdown:
    def counts(counter: Counter[str]) -> list[runs_pb2.Count]:
        return [runs_pb2.Count(name=name, count=count) for name, count in counter.most_common()]

    tags = breakdown.tags.items()
    return message_of(
        runs_pb2.RunBreakdown,
        breakdown,
        tags=(message_of(runs_pb2.TagScores, tag=tag, scores=scores) for tag, scores in tags),
        databases=(
            message_of(runs_pb2.DatabaseScores, database=database, scores=scores)
            for database, scores in breakdown.databases.items()
        ),
        reasons=counts(breakdown.reasons),
        causes=counts(breakdown.causes),
        deciders=counts(breakdown.deciders),
    )


def comparison_message(
    base: RunView,
    before: Outcomes,
    new: RunView,
    after: Outcomes,
    causes: tuple[CauseGroups, CauseGroups],
    request: runs_pb2.CompareRunsRequest,
) -> runs_pb2.RunComparison:
    """`causes` are those of the base's misses and of the new run's."""
    comparison = compare_runs(base.run, before, new.run, after)
    base_causes, new_causes = causes

    def name(run: Run, case_id: str, outcome: CaseOutcome | None) -> str:
        return result_name(run.id, case_id, outcome.attempt) if outcome else ""

    def case_change(case_id: str) -> runs_pb2.CaseChange:
        then, now = before.get(case_id), after.get(case_id)
        cause = comparison.causes.get(case_id)
        return message_of(
            runs_pb2.CaseChange,
            account_in(now or then),
            case_id=case_id,
            question=(now or before[case_id]).question[:SHORT_QUESTION],
            base_verdict=then and then.verdict,
            new_verdict=now and now.verdict,
            base_result=name(base.run, case_id, then),
            new_result=name(new.run, case_id, now),
            cause=cause and cause.detail,
            cause_id=cause and cause.id,
            cause_summary=cause and cause.summary,
            **change_fields(then, now),
        )

    def is_not_worse(case_id: str) -> bool:
        return fell_to(before.get(case_id), after.get(case_id)) is not Verdict.BAD

    changed = [
        case_id
        for change, case_ids in comparison.cases.items()
        if change is not Change.UNCHANGED and not request.unchanged_page_token
        for case_id in sorted(case_ids, key=is_not_worse)
    ]
    unchanged = sorted(
        comparison.cases[Change.UNCHANGED], key=lambda each: after[each].verdict is Verdict.GOOD
    )
    sent = 0 if request.page_size else paging.number_in(request.page_token)
    start = paging.number_in(request.unchanged_page_token)
    size = paging.page_size(request.unchanged_page_size, 0)
    due = changed[sent:]
    listed = map(case_change, [*due, *unchanged[start : start + size]])
    page = list(listed) if request.page_size else paging.fitting(listed)
    changes, unchanged_page = page[: len(due)], page[len(due) :]
    more_changes, end = len(changes) < len(due), start + len(unchanged_page)
    more_unchanged = size and not more_changes and end < len(unchanged)
    message = message_of(
        runs_pb2.RunComparison,
        comparison,
        base=run_message(base),
        new=run_message(new),
        changes=changes,
        next_page_token=str(sent + len(changes)) if more_changes else "",
        unchanged=len(unchanged),
        unchanged_cases=unchanged_page,
        next_unchanged_page_token=str(end) if more_unchanged else "",
        regression_causes=new_causes.shared(comparison.by_the_agent(Change.REGRESSED)),
        fixed_causes=base_causes.shared(comparison.by_the_agent(Change.FIXED)),
        shared_causes=new_causes.shared(),
    )
    return page_of_lists(message, request) if request.page_size else message
