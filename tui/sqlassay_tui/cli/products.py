"""`sqlassay products`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sqlassay.client import Client
from sqlassay.documents import plain_document, product_document
from sqlassay.names import product_id, product_name
from sqlassay.v1 import products_pb2 as pb
from sqlassay_tui.cli.diagnostics import fail, tell, warn
from sqlassay_tui.cli.files import read_file
from sqlassay_tui.cli.output import print_fields, print_json, print_table
from sqlassay_tui.cli.parameters import AsJson, DryRun, ProductName, Yes, command_group
from sqlassay_tui.product_files import change_text, folder_of
from sqlassay_tui.wording import counted

app = command_group("Data products: their databases, agents and grading policy.")


@app.command()
def apply(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A product file, in YAML.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Create or change a product from its file. Its cases and runs stay."""
    request = pb.ApplyProductFileRequest(
        file=read_file(file), directory=str(folder_of(file)), validate_only=dry_run
    )
    product = Client().products.ApplyProductFile(request)
    for warning in product.warnings:
        warn(warning)
    done = "Checked" if dry_run else "Applied"
    tell(f"{done} {product_id(product.name)}, with {counted(len(product.databases), 'database')}.")
    if product.changes:
        tell("It would change:" if dry_run else "It changed:")
    for change in product.changes:
        tell(f"  {change_text(change)}")
    if as_json:
        changes = [plain_document(change) for change in product.changes]
        outcome = {"changes": changes, "warnings": list(product.warnings)}
        print_json(product_document(product) | outcome)


@app.command("list")
def list_products(as_json: AsJson = False) -> None:
    """List the products."""
    products = list(Client().list_products())
    if as_json:
        print_json([product_document(product) for product in products])
    elif not products:
        tell("No products yet. Try `sqlassay demo`, or `sqlassay init NAME --db URI`.")
    else:
        print_table(
            ["NAME", "CASES", "AGENTS", "DESCRIPTION"],
            (
                [product_id(p.name), str(p.case_count), ", ".join(sorted(p.agents)), p.description]
                for p in products
            ),
        )


@app.command()
def show(product: ProductName, as_json: AsJson = False) -> None:
    """Show a product's settings."""
    found = Client().products.GetProduct(pb.GetProductRequest(name=product_name(product)))
    document = product_document(found)
    if as_json:
        print_json(document)
    else:
        print_fields((key, _as_text(value)) for key, value in document.items())


@app.command()
def delete(
    product: ProductName,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Delete a product with its cases, runs and labels. Its database is not touched."""
    client, name = Client(), product_name(product)
    if not yes and sys.stdin.isatty():
        cases = counted(
            client.products.GetProduct(pb.GetProductRequest(name=name)).case_count, "case"
        )
        yes = typer.confirm(f"Delete {product}, its {cases}, its runs and their labels?", err=True)
        if not yes:
            fail("Nothing was deleted.")
    client.products.DeleteProduct(pb.DeleteProductRequest(name=name, force=yes))
    tell(f"Deleted {product}.")
    if as_json:
        print_json({"deleted": product})


def _as_text(value: Any, separator: str = "\n") -> str:
    if isinstance(value, dict):
        return separator.join(f"{key}: {_as_text(each, ', ')}" for key, each in value.items())
    if isinstance(value, list):
        return separator.join(_as_text(each, ", ") for each in value)
    return "" if value is None else str(value)
