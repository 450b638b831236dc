"""Reads a number as reports write it: "$1,234.50", "12.5%", "(40)", "1.2M" or "18 kg"."""

import re
from decimal import Decimal

from sqlassay_server.assessment.wording import words_of
from sqlassay_server.model.table import Kind

_NUMBER = re.compile(
    r"(?P<open>\()?(?P<sign>[-+\N{MINUS SIGN}]?)(?P<before>[$€£¥#]|[A-Z]{3} |[A-Z]{1,2}\$)? ?"
    r"(?P<inner_sign>-?)"
    r"(?P<digits>(?:[0-9]{1,3}(?:[, \xa0][0-9]{3})+|[0-9]{0,40})(?:\.[0-9]{1,40})?)"
    r"(?P<multiple>[kKMB]\b|bn\b)? ?(?P<after>[%€$£]|[^\W\d_]{1,12})?(?(open)\))"
)
_MULTIPLES = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9}
_INTERVAL = re.compile(r"(-?)(?:([0-9]+) days? ?)?-?(?:([0-9]+):([0-9]{2}):([0-9.]+))?")


def read_number(text: str, kind: Kind) -> tuple[Decimal, tuple[str, ...]] | None:
    """Its value, and the words around it. An interval is so many seconds."""
    if kind is Kind.INTERVAL and (span := _INTERVAL.fullmatch(text)):
        days, hours, minutes, seconds = (Decimal(part or 0) for part in span.groups()[1:])
        seconds += ((days * 24 + hours) * 60 + minutes) * 60
        return -seconds if span[1] else seconds, ("seconds",)
    found = _NUMBER.fullmatch(text.strip())
    if kind is not Kind.TEXT or not found or not found["digits"]:
        return None
    digits = re.sub(r"[^0-9.]", "", found["digits"])
    is_negative = found["open"] or found["inner_sign"] or found["sign"] not in ("", "+")
    number = Decimal(f"{'-' * bool(is_negative)}{digits}e{_MULTIPLES.get(found['multiple'], 0)}")
    words = words_of(f"{found['before'] or ''} {found['after'] or ''}".lower())
    return number, tuple(word.removesuffix("s") if len(word) > 2 else word for word in words)
