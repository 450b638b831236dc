"""DuckDB."""

from sqlassay_server.sql.dialects.record import Dialect, Search

DUCKDB = Dialect(
    "duckdb",
    views_look_in_own_schema=True,
    search=Search(
        "SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE NOT internal",
        "'{escaped}'",
    ),
)
