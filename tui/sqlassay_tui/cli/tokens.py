"""`sqlassay tokens`."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

import typer

from sqlassay.client import Client
from sqlassay.v1 import admin_pb2 as pb
from sqlassay_tui.cli import completion
from sqlassay_tui.cli.diagnostics import fail, tell
from sqlassay_tui.cli.output import print_json, print_table
from sqlassay_tui.cli.parameters import AsJson, command_group

app = command_group("Tokens for `sqlassay serve`.")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@app.command()
def create(
    user: Annotated[str, typer.Argument(metavar="USER", help="Runs and labels carry this name.")],
    role: Annotated[Literal["viewer", "editor", "admin"], typer.Option()],
    products: Annotated[
        list[str] | None,
        typer.Option(
            "--product",
            help="Only for this product. Repeat it for several.",
            autocompletion=completion.products,
        ),
    ] = None,
    expires: Annotated[
        str | None, typer.Option(metavar="SPAN", help="Such as 90d or 12h. Default: never.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a token, and print it alone. It cannot be shown again."""
    token = pb.Token(user=user, role=pb.Role.Value(f"ROLE_{role.upper()}"), products=products)
    if expires is not None:
        if not (span := re.fullmatch(r"([1-9][0-9]{0,4})([smhd])", expires)):
            fail("--expires takes a number above 0 with s, m, h or d, such as 90d.")
        lifetime = timedelta(seconds=int(span[1]) * _SECONDS[span[2]])
        token.expire_time.FromDatetime(datetime.now(UTC) + lifetime)
    token = Client().admin.CreateToken(pb.CreateTokenRequest(token=token))
    if as_json:
        print_json(_document(token) | {"token": token.secret})
    else:
        print(token.secret)


@app.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    tokens = [_document(each) for each in Client().admin.ListTokens(pb.ListTokensRequest()).tokens]
    if as_json:
        print_json(tokens)
    else:
        print_table(["ID", "USER", "ROLE", "PRODUCTS", "EXPIRES"], map(_row, tokens))


@app.command()
def revoke(
    which: Annotated[
        str, typer.Argument(metavar="ID|USER", help="A token, its id, or a user for all of theirs.")
    ],
    as_json: AsJson = False,
) -> None:
    """Make a token stop working."""
    admin = Client().admin
    names = [
        each.name for each in admin.ListTokens(pb.ListTokensRequest()).tokens if each.user == which
    ]
    token_id = which.split("_")[1] if which.startswith("sqa_") else which
    requests = (pb.RevokeTokenRequest(name=name) for name in names or [f"tokens/{token_id}"])
    revoked = [_document(admin.RevokeToken(request)) for request in requests]
    for token in revoked:
        tell(f"Revoked {token['id']}, of {token['user']}.")
    if as_json:
        print_json(revoked)


def _document(token: pb.Token) -> dict[str, Any]:
    return {
        "id": token.name.removeprefix("tokens/"),
        "user": token.user,
        "role": pb.Role.Name(token.role).removeprefix("ROLE_").lower(),
        "products": list(token.products),
        "created_at": token.create_time.ToJsonString(),
        "expires_at": token.expire_time.ToJsonString() if token.HasField("expire_time") else None,
        "revoked": token.revoked,
    }


def _row(token: dict[str, Any]) -> list[str]:
    expires = "revoked" if token["revoked"] else (token["expires_at"] or "never")[:16]
    return [
        token["id"],
        token["user"],
        token["role"],
        ", ".join(token["products"]) or "all",
        expires,
    ]
