"""Deleting one run, or all but the newest."""

from collections.abc import Collection
from functools import partial

from sqlassay.v1.runs_pb2 import DeleteRunRequest, PruneRunsRequest, Run, RunDeletion
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.dialogs.question import Answer, Question
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import deletions

_SUGGESTED_TO_KEEP = "30"


def delete(shell: Shell, workspace: Workspace, run: Run) -> None:
    async def confirmed() -> None:
        await _let_labels_land(shell, [run.number])
        request = DeleteRunRequest(name=run.name)
        _show(shell, workspace, await in_thread(shell.client.runs.DeleteRun, request))

    if run.pinned:
        unpin = shell.keymap.key("pin_baseline")
        shell.say(f"Run #{run.number} is the pinned baseline. To delete it, unpin it with {unpin}.")
        return
    answers: dict[str, Answer] = {"Keep it": None, "Delete the run": confirmed}
    heading = f"Delete run #{run.number}, with any follow-ups?"
    shell.push_screen(Question(heading, deletions.LOSS, answers))


def prune(shell: Shell, workspace: Workspace) -> None:
    async def preview(values: Values) -> str | None:
        request = PruneRunsRequest(
            parent=workspace.product.name,
            keep=_whole_number(values["keep"]),
            older_than_days=_whole_number(values["days"] or "0"),
            validate_only=True,
        )
        planned = await in_thread(shell.client.runs.PruneRuns, request)
        if not planned.deleted:
            return deletions.summary(planned)
        shell.call_later(partial(_ask_to_prune, shell, workspace, request, planned))
        return None

    fields = [
        Field("keep", "Keep the newest", _SUGGESTED_TO_KEEP),
        Field("days", "Only if older than", example="days, such as 90", optional=True),
    ]
    message = "The pinned baseline stays too. You see what would go before anything does."
    submit = Submit("Next", preview, "Counting…")
    shell.push_screen(Form("Delete old runs", fields, submit, message=message))


def _ask_to_prune(
    shell: Shell, workspace: Workspace, request: PruneRunsRequest, planned: RunDeletion
) -> None:
    async def confirmed() -> None:
        await _let_labels_land(shell, {*planned.deleted, *planned.follow_ups})
        request.validate_only, request.up_to_number = False, max(planned.deleted)
        _show(shell, workspace, await in_thread(shell.client.runs.PruneRuns, request))

    answers: dict[str, Answer] = {"Keep them": None, "Delete": confirmed}
    message = f"{deletions.what_stays(planned)}\n{deletions.LOSS}"
    shell.push_screen(Question(f"Delete {deletions.runs_in(planned)}?", message, answers))


async def _let_labels_land(shell: Shell, numbers: Collection[int]) -> None:
    """One that is not stored yet needs its run, or it would never carry over."""
    await in_thread(shell.labels.catch_up)
    if any(sent.run_number in numbers for sent in shell.labels.failed):
        retry = shell.keymap.key("store_labels")
        raise InputError(f"Some labels are not stored yet. Go back, and retry them with {retry}.")


def _show(shell: Shell, workspace: Workspace, done: RunDeletion) -> None:
    workspace.drop_runs(done.deleted)
    shell.say(deletions.summary(done))


def _whole_number(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) < 10):
        raise InputError(f"`{typed}` is not a whole number." if typed else "Say how many to keep.")
    return int(typed)
