"""Asks for a variable that was not exported. Its value stays in this process's memory."""

import asyncio
from functools import partial

from sqlassay.client.channel import added_variables
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.dialogs.picker import Option
from sqlassay_tui.shell import InputError, Shell


class _VariableForm(Form):
    def __init__(self, variable: str, heading: str) -> None:
        async def use(values: Values) -> None:
            if not values["value"]:
                raise InputError("Type or paste its value.")
            added_variables[variable] = values["value"]

        message = (
            "Its value is held in memory until you quit, and never stored. To skip this next "
            f"time, export {variable} before you start sqlassay."
        )
        fields = [Field("value", "Value", masked=True)]
        super().__init__(heading, fields, Submit("Continue", use), message=message)
        self.gone = asyncio.Event()

    def on_unmount(self) -> None:
        self.gone.set()


async def ask(shell: Shell, variable: str) -> None:
    """Returns once the form is closed."""
    # They were meant for what follows, and must not be taken for a password.
    shell.typed_ahead.clear()
    form = _VariableForm(variable, f"{variable} is not set")
    shell.push_screen(form)
    await form.gone.wait()


def options(shell: Shell) -> list[Option]:
    """For the palette, since a value may have been mistyped."""

    def change(variable: str) -> None:
        shell.push_screen(_VariableForm(variable, f"Change {variable}"))

    return [
        Option(f"Change the value of {name}", partial(change, name)) for name in added_variables
    ]
