"""Makes a result of the rows that an agent showed in place of SQL."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any

import pyarrow as pa

from sqlassay_server.model.answer import ShownTable
from sqlassay_server.model.spelling import canonical_json
from sqlassay_server.model.table import Kind, Table
from sqlassay_server.warehouses.values.column import Clean, build_table
from sqlassay_server.warehouses.values.from_sqlite import clean_column

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")
# As Flask writes a date or a time of no zone: "Fri, 01 Mar 2024 00:00:00 GMT".
_HTTP_DATE = re.compile(r"\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT")


def table_of(shown: ShownTable, time_zone: str) -> Table:
    rows = json.loads(shown.rows, parse_int=_whole_number)
    columns = [_column([row[place] for row in rows]) for place in range(len(shown.columns))]
    return replace(build_table(shown.columns, columns, truncated=False), time_zone=time_zone)


def _column(values: Sequence[Any]) -> Clean:
    """JSON types each value, as SQLite does, and knows no decimals."""
    given = [each for each in values if each is not None]
    if given and all(isinstance(each, bool) for each in given):
        return Clean(Kind.NUMBER, pa.array(values, pa.bool_()))
    if any(isinstance(each, list | dict) for each in given):
        texts = [None if x is None else canonical_json(json.dumps(x)) for x in values]
        return Clean(Kind.NESTED, pa.array(texts, pa.string()))
    if given and all(isinstance(each, str) and _HTTP_DATE.fullmatch(each) for each in given):
        with suppress(ValueError):
            moments = [x and parsedate_to_datetime(x).replace(tzinfo=None) for x in values]
            return Clean(Kind.INSTANT, pa.array(moments, pa.timestamp("us")))
    # Semantic layers send measures as text, which would otherwise have to match to the last digit.
    are_texts = all(isinstance(each, str) and _PLAIN_NUMBER.fullmatch(each) for each in given)
    if are_texts and any("." in each for each in given):
        with suppress(pa.ArrowInvalid):
            return Clean(Kind.NUMBER, pa.array(values, pa.string()).cast(pa.float64()))
    return clean_column([int(each) if isinstance(each, bool) else each for each in values])


def _whole_number(digits: str) -> int | str:
    """As text where 64 bits might not hold it. It still equals that number."""
    return int(digits) if len(digits) < 19 else digits
