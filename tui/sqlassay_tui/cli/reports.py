"""The reports that a command writes once its run has ended, however it ended."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.names import REPORT_FORMATS
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.cli.diagnostics import Exit, fail
from sqlassay_tui.cli.files import write_output

_FORMATS_BY_ENDING = {"md": "markdown", "xml": "junit", "htm": "html"}

Reports = Annotated[
    list[str] | None,
    typer.Option(
        "--report",
        metavar="[FORMAT=]FILE",
        help="Write a report, however the run ends. Repeat it for several.",
    ),
]


@dataclass(frozen=True, slots=True)
class Report:
    format: str
    file: Path


def format_by_ending(file: Path) -> str:
    ending = file.suffix[1:].lower()
    return _FORMATS_BY_ENDING.get(ending, ending)


def reports_in(
    options: list[str] | None, *, detach: bool = False, inputs: Iterable[Path] = ()
) -> list[Report]:
    """Checked before the run, so that a slip costs no answers."""
    if options and detach:
        fail("--report waits for the run, so it cannot go with --detach.")
    reports, taken = list(map(_report, options or ())), {each.resolve() for each in inputs}
    for each in reports:
        if each.file.resolve() in taken:
            fail(f"--report would overwrite {each.file}, which this command also uses.")
        taken.add(each.file.resolve())
    return reports


def write_reports(client: Client, run: Run, reports: Iterable[Report]) -> None:
    for each in reports:
        chunks = client.export_run(run, each.format)
        write_output(chunks, each.format, each.file, as_json=False, on_failure=Exit.UNFINISHED)


def _report(option: str) -> Report:
    name, equals, rest = option.partition("=")
    is_named = equals and name in REPORT_FORMATS
    file = Path(rest if is_named else option)
    report = Report(name if is_named else format_by_ending(file), file)
    if report.format not in REPORT_FORMATS:
        fail(
            f"--report cannot tell the format of `{option}`. Give it first, as in "
            f"--report markdown=FILE. There are: {', '.join(REPORT_FORMATS)}."
        )
    if file == Path("-") or file.is_dir():
        fail(f"--report needs the name of a file, and `{option}` gives none.")
    refuse_unless_writable(file)
    return report


def refuse_unless_writable(file: Path) -> None:
    if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
        fail(f"Cannot write {file}: its folder is missing, or you may not write there.")
