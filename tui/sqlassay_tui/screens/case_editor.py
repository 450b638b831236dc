"""Writing one case: its question, its acceptable queries, and their results before saving."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from itertools import chain

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from sqlassay.client import SqlassayError
from sqlassay.names import case_name
from sqlassay.v1.cases_pb2 import Case, CreateCaseRequest, GetCaseRequest
from sqlassay_tui.dialogs.dialog import Dialog, Waiting
from sqlassay_tui.dialogs.form import split_list
from sqlassay_tui.dialogs.question import Answer, Question
from sqlassay_tui.dialogs.unsaved_case import EDITED, UnsavedCase
from sqlassay_tui.flows import cases, files, guide
from sqlassay_tui.flows.case_settings import settings_form
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import case_text
from sqlassay_tui.widgets.fields import ChoiceField, TextField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.pane import Lines
from sqlassay_tui.widgets.preview_table import PreviewTable
from sqlassay_tui.widgets.query_writer import SCHEMA_HINTS, QueryWriter

LABEL_WIDTH = 9
_BY_HAND = "Leave it empty to decide by hand."


class CaseEditor(Dialog):
    def __init__(
        self,
        workspace: Workspace,
        case: Case,
        on_saved: Callable[[Case], None],
        *,
        outside: bool = False,
    ) -> None:
        new = " New turn " if case.follows else " New case "
        super().__init__(f" Edit {case.case_id} " if case.name else new)
        self._workspace = workspace
        self._stored = case
        self._on_saved = on_saved
        self._writer = QueryWriter(_BY_HAND)
        self._setting = Lines()
        self._sql, self._schema = self._writer.sql, self._writer.schema
        self._preview = PreviewTable()
        self._make_fields(case)
        self._untouched = self._typed_case()
        self._unsaved = UnsavedCase(self.shell, workspace.id, self._untouched)
        if self._unsaved.restored:
            self._make_fields(self._unsaved.case())
        # What came back is to be seen first.
        self._starts_outside = outside and not self._unsaved.restored

    def _make_fields(self, case: Case) -> None:
        self._settings = deepcopy(case)
        self._queries = list(case.expected_sql) or [""]
        self._index = 0
        self._question = TextField(case.question, "What a user would ask")
        self._tags = TextField(", ".join(case.tags), "Optional, separated by commas")
        self._database = ChoiceField(sorted(self._workspace.product.databases), case.database)
        self._database.on_chosen = self._database_chosen
        self._sql.text = self._queries[0]

    def body(self) -> ComposeResult:
        yield _field("Question", self._question)
        yield _field("Tags", self._tags)
        if len(self._workspace.product.databases) > 1:
            yield _field("Database", self._database)
        yield self._setting
        yield self._writer
        yield self._preview
        yield self._status

    def begin(self) -> None:
        self._show_query(0)
        self._show_setting()
        self._load_schema()
        self.set_focus(self._sql if self._stored.name else self._question)
        self.report(self._unsaved.notice)
        self._back_from_outside()
        if self._starts_outside:
            self.shell.call_after_refresh(self.do_outside_editor)

    def on_input_changed(self) -> None:
        self._keep()

    def on_text_area_changed(self) -> None:
        self._keep()

    def hints(self) -> Sequence[Hint]:
        if self.focused is self._schema:
            return ["save", *SCHEMA_HINTS]
        return ["save", "preview", "next_query", "case_settings", "outside_editor", "next_pane"]

    def do_help(self) -> None:
        explanation = (
            "An answer is good if its result matches that of any expected query. Each query is "
            "executed before the case is stored, and one that is left empty is dropped."
        )
        guide.show_help(self.shell, explanation, {})

    def do_palette(self) -> None:
        guide.show_palette(self.shell)

    def do_open(self) -> None:
        self.focus_next()

    def do_preview(self) -> None:
        self.report("")
        if self._sql.text.strip():
            product, as_of = self._workspace.product.name, self._settings.as_of
            self._preview.execute(product, self._database.value, self._sql.text, as_of=as_of)

    def do_next_query(self) -> None:
        self._queries[self._index] = self._sql.text
        if self._index == len(self._queries) - 1 and self._sql.text.strip():
            self._queries.append("")
        self._show_query((self._index + 1) % len(self._queries))
        self.set_focus(self._sql)

    def do_outside_editor(self) -> None:
        self._unsaved.keep_while_outside(self._typed_case(), self._queries, self._index)
        try:
            self._sql.text = files.edit_outside(self.shell, self._sql.text, self._unsaved.key)
        except InputError as problem:
            self.report(str(problem), "bad")
        else:
            self.do_preview()
        self._back_from_outside()

    def do_case_settings(self) -> None:
        def changed() -> None:
            self._keep()
            self._show_setting()

        key = Key(self._workspace.id, f"the settings of {self._unsaved.key.subject}")
        self.app.push_screen(settings_form(self._settings, key, changed))

    def do_save(self) -> None:
        self._keep()
        self._unsaved.confirm(partial(self.work, "Executing the expected SQL…", self._save))

    def do_close(self) -> None:
        if self.busy:
            super().do_close()
            return
        if not self._changed(self._typed_case()):
            self._end()
            return
        self._keep()
        answers: dict[str, Answer] = {"Keep editing": None, "Save": self.do_save}
        answers |= self._unsaved.ways_to_close(self.close)
        self.app.push_screen(Question("Unsaved changes", "This case was not saved.", answers))

    def _keep(self) -> None:
        self._unsaved.keep_case(self._typed_case())

    def _back_from_outside(self) -> None:
        self._keep()
        self.shell.unsaved.drop_lent(self._unsaved.key)

    def _end(self) -> None:
        self._unsaved.drop()
        self.close()

    def _database_chosen(self) -> None:
        self._keep()
        self._load_schema()

    def _typed_case(self) -> Case:
        self._queries[self._index] = self._sql.text
        typed = deepcopy(self._settings)
        typed.question = self._question.value.strip()
        typed.expected_sql[:] = [query for query in self._queries if query.strip()]
        typed.tags[:] = split_list(self._tags.value)
        if len(self._workspace.product.databases) > 1:
            typed.database = self._database.value
        return typed

    def _changed(self, typed: Case) -> list[str]:
        return [name for name in EDITED if getattr(typed, name) != getattr(self._untouched, name)]

    def _to_store(self, typed: Case) -> list[str]:
        return self._changed(typed)

    async def _save(self) -> None:
        try:
            saved = await self.shell.with_variables(lambda: self._store(self._typed_case()))
        except SqlassayError as error:
            self._show_refusal(error)
            return
        self._on_saved(saved)
        self._end()
        self._warn_of_findings(saved)

    def _warn_of_findings(self, saved: Case) -> None:
        cases.warn_of_findings(self.shell, saved)

    async def _store(self, typed: Case) -> Case:
        client = self.shell.client
        if not self._stored.name:
            parent = self._workspace.product.name
            request = CreateCaseRequest(parent=parent, case_id=typed.case_id, case=typed)
            return await in_thread(client.cases.CreateCase, request)
        changed = self._to_store(typed)
        return await cases.update(client, self._stored, typed, *changed) if changed else typed

    def _show_refusal(self, error: SqlassayError) -> None:
        written = [place for place, query in enumerate(self._queries) if query.strip()]
        failed = int(error.metadata.get("expected_index", len(written)))
        if failed < len(written) and written[failed] != self._index:
            self._show_query(written[failed])
        message = str(error)
        if error.reason == "STALE_ETAG":
            message = (
                "Someone else changed this case while you were editing it, and their version "
                "stands. Close the editor, choose Keep for later, and open the case again."
            )
        self.report("")
        self._preview.say(message, "bad", "! Not saved")

    def _show_query(self, index: int) -> None:
        self._index = index
        self._sql.text = self._queries[index]
        self._sql.border_title = self._query_title()
        self._preview.say(f"{self.shell.keymap.key('preview')} shows the query's result.")

    def _query_title(self) -> str:
        count = len(self._queries)
        return "Expected SQL" + f", {self._index + 1} of {count}" * (count > 1)

    def _show_setting(self) -> None:
        self._setting.show(self._setting_lines())
        self._sql.placeholder = "Leave it empty." if self._settings.expects else _BY_HAND

    def _setting_lines(self) -> list[Text]:
        case, every = self._settings, chain(self._workspace.cases, self._workspace.drafts)
        before = (each for each in every if each.case_id == case.follows)
        question_before = next(before, Case()).question if case.follows else ""
        return case_text.setting(case, question_before, LABEL_WIDTH)

    def _load_schema(self) -> None:
        self._schema.load(self._workspace.product.name, self._database.value)


def open_stored_case(
    shell: Shell,
    workspace: Workspace,
    case_id: str,
    on_saved: Callable[[Case], None],
    *,
    outside: bool = False,
) -> None:
    """Edits a case as it is now, which a run's frozen copy need not be."""

    async def load() -> None:
        request = GetCaseRequest(name=case_name(workspace.id, case_id))
        case = await in_thread(shell.client.cases.GetCase, request)
        waiting.close()
        shell.push_screen(CaseEditor(workspace, case, on_saved, outside=outside))

    # Keys that are typed ahead for the editor must not reach the page, where they would label.
    waiting = Waiting(f"Edit {case_id}", load)
    shell.push_screen(waiting)


def _field(label: str, field: TextField | ChoiceField) -> Horizontal:
    return Horizontal(Static(label, classes="label"), field, classes="field")
