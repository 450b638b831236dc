"""SQLite."""

from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import lexicon, record
from sqlassay_server.sql.dialects.clocks import Clock

_CONVERSIONS = ("DATE", "TIME", "DATETIME", "JULIANDAY", "UNIXEPOCH")

SQLITE = record.Dialect(
    "sqlite",
    "SQLite",
    lexicon.any_of(
        spaces=" \t\n\r\f\ufeff",
        comment=r"--[^\n]*|/\*.*?(?:\*/|\Z)",
        string=f"[xX]?{lexicon.PLAIN_STRING}",
        quoted_name=rf"{lexicon.QUOTED_NAME}|{lexicon.BACKTICKED}|\[[^\]]*\]",
        unclosed=r"""['"`\[]""",
        symbol=rf"->>|->|\|\||<[=><]|>[=>]|[=!]=|[?:@$#]{lexicon.IN_WORD}*|.",
    ),
    # It is in UTC, whatever the zone.
    Clock(
        words={
            "CURRENT_DATE": "date('{utc}')",
            "CURRENT_TIME": "time('{utc}')",
            "CURRENT_TIMESTAMP": "datetime('{utc}')",
        },
        calls={name: name.lower() + "('{utc}')" for name in _CONVERSIONS},
        with_one_argument={"STRFTIME": "strftime(…, '{utc}')"},
        strings={"'now'": "'{utc}'", '"now"': "'{utc}'"},
        time_functions=(*_CONVERSIONS, "STRFTIME", "TIMEDIFF"),
    ),
    record.GateRules(
        unsafe_functions={record.REACHES_FILES: "load_extension readfile writefile fsdir"}
    ),
    has_proven_aliases=True,
    queries_are_free=True,
    is_loosely_typed=True,
    quoted_names_may_be_strings=True,
    ctes_see_each_other=True,
    takes_first_row=True,
    create_statements="""
        SELECT sql FROM sqlite_master WHERE lower(tbl_name) = lower({name})
          AND type <> 'trigger' AND sql IS NOT NULL ORDER BY type = 'index'""",
    zone=record.ZoneSql(ask="SELECT 'UTC' AS name"),
    guards=record.Guards(("PRAGMA query_only = ON",)),
    outages=record.Outages(
        words="database is locked|database disk image is malformed|disk I/O error"
    ),
    conformance={
        **dict.fromkeys(("decimals", "dates", "timestamps", "times", "intervals", "lists")),
        **dict.fromkeys(("time zones", "session's time zone")),
        "wrong queries are not outages": "SELECT abs(-9223372036854775807 - 1) AS a",
    },
    in_warehouse=record.InWarehouse(
        "sqlite",
        text="CAST(x AS TEXT) COLLATE BINARY",
        # SQLite has no hash function.
        column_hash="""LENGTH(x) + 61 * UNICODE(x) + 7919 * UNICODE(SUBSTR(x, -1))
            + 104729 * UNICODE(SUBSTR(x, -2)) + 613 * (CAST(x AS INTEGER) % 1000003)""",
        row_hash="HEX(x)",
        has_hash=False,
        length="LENGTH(CAST(x AS BLOB))",
        double="""CASE WHEN x IS NULL THEN NULL WHEN CAST(CAST(x AS TEXT) AS REAL) = x
            THEN CAST(x AS TEXT) ELSE PRINTF('%!.17g', x) END""",
        spells_shortest=False,
        # Each value has its own type, and one of another type changes the kind of its column.
        unsure={
            Kind.NUMBER: "TYPEOF(x) NOT IN ('null', 'integer')",
            "double": "TYPEOF(x) NOT IN ('null', 'integer', 'real')",
            Kind.TEXT: "TYPEOF(x) NOT IN ('null', 'integer', 'text')",
            Kind.BYTES: "TYPEOF(x) NOT IN ('null', 'blob')",
        },
        fence="LIMIT -1 OFFSET 0",
    ),
    # Its aggregates have no ORDER BY before 3.44.
    search=record.SearchRules(
        "SELECT '' WHERE 0", "X'{hex}'", runs_in_process=True, orders_aggregates=False
    ),
)
