"""DuckDB."""

from sqlassay_server.sql.dialects import letter_case, lexicon, record
from sqlassay_server.sql.dialects.clocks import DATE, STANDARD_WORDS, TIME, ZONED, Clock

DUCKDB = record.Dialect(
    "duckdb",
    "DuckDB",
    lexicon.postgres_family(extra_spaces="\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff"),
    Clock(
        words=STANDARD_WORDS,
        calls={
            **dict.fromkeys(("NOW", "TRANSACTION_TIMESTAMP", "GET_CURRENT_TIMESTAMP"), ZONED),
            "TODAY": DATE,
            "GET_CURRENT_TIME": STANDARD_WORDS["CURRENT_TIME"],
            "CURRENT_LOCALTIME": TIME,
            "CURRENT_LOCALTIMESTAMP": STANDARD_WORDS["LOCALTIMESTAMP"],
        },
        with_one_argument={
            "AGE": "age(CAST('{date}' AS TIMESTAMP), …)",
            "AGO": f"({ZONED} - CAST(… AS INTERVAL))",
        },
    ),
    record.GateRules(
        # To DuckDB the last four are queries like any other, which may stand in a FROM.
        openers="TABLE FROM PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER DESCRIBE DESC SHOW SUMMARIZE",
        ctes_may_copy=True,
        unsafe_functions={
            record.REACHES_FILES: r"""read_(blob|text|duckdb|parquet|xlsx)
                read_(csv|json|ndjson|single)\w* sniff_csv parquet_(scan|schema|\w*metadata)""",
            record.CHANGES_STATE: r"""(force_)?checkpoint (enable|disable)_(logging|profiling)
                (add|remove)_grammar_extension \w+_external_resource(_type)?""",
        },
    ),
    case_may_count=letter_case.names_as_values,
    has_proven_aliases=True,
    queries_are_free=True,
    values_keep_spelling=True,
    views_look_in_own_schema=True,
    create_statements="""
        SELECT sql FROM (
          SELECT database_name, schema_name, table_name, sql, 0 AS place FROM duckdb_tables()
          UNION ALL SELECT database_name, schema_name, view_name, sql, 0 FROM duckdb_views()
          UNION ALL SELECT database_name, schema_name, table_name, sql, 1 FROM duckdb_indexes())
        WHERE database_name = current_database() AND lower(schema_name) = lower({schema})
          AND lower(table_name) = lower({name}) ORDER BY place""",
    zone=record.ZoneSql(
        "SET SESSION TimeZone = '{}'", "SELECT current_setting('TimeZone') AS name"
    ),
    guards=record.Guards(("SET enable_external_access = false",)),
    outages=record.Outages(
        words=r"\b(IO|FATAL|Connection|Data Corruption) Error: (?!No files found)"
    ),
    conformance={"bytes": "unhex('00FF')"},
    in_warehouse=record.InWarehouse(
        "duckdb",
        text="DECODE(ENCODE(CAST(x AS TEXT)))",
        column_hash="HASH(x)",
        # HASH lets a difference at the end of one 8-byte word cancel one at the end of the next.
        row_hash="CAST(MD5_NUMBER_LOWER(x) >> 1 AS BIGINT)",
        matches="REGEXP_MATCHES(x, pattern)",
    ),
    search=record.SearchRules(
        "SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE NOT internal",
        "'{escaped}'",
        database_name="SELECT lower(current_database())",
    ),
)
