"""Help, the command palette and the choice of theme."""

from collections.abc import Mapping
from functools import partial
from itertools import groupby

from rich.text import Text

from sqlassay_tui.actions import MOVE, key_label
from sqlassay_tui.dialogs.dialog import Dialog
from sqlassay_tui.dialogs.picker import Option, Picker
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import unsaved, variables
from sqlassay_tui.shell import Shell
from sqlassay_tui.text.lines import block, line

_KEYS_ONLY = ("open", "close", "palette")


def show_help(shell: Shell, explanation: str, filters: Mapping[str, str]) -> None:
    """What stands between backticks in `explanation` is a mark or a word on the screen."""
    parts = (block(part, "key" * (n % 2)) for n, part in enumerate(explanation.split("`")))
    paragraphs = [Text().join(parts), Text()]
    for group, actions in groupby(shell.offered(), key=lambda action: action.group):
        paragraphs.append(line(group, "heading"))
        for action in actions:
            keys = "  ".join(key_label(key) for key in action.keys)
            paragraphs.append(_entry(keys or "palette", action.description, is_key=bool(keys)))
        paragraphs.append(Text())
    if filters:
        paragraphs.append(line("Filter terms, which must all hold", "heading"))
        paragraphs += [*(_entry(*each) for each in filters.items()), Text()]
    paragraphs.append(line("^ is Ctrl. Remap keys in ui.json, in the data folder.", "muted"))
    shell.push_screen(Reader("Help", paragraphs))


def _entry(typed: str, meaning: str, *, is_key: bool = True) -> Text:
    return Text.assemble(line(f"  {typed:15}", "key" if is_key else "muted"), meaning)


def show_palette(shell: Shell) -> None:
    # Those without a key come first: they are what it is for, and a stray Enter labels nothing.
    options = [
        Option(
            action.description,
            partial(shell.perform, action.name),
            " ".join(key_label(key) for key in action.keys[:1]),
        )
        for action in sorted(shell.offered(), key=lambda action: bool(action.keys))
        if action.group != MOVE and action.name not in _KEYS_ONLY
    ]
    # An editor's own text is not to be discarded from under it.
    kept = [] if isinstance(shell.screen, Dialog) else unsaved.options(shell)
    shell.push_screen(Picker("Commands", [*options, *variables.options(shell), *kept]))


def choose_theme(shell: Shell) -> None:
    def use(name: str) -> None:
        shell.theme = name
        shell.preferences.remember(theme=name)

    themes = [theme for theme in shell.available_themes.values() if not theme.ansi]
    themes.sort(key=lambda theme: (not theme.name.startswith("sqlassay"), theme.name))
    options = [Option(t.name, partial(use, t.name), "dark" if t.dark else "light") for t in themes]
    shell.push_screen(Picker("Theme", options))
