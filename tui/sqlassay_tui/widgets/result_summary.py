"""The question under review, and why it has its verdict."""

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text.lines import fit, line, wrap
from sqlassay_tui.text.result_text import FINDING_INDENT, GRADE, findings
from sqlassay_tui.widgets.pane import Drawn

_LONGEST = 1000
_FEWEST_LINES = 2


class ResultSummary(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self._result: Result | None = None
        self._lines: list[Text] = []

    def show(self, result: Result | None) -> None:
        if result != self._result:
            self._result = result
            self.on_resize()

    def on_resize(self) -> None:
        result = self._result
        width, height = self.app.size
        most_lines = max((height + 1) // 6, _FEWEST_LINES + 1)
        self._lines = self._lay_out(result, max(width - 4, 20), most_lines) if result else []
        self.styles.height = max(len(self._lines), _FEWEST_LINES)
        self.refresh()

    def draw(self, y: int) -> Text:
        return Text.assemble("  ", self._lines[y]) if y < len(self._lines) else Text()

    def _lay_out(self, result: Result, width: int, most_lines: int) -> list[Text]:
        items = [wrap(line(result.question, "strong"), width)]
        items += [
            wrap(finding[:_LONGEST], width, hang=FINDING_INDENT) for finding in findings(result)
        ]
        # Every item gets one line before any gets a second, and the grade's rest comes last.
        turns = [(row, place) for place, item in enumerate(items) for row in range(len(item))]
        ranks = [(n > 0, item[0].plain.startswith(GRADE), -n) for n, item in enumerate(items)]
        turns.sort(key=lambda turn: (turn[0], ranks[turn[1]] if turn[0] else turn[1]))
        allowed = [sum(n == place for _, n in turns[:most_lines]) for place in range(len(items))]
        more = line(f"… {self.shell.keymap.key('open')} for more", "key")
        lines = []
        for place, (item, count) in enumerate(zip(items, allowed, strict=True)):
            kept = item[:count]
            if kept and (count < len(item) or place == most_lines - 1 < len(items) - 1):
                kept[-1].truncate(width - more.cell_len)
                kept[-1] = fit(kept[-1] + more, width)
            lines += kept
        return lines
