"""Asks before something is done."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from sqlassay_tui.dialogs.dialog import Dialog
from sqlassay_tui.widgets.button import Button
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.wording import printable

Answer = Callable[[], object] | None


class Question(Dialog):
    """The first answer has the focus. One that is None only closes the dialog."""

    def __init__(
        self, heading: str, message: str, answers: Mapping[str, Answer], *, unasked: bool = False
    ) -> None:
        super().__init__(heading)
        self.gives_way = unasked
        self._message = message
        self._answers = answers

    def body(self) -> ComposeResult:
        yield Static(printable(self._message), markup=False, classes="message")
        yield self._status
        buttons = (Button(word, partial(self._answer, act)) for word, act in self._answers.items())
        yield Horizontal(*buttons, classes="buttons")

    def hints(self) -> Sequence[Hint]:
        return [("open", "choose"), "next_pane"]

    def _answer(self, act: Answer) -> None:
        if self.busy:
            return
        if inspect.iscoroutinefunction(act):

            async def act_and_close() -> None:
                await act()
                self.close()

            self.work("Working…", act_and_close)
            return
        self.close()
        if act:
            act()
