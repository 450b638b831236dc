"""The keys of the inbox that approve, reject, edit and take back."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from functools import partial
from itertools import takewhile
from typing import cast

from rich.text import Text

from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.drafts_pb2 import (
    DECISION_APPROVE,
    DECISION_REJECT,
    DECISION_REOPEN,
    DecideDraftsRequest,
    DecideDraftsResponse,
    Decision,
)
from sqlassay_tui.dialogs.reader import Offer
from sqlassay_tui.shell import Shell, View
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import draft_text
from sqlassay_tui.text.lines import joined, line
from sqlassay_tui.widgets.draft_list import DraftList
from sqlassay_tui.wording import counted

_OUTCOMES = {
    DECISION_APPROVE: line("+ approved", "good"),
    DECISION_REJECT: line("- rejected", "bad"),
}
_NEEDED = {"question": "a question", "sql": "expected SQL"}
_REASONS_TOLD = 3
# Says whether all went as the user could foresee.
Step = Callable[[], Awaitable[bool]]


class DraftKeys:
    def __init__(
        self,
        shell: Shell,
        workspace: Workspace,
        drafts: DraftList,
        go_to: Callable[[Sequence[str]], None],
        tell: Callable[[Text], None],
    ) -> None:
        self._shell, self._workspace, self._drafts = shell, workspace, drafts
        self._go_to, self._tell = go_to, tell
        # Each decision, with the ids that it changed.
        self._decided: list[tuple[Decision.ValueType, Sequence[str]]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._decided)

    def do_approve(self) -> None:
        if marked := self._drafts.marked_drafts():
            self._in_turn(f"Approve {_named(marked)}", partial(self._approve_ready, marked))
        elif (draft := self._at_cursor()) and draft.draft.needs:
            self._edit(draft, then_approve=True)
        elif draft:
            self._in_turn(f"Approve {draft.case_id}", partial(self._approve, draft))

    def do_reject(self) -> None:
        if chosen := self._drafts.marked_drafts() or list(filter(None, [self._at_cursor()])):
            reject = partial(self._decide, DECISION_REJECT, chosen)
            self._in_turn(f"Reject {_named(chosen)}", reject)

    def do_edit_case(self) -> None:
        if draft := self._at_cursor():
            self._edit(draft)

    def do_edit_case_outside(self) -> None:
        if draft := self._at_cursor():
            self._edit(draft, outside=True)

    def do_undo(self) -> None:
        if self._decided:
            self._in_turn("Undo a decision on drafts", self._reopen)
        else:
            self._shell.say("No approval or rejection to undo.")

    def _at_cursor(self) -> Case | None:
        if self._drafts.current and not self._drafts.draft:
            self._shell.say("This draft no longer waits. Move to another.")
        return self._drafts.draft

    def _in_turn(self, change: str, step: Step) -> None:
        """Later keys wait for it. After a surprise they would meet another draft, so they go."""
        shell, screen = self._shell, cast(View, self._drafts.screen)
        # The mouse does not wait.
        if screen.holds_keys:
            return
        screen.holds_keys = True
        shell.clear_notifications()

        async def work() -> None:
            was_foreseen = False
            try:
                was_foreseen = await step()
            finally:
                screen.holds_keys = False
                if not was_foreseen and shell.is_running:
                    shell.typed_ahead.clear()
                shell.call_later(shell.take_typed_keys)

        shell.attempt(work, change)

    def _edit(self, draft: Case, *, then_approve: bool = False, outside: bool = False) -> None:
        from sqlassay_tui.screens.draft_editor import DraftEditor

        def saved(now: Case) -> None:
            self._drafts.note_as_seen(now)
            listed = self._workspace.drafts
            self._workspace.put_drafts([now if each.name == now.name else each for each in listed])
            if then_approve:
                self._in_turn(f"Approve {now.case_id}", partial(self._approve, now))

        editor = DraftEditor(self._workspace, draft, saved, approves=then_approve, outside=outside)
        self._shell.push_screen(editor)

    async def _approve(self, draft: Case) -> bool:
        if needs := draft.draft.needs:
            self._shell.say(f"It waits, since it still needs {_NEEDED[needs]}.")
            return False
        before = self._drafts.order.turns_before(draft)
        waiting = list(takewhile(lambda each: each.case_id in self._drafts.waiting, before))[::-1]
        if not waiting:
            return await self._decide(DECISION_APPROVE, [draft])
        if unready := next((each for each in waiting if each.draft.needs), None):
            turn, needed = self._drafts.order.place(unready).turn, _NEEDED[unready.draft.needs]
            self._shell.say(f"Turn {turn} comes before it, and needs {needed}. Approve that first.")
        else:
            self._offer_together([*waiting, draft])
        return False

    def _offer_together(self, turns: Sequence[Case]) -> None:
        word, key = f"approve these {len(turns)}", self._shell.keymap.key("save")
        why = line(f"A turn is asked after those before it. Press {key} to {word}.", "review")
        shown = draft_text.conversation(turns, self._drafts.order.place(turns[0]).turn)
        decide = partial(self._decide, DECISION_APPROVE, turns)
        approve = partial(self._in_turn, f"Approve {_named(turns)}", decide)
        self._shell.push_screen(Offer("Earlier turns still wait", [why, *shown], word, approve))

    async def _approve_ready(self, marked: Sequence[Case]) -> bool:
        # The server takes a draft that is named as one that a person has read.
        flaws = Counter(filter(None, map(_flaw, marked)))
        reasons = [f"Left {counted(n, 'draft')} {flaw}." for flaw, n in flaws.items()]
        ready = [each for each in marked if not _flaw(each)]
        return await self._decide(DECISION_APPROVE, ready, reasons)

    async def _decide(
        self, decision: Decision.ValueType, chosen: Sequence[Case], left_out: Sequence[str] = ()
    ) -> bool:
        drafts, workspace = self._drafts, self._workspace
        etags = {each.case_id: drafts.etag_seen(each) for each in chosen}
        reply = await self._send(decision, list(etags), etags)
        done = set(reply.case_ids)
        if not drafts.is_attached:
            return False
        if done:
            self._decided.append((decision, reply.case_ids))
        drafts.marked.clear()
        workspace.put_drafts([each for each in workspace.drafts if each.case_id not in done])
        if decision == DECISION_APPROVE:
            workspace.put_cases(_as_case(each) for each in chosen if each.case_id in done)
        drafts.move_on(done, _OUTCOMES[decision])
        if reply.left:
            # The next try is one on the draft as it is shown from now on.
            workspace.put_drafts(await workspace.fetch_drafts())
            drafts.note_as_seen(*workspace.drafts)
        self._tell(_news(decision, chosen, done))
        self._tell_of_the_left(reply, left_out)
        return not reply.left

    async def _reopen(self) -> bool:
        workspace, (decision, case_ids) = self._workspace, self._decided[-1]
        # Reopening takes back whatever was decided last, which may be another's decision.
        cases = {each.case_id for each in workspace.cases}
        theirs = cases.intersection(case_ids) if decision == DECISION_REJECT else set()
        reply = await self._send(DECISION_REOPEN, [x for x in case_ids if x not in theirs], {})
        for case_id in sorted(theirs):
            reply.left.add(case_id=case_id, why="Someone else has approved it since.")
        self._decided.pop()
        waiting, done = await workspace.fetch_drafts(), set(reply.case_ids)
        if not self._drafts.is_attached:
            return False
        reopened = [each for each in waiting if each.case_id in done]
        self._drafts.note_as_seen(*reopened)
        # Or the next decision would go to them, and not to the draft that is back.
        self._drafts.marked.clear()
        workspace.put_drafts(waiting)
        workspace.drop_cases(reopened)
        if reopened:
            self._go_to(reply.case_ids)
        self._tell(line("undone: ", "strong") + _which(reopened) if reopened else Text())
        self._tell_of_the_left(reply)
        return not reply.left

    async def _send(
        self, decision: Decision.ValueType, case_ids: Sequence[str], etags: dict[str, str]
    ) -> DecideDraftsResponse:
        if not case_ids:
            return DecideDraftsResponse()
        request = DecideDraftsRequest(
            parent=self._workspace.product.name, decision=decision, case_ids=case_ids, etags=etags
        )
        return await in_thread(self._shell.client.drafts.DecideDrafts, request)

    def _tell_of_the_left(self, reply: DecideDraftsResponse, others: Sequence[str] = ()) -> None:
        told = [f"Left {each.case_id}: {each.why}" for each in reply.left[:_REASONS_TOLD]]
        if more := len(reply.left) - len(told):
            told.append(f"Left {more:,} more. Each says why when you try it alone.")
        if told or others:
            self._shell.warn("\n".join([*others, *told]))


def _flaw(draft: Case) -> str:
    """What keeps it out of an approval of many."""
    if draft.draft.needs:
        return f"without {_NEEDED[draft.draft.needs]}"
    return "whose query a user disliked" * any(each.kind == "disliked" for each in draft.findings)


def _news(decision: Decision.ValueType, chosen: Sequence[Case], done: set[str]) -> Text:
    taken = [each for each in chosen if each.case_id in done]
    if not taken:
        return Text()
    # A rejected turn takes those that follow it.
    later = len(done) - len(taken)
    also = f"with {counted(later, 'later turn')}:" * bool(later)
    flagged = sum(bool(each.findings) for each in taken) * (decision == DECISION_APPROVE)
    warning = f"({flagged:,} with findings)" * (flagged > 0 and len(taken) > 1)
    parts = _OUTCOMES[decision], line(also, "review"), _which(taken), line(warning, "review")
    return joined(parts, " ")


def _which(drafts: Sequence[Case]) -> Text:
    return line(draft_text.gist(drafts[0]) if len(drafts) == 1 else _named(drafts), "muted")


def _named(drafts: Sequence[Case]) -> str:
    return drafts[0].case_id if len(drafts) == 1 else counted(len(drafts), "draft")


def _as_case(draft: Case) -> Case:
    """It stands in for the new case until that is loaded, and so has no etag."""
    case = deepcopy(draft)
    case.ClearField("draft")
    case.ClearField("etag")
    return case
