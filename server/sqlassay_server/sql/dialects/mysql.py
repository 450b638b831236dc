"""MySQL and MariaDB."""

from sqlassay_server.sql.dialects import letter_case, lexicon, record
from sqlassay_server.sql.dialects.clocks import DATE, TIME, Clock

_NOW = "TIMESTAMP '{local}'"

MYSQL = record.Dialect(
    "mysql",
    "MySQL",
    lexicon.any_of(
        spaces=r" \t\n\r\f\v",
        # 1--1 is 2, and the server runs what /*! and /*+ hold.
        comment=rf"(?:--(?![^\x00-\x20\x7f])|#)[^\n]*|(?!/\*(?:M?!|\+)){lexicon.BLOCK_COMMENT}",
        string=f"[bBxXnN]?{lexicon.ESCAPE_STRING}|{lexicon.DOUBLE_QUOTED_STRING}",
        quoted_name=lexicon.BACKTICKED,
        unclosed=r"""['"`]|/\*(?!M?!|\+)""",
        word=f"{lexicon.letter(also='$')}{lexicon.IN_WORD}*",
        symbol=rf"/\*(?:M?!|\+)|{lexicon.OPERATOR}|@@?{lexicon.IN_WORD}*|.",
    ),
    Clock(
        words={
            "CURRENT_DATE": DATE,
            "CURRENT_TIME": TIME,
            **dict.fromkeys(("CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"), _NOW),
            "UTC_DATE": "DATE '{utc_date}'",
            "UTC_TIME": "TIME '{utc_time}'",
            "UTC_TIMESTAMP": "TIMESTAMP '{utc}'",
        },
        calls={
            **dict.fromkeys(("NOW", "SYSDATE"), _NOW),
            "CURDATE": DATE,
            "CURTIME": TIME,
            "UNIX_TIMESTAMP": "CAST({epoch} AS SIGNED)",
        },
    ),
    record.GateRules(
        openers="TABLE",
        unsafe_functions={
            record.REACHES_FILES: "load_file",
            record.CHANGES_STATE: r"get_lock release_(all_)?locks? sys_(exec|eval)",
        },
        unsafe_symbols={
            **dict.fromkeys(("/*!", "/*M!"), record.RUNS_TEXT),
            "/*+": "can lift the time limit",
            ":=": "sets a variable",
            # A read-only transaction allows these. In 1.0INTO, no token need be the first word.
            **dict.fromkeys(("INTO", "OUTFILE", "DUMPFILE"), "writes a file or a variable"),
        },
        double_quotes_may_name=True,
    ),
    case_counts=letter_case.table_names,
    name_quotes="``",
    text_type="CHAR",
    zone=record.ZoneSql(
        "SET time_zone = '{}'",
        # The name of the zone SYSTEM is only an abbreviation, which many zones share.
        "SELECT @@session.time_zone AS name,"
        " TIME_FORMAT(TIMEDIFF(NOW(), UTC_TIMESTAMP()), '%H:%i') AS shift",
        reset="SET time_zone = DEFAULT",
        # A server knows no name, not even UTC, until its zone tables are loaded.
        utc="+00:00",
        uri_parameter="time_zone",
        remedy="Load the server's zone tables with mysql_tzinfo_to_sql, or remove `time_zone`.",
    ),
    guards=record.Guards(
        (
            "SET SESSION TRANSACTION READ ONLY",
            # The tokenizer reads a backslash as an escape, and [ ] as no quotes.
            "SET sql_mode = REPLACE(REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', ''), 'MSSQL', '')",
            "SET lock_wait_timeout = {lock_seconds}",
        ),
        # These hold even when nobody is left to kill the query.
        by_version={
            "MariaDB": "SET max_statement_time = {milliseconds} / 1000",
            "": "SET max_execution_time = {milliseconds}",
        },
    ),
    outages=record.Outages(
        codes=(
            (1040, 1129, 1135, 1203, 1226),  # too many connections, or a quota
            (1053, 1317, 1927, 3032, 3169, 4031),  # shut down, killed or dropped when idle
            (1205, 1213, 1689, 3572),  # another session's lock
            (1412, 1615),  # a table was altered meanwhile
            (1820, 1862, 3118, 3955),  # an expired password, or a locked account
            (3, 1021, 1037, 1041, 1114, 3950, 3985),  # the server is out of disk, memory or locks
            (1016, 1024, 1026, 1030, 1034, 1194, 1195, 1712, 1877),  # damaged storage
            (2002, 2003, 2006, 2013),  # the connection is lost
        ),
        written_as=r"(?i)\bError (?P<code>\d{4})(?: \((?P<state>\w{5})\))?: ",
    ),
    conformance={
        "floats": "0.1234567890123e0",
        **dict.fromkeys(("time zones", "session's time zone", "intervals", "lists")),
    },
    queries_are_free=True,
    dayofweek_of_sunday=1,
    weekday_of_sunday=6,
)
