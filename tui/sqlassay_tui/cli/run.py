"""`sqlassay run`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sqlassay.client import Client, SqlassayError
from sqlassay.names import product_name, run_name, stands_for_a_run
from sqlassay.v1 import runs_pb2 as pb
from sqlassay.v1.results_pb2 import CHANGE_DATA_MOVED, CHANGE_EDITED, Change
from sqlassay_tui.checkout import checked_out_commit
from sqlassay_tui.cli import completion, files
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import fail, tell
from sqlassay_tui.cli.explaining import refuse_to_explain_detached
from sqlassay_tui.cli.following import follow, refuse_to_cancel_detached
from sqlassay_tui.cli.interruption import exit_status_of, signals_as_interrupts
from sqlassay_tui.cli.reports import Reports, reports_in

_FORGIVABLE = {"data-moved": CHANGE_DATA_MOVED, "edited": CHANGE_EDITED}


def _gate(help: str, metavar: str, **more: Any) -> object:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="The gate", **more)


def run(
    product: p.ProductName,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Default: sql_query_agent, or the only one.",
            autocompletion=completion.agents,
        ),
    ] = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Grade a file of answers, or a log.")
    ] = None,
    cases: p.Cases = None,
    tags: p.Tags = None,
    failed: p.Failed = False,
    sample: p.Sample = None,
    seed: p.Seed = 0,
    fail_under: Annotated[
        float | None, _gate("Exit 1 unless this share is Good, such as 0.9.", "SHARE")
    ] = None,
    baseline: Annotated[
        str | None,
        _gate("Exit 1 if a case regressed against a run, a JSON report, or `pinned`.", "RUN|FILE"),
    ] = None,
    forgive: Annotated[
        list[str] | None,
        _gate(
            "Let a case pass the baseline that misses for this cause.",
            "data-moved|edited",
            autocompletion=completion.one_of("data-moved edited"),
        ),
    ] = None,
    max_cost: Annotated[
        float | None, _gate("Exit 1 if an answer costs more on average, such as 0.02.", "AMOUNT")
    ] = None,
    max_seconds: Annotated[
        float | None, _gate("Exit 1 if the 95th percentile of answer times is longer.", "SECONDS")
    ] = None,
    budget: p.Budget = None,
    as_of: p.AsOf = None,
    repeat: Annotated[
        int | None,
        typer.Option(
            min=1, max=100, help="Ask each case this often. Default: 1, or a file's attempts."
        ),
    ] = None,
    history: Annotated[
        str,
        typer.Option(
            metavar="agent|expected",
            help="Whose SQL a turn is told that earlier turns had.",
            autocompletion=completion.one_of("agent expected"),
        ),
    ] = "agent",
    concurrency: p.Concurrency = 4,
    strict: p.Strict = False,
    counter_examples: p.CounterExamples = False,
    explain: p.Explain = False,
    note: Annotated[str, typer.Option(help="What this run tries out.")] = "",
    commit: Annotated[
        str | None, typer.Option(help="Default: the git commit that is checked out here.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Queue behind an active run.")] = False,
    detach: p.Detach = False,
    cancel_on_exit: p.CancelOnExit = False,
    report: Reports = None,
    file_format: files.Format = "",
    encoding: files.Encoding = "",
    sheet: files.Sheet = "",
    columns: files.Columns = None,
    as_json: p.AsJson = False,
) -> None:
    """Ask an agent a product's cases, and grade its answers.

    Exits 1 if the gate or a must-pass case fails, and 3 if it pauses or a case got no answer.
    """
    if agent is not None and answers is not None:
        fail("Give --agent or --answers, not both.")
    refuse_to_explain_detached(explain=explain, detach=detach)
    refuse_to_cancel_detached(cancel_on_exit=cancel_on_exit, detach=detach)
    inputs = [Path(each) for each in (answers, baseline) if each]
    reports = reports_in(report, detach=detach, inputs=inputs)
    if seed >= 2**63 or (sample or 0) >= 2**31:
        fail("--sample or --seed is too large.")
    request = pb.CreateRunRequest(
        parent=product_name(product),
        agent=agent or "",
        case_ids=cases,
        tags=tags,
        only_failed=failed,
        sample=sample or 0,
        sample_seed=seed,
        gate=_gate_message(fail_under, baseline),
        repeat=repeat or 0,
        budget=budget,
        history=history,
        concurrency=concurrency,
        strict=strict,
        counter_examples=counter_examples,
        as_of=as_of or "",
        note=note,
        git_commit=checked_out_commit() if commit is None else commit,
        cancel_on_exit=cancel_on_exit,
    )
    request.gate.MergeFrom(pb.Gate(max_cost=max_cost, max_seconds=max_seconds))
    request.gate.forgive.extend(map(_forgiven, forgive or ()))
    if answers:
        options = files.read_options(file_format, encoding, sheet, columns)
        request.answers.CopyFrom(files.read_file(answers, options))
    client = Client()
    files.warn_if_unapplied(client, request.parent)
    try:
        with signals_as_interrupts():
            created = _create(client, request, wait=wait)
    except KeyboardInterrupt as interrupt:
        fate = "it is cancelled" if cancel_on_exit else f"`sqlassay runs list {product}` has it"
        tell(f"Ended before the run was under way. If it was just starting, {fate}.")
        sys.exit(exit_status_of(interrupt))
    follow(
        client,
        created,
        as_json=as_json,
        detach=detach,
        explain=explain,
        cancel_on_exit=cancel_on_exit,
        reports=reports,
    )


def _create(client: Client, request: pb.CreateRunRequest, *, wait: bool) -> pb.Run:
    while True:
        try:
            return client.runs.CreateRun(request)
        except SqlassayError as error:
            if not wait or error.reason != "RUN_ACTIVE":
                raise
            active = client.get_run(error.metadata["run_id"])
        tell(f"Waiting for run #{active.number}.")
        client.wait(active)


def _forgiven(cause: str) -> Change.ValueType:
    if cause not in _FORGIVABLE:
        fail(f"--forgive takes {' or '.join(_FORGIVABLE)}, not `{cause}`. Repeat it for both.")
    return _FORGIVABLE[cause]


def _gate_message(fail_under: float | None, baseline: str | None) -> pb.Gate:
    if baseline is None:
        return pb.Gate(fail_under=fail_under)
    if not baseline:
        fail("--baseline is empty. Give a run, a JSON report, or `pinned`.")
    if baseline == "pinned":
        return pb.Gate(fail_under=fail_under, baseline_run=baseline)
    if stands_for_a_run(baseline):
        return pb.Gate(fail_under=fail_under, baseline_run=run_name(baseline))
    return pb.Gate(fail_under=fail_under, baseline_report=files.read_file(Path(baseline)))
