"""The product's cases."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.flows import audit, cases, drafting, exporting, files, importing, strength
from sqlassay_tui.flows.policy import policy_words
from sqlassay_tui.screens.page import FILTERS, TURN_FILTERS, Page
from sqlassay_tui.state.background import Load
from sqlassay_tui.state.filters import Filter, case_facets
from sqlassay_tui.state.turn_order import TurnOrder
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import case_text
from sqlassay_tui.text.drafts import MODEL_WRITTEN
from sqlassay_tui.text.lines import fit, joined, labelled, line
from sqlassay_tui.text.result_text import verdict_symbol
from sqlassay_tui.widgets.filter_field import FilterField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.preview_table import PreviewTable
from sqlassay_tui.widgets.row_list import Column, RowList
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
        self._marked: set[str] = set()
        self._deleted: list[list[Case]] = []
        self._order = TurnOrder([])
        self._filter = self._parse("")
        # Under a filter, the ids of the listed cases, which a turn can stand under.
        self._found: set[str] | None = None
        self._listed: list[Case] | None = None
        self._phrasings: Counter[str] = Counter()
        self._described = Case()
        self._checks = self._flagged = self._widest_word = 0
        self._has_tags = False
        columns: list[Column[Case]] = [
            Column("  ID", self._marked_id, width=18),
            Column("QUESTION", self._question, share=1),
            Column("TAGS", _tags, width=len(MODEL_WRITTEN), when=lambda: self._has_tags),
            Column("EXPECTED", self._expected, width=17),
            Column("LAST 5", _history, width=6),
        ]
        self.main = self._list = RowList("Cases", columns, key=lambda case: case.name)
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
        return self.workspace.cases_loaded if self._filter.text or self._order.has_turns else None

    def hints(self) -> Sequence[Hint]:
        if not self.workspace.cases:
            return ["draft_cases", "add_case", "import_cases", "switch_product"]
        first: list[Hint] = ["add_case", "edit_case", "start_run", "filter", "audit"]
        first[2:2] = ["add_turn"] * self._order.has_turns
        first += ["import_cases", "draft_cases", "export", "mark", "check_case"]
        return [*first, "add_phrasing", "draft_phrasings", "tag"]

    def update(self) -> None:
        every = self.workspace.cases
        if self._listed is not every:
            self._listed, self._order = every, TurnOrder(every)
            self._filter = self._parse(self._filter.text)
            self._phrasings = Counter(case.group for case in every if case.group)
            self._has_tags = any(case.tags for case in every)
            findings = [_finding(case) for case in every if case.findings]
            words = {*findings, *(case.expects for case in every)}
            self._flagged, self._widest_word = len(findings), max(map(len, words), default=0)
            self._list.set_rows(self._matching())
        marked = self._marked_cases()
        self._list.caption = f"{len(marked):,} marked" if marked else ""
        of_all = f"{len(self._list.rows):,} of " if self._filter.text else ""
        loaded = self.workspace.cases_loaded.is_set()
        flagged = line(f"! {self._flagged:,} with findings" * bool(self._flagged), "review")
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
        subsets = {"marked": self._marked_cases(), "filtered": self._list.rows}
        return {
            word: some
            for word, some in subsets.items()
            if some and (word == "marked" or self._filter.text)
        }

    def do_filter(self) -> None:
        self.start_filter()

    def do_mark(self) -> None:
        if case := self._list.current:
            self._marked ^= {case.name}
            self._list.move(1)
            self.update()

    def do_mark_all(self) -> None:
        self._marked = set() if self._marked_cases() else {case.name for case in self._list.rows}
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
        audit.audit(self.shell, self.workspace, self._marked_cases())

    def do_audit_strength(self) -> None:
        strength.audit_strength(self.shell, self.workspace, self._marked_cases())

    def do_accept_drift(self) -> None:
        audit.accept_drift(self.shell, self.workspace, self._marked_cases() or self._list.rows)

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
            cases.delete(self.shell, self.workspace, self._order, chosen, self._deleted)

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
        if text.strip() != self._filter.text:
            self._filter = self._parse(text)
            self._list.set_found(self._matching(), is_all=not self._filter.text)
            self.update()

    def _parse(self, text: str) -> Filter[Case]:
        return Filter(text, case_facets(self._order, self.workspace.product.databases))

    def _matching(self) -> list[Case]:
        found = [case for case in self._order.cases if self._filter.matches(case)]
        is_thinned = self._filter.text and self._order.has_turns
        self._found = {case.case_id for case in found} if is_thinned else None
        return found

    def _marked_cases(self) -> list[Case]:
        return [c for c in self._order.cases if c.name in self._marked] if self._marked else []

    def _chosen(self) -> list[Case]:
        return self._marked_cases() or ([self._list.current] if self._list.current else [])

    def _why_empty(self) -> str:
        key = self.shell.keymap.key
        if not self.workspace.cases_loaded.is_set():
            return "Loading…"
        if self.workspace.cases:
            return self._filter.problem or f"No case matches. {key('close')} clears the filter."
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
        earlier = list(self._order.turns_before(case))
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

    def _question(self, case: Case) -> Text:
        is_under = self._found is None or case.follows in self._found
        return case_text.question_cell(case, self._order.place(case).turn, is_under=is_under)

    def _marked_id(self, case: Case) -> Text:
        mark = line("* " if case.name in self._marked else "  ", "review")
        return mark + line(case.case_id, "review" if case.name in self._marked else "muted")

    def _expected(self, case: Case) -> Text:
        count, phrasings = len(case.expected_sql), self._phrasings[case.group]
        words = "none" if not count else "1 query" if count == 1 else f"{count} queries"
        queries = line(words, "muted" if count else "review")
        if case.expects:
            queries = line(case.expects, "tag")
        if case.findings:
            queries = line(_finding(case), "review")
        cell = joined([queries, line(f"≈{phrasings}" * (phrasings > 1), "tag")], " ")
        # The column is sized by a sample of the rows, which may miss every long word.
        return fit(cell, max(cell.cell_len, self._widest_word))


def _finding(case: Case) -> str:
    return f"! {case.findings[0].kind.replace('_', ' ')}"


def _tags(case: Case) -> Text:
    return line(", ".join(sorted(case.tags, key=lambda tag: tag != MODEL_WRITTEN)), "tag")


def _history(case: Case) -> Text:
    return Text().join(verdict_symbol(past.verdict, past.reason) for past in case.recent_verdicts)
