"""The first line: the product, the pages, and the run that is under way."""

from rich.text import Text
from textual import events

from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.lines import fit, line, spread
from sqlassay_tui.widgets.pane import Drawn

_TABS = ("show_cases", "show_runs", "show_review")
_INBOX = "show_inbox"


class TopBar(Drawn):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._places: list[tuple[int, str]] = []
        self.tab = ""

    def draw(self, y: int) -> Text:
        product = line(self._workspace.id, "strong")
        bar = Text.assemble((" sqlassay ", "key"), fit(product, min(product.cell_len, 20)), "  ")
        self._places = [(bar.cell_len, "switch_product")]
        keymap = self.shell.keymap
        tabs = dict.fromkeys(_TABS, "")
        if (drafts := self._workspace.draft_count) or self.tab == _INBOX:
            tabs[_INBOX] = f"({drafts:,}) " * bool(drafts)
        for name, count in tabs.items():
            label = f" {keymap.key(name)} {keymap[name].word} {count}"
            bar.append(label, "chosen" if name == self.tab else "muted")
            self._places.append((bar.cell_len, name))
        return spread(bar, self._state(), self.size.width)

    def on_click(self, event: events.Click) -> None:
        if name := next((name for end, name in self._places if event.x < end), None):
            self.shell.call_later(self.shell.perform, name)

    def _state(self) -> Text:
        if self._workspace.connection.problem:
            return line("○ disconnected ", "bad")
        if run := self._workspace.active_run:
            return line(f"▶ run #{run.number} running ", "focus")
        server = self.shell.server
        who = f"{server.caller[:16]}, {server.caller_role}" if server.caller else "connected"
        return line("● ", "good") + line(f"{who} ", "muted")
