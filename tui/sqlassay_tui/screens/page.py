"""The base of the workbench's pages."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import ClassVar

from textual import getters
from textual.widget import Widget

from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import Load
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.widgets.filter_field import FilterField
from sqlassay_tui.widgets.key_bar import Hint, KeyBar

# Opens a run's review at a result's name, or else with a filter.
Review = Callable[[Run, str | None, str], Awaitable[None]]
FILTERS = {
    "refund rate": "These words in the id, question or tags",
    "is:bad,review": "Either verdict; also is:good and is:broken",
    "reason:error": "The rule that gave the grade",
    "tag:revenue": "A tag; group:name finds a group of phrasings",
    "db:shop": "A database",
    "-is:good": 'Leaves out what a term or a word finds; "-5" finds the text',
}
TURN_FILTERS = {
    "is:turn": "In a conversation; conversation:q1 finds the one that q1 opens",
    "is:hold_back": "The case expects a clarifying question or a refusal",
}
RESULT_FILTERS = FILTERS | {
    "is:regressed": "Since the baseline; also is:undecided, is:fixed and is:data_moved",
    "is:labelled": "Also is:carried, is:ended, is:suggested and is:judged",
    "is:ruled": "With a ruling; or by one rule, such as rule:percent",
    "is:to_fix": "The expected SQL finds nothing. These are not in is:review.",
    "is:repaired": "With a repair",
    "is:doubted": "Or one kind, such as doubt:order_differs",
    "is:misstated": "The reply says what its result does not",
    "is:asked_back": "The agent asked a question where an answer was wanted",
    "is:flaky": "Good on only some attempts",
    "cause:filter": "The kind of miss",
    "case:q1,q7": "Exactly these cases",
    **TURN_FILTERS,
}
CHANGE_FILTERS = {
    "refund rate": "These words in the id, question, tags or cause",
    "is:regressed": "Or another change, such as is:fixed, is:undecided or is:unchanged",
    "is:bad,review": "Either verdict in the new run; was:good is the old one",
    "tag:revenue": "A tag",
    "case:q1,q7": "Exactly these cases",
} | {typed: FILTERS[typed] for typed in ("db:shop", "-is:good")}


class Page(Widget):
    shell = getters.app(Shell)
    tab = ""
    explanation = ""
    filters: ClassVar[Mapping[str, str]] = {}
    # The pane that has the focus when the page is opened.
    main: Widget
    # What the actions of the page and its panes wait for.
    loaded: Load | None = None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace

    @property
    def run(self) -> Run | None:
        """The run that the keys for runs act on."""
        return None

    def update(self) -> None:
        """Draws the current state. Called whenever it may have changed, while the page shows."""
        raise NotImplementedError

    def awaited_by(self, action: str) -> Load | None:
        return self.loaded

    def other_targets(self) -> list[object]:
        """Who performs the actions that the page does not, whichever pane has the focus."""
        return []

    def opened(self) -> None:
        self._unzoom()
        self.screen.set_focus(self.main)

    def hints(self) -> Sequence[Hint]:
        raise NotImplementedError

    def refresh_hints(self) -> None:
        """For a page whose keys depend on something that it has loaded by itself."""
        self.screen.query(KeyBar).refresh()

    def start_filter(self) -> None:
        self._unzoom()
        self.query_one(FilterField).begin()

    def do_zoom(self) -> None:
        if self.has_class("zoomed"):
            self._unzoom()
        elif focused := self.screen.focused:
            self.add_class("zoomed")
            for pane in self.query("Pane, .split"):
                is_kept = pane in focused.ancestors_with_self
                pane.add_class("zoom-in" if is_kept else "zoom-out")
            self.update()

    def do_close(self) -> None:
        self.app.clear_notifications()
        if self.has_class("zoomed"):
            self._unzoom()
            return
        for field in self.query(FilterField):
            field.do_close()

    def _unzoom(self) -> None:
        self.remove_class("zoomed")
        self.query("Pane, .split").remove_class("zoom-in", "zoom-out")
        self.update()
