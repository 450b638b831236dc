"""What is particular to Trino: logins, its queue, its own limits, outages and the schema."""

import base64
import hmac
import json
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from sqlassay_server.model.errors import (
    DatabaseUnreachable,
    InvalidInput,
    InvalidSql,
    MissingDriver,
    QueryTimeout,
)
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse
from tests.engines.conftest import loaded
from tests.engines.failing import assert_causes
from tests.engines.test_every_engine import endless
from tests.warehouses.results import rows
from tests.workbench import wait_until

KEYS = Path(os.environ.get("SQLASSAY_TEST_TRINO_KEYS", ""))
TLS = os.environ.get("SQLASSAY_TEST_TRINO_TLS")
TRUSTED = f"SSLCertPath={KEYS}/certificate.pem"
SESSION = "sqlassay_server.warehouses.trino_session"


@pytest.fixture(scope="module")
def trino():
    return loaded("trino")


def token(**claims):
    def encoded(raw):
        return base64.urlsafe_b64encode(raw).rstrip(b"=")

    signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    key = base64.b64decode((KEYS / "jwt.key").read_text())
    return (signed + b"." + encoded(hmac.digest(key, signed, "sha256"))).decode()


def ask(uri, sql, zone=""):
    with open_warehouse(uri, zone) as warehouse:
        return rows(warehouse, sql)[0][0]


def test_a_password_or_a_token_logs_in_over_tls(trino):
    for uri, user in {
        f"trino://ana:p%40ss%2Fword@{TLS}/memory?{TRUSTED}": "ana",
        f"trino://ana:p%40ss%2Fword@{TLS}?SSLVerification=NONE": "ana",
        f"trino://{TLS}?{TRUSTED}&accessToken={token(sub='ci')}": "ci",
    }.items():
        assert ask(uri, "SELECT current_user") == user


def test_a_login_that_fails_is_an_outage_that_says_why(trino):
    expired = token(sub="ci", exp=1)
    for uri, cause in {
        f"trino://ana:wrong-password@{TLS}?{TRUSTED}": "401.*Invalid credentials",
        f"trino://{TLS}?{TRUSTED}&accessToken={expired}": "401.*expired",
        f"trino://ana:p%40ss%2Fword@{TLS}": "CERTIFICATE_VERIFY_FAILED.*SSLCertPath",
        f"trino://ana:wrong-password-雪@{TLS}?{TRUSTED}": "HTTP cannot carry",
        f"trino://ana@{trino.given}": "add SSL=false",
        f"trino://ana@{TLS}?SSL=false": "remove SSL=false",
        trino.uri_of(more="&session_properties=absent:1"): "Unknown session property",
    }.items():
        with pytest.raises(DatabaseUnreachable, match=cause) as raised:
            open_warehouse(uri)
        assert "wrong-password" not in str(raised.value)
        assert expired not in str(raised.value)


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("ana:secret@{}?SSL=false", "only over HTTPS"),
        ("ana@{}?http_scheme=http", "write SSL=false"),
        ("ana@{}?KerberosEnabled=true", "adbc://trino"),
        ("ana@{}?SSLVerification=CA", "adbc://trino"),
        ("ana@{}?SSLCertPath=/absent.pem", "Cannot read the file"),
        ("ana@{}?roles=admin", "roles=A:1;B:2"),
        ("ana@{}/a/b/c", "CATALOG/SCHEMA"),
    ],
)
def test_a_uri_that_cannot_be_honoured_is_refused(trino, rest, said):
    with pytest.raises(InvalidInput, match=said):
        open_warehouse(f"trino://{rest.format(trino.given)}")


def test_an_old_client_is_not_used(trino, monkeypatch):
    monkeypatch.setattr("trino.__version__", "0.330.0")
    for module in ("trino", "trino_login"):
        monkeypatch.delitem(sys.modules, f"sqlassay_server.warehouses.{module}", raising=False)
    with pytest.raises(MissingDriver, match="or later"):
        open_warehouse(trino.uri)


def test_the_parameters_reach_the_server(trino):
    uri = trino.uri_of("", more="&catalog=tpch&schema=tiny&source=nightly&language=de")
    mine = "FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE '%mine%'"
    sql = f"SELECT current_catalog || current_schema || source || format('%.1f', 0.5e0) {mine}"
    assert ask(uri, sql) == "tpchtinynightly0,5"


def test_the_zone_is_the_products_then_the_uris_then_the_servers(trino, monkeypatch):
    monkeypatch.setenv("TZ", "America/Lima")
    sql, in_tokyo = "SELECT current_timezone()", trino.uri_of(more="&timezone=Asia%2FTokyo")
    assert ask(trino.uri, sql) == "Asia/Kolkata"
    assert ask(in_tokyo, sql) == "Asia/Tokyo"
    assert ask(in_tokyo, sql, "UTC") == "UTC"


def test_the_server_ends_a_late_query_that_nobody_cancels(trino, monkeypatch):
    monkeypatch.setattr(f"{SESSION}._Statement.cancel", cancel)
    sql, mark = endless(trino)
    with open_warehouse(trino.uri) as warehouse, pytest.raises(QueryTimeout):
        warehouse.query(sql, Limits(seconds=1))
    wait_until(lambda: not trino.is_running(mark))
    assert trino.queries(mark)[0][2] == "EXCEEDED_TIME_LIMIT"


def cancel(_):
    """Stands for a cancel that is lost."""


def test_a_user_who_may_set_no_limit_is_warned(trino):
    with open_warehouse(trino.uri_of(user="locked")) as warehouse:
        assert rows(warehouse, "SELECT COUNT(*) FROM orders") == [(6,)]
        assert ["query_max_execution_time" in each for each in warehouse.warnings()] == [True]


def test_without_transactions_only_the_gate_guards(trino):
    with open_warehouse(trino.uri_of(more="&transactions=false")) as warehouse:
        assert rows(warehouse, "SELECT COUNT(*) FROM orders") == [(6,)]
        assert "Only a check of the SQL" in warehouse.warnings()[0]


def test_a_cut_result_ends_its_query_and_a_large_one_spills(trino):
    with open_warehouse(trino.uri_of("tpch/sf100")) as warehouse:
        table = warehouse.query("SELECT orderkey AS cut_short FROM orders", Limits(max_rows=9))
        assert (table.data.num_rows, table.truncated) == (9, True)
        wait_until(lambda: not trino.is_running("cut_short"))
        spills = []
        sql = "SELECT orderkey, orderdate, CAST(totalprice AS DECIMAL(12, 2)) FROM sf1.orders"
        table = warehouse.query(sql, Limits(seconds=300), lambda: spills.append(1))
        assert (table.row_count, table.is_cut, spills) == (1_500_000, False, [1])


def test_time_in_the_queue_is_not_the_querys(trino):
    sql, mark = endless(trino)
    uri = trino.uri_of(user="queued")
    with open_warehouse(uri) as one, open_warehouse(uri) as other, ThreadPoolExecutor() as threads:
        ahead = threads.submit(one.query, sql, Limits(seconds=12))
        wait_until(lambda: trino.is_running(mark))
        started = time.monotonic()
        assert rows(other, "SELECT 7", seconds=4) == [(7,)]
        assert time.monotonic() - started > 4
        assert isinstance(ahead.exception(), QueryTimeout)


def test_a_long_queue_and_a_kill_are_outages(trino, monkeypatch):
    sql, mark = endless(trino)
    uri = trino.uri_of(user="queued")
    with open_warehouse(uri) as one, open_warehouse(uri) as other, ThreadPoolExecutor() as threads:
        ahead = threads.submit(one.query, sql, Limits(seconds=100))
        wait_until(lambda: trino.is_running(mark))
        monkeypatch.setattr(f"{SESSION}._LEAST_PATIENCE_SECONDS", 2)
        with pytest.raises(DatabaseUnreachable, match="waited in the queue"):
            rows(other, "SELECT 7 AS never_started", seconds=1)
        monkeypatch.undo()
        wait_until(lambda: not trino.is_running("never_started"))
        trino.run(f"CALL system.runtime.kill_query('{trino.queries(mark)[0][0]}', 'too costly')")
        assert isinstance(ahead.exception(), DatabaseUnreachable)
        assert rows(one, "SELECT 7") == [(7,)]


def test_a_wrong_query_does_not_spoil_the_next_in_its_transaction(trino):
    with open_warehouse(trino.uri) as warehouse:
        warehouse.begin_snapshot()
        for wrong in ("SELECT 1 / (id - 6) FROM orders", "SELECT absent", "SELECT * FROM a.b.c"):
            with pytest.raises(InvalidSql):
                rows(warehouse, wrong)
            assert rows(warehouse, "SELECT 7") == [(7,)]
        assert not warehouse.end_snapshot()


@pytest.mark.parametrize(
    ("status", "requests", "said"), [(429, 4, "429"), (200, 1, "not Trino"), (307, 1, "not Trino")]
)
def test_a_proxy_that_answers_in_its_place_is_an_outage(trino, status, requests, said):
    seen = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(status)
            self.send_header("Retry-After", "3600")
            self.send_header("Location", "/login")
            self.end_headers()
            self.wfile.write(b"<html>")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(DatabaseUnreachable, match=said):
            open_warehouse(f"trino://ana@127.0.0.1:{proxy.server_port}?SSL=false")
        proxy.shutdown()
    assert len(seen) == requests


def test_tables_are_named_as_the_uri_lets_a_query_name_them(trino):
    trino.new_schema("stock")
    trino.run("""CREATE TABLE stock."order" (sku VARCHAR COMMENT 'The article', n INT)
        COMMENT 'What was ordered'""")
    for place, wanted in {
        "memory/shop": {"orders", 'stock."order"'},
        "memory": {"shop.orders", 'stock."order"'},
        "": {"memory.shop.orders", "tpch.tiny.nation", 'memory.stock."order"'},
    }.items():
        with open_warehouse(trino.uri_of(place)) as warehouse:
            tables = {table.name: table for table in warehouse.schema().tables}
            assert wanted <= set(tables)
            for name in wanted:
                assert rows(warehouse, f"SELECT * FROM {name} LIMIT 0") == []
    order = tables['memory.stock."order"']
    assert (order.comment, order.columns[0].comment) == ("What was ordered", "The article")


def test_an_error_has_its_cause(trino, client):
    more = {
        "ambiguous_column": "SELECT id FROM orders, customers",
        "types": "SELECT id FROM orders WHERE placed > '2024-12-01'",
    }
    assert_causes(client, trino.uri, more)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT n FROM UNNEST(sequence(1, 3)) WITH ORDINALITY AS t (n, place)",
        "SELECT id FROM orders ORDER BY id OFFSET 1 ROWS FETCH FIRST 2 ROWS WITH TIES",
        "SELECT status, GROUPING(status), count_if(id > 2) FROM orders GROUP BY ROLLUP (status)",
        "SELECT listagg(name, ', ' ON OVERFLOW ERROR) WITHIN GROUP (ORDER BY id) FROM customers",
        "SELECT reduce(ARRAY[1, 2], 0, (s, x) -> s + x, s -> s), TRY(1 / 0), TRY_CAST('a' AS INT)",
        "SELECT sum(amount) OVER (w ROWS 2 PRECEDING) FROM orders WINDOW w AS (ORDER BY id)",
        "SELECT lag(id) IGNORE NULLS OVER (ORDER BY placed) FROM orders TABLESAMPLE BERNOULLI (99)",
        """SELECT json_query('{"a": [1]}', 'lax $.a' WITH ARRAY WRAPPER),
            json_value('{"a": 1}', 'lax $.a' RETURNING INT DEFAULT 0 ON ERROR),
            json_exists('{}', 'lax $.a'), json_object('a' VALUE 1, KEY 'b' VALUE 2)""",
        "SELECT t.r.*, t.r.a FROM (SELECT CAST(ROW(1, 2) AS ROW(a INT, b INT)) AS r) AS t",
        "SELECT * FROM TABLE(sequence(start => 1, stop => 3))",
        "SELECT * FROM TABLE(exclude_columns(TABLE(orders), DESCRIPTOR(id)))",
        """SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY customer_id ORDER BY placed
            MEASURES LAST(b.amount) AS low PATTERN (a b+) DEFINE b AS amount < PREV(amount))""",
        "WITH RECURSIVE t (n) AS (VALUES 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) TABLE t",
        "SELECT c.id, x FROM customers c, LATERAL (SELECT c.id + 1 AS x)",
        "SELECT U&'\\0041', trim(BOTH 'x' FROM 'xa'), date_add('day', -7, current_date), 1_000",
        "SELECT CAST(now() AS TIMESTAMP(6) WITH TIME ZONE), INTERVAL '1-2' YEAR TO MONTH",
        'SELECT query, "procedure" FROM (VALUES (1, 2)) AS t (query, "procedure")',
    ],
)
def test_everyday_sql_passes_the_gate(trino, sql):
    with open_warehouse(trino.uri) as warehouse:
        assert warehouse.query(sql, Limits()).columns
