"""Accuracy over time: a bar for each run of every case, oldest first."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

from sqlassay.documents import plain_document
from sqlassay.figures import trend_axis
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.text.lines import line
from sqlassay_tui.text.runs import comparable, outdated
from sqlassay_tui.widgets.pane import Pane

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS_WIDTH = 6


class Trend(Pane, can_focus=False):
    def __init__(self) -> None:
        super().__init__("Accuracy over time")
        self._runs: list[Run] = []
        self._selected: Run | None = None
        self._standard = Run()
        self._axis = trend_axis([])
        # The runs that a line sets off from the one before, since that step is the grading's.
        self._divided: set[str] = set()

    def show(self, newest_first: Sequence[Run], selected: Run | None, standard: Run) -> None:
        whole = (run for run in reversed(newest_first) if not run.partial)
        self._runs = [run for run in whole if run.scores.HasField("accuracy_low")]
        self._selected, self._standard = selected, standard
        self._axis = trend_axis(plain_document(run.scores) for run in self._runs)
        steps = pairwise(self._runs)
        self._divided = {new.name for old, new in steps if outdated(old, new)}
        self.caption = "┊ rulings  " * bool(self._divided) + "░ undecided"
        self.refresh()

    def line_count(self) -> int:
        return self.page_height

    def body_line(self, index: int) -> Text:
        runs, levels = self._in_view(), self.page_height - 1
        if not runs:
            return line("" if index else "No run of every case yet.", "muted")
        width = max(min((self.inner_width - _AXIS_WIDTH) // len(runs) - 1, 4), 1)
        if index >= levels:
            return Text.assemble(" " * _AXIS_WIDTH, *(self._tick(run, width) for run in runs))
        label = {levels - 1: f"{self._axis.low}%", 0: f"{self._axis.high}%"}.get(index, "")
        bars = (self._bar(run, levels - 1 - index, levels, width) for run in runs)
        return Text.assemble((f"{label:>4} ", "muted"), ("┤" if label else "│", "frame"), *bars)

    def _in_view(self) -> list[Run]:
        most = max((self.inner_width - _AXIS_WIDTH) // 2, 1)
        selected = (n for n, run in enumerate(self._runs) if self._is_selected(run))
        start = min(max(len(self._runs) - most, 0), next(selected, len(self._runs)))
        return self._runs[start : start + most]

    def _is_selected(self, run: Run) -> bool:
        return self._selected is not None and run.name == self._selected.name

    def _bar(self, run: Run, level: int, levels: int, width: int) -> Text:
        low, high = (
            round((self._axis.place(share) * levels - level) * 8)
            for share in (run.scores.accuracy_low, run.scores.accuracy_high)
        )
        # The bar's own top is never shaded over, since that is what shows a small change.
        undecided = low <= 0 and high >= 4
        glyph = "░" if undecided else _EIGHTHS[max(min(low, 8), 0)]
        tone = "tag" if comparable(run, self._standard) else "frame"
        gap = line("┊", "review") if run.name in self._divided else line(" ")
        return gap + line(glyph * width, "focus" if self._is_selected(run) else tone)

    def _tick(self, run: Run, width: int) -> Text:
        mark = "#" if comparable(run, self._standard) else "≠"
        label = f"{mark}{run.number}"
        if len(label) > width:
            label = "▲" if self._is_selected(run) else mark.replace("#", "·")
        return line(f" {label:^{width}}", "key" if self._is_selected(run) else "muted")
