"""Snowflake."""

from sqlassay_server.sql.dialects import letter_case, lexicon, record
from sqlassay_server.sql.dialects.clocks import DATE, TIME, Clock

_NOW = "CAST('{local} {offset}' AS TIMESTAMP_LTZ)"

SNOWFLAKE = record.Dialect(
    "snowflake",
    "Snowflake",
    lexicon.any_of(
        spaces=r" \t\n\r\f",
        comment=rf"(?:--|//)[^\n\r]*|{lexicon.BLOCK_COMMENT}",
        string=rf"[xX]?{lexicon.ESCAPE_STRING}|\$\$.*?\$\$",
        quoted_name=lexicon.QUOTED_NAME,
        unclosed=r"""['"]|\$\$|/\*""",
        number=f"{lexicon.NUMBER}{lexicon.IN_NUMBER}*",
        symbol=rf"{lexicon.OPERATOR}|\${lexicon.IN_NUMBER}*|.",
    ),
    Clock(
        words={
            "CURRENT_DATE": DATE,
            **dict.fromkeys(("CURRENT_TIME", "LOCALTIME"), TIME),
            **dict.fromkeys(("CURRENT_TIMESTAMP", "LOCALTIMESTAMP"), _NOW),
        },
        calls={"GETDATE": _NOW, "SYSTIMESTAMP": _NOW, "SYSDATE": "CAST('{utc}' AS TIMESTAMP_NTZ)"},
    ),
    record.GateRules(
        unsafe_functions={
            record.REACHES_FILES: "get_presigned_url build_scoped_file_url",
            record.CHANGES_STATE: r"system\$(?!(typeof|wait)\Z)\w+ getnextval",
            record.RUNS_TEXT: "to_query",
            "reads the result of another query": "result_scan",
        },
        unsafe_symbols={"->>": "chains statements", "@": "reads the files of a stage"},
        table_functions=("FLATTEN", "GENERATOR", "SPLIT_TO_TABLE", "STRTOK_SPLIT_TO_TABLE"),
        has_semantic_views=True,
    ),
    case_counts=letter_case.path_steps,
    stored_name=str.upper,
    zone=record.ZoneSql(
        "ALTER SESSION SET TIMEZONE = '{}'", "SHOW PARAMETERS LIKE 'TIMEZONE' IN SESSION"
    ),
    outages=record.Outages(
        codes=(
            (604, 625, 630),  # cancelled, behind a lock, or too long in the queue
            (606, 608, 90064),  # no warehouse, a suspended one, or one in the wrong state
            (666, 90073),  # an unpaid account, or a resource monitor at its quota
            range(390000, 391000),  # the login and the session
        ),
        written_as=r"\b(?P<code>\d{6})(?: \((?P<state>\w{5})\))?: ",
    ),
    is_slow_to_start=True,
    conformance={"intervals": None, "lists": "ARRAY_CONSTRUCT(1, 2)"},
)
