"""Chooses a column's domain from its declared type and, in SQLite, from what it holds."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from sqlassay_server.counter_examples.data.domains import (
    MOMENT,
    Categories,
    Days,
    Domain,
    Numbers,
    Texts,
    Truths,
    is_number,
    plain,
)

_INTEGER = re.compile(r"u?(tiny|small|medium|big|huge)?int(eger|\d)?\b[^\[]*")
_FRACTION = re.compile(r"(real|float|double|numeric|decimal|number)[^\[]*")
_TEXT = re.compile(r"(n?(var)?char|character|bpchar|text|citext|clob|string)[^\[]*")
_INTEGER_BITS = {"tiny": 7, "smal": 15, "bigi": 63, "huge": 63}


def domain_of(
    declared: str,
    real: Sequence[str],
    is_listed: bool,
    is_loose: bool,
    cast: Callable[[str], str | None],
    keeps_habits: bool = True,
) -> Domain:
    """`real` holds sampled cells, as the engine quotes them. `is_listed` if they repeat much.

    `is_loose` if the engine lets a column hold any type.
    """
    declared, texts = declared.lower(), [plain(cell) for cell in real]
    sizes = [int(size) for size in re.findall(r"(?<=[(, ])\d+", declared)]
    if is_loose and _mostly(moments := list(filter(MOMENT.fullmatch, texts)), texts):
        days = Days(real, cast)
        days.midnight = moments[0][10:11] + re.sub(r"\d", "0", moments[0][11:])
        return days
    if is_loose and declared.startswith("bool") and real and (keeps_habits or len(real) > 1):
        return Domain(real, {plain(cell): cell for cell in real}.get)
    if re.fullmatch(r"(date|timestamp)[^\[]*", declared) and not (is_loose and real):
        days = Days(real, cast)
        days.midnight = "" if declared == "date" else " 00:00:00"
        return days
    if declared == "boolean" and not is_loose:
        return Truths(list(map(str.upper, texts)), cast)
    is_integer, is_fraction = _INTEGER.fullmatch(declared), _FRACTION.fullmatch(declared)
    if is_integer or is_fraction or (is_loose and _mostly(list(filter(is_number, texts)), texts)):
        bare = [text if is_number(text) else cell for text, cell in zip(texts, real, strict=True)]
        numbers = Numbers(real if is_loose else bare, cast)
        numbers.as_text = is_loose and bool(real) and all(cell[0] == "'" for cell in real)
        numbers.is_signed = not keeps_habits
        if is_integer or not (is_fraction or any("." in text for text in texts)):
            bits = 63 if is_loose else _INTEGER_BITS.get(declared.lstrip("u")[:4], 31)
            is_flag = set(texts) == {"0", "1"}
            numbers.scale, numbers.bound = 0, Decimal(2 if is_flag else 2**bits)
        elif sizes and declared.startswith(("numeric", "decimal")):
            numbers.scale = sizes[1] if len(sizes) > 1 else 0
            numbers.bound = min(numbers.bound, Decimal(10) ** (sizes[0] - numbers.scale))
        return numbers
    if _TEXT.fullmatch(declared) or (is_loose and not any(cell[0] == "X" for cell in real)):
        words = (Categories if is_listed and keeps_habits else Texts)(real, cast)
        words.length = sizes[0] if sizes and not is_loose else words.length
        return words
    return Domain(real, cast)


def _mostly(some: list[str], texts: list[str]) -> bool:
    """SQLite's dates and numbers often share a column with '' or 'null'."""
    return len(some) > 0.6 * len(texts)
