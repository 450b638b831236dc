"""`sqlassay ui` and `sqlassay demo`."""

import threading
from contextlib import suppress
from typing import Annotated

import typer

from sqlassay.client import Client, SqlassayError
from sqlassay.names import product_id
from sqlassay.v1.products_pb2 import CreateDemoRequest
from sqlassay.v1.runs_pb2 import CreateRunRequest, Run
from sqlassay_tui.cli import completion
from sqlassay_tui.cli.following import follow
from sqlassay_tui.cli.launch import has_terminal, open_ui
from sqlassay_tui.cli.parameters import AsJson


def ui(
    product: Annotated[
        str | None, typer.Argument(metavar="[PRODUCT]", autocompletion=completion.products)
    ] = None,
) -> None:
    """Open the terminal UI, as `sqlassay [PRODUCT]` does."""
    open_ui(product)


def demo(
    agent: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="With OPENAI_API_KEY set, try sql_query_agent.",
            autocompletion=completion.agents,
        ),
    ] = "sample_answers",
    as_json: AsJson = False,
) -> None:
    """Grade model-written sample answers on a sample shop. It needs no key and no network."""
    client = Client()
    product = client.products.CreateDemo(CreateDemoRequest())
    try:
        run = client.runs.CreateRun(CreateRunRequest(parent=product.name, agent=agent))
    except SqlassayError as error:
        if error.reason != "RUN_ACTIVE":
            raise
        run = client.get_run(error.metadata["run_id"])
    # Its queries are free and few, and the repairs are part of what it is there to show.
    if as_json or not has_terminal():
        follow(client, run, as_json=as_json, explain=True)
    threading.Thread(target=_explain_once_graded, args=(client, run), daemon=True).start()
    open_ui(product_id(product.name), run)


def _explain_once_graded(client: Client, run: Run) -> None:
    # The UI tells of a lost backend itself, and nothing may be printed over it.
    with suppress(SqlassayError):
        client.explain_run(client.wait(run))
