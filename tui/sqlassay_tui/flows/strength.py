"""Auditing which plausible mistakes the cases would let pass."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from sqlassay.v1.audit_pb2 import AuditCasesRequest, AuditCasesResponse
from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows.audit import audited
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.strength_wording import WEAK, caught_of, strength_summary, weaknesses
from sqlassay_tui.text.lines import block, joined, line, prose
from sqlassay_tui.wording import counted


def audit_strength(shell: Shell, workspace: Workspace, cases: Sequence[Case]) -> None:
    """No `cases` means all."""
    ids = [case.case_id for case in cases]
    request = AuditCasesRequest(parent=workspace.product.name, case_ids=ids, strength=True)
    stop = f"{shell.keymap.key('close')} stops it."

    async def load() -> list[Text]:
        whole = await audited(shell, request, reader)
        workspace.put_cases([])
        return list(_report(whole, shell, shows_all=bool(cases)))

    reader = Reader("Strength", load, f"Trying the cases with mistakes… {stop}", hang=4)
    shell.push_screen(reader)


def _report(found: AuditCasesResponse, shell: Shell, *, shows_all: bool) -> Iterator[Text]:
    share, *notes = strength_summary(found.strength, found.case_strengths)
    yield line(share, "strong")
    yield from (block(note, "muted") for note in notes)
    key = shell.keymap.key
    if found.strength.caught < found.strength.tried:
        advice = f"The filter ({key('filter')}) finding:{WEAK} lists the weak cases."
        yield block(advice + " Mark one to see all its mistakes here." * (not shows_all), "muted")
    if others := sum(each.kind != WEAK for case in found.cases for each in case.findings):
        yield block(f"The cases also have {counted(others, 'other finding')}.", "muted")
    by_id = {each.case_id: each.strength for each in found.case_strengths}
    for case in found.cases:
        if details := weaknesses(case.findings, shows_all=shows_all):
            yield Text()
            yield joined([line(case.case_id, "review"), caught_of(by_id[case.case_id])])
            yield from (Text("  ") + prose(each) for each in details)
