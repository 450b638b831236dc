"""Finds secrets in a text, however they were encoded on their way there, and blanks them."""

import base64
import json
import re
import string
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from sqlassay_server.model.escapes import Span, readings, spans_before_reading

BLANK = "[secret]"
# Shorter values, such as a local server's key "none", are mostly ordinary words.
SHORTEST_SECRET = 6
# This much of a secret is no coincidence, wherever the rest was cut off.
_PIECE = 12
# Every piece holds one of the samples that are taken from a text at this stride.
_SAMPLE, _STRIDE = 8, 5
_ELLIPSIS = re.compile(r"…|\.\.\.")
# Parts of a name, a path or an address turn up for reasons of their own.
_HAS_COMMON_PARTS = re.compile(
    r"[A-Za-z]+\d{0,4}([_. ][A-Za-z]+\d{0,4})+|[~.]*(/[\w. -]+)+|.*://.*"
)
_BASE64_LETTERS = f"{string.ascii_letters}{string.digits}+/_-"
_REST_OF_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{0,200}={0,2}")


class Blanker:
    """`logins` are `user:password` pairs, which are sought only in base64."""

    def __init__(self, secrets: Iterable[str], logins: Iterable[str], *, in_part: bool) -> None:
        plain = {secret for secret in secrets if len(secret) >= SHORTEST_SECRET}
        self._base64 = {form for each in (*plain, *logins) for form in _in_base64(each)}
        self._whole = plain | self._base64
        self._shortest = SHORTEST_SECRET if in_part else min(map(len, self._whole), default=0)
        cut = [x for x in self._whole if in_part and not _HAS_COMMON_PARTS.fullmatch(x)]
        self._samples = {part for form in cut for part in _parts(form, _SAMPLE)}
        self._pieces = {part for form in cut for part in _parts(form, _PIECE)}
        self._heads = {form[:size] for form in cut for size in range(SHORTEST_SECRET, _PIECE)}

    def blanked(self, text: str) -> str:
        """All else stays as it was written."""
        if not self._whole or len(text) < self._shortest:
            return text
        spans: list[Span] = []
        for reading in reversed(list(readings(text))):
            spans = [*spans_before_reading(spans, reading), *self._find(reading)]
        kept, reached = [], 0
        for start, end in sorted(spans):
            if start >= reached:
                kept.append(text[reached:start])
            reached = max(reached, end)
        return BLANK.join([*kept, text[reached:]])

    def _find(self, text: str) -> Iterator[Span]:
        for form in self._whole:
            start = text.find(form)
            while start >= 0:
                end = start + len(form)
                yield _all_base64_around(text, start, end) if form in self._base64 else (start, end)
                start = text.find(form, end)
        if self._heads:
            yield from self._find_parts(text)

    def _find_parts(self, text: str) -> Iterator[Span]:
        for at in range(0, len(text), _STRIDE):
            if text[at : at + _SAMPLE] in self._samples:
                for start in range(max(0, at - _STRIDE + 1), at + 1):
                    if text[start : start + _PIECE] in self._pieces:
                        yield start, start + _PIECE
        for mark in _ELLIPSIS.finditer(text):
            for start in range(max(0, mark.start() - _PIECE), mark.start()):
                if text[start : mark.start()] in self._heads:
                    yield start, mark.start()


def _parts(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(len(text) - size + 1))


def _in_base64(secret: str) -> Iterator[str]:
    """The letters that the secret alone decides, at each of its three places in a group."""
    data = secret.encode(errors="replace")
    escaped = json.dumps(secret)[1:-1].encode(), quote(data, safe="").encode()
    for form in {data, secret.encode("latin-1", "replace"), *escaped}:
        for before in range(3):
            first, last = -(-before * 4 // 3), (before + len(form)) * 4 // 3
            if last - first >= SHORTEST_SECRET:
                for encode in (base64.b64encode, base64.urlsafe_b64encode):
                    yield from readings(encode(bytes(before) + form)[first:last].decode())


def _all_base64_around(text: str, start: int, end: int) -> Span:
    """The letters on either side hold some of the secret's bits."""
    before, rest = text[max(0, start - 200) : start], _REST_OF_BASE64.match(text, end)
    return start - len(before) + len(before.rstrip(_BASE64_LETTERS)), rest.end() if rest else end
