"""The product's cases."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.flows import audit, cases, drafting, exporting, files, importing, strength
from sqlassay_tui.flows.policy import policy_words
from sqlassay_tui.screens.page import FILTERS, TURN_FILTERS, Page
from sqlassay_tui.state.background import Load
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import case_text
from sqlassay_tui.text.drafts import MODEL_WRITTEN
from sqlassay_tui.text.lines import joined, labelled, line
from sqlassay_tui.widgets.case_list import CaseList
from sqlassay_tui.widgets.filter_field import FilterField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.preview_table import PreviewTable
from sqlassay_tui.widgets.text_pane import TextPane
from sqlassay_tui.wording import counted

_FIRST_STEPS = {
    "draft_cases": "drafts cases from chat logs, traces, a query history or saved SQL.",
    "show_inbox": "opens the drafts, each with its SQL and rows, to approve or reject.",
    "start_run": "asks your agent the approved cases, and grades its answers.",
}


class CasesPage(Page):
    tab = "show_cases"
    explanation = (
        "A case is a question with the queries that answer it. LAST 5 is its verdict in recent "
        "runs, oldest first. `≈3` marks one of three phrasings of a question, and `└` a turn that "
        "follows another.\n\n"
        "  `+` good    `-` bad    `?` to review    `!` expected SQL broken"
    )
    filters = (
        FILTERS
        | {
            "is:new": "No recent verdict",
            "is:manual": "No expected SQL",
            "is:flagged": "With a finding; or one kind, such as finding:empty",
        }
        | TURN_FILTERS
    )

    def __init__(self, workspace: Workspace, on_drafted: drafting.OnDrafted) -> None:
        super().__init__(workspace)
        self._on_drafted = on_drafted
        self._deleted: list[list[Case]] = []
        self._described = Case()
        self._checks = 0
        self.main = self._list = CaseList(workspace)
        self._list.on_moved = self._describe
        self._filter_field = FilterField(self._list, self._set_filter)
        self._detail = TextPane()
        self._preview = PreviewTable()
        self._preview.add_class("idle")

    def compose(self) -> ComposeResult:
        yield self._filter_field
        yield self._list
        yield Horizontal(self._detail, self._preview, classes="split")

    def awaited_by(self, action: str) -> Load | None:
        """The first cases can be used at once, unless a filter or later turns will move them."""
        return (
            self.workspace.cases_loaded
            if self._list.filter.text or self._list.order.has_turns
            else None
        )

    def hints(self) -> Sequence[Hint]:
        if not self.workspace.cases:
            return ["draft_cases", "add_case", "import_cases", "switch_product"]
        first: list[Hint] = ["add_case", "edit_case", "start_run", "filter", "audit"]
        first[2:2] = ["add_turn"] * self._list.order.has_turns
        first += ["import_cases", "draft_cases", "export", "mark", "check_case"]
        return [*first, "add_phrasing", "draft_phrasings", "tag"]

    def update(self) -> None:
        every = self.workspace.cases
        self._list.take_changes()
        marked = self._list.marked_cases()
        self._list.caption = f"{len(marked):,} marked" if marked else ""
        of_all = f"{len(self._list.rows):,} of " if self._list.filter.text else ""
        loaded = self.workspace.cases_loaded.is_set()
        flagged = line(
            f"! {self._list.flagged:,} with findings" * bool(self._list.flagged), "review"
        )
        count = of_all + counted(len(every), "case") if loaded else "Cases"
        drafts = self.workspace.draft_count
        waiting = line(f"{counted(drafts, 'draft')} in the inbox" * bool(drafts), "tag")
        self._list.heading = joined([count, flagged, waiting], "  ")
        self._list.when_empty = self._why_empty()
        if not every:
            self._describe()
        self._list.refresh()

    def subsets(self) -> dict[str, Sequence[Case]]:
        """What a run can be limited to."""
        subsets = {"marked": self._list.marked_cases(), "filtered": self._list.rows}
        return {
            word: some
            for word, some in subsets.items()
            if some and (word == "marked" or self._list.filter.text)
        }

    def do_filter(self) -> None:
        self.start_filter()

    def do_mark(self) -> None:
        if case := self._list.current:
            self._list.marked ^= {case.name}
            self._list.move(1)
            self.update()

    def do_mark_all(self) -> None:
        self._list.marked = (
            set() if self._list.marked_cases() else {case.name for case in self._list.rows}
        )
        self.update()

    def do_add_case(self) -> None:
        self._edit(Case(database=(self._list.current or Case()).database))

    def do_edit_case(self) -> None:
        if case := self._list.current:
            self._edit(case)

    async def do_open(self) -> None:
        await self.shell.perform("edit_case")

    def do_edit_case_outside(self) -> None:
        if case := self._list.current:
            self._edit(case, outside=True)

    def do_add_phrasing(self) -> None:
        if case := self._list.current:
            cases.add_phrasing(self.shell, self.workspace, case, self._go_to)

    def do_add_turn(self) -> None:
        if case := self._list.current:
            kept = {
                name: getattr(case, name) for name in ("database", "tags", "variables", "as_of")
            }
            self._edit(Case(follows=case.case_id, **kept))

    def do_import_cases(self) -> None:
        importing.import_cases(self.shell, self.workspace)

    def do_draft_cases(self) -> None:
        drafting.draft_cases(self.shell, self.workspace, self._on_drafted)

    def do_draft_phrasings(self) -> None:
        if chosen := self._chosen():
            drafting.draft_phrasings(self.shell, self.workspace, chosen, self._on_drafted)

    def do_export(self) -> None:
        exporting.export_cases(self.shell, self.workspace)

    def do_audit(self) -> None:
        audit.audit(self.shell, self.workspace, self._list.marked_cases())

    def do_audit_strength(self) -> None:
        strength.audit_strength(self.shell, self.workspace, self._list.marked_cases())

    def do_accept_drift(self) -> None:
        audit.accept_drift(self.shell, self.workspace, self._list.marked_cases() or self._list.rows)

    def do_check_case(self) -> None:
        if (case := self._list.current) and case.expected_sql:
            count = len(case.expected_sql)
            index, self._checks = self._checks % count, self._checks + 1
            heading = f"Query {index + 1} of {count}" if count > 1 else "Result"
            product = self.workspace.product.name
            self._preview.remove_class("idle")
            sql = case.expected_sql[index]
            self._preview.execute(product, case.database, sql, heading, as_of=case.as_of)

    def do_tag(self) -> None:
        if chosen := self._chosen():
            cases.tag(self.shell, self.workspace, chosen)

    def do_delete_case(self) -> None:
        if chosen := self._chosen():
            cases.delete(self.shell, self.workspace, self._list.order, chosen, self._deleted)

    def do_undo(self) -> None:
        if not self._deleted:
            self.shell.say("No delete to undo.")
            return
        deleted = self._deleted.pop()
        self.shell.attempt(lambda: cases.undelete(self.shell, deleted), "Undo the delete")

    def do_copy(self) -> None:
        if case := self._list.current:
            files.copy(self.shell, ";\n".join(case.expected_sql), "the expected SQL")

    def do_write(self) -> None:
        if case := self._list.current:
            files.write_text(self.shell, ";\n".join(case.expected_sql), "expected.sql")

    def _edit(self, case: Case, *, outside: bool = False) -> None:
        from sqlassay_tui.screens.case_editor import CaseEditor

        self.app.push_screen(CaseEditor(self.workspace, case, self._go_to, outside=outside))

    def _go_to(self, case: Case) -> None:
        self.workspace.put_cases([case])
        if (place := self._list.find(case.name)) is not None:
            self._list.move_to(place)

    def _set_filter(self, text: str) -> None:
        if text.strip() != self._list.filter.text:
            self._list.set_filter(text)
            self.update()

    def _chosen(self) -> list[Case]:
        return self._list.marked_cases() or ([self._list.current] if self._list.current else [])

    def _why_empty(self) -> str:
        key = self.shell.keymap.key
        if not self.workspace.cases_loaded.is_set():
            return "Loading…"
        if self.workspace.cases:
            return (
                self._list.filter.problem or f"No case matches. {key('close')} clears the filter."
            )
        if self.workspace.draft_count:
            return f"No cases yet. Press {key('show_inbox')} to approve some of the drafts."
        draft, add, load = map(key, ("draft_cases", "add_case", "import_cases"))
        ways = f"{draft} to draft from logs or SQL, {add} to add, {load} to import"
        return f"No cases yet. Press {ways}."

    def _describe(self) -> None:
        case = self._list.current or Case()
        if (case.name, case.expected_sql) != (self._described.name, self._described.expected_sql):
            self._checks = 0
            self._preview.say("")
            self._preview.add_class("idle")
        self._described = case
        self._detail.heading = case.case_id
        check = f"{self.shell.keymap.key('check_case')} shows the result"
        self._detail.caption = check if case.expected_sql else ""
        earlier = list(self._list.order.turns_before(case))
        facts = {
            "Database": case.database * (len(self.workspace.product.databases) > 1),
            "Question": MODEL_WRITTEN * (MODEL_WRITTEN in case.tags),
            "Group": case.group,
            "Context": case.context,
            "Rubric": case.rubric,
            "Grading": ", ".join(["must pass"] * case.must_pass + policy_words(case.policy)),
        }
        self._detail.show(case_text.describe(case, earlier, facts) if case.name else self._guide())

    def _guide(self) -> list[Text]:
        """For a product that has no cases."""
        workspace, keymap = self.workspace, self.shell.keymap
        if workspace.cases or not (workspace.cases_loaded.is_set() and self.shell.may("approve")):
            return []
        steps = (labelled(keymap.key(name), step, "key") for name, step in _FIRST_STEPS.items())
        return [line("From real use to a first run", "strong"), *steps]
