import json
import os
import socket
import subprocess
import sys
import time
from datetime import UTC, date, datetime
from decimal import Decimal
from urllib.request import ProxyHandler, build_opener

import pytest

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql, QueryTimeout
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse
from tests.engines.failing import FAILING, assert_causes
from tests.warehouses.results import rows
from tests.workers.ending import end_amid_query

ENDLESS = "SELECT max(xxhash64(id)) FROM range(100000000000)"


def spark_reports(path):
    """From the REST API of Spark's own monitoring."""

    def get(path):
        url = f"{os.environ['SQLASSAY_TEST_SPARK_UI']}/api/v1/applications{path}"
        with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
            return json.load(response)

    return get(f"/{get('')[0]['id']}/{path}")


def soon(condition):
    end = time.monotonic() + 60
    while not condition() and time.monotonic() < end:
        time.sleep(0.2)
    return condition()


def is_idle():
    tasks = sum(executor["activeTasks"] for executor in spark_reports("executors"))
    return not tasks and not spark_reports("jobs?status=running")


def killed_jobs():
    return sum(bool(job["numKilledTasks"]) for job in spark_reports("jobs?status=failed"))


def test_a_deadline_kills_the_job(warehouse):
    before = killed_jobs()
    with pytest.raises(QueryTimeout):
        warehouse.query(ENDLESS, Limits(seconds=8))
    assert soon(is_idle)
    assert soon(lambda: killed_jobs() == before + 1)
    assert warehouse.query("SELECT 7", Limits()).data["c0"].to_pylist() == [7]


def test_a_job_dies_with_its_worker(spark, tmp_path):
    script = tmp_path / "worker.py"
    script.write_text(
        "from sqlassay_server.model.table import Limits\n"
        "from sqlassay_server.warehouses import open_warehouse\n"
        f"warehouse = open_warehouse({spark!r})\n"
        "print(flush=True)\n"
        f"warehouse.query({ENDLESS!r}, Limits(seconds=600))\n"
    )
    before = killed_jobs()
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as worker:
        try:
            worker.stdout.readline()
            assert soon(lambda: any(job["numActiveTasks"] > 1 for job in spark_reports("jobs")))
        finally:
            worker.kill()
    assert soon(is_idle)
    assert soon(lambda: killed_jobs() == before + 1)


def test_a_worker_that_is_cancelled_kills_its_job(spark):
    def is_running():
        return any(job["numActiveTasks"] > 1 for job in spark_reports("jobs?status=running"))

    end_amid_query("cancel", spark, ENDLESS, is_running, without=["watchdog"])
    assert soon(is_idle)


def test_only_queries_of_tables_run(warehouse, tmp_path):
    (tmp_path / "rows.csv").write_text("1\n")
    for sql in [
        f"SELECT * FROM csv.`{tmp_path}/rows.csv`",
        f"SELECT * FROM IDENTIFIER('csv.`{tmp_path}/rows.csv`')",
        "SELECT reflect('java.lang.Math', 'abs', -1)",
        "SELECT java_method('java.lang.Math', 'abs', -1)",
        "SELECT TRANSFORM(id) USING 'cat' FROM orders",
        "DROP TABLE orders",
        "WITH gone AS (SELECT * FROM orders) INSERT INTO orders SELECT * FROM gone",
        "FROM orders INSERT INTO orders SELECT *",
        f"FROM orders INSERT OVERWRITE DIRECTORY '{tmp_path}/out' USING csv SELECT id",
    ]:
        with pytest.raises(InvalidSql, match=r"Only a|no read-only mode"):
            warehouse.query(sql, Limits())
    assert warehouse.query("SELECT count(*) FROM orders", Limits()).data["c0"].to_pylist() == [5]
    assert not (tmp_path / "out").exists()


def test_spark_itself_refuses_a_path_as_a_table(warehouse, tmp_path, monkeypatch):
    (tmp_path / "rows.csv").write_text("1\n")
    monkeypatch.setattr(
        "sqlassay_server.warehouses.remote.check_fully_understood", lambda *_, **__: None
    )
    with pytest.raises(InvalidSql, match="TABLE_OR_VIEW_NOT_FOUND"):
        warehouse.query(f"SELECT * FROM csv.`{tmp_path}/rows.csv`", Limits())


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT nothing FROM orders", "UNRESOLVED_COLUMN"),
        ("SELECT id / (id - id) FROM orders", "DIVIDE_BY_ZERO"),
        ("SELECT raise_error('FetchFailed') FROM orders", "FetchFailed"),
    ],
)
def test_a_wrong_query_is_the_querys_fault(warehouse, sql, message):
    with pytest.raises(InvalidSql, match=message) as error:
        warehouse.query(sql, Limits())
    assert len(str(error.value)) < 400


def test_an_error_has_its_cause_and_the_nearest_name(client, spark):
    more = {
        "ambiguous_column": "SELECT id FROM orders a, orders b",
        "types": "SELECT id FROM orders WHERE placed > array(1)",
    }
    assert_causes(client, spark, FAILING | more)


def test_a_bad_uri_or_no_server_is_said_without_the_token():
    with pytest.raises(InvalidInput, match="Write sc://") as malformed:
        open_warehouse("sc://127.0.0.1:1/path;token=hunter2")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(DatabaseUnreachable, match="Cannot connect to Spark") as unreachable:
            open_warehouse(f"sc://127.0.0.1:{unheard.getsockname()[1]}/;token=hunter2")
    assert "hunter2" not in f"{malformed.value} {unreachable.value}"


VALUES = {
    "NULL": ("null", None),
    "true": ("number", True),
    "1.50": ("number", Decimal("1.50")),
    "CAST('a' AS CHAR(3)) COLLATE UTF8_LCASE": ("text", "a"),
    "CAST(X'FF' AS STRING)": ("text", "\ufffdFF"),
    "X'00'": ("bytes", b"\0"),
    "DATE '1500-01-05'": ("instant", date(1500, 1, 5)),
    "TIMESTAMP '2024-01-01 14:00:00+02'": ("instant", datetime(2024, 1, 1, 12, tzinfo=UTC)),
    "TIMESTAMP_NTZ '2024-01-01 14:00:00'": ("instant", datetime(2024, 1, 1, 14)),
    "DATE '12000-01-01'": ("instant", "+12000-01-01"),
    "INTERVAL '1' YEAR": ("interval", "360 days"),
    "INTERVAL '36' HOUR": ("interval", "1 day 12:00:00"),
    "make_interval(0, 1, 0, 1)": ("interval", "31 days"),
    "array(1, NULL)": ("nested", "[1,null]"),
    "map('b', 1.50, 'a', 2)": ("nested", '{"a":2,"b":1.5}'),
    "named_struct('b', DATE '2024-01-05', 'a', NULL)": ("nested", '{"a":null,"b":"2024-01-05"}'),
    """parse_json('{"b": 1.0, "a": [null]}')""": ("nested", '{"a":[null],"b":1}'),
    "array(parse_json('1'))": ("nested", "[1]"),
    "array(INTERVAL '1' YEAR)": ("nested", "[\"INTERVAL '1' YEAR\"]"),
}


def test_each_type_arrives_clean(warehouse):
    sql = f"SELECT {', '.join(f'{value} AS same' for value in VALUES)}"
    table = warehouse.query(sql, Limits())
    values = table.data.to_pylist()[0].values()
    got = [(column.kind, value) for column, value in zip(table.columns, values, strict=True)]
    assert dict(zip(VALUES, got, strict=True)) == VALUES
    assert {column.name for column in table.columns} == {"same"}
    empty = warehouse.query(f"{sql} WHERE false", Limits())
    assert (empty.columns, empty.data.num_rows) == (table.columns, 0)


def test_the_zone_is_the_servers_or_the_products(spark, warehouse):
    noon = "TIMESTAMP '2024-07-01 12:00:00+00'"
    nested = f"named_struct('t', {noon}, 'v', CAST({noon} AS VARIANT))"
    sql = f"SELECT hour({noon}), {noon}, array({noon}), {nested}, CAST({noon} AS VARIANT)"
    with open_warehouse(spark, "Europe/Paris") as in_paris:
        assert (warehouse.time_zone, in_paris.time_zone) == ("Asia/Kolkata", "Europe/Paris")
        [own], [other] = rows(warehouse, sql), rows(in_paris, sql)
    assert (own[0], other[0]) == (17, 14)
    assert own[1:3] == (datetime(2024, 7, 1, 12, tzinfo=UTC), '["2024-07-01T12:00:00"]')
    assert own[1:] == other[1:]


def test_a_result_is_cut_in_its_order(warehouse):
    sql = "SELECT id FROM range(100000) ORDER BY id DESC -- the last"
    cut = warehouse.query(sql, Limits(max_rows=3))
    assert (cut.data["c0"].to_pylist(), cut.truncated) == ([99999, 99998, 99997], True)
    whole = warehouse.query(sql, Limits(max_rows=100_000))
    assert whole.data["c0"].to_pylist() == list(range(99999, -1, -1))
    assert not whole.truncated
    assert warehouse.query(sql, Limits(max_bytes=800)).data.num_rows <= 100


def test_the_schema_has_names_that_queries_can_use(warehouse):
    orders, stock = warehouse.schema().tables
    assert orders.path == ("spark_catalog", "default", "orders")
    assert stock.path[1:] == ("stock", "order")
    assert (orders.name, stock.name) == ("orders", "stock.`order`")
    assert [(column.name, column.type, column.comment) for column in stock.columns] == [
        ("sku", "string", "The article"),
        ("in stock", "decimal(9,2)", ""),
    ]
    assert (orders.comment, stock.comment) == ("", "What was ordered")
    assert len(warehouse.query(f"SELECT * FROM {stock.name}", Limits()).columns) == 2
