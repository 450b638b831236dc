"""Trino."""

from sqlassay_server.sql.dialects import lexicon, record
from sqlassay_server.sql.dialects.clocks import STANDARD_WORDS, Clock

_NOW = "at_timezone(CAST('{utc} UTC' AS TIMESTAMP WITH TIME ZONE), '{zone}')"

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
)
