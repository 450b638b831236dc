"""The waiting drafts, with their marks, their filter, and a cursor that only its user moves."""

from collections.abc import Collection, Sequence

from rich.text import Text

from sqlassay.conversations import turns_before
from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.state.filters import Filter, draft_facets
from sqlassay_tui.state.turn_order import TurnOrder
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import case_text, draft_text
from sqlassay_tui.text.drafts import draft_marks
from sqlassay_tui.text.lines import fit, line
from sqlassay_tui.widgets.row_list import Column, RowList

_ELSEWHERE = line("decided elsewhere", "review")


class DraftList(RowList[Case]):
    """The row under the cursor stays until the cursor leaves it, whatever has become of it.

    Otherwise the next key would decide on the draft that took its place.
    """

    def __init__(self, workspace: Workspace) -> None:
        columns: list[Column[Case]] = [
            Column("SEEN", self._seen_cell, width=12, right=True),
            Column("QUESTION", self._question_cell, share=1),
            Column("MARKS", self._marks_cell, width=24),
            Column("SOURCE", lambda case: line(case.draft.source, "muted"), width=36, needs=120),
        ]
        super().__init__("Inbox", columns, key=lambda case: case.case_id)
        self._workspace = workspace
        self.waiting: dict[str, Case] = {}
        self.order = TurnOrder([])
        self.filter = self._parse("")
        self.marked: set[str] = set()
        # By id, the etag that a draft had when the cursor came to it, or when it was marked.
        self._seen: dict[str, str] = {}
        self._here = ""
        # What became of the row under the cursor, if it no longer waits.
        self._outcome = _ELSEWHERE
        # Each draft keeps the place at which it was first listed, also for an undo.
        self._places: dict[str, int] = {}
        self._taken: tuple[object, object] = None, None
        self._listed: set[str] = set()
        self._widest_marks = self._widest_seen = 0

    @property
    def draft(self) -> Case | None:
        """The one under the cursor, if it still waits."""
        return self.waiting.get(self.current.case_id) if self.current else None

    def marked_drafts(self) -> list[Case]:
        return [self.waiting[id] for id in sorted(self.marked, key=self._places.__getitem__)]

    def unlisted_marks(self) -> int:
        return len(self.marked - self._listed)

    def etag_seen(self, case: Case) -> str:
        is_held = case.case_id == self._here or case.case_id in self.marked
        return self._seen.get(case.case_id, case.etag) if is_held else case.etag

    def note_as_seen(self, *cases: Case) -> None:
        self._seen |= {case.case_id: case.etag for case in cases}

    def take_changes(self) -> None:
        drafts, cases = self._workspace.drafts, self._workspace.cases
        if self._taken[0] is drafts and self._taken[1] is cases:
            return
        self._taken = drafts, cases
        self.waiting = {case.case_id: case for case in drafts}
        self.marked &= self.waiting.keys()
        self.order = TurnOrder(self._with_turns_before(cases))
        if not self.waiting.keys() <= self._places.keys():
            for case in self._by_rank():
                self._places.setdefault(case.case_id, len(self._places))
        self._widest_marks = max((len(", ".join(draft_marks(each))) for each in drafts), default=0)
        self._widest_seen = len(f"{max((each.draft.seen for each in drafts), default=0):,}")
        self.filter = self._parse(self.filter.text)
        self._list()

    def sort_anew(self) -> None:
        """Until then, new drafts are appended."""
        self._places = {case.case_id: place for place, case in enumerate(self._by_rank())}
        if self.draft is None:
            self.rows, self.cursor = [], 0
        self._list()

    def set_filter(self, text: str) -> None:
        self.filter = self._parse(text)
        if self.filter.text:
            self.rows, self.cursor = [], 0
        self._list()

    def toggle_marks(self, cases: Sequence[Case]) -> None:
        self.note_as_seen(*(case for case in cases if case.case_id != self._here))
        self.marked ^= {case.case_id for case in cases} & self.waiting.keys()

    def move_on(self, decided: Collection[str], outcome: Text) -> None:
        """To the next that waits. After the last it stays, so that a key too many does nothing."""
        if self._here in decided:
            self._outcome = outcome
            self.move(1)

    def move_to(self, index: int) -> None:
        reached = self.rows[max(min(index, len(self.rows) - 1), 0)] if self.rows else Case()
        left, self._here = self._here, reached.case_id
        if left != self._here:
            self._outcome = _ELSEWHERE
            self.note_as_seen(reached)
        super().move_to(index)
        if left != self._here and left in self._listed and not self._belongs(left):
            self._list()

    def _list(self) -> None:
        found = {id: case for id, case in self.waiting.items() if self.filter.matches(case)}
        if (kept := self.current) and (found or kept.case_id in self.waiting):
            found[kept.case_id] = self.waiting.get(kept.case_id, kept)
        self._listed = set(found)
        self.set_rows([found[id] for id in sorted(found, key=self._places.__getitem__)])

    def _belongs(self, case_id: str) -> bool:
        return case_id in self.waiting and self.filter.matches(self.waiting[case_id])

    def _with_turns_before(self, cases: Sequence[Case]) -> list[Case]:
        if not any(case.follows for case in self.waiting.values()):
            return list(self.waiting.values())
        every = {case.case_id: case for case in cases} | self.waiting
        follows = {id: case.follows for id, case in every.items()}
        before = (each for id in self.waiting for each in turns_before(id, follows))
        return [every[id] for id in dict.fromkeys([*self.waiting, *before]) if id in every]

    def _by_rank(self) -> list[Case]:
        """A conversation stands whole where its best turn would."""

        def group(case: Case) -> str:
            return self.order.place(case).conversation or case.case_id

        best_first = dict.fromkeys(map(group, self.waiting.values()))
        ranks = {each: rank for rank, each in enumerate(best_first)}
        in_turns = (case for case in self.order.cases if case.case_id in self.waiting)
        return sorted(in_turns, key=lambda case: ranks[group(case)])

    def _parse(self, text: str) -> Filter[Case]:
        return Filter(text, draft_facets(self.order, self._workspace.product.databases))

    def _seen_cell(self, case: Case) -> Text:
        is_marked, seen = case.case_id in self.marked, case.draft.seen
        count = f"{seen:,}" * bool(seen)
        cell = f"{'*' if is_marked else ' '} {count:>{max(self._widest_seen, 2)}}"
        return line(cell, "review" if is_marked else "muted")

    def _question_cell(self, case: Case) -> Text:
        shown = Case(question=draft_text.gist(case), variables=case.variables)
        turn, is_under = self.order.place(case).turn, case.follows in self._listed
        cell = case_text.question_cell(shown, turn, is_under=is_under)
        if not case.question or case.case_id not in self.waiting:
            cell.stylize_before("muted")
        return cell

    def _marks_cell(self, case: Case) -> Text:
        cell = draft_text.marks(case) if case.case_id in self.waiting else self._outcome
        # The column is sized by a sample of the rows, which may miss the cursor's and the longest.
        least = 0 if self.draft else self._outcome.cell_len
        return fit(cell, max(cell.cell_len, self._widest_marks, least))
