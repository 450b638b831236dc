"""The cases of a comparison of runs, which can be filtered and grouped by cause."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from rich.text import Text

from sqlassay.changes import by_cause
from sqlassay.v1.common_pb2 import Verdict
from sqlassay.v1.runs_pb2 import CaseChange
from sqlassay_tui.state.filters import Filter, change_facets
from sqlassay_tui.text.lines import fit, joined, line, prose, wrap
from sqlassay_tui.text.result_text import change_text, verdict_text
from sqlassay_tui.widgets.pane import Drawn
from sqlassay_tui.widgets.row_list import Column, RowList
from sqlassay_tui.wording import change_count, change_word, counted

_ROOMY_SCREEN = 29


@dataclass(frozen=True)
class ChangeRow:
    # For a heading, the first of its group.
    case: CaseChange
    # Empty unless it is the heading of these cases.
    group: Sequence[CaseChange] = ()

    @property
    def key(self) -> Hashable:
        """The cursor does not follow a regression that a label has sent to the end of the list."""
        return self.case.cause_id if self.group else (self.case.case_id, change_word(self.case))


_COLUMNS: list[Column[ChangeRow]] = [
    Column("CHANGE", lambda row: change_text(row.case), width=10, fixed=True),
    Column("ID", lambda row: line(row.case.case_id, "muted"), width=16),
    Column("WAS", lambda row: _verdict(row.case.base_verdict), width=8, fixed=True),
    Column("NOW", lambda row: _verdict(row.case.new_verdict), width=8, fixed=True),
    Column("QUESTION", lambda row: row.case.question, share=1),
    Column("WHY", lambda row: line(row.case.cause, "muted"), share=1, needs=100),
]


class ChangeList(RowList[ChangeRow]):
    def __init__(self, databases: Collection[str]) -> None:
        super().__init__("Cases, changes first", _COLUMNS, key=lambda row: row.key)
        self.when_empty = "Loading…"
        self.cases: Sequence[CaseChange] = []
        self.is_grouped = False
        self._databases = databases
        self._is_whole = False
        self._filter = self._parse("")

    @property
    def needs_every_case(self) -> bool:
        return self.is_grouped or bool(self._filter.text)

    def set_cases(self, cases: Sequence[CaseChange], *, is_whole: bool) -> None:
        self.cases, self._is_whole = cases, is_whole
        self._filter = self._parse(self._filter.text)
        self.set_rows(self._arrange())

    def set_filter(self, text: str) -> None:
        if text.strip() != self._filter.text:
            self._filter = self._parse(text)
            self.set_found(self._arrange(), is_all=not self._filter.text)

    def toggle_groups(self) -> None:
        """Grouping starts at the largest cause. Ending it leaves the cursor on its case."""
        self.is_grouped = not self.is_grouped
        self.move_to(self.cursor + bool(self.current and self.current.group))
        self.set_found(self._arrange(), is_all=not self.is_grouped)

    def go_to_cause(self, step: int) -> bool:
        places = range(self.cursor + step, len(self.rows) if step > 0 else -1, step)
        place = next((place for place in places if self.rows[place].group), None)
        if place is not None:
            self.top = place
            self.move_to(place)
        return place is not None

    def body_line(self, index: int) -> Text:
        if index >= len(self.rows) or not (group := self.rows[index].group):
            return super().body_line(index)
        is_current = index == self.cursor
        count = line(change_count(group), "strong")
        title = joined([count, prose(line(group[0].cause_summary).plain)], ": ")
        heading = line("▸ " if is_current else "━ ", "key") + title
        return self.under_cursor(heading) if is_current else heading

    def footnote(self) -> Text | str:
        if not self.is_grouped:
            return super().footnote()
        headings = [place for place, row in enumerate(self.rows) if row.group]
        passed = sum(place <= self.cursor for place in headings)
        return joined([self.caption, f"group {passed:,} of {len(headings):,}" * bool(headings)])

    def _parse(self, text: str) -> Filter[CaseChange]:
        return Filter(text, change_facets(self.cases if self._is_whole else [], self._databases))

    def _arrange(self) -> list[ChangeRow]:
        """The rows to list, after which the frame is worded to fit them."""
        found = list(filter(self._filter.matches, self.cases))
        rest = "loading the rest…" if self.needs_every_case else "more at the end"
        self.caption = "" if self._is_whole else rest
        order = "by cause, largest first" if self.is_grouped else "changes first"
        listed = f"{len(found):,} of {counted(len(self.cases), 'case')}"
        self.heading = f"{listed if self._filter.text else 'Cases'}, {order}"
        nothing = "No case matches." if self.cases else "Neither run has a case."
        self.when_empty = self._filter.problem or (nothing if self._is_whole else "Loading…")
        if not self.is_grouped:
            return [ChangeRow(case) for case in found]
        return [
            row
            for group in by_cause(found)
            for row in (ChangeRow(group[0], group), *map(ChangeRow, group))
        ]


class ChangeCause(Drawn):
    """The cause of the case in view, for which its column has too little room."""

    def __init__(self) -> None:
        super().__init__()
        self._cause = Text()

    def show(self, cause: str) -> None:
        self._cause = prose(cause)
        self.refresh()

    def on_resize(self) -> None:
        self.styles.height = 2 if self.app.size.height >= _ROOMY_SCREEN else 1

    def draw(self, y: int) -> Text:
        width = max(self.size.width - 9, 10)
        lines = wrap(self._cause, width)
        if not self._cause or y >= len(lines):
            return Text()
        shown = Text().join(lines[y:]) if y == self.size.height - 1 else lines[y]
        return line("       " if y else "  Why  ", "muted") + fit(shown, width)


def _verdict(verdict: Verdict.ValueType) -> Text:
    return verdict_text(verdict) if verdict else line("none", "muted")
