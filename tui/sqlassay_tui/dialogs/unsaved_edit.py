"""An edit of something stored, kept as unsaved text until it is saved or discarded."""

from collections.abc import Callable, Mapping
from typing import Any

from sqlassay_tui.dialogs.question import Answer, Question
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.unsaved_text import Key

# By a field's name, its value as JSON holds it.
Fields = Mapping[str, Any]


class UnsavedEdit:
    """Only the fields that were typed in come back, so the others show what is stored now."""

    def __init__(self, shell: Shell, key: Key, stored: Fields) -> None:
        self._shell = shell
        self.key = key
        self._stored = stored
        # What was stored when the typing began.
        self._before = stored
        self.restored: dict[str, Any] = {}
        match shell.unsaved.get(key):
            case {"before": dict(before), "typed": dict(typed)}:
                self.restored = self._differing(typed)
                if self.restored:
                    self._before = before
                else:
                    shell.unsaved.drop(key)
        self._kept = self.restored
        self._has_ended = False

    @property
    def overtaken(self) -> list[str]:
        """The fields that someone has changed since the typing began."""
        # Text that an earlier release kept knows fewer fields.
        return [name for name, now in self._stored.items() if self._before.get(name, now) != now]

    @property
    def notice(self) -> str:
        if not self.restored:
            return ""
        return f"! Your unsaved text is back.{f' {self._warning}' * bool(self.overtaken)}"

    def keep(self, now: Fields) -> None:
        typed = self._differing(now)
        if typed == self._kept or self._has_ended:
            return
        self._kept = typed
        if typed:
            self._shell.unsaved.keep(self.key, {"before": self._before, "typed": typed})
        else:
            self._shell.unsaved.drop(self.key)

    def drop(self) -> None:
        self._has_ended = True
        # Otherwise what is on disk is from another terminal.
        if self._kept:
            self._shell.unsaved.drop(self.key)

    def confirm(self, save: Callable[[], None]) -> None:
        """Saves, but asks first if what is stored has changed since the typing began."""
        if not (self.overtaken and self._kept):
            save()
            return
        lines = [self._warning]
        for name in (name for name in self.overtaken if name in self._kept):
            lines.append(f"Saving replaces this {_word(name)}: {as_text(self._stored[name])[:200]}")
        answers: dict[str, Answer] = {"Keep editing": None, "Save mine": save}
        self._shell.push_screen(Question("Changed meanwhile", "\n\n".join(lines), answers))

    def ways_to_close(self, close: Callable[[], None]) -> dict[str, Answer]:
        """Without saving. It cannot be kept for later on a disk that does not take it."""

        def discard() -> None:
            self.drop()
            close()

        later = {} if self._shell.unsaved.is_failing else {"Keep for later": close}
        return {"Discard": discard, **later}

    @property
    def _warning(self) -> str:
        return f"Since you typed it, someone changed: {', '.join(map(_word, self.overtaken))}."

    def _differing(self, fields: Fields) -> dict[str, Any]:
        return {
            name: fields[name]
            for name, stored in self._stored.items()
            if isinstance(fields.get(name), type(stored)) and fields[name] != stored
        }


def as_text(value: Any) -> str:
    """The words in a kept value, for people to read."""
    match value:
        case {"before": _, "typed": typed}:
            return as_text(typed)
        case dict():
            return "\n\n".join(f"{_word(name)}:\n{as_text(each)}" for name, each in value.items())
        case list():
            return "\n".join(map(as_text, value))
    return str(value)


def _word(name: str) -> str:
    return name.replace("_", " ").replace("sql", "SQL")
