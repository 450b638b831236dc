"""BigQuery."""

from sqlassay_server.sql.dialects import letter_case, lexicon, record
from sqlassay_server.sql.dialects.clocks import DATE, INSTANT, TIME, Clock

# Even in a raw string, a quote after a backslash does not end it.
_STRINGS = "|".join(
    rf"{q * 3}(?:\\.|[^\\])*?{q * 3}|(?!{q * 3}){q}(?:\\.|[^\\{q}\n\r])*+{q}" for q in "'\""
)

BIGQUERY = record.Dialect(
    "bigquery",
    "BigQuery",
    lexicon.any_of(
        spaces=r" \t\n\r\f\v\x08",
        comment=rf"(?:--|#)[^\n\r]*|{lexicon.BLOCK_COMMENT}",
        string=f"(?:[rR][bB]?|[bB][rR]?)?(?:{_STRINGS})",
        quoted_name=r"`(?:\\.|[^\\`])*+`",
        unclosed=r"""['"`]|/\*""",
        symbol=rf"{lexicon.OPERATOR}|@@?{lexicon.IN_WORD}*|.",
    ),
    Clock(
        words={
            "CURRENT_DATE": DATE,
            "CURRENT_TIME": TIME,
            "CURRENT_DATETIME": "CAST('{local}' AS DATETIME)",
            "CURRENT_TIMESTAMP": INSTANT,
        },
        with_one_argument={
            f"CURRENT_{part}": f"{part}({INSTANT}, …)" for part in ("DATE", "TIME", "DATETIME")
        },
    ),
    record.GateRules(openers="FROM", unsafe_functions={record.RUNS_TEXT: "external_query"}),
    case_counts=letter_case.table_names,
    case_may_count=letter_case.names_as_values,
    name_quotes="``",
    text_type="STRING",
    # No statement lasts beyond itself, so none sets it.
    zone=record.ZoneSql(ask="SELECT @@time_zone AS name"),
    outages=record.Outages(
        words="Quota exceeded: |Exceeded rate limits: |Billing has not been enabled"
        "|Job execution was cancelled|Retrying the job may solve"
        # Its reason is `resourcesExceeded`, but all the project's jobs share this limit.
        # One join can pass it too, but a busy project also fails twice and answers `SELECT 1`.
        "|Your project or organization exceeded"
    ),
    is_slow_to_start=True,
    conformance={
        "decimals": "NUMERIC '12345678901234567.89'",
        "floats": "CAST('0.1234567890123' AS FLOAT64)",
        **dict.fromkeys(("time zones", "session's time zone"), "TIMESTAMP '{}'"),
        "intervals": "INTERVAL 48 HOUR",
        "bytes": "FROM_HEX('00FF')",
    },
    dayofweek_of_sunday=1,
)
