"""The reply, both queries and both tables, for one result."""

from collections.abc import Sequence

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.widget import Widget

from sqlassay.v1.common_pb2 import REASON_DOUBTED, VERDICT_GOOD
from sqlassay.v1.results_pb2 import CompareSqlRequest, Result, SqlLine
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import Load, in_thread
from sqlassay_tui.state.comparisons import Compared, Comparisons, Subject
from sqlassay_tui.text.comparison import table_notes
from sqlassay_tui.text.lines import line
from sqlassay_tui.text.result_text import verdict_text
from sqlassay_tui.text.whole_answer import doubts_reply, has_steps, in_place_of_sql
from sqlassay_tui.widgets.answer_pane import AnswerPane
from sqlassay_tui.widgets.sql_diff import SqlDiff, alone, as_written
from sqlassay_tui.widgets.table_diff import TableDiff

# One line, or one row, in its frame.
_FOLDED_SQL, _FOLDED_TABLES = 3, 4


class ComparisonView(Widget):
    shell = getters.app(Shell)

    def __init__(self) -> None:
        super().__init__(classes="split")
        self._comparisons = Comparisons(self.shell.client, self.shell.attempt, self._loaded)
        self.answer = AnswerPane()
        self.sql = SqlDiff()
        self.tables = TableDiff()
        self.tables.on_moved = self._load_more
        self._result = Result()
        self._subject = Subject.of(self._result)
        self._shown: Compared | None = None
        self._load = Load(is_done=True)
        # Set while the baseline's answer stands in place of the expected SQL.
        self._beside_baseline: Sequence[SqlLine] | None = None
        # The last comparison that was fetched before its result had a repair.
        self._lacks_repair: Compared | None = None

    def compose(self) -> ComposeResult:
        yield self.answer
        yield self.sql
        yield self.tables

    @property
    def expired(self) -> bool:
        return self._shown is not None and self._shown.comparison.expired

    @property
    def is_loaded(self) -> bool:
        return self._shown is not None

    def awaited_by(self, action: str) -> Load:
        return self._load

    def show(self, result: Result | None, ahead: Sequence[Result]) -> None:
        """What was shown for another result is gone before this returns."""
        result = result or Result()
        before, self._result = self._result, result
        self.answer.show(result)
        if Subject.of(result) != Subject.of(before):
            self._compare(Subject.of(result), ahead)
        else:
            self._mark_repair()

    def load_again_if_failed(self) -> None:
        if self._shown and self._shown.error:
            self._compare(self._subject)

    def do_next_difference(self) -> None:
        self._go_to_difference(1)

    def do_previous_difference(self) -> None:
        self._go_to_difference(-1)

    def do_left(self) -> None:
        self.tables.do_left()

    def do_right(self) -> None:
        self.tables.do_right()

    def do_other_expected(self) -> None:
        """The closest expected query, then the others, then the baseline's answer."""
        result, count = self._result, len(self._result.expected_sql)
        following = (self._expected_index() + 1) % max(count, 1)
        if self._beside_baseline is not None:
            self._compare(Subject.of(result))
        elif following == result.expected_index and result.baseline.generated_sql:
            self._beside_baseline = []
            self._draw()
            self.shell.attempt(lambda: self._load_baseline(result))
        elif count > 1:
            self._compare(Subject.of(result, following))
        else:
            self.shell.say("This case has no other expected query, and no answer in a baseline.")

    def do_only_differences(self) -> None:
        self.sql.only_differences = self.tables.only_differences = not self.sql.only_differences
        self._draw()

    def do_execute_again(self) -> None:
        subject = self._subject

        async def execute() -> None:
            await self._comparisons.execute_again(subject)
            self.app.clear_notifications()

        if self._result.name:
            self.shell.say("Executing both queries…")
            self.shell.attempt(execute)

    def on_resize(self) -> None:
        self._share_height()

    def on_descendant_blur(self) -> None:
        self._share_height()

    def on_descendant_focus(self) -> None:
        self._share_height()

    def _go_to_difference(self, step: int) -> None:
        """In the pane that has the focus, or else through the reply, the SQL and the tables."""
        every: list[AnswerPane | SqlDiff | TableDiff] = [self.answer, self.sql, self.tables]
        panes = [pane for pane in every if pane is self.screen.focused] or every[::step]
        if self.is_loaded and not any(pane.go_to_difference(step) for pane in panes):
            self.shell.say(f"No {'further' if step > 0 else 'earlier'} difference.")

    def _compare(self, subject: Subject, ahead: Sequence[Result] = ()) -> None:
        self._subject, self._beside_baseline = subject, None
        # A key that waits for the last one must not outwait it.
        self._load.set()
        self._load = Load(is_done=not subject.name)
        # The next case may have the same SQL, and still opens at its first difference.
        self.sql.show([], "", "")
        self._comparisons.want([subject, *map(Subject.of, ahead)] if subject.name else [])
        self._draw()

    async def _load_baseline(self, result: Result) -> None:
        request = CompareSqlRequest(result=result.name, other_sql=result.baseline.generated_sql)
        aligned = await in_thread(self.shell.client.results.CompareSql, request)
        if self._result.name == result.name and self._beside_baseline is not None:
            self._beside_baseline = aligned.sql_lines
            self._draw()

    def _mark_repair(self) -> None:
        """Has the SQL marked again if the repair was found after the comparison was fetched."""
        result, compared = self._result, self._shown
        if not (compared and result.HasField("repair")) or compared is self._lacks_repair:
            return
        lines = compared.comparison.sql_lines
        if not lines or any(each.repair_marks for each in lines):
            return
        self._lacks_repair = compared
        request = CompareSqlRequest(result=result.name, other_sql=self._expected_sql())

        async def mark() -> None:
            marked = await in_thread(self.shell.client.results.CompareSql, request)
            del lines[:]
            lines.extend(marked.sql_lines)
            if compared is self._shown and self.is_attached:
                self._draw_sql(compared)

        self.shell.attempt(mark)

    def _loaded(self, subject: Subject) -> None:
        if subject == self._subject and self.is_attached:
            self._draw()

    def _expected_index(self) -> int:
        chosen = self._subject.expected_index
        return self._result.expected_index if chosen is None else chosen

    def _expected_sql(self) -> str:
        queries, index = self._result.expected_sql, self._expected_index()
        return queries[index] if index < len(queries) else ""

    def _draw(self) -> None:
        result, compared = self._result, self._comparisons.get(self._subject)
        self._shown = compared
        self._draw_sql(compared)
        if compared is None:
            self.tables.show(Compared(), line("  Loading…" * bool(result.name), "muted"), Text())
            self._share_height()
            return
        self._load.set()
        notes = table_notes(result, compared, self.shell.keymap.key("execute_again"))
        self.tables.show(compared, *notes)
        self._share_height()
        self._mark_repair()

    def _draw_sql(self, compared: Compared | None) -> None:
        result = self._result
        if self._beside_baseline is not None:
            was = f" ({verdict_text(result.baseline.verdict)})" * bool(result.baseline.verdict)
            self.sql.show(self._beside_baseline, "Model SQL", f"Baseline's SQL{was}")
            return
        count, index = len(result.expected_sql), self._expected_index()
        which = (
            f", {index + 1} of {count}" if count > 1 else ": none" * bool(result.name and not count)
        )
        lines = compared and (
            compared.comparison.sql_lines or as_written(result.generated_sql, self._expected_sql())
        )
        if result.expects:
            self.sql.show(alone(lines or []), "Model SQL", "")
        elif in_place_of_sql(result):
            why_alone = " · the agent gave rows without SQL" * result.rows_only
            self.sql.show(alone(lines or []), f"Expected SQL{which}{why_alone}", "")
        else:
            self.sql.show(lines or [], "Model SQL", f"Expected SQL{which}")

    def _choose_panes(self) -> None:
        """By the result alone, so that Tab does the same before the comparison has come."""
        result = self._result
        is_wordy = bool(result.reply or result.kind or has_steps(result))
        has_sql = result.generated_sql or result.expected_sql or self._beside_baseline is not None
        wanted = {
            self.answer: is_wordy,
            self.sql: has_sql or not (is_wordy or result.rows_only),
            self.tables: has_sql or result.rows_only or not is_wordy,
        }
        for pane, is_wanted in wanted.items():
            # Hiding the pane that has the focus would leave the next keys to none.
            pane.set_class(not (is_wanted or pane is self.screen.focused), "idle")

    def _share_height(self) -> None:
        """Each pane gets an equal part, and whatever the others do not need."""
        if not self.is_attached:
            return
        self._choose_panes()
        room = self.size.height
        has_sql, has_tables = (not pane.has_class("idle") for pane in (self.sql, self.tables))
        sql = max(self.sql.wanted_lines() + 2, 4) * has_sql
        tables = (self.tables.wanted_lines() + 2) * has_tables
        kept_for_sql = room - room // 2
        if room and not self.answer.has_class("idle"):
            share = room // (1 + has_sql + has_tables)
            if self._is_about_the_reply:
                share = (room - min(sql, _FOLDED_SQL)) // (1 + has_tables)
            if self.screen.focused is self.answer:
                share = room - min(sql, _FOLDED_SQL) - min(tables, _FOLDED_TABLES)
            share = max(share, room - sql - tables if self._shown else 0, 3)
            height = min(self.answer.wanted_lines() + 2, share) if sql or tables else room
            self.answer.styles.height, room = height, room - height
            kept_for_sql = _FOLDED_SQL if self._is_about_the_reply else room - room // 2
        if room > 0 and self._shown:
            self.tables.styles.height = max(min(tables, room - kept_for_sql), room - sql)

    @property
    def _is_about_the_reply(self) -> bool:
        """The SQL then gives way, to the words and to the rows that they are checked against."""
        result, focused = self._result, self.screen.focused
        is_sql_right = result.grade == VERDICT_GOOD or result.reason == REASON_DOUBTED
        decides = not result.generated_sql or (is_sql_right and doubts_reply(result))
        return focused is self.answer or (decides and focused is not self.sql)

    def _load_more(self) -> None:
        if self.tables.wants_more:
            subject = self._subject
            self.shell.attempt(lambda: self._comparisons.load_more(subject))
