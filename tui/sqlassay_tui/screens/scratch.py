"""A place to try queries during a review, above the two results in question."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.widgets import Static

from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.dialogs.dialog import Dialog
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import files, guide, review
from sqlassay_tui.shell import InputError
from sqlassay_tui.state.comparisons import Compared, Comparisons, Subject
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.comparison import table_notes
from sqlassay_tui.text.whole_answer import step_number
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.preview_table import PreviewTable
from sqlassay_tui.widgets.query_writer import SCHEMA_HINTS, QueryWriter
from sqlassay_tui.widgets.table_diff import TableDiff
from sqlassay_tui.wording import printable

_OWN = "Any query"


class Scratch(Dialog):
    """Each query is a copy. Nothing is stored unless one is made the expected SQL."""

    def __init__(
        self,
        workspace: Workspace,
        result: Result,
        as_of: str,
        edits: dict[str, str],
        on_saved: Callable[[Case], None],
    ) -> None:
        super().__init__(f" Scratch query for {result.case_id} " + f"as of {as_of} " * bool(as_of))
        self._workspace, self._result, self._as_of = workspace, result, as_of
        self._on_saved = on_saved
        self._originals = _queries_of(result)
        # By title, the copies that were changed. They outlive the screen, and are on disk while
        # it is open.
        self._edits, self._has_closed = edits, False
        self._key = Key(workspace.id, f"the scratch query for {result.case_id}")
        if isinstance(kept := self.shell.unsaved.get(self._key), dict):
            # Another run's answer may not have a query of that title.
            edits |= {
                title if title in self._originals else _OWN: str(kept[title]) for title in kept
            }
        is_case_at_fault = result.case_to_fix or not result.generated_sql
        first = next((title for title in self._originals if title.startswith("Expected")), _OWN)
        self._title = next(reversed(edits), first if is_case_at_fault else "Model SQL")
        self._writer = QueryWriter("A query that only reads")
        self._sql, self._schema = self._writer.sql, self._writer.schema
        self._preview = PreviewTable()
        self._tables = TableDiff()
        self._tables.on_moved = self._load_more
        self._comparisons = Comparisons(self.shell.client, self.shell.attempt, self._show_tables)

    def body(self) -> ComposeResult:
        question = printable(self._result.question[:1000], one_line=True)
        yield Static(question, markup=False, id="question")
        yield self._writer
        yield self._preview
        yield self._tables
        yield self._status

    def begin(self) -> None:
        self._show_query(self._title)
        if (written := self.shell.unsaved.get_lent(self._key)) is not None:
            self._sql.text = written
            self._keep_edit()
            self.shell.unsaved.drop_lent(self._key)
        self._schema.load(self._workspace.product.name, self._result.database)
        self._comparisons.want([Subject.of(self._result)])
        self._preview.say(f"{self.shell.keymap.key('preview')} executes the query.")

    def hints(self) -> Sequence[Hint]:
        if self.focused is self._schema:
            return SCHEMA_HINTS
        first: list[Hint] = [("preview", "run"), "next_query", ("save", "make expected")]
        return [*first, "outside_editor", "next_pane"]

    def do_help(self) -> None:
        explanation = (
            "These are copies: editing one changes neither the answer nor the case. They run "
            "read-only on today's data, while the two tables at the bottom are the run's. Tab "
            "completes a name, and again gives the next."
        )
        guide.show_help(self.shell, explanation, {})

    def do_palette(self) -> None:
        guide.show_palette(self.shell)

    def do_open(self) -> None:
        if values := self._tables.row_under_cursor():
            self.app.push_screen(Reader("Row", values))

    def do_preview(self) -> None:
        self.report("")
        if self._sql.text.strip():
            product, database = self._workspace.product.name, self._result.database
            heading = self._heading_of(self._title)
            self._preview.execute(product, database, self._sql.text, heading, as_of=self._as_of)

    def do_next_query(self) -> None:
        self._keep_edit()
        titles = list(self._originals)
        self._show_query(titles[(titles.index(self._title) + 1) % len(titles)])

    def do_outside_editor(self) -> None:
        # The last title is the one that the editor's file comes back under.
        self._edits.pop(self._title, None)
        self.shell.unsaved.keep(self._key, self._edits | {self._title: self._sql.text})
        try:
            self._sql.text = files.edit_outside(self.shell, self._sql.text, self._key)
        except InputError as problem:
            self.report(str(problem), "bad")
        else:
            self.do_preview()
        self._keep_edit()
        self.shell.unsaved.drop_lent(self._key)

    def do_save(self) -> None:
        if sql := self._sql.text.strip():
            product = self._workspace.id
            review.make_expected(self.shell, product, self._result, sql, self._saved)

    def on_text_area_changed(self) -> None:
        self._keep_edit()

    def close(self) -> None:
        self._keep_edit()
        self._has_closed = True
        self.shell.unsaved.drop(self._key)
        super().close()

    def _saved(self, case: Case) -> None:
        self.close()
        self._on_saved(case)

    def _keep_edit(self) -> None:
        if self._has_closed:
            return
        self._edits.pop(self._title, None)
        if self._sql.text != self._originals[self._title]:
            self._edits[self._title] = self._sql.text
        self._sql.border_title = self._heading_of(self._title)
        if self._edits:
            self.shell.unsaved.keep(self._key, self._edits)
        else:
            self.shell.unsaved.drop(self._key)

    def _heading_of(self, title: str) -> str:
        return title + ", edited" * (title in self._edits and title != _OWN)

    def _show_query(self, title: str) -> None:
        self._title = title
        self._sql.text = self._edits.get(title, self._originals[title])
        self._sql.border_title = self._heading_of(title)
        self.set_focus(self._sql)

    def _show_tables(self, subject: Subject) -> None:
        compared = self._comparisons.get(subject) or Compared()
        again = f"{self.shell.keymap.key('execute_again')} in the review"
        self._tables.show(compared, *table_notes(self._result, compared, again))

    def _load_more(self) -> None:
        if self._tables.wants_more:
            self.shell.attempt(lambda: self._comparisons.load_more(Subject.of(self._result)))


def _queries_of(result: Result) -> dict[str, str]:
    """By their titles."""
    match = step_number(result, "match")
    queries, count = {"Model SQL": result.generated_sql}, len(result.expected_sql)
    for place, sql in enumerate(result.expected_sql, 1):
        queries["Expected SQL" + f" {place} of {count}" * (count > 1)] = sql
    queries["Repaired SQL"] = result.repair.sql
    for number, sql in enumerate(result.queries, 1):
        if sql != result.generated_sql:
            queries[f"Step {number}" + ", which matches" * (number == match)] = sql
    return {title: sql for title, sql in queries.items() if sql} | {_OWN: ""}
