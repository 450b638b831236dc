"""AWS's connector, against a PostgreSQL that is made to look like Redshift."""

import re
import socket
import socketserver
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from adbc_driver_postgresql import dbapi

from sqlassay.v1.conformance_pb2 import CheckDatabaseRequest, ConformanceCheck
from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql, QueryTimeout
from sqlassay_server.model.table import Limits
from sqlassay_server.sql import pin_clock
from sqlassay_server.warehouses import open_warehouse
from sqlassay_server.warehouses.values.from_redshift import cleaner_for
from tests.warehouses.results import rows
from tests.workbench import wait_until
from tests.workers.ending import end_amid_query

SCRIPT = """
CREATE TABLE orders (id int NOT NULL, status char(6));
INSERT INTO orders VALUES (1, 'paid');
CREATE SCHEMA sales;
CREATE TABLE sales.leads (id int);
CREATE FUNCTION forget() RETURNS int AS 'DELETE FROM orders RETURNING 1' LANGUAGE sql;
CREATE VIEW svv_columns AS
  SELECT *, NULL::text AS remarks FROM information_schema.columns WHERE table_name <> 'svv_columns';
"""
TLS_REQUEST = 80877103
VERSION = re.compile(rb"S\0\0\0.server_version\0[^\0]*\0", re.DOTALL)
REDSHIFTS_VERSION = b"S\0\0\0\x19server_version\x008.0.2\0"


class Relay(socketserver.BaseRequestHandler):
    """Passes all on, but for the version and the parameters that only Redshift knows."""

    def handle(self):
        (size,) = struct.unpack("!i", self.request.recv(4, socket.MSG_WAITALL))
        login = self.request.recv(size - 4, socket.MSG_WAITALL)
        if int.from_bytes(login[:4]) == TLS_REQUEST:
            self.request.sendall(b"N")
            return
        words = login[4:].split(b"\0")
        given = dict(zip(words[::2], words[1::2], strict=False))
        kept = b"".join(b"%s\0%s\0" % (name, given[name]) for name in (b"user", b"database"))
        # In Redshift, a backslash escapes.
        login = login[:4] + kept + b"standard_conforming_strings\0off\0\0"
        with socket.create_connection(self.server.postgres) as postgres:
            postgres.sendall(struct.pack("!i", len(login) + 4) + login)
            threading.Thread(target=copy, args=(postgres, self.request), daemon=True).start()
            copy(self.request, postgres)


def copy(source, target):
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            target.sendall(VERSION.sub(REDSHIFTS_VERSION, data))
        target.shutdown(socket.SHUT_RDWR)


@pytest.fixture(scope="module")
def postgres(make_database):
    return make_database("postgresql", SCRIPT)


@pytest.fixture(scope="module")
def uri(postgres):
    parts = urlsplit(postgres)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads, server.postgres = True, (parts.hostname, parts.port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        login, port = parts.netloc.rpartition("@")[0], server.server_address[1]
        yield f"redshift://{login}@127.0.0.1:{port}{parts.path}?sslmode=disable"
        server.shutdown()


@pytest.fixture
def is_sleeping(postgres):
    sql = """SELECT count(*) FROM pg_stat_activity
    WHERE wait_event = 'PgSleep' AND datname = current_database()"""
    with open_warehouse(f"adbc://postgresql?dialect=postgres&uri={postgres}") as watcher:
        yield lambda: rows(watcher, sql) != [(0,)]


def test_it_conforms(client, uri):
    _, *updates = client.conformance.CheckDatabase(CheckDatabaseRequest(database_uri=uri))
    others = [u.check for u in updates if u.check.outcome != ConformanceCheck.OUTCOME_PASSED]
    # PostgreSQL has neither FROM_HEX() nor ARRAY().
    assert {check.name: check.outcome for check in others} == dict.fromkeys(
        ("bytes", "lists"), ConformanceCheck.OUTCOME_SKIPPED
    )


def test_values_arrive_exactly(uri):
    sql = """SELECT status, 1.50::numeric, 'NaN'::float8, '-Infinity'::float4, NULL::boolean,
    '2024-07-01 12:00'::timestamptz, 'infinity'::date, '23:30:00.5-02'::timetz,
    '1 mon -1 day 02:00'::interval, '100%' FROM orders"""
    with open_warehouse(uri, "Asia/Kolkata") as warehouse:
        [(status, decimal, nan, *others)] = rows(warehouse, sql)
    assert (status, decimal, str(nan)) == ("paid", Decimal("1.5"), "nan")
    noon = datetime(2024, 7, 1, 6, 30, tzinfo=UTC)
    assert others == [
        -float("inf"),
        None,
        noon,
        "infinity",
        "01:30:00.5",
        "29 days 02:00:00",
        "100%",
    ]


@pytest.mark.parametrize(
    ("oid", "sent", "value"),
    [
        (1188, b"1 years 2 mons", "420 days"),
        (1190, b"1 days 2 hours 3 mins 4.5678 secs", "1 day 02:03:04.5678"),
        (4000, b'{"b":1,"a":[2]}', '{"a":[2],"b":1}'),
        (6551, b"00ff", b"\x00\xff"),
    ],
)
def test_the_types_that_postgresql_lacks(oid, sent, value):
    assert cleaner_for(oid)(pa.array([sent, None])).values.to_pylist() == [value, None]


def test_the_clock_is_pinned(uri):
    now = datetime(2024, 12, 31, 22, 30, tzinfo=ZoneInfo("America/New_York"))
    sql = "SELECT GETDATE(), sysdate, CURRENT_DATE - 1, CURRENT_TIMESTAMP, DATE 'today'"
    with open_warehouse(uri, "America/New_York") as warehouse:
        found = rows(warehouse, pin_clock(sql, "redshift", now))
    wall = now.replace(tzinfo=None)
    assert found == [(wall, wall, date(2024, 12, 30), now, now.date())]


def test_the_transaction_refuses_a_write_that_passes_the_gate(uri):
    with open_warehouse(uri) as warehouse:
        with pytest.raises(InvalidSql, match="read-only transaction"):
            rows(warehouse, "SELECT forget()")
        assert rows(warehouse, "SELECT id FROM orders") == [(1,)]


def test_the_schema_names_tables_as_a_query_would(uri):
    with open_warehouse(uri) as warehouse:
        orders, leads = warehouse.schema().tables
    assert (orders.name, leads.name) == ("orders", "sales.leads")
    assert [(each.name, each.nullable) for each in orders.columns] == [
        ("id", False),
        ("status", True),
    ]


def test_the_deadline_ends_a_query_that_is_slow_over_many_fetches(uri, is_sleeping):
    sql = """SELECT pg_sleep(CASE n WHEN 1 THEN 0.7 WHEN 1001 THEN 60 ELSE 0 END)
    FROM generate_series(1, 2000) AS t(n)"""
    with open_warehouse(uri) as warehouse:
        with pytest.raises(QueryTimeout):
            warehouse.query(sql, Limits(seconds=1))
        wait_until(lambda: not is_sleeping())
        assert rows(warehouse, "SELECT 1") == [(1,)]


@pytest.mark.parametrize("how", ["cancel", "SIGKILL"])
def test_a_query_ends_with_its_worker(uri, is_sleeping, how):
    end_amid_query(how, uri, "SELECT pg_sleep(90)", is_sleeping)


def test_a_session_that_someone_else_ends_is_an_outage(uri, postgres, is_sleeping):
    with open_warehouse(uri) as warehouse, ThreadPoolExecutor() as pool:
        running = pool.submit(rows, warehouse, "SELECT pg_sleep(20)")
        wait_until(is_sleeping)
        with dbapi.connect(postgres) as owner, owner.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE wait_event = 'PgSleep' AND datname = current_database()"
            ).fetchall()
        with pytest.raises(DatabaseUnreachable):
            running.result()
        assert rows(warehouse, "SELECT 1") == [(1,)]


def test_tls_is_required_unless_the_uri_says_otherwise(uri):
    with pytest.raises(DatabaseUnreachable, match="refuses SSL"):
        open_warehouse(uri.partition("?")[0])
    with pytest.raises(InvalidInput, match="verify-full"):
        open_warehouse(uri.replace("disable", "prefer"))
    with pytest.raises(DatabaseUnreachable, match="does not exist"):
        open_warehouse(uri.replace("?", "_absent?"))
