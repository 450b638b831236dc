"""What every screen can rely on: keys performed in order, background work, and the theme."""

import asyncio
import inspect
import os
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from textual import events, getters
from textual.app import App
from textual.message import Message
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget

from sqlassay.client import Client, SqlassayError
from sqlassay.client.channel import added_variables
from sqlassay.v1.backend_pb2 import Backend
from sqlassay_tui.actions import CHANGES, Action, Keymap
from sqlassay_tui.preferences import Preferences
from sqlassay_tui.state.background import Load, in_thread
from sqlassay_tui.state.labels import Labels
from sqlassay_tui.state.leaving import Leaving
from sqlassay_tui.state.unsaved_text import UnsavedText
from sqlassay_tui.theme import DARK, LIGHT, Painter
from sqlassay_tui.wording import printable


class InputError(Exception):
    """Something that the user typed cannot be used. The text says what to do."""


T = TypeVar("T")
PROBLEMS = (SqlassayError, InputError)
# Once keys have waited this long, the user is looking at what holds them up.
_NOTICED_SECONDS = 2
_NEVER_WAIT = ("leave", "close", "back", "help", "palette")
_PANE_CHANGES = ("next_pane", "previous_pane")


def is_refusal(problem: object) -> bool:
    """The caller's role does not allow it. Nothing is broken, so it is not shown as an error."""
    return isinstance(problem, SqlassayError) and problem.code.name == "PERMISSION_DENIED"


def missing_variable(problem: object) -> str:
    """The name of the variable whose absence is the problem, if that is what it is."""
    if isinstance(problem, SqlassayError) and problem.reason == "MISSING_VARIABLE":
        return problem.metadata.get("variable", "")
    return ""


class Shell(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, client: Client) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.client = client
        # Who a remote server takes us for. Empty on the local backend, whose owner may do all.
        self.server = Backend()
        self.preferences = Preferences(client.backend.home.path)
        self.keymap = Keymap(self.preferences.keys)
        self.labels = Labels(client)
        self.leaving = Leaving(client, self.exit)
        address = client.remote.address if client.remote else ""
        self.unsaved = UnsavedText(client.backend.home.path, address, self.warn)
        self._asking_for_variable = asyncio.Lock()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        remembered = self.preferences.theme
        self.theme = remembered if remembered in self.available_themes else DARK.name
        self._painters: dict[str, Painter] = {}
        self.typed_ahead: deque[events.Key | events.Paste] = deque()
        # The key that waits for a load.
        self._held_key: events.Key | None = None

    @property
    def painter(self) -> Painter:
        if self.theme not in self._painters:
            theme: Theme = self.current_theme
            self._painters[self.theme] = Painter(theme, colour=not self.no_color)
        return self._painters[self.theme]

    def say(self, message: str) -> None:
        self.clear_notifications()
        self.notify(printable(message), markup=False, timeout=4)

    def complain(self, problem: object) -> None:
        if is_refusal(problem):
            self.say(str(problem))
            return
        self.notify(printable(str(problem)[:1000]), severity="error", markup=False, timeout=12)

    def warn(self, message: str) -> None:
        self.notify(printable(message), severity="warning", markup=False, timeout=12)

    def attempt(self, work: Callable[[], Awaitable[object]], change: str = "") -> None:
        """Runs in the background, and shows what went wrong. `change` names what it stores."""

        async def guarded() -> None:
            try:
                with self.leaving.changing(change):
                    await self.with_variables(work)
            except PROBLEMS as problem:
                self.complain(problem)

        self.run_worker(guarded)  # type: ignore[arg-type]

    async def with_variables(self, work: Callable[[], Awaitable[T]]) -> T:
        """Asks for each variable that the work finds missing, and starts it over.

        Only for a worker: an action that waited here would hold up the keys of the answer.
        """
        supplied: set[str] = set()
        while True:
            try:
                return await work()
            except PROBLEMS as problem:
                name = missing_variable(problem)
                if name and name not in supplied and await self._supply(name):
                    supplied.add(name)
                    continue
                # A value may have been mistyped, so the next try asks for it again.
                if not name and getattr(problem, "reason", "") != "INVALID_SQL":
                    for each in supplied:
                        added_variables.pop(each, None)
                raise

    async def ask_for_variable(self, name: str) -> None:
        raise NotImplementedError

    async def _supply(self, variable: str) -> bool:
        # A team's server uses its own variables, also for a client on its own machine.
        if self.client.remote or (await in_thread(self.client.server_status) or Backend()).shared:
            return False
        async with self._asking_for_variable:
            if variable not in added_variables:
                await self.ask_for_variable(variable)
        return variable in added_variables

    def offered(self) -> list[Action]:
        return [each for each in self.keymap.offered_by(self._targets()) if self.may(each.name)]

    def may(self, action: str) -> bool:
        return self.server.caller_role != "viewer" or action not in CHANGES

    async def perform(self, name: str) -> bool:
        if (performer := self._performer(name)) is None:
            return False
        if not self.may(name):
            self.say(f"{self.server.caller} is a viewer here, so nothing was changed.")
            return True
        if load := self._awaited_by(name):
            # From the palette or the mouse. A key has had its wait.
            await load.wait_briefly()
        await finish(getattr(performer, f"do_{name}")())
        if isinstance(self.screen, View):
            self.screen.after_action()
        return True

    def do_leave(self) -> None:
        self.exit()

    def is_key_to_quit(self, event: Message) -> bool:
        names = ("leave", "back")
        return isinstance(event, events.Key) and any(
            event.key in self.keymap[n].keys for n in names
        )

    def post_message(self, message: Message) -> bool:
        # Here a key is seen even while the app's queue stands still.
        if isinstance(message, events.Key | events.Paste) and not message.is_forwarded:
            self.leaving.key_arrived(message, quits=self.is_key_to_quit(message))
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        async with self.leaving.handling_event():
            await self._in_turn(event)

    async def _in_turn(self, event: events.Event) -> None:
        # Textual's bindings run when a key has bubbled up, so keys that arrive together can
        # overtake each other: "j+" could label the case above. Here each waits for the last.
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif self._keys_must_wait and (way_out := self._way_out(event)):
            await self.perform(way_out)
        else:
            self.typed_ahead.append(self._as_meant(event))
            await self.take_typed_keys()

    async def take_typed_keys(self) -> None:
        while self.typed_ahead and not self._keys_must_wait:
            if isinstance(self.screen, View) and not self.screen.ready.is_set():
                await self.screen.ready.wait()
                continue
            event = self.typed_ahead.popleft()
            if isinstance(event, events.Paste) or not await self._take_key(event):
                await super().on_event(event)
            if not self._is_key_held:
                self.leaving.key_taken(event)

    def _as_meant(self, event: events.Key | events.Paste) -> events.Key | events.Paste:
        """Until the UI has taken over the terminal, that turns Enter into a line feed."""
        is_line_feed = isinstance(event, events.Key) and event.key == "ctrl+j"
        if is_line_feed and not self.keymap.bound_to("ctrl+j"):
            return events.Key("enter", "\r")
        return event

    def _way_out(self, event: events.Key | events.Paste) -> str | None:
        """Leaving never waits. Closing does so only behind keys that were just typed."""
        if isinstance(event, events.Paste):
            return None
        is_ahead = self.typed_ahead and event.time - self.typed_ahead[0].time < _NOTICED_SECONDS
        names = ["leave"] if is_ahead or self._is_key_held else ["leave", "close"]
        return next((name for name in names if event.key in self.keymap[name].keys), None)

    @property
    def _keys_must_wait(self) -> bool:
        is_held = isinstance(self.screen, View) and self.screen.holds_keys
        return is_held or self._is_key_held or self.leaving.is_forced

    @property
    def _is_key_held(self) -> bool:
        return bool(self.typed_ahead) and self.typed_ahead[0] is self._held_key

    def _hold(self, key: events.Key, load: Load) -> None:
        """It stays first among the typed keys, so whatever drops those drops it too."""
        screen, self._held_key = self.screen, key
        self.typed_ahead.appendleft(key)

        async def release() -> None:
            if self._is_key_held and self._held_key is key:
                self._held_key = None
                if self.screen is not screen:
                    # They were not typed for what has opened meanwhile.
                    self.typed_ahead.clear()
                await self.take_typed_keys()

        async def wait() -> None:
            await load.wait_briefly(since=key.time)
            self.call_later(release)

        self.run_worker(wait)  # type: ignore[arg-type]

    def _awaited_by(self, action: str) -> Load | None:
        """Asks the widget that the action is for, and each one around it."""
        if action in _NEVER_WAIT or (performer := self._performer(action)) is None:
            return None
        start = self.focused if action in _PANE_CHANGES else performer
        widgets = start.ancestors_with_self if isinstance(start, Widget) else [self.screen]
        loads = (each.awaited_by(action) for each in widgets if hasattr(each, "awaited_by"))
        return next((load for load in loads if load and load.is_worth_waiting_for), None)

    def _performer(self, action: str) -> object:
        return next((each for each in self._targets() if hasattr(each, f"do_{action}")), None)

    async def _take_key(self, event: events.Key) -> bool:
        focused = self.focused
        if focused and focused.check_consume_key("a", "a"):
            if event.is_printable:
                return False
            await _caught_up(focused)
        if not (focused and focused.check_consume_key(event.key, event.character)):
            key = event.character if event.is_printable and event.key != "space" else event.key
            for action in self.keymap.bound_to(key or ""):
                if load := self._awaited_by(action.name):
                    self._hold(event, load)
                    return True
                if await self.perform(action.name):
                    return True
        if isinstance(self.screen, View) and self.screen.gives_way:
            self.pop_screen()
            self.typed_ahead.appendleft(event)
            return True
        if editing := self.screen.active_bindings.get(event.key):
            return await self.run_action(editing.binding.action, editing.node)
        return False

    def _targets(self) -> list[object]:
        return self.screen.targets() if isinstance(self.screen, View) else [self]


class View(Screen[None], inherit_bindings=False):
    """A screen that takes its keys from the table of actions."""

    AUTO_FOCUS = ""
    shell = getters.app(Shell)
    # While this is set, keys wait for whatever comes after the screen.
    holds_keys = False
    # It opened unasked, so a key that it has no use for closes it and goes to the screen below.
    gives_way = False

    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()

    async def on_mount(self) -> None:
        # Textual also mounts a screen that is closed as it opens, but without its widgets.
        if self.children and self.app.is_running:
            await finish(self.begin())
        self.ready.set()

    def begin(self) -> Awaitable[None] | None:
        """Called once the widgets are there, and before the first key."""
        self.focus_next()
        return None

    @property
    def focus_chain(self) -> list[Widget]:
        # Textual sorts by place on screen, which a field that was just revealed does not have yet.
        return [
            widget
            for widget in self.walk_children(Widget)
            if widget.focusable and all(node.display for node in widget.ancestors_with_self)
        ]

    def targets(self) -> list[object]:
        """Who is asked to perform an action, in order."""
        return [self.focused, self, self.app]

    def after_action(self) -> None:
        """For what depends on state that any action may change, such as the footer."""

    def explain(self) -> tuple[str, Mapping[str, str]]:
        """What help says above the keys, and the filter's terms that it lists below them."""
        return "", {}

    def do_next_pane(self) -> None:
        self.focus_next()

    def do_previous_pane(self) -> None:
        self.focus_previous()


async def finish(outcome: object) -> None:
    if inspect.isawaitable(outcome):
        await outcome


async def _caught_up(field: Widget) -> None:
    """Waits until a text field has taken what was typed ahead, and then acted on the change."""
    done = asyncio.get_running_loop().create_future()
    if field.task and field.call_later(field.call_later, done.set_result, None):
        await asyncio.wait([done, field.task], return_when=asyncio.FIRST_COMPLETED)
