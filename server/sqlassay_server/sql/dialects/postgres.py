"""PostgreSQL."""

from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import lexicon, record
from sqlassay_server.sql.dialects.clocks import DATE, STANDARD_WORDS, ZONED, Clock

_NOW = ("NOW", "TRANSACTION_TIMESTAMP", "STATEMENT_TIMESTAMP", "CLOCK_TIMESTAMP")

POSTGRES = record.Dialect(
    "postgres",
    "PostgreSQL",
    lexicon.postgres_family(),
    Clock(
        words=STANDARD_WORDS,
        calls={**dict.fromkeys(_NOW, ZONED), "TIMEOFDAY": "CAST('{in_words}' AS TEXT)"},
        with_one_argument={"AGE": f"age({DATE}, …)"},
        strings={
            "'now'": "'{local}{offset}'",
            "'yesterday'": "'{yesterday}'",
            "'today'": "'{date}'",
            "'tomorrow'": "'{tomorrow}'",
        },
        names_columns=True,
    ),
    record.GateRules(
        openers="TABLE",
        unsafe_functions={
            record.REACHES_FILES: r"""pg_read_(binary_)?file(_old)? pg_stat_file pg_ls_\w+
                pg_logdir_ls pg_file_(read|write|rename|unlink|sync) lo_(import|export)""",
            record.CHANGES_STATE: r"""set_config pg_(cancel|terminate)_backend pg_reload_conf
                pg_rotate_logfile(_old)? pg_promote pg_switch_wal pg_backup_(start|stop)
                pg_(start|stop)_backup pg_create_restore_point pg_wal_replay_(pause|resume)
                pg_stat_(statements_)?reset\w* pg_(create|copy|drop)_\w*replication_slot
                pg_replication_(slot|origin)_\w+ pg_logical_(emit_message|slot_\w+)
                pg_import_system_collations pg_log_backend_memory_contexts""",
            record.RUNS_TEXT: r"""query_to_xml\w* ts_stat ts_rewrite dblink dblink_get_result
                dblink_(connect(_u)?|disconnect|exec|open|fetch|close|(send|cancel)_query)""",
        },
        dot_calls_functions=True,
    ),
    quotes_keep_case=True,
    has_proven_aliases=True,
    queries_are_free=True,
    stored_name=str.lower,
    key_groups_its_row=True,
    distinct_sorts_by_selected=True,
    # PostgreSQL keeps no statement, so the parts that matter are put together as one.
    create_statements="""
        SELECT CASE WHEN c.relkind IN ('v', 'm') THEN 'CREATE VIEW v (' || (
            SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
            WHERE attrelid = c.oid AND attnum > 0) || ') AS ' || pg_get_viewdef(c.oid)
          ELSE 'CREATE TABLE t (' || (SELECT string_agg(item, ', ' ORDER BY item) FROM (
            SELECT concat(quote_ident(attname),
              CASE WHEN attcollation > 0 THEN ' COLLATE ' || attcollation::regcollation END,
              CASE WHEN attgenerated <> '' THEN ' AS (' || pg_get_expr(adbin, adrelid) || ')' END)
            FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
            WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint
            WHERE conrelid = c.oid AND contype IN ('c', 'p', 'u', 'f')
              AND (conparentid = 0 OR contype <> 'f')) AS items(item)) || ')'
          END, 0 AS place FROM pg_class c WHERE c.oid = {written}::regclass
        UNION ALL SELECT pg_get_indexdef(indexrelid), 1 FROM pg_index
        WHERE indrelid = {written}::regclass ORDER BY 2, 1""",
    zone=record.ZoneSql(
        "SET TimeZone = '{}'",
        "SELECT current_setting('TimeZone') AS name, to_char(now(), 'TZH:TZM') AS shift",
    ),
    # Nothing outlasts the transaction: a pooler would hand it on to its other clients.
    guards=record.Guards(
        (
            "BEGIN READ ONLY",
            # The tokenizer reads a backslash as an ordinary character.
            "SET LOCAL standard_conforming_strings = on",
            "SET LOCAL statement_timeout = {milliseconds}",
            "SET LOCAL lock_timeout = {lock_milliseconds}",
        ),
        are_per_query=True,
    ),
    outages=record.Outages(
        states=(
            "08",  # connection exception
            "40",  # deadlock, or conflict with recovery on a standby
            "53",  # out of disk, memory or connections
            "55P03",  # another session holds a lock
            "57",  # shutdown or cancel
            "58",  # I/O error
            "72",  # snapshot too old
            "F0",  # bad configuration file
            "XX001",  # corrupt data
            "XX002",  # corrupt index
        )
    ),
    conformance={
        "floats": "CAST('0.1234567890123' AS DOUBLE PRECISION)",
        "bytes": "decode('00FF', 'hex')",
    },
    in_warehouse=record.InWarehouse(
        "postgres",
        text='CAST(x AS TEXT) COLLATE "C"',
        column_hash="HASHTEXTEXTENDED(x, 0)",
        row_hash="HASHTEXTEXTENDED(x, 0)",
        hex="ENCODE(x, 'hex')",
        matches="x ~ pattern",
        # By way of NUMERIC, for the sake of money.
        decimal="CAST(CAST(x AS NUMERIC) AS TEXT)",
        # inet and the ranges of numbers are respelled when fetched. COALESCE sees through a domain.
        unsure={Kind.TEXT: "CAST(PG_TYPEOF(COALESCE(x, NULL)) AS BIGINT) IN (869, 3906, 4532)"},
        fence="OFFSET 0",
    ),
    search=record.SearchRules(
        """SELECT DISTINCT proname::text FROM pg_proc JOIN pg_language l ON l.oid = prolang
        WHERE pronamespace <> 'pg_catalog'::regnamespace
          AND NOT (lanname IN ('c', 'internal') AND provolatile = 'i')""",
        r"'\x{hex}'",
        table_named="SELECT to_regclass({name})::text",
    ),
)
