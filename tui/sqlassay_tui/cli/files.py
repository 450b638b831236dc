"""The files that commands read and write."""

import sys
from collections.abc import Iterable
from pathlib import Path
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import Annotated, Any

import typer

from sqlassay.client import Client
from sqlassay.v1.common_pb2 import File, ReadOptions
from sqlassay_tui.cli import completion
from sqlassay_tui.cli.diagnostics import Exit, fail, tell, warn
from sqlassay_tui.cli.output import print_json
from sqlassay_tui.product_files import unapplied_warnings

# The server has the same limit. This spares sending it what it would refuse.
_LARGEST_FILE = 128 * 1024 * 1024
_KEPT_IN_MEMORY = 8 * 1024 * 1024


def _reading(*names: str, metavar: str, help: str, **more: Any) -> object:
    panel = "If the file is ambiguous"
    return typer.Option(
        *names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False, **more
    )


Format = Annotated[
    str,
    _reading(
        "--format",
        metavar="NAME",
        help="csv, tsv, xlsx, json, jsonl, yaml, toml or lines.",
        autocompletion=completion.one_of("csv tsv xlsx json jsonl yaml toml lines"),
    ),
]
Encoding = Annotated[str, _reading(metavar="NAME", help="Such as cp1251 or shift_jis.")]
Sheet = Annotated[str, _reading(metavar="NAME", help="Of a workbook.")]
Columns = Annotated[
    list[str] | None, _reading("--column", metavar="NAME=HEADER", help="Such as sql=Reference.")
]
Output = Annotated[Path | None, typer.Option(metavar="FILE", help="Default, or `-`: stdout.")]


def read_options(format: str, encoding: str, sheet: str, columns: list[str] | None) -> ReadOptions:
    pairs = [column.partition("=") for column in columns or ()]
    if not all(name and header for name, _, header in pairs):
        fail("--column takes NAME=HEADER, as in --column sql=Reference.")
    headers = {name: header for name, _, header in pairs}
    if twice := [name for name, _, header in pairs if headers[name] != header]:
        fail(f"--column gives `{twice[0]}` two different headers. Keep one.")
    return ReadOptions(format=format, encoding=encoding, sheet=sheet, columns=headers)


def read_file(path: Path, options: ReadOptions | None = None) -> File:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        fail(f"Cannot read {path}: {error.strerror}.")
    if len(content) > _LARGEST_FILE:
        fail(f"{path} is larger than {_LARGEST_FILE >> 20} MB. Split it.")
    # A name may hold bytes that are no UTF-8.
    return File(
        filename=path.name.encode(errors="replace").decode(), content=content, options=options
    )


def warn_if_unapplied(client: Client, product: str) -> None:
    """Says so if the user may take a file for the product's settings that is not."""
    for warning in unapplied_warnings(client, product):
        warn(warning)


def checked_output(file_format: str, output: Path | None, as_json: bool) -> Path | None:
    output = None if output == Path("-") else output
    if file_format == "xlsx" and not output and sys.stdout.isatty():
        fail("A workbook is not text, so give --output FILE.")
    if as_json and not output and file_format != "json":
        fail(f"--json prints JSON, so write {file_format} with --output FILE.")
    return output


def write_output(
    chunks: Iterable[bytes],
    file_format: str,
    output: Path | None,
    as_json: bool,
    on_failure: Exit = Exit.BAD_INPUT,
) -> None:
    if output is None:
        sys.stdout.buffer.writelines(chunks)
        return
    try:
        # All of it first, so that a failure leaves an earlier file as it was.
        with SpooledTemporaryFile(_KEPT_IN_MEMORY) as whole:
            for chunk in chunks:
                whole.write(chunk)
            whole.seek(0)
            with output.open("wb") as file:
                copyfileobj(whole, file)
    except OSError as error:
        fail(f"Cannot write {output}: {error.strerror}.", on_failure)
    tell(f"Wrote {output}.")
    if as_json:
        print_json({"output": str(output), "format": file_format})
