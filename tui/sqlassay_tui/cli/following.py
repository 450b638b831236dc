"""Waiting for a run, and what its ending means for the exit status."""

import sys
from typing import NoReturn

from sqlassay.client import Client
from sqlassay.names import product_id
from sqlassay.v1 import runs_pb2
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.cli.diagnostics import Exit, fail, tell, warn
from sqlassay_tui.cli.explaining import explain_after_verdict
from sqlassay_tui.cli.progress import progress
from sqlassay_tui.cli.run_views import print_run
from sqlassay_tui.wording import counted, tally_text


def follow(
    client: Client, run: Run, *, as_json: bool, detach: bool = False, explain: bool = False
) -> NoReturn:
    for warning in run.warnings:
        warn(warning)
    reattach = f"Run #{run.number} goes on. Follow it with: sqlassay runs watch {run.number}"
    if detach:
        print_run(client, run, as_json=as_json)
        tell(reattach)
        sys.exit(Exit.DONE)
    try:
        with progress(f"Run #{run.number}") as report:
            for latest in client.follow(run):
                run, total = latest, latest.scores.result_count
                report(total - run.scores.pending, total, tally_text(run.scores))
    except KeyboardInterrupt:
        tell(reattach)
        sys.exit(Exit.INTERRUPTED)
    if explain and run.status == runs_pb2.RUN_STATUS_COMPLETED:
        explain_after_verdict(client, run)
    print_run(client, run, as_json=as_json)
    _conclude(run)


def _conclude(run: Run) -> NoReturn:
    scores, resume = run.scores, f"sqlassay runs resume {run.number}"
    if run.status == runs_pb2.RUN_STATUS_CANCELLED:
        fail(f"Run #{run.number} was cancelled.", Exit.UNFINISHED)
    if run.status != runs_pb2.RUN_STATUS_COMPLETED:
        ending = "is paused" if run.status == runs_pb2.RUN_STATUS_PAUSED else "failed"
        cause = f" {run.status_detail}" if run.status_detail else ""
        fail(f"Run #{run.number} {ending}.{cause}\nTo go on: {resume}", Exit.UNFINISHED)
    if scores.judge_failed:
        warn(f"The judge missed {counted(scores.judge_failed, 'case')}. To ask again: {resume}")
    if scores.expected_failed:
        broken = counted(scores.expected_failed, "case")
        warn(f"The expected SQL of {broken} failed. If that was passing, try again: {resume}")
    if scores.expected_moved:
        moved = counted(scores.expected_moved, "case")
        warn(f"The data kept moving under {moved}. To try again: {resume}")
    if scores.agent_failed:
        has_agent = run.agent_kind != "answers" and not run.regraded_from
        remedy = f" To ask again: {resume}" if has_agent else ""
        fail(f"{counted(scores.agent_failed, 'case')} got no answer.{remedy}", Exit.UNFINISHED)
    if scores.expected_failed == scores.result_count:
        fail("No expected query runs any more, so nothing was graded.", Exit.UNFINISHED)
    if run.gate.status == runs_pb2.GATE_STATUS_UNDECIDED:
        fail(f"The gate could not decide. {' '.join(run.gate.reasons)}", Exit.UNFINISHED)
    if run.gate.status == runs_pb2.GATE_STATUS_FAILED:
        tell(f"The gate failed. {' '.join(run.gate.reasons)}")
        sys.exit(Exit.CHECK_SAID_NO)
    if scores.needs_review > scores.cases_to_fix:
        tell(f"To review the open cases, run `sqlassay ui {product_id(run.product)}` and press 3.")
    sys.exit(Exit.DONE)
