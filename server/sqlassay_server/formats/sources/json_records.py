"""The objects of JSON and JSON Lines, one at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from sqlassay_server.formats.sources.record import (
    LONGEST_RECORD,
    TOO_LONG,
    BrokenFile,
    Record,
    damaged,
)

NOT_AN_OBJECT = "not a whole JSON object"

# Where APIs and tools put their list. It must be the first list of an object that is no record.
_WRAPPERS = frozenset(
    ("res", "jobs", "data", "results", "records", "rows", "items", "cards", "queries", "history")
)
_OF_A_RECORD = frozenset(("id", "role", "question"))
_PIECE = 256 * 1024
_MOST_CONTAINERS = 1_000_000
_GAP = re.compile(r"[\s,:\ufeff]*")
_DAMAGED = "its JSON is cut short or damaged, so the rest is lost"
# People leave line breaks inside their SQL.
_JSON = json.JSONDecoder(strict=False)


def json_object(text: str) -> dict[str, Any] | None:
    """None if the text is anything else."""
    if len(text) > _MOST_CONTAINERS and _has_too_many_containers(text):
        return None
    try:
        # Files that were joined keep their byte-order marks.
        value = _JSON.decode(text.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def are_json_lines(lines: Iterable[str]) -> bool:
    """Whether half of the first few are whole objects. A tail may begin in the middle of one."""
    are_whole = []
    with suppress(BrokenFile):
        for line in islice((each for each in lines if not each.isspace()), 6):
            are_whole.append(json_object(line) is not None)
    return any(are_whole) and 2 * sum(are_whole) >= len(are_whole)


def json_lines(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        entry = json_object(line)
        if entry is None:
            if not line:
                yield damaged(f"line {number}", TOO_LONG)
            elif not line.isspace():
                yield damaged(f"line {number}", NOT_AN_OBJECT)
        elif _WRAPPERS.isdisjoint(entry) or not (wrapped := _wrapped(entry)):
            yield Record(f"line {number}", entry)
        else:
            for at, each in enumerate(wrapped, 1):
                yield _record(f"line {number}, entry {at}", each)


def json_entries(text: IO[str]) -> Iterator[Record]:
    """Of a list, a wrapper around one, or several such documents in a row."""
    for number, entry in enumerate(_Documents(text).entries(), 1):
        yield _record(f"entry {number}", entry)


def _has_too_many_containers(text: str) -> bool:
    """Each takes some thirty times the memory of its text."""
    return text.count("{") + text.count("[") > _MOST_CONTAINERS


def _record(place: str, entry: object) -> Record:
    return Record(place, entry) if isinstance(entry, dict) else damaged(place, NOT_AN_OBJECT)


def _wrapped(entry: dict[str, Any]) -> list[object]:
    key = next((key for key, value in entry.items() if isinstance(value, list)), "")
    return entry[key] if key in _WRAPPERS and _OF_A_RECORD.isdisjoint(entry) else []


class _Documents:
    """Steps into the outer list, and leaves each value in it to the standard decoder.

    ijson cannot serve: it holds a value of any length, and its memory is quadratic in the depth.
    """

    def __init__(self, text: IO[str]) -> None:
        self._text, self._held, self._at, self._last_size = text, "", 0, 0

    def entries(self) -> Iterator[object]:
        while mark := self._next_mark():
            if mark == "[":
                yield from self._list()
            elif mark == "{":
                yield from self._object()
            else:
                raise BrokenFile(_DAMAGED)

    def _list(self) -> Iterator[object]:
        self._at += 1
        while self._next_mark() != "]":
            yield self._value()
        self._at += 1

    def _object(self) -> Iterator[object]:
        self._at += 1
        entry: dict[str, object] = {}
        is_wrapper, has_list, size = False, False, 0
        while self._next_mark() != "}":
            key = str(self._value())
            size += self._last_size
            is_list = self._next_mark() == "["
            if is_list and key in _WRAPPERS and not has_list and _OF_A_RECORD.isdisjoint(entry):
                is_wrapper = True
                yield from self._list()
            else:
                entry[key] = self._value()
                size += self._last_size
            has_list |= is_list
            if size > LONGEST_RECORD:
                raise BrokenFile(TOO_LONG)
        self._at += 1
        if not is_wrapper:
            yield entry

    def _next_mark(self) -> str:
        """Passes over what stands between values. Empty at the end."""
        while True:
            gap = _GAP.match(self._held, self._at)
            self._at = gap.end() if gap else self._at
            if self._at < len(self._held) or not self._read_more():
                return self._held[self._at : self._at + 1]

    def _value(self) -> object:
        while True:
            try:
                value, end = _JSON.raw_decode(self._held, self._at)
            except (ValueError, RecursionError):
                if len(self._held) - self._at > LONGEST_RECORD:
                    raise BrokenFile(f"its JSON is damaged, or has {TOO_LONG}") from None
                if not self._read_more():
                    raise BrokenFile(_DAMAGED) from None
                if _has_too_many_containers(self._held):
                    raise BrokenFile("its JSON is damaged, or has too much in one entry") from None
                continue
            # A number may go on in the next piece.
            if end + 2 < len(self._held) or not self._read_more():
                self._last_size, self._at = end - self._at, end
                return value

    def _read_more(self) -> bool:
        if more := self._text.read(max(_PIECE, (len(self._held) - self._at) // 2)):
            self._held, self._at = self._held[self._at :] + more, 0
        return bool(more)
