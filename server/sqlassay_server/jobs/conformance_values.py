"""A value of each kind: how each dialect writes it, and how it has to arrive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from sqlassay_server.model.clock import zone_named
from sqlassay_server.model.table import Kind

_SPARKS = ("spark", "databricks")


@dataclass(frozen=True, slots=True)
class Sample:
    sql: str
    kind: Kind
    value: object
    # Where a dialect writes it otherwise. None where it has no such type.
    others: Mapping[str, str | None] = field(default_factory=dict)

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


def _zoned(text: str) -> dict[str, str | None]:
    return {
        **dict.fromkeys(("sqlite", "mysql")),
        **dict.fromkeys(("duckdb", "postgres", "snowflake"), f"CAST('{text}' AS TIMESTAMPTZ)"),
        "trino": f"CAST('{text}' AS TIMESTAMP WITH TIME ZONE)",
    }


SAMPLES = {
    "integers": Sample("9007199254740993", Kind.NUMBER, 9007199254740993),
    "decimals": Sample(
        "CAST('12345678901234567.89' AS DECIMAL(20, 2))",
        Kind.NUMBER,
        Decimal("12345678901234567.89"),
        {"sqlite": None, "bigquery": "NUMERIC '12345678901234567.89'"},
    ),
    "floats": Sample(
        "CAST('0.1234567890123' AS DOUBLE)",
        Kind.NUMBER,
        Decimal("0.1234567890123"),
        {
            "postgres": "CAST('0.1234567890123' AS DOUBLE PRECISION)",
            "bigquery": "CAST('0.1234567890123' AS FLOAT64)",
            "mysql": "0.1234567890123e0",
        },
    ),
    "booleans": Sample("(1 = 1)", Kind.NUMBER, 1),
    "text": Sample("'Björn 雪 🙂'", Kind.TEXT, "Björn 雪 🙂"),
    # The gate is sound only if the server ends a string and a comment where the gate does.
    "quotes and comments": Sample(
        "/* ' ; */ 'it''s; --\\' -- ' ;\n",
        Kind.TEXT,
        "it's; --\\",
        dict.fromkeys(
            ("mysql", "snowflake", "bigquery", *_SPARKS), "/* ' ; */ 'it\\'s; --\\\\' -- ' ;\n"
        ),
    ),
    "dates": Sample("DATE '2024-02-29'", Kind.INSTANT, datetime(2024, 2, 29), {"sqlite": None}),
    "timestamps": Sample(
        "TIMESTAMP '9999-12-31 02:34:56.789'",
        Kind.INSTANT,
        datetime(9999, 12, 31, 2, 34, 56, 789_000),
        {"sqlite": None},
    ),
    "time zones": Sample(
        "TIMESTAMP '2024-02-29 23:30:00+02:00'",
        Kind.INSTANT,
        datetime(2024, 2, 29, 21, 30, tzinfo=UTC),
        _zoned("2024-02-29 23:30:00+02:00"),
    ),
    # The server has to read it in the zone that it says its session is in.
    "session's time zone": Sample(
        "TIMESTAMP '2024-07-01 12:00:00'",
        Kind.INSTANT,
        datetime(2024, 7, 1, 12),
        _zoned("2024-07-01 12:00:00"),
    ),
    "times": Sample("TIME '12:34:56'", Kind.TIME, "12:34:56", dict.fromkeys(("sqlite", *_SPARKS))),
    "intervals": Sample(
        "INTERVAL '48' HOUR",
        Kind.INTERVAL,
        "2 days",
        {
            # Databricks' connector asks for intervals as text.
            **dict.fromkeys(("sqlite", "mysql", "snowflake", "databricks")),
            "bigquery": "INTERVAL 48 HOUR",
        },
    ),
    "bytes": Sample(
        "X'00FF'",
        Kind.BYTES,
        b"\x00\xff",
        {
            "duckdb": "unhex('00FF')",
            "postgres": "decode('00FF', 'hex')",
            "bigquery": "FROM_HEX('00FF')",
        },
    ),
    "lists": Sample(
        "ARRAY[1, 2]",
        Kind.NESTED,
        "[1,2]",
        {
            **dict.fromkeys(("sqlite", "mysql")),
            **dict.fromkeys(_SPARKS, "array(1, 2)"),
            "snowflake": "ARRAY_CONSTRUCT(1, 2)",
        },
    ),
}
