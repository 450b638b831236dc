"""`sqlassay agents`."""

from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.documents import plain_document
from sqlassay.names import product_name
from sqlassay.v1.products_pb2 import TryAgentRequest
from sqlassay_tui.cli import completion
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.files import warn_if_unapplied
from sqlassay_tui.cli.output import print_fields, print_json
from sqlassay_tui.cli.result_view import print_transcript
from sqlassay_tui.wording import usage_text

app = p.command_group("A product's agents.")


@app.command("try")
def try_agent(
    product: p.ProductName,
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    agent: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="Default: the product's.", autocompletion=completion.agents
        ),
    ] = "",
    database: p.Database = None,
    variables: p.Variables = None,
    transcript: Annotated[bool, typer.Option("--transcript", help="Show every turn.")] = False,
    as_json: p.AsJson = False,
) -> None:
    """Ask one question, and show the raw reply and the SQL taken from it. Nothing is stored."""
    request = TryAgentRequest(
        product=product_name(product),
        agent=agent,
        question=question,
        database=database or "",
        variables=p.variables_in(variables or []),
    )
    client = Client()
    warn_if_unapplied(client, request.product)
    answer = client.products.TryAgent(request)
    if as_json:
        print_json(
            {
                "reply": answer.reply,
                "sql": answer.sql,
                "queries": list(answer.queries),
                "kind": answer.kind,
                "rows_only": answer.rows_only,
                "seconds": answer.seconds,
                "usage": plain_document(answer.usage),
                "currency": answer.currency,
                "transcript": [plain_document(turn) for turn in answer.transcript],
            }
        )
        return
    print_fields(
        [
            ("Reply", answer.reply or "(empty)"),
            ("Kind", answer.kind),
            ("Queries", ";\n".join(answer.queries)),
            ("SQL", answer.sql or ("(none, but rows)" if answer.rows_only else "(none)")),
            ("Time", f"{answer.seconds:.1f} s"),
            ("Used", usage_text(answer.usage, answer.currency)),
        ]
    )
    if transcript:
        print_transcript(answer.transcript)
