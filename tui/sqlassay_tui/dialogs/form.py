"""Labelled fields with buttons. What the server refuses is shown in place, and nothing is lost."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.suggester import Suggester
from textual.widgets import Static

from sqlassay_tui.dialogs.dialog import Dialog
from sqlassay_tui.dialogs.question import Question
from sqlassay_tui.dialogs.unsaved_edit import UnsavedEdit
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.widgets.button import Button
from sqlassay_tui.widgets.fields import ChoiceField, TextField
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.text_box import TextBox
from sqlassay_tui.wording import printable

Values = Mapping[str, str]
_ROWS_AROUND_FIELDS = 9
_ADVICE_ROWS = 4
# For `start_on`, in place of a field's name.
BUTTON = ""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    example: str = ""
    # Shown while the field has the focus.
    advice: str = ""
    options: Sequence[str] = ()
    several_lines: bool = False
    suggester: Suggester | None = None
    # Another field's name, and the value for which this one is shown.
    only_when: tuple[str, str] | None = None
    # Enter does not stop at it on the way to the button.
    optional: bool = False
    masked: bool = False
    # Words of one line that are kept as unsaved text, as those of several lines are. Any other
    # field may hold a secret that was typed by mistake.
    prose: bool = False


@dataclass(frozen=True)
class Submit:
    label: str
    # The form closes afterwards, unless this returns something to say.
    act: Callable[[Values], Awaitable[str | None]]
    busy: str = "Saving…"
    must_finish: bool = True


class Form(Dialog):
    """Enter goes to the next field, and from the last that is needed presses the first button.

    With `unsaved`, its prose is kept under that key until the form is submitted or cancelled.
    """

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        *submits: Submit,
        message: str = "",
        enter_submits: bool = True,
        start_on: str | None = None,
        unsaved: Key | None = None,
    ) -> None:
        super().__init__(heading)
        self._fields = fields
        self._submits = submits
        self._message = message
        self._enter_submits = enter_submits
        self._start_on = fields[0].name if start_on is None else start_on
        self._prose = {f.name: f.value for f in fields if f.several_lines or f.prose}
        self._edit = UnsavedEdit(self.shell, unsaved, self._prose) if unsaved else None
        restored = self._edit.restored if self._edit else {}
        self._inputs = {
            field.name: self._input(replace(field, value=restored.get(field.name, field.value)))
            for field in fields
        }
        self._advice = Static(markup=False, id="advice")

    def body(self) -> ComposeResult:
        if self._message:
            yield Static(printable(self._message), markup=False, classes="message")
        with VerticalScroll(id="fields", can_focus=False):
            for field in self._fields:
                label = Static(printable(field.label, one_line=True), markup=False, classes="label")
                yield Horizontal(label, self._inputs[field.name], classes="field")
        if any(field.advice for field in self._fields):
            yield self._advice
        yield self._status
        buttons = (Button(submit.label, partial(self._submit, submit)) for submit in self._submits)
        yield Horizontal(*buttons, Button("Cancel", self.do_close), classes="buttons")

    def begin(self) -> None:
        self._show_relevant_fields()
        self.set_focus(self._inputs.get(self._start_on) or self.query(Button).first())
        if self._edit and self._edit.notice:
            self.report(self._edit.notice)

    def on_input_changed(self) -> None:
        if self._edit:
            self._edit.keep({name: self._inputs[name].value for name in self._prose})

    def on_text_area_changed(self) -> None:
        self.on_input_changed()

    def on_resize(self) -> None:
        message_rows = sum(len(row) // 64 + 1 for row in self._message.splitlines())
        taken = _ROWS_AROUND_FIELDS + message_rows + bool(message_rows)
        taken += _ADVICE_ROWS * any(field.advice for field in self._fields)
        self.query_one("#fields").styles.max_height = max(self.app.size.height - taken, 3)

    def hints(self) -> Sequence[Hint]:
        hints: list[Hint] = [("open", "choose")] if isinstance(self.focused, Button) else []
        hints.append("next_pane")
        if self._has_default:
            hints.append(("save", self._submits[0].label.lower()))
        if isinstance(self.focused, ChoiceField):
            hints.append(("mark", "change"))
        return hints

    def on_descendant_focus(self) -> None:
        focused = (field for field in self._fields if self._inputs[field.name] is self.focused)
        advice = next((field.advice for field in focused), "")
        self._advice.update(advice)
        self._advice.display = bool(advice) or not self._status.classes

    def report(self, message: str, tone: str = "muted") -> None:
        super().report(message, tone)
        self._advice.display = not message

    def do_open(self) -> None:
        shown = [field for field in self._fields if self._is_relevant(field)]
        onwards = list(dropwhile(lambda field: self._inputs[field.name] is not self.focused, shown))
        if self._enter_submits and all(field.optional for field in onwards[1:]):
            self.do_save()
        else:
            self.focus_next()

    def do_save(self) -> None:
        if self._has_default:
            self._submit(self._submits[0])
        else:
            self.set_focus(self.query(Button).first())
            self.report(f"Choose {' or '.join(submit.label for submit in self._submits)}.")

    def do_close(self) -> None:
        if self.holds_keys or not self._edit:
            super().do_close()
        elif self._edit.restored:
            answers = {"Keep editing": None, **self._edit.ways_to_close(self.close)}
            self.app.push_screen(Question("Unsaved text", "It was not saved.", answers))
        else:
            self._end()

    def do_down(self) -> None:
        self.focus_next()

    def do_up(self) -> None:
        self.focus_previous()

    @property
    def _has_default(self) -> bool:
        """Between two buttons that both store something, such as verdicts, no key guesses."""
        return self._enter_submits or sum(submit.must_finish for submit in self._submits) == 1

    def _end(self) -> None:
        if self._edit:
            self._edit.drop()
        self.close()

    def _input(self, field: Field) -> TextField | TextBox | ChoiceField:
        if field.options:
            choice = ChoiceField(field.options, field.value)
            choice.on_chosen = self._show_relevant_fields
            return choice
        if field.several_lines:
            return TextBox(field.value, field.example)
        return TextField(field.value, field.example, field.suggester, masked=field.masked)

    def _is_relevant(self, field: Field) -> bool:
        if not field.only_when:
            return True
        name, value = field.only_when
        chooser = next(other for other in self._fields if other.name == name)
        return self._inputs[name].value == value and self._is_relevant(chooser)

    def _show_relevant_fields(self) -> None:
        for field, row in zip(self._fields, self.query(".field"), strict=True):
            row.display = self._is_relevant(field)

    def _submit(self, submit: Submit) -> None:
        typed = ((field, self._inputs[field.name].value) for field in self._fields)
        values = {f.name: value if value == f.value else value.strip() for f, value in typed}

        async def act() -> None:
            if said := await submit.act(values):
                self.report(said, "good")
            else:
                self._end()

        start = partial(self.work, submit.busy, act, must_finish=submit.must_finish)
        if self._edit:
            self._edit.confirm(start)
        else:
            start()


def switch(name: str, label: str, only_when: tuple[str, str] | None = None) -> Field:
    """Its value is "no" or "yes"."""
    return Field(name, label, options=["no", "yes"], only_when=only_when, optional=True)


def split_list(typed: str) -> list[str]:
    return list(dict.fromkeys(item.strip() for item in typed.split(",") if item.strip()))
