"""Spark, and Databricks, which differs from it in little but its errors."""

import string
from dataclasses import replace

from sqlassay_server.sql.dialects import letter_case, lexicon, record
from sqlassay_server.sql.dialects.clocks import DATE, INSTANT, TIME, Clock

_SPACES = "\u00a0\u1680\u2000-\u200a\u2028\u202f\u205f\u3000"
_IN_WORD = lexicon.letter(_SPACES, also=string.digits)
_ESCAPED = f"{lexicon.ESCAPE_STRING}|{lexicon.DOUBLE_QUOTED_STRING}"
_IN_WAREHOUSE = record.InWarehouse(
    "spark",
    text="CAST(CAST(CAST(x AS STRING) AS BINARY) AS STRING)",
    column_hash="XXHASH64(x)",
    # RAND adds nothing, but keeps Spark from pushing a filter down through the layers of keys,
    # which would copy each layer's expressions into the next many times over.
    row_hash="XXHASH64(x) + CAST(RAND(0) * 0 AS BIGINT)",
    matches="x RLIKE pattern",
    # Java before 19 now and then gives a digit too many.
    spells_shortest=False,
)

SPARK = record.Dialect(
    "spark",
    "Spark SQL",
    lexicon.any_of(
        spaces=rf" \t\n\r\f\v{_SPACES}",
        # A backslash carries the comment on to the next line.
        comment=r"--(?:\\\n|[^\n\r])*+",
        # What a hint holds is read as any other SQL.
        spark_comment=r"/\*(?!\+)",
        string=rf"""[rR](?:'[^']*'|"[^"]*")|[xX]?(?:{_ESCAPED})""",
        quoted_name=lexicon.BACKTICKED,
        unclosed=r"""[rR]?['"]|`""",
        word=f"{lexicon.letter(_SPACES)}{_IN_WORD}*",
        number=f"{lexicon.NUMBER}{_IN_WORD}*",
        symbol=rf"/\*\+|\*/|{lexicon.OPERATOR}|.",
    ),
    Clock(
        words={"CURRENT_DATE": DATE, "CURRENT_TIME": TIME, "CURRENT_TIMESTAMP": INSTANT},
        calls={
            **dict.fromkeys(("NOW", "GETDATE"), INSTANT),
            "CURDATE": DATE,
            "LOCALTIMESTAMP": "CAST('{local}' AS TIMESTAMP_NTZ)",
            "UNIX_TIMESTAMP": "CAST({epoch} AS BIGINT)",
        },
    ),
    record.GateRules(
        openers="TABLE FROM",
        hive_functions={
            "calls Java code": "reflect try_reflect java_method",
            "makes a name that cannot be checked": "identifier",
            "reaches files or other systems": r"""read_\w+ cloud_files\w* http_request
                remote_query list_files ai_query""",
            "reads secrets": "secret try_secret list_secrets",
        },
        has_hive_extensions=True,
    ),
    case_counts=letter_case.path_steps,
    case_may_count=letter_case.names_as_values,
    name_quotes="``",
    text_type="STRING",
    zone=record.ZoneSql(
        "SET TIME ZONE '{}'",
        "SELECT current_timezone() AS name, date_format(current_timestamp(), 'xxx') AS shift",
    ),
    outages=record.Outages(
        words=r"(\[|ErrorClass=)(FAILED_READ_FILE|INVALID_HANDLE\b|OPERATION_CANCELED"
        r"|SPARK_JOB_CANCELLED|CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND|FAILED_JDBC\.CONNECTION"
        r"|DELTA_FILE_NOT_FOUND|INCOMPATIBLE_TABLE_CHANGE_AFTER_ANALYSIS|QUOTA_EXCEEDED"
        r"|RESOURCE_EXHAUSTED|(WORKSPACE_)?TEMPORARILY_UNAVAILABLE|SERVICE_UNDER_MAINTENANCE)"
        r"|ExecutorLostFailure|FetchFailed|No space left|SparkContext (was shut down|has been shut)"
    ),
    conformance={
        **dict.fromkeys(("time zones", "session's time zone"), "TIMESTAMP '{}'"),
        "times": None,
        "lists": "array(1, 2)",
    },
    in_warehouse=_IN_WAREHOUSE,
    dayofweek_of_sunday=1,
)
DATABRICKS = replace(
    SPARK,
    name="databricks",
    title="Databricks SQL",
    outages=replace(
        SPARK.outages,
        states=("KD", "XX"),  # its classes for faults of the storage and of its own
        # The planner trips over the query's shape.
        unclear_words=r"\[INTERNAL_ERROR\] The Spark SQL phase \w+ failed|\[(MISSING_ATTRIBUTES"
        r"|INTERNAL_ERROR_ATTRIBUTE_NOT_FOUND|PLAN_VALIDATION_FAILED_RULE"
        r"|UNEXPECTED_OPERATOR_IN_CORRELATED_SUBQUERY)",
    ),
    is_slow_to_start=True,
    # Its connector asks for intervals as text.
    conformance={**SPARK.conformance, "intervals": None},
    in_warehouse=replace(_IN_WAREHOUSE, dialect="databricks"),
)
