"""Clean Arrow from the text that Redshift prints, by the OID of its type."""

import re
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values import from_text
from sqlassay_server.warehouses.values.column import Array, Clean, Cleaner, spelled_as
from sqlassay_server.warehouses.values.times import clean_times, spell_interval

_SECONDS_IN = {"day": 86_400, "hour": 3600, "min": 60, "sec": 1}
_SECONDS_IN |= {"year": 360 * 86_400, "mon": 30 * 86_400}
_COUNT = re.compile(rf"(-?[\d.]+) ({'|'.join(_SECONDS_IN)})")
_CLOCK = re.compile(r"(-?)(\d+):(\d+):([\d.]+)")


def cleaner_for(oid: int) -> Cleaner:
    return _BY_OID.get(oid, from_text.texts)


def _interval(raw: bytes) -> str:
    """From "1 day -02:00:00", or "1 days 2 hours 3 mins 4.5 secs"."""
    text = raw.decode()
    total = sum(Decimal(count) * _SECONDS_IN[unit] for count, unit in _COUNT.findall(text))
    for sign, hours, minutes, seconds in _CLOCK.findall(text):
        total += ((int(hours) * 60 + int(minutes)) * 60 + Decimal(seconds)) * int(f"{sign}1")
    return spell_interval(0, 0, int(total * 10**9) * (-1 if text.endswith("ago") else 1))


def _times_in_utc(raw: Array) -> Clean:
    def in_utc(text: bytes) -> time:
        moment = datetime.combine(date(2000, 1, 2), time.fromisoformat(text.decode()))
        return moment.astimezone(UTC).time()

    return clean_times(
        pa.array([text and in_utc(text) for text in raw.to_pylist()], pa.time64("us"))
    )


def _unpadded(raw: Array) -> Clean:
    """The padding of CHAR(n) does not count when Redshift compares."""
    return Clean(Kind.TEXT, pc.ascii_rtrim(from_text.texts(raw).values, " "))


def _bytes(raw: Array) -> Clean:
    found = [text and bytes.fromhex(text.decode()) for text in raw.to_pylist()]
    return Clean(Kind.BYTES, pa.array(found, pa.binary()))


_BY_OID: dict[int, Cleaner] = {
    16: lambda raw: Clean(Kind.NUMBER, pc.equal(raw, pa.scalar(b"t"))),
    **dict.fromkeys((20, 21, 23, 26), from_text.numbers(pa.int64())),
    700: from_text.numbers(pa.float32()),
    701: from_text.numbers(pa.float64()),
    1042: _unpadded,
    1082: from_text.instants(pa.date32()),
    1083: from_text.times,
    1114: from_text.instants(pa.timestamp("us")),
    1184: from_text.instants(pa.timestamp("us", "UTC")),
    **dict.fromkeys((1186, 1188, 1190), spelled_as(Kind.INTERVAL, _interval)),
    1266: _times_in_utc,
    1700: from_text.decimals,
    4000: from_text.json,  # SUPER
    6551: _bytes,  # VARBYTE
}
