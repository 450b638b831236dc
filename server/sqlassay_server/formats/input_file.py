"""A file that a user brought, with what they said of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from sqlassay_server.formats.text import decode, refuse_if_too_large
from sqlassay_server.model.errors import InvalidInput

_FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "yaml", "lines")
_BY_ENDING = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".yaml": "yaml",
    ".yml": "yaml",
}
_OPENINGS = {"json": re.compile(r'\[\s*[{\]]|\{\s*"'), "yaml": re.compile(r"- \w+:\s")}
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: str = ""
    encoding: str = ""
    sheet: str = ""
    # From a known column to the file's header for it.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class InputFile:
    content: bytes
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        refuse_if_too_large(self.content, self.name)
        if self.options.format not in ("", *_FORMATS):
            raise InvalidInput(f"The file's format must be one of {', '.join(_FORMATS)}.")
        if self.content.startswith(_OLD_EXCEL):
            raise InvalidInput(
                f"{self.name} is an old or password-protected workbook. Save it as .xlsx or CSV."
            )

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.name, self.options.encoding)

    @cached_property
    def format(self) -> str:
        if self.options.format:
            return self.options.format
        if self.content.startswith(_ZIP):
            return "xlsx"
        ending = PurePath(self.name).suffix.lower()
        if ending in _BY_ENDING:
            return _BY_ENDING[ending]
        start = self.text[:100].lstrip()
        return next((name for name, opens in _OPENINGS.items() if opens.match(start)), "csv")

    def forget_text(self) -> None:
        vars(self).pop("text", None)

    def error(self, problem: str, row: int | None = None) -> InvalidInput:
        where = f"{self.name}, row {row}:" if row else self.name
        return InvalidInput(f"{where} {problem}")
