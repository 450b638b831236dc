"""Tells of unsaved text, and shows or discards it, also where its case is gone."""

from functools import partial

from sqlassay_tui.dialogs.picker import Option
from sqlassay_tui.dialogs.question import Answer, Question
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.dialogs.unsaved_edit import as_text
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.text.lines import block

_MOST_NAMED = 3


def announce(shell: Shell) -> None:
    """Not in a dialog, which would take the keys that were typed ahead."""
    if keys := shell.unsaved.listed():
        named = ", ".join([*map(_title, keys[:_MOST_NAMED]), *["…"] * (len(keys) > _MOST_NAMED)])
        shell.warn(
            f"There is unsaved text of {named}. Edit that again to get it back, or press "
            f"{shell.keymap.key('palette')} to read or discard it."
        )


def options(shell: Shell) -> list[Option]:
    """For the palette."""
    return [
        Option(f"Unsaved text of {_title(key)}", partial(_offer, shell, key))
        for key in shell.unsaved.listed()
    ]


def _offer(shell: Shell, key: Key) -> None:
    def read() -> None:
        texts = [as_text(shell.unsaved.get(key) or ""), shell.unsaved.get_lent(key)]
        shell.push_screen(Reader("Unsaved text", [block("\n\n".join(filter(None, texts)))]))

    answers: dict[str, Answer] = {"Read": read, "Keep": None}
    answers["Discard"] = partial(shell.unsaved.drop, key)
    message = f"It comes back when you edit {_title(key)} again."
    shell.push_screen(Question("Unsaved text", message, answers))


def _title(key: Key) -> str:
    return f"{key.subject} in {key.product}"
