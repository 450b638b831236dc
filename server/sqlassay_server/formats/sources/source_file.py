"""A file of any size, as lines or as records."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import IO, Any

from bs4.dammit import EncodingDetector, UnicodeDammit

from sqlassay_server.formats.input_file import ENCODINGS, OLD_EXCEL, OPENINGS, SURELY_UTF_8, ZIP
from sqlassay_server.formats.sources.json_records import are_json_lines, json_entries, json_lines
from sqlassay_server.formats.sources.record import LONGEST_RECORD, BrokenFile, Record
from sqlassay_server.formats.sources.table_records import (
    csv_records,
    parquet_records,
    workbook_records,
)

__all__ = ["Record", "SourceFile"]

_OPENING_BYTES = 256 * 1024
_FIRST_RECORDS = 50
_GZIP = b"\x1f\x8b"
_PARQUET = b"PAR1"
_NOT_ASCII = bytes(range(0x80, 0x100))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """For a file whose first letter beyond ASCII comes after its opening."""
    assert isinstance(error, UnicodeDecodeError)
    if SURELY_UTF_8.search(error.object, max(error.start - 1000, 0), error.end + 1000):
        return "\ufffd", error.end
    return error.object[error.start : error.end].decode("windows-1252", "replace"), error.end


codecs.register_error("sqlassay-windows-1252", _as_windows_1252)


class SourceFile:
    """Bytes that are not of the file's encoding are read as U+FFFD. Reading raises BrokenFile."""

    def __init__(self, name: str, open_bytes: Callable[[], IO[bytes]], encoding: str = "") -> None:
        self.name = name
        self._open_bytes = open_bytes
        self._encoding = encoding
        # What was wrong with the opening or the first records, for a file that no reader knows.
        self.fault = ""

    @cached_property
    def opening(self) -> str:
        """Empty unless the file is text."""
        if self._head.startswith((_PARQUET, ZIP)):
            return ""
        if self._head.startswith(OLD_EXCEL):
            self.fault = "an old or password-protected workbook. Save it as .xlsx or CSV"
            return ""
        text = self._head.decode(*self._codec)
        if text.count("\0", 0, 1000) > 2:
            self.fault = "not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark"
            return ""
        return text

    @cached_property
    def first_records(self) -> list[dict[str, Any]]:
        """The readable ones among the first few, by which a format is told."""
        found = []
        try:
            for record in islice(self.records(), _FIRST_RECORDS):
                if record.fields:
                    found.append(record.fields)
        except BrokenFile as error:
            self.fault = str(error)
        return found

    @contextmanager
    def text(self, newline: str | None = "") -> Iterator[IO[str]]:
        encoding, errors = self._codec
        with self._bytes() as content:
            yield io.TextIOWrapper(content, encoding, errors, newline=newline)

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Each with its end. One that is too long to hold is given as ""."""
        with self.text(newline) as text:
            read = text.readline
            while line := read(LONGEST_RECORD):
                if len(line) == LONGEST_RECORD:
                    while line and line[-1] != "\n":
                        line = read(_OPENING_BYTES)
                    line = ""
                yield line

    def records(self, is_needed: Callable[[str], object] | None = None) -> Iterator[Record]:
        """The rows of CSV, Parquet or a workbook, or the objects of JSON or JSON Lines.

        Columns that `is_needed` refuses may be left unread.
        """
        if self._head.startswith(_PARQUET):
            with self._bytes() as content:
                yield from parquet_records(content, is_needed)
        elif self._head.startswith(ZIP):
            with self._bytes() as content:
                yield from workbook_records(content)
        elif self.is_json_lines:
            yield from json_lines(self.lines())
        elif OPENINGS["json"].match(self.opening.lstrip()):
            with self.text() as text:
                yield from json_entries(text)
        elif self.opening:
            yield from csv_records(self.opening, self.lines())

    @cached_property
    def is_json_lines(self) -> bool:
        is_list = self.opening.lstrip().startswith("[") and "\n{" not in self.opening
        return "{" in self.opening and not is_list and are_json_lines(self.lines())

    @cached_property
    def _head(self) -> bytes:
        head = b""
        try:
            with self._bytes() as content:
                # In small steps, so as to keep what comes before a cut.
                while len(head) < _OPENING_BYTES and (more := content.read(len(head) // 8 + 64)):
                    head += more
        except BrokenFile as error:
            self.fault = str(error)
        return head

    @cached_property
    def _codec(self) -> tuple[str, str]:
        """The encoding and its handler of errors, as `input_file.decode` would choose."""
        if self._encoding:
            try:
                "".encode(self._encoding)
            except (LookupError, ValueError):
                raise BrokenFile("the encoding that was given is unknown") from None
            is_utf_8 = codecs.lookup(self._encoding).name == "utf-8"
            return "utf-8-sig" if is_utf_8 else self._encoding, "replace"
        if self._head.isascii():
            return "utf-8", "sqlassay-windows-1252"
        if marked := EncodingDetector.strip_byte_order_mark(self._head)[1]:
            # These names make Python drop the mark.
            return "utf-8-sig" if marked == "utf-8" else marked[:6], "replace"
        # The head may end, and a log's tail begin, in the middle of a letter.
        found = UnicodeDammit(self._head.strip(_NOT_ASCII), user_encodings=ENCODINGS)
        if found.original_encoding == "utf-8" or SURELY_UTF_8.search(self._head):
            return "utf-8", "replace"
        return "windows-1252", "replace"

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        try:
            with self._open_bytes() as content:
                is_packed = content.read(2) == _GZIP
                content.seek(0)
                yield gzip.GzipFile(fileobj=content, mode="rb") if is_packed else content
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise BrokenFile("its gzip is cut short or damaged, so the rest is lost") from None
        except OSError as error:
            raise BrokenFile(error.strerror or "it cannot be opened") from None
