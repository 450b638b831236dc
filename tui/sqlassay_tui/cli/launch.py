"""Opens the UI. It loads no Typer, which would cost a quarter of the time to first paint."""

import sys
from contextlib import suppress

from sqlassay.client import Client
from sqlassay.names import product_name
from sqlassay.v1.products_pb2 import GetProductRequest
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.cli.diagnostics import fail

_BRIEF_SECONDS = 0.2


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def open_ui(product: str | None, run: Run | None = None) -> None:
    client = Client()

    def check() -> None:
        """So that a wrong name, address or token is a plain message."""
        if product is not None:
            client.products.GetProduct(GetProductRequest(name=product_name(product)))
        elif client.remote:
            client.server_status()

    if not has_terminal():
        check()
        fail("The UI needs a terminal. For the commands, see `sqlassay --help`.")
    from sqlassay_tui.state.background import started

    # The rest of a longer wait is the UI's, which takes the keys that quit.
    with suppress(TimeoutError):
        (checked := started(check)).result(_BRIEF_SECONDS)
    from sqlassay_tui.app import run_ui

    run_ui(client, product, run=run, checked=checked)
