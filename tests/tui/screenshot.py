"""Writes a picture of the review screen, on the real demo."""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from sqlassay.client import Client
from sqlassay_tui.flows.new_product import build_demo
from tests.tui.driver import driving


async def picture(client):
    _, run = build_demo(client)
    client.explain_run(client.wait(run))
    async with driving(client, "demo", size=(124, 36)) as ui:
        # The largest cause, marked, at a miss with a ruling and a repair.
        await ui.press("3")
        await ui.until(lambda: ui.page.comparison.is_loaded)
        await ui.press("S", "*")
        await ui.sees("marked")
        await ui.until(lambda: ui.page.comparison.is_loaded)
        await ui.pilot.pause()
        # The picture must not send its viewers to another site for a font.
        return re.sub(r"@font-face \{.*?\}", "", ui.app.export_screenshot(), flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Client(home) as client:
        try:
            Path(sys.argv[1]).write_text(asyncio.run(picture(client)), encoding="utf-8")
        finally:
            client.backend.stop()
