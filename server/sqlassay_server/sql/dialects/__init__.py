"""What each engine does, as one record per dialect. No other code compares a dialect's name."""

from sqlassay_server.sql.dialects.bigquery import BIGQUERY
from sqlassay_server.sql.dialects.clickhouse import CLICKHOUSE
from sqlassay_server.sql.dialects.duckdb import DUCKDB
from sqlassay_server.sql.dialects.generic import generic_record
from sqlassay_server.sql.dialects.mysql import MYSQL
from sqlassay_server.sql.dialects.postgres import POSTGRES
from sqlassay_server.sql.dialects.record import Dialect
from sqlassay_server.sql.dialects.redshift import redshift_record
from sqlassay_server.sql.dialects.snowflake import SNOWFLAKE
from sqlassay_server.sql.dialects.spark import DATABRICKS, SPARK
from sqlassay_server.sql.dialects.sqlite import SQLITE
from sqlassay_server.sql.dialects.trino import TRINO

RECORDS = (
    BIGQUERY,
    CLICKHOUSE,
    DATABRICKS,
    DUCKDB,
    MYSQL,
    POSTGRES,
    SNOWFLAKE,
    SPARK,
    SQLITE,
    TRINO,
)
_BY_NAME = {record.name: record for record in RECORDS}
DIALECTS = tuple(_BY_NAME)


def dialect_named(name: str) -> Dialect:
    """Its own record, or else the generic one, for which sqlglot is loaded."""
    if name == "redshift":
        return redshift_record(RECORDS)
    return _BY_NAME.get(name) or generic_record(name, RECORDS)
