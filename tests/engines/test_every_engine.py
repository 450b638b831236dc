"""What holds on each real engine that needs a server or a large package of its own."""

import uuid
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from sqlassay.v1.conformance_pb2 import CheckDatabaseRequest, ConformanceCheck
from sqlassay.v1.runs_pb2 import ExplainRunRequest
from sqlassay_server.model.errors import InvalidSql, QueryTimeout
from sqlassay_server.model.table import Limits, lacks_a_table
from sqlassay_server.sql import pin_clock
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.warehouses import open_warehouse
from tests.engines.failing import FAILING, assert_causes
from tests.warehouses.results import rows
from tests.workbench import Bench, wait_until
from tests.workers.ending import end_amid_query

ZONE = "America/New_York"
# In UTC it is already the new year.
NOW = datetime(2024, 12, 31, 22, 30, tzinfo=ZoneInfo(ZONE))
REVENUE = """
WITH sales AS (
  SELECT c.name, o.amount FROM orders o JOIN customers c ON c.id = o.customer_id
  WHERE o.status = 'paid' AND NOT c.is_test)
SELECT name, SUM(amount) AS revenue, RANK() OVER (ORDER BY SUM(amount) DESC) AS place
FROM sales GROUP BY name"""
# By case: the expected query and the answer.
PAIRS = {
    "reworded": (
        REVENUE,
        """SELECT RANK() OVER (ORDER BY total DESC) AS r, name, total FROM (
        SELECT c.name, SUM(CAST(o.amount AS DOUBLE)) AS total FROM customers c JOIN orders o
        ON o.customer_id = c.id WHERE c.id < 3 AND o.status <> 'cancelled' GROUP BY c.name) t""",
    ),
    "test-accounts": (REVENUE, REVENUE.replace(" AND NOT c.is_test", "")),
    "wrong-value": (REVENUE, REVENUE.replace("'paid'", "'settled'")),
    "wrong-column": (REVENUE, REVENUE.replace("o.amount", "o.total AS amount")),
    "today": ("SELECT 4 AS id", "SELECT id FROM orders WHERE placed = CURRENT_DATE"),
    "nobody-left-out": (
        "SELECT 3 AS id UNION ALL SELECT 1 AS id",
        """SELECT c.id FROM customers c LEFT JOIN orders o
        ON o.customer_id = c.id AND o.status = 'cancelled' WHERE o.id IS NULL""",
    ),
}


def endless(real):
    """A query, and a word by which the engine's list of queries shows it."""
    mark = f"m{uuid.uuid4().hex}"
    sql = f"""SELECT MAX((a.n * b.n + c.n) % (d.n + 7)) AS {mark}
    FROM digits a CROSS JOIN digits b CROSS JOIN digits c CROSS JOIN digits d"""
    return real.sql(sql), mark


def test_it_conforms(client, real):
    _, *updates = client.conformance.CheckDatabase(CheckDatabaseRequest(database_uri=real.uri))
    checks = [update.check for update in updates]
    assert [check for check in checks if check.outcome == ConformanceCheck.OUTCOME_FAILED] == []
    assert sum(check.outcome == ConformanceCheck.OUTCOME_PASSED for check in checks) >= 18


def test_the_engine_refuses_a_write_that_passes_the_gate(real, monkeypatch):
    monkeypatch.setattr(
        "sqlassay_server.warehouses.remote.check_fully_understood", lambda *_, **__: None
    )
    assert real.refused_writes
    with open_warehouse(real.uri) as warehouse:
        for write in real.refused_writes:
            with pytest.raises(InvalidSql, match=r"(?i)read.?only"):
                warehouse.execute(write, Limits())
        assert rows(warehouse, "SELECT COUNT(*) FROM orders") == [(6,)]


def test_the_deadline_stops_the_query_and_the_next_one_runs(real):
    sql, mark = endless(real)
    with open_warehouse(real.uri) as warehouse:
        with pytest.raises(QueryTimeout):
            warehouse.query(sql, Limits(seconds=0.5))
        wait_until(lambda: not real.is_running(mark), 30)
        assert rows(warehouse, "SELECT COUNT(*) FROM orders") == [(6,)]


@pytest.mark.parametrize("how", ["cancel", "SIGKILL"])
def test_a_query_ends_with_its_worker(real, how):
    sql, mark = endless(real)
    end_amid_query(how, real.uri, sql, lambda: real.is_running(mark))


def test_each_way_to_read_the_clock_is_pinned(real):
    clock = dialect_named(real.dialect).clock
    readings = [*clock.words, *(f"{real.spelled(name)}()" for name in clock.calls)]
    with open_warehouse(real.uri, ZONE) as warehouse:
        assert warehouse.time_zone == ZONE
        for reading in readings:
            sql = f"SELECT {reading} AS x"
            real_time = warehouse.query(sql, Limits())
            pinned = warehouse.query(pin_clock(sql, real.dialect, NOW), Limits())
            assert pinned.columns[0].kind == real_time.columns[0].kind, reading
        today, now = rows(
            warehouse, pin_clock("SELECT CURRENT_DATE AS d, NOW() AS t", real.dialect, NOW)
        )[0]
    assert today == date(2024, 12, 31)
    assert now.replace(tzinfo=now.tzinfo or NOW.tzinfo).astimezone(UTC) == NOW


def test_the_schema_has_tables_and_views(real):
    with open_warehouse(real.uri) as warehouse:
        tables = {table.path[-1]: table for table in warehouse.schema().tables}
        assert {"customers", "orders", "paid"} <= set(tables)
        assert [column.name for column in tables["paid"].columns] == ["id", "amount"]
        assert tables["orders"].columns[3].type.lower().count("decimal") == 1
        assert rows(warehouse, f"SELECT COUNT(*) FROM {tables['paid'].name}") == [(5,)]


def test_a_missing_table_is_told_from_a_missing_column(real):
    with open_warehouse(real.uri) as warehouse:
        for sql, is_of_a_table in (
            ("SELECT id FROM gone", True),
            ("SELECT o.id FROM orders o JOIN gone g ON g.id = o.id", True),
            ("SELECT gone FROM orders", False),
        ):
            with pytest.raises(InvalidSql) as failed:
                warehouse.query(sql, Limits())
            assert lacks_a_table(str(failed.value)) == is_of_a_table, failed.value


def test_an_error_has_its_cause_and_the_nearest_name(client, real):
    assert_causes(client, real.uri, FAILING | {"syntax": "SELECT id FROM orders WHERE id = = 1"})


def test_a_run_is_graded_explained_and_repaired(client, real):
    cases = [{"id": id, "question": id, "sql": real.sql(sql)} for id, (sql, _) in PAIRS.items()]
    bench = Bench(client, real.uri, cases, time_zone=ZONE, as_of="2024-12-31T22:30:00")
    run = bench.run({id: real.sql(answer) for id, (_, answer) in PAIRS.items()})
    list(client.runs.ExplainRun(ExplainRunRequest(name=run.name)))
    results = bench.results(run)
    good = {id for id, result in results.items() if result["verdict"] == "GOOD"}
    assert good == {"reworded", "today", "nobody-left-out"}
    assert "is_test" in results["test-accounts"]["repair"]["edit"]
    assert "'settled'" in results["wrong-value"]["hint"]
    assert "'paid'" in results["wrong-value"]["repair"]["edit"]
    assert results["wrong-column"]["verdict"] == "BAD"
    assert "total" in results["wrong-column"]["hint"]
