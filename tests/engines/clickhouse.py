"""ClickHouse, as chDB over a folder. SQLASSAY_TEST_CLICKHOUSE names an empty one."""

from contextlib import closing
from pathlib import Path

import psutil

from tests.engines.engine import Engine


class ClickHouse(Engine):
    dialect = "clickhouse"
    # A write is no query to DESCRIBE, which comes first. test_clickhouse.py sends some without it.
    refused_writes = ("SELECT * FROM file('made.csv', 'CSV', 'a Int8')",)

    def load(self):
        self.folder = Path(self.given, "shop")
        self.folder.mkdir()
        self.uri = f"adbc://chdb?dialect=clickhouse&path={self.folder}"
        super().load()

    def sql(self, duckdb_sql):
        sql = super().sql(duckdb_sql)
        is_table = sql.startswith("CREATE TABLE")
        return f"{sql} ENGINE = MergeTree ORDER BY tuple()" if is_table else sql

    def spelled(self, function):
        return self.run(f"SELECT name FROM system.functions WHERE upper(name) = '{function}'")[0][0]

    def run(self, sql):
        import adbc_driver_chdb

        owner = adbc_driver_chdb.connect(f"chdb://{self.folder}")
        with closing(owner), owner.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchall()

    def is_running(self, mark):
        """No other process can ask the engine, so: whether one has its folder open and computes."""
        try:
            pid = int((self.folder / "status").read_text().split()[1])
            return psutil.Process(pid).cpu_percent(0.3) > 10 and (self.folder / "status").exists()
        except (OSError, IndexError, psutil.Error):
            return False
