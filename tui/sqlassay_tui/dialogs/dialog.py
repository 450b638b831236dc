"""The base of every dialog: a box, a status line, and work that keeps it open until done."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from sqlassay_tui.shell import PROBLEMS, View, is_refusal
from sqlassay_tui.widgets.key_bar import Hint, KeyBar
from sqlassay_tui.wording import printable

Work = Callable[[], Awaitable[object]]


class Dialog(View, ModalScreen[None], inherit_bindings=False):
    def __init__(self, heading: str = "") -> None:
        super().__init__()
        self._heading = heading
        # What the user is told was not confirmed, on leaving while its work must finish.
        self._change = heading.strip().removesuffix("?")
        self._status = Static(markup=False, id="status")
        self._key_bar = KeyBar(self.hints, lambda: ["close"])
        self.busy = False
        # They would lie over its fields.
        self.app.clear_notifications()

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(printable(self._heading, one_line=True))
            yield from self.body()
        yield self._key_bar

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def hints(self) -> Sequence[Hint]:
        return []

    def targets(self) -> list[object]:
        return [self.focused, self]

    def on_descendant_focus(self) -> None:
        self._key_bar.refresh()
        for row in self.query(".field"):
            label, field = row.children
            label.set_class(field is self.focused, "current")

    def report(self, message: str, tone: str = "muted") -> None:
        # Work that was left to go on may still report its progress.
        if not self.is_attached:
            return
        lines = printable(message[:1000]).split("\n")
        shown = (Content.styled(text, "$warning" * text.startswith("! ")) for text in lines)
        self._status.update(Content("\n").join(shown))
        self._status.set_classes(tone if message else "")

    def work(self, message: str, task: Work, *, must_finish: bool = True) -> None:
        """Until a change has been stored or refused, the dialog stays and the keys wait."""
        if self.busy:
            return
        self.busy, self.holds_keys = True, must_finish
        self.report(message)
        self.run_worker(partial(self._work, task))  # type: ignore[arg-type]

    def close(self) -> None:
        if self in self.app.screen_stack:
            while self.app.screen is not self:
                self.app.pop_screen()
            self.app.pop_screen()

    def do_close(self) -> None:
        if self.holds_keys:
            self.app.bell()
        else:
            self.close()

    def do_back(self) -> None:
        self.do_close()

    def do_leave(self) -> None:
        self.app.exit()

    async def _work(self, task: Work) -> None:
        shell, held_keys = self.shell, self.holds_keys
        try:
            with shell.leaving.changing(self._change if held_keys else ""):
                await shell.with_variables(task)
        except PROBLEMS as problem:
            self.report(str(problem), "muted" if is_refusal(problem) else "bad")
        finally:
            self.busy = self.holds_keys = False
            # The keys were meant for what follows a success.
            if held_keys and shell.is_running and self in shell.screen_stack:
                shell.typed_ahead.clear()
            shell.call_later(shell.take_typed_keys)


class Waiting(Dialog):
    """Stands in for a screen that has to be loaded first."""

    def __init__(self, heading: str, load: Work, message: str = "Loading…") -> None:
        super().__init__(heading)
        self._message = message
        self._load = load
        self._change = ""

    def body(self) -> ComposeResult:
        yield self._status

    def begin(self) -> None:
        self.work(self._message, self._load)

    def do_close(self) -> None:
        if self.holds_keys:
            self.shell.typed_ahead.clear()
        # A closed screen lives on for a moment, in which the load could still open the next.
        self.workers.cancel_node(self)
        self.close()
