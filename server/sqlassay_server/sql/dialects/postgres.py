"""PostgreSQL."""

from sqlassay_server.sql.dialects.record import Dialect, Search

POSTGRES = Dialect(
    "postgres",
    key_groups_its_row=True,
    distinct_sorts_by_selected=True,
    search=Search(
        """SELECT DISTINCT proname::text FROM pg_proc JOIN pg_language l ON l.oid = prolang
        WHERE pronamespace <> 'pg_catalog'::regnamespace
          AND NOT (lanname IN ('c', 'internal') AND provolatile = 'i')""",
        r"'\x{hex}'",
        table_named="SELECT to_regclass({name})::text",
    ),
)
