"""The throwaway Trino of trino.sh."""

from contextlib import closing

from trino.dbapi import connect

from tests.engines.engine import Engine


class Trino(Engine):
    dialect = "trino"
    refused_writes = (
        "INSERT INTO orders SELECT * FROM orders",
        "CREATE TABLE copy AS SELECT * FROM orders",
        "DROP TABLE orders",
        "TRUNCATE TABLE orders",
        "CREATE VIEW v AS SELECT 1 AS a",
        "COMMENT ON TABLE orders IS 'changed'",
        "EXPLAIN ANALYZE INSERT INTO orders SELECT * FROM orders",
    )

    def uri_of(self, place="memory/shop", user="ana", more=""):
        return f"trino://{user}@{self.given}/{place}?SSL=false{more}"

    def load(self):
        self.uri = self.uri_of()
        self.new_schema("shop")
        super().load()

    def new_schema(self, name):
        listed = "SELECT table_name, table_type FROM information_schema.tables"
        for table, kind in self.run(f"{listed} WHERE table_schema = '{name}'"):
            self.run(f'DROP {kind.removeprefix("BASE ")} {name}."{table}"')
        self.run(f"CREATE SCHEMA IF NOT EXISTS {name}")

    def run(self, sql, user="owner"):
        host, port = self.given.split(":")
        with closing(connect(host, int(port), user, catalog="memory", schema="shop")) as owner:
            return owner.cursor().execute(sql).fetchall()

    def queries(self, mark):
        """The id, the state and the error's name of each with this word."""
        return self.run(f"""SELECT query_id, state, error_code FROM system.runtime.queries
            WHERE strpos(query, '{mark}') > 0 AND user <> 'owner' ORDER BY created""")

    def is_running(self, mark):
        return any(state not in ("FINISHED", "FAILED") for _, state, _ in self.queries(mark))
