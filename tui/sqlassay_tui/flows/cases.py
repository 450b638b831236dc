"""Changes to cases that need no editor."""

from collections.abc import Callable, Sequence

from google.protobuf.field_mask_pb2 import FieldMask

from sqlassay.client import Client
from sqlassay.v1.cases_pb2 import (
    Case,
    CreateCaseRequest,
    DeleteCaseRequest,
    UndeleteCaseRequest,
    UpdateCaseRequest,
)
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values, split_list
from sqlassay_tui.dialogs.question import Question
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.turn_order import TurnOrder
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.wording import counted


async def update(client: Client, before: Case, changes: Case, *paths: str) -> Case:
    """Refused if the case is no longer as `before` has it."""
    changes.name, changes.etag = before.name, before.etag
    request = UpdateCaseRequest(case=changes, update_mask=FieldMask(paths=paths))
    return await in_thread(client.cases.UpdateCase, request)


def warn_of_findings(shell: Shell, saved: Case) -> None:
    if saved.findings:
        details = (finding.detail for finding in saved.findings)
        shell.warn("\n".join([f"Saved {saved.case_id}, but look at it again:", *details]))


def add_phrasing(
    shell: Shell, workspace: Workspace, case: Case, on_added: Callable[[Case], None]
) -> None:
    async def add(values: Values) -> None:
        request = CreateCaseRequest(
            parent=workspace.product.name,
            case=Case(question=values["question"]),
            phrasing_of=case.case_id,
        )
        added = await in_thread(shell.client.cases.CreateCase, request)
        on_added(added)
        warn_of_findings(shell, added)

    message = f"Another way to ask this, with the same expected SQL:\n{case.question[:300]}"
    fields = [Field("question", "Question")]
    shell.push_screen(Form("Add a phrasing", fields, Submit("Add", add), message=message))


def tag(shell: Shell, workspace: Workspace, cases: Sequence[Case]) -> None:
    done: dict[str, Case] = {}

    async def retag(values: Values) -> None:
        added, removed = split_list(values["add"]), split_list(values["remove"])
        for listed in cases:
            case = done.get(listed.name, listed)
            tags = [tag for tag in dict.fromkeys([*case.tags, *added]) if tag not in removed]
            if tags != list(case.tags):
                done[case.name] = await update(shell.client, case, Case(tags=tags), "tags")
        workspace.put_cases(done.values())

    present = ", ".join(sorted({tag for case in cases for tag in case.tags}))
    fields = [Field("add", "Add", example="revenue, monthly"), Field("remove", "Remove")]
    heading, message = f"Tag {counted(len(cases), 'case')}", f"Now: {present[:200] or 'no tags'}"
    shell.push_screen(Form(heading, fields, Submit("Save", retag), message=message))


def delete(
    shell: Shell,
    workspace: Workspace,
    order: TurnOrder,
    cases: Sequence[Case],
    undo_stack: list[list[Case]],
) -> None:
    in_turn = order.for_deleting(cases)
    deleted: list[Case] = []

    async def confirmed() -> None:
        for case in in_turn[len(deleted) :]:
            request = DeleteCaseRequest(name=case.name, etag=case.etag)
            await in_thread(shell.client.cases.DeleteCase, request)
            if not deleted:
                undo_stack.append(deleted)
            deleted.append(case)
        workspace.drop_cases(deleted)
        shell.say(f"Deleted {counted(len(cases), 'case')}. {shell.keymap.key('undo')} undoes it.")

    named = [f"{case.case_id}  {case.question}"[:120] for case in cases[:4]]
    message = "\n".join([*named, *["…"] * (len(cases) > 4), "", "Past runs keep their copy."])
    heading = f"Delete {counted(len(cases), 'case')}?"
    shell.push_screen(Question(heading, message, {"Delete": confirmed, "Keep": None}))


async def undelete(shell: Shell, cases: Sequence[Case]) -> None:
    for case in TurnOrder(cases).cases:
        await in_thread(shell.client.cases.UndeleteCase, UndeleteCaseRequest(name=case.name))
    shell.say(f"Brought back {counted(len(cases), 'case')}.")
