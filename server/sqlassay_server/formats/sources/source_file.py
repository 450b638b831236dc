"""A file of any size, as lines or as records."""

import csv
import gzip
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import IO, Any, NamedTuple

import ijson
from bs4.dammit import UnicodeDammit

from sqlassay_server.formats.input_file import LARGEST_FILE

_OPENING_BYTES = 256 * 1024
_FIRST_RECORDS = 50

csv.field_size_limit(LARGEST_FILE)


class Record(NamedTuple):
    # Such as "line 12".
    place: str
    # None where it is unreadable. Cells of CSV are all text.
    fields: dict[str, Any] | None


class SourceFile:
    def __init__(self, name: str, open_bytes: Callable[[], IO[bytes]], encoding: str = "") -> None:
        self.name = name
        self._open_bytes = open_bytes
        self._encoding = encoding

    @cached_property
    def opening(self) -> str:
        with self.text() as text:
            return text.read(_OPENING_BYTES)

    @cached_property
    def first_records(self) -> list[dict[str, Any]]:
        """The readable ones among the first few, by which a format is told."""
        return [each.fields for each in islice(self.records(), _FIRST_RECORDS) if each.fields]

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        with self._bytes() as content:
            head = content.read(_OPENING_BYTES).rpartition(b"\n")[0]
            content.seek(0)
            found = UnicodeDammit(head, user_encodings=["utf-8", "windows-1252"]).original_encoding
            encoding = {"utf-8": "utf-8-sig", "utf-16le": "utf-16"}.get(found or "utf-8", found)
            yield io.TextIOWrapper(content, self._encoding or encoding, "replace", newline="")

    def records(self) -> Iterator[Record]:
        """The rows of CSV or Parquet, or the objects of JSON or JSON Lines."""
        with self._bytes() as content:
            is_parquet = content.read(4) == b"PAR1"
        if is_parquet:
            return self._parquet()
        start = self.opening.lstrip()
        if start.startswith(("[", "{\n", "{\r")):
            return self._json("item" if start[0] == "[" else "")
        return self._json_lines() if start.startswith("{") else self._csv()

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        with self._open_bytes() as content:
            is_packed = content.read(2) == b"\x1f\x8b"
            content.seek(0)
            yield gzip.GzipFile(fileobj=content) if is_packed else content

    def _parquet(self) -> Iterator[Record]:
        from pyarrow.parquet import ParquetFile

        with self._bytes() as content:
            batches = ParquetFile(content).iter_batches(1000)
            rows = (row for batch in batches for row in batch.to_pylist())
            yield from (Record(f"row {number}", row) for number, row in enumerate(rows, 1))

    def _json(self, prefix: str) -> Iterator[Record]:
        number = 0
        with self._bytes() as content:
            try:
                entries = ijson.items(content, prefix, multiple_values=True, use_float=True)
                for number, entry in enumerate(entries, 1):
                    yield Record(f"entry {number}", entry if isinstance(entry, dict) else None)
            except ijson.JSONError:
                yield Record(f"entry {number + 1}", None)

    def _json_lines(self) -> Iterator[Record]:
        with self.text() as text:
            for number, line in enumerate(text, 1):
                if line.strip():
                    try:
                        entry = json.loads(line, strict=False)
                    except (ValueError, RecursionError):
                        entry = None
                    yield Record(f"line {number}", entry if isinstance(entry, dict) else None)

    def _csv(self) -> Iterator[Record]:
        with self.text() as text:
            rows = csv.reader(text)
            header = next(rows, [])
            for number, row in enumerate(rows, 2):
                fields = dict(zip(header, row, strict=False)) if len(row) == len(header) else None
                yield Record(f"row {number}", fields)
