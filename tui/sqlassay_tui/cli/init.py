"""`sqlassay init`."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from sqlassay.client import Client, SqlassayError
from sqlassay.documents import product_document
from sqlassay.names import product_id
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.products_pb2 import ApplyProductFileRequest
from sqlassay_tui.cli.diagnostics import fail, tell, warn
from sqlassay_tui.cli.output import print_json
from sqlassay_tui.cli.parameters import AsJson
from sqlassay_tui.dbt_project import NOT_PARSED, dbt_project_here
from sqlassay_tui.product_files import DEFAULT_MODEL

_TEMPLATE = """\
# After a change, run: sqlassay products apply {filename}
name: {name}
database: {database}
{dbt}
# The built-in agent reads these three, and the database's schema.
description: ""
instructions: ""
examples: []  # each with a question and its sql

query_timeout: 30  # seconds
# time_zone: Europe/Paris  # default: the zone that your own session gets
# as_of: 2024-12-31T12:00:00  # what queries see as the present, for a frozen copy

agents:
  sql_query_agent:
    kind: openai
    model: {model}
    {base_url}
    api_key_env: OPENAI_API_KEY  # a model on this machine is asked even if it is not set
  # mine: {{kind: command, command: [python, agent.py]}}
  # service: {{kind: http, url: "http://127.0.0.1:8000/ask"}}
"""


def init(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME",
            help="The new product's name. Default: the dbt project's.",
            show_default=False,
        ),
    ] = "",
    db: Annotated[
        str,
        typer.Option(
            metavar="URI",
            help="A SQLite or DuckDB file, a folder of CSV or Parquet files, a URI such as "
            "postgresql://..., or '${VARIABLE}' for one that holds a password. "
            "Default: the dbt project's DuckDB file.",
            show_default=False,
        ),
    ] = "",
    dbt: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="A dbt manifest or project, or '' for none. "
            "Default: the project that this folder is in.",
        ),
    ] = None,
    model: Annotated[str, typer.Option(help="The built-in agent's model.")] = DEFAULT_MODEL,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint for it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the product file NAME.yaml here, and apply it."""
    project = dbt_project_here() if dbt is None else None
    if project:
        name, db, dbt = name or project.name, db or project.database, project.manifest
        if not dbt:
            warn(f"{NOT_PARSED} The product gets no `dbt` without it.")
    if not (name and db):
        lacking = "the database" if name else "a name and the database"
        fail(f"Give {lacking}, as in: sqlassay init {name or 'shop'} --db URI")
    client, path = Client(), Path(f"{name}.yaml")
    if path.exists():
        fail(f"{path} is already here. Edit it, then run `sqlassay products apply {path}`.")
    if name in (product_id(product.name) for product in client.list_products()):
        fail(f"There already is a product `{name}`. Choose another name.")
    text = _TEMPLATE.format(
        filename=_quoted(path.name),
        name=_quoted(name),
        database=_quoted(_variable_holding(db) or db),
        dbt=f"dbt: {_quoted(dbt)}  # for ref(), source() and descriptions\n" if dbt else "",
        model=_quoted(model),
        base_url=f"base_url: {_quoted(base_url)}"
        if base_url
        else "# base_url: http://127.0.0.1:8080/v1",
    )
    request = ApplyProductFileRequest(
        file=File(filename=path.name, content=text.encode()),
        directory=str(Path.cwd()),
        validate_only=True,
    )
    try:
        client.products.ApplyProductFile(request)
    except SqlassayError as error:
        if error.reason == "WRITTEN_PASSWORD":
            _offer_variable(name)
        raise
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        fail(f"Cannot write {path}: {error.strerror}.")
    request.validate_only = False
    product = client.products.ApplyProductFile(request)
    for warning in product.warnings:
        warn(warning)
    if project and dbt:
        tell(f"It uses the dbt manifest {dbt}" + f", and {db}" * (db == project.database) + ".")
    tell(f"Wrote and applied {path}. Next, add cases: sqlassay cases import {name} cases.csv")
    tell(f"Or draft them from logs and saved SQL: sqlassay cases draft {name} SOURCE")
    if as_json:
        print_json(product_document(product) | {"file": str(path.absolute())})


def _variable_holding(uri: str) -> str | None:
    """With --db "$SHOP_URL" the shell has already put the URI, and its password, in place."""
    # A folder may well be the value of PWD or HOME.
    if "://" not in uri and os.path.isdir(uri):  # noqa: PTH112 (Path raises on a long name)
        return None
    names = (name for name, value in os.environ.items() if value == uri and name.isidentifier())
    return next((f"${{{name}}}" for name in names), None)


def _offer_variable(name: str) -> None:
    variable = re.sub(r"\W|^(?=\d)", "_", name).upper() + "_URL"
    fail(
        "The URI holds a password, and sqlassay stores none. Put it in a variable:\n"
        f"  export {variable}='the URI'\n"
        f"  sqlassay init {name} --db '${{{variable}}}'"
    )


def _quoted(text: str) -> str:
    """A JSON string is a YAML one too."""
    return json.dumps(text, ensure_ascii=False)
