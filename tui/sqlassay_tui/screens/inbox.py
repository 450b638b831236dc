"""The drafts that wait for a person's decision."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.flows import drafting, files
from sqlassay_tui.screens.draft_keys import DraftKeys
from sqlassay_tui.screens.page import Page
from sqlassay_tui.state.background import Load
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import draft_text
from sqlassay_tui.text.lines import joined, line
from sqlassay_tui.widgets.draft_list import DraftList
from sqlassay_tui.widgets.filter_field import FilterField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.preview_table import PreviewTable
from sqlassay_tui.widgets.text_pane import TextPane
from sqlassay_tui.wording import counted

_APPROVING = {"question": "write question", "sql": "write SQL"}
_FILTERS = {
    "refund rate": "These words in the question, SQL, source, wordings or tags",
    "is:ready": "It has its question and SQL; or is:needs_question, is:needs_sql",
    "is:disliked": "Also is:model_written and is:phrasing",
    "is:flagged": "With a finding; or one kind, such as finding:empty",
    "is:turn": "In a conversation; conversation:q1 finds the one that q1 opens",
    "db:shop": "A database; also tag:name and group:name",
    "-is:flagged": "Leaves out what a term or a word finds",
}


class InboxPage(Page):
    tab = "show_inbox"
    explanation = (
        "A draft becomes a case once you approve it, and no run asks it before. A rejected one is "
        "not drafted again. SEEN is how often its sources had the query, and `└` marks a turn that "
        "follows another. While drafts are marked, a decision goes to all of them.\n\n"
        "  `disliked`        a user disliked the answer, so its SQL is not expected\n"
        "  `needs question`  approving asks you for it; also `needs SQL`\n"
        "  `model-written`   a model wrote the question: check it against the SQL\n"
        "  Any other mark, such as `empty`, is a finding of the audit."
    )
    filters = _FILTERS

    def __init__(self, workspace: Workspace, on_drafted: drafting.OnDrafted) -> None:
        super().__init__(workspace)
        self._on_drafted = on_drafted
        self.main = self.drafts = DraftList(workspace)
        self.drafts.on_moved = self._describe
        examples = "is:ready, is:disliked, -is:flagged"
        self._filter_field = FilterField(self.drafts, self._set_filter, examples)
        self._detail = TextPane(hang=2)
        self._preview = PreviewTable()
        self._keys = DraftKeys(self.shell, workspace, self.drafts, self._go_to, self._tell)
        self._sorted_after: Load | None = None
        self._rows_of: object = None
        # What the last key did.
        self._told = Text()

    def compose(self) -> ComposeResult:
        yield self._filter_field
        yield self.drafts
        yield Horizontal(self._detail, self._preview, classes="split")

    def other_targets(self) -> list[object]:
        return [self._keys]

    def awaited_by(self, action: str) -> Load | None:
        return None if action == "draft_cases" else self.workspace.drafts_loaded

    def hints(self) -> Sequence[Hint]:
        undo: list[Hint] = ["undo"] * self._keys.can_undo
        if not self.drafts.waiting:
            return [*["start_run"] * bool(self.workspace.cases), "draft_cases", *undo]
        if count := len(self.drafts.marked):
            both = [("approve", f"approve {count:,}"), ("reject", f"reject {count:,}")]
            return [*both, ("mark_all", "unmark"), "mark", "filter"]
        approve = "approve", _APPROVING.get((self.drafts.draft or Case()).draft.needs, "approve")
        hints: list[Hint] = [approve, "reject", "edit_case", *undo, "mark_all", "filter"]
        return [*hints, "start_run", "mark", "draft_cases", "check_case", "zoom"]

    def update(self) -> None:
        drafts, loaded = self.drafts, self.workspace.drafts_loaded
        drafts.take_changes()
        if loaded.is_set() and self._sorted_after is not loaded:
            self._sorted_after, self._told = loaded, Text()
            drafts.sort_anew()
        marked, unlisted = len(drafts.marked), drafts.unlisted_marks()
        hidden = f", {unlisted:,} not listed" * bool(unlisted)
        drafts.caption = f"{marked:,} marked{hidden}" * bool(marked)
        drafts.heading = joined([self._counts(), self._told], "  ")
        drafts.when_empty = self._why_empty()
        drafts.refresh()

    async def go_to_new(self, case_ids: Sequence[str]) -> None:
        self.workspace.put_drafts(await self.workspace.fetch_drafts())
        self.workspace.drafts_loaded.set()
        # The next keys are meant for the new ones.
        self.drafts.marked.clear()
        self._filter_field.do_close()
        self._sorted_after = None
        self.update()
        self._go_to(case_ids)

    def do_filter(self) -> None:
        self.start_filter()

    def do_mark(self) -> None:
        if draft := self.drafts.draft:
            self.drafts.toggle_marks([draft])
        self.drafts.move(1)
        self.update()

    def do_mark_all(self) -> None:
        self.drafts.toggle_marks(self.drafts.marked_drafts() or self.drafts.rows)
        self.update()

    async def do_open(self) -> None:
        await self.shell.perform("edit_case")

    def do_draft_cases(self) -> None:
        drafting.draft_cases(self.shell, self.workspace, self._on_drafted)

    def do_check_case(self) -> None:
        if (case := self.drafts.current) and (sql := draft_text.shown_sql(case)):
            heading = "Result" if case.expected_sql else "Disliked"
            product = self.workspace.product.name
            self._preview.execute(product, case.database, sql, heading, as_of=case.as_of)

    def do_copy(self) -> None:
        if case := self.drafts.current:
            files.copy(self.shell, draft_text.shown_sql(case), "the SQL")

    def do_write(self) -> None:
        if case := self.drafts.current:
            files.write_text(self.shell, draft_text.shown_sql(case), "draft.sql")

    def _go_to(self, case_ids: Sequence[str]) -> None:
        """To the first of them in the list."""
        wanted = set(case_ids)
        if not any(row.case_id in wanted for row in self.drafts.rows):
            self._filter_field.do_close()
        places = (place for place, row in enumerate(self.drafts.rows) if row.case_id in wanted)
        self.drafts.move_to(next(places, self.drafts.cursor))

    def _tell(self, news: Text) -> None:
        self._told = news
        self.update()
        self._describe()
        self.refresh_hints()

    def _set_filter(self, text: str) -> None:
        if text.strip() != self.drafts.filter.text:
            self.drafts.set_filter(text)
            self.update()

    def _counts(self) -> str:
        drafts, workspace = self.drafts, self.workspace
        if not (workspace.drafts_loaded.is_set() or drafts.waiting):
            return "Inbox"
        found = sum(row.case_id in drafts.waiting for row in drafts.rows)
        of_all = f"{found:,} of " * bool(drafts.filter.text)
        cases = f", {counted(len(workspace.cases), 'case')}" * workspace.cases_loaded.is_set()
        return f"{of_all}{counted(len(drafts.waiting), 'draft')}{cases}"

    def _why_empty(self) -> str:
        key, cases = self.shell.keymap.key, self.workspace.cases
        if not self.workspace.drafts_loaded.is_set():
            return "Loading…"
        if self.drafts.waiting:
            clears = f"No draft matches. {key('close')} clears the filter."
            return self.drafts.filter.problem or clears
        if not self.shell.may("draft_cases"):
            return "No draft waits."
        if cases:
            run = f"{key('start_run')} to run the {counted(len(cases), 'case')}"
            return f"No draft waits. Press {run}, {key('draft_cases')} to draft more."
        return f"No draft waits. Press {key('draft_cases')} to draft cases from logs or SQL."

    def _describe(self) -> None:
        case, drafts = self.drafts.current, self.drafts
        if case is None:
            self._detail.heading, self._rows_of = "", None
            self._detail.show([])
            self._preview.say("", heading="")
            return
        is_changed = drafts.etag_seen(case) != case.etag
        changed = line("changed by someone else" * is_changed, "review")
        self._detail.heading = joined([case.case_id, changed, line(case.draft.source, "muted")])
        database = case.database * (len(self.workspace.product.databases) > 1)
        earlier = list(drafts.order.turns_before(case))
        of = case.draft.phrasing_of
        original = of and next((x.question for x in self.workspace.cases if x.case_id == of), "")
        self._detail.show(draft_text.describe(case, earlier, original, database))
        if self._rows_of != (case.name, case.etag):
            self._rows_of = case.name, case.etag
            self._preview.show_stored(case, self._without_rows(case))

    def _without_rows(self, case: Case) -> str:
        if not draft_text.shown_sql(case):
            return ""
        execute = f" {self.shell.keymap.key('check_case')} executes the query."
        return "No rows are stored." + execute * self.shell.may("check_case")
