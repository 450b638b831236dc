"""The model's answer beside the expected one, and one key to decide."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from sqlassay.v1.common_pb2 import (
    REASON_BOTH_EMPTY,
    REASON_DOUBTED,
    REASON_SAME_RESULT,
    VERDICT_GOOD,
)
from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import RUN_STATUS_RUNNING, Run
from sqlassay_tui.dialogs.dialog import Waiting
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import files, repairs, review
from sqlassay_tui.screens.finishing_keys import FinishingKeys
from sqlassay_tui.screens.label_keys import LabelKeys
from sqlassay_tui.screens.page import RESULT_FILTERS, Page
from sqlassay_tui.state.background import Load, in_thread
from sqlassay_tui.state.holds import MOST_HELD, RENEW_SECONDS, Holds
from sqlassay_tui.state.repairs import RepairSearches
from sqlassay_tui.state.run_feed import RunFeed
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import conversation, runs
from sqlassay_tui.text.lines import joined, labelled, line
from sqlassay_tui.text.repairs import why_no_search
from sqlassay_tui.text.result_text import change_tally, has_suggestion
from sqlassay_tui.widgets.comparison_view import ComparisonView
from sqlassay_tui.widgets.filter_field import FilterField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.result_summary import ResultSummary
from sqlassay_tui.widgets.review_list import ReviewList
from sqlassay_tui.wording import accuracy_text

_AROUND_HEADING = 6
# More labels than this on their way means that the backend has stalled.
_USUAL_BACKLOG = 2
# The next open questions are held too, or two reviewers could step onto the same one.
_HELD_AHEAD, _OFFERED_AHEAD = 2, 40
_MATCHED = (REASON_SAME_RESULT, REASON_BOTH_EMPTY, REASON_DOUBTED)


class ReviewPage(Page):
    tab = "show_review"
    explanation = (
        "The verdict is your label, else the judge's, else the ruling, else the grade. Labelling "
        "an open question goes to the next open one. `? to fix` marks a case whose expected SQL "
        "finds nothing. Enter on a row of the tables shows its values in full. While answers are "
        "marked, a label goes to all of them. `↳` is a case graded or asked again, and `@name` one "
        "that another reviewer has.\n\n"
        "  `~` differs    `>` only the model has it    `<` only the expected side\n"
        "  `[1]` a cell that differs                 `(name)` an extra column\n"
        "  `▲` the repair's place                    `»12«` doubted words of a reply"
    )
    filters = RESULT_FILTERS

    def __init__(self, workspace: Workspace, feed: RunFeed) -> None:
        super().__init__(workspace)
        self.feed = feed
        self.main = self.results = ReviewList(feed)
        self.results.on_moved = self._show_result
        self._filter_field = FilterField(self.results, self._set_filter)
        self._summary = ResultSummary()
        self.comparison = ComparisonView()
        self._searches = RepairSearches(self.shell.client, self.run_worker, feed.put_searched)
        self.label_keys = LabelKeys(
            self.shell, feed, self.results, workspace.id, self.go_to, self._tell
        )
        self.finishing_keys = FinishingKeys(
            self.shell, workspace, feed, self.results, self.go_to, self._tell
        )
        self._holds = Holds(self.shell.client, feed, self._may_hold, self._others_moved)
        self._seeks_open_question = False
        # A result to go to, once the run's results are here.
        self._wanted: str | None = None
        # What the last key did.
        self._told: Text | str = ""
        self._was_cut_off = False

    def compose(self) -> ComposeResult:
        yield self._filter_field
        yield self.results
        yield self._summary
        yield self.comparison

    @property
    def run(self) -> Run:
        return self.feed.run

    def on_mount(self) -> None:
        self.set_interval(RENEW_SECONDS, self._holds.renew)
        self.shell.attempt(self.finishing_keys.follow_ups.load_earlier)

    def on_hide(self) -> None:
        self._searches.want(None)
        self._holds.want([])

    def on_unmount(self) -> None:
        self._searches.want(None)

    def other_targets(self) -> list[object]:
        return [self.comparison, self.label_keys, self.finishing_keys]

    def awaited_by(self, action: str) -> Load | None:
        opens_row = action == "open" and self.screen.focused is self.comparison.tables
        return self.comparison.awaited_by(action) if opens_row else None

    def hints(self) -> Sequence[Hint]:
        result = self.results.result or Result()
        if count := len(self.results.marked):
            labels = [("label_good", f"{count:,} good"), ("label_bad", f"{count:,} bad")]
            return [*labels, ("mark_all", "unmark"), "mark", "note", "regrade", "ask_case"]
        hints: list[Hint] = ["label_good", "label_bad"]
        hints += [("mark_all", "mark these"), "next_cause"] * self.results.is_grouped
        hints += ["conversation"] * bool(result.follows)
        hints += ["take_suggestion"] if has_suggestion(result) else []
        if result.case_to_fix:
            hints.append(("edit_case", "edit case"))
        elif repairs.is_repairable(result):
            hints.append(("counter_example", "repair"))
        elif result.reason in _MATCHED and result.generated_sql:
            hints.append("counter_example")
        hints.append("undo")
        hints += ["execute_again"] if self.comparison.expired else []
        if len(result.expected_sql) > 1:
            hints.append("other_expected")
        elif result.baseline.generated_sql:
            hints.append(("other_expected", "baseline"))
        hints += [] if self.results.is_grouped else ["group"]
        hints += ["next_difference", "scratch", "note"]
        hints += ["accept"] * bool(result.generated_sql and not result.expects)
        return [*hints, "only_differences", "zoom", "filter", "transcript"]

    def update(self) -> None:
        self.results.heading = self._heading()
        self._show_news()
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
            # The next keys are typed for a plain list.
            self.results.marked = set()
            self.results.group_by(None)
            self._filter_field.fill(terms)
        self.update()
        if name is not None:
            if self.results.find(name) is None:
                self._filter_field.do_close()
            self.results.move_to(self.results.find(name) or 0)

    async def keep_clear_of_others(self) -> None:
        """Before the first key, since the cursor must never move under a reviewer's hand."""
        await self._holds.settled()
        if (result := self.results.result) and result.case_id in self._holds.others:
            following = self.label_keys.next_open()
            self.results.move_to(self.results.cursor if following is None else following)

    def do_group(self) -> None:
        async def load() -> None:
            found = await in_thread(self.shell.client.get_breakdown, self.run)
            self.results.group_by(found.shared_causes)
            self.results.move_to(0)
            await self.keep_clear_of_others()
            explain = f"{self.shell.keymap.key('explain_run')} finds more causes"
            self._tell(explain * bool(found.explainable and self.shell.may("explain_run")))
            waiting.close()

        if self.results.is_grouped:
            self.results.group_by(None)
        else:
            # If it fails, the keys that were typed for one group must not reach the whole list.
            waiting = Waiting("Group by cause", load)
            self.app.push_screen(waiting)

    def do_next_cause(self) -> None:
        self._move_to_group(1)

    def do_previous_cause(self) -> None:
        self._move_to_group(-1)

    def do_counter_example(self) -> None:
        result = self.results.result
        if result and (hindrance := why_no_search(result)):
            self.shell.say(hindrance)
        elif result and (result.reason in _MATCHED or result.grade == VERDICT_GOOD):
            review.show_counter_example(self.shell, result)
        elif result:
            repairs.show_repair(self.shell, result)

    def do_next_case(self) -> None:
        self.results.move(1)

    def do_previous_case(self) -> None:
        self.results.move(-1)

    def do_filter(self) -> None:
        self.start_filter()

    def do_open(self) -> None:
        if values := self.comparison.tables.row_under_cursor():
            self.app.push_screen(Reader("Row", values))
        elif result := self.results.result:
            review.show_details(self.shell, result, self.feed.run_of(result.name).currency)

    def do_transcript(self) -> None:
        if result := self.results.result:
            review.show_transcript(self.shell, result)

    def do_conversation(self) -> None:
        if (result := self.results.result) and result.turn:
            turns = [*self.feed.turns_before(result), result]
            told = conversation.describe(turns, self.feed.run_of(result.name).history)
            self.app.push_screen(Reader(f"Conversation up to {result.case_id}", list(told)))
        elif result:
            self.shell.say("This case is no turn of a conversation.")

    def do_copy(self) -> None:
        if (result := self.results.result) and self._means_the_reply(result):
            files.copy(self.shell, result.reply, "the reply")
        elif result:
            files.copy(self.shell, result.generated_sql, "the model's SQL")

    def do_write(self) -> None:
        if (result := self.results.result) and self._means_the_reply(result):
            files.write_text(self.shell, result.reply, "reply.txt")
        elif result:
            files.write_text(self.shell, result.generated_sql, "model.sql")

    def _means_the_reply(self, result: Result) -> bool:
        is_in_it = self.screen.focused is self.comparison.answer
        return bool(result.reply) and (is_in_it or not result.generated_sql)

    def _set_filter(self, text: str) -> None:
        self.results.set_filter(text)
        self._show_news()

    def _move_to_group(self, step: int) -> None:
        if not self.results.is_grouped:
            self.do_group()
        elif not self.results.move_to_group(step):
            self._tell("the last group" if step > 0 else "the first group")

    def _show_news(self) -> None:
        flips = change_tally(self.feed.changes, brief=True)
        against = labelled(f"against {self.run.baseline}:", flips)
        has_baseline = self.run.baseline and self.feed.loaded.is_set()
        behind = len(self.shell.labels.unconfirmed)
        backlog = line(f"{behind:,} not stored yet" * (behind > _USUAL_BACKLOG), "review")
        if self.shell.labels.failed:
            self._told = ""
        news = [backlog, self.results.marks_text(), self._told]
        self.results.caption = joined([*news, against if has_baseline else ""])

    def _heading(self) -> Text:
        title, scores = f"Run #{self.run.number}", self.run.scores
        whole = joined([title, runs.tallies(scores), runs.accuracy(scores)], "  ")
        if whole.cell_len <= self.app.size.width - _AROUND_HEADING:
            return whole
        return joined([title, accuracy_text(scores), runs.tallies(scores, brief=True)], "  ")

    def _tell(self, outcome: Text | str) -> None:
        self._told = outcome
        self.update()
        self.refresh_hints()

    def _show_result(self) -> None:
        results, result = self.results, self.results.result
        self.label_keys.note_the_cursor()
        self._summary.show(result, self.feed.turns_before(result) if result else [])
        ahead = self.label_keys.open_ahead(_OFFERED_AHEAD)
        free = [name for name in ahead if self.feed.result(name).case_id not in results.taken]
        below = results.rows[results.cursor + 1 : results.cursor + 3]
        likely = dict.fromkeys([*below[:1], *free[:1], *below[1:]])
        self.comparison.show(result, [*map(self.feed.result, likely)][:2])
        self._searches.want(result if self._may_search_unasked() else None)
        cause = results.group.members if results.group and results.group.is_cause else ()
        mine = self._case_ids([result.name, *results.marked, *cause] if result else [])
        wanted = [*dict.fromkeys([*mine, *self._case_ids(ahead)])] if self.display else []
        self._holds.want(wanted, len(mine) + _HELD_AHEAD)

    def _case_ids(self, names: Sequence[str]) -> list[str]:
        return [*dict.fromkeys(self.feed.result(name).case_id for name in names[:MOST_HELD])]

    def _may_hold(self) -> bool:
        # A call would start a backend that was stopped.
        return self.shell.may("label_good") and not self.workspace.connection.problem

    def _others_moved(self) -> None:
        self.results.taken = self._holds.others
        self.results.refresh()

    def _may_search_unasked(self) -> bool:
        # A search would take a worker from a run's verdicts, and start a backend that was stopped.
        is_held_up = self.run.status == RUN_STATUS_RUNNING or self.workspace.connection.problem
        return self.display and self.shell.may("explain_run") and not is_held_up
