"""`sqlassay cases import` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.documents import plain_document
from sqlassay.names import product_name
from sqlassay.v1.cases_pb2 import ImportCasesRequest, ImportSummary
from sqlassay_tui.cli import completion, files
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import Exit, fail, tell
from sqlassay_tui.cli.output import print_json, say
from sqlassay_tui.cli.progress import progress
from sqlassay_tui.wording import counted

_FORMATS_BY_ENDING = {"yml": "yaml", "ndjson": "jsonl"}


def import_cases(
    product: p.ProductName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="It needs `question` and `sql`.")],
    databases: Annotated[
        list[str] | None,
        typer.Option(
            "--database",
            metavar="NAME",
            help="Only its rows. Repeat it for several.",
            autocompletion=completion.databases,
        ),
    ] = None,
    replace_guidance: Annotated[
        bool,
        typer.Option(
            "--replace-guidance", help="Take a Genie or Cortex file's instructions and examples."
        ),
    ] = False,
    sync: Annotated[
        bool,
        typer.Option(
            "--sync", help="The file is the whole set: delete other cases, and clear absent fields."
        ),
    ] = False,
    dry_run: p.DryRun = False,
    file_format: files.Format = "",
    encoding: files.Encoding = "",
    sheet: files.Sheet = "",
    columns: files.Columns = None,
    as_json: p.AsJson = False,
) -> None:
    """Add or update cases from a file. Exits 1 if a row is rejected; the others are stored."""
    request = ImportCasesRequest(
        parent=product_name(product),
        file=files.read_file(file, files.read_options(file_format, encoding, sheet, columns)),
        validate_only=dry_run,
        databases=databases,
        replace_guidance=replace_guidance,
        sync=sync,
    )
    with progress("Checking") as report:
        summary = Client().import_cases(request, lambda done, total: report(done, total, ""))
    if as_json:
        counts = {key: getattr(summary, key) for key in ("added", "updated", "unchanged")}
        counts |= {"deleted": summary.deleted} if sync else {}
        rejected = [plain_document(row) for row in summary.rejected]
        more = {"skipped": summary.skipped, "labels": summary.labels, "notes": list(summary.notes)}
        print_json(counts | {"rejected": rejected} | {key: more[key] for key in more if more[key]})
    else:
        for row in summary.rejected:
            say(f"row {row.row}: {row.error}")
        say(f"{'Dry run: ' if dry_run else ''}{_counts(summary, sync)}.")
    for note in summary.notes:
        tell(note)
    sys.exit(Exit.CHECK_SAID_NO if summary.rejected else Exit.DONE)


def export_cases(
    product: p.ProductName,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="As --output.")] = None,
    file_format: Annotated[
        str | None,
        typer.Option(
            "--format",
            help="yaml, csv, json, jsonl or xlsx. Default: the file's ending, or csv.",
            autocompletion=completion.one_of("yaml csv json jsonl xlsx"),
        ),
    ] = None,
    output: files.Output = None,
    labels: Annotated[bool, typer.Option(help="Write each case's labels beside it.")] = True,
    as_json: p.AsJson = False,
) -> None:
    """Write the cases to a file that imports back unchanged."""
    if file and output and file != output:
        fail("FILE and --output name different files. Keep one.")
    output = output or file
    ending = output.suffix[1:].lower() if output else ""
    default = "json" if as_json else "csv"
    file_format = file_format or _FORMATS_BY_ENDING.get(ending, ending) or default
    output = files.checked_output(file_format, output, as_json)
    chunks = Client().export_cases(product, file_format, without_labels=not labels)
    files.write_output(chunks, file_format, output, as_json)


def _counts(summary: ImportSummary, sync: bool) -> str:
    parts = [
        f"{summary.added:,} added, {summary.updated:,} updated, {summary.unchanged:,} unchanged",
        f"{summary.deleted:,} deleted" if sync else "",
        f"{summary.rejected_count:,} rejected",
        f"{summary.skipped:,} of other databases skipped" if summary.skipped else "",
        f"{counted(summary.labels, 'label')} taken" if summary.labels else "",
    ]
    return ", ".join(filter(None, parts))
