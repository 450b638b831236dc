"""What each engine does, as one record per dialect. No other code compares a dialect's name."""

from sqlassay_server.sql.dialects.duckdb import DUCKDB
from sqlassay_server.sql.dialects.postgres import POSTGRES
from sqlassay_server.sql.dialects.record import Dialect
from sqlassay_server.sql.dialects.sqlite import SQLITE

_RECORDS = {
    each.name: each
    for each in (
        SQLITE,
        DUCKDB,
        POSTGRES,
        Dialect("mysql", text_type="CHAR"),
        *(Dialect(name, text_type="STRING") for name in ("spark", "databricks", "bigquery")),
    )
}


def dialect_named(name: str) -> Dialect:
    return _RECORDS.get(name) or Dialect(name)
