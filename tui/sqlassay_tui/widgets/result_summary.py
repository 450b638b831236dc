"""The question under review, and why it has its verdict."""

from collections import Counter

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text.lines import fit, line, wrap
from sqlassay_tui.text.result_text import FINDING_INDENT, GRADE, REPAIR, RULING, findings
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
        key = self.shell.keymap.key("open")
        self._lines = summary_lines(result, max(width - 4, 20), most_lines, key) if result else []
        self.styles.height = max(len(self._lines), _FEWEST_LINES)
        self.refresh()

    def draw(self, y: int) -> Text:
        return Text.assemble("  ", self._lines[y]) if y < len(self._lines) else Text()


def summary_lines(result: Result, width: int, most_lines: int, more_key: str) -> list[Text]:
    items = [wrap(line(result.question, "strong"), width)]
    items += [wrap(finding[:_LONGEST], width, hang=FINDING_INDENT) for finding in findings(result)]

    def rank(turn: tuple[int, int]) -> tuple[int, ...]:
        """Every item gets one line before any gets a second, and the grade's rest comes last."""
        row, place = turn
        name = items[place][0].plain
        if row:
            return row, place > 0, name.startswith(GRADE), -place
        # After the question and the layer that decides, these two outrank the other layers.
        return row, place > 1 and not name.startswith((RULING, REPAIR)), place

    turns = [(row, place) for place, item in enumerate(items) for row in range(len(item))]
    allowed = Counter(place for _, place in sorted(turns, key=rank)[:most_lines])
    more = line(f"… {more_key} for more", "key")
    lines = []
    for place, item in enumerate(items):
        kept = item[: allowed[place]]
        ends_early = place == max(allowed) and len(allowed) < len(items)
        if kept and (len(kept) < len(item) or ends_early):
            kept[-1].truncate(width - more.cell_len)
            kept[-1] = fit(kept[-1] + more, width)
        lines += kept
    return lines
