"""Text to read, however long."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from rich.text import Text
from textual.app import ComposeResult

from sqlassay_tui.dialogs.dialog import Dialog
from sqlassay_tui.flows import files
from sqlassay_tui.shell import PROBLEMS, is_refusal
from sqlassay_tui.state.background import Load
from sqlassay_tui.text.lines import block
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.text_pane import TextPane

Fetch = Callable[[], Awaitable[Iterable[Text]]]


class Reader(Dialog):
    def __init__(
        self, heading: str, source: Iterable[Text] | Fetch, waiting: str = "Loading…", hang: int = 0
    ) -> None:
        super().__init__()
        self._source = source
        self._waiting = waiting
        self._pane = TextPane(heading, hang=hang)
        self._loaded = Load(is_done=not callable(source))

    @property
    def text_width(self) -> int:
        width = self.app.size.width
        return min(max(width * 9 // 10, 76), width, 110) - 4

    def compose(self) -> ComposeResult:
        yield self._pane
        yield self._key_bar

    def begin(self) -> None:
        self.set_focus(self._pane)
        if callable(self._source):
            self.report(self._waiting)
            self.run_worker(self._load(self._source))
        else:
            self._show(self._source)

    def awaited_by(self, action: str) -> Load | None:
        return None if action == "open" else self._loaded

    def hints(self) -> Sequence[Hint]:
        return ["down", "up", "copy", "write"]

    def report(self, message: str, tone: str = "muted") -> None:
        if self.is_attached:
            self._show([block(message, tone)])

    def do_open(self) -> None:
        self.close()

    def do_copy(self) -> None:
        files.copy(self.shell, self._text(), "the text")

    def do_write(self) -> None:
        files.write_text(self.shell, self._text(), "sqlassay.txt")

    def on_resize(self) -> None:
        self._show(self._pane.paragraphs)

    def _show(self, paragraphs: Iterable[Text]) -> None:
        self._pane.show(paragraphs)
        width, height = self.text_width, self.app.size.height
        self._pane.styles.width = width + 4
        self._pane.styles.height = min(len(self._pane.wrapped(width)) + 2, height - 3)

    def _text(self) -> str:
        return "\n".join(paragraph.plain for paragraph in self._pane.paragraphs)

    async def _load(self, load: Fetch) -> None:
        try:
            self._show(await self.shell.with_variables(load))
        except PROBLEMS as problem:
            self.report(str(problem), "muted" if is_refusal(problem) else "bad")
        self._loaded.set()


class Offer(Reader):
    """Text to read before agreeing to it. Enter only closes it, as it may have been typed ahead."""

    def __init__(
        self, heading: str, paragraphs: Iterable[Text], word: str, agree: Callable[[], None]
    ) -> None:
        super().__init__(heading, paragraphs, hang=2)
        self._word, self._agree = word, agree

    def hints(self) -> Sequence[Hint]:
        return [("save", self._word), "down", "up"]

    def do_save(self) -> None:
        self.close()
        self._agree()
