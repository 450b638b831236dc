"""ClickHouse. Labels were stored under its generic record, whose title and tokens it keeps."""

from sqlassay_server.sql.dialects import lexicon, record
from sqlassay_server.sql.dialects.clocks import Clock

_TODAY = "toDate('{date}')"
# By the count of seconds, since a wall time may come twice in a night.
_NOW = "toDateTime({epoch})"
_CALLS_OUT = "reaches another server"

# Unlike the table functions, these are allowed in a read-only session.
UNSAFE_SCALARS = {
    record.REACHES_FILES: "file catboostEvaluate",
    _CALLS_OUT: "ai(Classify|Embed|Extract|Filter|Generate|Redact|Similarity|Translate)",
}

CLICKHOUSE = record.Dialect(
    "clickhouse",
    "Clickhouse",
    lexicon.any_of(
        spaces=r" \t\n\r\f\v",
        comment=r"(?:--|//|#)[^\n]*",
        nested_comment=r"/\*",
        string=f"[nNxX]?{lexicon.ESCAPE_STRING}|‘[^’]*’",
        dollar_string=r"\$[A-Za-z0-9_]*\$",
        quoted_name="|".join(lexicon.ESCAPE_STRING.replace("'", mark) for mark in '"`')
        + "|“[^”]*”",
        unclosed="""['"`‘“]""",
        word=r"[^\W\d][\w$]*",
        number=rf"{lexicon.NUMBER}\w*",
    ),
    Clock(
        words={
            "CURRENT_DATE": _TODAY,
            **dict.fromkeys(("CURRENT_TIMESTAMP", "LOCALTIMESTAMP"), _NOW),
            "LOCALTIME": f"CAST({_NOW} AS Time)",
        },
        calls={
            **dict.fromkeys(("TODAY", "CURDATE"), _TODAY),
            "YESTERDAY": "toDate('{yesterday}')",
            **dict.fromkeys(("NOW", "NOWINBLOCK"), _NOW),
            **dict.fromkeys(("NOW64", "NOWINBLOCK64"), "toDateTime64({epoch}, 3)"),
            **dict.fromkeys(("UTCTIMESTAMP", "UTC_TIMESTAMP"), "toDateTime({epoch}, 'UTC')"),
        },
        with_arguments={
            **dict.fromkeys(
                ("NOW", "NOWINBLOCK", "CURRENT_TIMESTAMP", "LOCALTIMESTAMP"),
                "toDateTime({epoch}, …)",
            ),
            **dict.fromkeys(("NOW64", "NOWINBLOCK64"), "toDateTime64({epoch}, …)"),
        },
    ),
    record.GateRules(
        openers="FROM",
        unsafe_functions={
            record.REACHES_FILES: f"{UNSAFE_SCALARS[record.REACHES_FILES]} "
            r"fileCluster filesystem sqlite (iceberg|deltaLake|paimon|hudi)\w*",
            _CALLS_OUT: f"{UNSAFE_SCALARS[_CALLS_OUT]} "
            r"(url|s3|hdfs|azureBlobStorage)(Cluster)? gcs oss cosn remote(Secure)? mysql "
            "postgresql mongodb redis jdbc odbc hive ytsaurus elasticsearch bigquery "
            "arrow(Flight|Stream)",
            "runs a program": "executable python",
            record.RUNS_TEXT: "eval",
        },
        table_functions=(
            *("NUMBERS", "NUMBERS_MT", "ZEROS", "GENERATESERIES", "GENERATE_SERIES", "VALUES"),
            *("MERGE", "VIEW", "DICTIONARY", "CLUSTER", "CLUSTERALLREPLICAS"),
        ),
        has_clickhouse_clauses=True,
    ),
    case_may_count=lambda keys: range(len(keys)),
    # A cast to String fails on a NULL.
    text_type="Nullable(String)",
    star_hides_columns=True,
    system_schemas=("system",),
    zone=record.ZoneSql("SET session_timezone = '{}'", "SELECT timezone() AS name"),
    outages=record.Outages(
        codes=(
            (3, 33, 209, 210, 279, 297, 369, 519),  # a connection, a shard or a replica is lost
            (192, 193, 194, 195, 516),  # the login
            (201, 202, 203, 364, 439, 745),  # a quota, or too much other work
            (236, 394, 735),  # shut down or killed
            (372, 373, 473),  # the session is gone, or another's lock
            (40, 74, 76, 107, 173, 226, 243, 246, 499, 740),  # storage or memory failed
            (225, 242, 999),  # the keeper is lost
            (695, 696, 722),  # a table failed to load
        ),
        written_as=r"\bCode: (?P<code>\d+)(?P<state>)",
        # Other queries share these limits.
        words=r"(?i)\((total|for user)\) memory limit|memory limit \((total|for user)\)"
        r"|\buser memory limit",
    ),
    conformance={
        "timestamps": "toDateTime64('9999-12-31 02:34:56.789', 3)",
        "time zones": "parseDateTimeBestEffort('{}')",
        "session's time zone": "toDateTime('{}')",
        "times": "CAST('12:34:56' AS Time)",
        "bytes": None,
        "lists": "[1, 2]",
        # No two values may have one name.
        "duplicate column names": None,
    },
    queries_are_free=True,
)
