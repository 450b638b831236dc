"""`sqlassay runs delete` and `sqlassay runs prune`."""

import sys
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.documents import deletion_document
from sqlassay.names import product_name, run_name
from sqlassay.v1.runs_pb2 import DeleteRunRequest, PruneRunsRequest, RunDeletion
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import fail, tell
from sqlassay_tui.cli.output import print_json
from sqlassay_tui.text import deletions
from sqlassay_tui.wording import printable

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would go, and delete nothing.")]


def delete(
    run: p.RunId, dry_run: DryRun = False, yes: p.Yes = False, as_json: p.AsJson = False
) -> None:
    """Delete a run with its follow-ups. Its labels still carry over."""
    client, request = Client(), DeleteRunRequest(name=run_name(run), validate_only=True)
    outcome = client.runs.DeleteRun(request)
    if not dry_run:
        _confirm(outcome, yes=yes)
        request.validate_only = False
        outcome = client.runs.DeleteRun(request)
    _print(outcome, dry_run=dry_run, as_json=as_json)


def prune(
    product: p.ProductName,
    keep: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**9, help="The newest N runs stay.")
    ],
    older_than: Annotated[
        float, typer.Option(metavar="DAYS", min=0, help="Runs younger than this stay too.")
    ] = 0,
    dry_run: DryRun = False,
    yes: p.Yes = False,
    as_json: p.AsJson = False,
) -> None:
    """Delete a product's old runs, but not its pinned baseline. Their labels still carry over."""
    client = Client()
    request = PruneRunsRequest(
        parent=product_name(product), keep=keep, older_than_days=older_than, validate_only=True
    )
    outcome = client.runs.PruneRuns(request)
    if outcome.deleted and not dry_run:
        _confirm(outcome, yes=yes)
        request.validate_only, request.up_to_number = False, max(outcome.deleted)
        outcome = client.runs.PruneRuns(request)
    _print(outcome, dry_run=dry_run, as_json=as_json)


def _confirm(planned: RunDeletion, *, yes: bool) -> None:
    what = deletions.runs_in(planned)
    if not (yes or sys.stdin.isatty()):
        fail(f"Nothing was deleted. Add --yes to delete {what}.")
    if not (yes or typer.confirm(printable(f"{deletions.LOSS}\nDelete {what}?"), err=True)):
        fail("Nothing was deleted.")


def _print(outcome: RunDeletion, *, dry_run: bool, as_json: bool) -> None:
    tell(deletions.summary(outcome, dry_run=dry_run))
    if as_json:
        print_json({**deletion_document(outcome), "dry_run": dry_run})
