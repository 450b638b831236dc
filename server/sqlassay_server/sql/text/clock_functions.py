"""Each dialect's ways to read the clock, with the constant of the same type that stands for each.

The fields in braces are those of `clock._spellings`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Clock:
    # These read it with or without brackets.
    words: Mapping[str, str]
    # These only with brackets that are empty or hold a precision.
    calls: Mapping[str, str] = field(default_factory=dict)
    # These take the present for an argument that is left out. "…" is the one that is given.
    with_one_argument: Mapping[str, str] = field(default_factory=dict)


def _by_name(constants: Mapping[str, str]) -> dict[str, str]:
    return {name: constant for names, constant in constants.items() for name in names.split()}


_DATE = "CAST('{date}' AS DATE)"
_TIME = "CAST('{time}' AS TIME)"
_LOCAL = "CAST('{local}' AS TIMESTAMP)"
_ZONED = "CAST('{local}{offset}' AS TIMESTAMPTZ)"
_ZONED_TIME = "CAST('{time}{offset}' AS TIMETZ)"
_STANDARD_WORDS = {
    "CURRENT_DATE": _DATE,
    "CURRENT_TIME": _ZONED_TIME,
    "CURRENT_TIMESTAMP": _ZONED,
    "LOCALTIME": _TIME,
    "LOCALTIMESTAMP": _LOCAL,
}
_POSTGRES = Clock(
    _STANDARD_WORDS,
    _by_name(
        {
            "NOW TRANSACTION_TIMESTAMP STATEMENT_TIMESTAMP CLOCK_TIMESTAMP": _ZONED,
            "TIMEOFDAY": "CAST('{in_words}' AS TEXT)",
        }
    ),
    {"AGE": f"age({_DATE}, …)"},
)
_DUCKDB = Clock(
    _STANDARD_WORDS,
    _by_name(
        {
            "NOW TRANSACTION_TIMESTAMP GET_CURRENT_TIMESTAMP": _ZONED,
            "TODAY": _DATE,
            "GET_CURRENT_TIME": _ZONED_TIME,
            "CURRENT_LOCALTIME": _TIME,
            "CURRENT_LOCALTIMESTAMP": _LOCAL,
        }
    ),
    {"AGE": "age(CAST('{date}' AS TIMESTAMP), …)", "AGO": f"({_ZONED} - CAST(… AS INTERVAL))"},
)

_SQLITE_CONVERSIONS = ("DATE", "TIME", "DATETIME", "JULIANDAY", "UNIXEPOCH")
SQLITE_TIME_FUNCTIONS = (*_SQLITE_CONVERSIONS, "STRFTIME", "TIMEDIFF")
# Its clock is in UTC, whatever the zone.
_SQLITE = Clock(
    {
        "CURRENT_DATE": "date('{utc}')",
        "CURRENT_TIME": "time('{utc}')",
        "CURRENT_TIMESTAMP": "datetime('{utc}')",
    },
    {name: name.lower() + "('{utc}')" for name in _SQLITE_CONVERSIONS},
    {"STRFTIME": "strftime(…, '{utc}')"},
)

_MYSQL_NOW = "TIMESTAMP '{local}'"
_MYSQL = Clock(
    _by_name(
        {
            "CURRENT_DATE": _DATE,
            "CURRENT_TIME": _TIME,
            "CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP": _MYSQL_NOW,
            "UTC_DATE": "DATE '{utc_date}'",
            "UTC_TIME": "TIME '{utc_time}'",
            "UTC_TIMESTAMP": "TIMESTAMP '{utc}'",
        }
    ),
    _by_name(
        {
            "NOW SYSDATE": _MYSQL_NOW,
            "CURDATE": _DATE,
            "CURTIME": _TIME,
            "UNIX_TIMESTAMP": "CAST({epoch} AS SIGNED)",
        }
    ),
)

_SNOWFLAKE_NOW = "CAST('{local} {offset}' AS TIMESTAMP_LTZ)"
_SNOWFLAKE = Clock(
    _by_name(
        {
            "CURRENT_DATE": _DATE,
            "CURRENT_TIME LOCALTIME": _TIME,
            "CURRENT_TIMESTAMP LOCALTIMESTAMP": _SNOWFLAKE_NOW,
        }
    ),
    _by_name({"GETDATE SYSTIMESTAMP": _SNOWFLAKE_NOW, "SYSDATE": "CAST('{utc}' AS TIMESTAMP_NTZ)"}),
)

_INSTANT = "CAST('{local}{offset}' AS TIMESTAMP)"
_BIGQUERY = Clock(
    {
        "CURRENT_DATE": _DATE,
        "CURRENT_TIME": _TIME,
        "CURRENT_DATETIME": "CAST('{local}' AS DATETIME)",
        "CURRENT_TIMESTAMP": _INSTANT,
    },
    with_one_argument={
        f"CURRENT_{part}": f"{part}({_INSTANT}, …)" for part in ("DATE", "TIME", "DATETIME")
    },
)
_SPARK = Clock(
    {"CURRENT_DATE": _DATE, "CURRENT_TIME": _TIME, "CURRENT_TIMESTAMP": _INSTANT},
    _by_name(
        {
            "NOW GETDATE": _INSTANT,
            "CURDATE": _DATE,
            "LOCALTIMESTAMP": "CAST('{local}' AS TIMESTAMP_NTZ)",
            "UNIX_TIMESTAMP": "CAST({epoch} AS BIGINT)",
        }
    ),
)

_TRINO_NOW = "at_timezone(CAST('{utc} UTC' AS TIMESTAMP WITH TIME ZONE), '{zone}')"
_TRINO = Clock(
    _STANDARD_WORDS | {"CURRENT_TIME": "TIME '{time}{offset}'", "CURRENT_TIMESTAMP": _TRINO_NOW},
    {"NOW": _TRINO_NOW},
)

# A number between the brackets of these is a time to convert, and no precision.
READS_A_NUMBER = (*SQLITE_TIME_FUNCTIONS, "UNIX_TIMESTAMP")
CLOCKS = {
    "postgres": _POSTGRES,
    "duckdb": _DUCKDB,
    "sqlite": _SQLITE,
    "mysql": _MYSQL,
    "snowflake": _SNOWFLAKE,
    "bigquery": _BIGQUERY,
    "spark": _SPARK,
    "databricks": _SPARK,
    "trino": _TRINO,
}
