"""The fields that choose a file of cases or answers, and settle how it is read."""

from dataclasses import replace

from sqlassay.v1.common_pb2 import File, ReadOptions
from sqlassay_tui.dialogs.form import Field, Values, split_list
from sqlassay_tui.flows import files
from sqlassay_tui.shell import InputError

_AUTOMATIC, _BY_HAND = "automatic", "with options"


def fields(label: str, example: str, only_when: tuple[str, str] | None = None) -> list[Field]:
    # They are named as the flags are that the server's messages point to.
    options = [
        Field("format", "Format", example="csv, tsv, xlsx, json, jsonl, yaml or toml"),
        Field("encoding", "Encoding", example="such as cp1252"),
        Field("sheet", "Sheet", example="of a workbook"),
        Field("columns", "Columns", example="question=Prompt, sql=Gold query"),
    ]
    reading = Field("reading", "Reading", options=[_AUTOMATIC, _BY_HAND], optional=True)
    return [
        replace(files.path_field("path", label, example=example), only_when=only_when),
        replace(reading, only_when=only_when),
        *(replace(option, only_when=("reading", _BY_HAND), optional=True) for option in options),
    ]


def chosen_file(values: Values) -> File:
    """Blocks."""
    file = files.read_file(values["path"])
    if values["reading"] == _BY_HAND:
        file.options.CopyFrom(
            ReadOptions(
                format=values["format"],
                encoding=values["encoding"],
                sheet=values["sheet"],
                columns=dict(map(_column, split_list(values["columns"]))),
            )
        )
    return file


def _column(typed: str) -> tuple[str, str]:
    column, _, header = (part.strip() for part in typed.partition("="))
    if not (column and header):
        raise InputError("Write each of Columns as name=header, such as sql=Gold query.")
    return column, header
