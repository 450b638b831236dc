"""The case editor on a draft: it asks for what is missing, and guards against the disliked SQL."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import groupby

from rich.text import Text

from sqlassay.client import SqlassayError
from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.dialogs.question import Answer, Question
from sqlassay_tui.screens.case_editor import LABEL_WIDTH, CaseEditor
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.lines import labelled, line
from sqlassay_tui.widgets.key_bar import Hint

_TOKEN = re.compile(r"--[^\n]*|/\*.*?(?:\*/|$)|('[^']*'|\w+|\S)", re.DOTALL)
_FINDINGS_TOLD = 2


class DraftEditor(CaseEditor):
    """With `approves`, it says that saving approves the draft, which `on_saved` then does."""

    def __init__(
        self,
        workspace: Workspace,
        draft: Case,
        on_saved: Callable[[Case], None],
        *,
        approves: bool,
        outside: bool,
    ) -> None:
        self._draft, self._approves = draft, approves
        self._wrong = _statements(draft.draft.wrong_sql)
        if self._has_disliked(draft.expected_sql):
            # Someone has said that it is right.
            self._wrong = set()
        start = deepcopy(draft)
        if self._wrong and not (draft.expected_sql or draft.expects or draft.rubric):
            start.expected_sql.append(draft.draft.wrong_sql)
        super().__init__(workspace, start, on_saved, outside=outside)
        self._only_asks = approves and not draft.question and bool(draft.expected_sql)
        task = "Write the question of" if self._only_asks else "Write the right SQL of"
        self._heading = f" {task if approves else 'Edit'} draft {draft.case_id} "

    def begin(self) -> None:
        super().begin()
        if self._only_asks:
            for widget in (self._schema, *self.query(".field")[1:]):
                widget.display = False
        if not self._draft.question:
            self.set_focus(self._question)
        if (queries := self._stored.expected_sql) and queries == self._typed_case().expected_sql:
            preview = f"{self.shell.keymap.key('preview')} shows the query's result."
            self._preview.show_stored(self._draft, preview)

    def hints(self) -> Sequence[Hint]:
        if not self._approves:
            return super().hints()
        return [("open" if self._enter_saves else "save", "save and approve"), *super().hints()[1:]]

    def on_text_area_changed(self) -> None:
        self._sql.border_title = self._query_title()

    def do_open(self) -> None:
        if self._enter_saves:
            self.do_save()
        else:
            super().do_open()

    def do_save(self) -> None:
        typed = self._typed_case()
        if self._approves and not typed.question:
            self.set_focus(self._question)
            self.report("Write the question that this query answers.", "bad")
        elif self._has_disliked(typed.expected_sql):
            answers: dict[str, Answer] = {"Keep editing": None, "Leave it out": self._save_the_rest}
            answers["It is right"] = super().do_save
            message = (
                "This is the query of the answer that a user disliked. If it is expected, an agent "
                "that gives that answer again is graded Good."
            )
            self.app.push_screen(Question("Expect the disliked SQL?", message, answers))
        else:
            super().do_save()

    @property
    def _enter_saves(self) -> bool:
        return self._only_asks and self.focused is self._question

    def _has_disliked(self, queries: Sequence[str]) -> bool:
        return bool(self._wrong) and any(self._wrong & _statements(query) for query in queries)

    def _save_the_rest(self) -> None:
        self._queries = [each for each in self._queries if not self._has_disliked([each])] or [""]
        self._show_query(0)
        super().do_save()

    def _to_store(self, typed: Case) -> list[str]:
        # What the editor opened with may be the disliked query, which is not stored.
        others = [name for name in self._changed(typed) if name != "expected_sql"]
        return others + ["expected_sql"] * (typed.expected_sql != self._draft.expected_sql)

    def _show_refusal(self, error: SqlassayError) -> None:
        super()._show_refusal(error)
        if error.reason == "NOT_FOUND":
            self._preview.say("Someone else has rejected this draft.", "bad", "! Not saved")

    def _warn_of_findings(self, saved: Case) -> None:
        if saved.findings != self._draft.findings:
            super()._warn_of_findings(saved)

    def _query_title(self) -> str:
        is_wrong = self._has_disliked([self._sql.text])
        return "The disliked SQL: correct it" if is_wrong else super()._query_title()

    def _setting_lines(self) -> list[Text]:
        draft = self._draft.draft
        facts = {"User": draft.comment, "Agent": draft.reply}
        facts["Source"] = draft.source * (not self._draft.question)
        said = [
            labelled(name.ljust(LABEL_WIDTH), line(fact)) for name, fact in facts.items() if fact
        ]
        findings = (line(f"! {each.detail}", "review") for each in self._draft.findings)
        return [*super()._setting_lines(), *said, *list(findings)[:_FINDINGS_TOLD]]


def _statements(sql: str) -> set[tuple[str, ...]]:
    """Each without its layout, comments and case, which make it no other query."""
    tokens = (each if each[0] == "'" else each.lower() for each in _TOKEN.findall(sql) if each)
    return {tuple(part) for is_end, part in groupby(tokens, lambda x: x == ";") if not is_end}
