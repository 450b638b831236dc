"""What a Tab in the shell offers. Give a parameter one of these as its `autocompletion`."""

import os
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import typer
from typer.core import TyperGroup, TyperOption

from sqlassay.client import Client
from sqlassay_tui.cli.commands import CONNECTION_OPTIONS

if TYPE_CHECKING:
    from sqlassay_tui.cli.known_names import Names

# A name, or a name and its description.
Offer = str | tuple[str, str]
_PATIENCE_SECONDS = 1
# Typer hands a name to the shell unquoted, and zsh evaluates it. A case's id can be any text.
_NEEDS_NO_QUOTES = re.compile(r"\w[\w.+/-]*")


def products(ctx: typer.Context) -> list[Offer]:
    return _found(ctx, lambda names: names.products())


def agents(ctx: typer.Context) -> list[Offer]:
    return _found(ctx, lambda names: names.keys_of(_product(ctx, names), "agents"))


def databases(ctx: typer.Context) -> list[Offer]:
    return _found(ctx, lambda names: names.keys_of(_product(ctx, names), "databases"))


def cases(ctx: typer.Context) -> list[Offer]:
    return _found(ctx, lambda names: names.cases(_product(ctx, names)))


def drafts(ctx: typer.Context) -> list[Offer]:
    return _found(ctx, lambda names: names.drafts(_product(ctx, names)))


def cases_then_verdict(ctx: typer.Context) -> list[Offer]:
    """Typer takes every word after the run for one more case."""
    return ["good", "bad", "clear", *cases(ctx)]


def runs(ctx: typer.Context) -> list[Offer]:
    def numbers(names: "Names") -> Iterable[Offer]:
        for product in [named] if (named := _first_argument(ctx, "product")) else names.products():
            yield from ((number, product) for number in names.runs(product))

    return _found(ctx, numbers)


def one_of(choices: str) -> Callable[[], list[str]]:
    """For choices that the server checks, and that Typer so does not know."""
    return lambda: choices.split()


def _product(ctx: typer.Context, names: "Names") -> str:
    """That of the command's first argument. `demo` has none, and is named as its product is."""
    if "run" in ctx.params:
        return names.product_of(_first_argument(ctx, "run"))
    return _first_argument(ctx, "product") or str(ctx.info_name)


def _first_argument(ctx: typer.Context, name: str) -> str:
    # While an option lacks its value, Typer leaves the arguments unassigned.
    return str(ctx.params.get(name) or next(iter(ctx.args), "")) if name in ctx.params else ""


def _found(ctx: typer.Context, look_up: Callable[["Names"], Iterable[Offer]]) -> list[Offer]:
    """As many as come in time. A Tab can neither wait nor tell of an error."""
    from sqlassay_tui.cli.known_names import names_known_to

    offers: list[Offer] = []

    def gather() -> None:
        with suppress(Exception):
            for offer in look_up(names_known_to(Client(**_connection(ctx)))):
                if _NEEDS_NO_QUOTES.fullmatch(offer if isinstance(offer, str) else offer[0]):
                    offers.append(offer)

    thread = threading.Thread(target=gather, daemon=True)
    thread.start()
    thread.join(_PATIENCE_SECONDS)
    return offers.copy()


def _connection(ctx: Any) -> dict[str, Any]:
    names = (option[2:].replace("-", "_") for option in CONNECTION_OPTIONS)
    given = {name: ctx.params[name] for name in names if ctx.params.get(name)}
    return (_connection(ctx.parent) if ctx.parent else {}) | given


class CommandsAndProducts(TyperGroup):
    """The top of the tree for a Tab. It knows the words that `main` takes before Typer sees any."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        _add_connection_options(self)
        self.params.append(TyperOption(param_decls=["--json"], is_flag=True, hidden=True))

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        offers = super().shell_complete(ctx, incomplete)
        if not incomplete.startswith("-"):
            product = TyperOption(
                param_decls=["--product"],
                autocompletion=lambda ctx, *_: [
                    (name, "Open it in the UI.")
                    for name in products(ctx)
                    if name not in self.commands
                ],
            )
            offers += product.shell_complete(ctx, incomplete)
        return offers


def _add_connection_options(command: Any) -> None:
    command.params += [
        TyperOption(param_decls=[option], help="For a team's server.")
        for option in CONNECTION_OPTIONS
    ]
    for below in getattr(command, "commands", {}).values():
        _add_connection_options(below)


def words_before_tab() -> list[str]:
    """The finished words after `sqlassay`, from the variables that Typer's scripts set."""
    if os.environ["_SQLASSAY_COMPLETE"] != "complete_bash":
        return os.environ.get("_TYPER_COMPLETE_ARGS", "").split(" ")[1:-1]
    # bash cuts `--db=sqlite:///a` into five words, and Typer would count four as arguments.
    words = os.environ["COMP_WORDS"].split("\n")[: int(os.environ["COMP_CWORD"]) + 1]
    line = re.sub(r"\n([=:@]+)(\n|$)", r"\1", "\n".join(words))
    os.environ.update(COMP_WORDS=line, COMP_CWORD=str(line.count("\n")))
    return line.split("\n")[1:-1]
