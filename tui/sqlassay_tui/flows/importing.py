"""Cases from a file."""

from functools import partial
from itertools import groupby

from rich.text import Text

from sqlassay.v1.cases_pb2 import ImportCasesRequest, ImportSummary
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values, split_list
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import reading
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import in_thread, to_loop
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.lines import block, joined, line, progress_text
from sqlassay_tui.wording import counted

_ABOUT = (
    "A spreadsheet, JSON, YAML or TOML with questions and SQL, or a file of Spider, BIRD, defog, "
    "evalbench, Wren, Genie or Cortex."
)
_KEEP, _REPLACE = "keep the product's", "take the file's"
_ADD, _SYNC = "add and update", "sync: also delete and clear"


def import_cases(shell: Shell, workspace: Workspace) -> None:
    async def run(values: Values, *, dry: bool = False) -> str | None:
        request = ImportCasesRequest(
            parent=workspace.product.name,
            file=await in_thread(reading.chosen_file, values),
            databases=split_list(values["databases"]),
            replace_guidance=values["guidance"] == _REPLACE,
            sync=values["mode"] == _SYNC,
            validate_only=dry,
        )
        report = to_loop(form.report)
        summary = await in_thread(
            shell.client.import_cases,
            request,
            lambda done, total: report(progress_text(done, total, "row")),
        )
        outcome = _outcome(summary, dry)
        if not dry:
            form.close()
        if summary.rejected or summary.notes:
            heading = f"{'Dry run' if dry else 'Import'} of {request.file.filename}"
            # An impatient second Enter would close it unread.
            shell.typed_ahead.clear()
            shell.push_screen(Reader(heading, _report(outcome, summary), hang=2))
        elif not dry:
            shell.say(outcome)
        return outcome if dry else None

    fields = [
        *reading.fields("File", "cases.csv"),
        Field("mode", "Stored cases", options=[_ADD, _SYNC], optional=True),
        Field("databases", "Only databases", example="all", optional=True),
        Field("guidance", "Instructions", options=[_KEEP, _REPLACE], optional=True),
    ]
    dry_run = Submit("Dry run", partial(run, dry=True), "Reading…", must_finish=False)
    form = Form("Import cases", fields, Submit("Import", run, "Reading…"), dry_run, message=_ABOUT)
    shell.push_screen(form)


def _outcome(summary: ImportSummary, dry: bool) -> str:
    parts = [
        f"{summary.added:,} added, {summary.updated:,} updated",
        f"{summary.unchanged:,} unchanged, {summary.rejected_count:,} rejected",
        f"{summary.deleted:,} deleted" * bool(summary.deleted),
        f"{summary.skipped:,} of other databases" * bool(summary.skipped),
        counted(summary.labels, "label") * bool(summary.labels),
    ]
    return "Nothing was stored. It would be: " * dry + ", ".join(filter(None, parts))


def _report(outcome: str, summary: ImportSummary) -> list[Text]:
    paragraphs = [line(outcome, "strong"), *(block(note) for note in summary.notes)]
    if summary.rejected:
        paragraphs += [Text(), line("Correct these rows, and import the file again.", "muted")]
    for error, alike in groupby(summary.rejected, key=lambda row: row.error):
        rows = [str(row.row) for row in alike]
        label = f"Row{'s' * (len(rows) > 1)} {', '.join(rows)}:"
        paragraphs.append(joined([block(label, "bad"), block(error)], " "))
    return paragraphs
