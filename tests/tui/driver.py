"""Uses the UI as a person does: presses keys, and reads the screen."""

import asyncio
import re
import threading
from contextlib import asynccontextmanager

from rich.console import Console
from textual import events
from textual.keys import _character_to_key

from sqlassay_tui.app import SqlassayApp

_PATIENCE_SECONDS = 40
_MOST_FIELDS = 20


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def page(self):
        return self.app.screen_stack[1].page

    def screen(self):
        app = self.app
        update = app.screen._compositor.render_update(
            full=True, screen_stack=app._background_screens
        )
        console = Console(width=app.size.width)
        text = "".join(segment.text for segment in console.render(update) if not segment.control)
        return "\n".join(line.rstrip() for line in text.split("\n"))

    def send(self, *keys):
        """All at once, as a slow connection delivers them."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key(name, character))

    async def press(self, *keys):
        self.send(*keys)
        taken = asyncio.Event()

        def look():
            """In the app's own turn, when no key is half done."""
            if self.app._is_key_held:
                asyncio.get_running_loop().call_later(0.01, self.app.call_later, look)
            else:
                taken.set()

        self.app.call_later(look)
        await self.until(lambda: taken.is_set() or self.app._exit)

    async def type(self, text, *then):
        await self.press(*text, *then)

    async def command(self, words):
        await self.press(":", *words, "enter")

    async def fill(self, values):
        """Tabs to each of a form's fields, by its label, and types over what it holds."""
        for label, value in values.items():
            for _ in range(_MOST_FIELDS):
                row = self.app.focused.parent
                if row.has_class("field") and row.children[0].content == label:
                    break
                await self.press("tab")
            else:
                raise AssertionError(f"No field {label}, on this screen:\n{self.screen()}")
            await self.press("end", "ctrl+u", *value)

    async def until(self, condition):
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                # Reading the screen is dear, so a long wait looks at it less often.
                pause = 0.01
                while not (outcome := condition()):
                    await asyncio.sleep(pause := min(pause * 1.5, 0.25))
        except TimeoutError:
            raise AssertionError(f"Waited in vain, on this screen:\n{self.screen()}") from None
        return outcome

    async def sees(self, *texts):
        await self.until(lambda: (screen := self.screen()) and all(t in screen for t in texts))

    async def sees_line(self, *texts):
        pattern = re.compile(".*".join(map(re.escape, texts)))
        await self.until(lambda: pattern.search(self.screen()))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen())

    async def dialogs_close(self):
        await self.until(lambda: len(self.app.screen_stack) == 2)

    async def labels_settle(self):
        await self.until(lambda: not self.app.labels.unconfirmed)

    async def leaves(self):
        await self.until(lambda: self.app._exit)


def held_back(monkeypatch, stub, name):
    """The call is only sent once the returned event is set."""
    released = threading.Event()
    # Labels that are given in quick succession may go together.
    for each in [name, "BatchLabelResults"] if name == "LabelResult" else [name]:
        call = getattr(stub, each)
        monkeypatch.setattr(
            stub,
            each,
            lambda request, call=call: released.wait(_PATIENCE_SECONDS) and call(request),
        )
    return released


@asynccontextmanager
async def driving(client, product=None, *, run=None, size=(100, 29)):
    app = SqlassayApp(client, product, run)
    # On a loaded machine a message could come and go between two looks.
    notify = app.notify
    app.notify = lambda message, **options: notify(message, **options | {"timeout": 3600})
    # What a timer or a thread's callback raises does not reach the app, and is only logged.
    unhandled = []
    asyncio.get_running_loop().set_exception_handler(lambda _, report: unhandled.append(report))
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: len(app.screen_stack) > 1)
        yield driver
    for report in unhandled:
        raise AssertionError(report["message"]) from report.get("exception")
