"""`sqlassay serve`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay_tui.cli.diagnostics import fail


def serve(
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="For gRPC clients, the commands and the UI.")
    ] = "127.0.0.1:7447",
    http: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Also serve the HTTP routes.")
    ] = None,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="PEM.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="PEM.")] = None,
    client_ca: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Demand client certificates that it signed.")
    ] = None,
    allow_plain_text: Annotated[
        bool, typer.Option("--allow-plain-text", help="Listen off loopback without TLS.")
    ] = False,
    alation_shape: Annotated[
        bool,
        typer.Option("--alation-shape", help="Over HTTP, give a run's data_product as one string."),
    ] = False,
) -> None:
    """Serve this data folder to a team. Everyone but you needs a token: see `sqlassay tokens`."""
    if bool(tls_cert) != bool(tls_key) or (client_ca and not tls_cert):
        fail("TLS needs both --tls-cert and --tls-key.")
    if alation_shape and http is None:
        fail("--alation-shape is about the HTTP routes. Give --http too.")
    backend = Client().backend
    options = {"listen": listen, "http": http, "tls-cert": tls_cert, "tls-key": tls_key}
    given = [f"--{name}={value}" for name, value in options.items() if value is not None]
    given += [f"--client-ca={client_ca}"] if client_ca else []
    given += ["--allow-plain-text"] if allow_plain_text else []
    given += ["--alation-shape"] if alation_shape else []
    # In this very process, so that a service manager's signals reach the server.
    os.execve(sys.executable, [*backend.command, *given], backend.variables)
