"""The user's own files, clipboard and editor."""

import glob
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from textual.app import SuspendNotSupported
from textual.suggester import Suggester

from sqlassay.v1.common_pb2 import File
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values, split_list
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.unsaved_text import Key


class _PathSuggester(Suggester):
    def __init__(self, *, several: bool) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._several = several

    async def get_suggestion(self, value: str) -> str | None:
        last = value.rpartition(",")[2].lstrip() if self._several else value
        folder, slash, start = last.rpartition("/")
        try:
            entries = await in_thread(lambda: sorted(locate(folder + slash).iterdir()))
        except OSError:
            return None
        match = next((path for path in entries if start and path.name.startswith(start)), None)
        return None if match is None else value + match.name[len(start) :] + "/" * match.is_dir()


def path_field(
    name: str, label: str, value: str = "", example: str = "", *, several: bool = False
) -> Field:
    """With `several`, read its value with `locate_each`."""
    return Field(name, label, value, example, suggester=_PathSuggester(several=several))


def locate_each(typed: str) -> list[Path]:
    """Paths and patterns between commas. A name that exists is taken as it is. Blocks."""
    is_one = typed and os.path.lexists(locate(typed))
    found: list[Path] = []
    for path in map(locate, [typed] if is_one else split_list(typed)):
        matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path)))  # noqa: PTH207
        found += [Path(match) for match in matches] or [path]
    if not found:
        raise InputError("Give the path of a file or a folder.")
    return found


def locate(typed: str) -> Path:
    # Path.expanduser raises on an unknown user.
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def read_file(typed: str) -> File:
    if not typed:
        raise InputError("Give the path of a file.")
    try:
        return File(filename=locate(typed).name, content=locate(typed).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {typed}: {error.strerror}.") from None


class Saver:
    """Writes a file, but replaces one only when asked a second time."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._warned_of = ""

    async def save(self, typed: str, content: Callable[[], bytes]) -> None:
        if not typed:
            raise InputError("Give the path of a file.")
        path = locate(typed)
        try:
            if path.is_file() and self._warned_of != typed:
                self._warned_of = typed
                raise InputError(f"{typed} exists. Press Enter again to replace it.")
            await in_thread(lambda: path.write_bytes(content()))
        except OSError as error:
            raise InputError(f"Cannot write {typed}: {error.strerror}.") from None
        self._shell.say(f"Wrote {path.absolute()}")


def write_text(shell: Shell, text: str, filename: str) -> None:
    saver = Saver(shell)

    async def write(values: Values) -> None:
        await saver.save(values["path"], f"{text}\n".encode)

    fields = [path_field("path", "File", filename)]
    shell.push_screen(Form("Write to a file", fields, Submit("Write", write)))


def copy(shell: Shell, text: str, what: str) -> None:
    shell.copy_to_clipboard(text)
    shell.say(f"Copied {what}. If it does not arrive, {shell.keymap.key('write')} writes a file.")


def edit_outside(shell: Shell, sql: str, key: Key | None = None) -> str:
    """With `key`, the editor's file is unsaved text until the caller drops it with `drop_lent`."""
    try:
        if key and (path := shell.unsaved.lend(key, f"{sql}\n")):
            return _edit_file(shell, path)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "expected.sql")
            path.write_text(f"{sql}\n", encoding="utf-8")
            return _edit_file(shell, path)
    except OSError as error:
        raise InputError(f"The editor's file cannot be used: {error.strerror}.") from None


def _edit_file(shell: Shell, path: Path) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    had_terminal = os.isatty(0)
    try:
        with shell.suspend():
            problem = _run_editor(editor, path)
    except SuspendNotSupported:
        problem = _run_editor(editor, path)
    # An editor that fails because the terminal has died was not told to discard anything.
    if problem and os.isatty(0) == had_terminal:
        raise InputError(f"{problem} The query is unchanged.")
    return path.read_text(encoding="utf-8", errors="replace").rstrip()


def _run_editor(editor: str, path: Path) -> str:
    """Returns what went wrong. An exception would leave the terminal suspended."""
    try:
        status = subprocess.run([*shlex.split(editor), path], check=False).returncode
    except (OSError, ValueError):
        return f"Cannot start `{editor}`: set EDITOR to your editor's command."
    return f"`{editor}` exited with status {status}." if status else ""
