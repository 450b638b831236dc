"""What a check of a reply is given, and what it finds."""

from typing import NamedTuple

from sqlassay_server.model.table import Table


class Source(NamedTuple):
    """A result, and the query that gave it."""

    table: Table
    sql: str = ""


class Claim(NamedTuple):
    """A part of a reply that the result does not bear out."""

    start: int
    end: int
    quote: str
    # A clause that can follow the quote: "which the result does not give".
    why: str


# A claim before it is quoted: its start, its end and why.
Fault = tuple[int, int, str]
