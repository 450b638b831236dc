"""How each PostgreSQL type is fetched.

The driver flattens arrays, fails on records and long intervals, and hands over raw bytes for what
it doesn't know. So the server converts those types to text first.
"""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial

from sqlassay_server.model.spelling import canonical_json, json_double, json_exact, spell_decimal
from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Clean, Cleaner, Fetch, kept_as, spell_each
from sqlassay_server.warehouses.values.numbers import clean_decimal_text
from sqlassay_server.warehouses.values.text import clean_text
from sqlassay_server.warehouses.values.times import clean_instants, spell_interval

_INTERVAL = re.compile(
    r"(?:([-+]?\d+) years? ?)?(?:([-+]?\d+) mons? ?)?(?:([-+]?\d+) days? ?)?"
    r"(?:([-+]?)(\d+):(\d+):([\d.]+))?"
)
_FRACTION = re.compile(r"\d+\.\d+")


def _interval(text: str) -> str:
    match = _INTERVAL.fullmatch(text)
    if not match:
        return text  # "infinity"
    years, months, days, sign, hours, minutes, seconds = match.groups("0")
    nanoseconds = (int(hours) * 60 + int(minutes)) * 60 * 10**9 + int(Decimal(seconds) * 10**9)
    signed = -nanoseconds if sign == "-" else nanoseconds
    return spell_interval(int(years) * 12 + int(months), int(days), signed)


def _instant(text: str) -> str:
    return text.replace("+00:00", "").replace("T00:00:00 ", " ").removesuffix("T00:00:00")


def _number_range(text: str) -> str:
    return _FRACTION.sub(lambda number: spell_decimal(Decimal(number[0])), text)


def _respelled(kind: Kind, spell: Callable[[str], str]) -> Cleaner:
    return lambda texts: Clean(kind, spell_each(clean_text(texts).values, spell))


def _json(column: str = "{}", spell: Callable[[str], str] = canonical_json) -> Fetch:
    return Fetch(f"pg_catalog.to_json({column})::text", _respelled(Kind.NESTED, spell))


AS_TEXT = Fetch("{}::text", clean_text)
AS_JSON = _json()
_EXACT_JSON = partial(canonical_json, spell_number=json_exact)
_BY_TYPE_NAMES = {
    "bool int2 int4 int8 float4 float8": Fetch("{}", kept_as(Kind.NUMBER)),
    "oid": Fetch("{}::int8", kept_as(Kind.NUMBER)),
    "numeric": Fetch("{}::text", clean_decimal_text),
    "money": Fetch("{}::numeric::text", clean_decimal_text),
    # The cast drops the padding of char(n), which PostgreSQL ignores when it compares.
    "text varchar name bpchar uuid": AS_TEXT,
    # A cast would add "/32" to a host's address.
    "inet": Fetch("pg_catalog.abbrev({})", clean_text),
    "numrange nummultirange": Fetch("{}::text", _respelled(Kind.TEXT, _number_range)),
    "bytea": Fetch("{}", kept_as(Kind.BYTES)),
    "date timestamp timestamptz": Fetch(
        "{}", partial(clean_instants, engine_epoch=date(2000, 1, 1))
    ),
    "time": Fetch("{}::text", kept_as(Kind.TIME)),
    "timetz": Fetch("({} AT TIME ZONE 'UTC')::time::text", kept_as(Kind.TIME)),
    "interval": Fetch("{}::text", _respelled(Kind.INTERVAL, _interval)),
    "json jsonb record _record": AS_JSON,
    "_bpchar": _json("{}::text[]"),
    "_numeric _money": _json("{}::numeric[]", _EXACT_JSON),
    "_float8": _json(spell=partial(canonical_json, spell_number=json_double)),
    "_interval": _json(spell=partial(canonical_json, respell_string=_interval)),
    "_timestamp _timestamptz": _json(spell=partial(canonical_json, respell_string=_instant)),
}
FETCHES = {name: fetch for names, fetch in _BY_TYPE_NAMES.items() for name in names.split()}
