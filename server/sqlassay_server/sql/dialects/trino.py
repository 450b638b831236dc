"""Trino."""

from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import lexicon, record
from sqlassay_server.sql.dialects.clocks import STANDARD_WORDS, Clock

_NOW = "at_timezone(CAST('{utc} UTC' AS TIMESTAMP WITH TIME ZONE), '{zone}')"
_TEXT = "CAST(x AS VARCHAR)"
_HASH = "FROM_BIG_ENDIAN_64(XXHASH64(TO_UTF8(x)))"
_IN_WAREHOUSE = record.InWarehouse(
    "trino",
    # As it is fetched: a char without its padding, and a time without needless zeros.
    text=f"""CASE WHEN TYPEOF(x) LIKE 'char(%' THEN RTRIM({_TEXT}, ' ')
        WHEN TYPEOF(x) LIKE 'time(%' AND {_TEXT} LIKE '%.%' THEN RTRIM(RTRIM({_TEXT}, '0'), '.')
        ELSE {_TEXT} END""",
    column_hash=_HASH,
    row_hash=_HASH,
    hex="TO_HEX(x)",
    matches="REGEXP_LIKE(x, pattern)",
    # A cast would keep only seven digits of a real.
    double="CASE WHEN x IS NOT NULL THEN FORMAT('%s', x) END",
    # Java before 19 now and then gives a digit too many.
    spells_shortest=False,
    # Each value has a zone of its own, and a bare TIMESTAMP has milliseconds.
    zoned="CAST(AT_TIMEZONE(x, 'UTC') AS TIMESTAMP(12))",
    on_the_clock="CAST(AT_TIMEZONE(x, CURRENT_TIMEZONE()) AS TIMESTAMP(12))",
    any_text="CAST(x IS NULL AS VARCHAR)",
    unsure={
        # Of the types that arrive as text, these are cast to the text that is sent, unless it
        # is no valid UTF-8.
        Kind.TEXT: f"""NOT REGEXP_LIKE(TYPEOF(x), '^(varchar|char|uuid|ipaddress)')
            OR FROM_UTF8(TO_UTF8({_TEXT})) <> {_TEXT}""",
        # A column with such a value may be fetched as text, which no longer says if it had a zone:
        # one that is, or in UTC may be, outside the years 1 to 9999, or finer than a microsecond.
        Kind.INSTANT: f"""REGEXP_LIKE({_TEXT},
            '^([-+]|0000|[0-9]{{5}}|(0001-01-01|9999-12-31) .* (?!UTC))|[.][0-9]{{6}}0*[1-9]')""",
    },
)

TRINO = record.Dialect(
    "trino",
    "Trino",
    lexicon.any_of(
        spaces=r" \t\n\r",
        comment=rf"--[^\n\r]*|{lexicon.BLOCK_COMMENT}",
        string=f"(?:[xX]|[uU]&)?{lexicon.PLAIN_STRING}",
        quoted_name=f"{lexicon.QUOTED_NAME}|{lexicon.BACKTICKED}",
        unclosed=r"""['"`]|/\*""",
    ),
    Clock(
        words=STANDARD_WORDS | {"CURRENT_TIME": "TIME '{time}{offset}'", "CURRENT_TIMESTAMP": _NOW},
        calls={"NOW": _NOW},
    ),
    record.GateRules(
        openers="TABLE",
        unsafe_functions={record.RUNS_TEXT: "query native_query raw_query procedure"},
    ),
    zone=record.ZoneSql("SET TIME ZONE '{}'", "SELECT current_timezone() AS name"),
    outages=record.Outages(
        codes=(
            (2, 3),  # it was abandoned, or cancelled by someone else
            (17, 20, 22),  # the transaction was lost
            (38, 131080),  # an administrator ended it
            (131072, 131074, 131076),  # a cluster without room, in its queue or its memory
            # Faults inside the cluster, but for a row too large to send, an expression too large
            # to compile, and a plan that takes too long to optimize.
            (65537, *range(65539, 65543), *range(65544, 65556)),
            range(65557, 131072),
            (16777218, 16777222),  # a Hive table or partition was taken offline
        ),
        mixed_codes=range(133001, 2**31),  # those of connectors
        # QUERY_REJECTED is also for a missing partition filter, so only its message tells.
        words=r"name=(ADMINISTRATIVELY_|QUERY_QUEUE_FULL|CLUSTER_OUT_OF_MEMORY)"
        r"|No matching resource group found|Query did not match any selection rule"
        r"|\bQuery (killed|preempted)(\. | because)|Too many queued queries",
    ),
    conformance=dict.fromkeys(
        ("time zones", "session's time zone"), "CAST('{}' AS TIMESTAMP WITH TIME ZONE)"
    ),
    in_warehouse=_IN_WAREHOUSE,
)
