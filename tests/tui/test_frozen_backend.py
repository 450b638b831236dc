"""Quitting while the backend is stopped by SIGSTOP."""

import os
import pty
import subprocess
import termios

import psutil
import pytest

from sqlassay_tui.parting import parting_words
from tests.team import COMMAND
from tests.tui.driver import driving
from tests.workbench import wait_until


@pytest.fixture
def freeze(client, monkeypatch):
    monkeypatch.setattr("sqlassay_tui.state.leaving._ANSWER_SECONDS", 0.05)
    monkeypatch.setattr("sqlassay_tui.parting._LABEL_SECONDS", 0.01)
    list(client.list_products())
    backend = psutil.Process(client.server_status().pid)

    def freeze():
        backend.suspend()
        wait_until(lambda: backend.status() == psutil.STATUS_STOPPED)

    yield freeze
    backend.resume()


async def test_what_was_not_stored_is_told(shop, freeze):
    async with driving(shop.client, shop.name) as ui:
        await ui.press("e", "!")
        await ui.sees("Edit ")
        freeze()
        ui.send("ctrl+o", "+", "q")
        await ui.leaves()
    said = "\n".join(parting_words(ui.app))
    assert "may NOT be stored: Edit " in said
    assert f"in {shop.name} is kept" in said
    assert "keys that were still waiting did nothing" in said


async def test_a_label_on_its_way_is_printed_as_a_command(shop, freeze):
    run = shop.graded_run()
    async with driving(shop.client, shop.name) as ui:
        await ui.press("3")
        freeze()
        ui.send("-", "ctrl+q")
        await ui.leaves()
    assert f"sqlassay label {run.number} revenue bad" in "".join(parting_words(ui.app))


async def test_a_key_that_waits_for_a_load_does_not_hold_up_leaving(shop, freeze):
    shop.graded_run()
    async with driving(shop.client, shop.name) as ui:
        await ui.press("2")
        await ui.until(ui.page.workspace.runs_loaded.is_set)
        freeze()
        ui.send("3", "ctrl+c")
        await ui.leaves()
    assert list(parting_words(ui.app)) == []


def test_q_ends_the_process_at_start_up(client, freeze):
    freeze()
    keyboard, terminal = pty.openpty()
    settings = termios.tcgetattr(terminal)
    env = os.environ | {"SQLASSAY_HOME": str(client.backend.home.path)}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([COMMAND, "shop"], env=env, **streams) as ui:
        os.write(keyboard, b"q")
        # Left to itself, it would give up on the backend later, and exit 3.
        assert ui.wait() == 0
    assert termios.tcgetattr(terminal) == settings
    os.close(keyboard)
    os.close(terminal)
