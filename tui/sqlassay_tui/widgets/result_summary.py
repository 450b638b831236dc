"""The question under review, the turns that lead to it, and why it has its verdict."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay_tui.text.conversation import turn_lines
from sqlassay_tui.text.lines import fit, joined, line, wrap
from sqlassay_tui.text.result_text import FINDING_INDENT, GRADE, REPAIR, RULING, findings
from sqlassay_tui.text.whole_answer import as_asked
from sqlassay_tui.widgets.pane import Drawn

_LONGEST = 1000
_FEWEST_LINES = 2


class ResultSummary(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self._result: Result | None = None
        self._earlier: Sequence[Result] = ()
        self._lines: list[Text] = []

    def show(self, result: Result | None, earlier: Sequence[Result] = ()) -> None:
        if (result, earlier) != (self._result, self._earlier):
            self._result, self._earlier = result, earlier
            self.on_resize()

    def on_resize(self) -> None:
        result = self._result
        width, height = self.app.size
        most_lines = max((height + 1) // 6, _FEWEST_LINES + 1)
        key = self.shell.keymap.key("open")
        width = max(width - 4, 20)
        self._lines = turn_lines(self._earlier, width, max(most_lines - 3, 1))
        self._lines += summary_lines(result, width, most_lines, key) if result else []
        self.styles.height = max(len(self._lines), _FEWEST_LINES)
        self.refresh()

    def draw(self, y: int) -> Text:
        return Text.assemble("  ", self._lines[y]) if y < len(self._lines) else Text()


def summary_lines(result: Result, width: int, most_lines: int, more_key: str) -> list[Text]:
    turn = line(str(result.turn) * bool(result.follows), "tag")
    asked = [turn, as_asked(line(result.question, "strong"), result.variables)]
    items = [wrap(joined(asked, " "), width)]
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
