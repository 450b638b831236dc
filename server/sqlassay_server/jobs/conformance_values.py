"""A value of each kind: how standard SQL writes it, and how it has to arrive."""

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from sqlassay_server.model.clock import zone_named
from sqlassay_server.model.table import Kind


@dataclass(frozen=True, slots=True)
class Sample:
    sql: str
    kind: Kind
    value: object
    # What stands for {} in `sql`, or in the spelling that a dialect's record has for it.
    text: str = ""
    # In place of `sql`, where a backslash in a string escapes.
    with_escapes: str = ""

    def is_met_by(self, value: Any, time_zone: str) -> bool:
        if value is None:
            return False
        if self.kind is Kind.INSTANT:
            return _instant(value, time_zone) == _instant(self.value, time_zone)
        if self.kind is Kind.NUMBER:
            value = Decimal(str(+value if isinstance(value, bool) else value))
        return bool(value == self.value)


def _instant(value: object, time_zone: str) -> datetime:
    """As grading reads it: one without a zone is in the session's."""
    moment = datetime.fromisoformat(str(value))
    return moment if moment.tzinfo else moment.replace(tzinfo=zone_named(time_zone))


_ZONED = "CAST('{}' AS TIMESTAMPTZ)"
SAMPLES = {
    "integers": Sample("9007199254740993", Kind.NUMBER, 9007199254740993),
    "decimals": Sample(
        "CAST('12345678901234567.89' AS DECIMAL(20, 2))",
        Kind.NUMBER,
        Decimal("12345678901234567.89"),
    ),
    "floats": Sample("CAST('0.1234567890123' AS DOUBLE)", Kind.NUMBER, Decimal("0.1234567890123")),
    "booleans": Sample("(1 = 1)", Kind.NUMBER, 1),
    "text": Sample("'Björn 雪 🙂'", Kind.TEXT, "Björn 雪 🙂"),
    # The gate is sound only if the server ends a string and a comment where the gate does.
    "quotes and comments": Sample(
        "/* ' ; */ 'it''s; --\\' -- ' ;\n",
        Kind.TEXT,
        "it's; --\\",
        with_escapes="/* ' ; */ 'it\\'s; --\\\\' -- ' ;\n",
    ),
    "dates": Sample("DATE '2024-02-29'", Kind.INSTANT, datetime(2024, 2, 29)),
    "timestamps": Sample(
        "TIMESTAMP '9999-12-31 02:34:56.789'",
        Kind.INSTANT,
        datetime(9999, 12, 31, 2, 34, 56, 789_000),
    ),
    "time zones": Sample(
        _ZONED, Kind.INSTANT, datetime(2024, 2, 29, 21, 30, tzinfo=UTC), "2024-02-29 23:30:00+02:00"
    ),
    # The server has to read it in the zone that it says its session is in.
    "session's time zone": Sample(
        _ZONED, Kind.INSTANT, datetime(2024, 7, 1, 12), "2024-07-01 12:00:00"
    ),
    "times": Sample("TIME '12:34:56'", Kind.TIME, "12:34:56"),
    "intervals": Sample("INTERVAL '48' HOUR", Kind.INTERVAL, "2 days"),
    "bytes": Sample("X'00FF'", Kind.BYTES, b"\x00\xff"),
    "lists": Sample("ARRAY[1, 2]", Kind.NESTED, "[1,2]"),
}
