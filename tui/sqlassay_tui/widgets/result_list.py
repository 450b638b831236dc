"""A run's results. Labels and new results move no row; only a new filter or sort does."""

from rich.text import Text

from sqlassay.v1.results_pb2 import CHANGE_UNCHANGED, CHANGE_UNSPECIFIED, Result
from sqlassay_tui.state.filters import Filter, result_facets
from sqlassay_tui.state.run_feed import RunFeed, urgency
from sqlassay_tui.text import times
from sqlassay_tui.text.lines import fit, line
from sqlassay_tui.text.result_text import change_text, standing_text, why
from sqlassay_tui.widgets.row_list import Column, RowList


class ResultList(RowList[str]):
    def __init__(self, feed: RunFeed, *, brief: bool = False) -> None:
        columns: list[Column[str]] = [
            Column("VERDICT", self._verdict, width=9),
            Column("BASELINE", self._change, width=10, fixed=True, when=lambda: feed.baseline),
            Column("ID", lambda name: line(feed.result(name).case_id, "muted"), width=16),
            Column("TRY", self._attempt, width=9, fixed=True, when=lambda: feed.run.repeat > 1),
            Column("QUESTION", lambda name: feed.result(name).question, share=5),
            # A review says the same under the list, so there it gives way to the question.
            Column("WHY", self._why, share=3, needs=90)
            if brief
            else Column("WHY", self._why, share=5),
        ]
        if not brief:
            columns.append(
                Column("TIME", self._time, width=6, right=True, needs=90, when=self._is_timed)
            )
        super().__init__("Results", columns, key=str, header=not brief)
        self._feed = feed
        self._filter: Filter[Result] = Filter("", result_facets(feed))
        # Every result so far, also those that the filter hides.
        self._ordered: list[str] = []
        self._baseline = feed.baseline

    @property
    def result(self) -> Result | None:
        return None if self.current is None else self._feed.result(self.current)

    def set_filter(self, text: str) -> None:
        if text.strip() != self._filter.text:
            self._filter = Filter(text, result_facets(self._feed))
            self.set_found(self._matching(self._ordered), is_all=not self._filter.text)
            self.take_new_results()

    def sort_by_urgency(self) -> None:
        results = [self._feed.result(name) for name in self._ordered]
        results.sort(key=lambda result: (urgency(result), result.position))
        self._ordered = [result.name for result in results]
        self.set_rows(self._matching(self._ordered))

    def take_new_results(self) -> None:
        arrived = self._feed.names[len(self._ordered) :]
        self._ordered += arrived
        self.when_empty = "No result matches." if self._feed.names else "No results yet."
        if not self._feed.loaded.is_set():
            self.when_empty = "Loading…"
        if arrived or self._baseline != self._feed.baseline:
            self._baseline = self._feed.baseline
            self.set_rows([*self.rows, *self._matching(arrived)])
        self.refresh()

    def _matching(self, names: list[str]) -> list[str]:
        if not self._filter.text:
            return list(names)
        return [name for name in names if self._filter.matches(self._feed.result(name))]

    def _verdict(self, name: str) -> Text:
        if self._feed.label_failed(name):
            return line("UNSTORED", "alarm")
        return fit(standing_text(self._feed.result(name)), 8)

    def _why(self, name: str) -> Text:
        return why(self._feed.result(name))

    def _change(self, name: str) -> Text:
        baseline = self._feed.result(name).baseline
        is_news = baseline.change not in (CHANGE_UNSPECIFIED, CHANGE_UNCHANGED)
        return change_text(baseline) if is_news else Text()

    def _attempt(self, name: str) -> Text:
        result = self._feed.result(name)
        flaky = line(" flaky" * self._feed.is_flaky(result), "review")
        return line(f"{result.attempt}/{self._feed.run.repeat}", "muted") + flaky

    def _is_timed(self) -> bool:
        return self._feed.run.scores.HasField("mean_answer_seconds")

    def _time(self, name: str) -> Text:
        result = self._feed.result(name)
        timed = result.HasField("answer_seconds")
        return line(times.duration(result.answer_seconds) if timed else "", "muted")
