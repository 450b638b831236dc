"""`sqlassay cases draft`, `rephrase`, `approve`, `reject` and `reopen`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.documents import plain_document
from sqlassay.v1.drafts_pb2 import DecideDraftsResponse, DraftSummary
from sqlassay_tui.cli import completion, files
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import Exit, fail, tell
from sqlassay_tui.cli.output import print_json, print_table, say
from sqlassay_tui.cli.progress import progress
from sqlassay_tui.text.drafts import in_round_figures, skipped_rows
from sqlassay_tui.wording import counted

DraftIds = Annotated[
    list[str] | None, typer.Argument(metavar="[CASE]...", autocompletion=completion.drafts)
]


def draft(
    product: p.ProductName,
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...", help="Chat logs, traces, query histories, or folders of SQL."
        ),
    ],
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most drafts to add.")] = 50,
    database: p.Database = None,
    model: Annotated[
        bool, typer.Option(help="Have the product's model write the missing questions.")
    ] = True,
    encoding: files.Encoding = "",
    as_json: p.AsJson = False,
) -> None:
    """Draft cases from real use. No run asks a draft until you approve it."""
    with progress("Drafting") as report:
        summary = Client().draft_cases(
            product,
            *sources,
            encoding=encoding,
            limit=limit,
            database=database,
            without_model=not model,
            on_progress=lambda now: report(*in_round_figures(now)),
        )
    _report_drafted(product, summary, as_json)
    # Only a whole file is left out without a place.
    if summary.skipped and not (summary.case_ids or any(each.example for each in summary.skipped)):
        fail(f"No source could be used. {summary.skipped[0].source}: {summary.skipped[0].why}.")


def rephrase(
    product: p.ProductName,
    case_ids: Annotated[
        list[str], typer.Argument(metavar="CASE...", autocompletion=completion.cases)
    ],
    as_json: p.AsJson = False,
) -> None:
    """Draft up to four other phrasings of each case: its users' own, then a model's."""
    with progress("Drafting") as report:
        summary = Client().draft_phrasings(
            product, *case_ids, on_progress=lambda now: report(*in_round_figures(now))
        )
    _report_drafted(product, summary, as_json)


def approve(
    product: p.ProductName,
    case_ids: DraftIds = None,
    every: Annotated[
        bool, typer.Option("--all", help="Every draft that has its question and its SQL.")
    ] = False,
    as_json: p.AsJson = False,
) -> None:
    """Make cases of drafts. Exits 1 if one that you name is not ready."""
    _decide("approved", Client().approve_drafts, product, case_ids, every, as_json)


def reject(
    product: p.ProductName,
    case_ids: DraftIds = None,
    every: Annotated[bool, typer.Option("--all", help="Every waiting draft.")] = False,
    as_json: p.AsJson = False,
) -> None:
    """Drop drafts, with the turns that follow them. They are not drafted again."""
    _decide("rejected", Client().reject_drafts, product, case_ids, every, as_json)


def reopen(
    product: p.ProductName,
    case_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[CASE]...", autocompletion=completion.cases)
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every rejected draft.")] = False,
    as_json: p.AsJson = False,
) -> None:
    """Undo the approval or rejection of drafts."""
    _decide("reopened", Client().reopen_drafts, product, case_ids, every, as_json)


def _report_drafted(product: str, summary: DraftSummary, as_json: bool) -> None:
    count = len(summary.case_ids)
    if as_json:
        print_json({"drafted": count, **plain_document(summary)})
    else:
        if summary.skipped:
            print_table(["LEFT OUT", "WHY", "SUCH AS"], skipped_rows(summary))
            say()
        cost = f" The model cost {summary.usage.cost:.4f}." * summary.usage.HasField("cost")
        say(f"Added {counted(count, 'draft')}.{cost}")
    for note in summary.notes:
        tell(note)
    if count and not as_json:
        tell(f"Review them in the UI, or with `sqlassay cases list {product} --drafts`.")


def _decide(
    done: str,
    decide: Callable[..., DecideDraftsResponse],
    product: str,
    case_ids: list[str] | None,
    every: bool,
    as_json: bool,
) -> None:
    if every == bool(case_ids):
        fail("Name the drafts, or give --all, but not both.")
    decided = decide(product, *case_ids or (), all=every)
    if as_json:
        ids, left = list(decided.case_ids), [plain_document(each) for each in decided.left]
        print_json({done: len(ids), "case_ids": ids, "left": left})
    else:
        for each in decided.left:
            say(f"{each.case_id}: {each.why}")
        left_alone = f", and left {len(decided.left):,}" * bool(decided.left)
        say(f"{done.capitalize()} {counted(len(decided.case_ids), 'draft')}{left_alone}.")
    sys.exit(Exit.CHECK_SAID_NO if decided.left and not every else Exit.DONE)
