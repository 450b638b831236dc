"""The review's list: results with their marks, groups, follow-ups and other reviewers."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import SharedCause
from sqlassay_tui.state.cause_groups import Group, group_by_cause
from sqlassay_tui.state.run_feed import RunFeed
from sqlassay_tui.text.lines import joined, line, prose, spread
from sqlassay_tui.widgets.result_list import ResultList, one_per_case
from sqlassay_tui.widgets.row_list import Column


class ReviewList(ResultList):
    """The groups are made anew only with the list, so that a label moves no row."""

    def __init__(self, feed: RunFeed) -> None:
        bracket = Column("", self._bracket, width=1, fixed=True, when=lambda: self.is_grouped)
        super().__init__(feed, brief=True, first=[bracket])
        self.marked: set[str] = set()
        # From a case's id to the other reviewer who has it.
        self.taken: Mapping[str, str] = {}
        self._causes: Sequence[SharedCause] | None = None
        self._groups: list[Group] = []
        self._group_places: dict[str, int] = {}
        self._follow_ups_listed = 0

    @property
    def is_grouped(self) -> bool:
        return self._causes is not None

    @property
    def group(self) -> Group | None:
        """The one that the cursor is in."""
        place = self._group_place(self.current or "")
        return self._groups[place] if place < len(self._groups) else None

    def group_by(self, causes: Sequence[SharedCause] | None) -> None:
        self._causes, self.header_height = causes, int(causes is not None)
        self.set_class(self.is_grouped, "grouped")
        self.list_anew()

    def move_to_group(self, step: int) -> bool:
        place = min(self._group_place(self.current or ""), len(self._groups)) + step
        if is_there := 0 <= place < len(self._groups):
            self.move_to(self.find(self._groups[place].listed[0]) or 0)
        return is_there

    def next_cause_to_read(self) -> int | None:
        """The first unlabelled row of a later cause that no other reviewer has."""
        for group in self._groups[self._group_place(self.current or "") + 1 :]:
            for result in map(self._feed.result, group.listed if group.is_cause else ()):
                if not result.HasField("label") and result.case_id not in self.taken:
                    return self.find(result.name)
        return None

    def mark_all(self) -> None:
        """In groups only the cursor's, since one label rarely fits two causes."""
        late = [name for name in self.listed if name not in self._group_places]
        every = self.group.members if self.group else late
        self.marked = set() if self.marked else set(every)

    def marked_results(self) -> list[Result]:
        """The listed ones first."""
        listed = [name for name in self.rows if name in self.marked] if self.marked else []
        return [*map(self._feed.result, [*listed, *sorted(self.marked.difference(listed))])]

    def marks_text(self) -> Text:
        if not self.marked:
            return Text()
        hidden = len(self.marked.difference(self.rows))
        words = f"{len(self.marked):,} marked" + f", {hidden:,} of them not listed" * bool(hidden)
        return line(words, "review")

    def subsets(self) -> dict[str, Sequence[Result]]:
        # Of a case's marked rows the last counts, which is its latest answer.
        marked = one_per_case(self.marked_results())
        return ({"marked": marked} if marked else {}) | super().subsets()

    def take_new_results(self) -> None:
        super().take_new_results()
        if self._follow_ups_listed != len(self._feed.follow_ups):
            self._follow_ups_listed = len(self._feed.follow_ups)
            self.set_rows(self.arranged(self.listed))

    def arranged(self, names: list[str], *, anew: bool = False) -> list[str]:
        if anew:
            results = [*map(self._feed.result, names)] if self.is_grouped else []
            self._groups = group_by_cause(results, self._causes or ())
            self._group_places = {
                name: place for place, group in enumerate(self._groups) for name in group.listed
            }
        if self.is_grouped:
            names = sorted(names, key=self._group_place)
        return self._with_follow_ups(names) if self._feed.follow_ups else names

    def header_line(self) -> Text:
        if (group := self.group) is None:
            return line("Graded since the list was grouped" * bool(self.rows), "heading")
        count = sum(each.is_cause for each in self._groups)
        if not group.is_cause:
            none = line("no shared cause is known" * (not count), "muted")
            return joined([line(f"{group.title} ({len(group.members):,})", "heading"), none])
        above = len(group.members) - len(group.listed)
        remarks = [f"{above:,} listed above" * bool(above)]
        remarks += [f"{group.with_other_causes:,} with more causes" * bool(group.with_other_causes)]
        title = line(f"{self._groups.index(group) + 1}/{count} ", "key")
        title += prose(line(group.title).plain)
        return spread(title, joined(line(each, "review") for each in remarks), self.inner_width)

    def pointer(self, row: str, *, is_current: bool) -> Text:
        arrow = super().pointer(row, is_current=is_current)
        return arrow[:1] + line("*", "review") if row in self.marked else arrow

    def id_cell(self, name: str) -> Text:
        if run := self._feed.follow_ups.get(name):
            return line(f"↳ run #{run.number}", "tag")
        return line(self._feed.result(name).case_id, "review" if name in self.marked else "muted")

    def question_cell(self, name: str) -> Text:
        holder = self.taken.get(self._feed.result(name).case_id)
        remark = f"@{holder}" if holder else ""
        if run := self._feed.follow_ups.get(name):
            remark = "graded again:" if run.regraded_from else f"asked {run.agent} again:"
        return joined([line(remark, "tag"), super().question_cell(name)], " ")

    def _with_follow_ups(self, names: list[str]) -> list[str]:
        """Each under the last listed attempt of its case."""
        last = {self._feed.result(name).case_id: name for name in names}
        under: dict[str, list[str]] = {}
        for name in self._feed.follow_ups:
            under.setdefault(last.get(self._feed.result(name).case_id, ""), []).append(name)
        for name, later in under.items():
            if name in self._group_places:
                self._group_places |= dict.fromkeys(later, self._group_places[name])
        return [row for name in names for row in (name, *under.get(name, ()))]

    def _group_place(self, name: str) -> int:
        return self._group_places.get(name, len(self._groups))

    def _bracket(self, name: str) -> Text:
        if (place := self._group_place(name)) == len(self._groups):
            return Text()
        listed = self._groups[place].listed
        shape = "│╰╭╶"[2 * (name == listed[0]) + (name == listed[-1])]
        return line(shape, "key" if self._groups[place] is self.group else "muted")
