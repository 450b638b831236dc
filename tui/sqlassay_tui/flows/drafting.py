"""Drafting cases from files, and other phrasings of cases."""

import threading
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text

from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.drafts_pb2 import DraftProgress, DraftSummary
from sqlassay_tui.dialogs.dialog import Dialog, Waiting
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import files
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread, to_loop
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.drafts import in_round_figures, skipped_rows
from sqlassay_tui.text.lines import bar, block, line
from sqlassay_tui.wording import counted, usage_text

# Opens the inbox at the drafts with these ids.
OnDrafted = Callable[[Sequence[str]], Awaitable[None]]
_ABOUT = (
    "From chat logs, traces, a query history or saved SQL. The queries that are kept are executed, "
    "read-only. No run asks a draft until you approve it."
)
_ASK, _SEND_NOTHING = "writes missing questions", "is sent nothing"
_BY_TABLES = "by its tables"
_HIGHEST_LIMIT = 1000


class _Stopped(Exception):
    """Raised in the call's own thread, which makes the client cancel it."""


class _DraftForm(Form):
    """Closing it while it works only stops that, so what was typed can be used again."""

    def begin(self) -> None:
        super().begin()
        # Stopping it leaves nothing to confirm.
        self._change = ""

    def do_close(self) -> None:
        if self.busy:
            self.workers.cancel_node(self)
            self.report("Stopped.")
        else:
            super().do_close()


def draft_cases(shell: Shell, workspace: Workspace, on_drafted: OnDrafted) -> None:
    product = workspace.product

    async def run(values: Values) -> str | None:
        database = values.get("database", _BY_TABLES)
        draft = partial(
            shell.client.draft_cases,
            product,
            *await in_thread(files.locate_each, values["paths"]),
            limit=_limit(values["limit"]),
            database=database * (database != _BY_TABLES),
            encoding=values["encoding"],
            without_model=values.get("model") != _ASK,
        )
        summary = await _followed(form, draft)
        await _conclude(form, workspace, summary, on_drafted)
        return None if summary.case_ids else "Nothing new was found."

    fields = [
        files.path_field("paths", "Files, folders", example="chat.jsonl, queries/", several=True),
        Field("limit", "At most", example="50 drafts", optional=True),
    ]
    message = f"{_ABOUT}\n\nThis product has no model, so SQL without a question waits for yours."
    if model := product.drafting_model:
        fields.append(Field("model", "The model", options=[_ASK, _SEND_NOTHING], optional=True))
        message = (
            f"{_ABOUT}\n\nSQL that has no question is sent to the model {model[:60]}, with its "
            "tables' columns and the product's description, but no rows."
        )
    if len(product.databases) > 1:
        databases = [_BY_TABLES, *sorted(product.databases)]
        fields.append(Field("database", "Database", options=databases, optional=True))
    fields.append(Field("encoding", "Encoding", example="automatic; or cp1252", optional=True))
    submit = Submit("Draft", run, _starting(shell))
    form = _DraftForm("Draft cases", fields, submit, message=message)
    shell.push_screen(form)


def draft_phrasings(
    shell: Shell, workspace: Workspace, cases: Sequence[Case], on_drafted: OnDrafted
) -> None:
    async def run() -> None:
        draft = partial(shell.client.draft_phrasings, workspace.product, *cases)
        summary = await _followed(waiting, draft)
        if not summary.case_ids:
            waiting.close()
        await _conclude(waiting, workspace, summary, on_drafted)

    which = cases[0].case_id if len(cases) == 1 else counted(len(cases), "case")
    waiting = Waiting(f"Draft other phrasings of {which}", run, _starting(shell))
    shell.push_screen(waiting)


def _limit(typed: str) -> int:
    if typed and not (typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= _HIGHEST_LIMIT):
        raise InputError(f"At most must be a whole number from 1 to {_HIGHEST_LIMIT:,}.")
    return int(typed or 0)


def _starting(shell: Shell) -> str:
    return f"Starting… {shell.keymap.key('close')} stops it."


async def _followed(dialog: Dialog, draft: Callable[..., DraftSummary]) -> DraftSummary:
    """Shows the call's progress, and ends the call if this is cancelled."""
    has_ended = threading.Event()
    stopping = f"{dialog.shell.keymap.key('close')} stops it."

    def show(done: int, total: int, stage: str) -> None:
        if not has_ended.is_set():
            filled = bar(min(done / total, 1) if total else 0, 20, "").plain
            of_all = f" of {total:,}" * bool(total)
            count = f": {done:,}{of_all}" * bool(done or total)
            dialog.report(f"{filled}  {stage}{count}. {stopping}")

    def on_progress(progress: DraftProgress) -> None:
        if has_ended.is_set():
            raise _Stopped
        post(*in_round_figures(progress))

    post = to_loop(show)
    try:
        return await in_thread(partial(draft, on_progress=on_progress))
    finally:
        has_ended.set()


async def _conclude(
    dialog: Dialog, workspace: Workspace, summary: DraftSummary, on_drafted: OnDrafted
) -> None:
    shell = dialog.shell
    if summary.case_ids:
        await on_drafted(summary.case_ids)
        dialog.close()
    # A key that was typed meanwhile must not decide on a draft that nobody has seen.
    shell.typed_ahead.clear()
    outcome = f"Added {counted(len(summary.case_ids), 'draft')}."
    if usage := usage_text(summary.usage, workspace.product.currency):
        outcome += f" The model used {usage}."
    if summary.skipped or summary.notes:
        shell.push_screen(Reader("Drafted", _report(outcome, summary), hang=2))
    else:
        shell.say(outcome)


def _report(outcome: str, summary: DraftSummary) -> list[Text]:
    paragraphs = [line(outcome, "strong"), *(block(note, "review") for note in summary.notes)]
    rows = skipped_rows(summary)
    if rows:
        paragraphs += [Text(), line("Left out", "heading")]
    width = max((len(count) for count, _, _ in rows), default=0)
    for count, why, example in rows:
        paragraphs.append(line(f"{count:>{width}}  ", "strong") + block(why))
        paragraphs.append(block(f"{'':{width}}  {example}", "muted"))
    return paragraphs
