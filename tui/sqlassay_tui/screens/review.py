"""The model's answer beside the expected one, and one key to decide."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult

from sqlassay.v1.common_pb2 import (
    REASON_BOTH_EMPTY,
    REASON_DOUBTED,
    REASON_SAME_RESULT,
    VERDICT_BAD,
    VERDICT_GOOD,
    Verdict,
)
from sqlassay.v1.results_pb2 import Label, Result
from sqlassay.v1.runs_pb2 import RUN_STATUS_RUNNING, Run
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import files, repairs, review
from sqlassay_tui.screens.case_editor import open_stored_case
from sqlassay_tui.screens.page import RESULT_FILTERS, Page
from sqlassay_tui.state.repairs import RepairSearches
from sqlassay_tui.state.review_queue import ReviewQueue
from sqlassay_tui.state.run_feed import RunFeed, is_open
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import runs
from sqlassay_tui.text.lines import joined, labelled, line
from sqlassay_tui.text.result_text import change_tally, has_suggestion, verdict_text
from sqlassay_tui.widgets.comparison_view import ComparisonView
from sqlassay_tui.widgets.filter_field import FilterField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.result_list import ResultList
from sqlassay_tui.widgets.result_summary import ResultSummary
from sqlassay_tui.wording import accuracy_text

_AROUND_HEADING = 6
# More labels than this on their way means that the backend has stalled.
_USUAL_BACKLOG = 2
_MATCHED = (REASON_SAME_RESULT, REASON_BOTH_EMPTY, REASON_DOUBTED)


class ReviewPage(Page):
    tab = "show_review"
    explanation = (
        "The verdict is your label, else the judge's, else the ruling, else the grade. Labelling "
        "an open question goes to the next open one. `? to fix` marks a case whose expected SQL "
        "finds nothing. Enter on a row of the tables shows its values in full.\n\n"
        "  `~` differs    `>` only the model has it    `<` only the expected side\n"
        "  `[1]` a cell that differs                 `(name)` an extra column"
    )
    filters = RESULT_FILTERS

    def __init__(self, workspace: Workspace, feed: RunFeed) -> None:
        super().__init__(workspace)
        self.feed = feed
        self._queue = ReviewQueue(feed)
        self.main = self.results = ResultList(feed, brief=True)
        self.results.on_moved = self._show_result
        self._filter_field = FilterField(self.results, self.results.set_filter)
        self._summary = ResultSummary()
        self.comparison = ComparisonView()
        self._searches = RepairSearches(self.shell.client, self.run_worker)
        self._seeks_open_question = False
        # A result to go to, once the run's results are here.
        self._wanted: str | None = None
        # What the last key did.
        self._told: Text | str = ""
        # The result under the cursor, if it has been open since the cursor came to it.
        self._open_here: str | None = None
        self._was_cut_off = False

    def compose(self) -> ComposeResult:
        yield self._filter_field
        yield self.results
        yield self._summary
        yield self.comparison

    @property
    def run(self) -> Run:
        return self.feed.run

    def on_hide(self) -> None:
        self._searches.want(None)

    def on_unmount(self) -> None:
        self._searches.want(None)

    def hints(self) -> Sequence[Hint]:
        result = self.results.result or Result()
        hints: list[Hint] = ["label_good", "label_bad"]
        hints += ["take_suggestion"] if has_suggestion(result) else []
        if result.case_to_fix:
            hints.append(("edit_case", "edit case"))
        elif repairs.is_repairable(result):
            hints.append(("counter_example", "repair"))
        elif result.reason in _MATCHED:
            hints.append("counter_example")
        hints.append("undo")
        hints += ["execute_again"] if self.comparison.expired else []
        if len(result.expected_sql) > 1:
            hints.append("other_expected")
        elif result.baseline.generated_sql:
            hints.append(("other_expected", "baseline"))
        return [*hints, "note", "accept", "only_differences", "zoom", "filter", "transcript"]

    def update(self) -> None:
        self.results.heading = self._heading()
        flips = change_tally(self.feed.changes, brief=True)
        against = labelled(f"against {self.run.baseline}:", flips)
        behind = len(self.shell.labels.unconfirmed)
        backlog = line(f"{behind:,} not stored yet" * (behind > _USUAL_BACKLOG), "review")
        self.results.caption = joined([backlog, self._told, against if self.run.baseline else ""])
        self.results.take_new_results()
        if self._seeks_open_question and self.feed.loaded.is_set():
            self._seeks_open_question = False
            self.results.sort_by_urgency()
            self.results.move_to(0)
        if self._wanted and self.feed.loaded.is_set():
            self.go_to(self._wanted)
        self._show_result()
        was_cut_off, self._was_cut_off = self._was_cut_off, bool(self.workspace.connection.problem)
        if was_cut_off and not self._was_cut_off:
            self.comparison.load_again_if_failed()

    def go_to(self, name: str | None, terms: str = "") -> None:
        """To a result, or to the first open question among those that `terms` find."""
        self._seeks_open_question, self._told = name is None, ""
        self._wanted = None if self.feed.loaded.is_set() else name
        if name is None:
            self._filter_field.fill(terms)
        self.update()
        if name is not None:
            if self.results.find(name) is None:
                self._filter_field.do_close()
            self.results.move_to(self.results.find(name) or 0)

    def do_label_good(self) -> None:
        self._label_as(VERDICT_GOOD)

    def do_label_bad(self) -> None:
        self._label_as(VERDICT_BAD)

    def do_take_suggestion(self) -> None:
        if (result := self.results.result) and has_suggestion(result):
            suggested = result.suggested_label
            self._label(result, Label(verdict=suggested.verdict, note=suggested.note))
        else:
            self.shell.say("No label is suggested for this answer.")

    def do_counter_example(self) -> None:
        result = self.results.result
        if result and (result.reason in _MATCHED or result.grade == VERDICT_GOOD):
            review.show_counter_example(self.shell, result)
        elif result:
            repairs.show_repair(self.shell, result)

    def do_clear_label(self) -> None:
        if result := self.results.result:
            self._queue.label(result.name, None)
            self._tell(f"{result.case_id}: label cleared")

    def do_note(self) -> None:
        if result := self.results.result:
            review.ask_for_note(self.shell, result, lambda label: self._label(result, label))

    def do_accept(self) -> None:
        if result := self.results.result:
            label = Label(verdict=VERDICT_GOOD, note="Accepted as an expected query.")
            review.accept(
                self.shell, self.workspace.id, result, lambda undo: self._label(result, label, undo)
            )

    def do_undo(self) -> None:
        if not self._queue.steps:
            self.shell.say("No label to undo.")
            return
        step, undone = self._queue.undo()
        self.go_to(step.name)
        case_id = self.feed.result(step.name).case_id
        self._tell(f"{case_id}: undone" * undone)
        if not undone:
            self.shell.complain(f"Not undone: {case_id} was labelled again from elsewhere.")

    def do_next_case(self) -> None:
        self.results.move(1)

    def do_previous_case(self) -> None:
        self.results.move(-1)

    def do_next_difference(self) -> None:
        self.comparison.go_to_difference(1)

    def do_previous_difference(self) -> None:
        self.comparison.go_to_difference(-1)

    def do_left(self) -> None:
        self.comparison.tables.do_left()

    def do_right(self) -> None:
        self.comparison.tables.do_right()

    def do_filter(self) -> None:
        self.start_filter()

    def do_other_expected(self) -> None:
        self.comparison.next_expected()

    def do_only_differences(self) -> None:
        self.comparison.toggle_only_differences()

    def do_execute_again(self) -> None:
        self.comparison.execute_again()

    def do_open(self) -> None:
        if values := self.comparison.row_under_cursor():
            self.app.push_screen(Reader("Row", values))
        elif result := self.results.result:
            review.show_details(self.shell, result)

    def do_transcript(self) -> None:
        if result := self.results.result:
            review.show_transcript(self.shell, result)

    def do_edit_case(self) -> None:
        if result := self.results.result:
            open_stored_case(self.shell, self.workspace, result.case_id, self._saved)

    def do_edit_case_outside(self) -> None:
        if result := self.results.result:
            open_stored_case(self.shell, self.workspace, result.case_id, self._saved, outside=True)

    def do_copy(self) -> None:
        if result := self.results.result:
            files.copy(self.shell, result.generated_sql, "the model's SQL")

    def do_write(self) -> None:
        if result := self.results.result:
            files.write_text(self.shell, result.generated_sql, "model.sql")

    def _saved(self, case: object) -> None:
        self.shell.say("Saved. This run keeps its own copy: regrade it to use the new one.")

    def _heading(self) -> Text:
        title, scores = f"Run #{self.run.number}", self.run.scores
        whole = joined([title, runs.tallies(scores), runs.accuracy(scores)], "  ")
        if whole.cell_len <= self.app.size.width - _AROUND_HEADING:
            return whole
        return joined([title, accuracy_text(scores), runs.tallies(scores, brief=True)], "  ")

    def _label_as(self, verdict: Verdict.ValueType) -> None:
        if result := self.results.result:
            # A note explains the verdict that it was written for.
            note = result.label.note if result.label.verdict == verdict else ""
            self._label(result, Label(verdict=verdict, note=note))

    def _label(
        self, result: Result, label: Label, undo_rest: Callable[[], None] | None = None
    ) -> None:
        self._queue.label(result.name, label, undo_rest)
        rows, cursor = self.results.rows, self.results.cursor
        # Whoever has decided it since, the next key is meant for an open question. After the last
        # one the cursor stays, so that keys too many label no other case.
        was_open = self._open_here == result.name
        following = self._queue.next_open(rows, cursor) if was_open else cursor + 1
        if following is not None:
            self.results.move_to(following)
        ending = line("no open question left", "strong") if following is None else ""
        self._tell(joined([line(f"{result.case_id} ") + verdict_text(label.verdict), ending]))

    def _tell(self, outcome: Text | str) -> None:
        self._told = outcome
        self.update()

    def _show_result(self) -> None:
        result, cursor = self.results.result, self.results.cursor
        if self._open_here != self.results.current:
            self._open_here = result.name if result and is_open(result) else None
        self._summary.show(result)
        ahead = [self.feed.result(name) for name in self.results.rows[cursor + 1 : cursor + 3]]
        self.comparison.show(result, ahead)
        self._searches.want(result if self._may_search_unasked() else None)

    def _may_search_unasked(self) -> bool:
        # A search would take a worker from a run's verdicts, and start a backend that was stopped.
        is_held_up = self.run.status == RUN_STATUS_RUNNING or self.workspace.connection.problem
        return self.display and self.shell.may("explain_run") and not is_held_up
