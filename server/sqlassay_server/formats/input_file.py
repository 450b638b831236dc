"""A file that a user brought, with what they said of it, and its bytes as text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from bs4.dammit import UnicodeDammit

from sqlassay_server.model.errors import InvalidInput

LARGEST_FILE = 128 * 1024 * 1024
_FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "yaml", "toml", "lines")
_BY_ENDING = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".toml": "toml",
}
OPENINGS = {
    "json": re.compile(r'\[\s*[{\]]|\{\s*"'),
    "yaml": re.compile(r"- \w+:\s"),
    "toml": re.compile(r'(?:\[\[?[\w.]+\]\]?\s+)?\w+ = ["\[]'),
}
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# Tried in order, after a byte-order mark. A statistical guesser misreads short files.
ENCODINGS = ["utf-8", "windows-1252"]
# A byte-order mark, an accented letter or a typographic mark, none of which is text otherwise.
SURELY_UTF_8 = re.compile(rb"\A\xef\xbb\xbf|\xc3[\x80-\x90\x96-\xbf]|\xe2\x80")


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
        _refuse_if_too_large(self.content, self.name)
        if self.options.format not in ("", *_FORMATS):
            raise InvalidInput(f"The file's format must be one of {', '.join(_FORMATS)}.")
        if self.content.startswith(OLD_EXCEL):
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
        if self.content.startswith(ZIP):
            return "xlsx"
        ending = PurePath(self.name).suffix.lower()
        if ending in _BY_ENDING:
            return _BY_ENDING[ending]
        start = self.text[:100].lstrip()
        return next((name for name, opens in OPENINGS.items() if opens.match(start)), "csv")

    def forget_text(self) -> None:
        vars(self).pop("text", None)

    def error(self, problem: str, row: int | None = None) -> InvalidInput:
        where = f"{self.name}, row {row}:" if row else self.name
        return InvalidInput(f"{where} {problem}")


def _refuse_if_too_large(content: bytes, filename: str) -> None:
    if len(content) > LARGEST_FILE:
        raise InvalidInput(f"{filename} is larger than {LARGEST_FILE >> 20} MB. Split it.")


def decode(content: bytes, filename: str, encoding: str = "") -> str:
    _refuse_if_too_large(content, filename)
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, ValueError) as error:
            raise InvalidInput(f"{filename} cannot be read with --encoding: {error}.") from None
    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or "\0" in text:
        raise InvalidInput(
            f"{filename} is not a text file in UTF-8, Windows-1252, or UTF-16 with a byte-order "
            "mark. Save it as UTF-8 or, for cases and answers, give --encoding."
        )
    if decoded.original_encoding == "windows-1252" and SURELY_UTF_8.search(content):
        line = content.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InvalidInput(
            f"{filename} is UTF-8, but line {line} is not. Retype it, or give --encoding."
        )
    return text
