"""A product's cases as a list, with their marks and their filter."""

from collections import Counter

from rich.text import Text

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.state.filters import Filter, case_facets
from sqlassay_tui.state.turn_order import TurnOrder
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import case_text
from sqlassay_tui.text.drafts import MODEL_WRITTEN
from sqlassay_tui.text.lines import fit, joined, line
from sqlassay_tui.text.result_text import verdict_symbol
from sqlassay_tui.widgets.row_list import Column, RowList


class CaseList(RowList[Case]):
    def __init__(self, workspace: Workspace) -> None:
        columns: list[Column[Case]] = [
            Column("  ID", self._marked_id, width=18),
            Column("QUESTION", self._question, share=1),
            Column("TAGS", _tags, width=len(MODEL_WRITTEN), when=lambda: self._has_tags),
            Column("EXPECTED", self._expected, width=17),
            Column("LAST 5", _history, width=6),
        ]
        super().__init__("Cases", columns, key=lambda case: case.name)
        self._workspace = workspace
        # By name.
        self.marked: set[str] = set()
        self.order = TurnOrder([])
        self.filter = self._parse("")
        # How many cases have findings.
        self.flagged = 0
        # Under a filter, the ids of the listed cases, which a turn can stand under.
        self._found: set[str] | None = None
        self._listed: list[Case] | None = None
        self._phrasings: Counter[str] = Counter()
        self._widest_word = 0
        self._has_tags = False

    def take_changes(self) -> None:
        every = self._workspace.cases
        if self._listed is not every:
            self._listed, self.order = every, TurnOrder(every)
            self.filter = self._parse(self.filter.text)
            self._phrasings = Counter(case.group for case in every if case.group)
            self._has_tags = any(case.tags for case in every)
            findings = [_finding(case) for case in every if case.findings]
            words = {*findings, *(case.expects for case in every)}
            self.flagged, self._widest_word = len(findings), max(map(len, words), default=0)
            self.set_rows(self._matching())

    def set_filter(self, text: str) -> None:
        self.filter = self._parse(text)
        self.set_found(self._matching(), is_all=not self.filter.text)

    def marked_cases(self) -> list[Case]:
        return [c for c in self.order.cases if c.name in self.marked] if self.marked else []

    def _parse(self, text: str) -> Filter[Case]:
        return Filter(text, case_facets(self.order, self._workspace.product.databases))

    def _matching(self) -> list[Case]:
        found = [case for case in self.order.cases if self.filter.matches(case)]
        is_thinned = self.filter.text and self.order.has_turns
        self._found = {case.case_id for case in found} if is_thinned else None
        return found

    def _question(self, case: Case) -> Text:
        is_under = self._found is None or case.follows in self._found
        return case_text.question_cell(case, self.order.place(case).turn, is_under=is_under)

    def _marked_id(self, case: Case) -> Text:
        mark = line("* " if case.name in self.marked else "  ", "review")
        return mark + line(case.case_id, "review" if case.name in self.marked else "muted")

    def _expected(self, case: Case) -> Text:
        count, phrasings = len(case.expected_sql), self._phrasings[case.group]
        words = "none" if not count else "1 query" if count == 1 else f"{count} queries"
        queries = line(words, "muted" if count else "review")
        if case.expects:
            queries = line(case.expects, "tag")
        if case.findings:
            queries = line(_finding(case), "review")
        cell = joined([queries, line(f"≈{phrasings}" * (phrasings > 1), "tag")], " ")
        # The column is sized by a sample of the rows, which may miss every long word.
        return fit(cell, max(cell.cell_len, self._widest_word))


def _finding(case: Case) -> str:
    return f"! {case.findings[0].kind.replace('_', ' ')}"


def _tags(case: Case) -> Text:
    return line(", ".join(sorted(case.tags, key=lambda tag: tag != MODEL_WRITTEN)), "tag")


def _history(case: Case) -> Text:
    return Text().join(verdict_symbol(past.verdict, past.reason) for past in case.recent_verdicts)
