"""MySQL or MariaDB. SQLASSAY_TEST_MYSQL is the URI of a root on a throwaway server."""

import uuid
from datetime import datetime
from itertools import pairwise
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pymysql

from tests.engines.engine import Engine

# The only zone that the server is told of, so that any other shows one without zone tables.
ZONE = "America/New_York"


class MySql(Engine):
    dialect = "mysql"
    refused_writes = (
        "DELETE FROM orders",
        "DROP TABLE orders",
        "CREATE TEMPORARY TABLE orders (id INT)",
        "SELECT forget_orders()",
    )

    def load(self):
        root = urlsplit(self.given)
        self.host = f"{root.hostname}:{root.port}"
        self.owner = pymysql.connect(
            host=root.hostname,
            port=root.port,
            user=root.username,
            password=root.password or "",
            autocommit=True,
            sql_mode="ALLOW_INVALID_DATES",
        )
        self.is_mariadb = "MariaDB" in self.owner.get_server_info()
        self.database = f"shop_{uuid.uuid4().hex[:12]}"
        self.run(f"CREATE DATABASE {self.database} CHARACTER SET utf8mb4")
        self.run(f"USE {self.database}")
        self.uri = self.account("ALL")
        super().load()
        self.run(
            "CREATE FUNCTION forget_orders() RETURNS INT DETERMINISTIC"
            " BEGIN DELETE FROM orders; RETURN 1; END"
        )
        self._load_zone()

    def account(self, rights, login="", database=""):
        """The URI of a new account that has these rights on the database."""
        name, database = f"u{uuid.uuid4().hex[:12]}", database or self.database
        self.run(f"CREATE USER {name} {login}")
        self.run(f"GRANT {rights} ON {database}.* TO {name}")
        return f"mysql://{name}@{self.host}/{database}"

    def run(self, sql):
        with self.owner.cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall())

    def running(self, mark):
        return [row[0] for row in self.run("SHOW FULL PROCESSLIST") if mark in (row[7] or "")]

    def is_running(self, mark):
        return bool(self.running(mark))

    def _load_zone(self):
        """What mysql_tzinfo_to_sql does, which Debian's smallest package lacks."""
        # Its clocks change at 06:00 or 07:00 UTC.
        days = range(1_577_836_800, 2_145_916_800, 86_400)
        hours = (day + hour * 3600 for day in days for hour in (5, 6, 7))
        summers = ((at, bool(datetime.fromtimestamp(at, ZoneInfo(ZONE)).dst())) for at in hours)
        changes = [
            f"(9000, {at}, {now})" for (_, was), (at, now) in pairwise(summers) if was != now
        ]
        for rows in (
            "time_zone VALUES (9000, 'N')",
            "time_zone_transition_type VALUES (9000, 0, -18000, 0, ''), (9000, 1, -14400, 1, '')",
            f"time_zone_transition VALUES {', '.join(changes)}",
            f"time_zone_name VALUES ('{ZONE}', 9000)",
        ):
            self.run(f"INSERT IGNORE INTO mysql.{rows}")
