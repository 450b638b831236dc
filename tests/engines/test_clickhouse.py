"""What is particular to ClickHouse, on the real engine."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidInput, InvalidSql, QueryTimeout
from sqlassay_server.model.table import Kind, Limits
from sqlassay_server.sql import pin_clock, single_query
from sqlassay_server.warehouses import adbc, open_warehouse
from tests.engines.conftest import loaded
from tests.warehouses.results import rows
from tests.workbench import Bench, wait_until

ENDLESS = "SELECT max(sipHash64(number)) FROM numbers(1000000000000)"
NOON = datetime(2024, 7, 1, 10, tzinfo=UTC)
UUID = "61f0c404-5cb3-11e7-907b-a6006ad3dba0"
# These read only what the user may select, or make up their rows.
HARMLESS = r"""cluster(AllReplicas)?|dictionary|format|fuzz\w+|generate\w+|input|loop|merge\w*|null
|numbers(_mt)?|obfuscate|primes|prometheus\w+|SQLStandardValues|timeSeries\w+|traceView|values|view\w*
|zeros(_mt)?""".replace("\n", "")


@pytest.fixture(scope="module")
def engine():
    engine = loaded("clickhouse")
    for statement in (
        "CREATE DATABASE Logs",
        """CREATE TABLE Logs.Hits (UserID UInt64 COMMENT 'Who', userid String,
        kind Enum8('view' = 1, 'buy' = 2), at DateTime, day Date MATERIALIZED toDate(at),
        raw String EPHEMERAL) ENGINE = MergeTree ORDER BY UserID COMMENT 'Each click'""",
        "INSERT INTO Logs.Hits VALUES (1, 'a', 'view', 1719828000), (1, 'b', 'buy', 1719928000)",
        "CREATE MATERIALIZED VIEW Logs.days ENGINE = Log AS SELECT day FROM Logs.Hits",
    ):
        engine.run(statement)
    return engine


@pytest.fixture
def warehouse(engine):
    with open_warehouse(engine.uri, "Europe/Paris") as warehouse:
        yield warehouse


@pytest.fixture
def by_manifest(engine, tmp_path, monkeypatch):
    """Gives chDB's library another name."""
    import adbc_driver_chdb

    monkeypatch.setenv("ADBC_DRIVER_PATH", str(tmp_path))

    def uri(name):
        library = adbc_driver_chdb.driver_path()
        manifest = f"manifest_version = 1\n[Driver]\nshared = '{library}'\n"
        manifest += "entrypoint = 'chdb_adbc_init'\n"
        (tmp_path / f"{name}.toml").write_text(manifest)
        monkeypatch.setattr("sqlassay_server.warehouses.named_driver.find_spec", lambda _: None)
        return engine.uri.replace("//chdb", f"//{name}")

    return uri


@pytest.fixture
def server(by_manifest, monkeypatch):
    monkeypatch.setattr("sqlassay_server.warehouses.chdb.is_for_chdb", lambda _: False)
    return by_manifest("clickhouse")


VALUES = [
    ("toDateTime('2024-07-01 12:00:00')", Kind.INSTANT, NOON),
    ("toNullable(toDateTime('2024-07-01 19:00:00', 'Asia/Tokyo'))", Kind.INSTANT, NOON),
    ("toDateTime64('2024-07-01 12:00:00', 6)", Kind.INSTANT, NOON),
    ("toDate('2149-06-06')", Kind.INSTANT, date(2149, 6, 6)),
    ("toDate32('1900-01-01')", Kind.INSTANT, date(1900, 1, 1)),
    ("CAST('12:34:56.5' AS Time64(3))", Kind.TIME, "12:34:56.5"),
    ("toUInt32(1719828000)", Kind.NUMBER, 1719828000),
    ("toUInt64(18446744073709551615)", Kind.NUMBER, 2**64 - 1),
    ("toInt128(-5)", Kind.NUMBER, -5),
    (f"toUInt256('{2**256 - 1}')", Kind.NUMBER, str(2**256 - 1)),
    ("toDecimal256('1.25', 40)", Kind.NUMBER, Decimal("1.25")),
    ("true", Kind.NUMBER, True),
    (r"CAST(-2 AS Enum8('it\'s, = (x' = -2, 'b' = 1))", Kind.TEXT, "it's, = (x"),
    ("CAST(NULL AS Nullable(Enum16('a' = 300)))", Kind.TEXT, None),
    (f"toUUID('{UUID}')", Kind.TEXT, UUID),
    ("toLowCardinality(toFixedString('DE', 3))", Kind.TEXT, "DE"),
    ("unhex('61FF')", Kind.TEXT, "a\ufffdFF"),
    ("toIPv4('1.2.3.4')", Kind.TEXT, "1.2.3.4"),
    ("toIPv6('1.2.3.4')", Kind.TEXT, "::ffff:1.2.3.4"),
    ("INTERVAL 90 MINUTE", Kind.INTERVAL, "01:30:00"),
    ("INTERVAL 2 WEEK", Kind.INTERVAL, "14 days"),
    ("CAST(1719828000 AS SimpleAggregateFunction(max, DateTime))", Kind.INSTANT, NOON),
    ("[[toDateTime(1719828000)], []]", Kind.NESTED, '[["2024-07-01T10:00:00"],[]]'),
    ("map(toIPv4('1.2.3.4'), [toInt128(7)])", Kind.NESTED, '{"1.2.3.4":[7]}'),
    (
        "CAST((1, 1) AS Tuple(`z, z` Enum8('a' = 1), b Int8))",
        Kind.NESTED,
        '{"b":1,"z, z":"a"}',
    ),
    ("CAST([(1, 2)] AS Nested(a Enum8('x' = 1), b Int8))", Kind.NESTED, '[{"a":"x","b":2}]'),
    ("""CAST('{"b": 1, "a": {"c": "x"}}' AS JSON)""", Kind.NESTED, '{"a":{"c":"x"},"b":1}'),
    ("""CAST('{"b": 12}' AS JSON).b""", Kind.NUMBER, 12),
    ("""CAST('{"b": "x"}' AS JSON).b""", Kind.TEXT, "x"),
    ("CAST(toUInt8(3) AS Variant(UInt8, String))", Kind.NUMBER, 3),
    ("CAST(toIPv4('1.2.3.4') AS Variant(Array(Int8), IPv4))", Kind.TEXT, "1.2.3.4"),
    ("[]", Kind.NESTED, "[]"),
    ("NULL", Kind.NULL, None),
]


def test_each_value_arrives_exactly_and_of_its_kind(warehouse):
    for sql, kind, value in VALUES:
        table = warehouse.query(f"SELECT {sql} AS v", Limits())
        assert (table.columns[0].kind, table.data["c0"].to_pylist()) == (kind, [value]), sql
        assert rows(warehouse, f"SELECT {sql} AS v FROM numbers(0)") == []


def test_the_engines_own_sql_runs(warehouse):
    for sql, expected in {
        "FROM orders SELECT count() FORMAT JSONEachRow;": [(6,)],
        "SELECT id % 1 AS k, count() FROM orders GROUP BY k WITH TOTALS": [(0, 6)],
        "WITH 2 AS n SELECT $$it's$$, ‘a’, n // ;": [("it's", "a", 2)],
        "SELECT x FROM (SELECT [1, 2] AS a) ARRAY JOIN a AS x LIMIT 1 BY x > 0": [(1,)],
        "SELECT UserID, userid FROM Logs.Hits PREWHERE kind = 'buy'": [(1, "b")],
        "SELECT 1, 1": [(1, 1)],
    }.items():
        assert rows(warehouse, sql) == expected


def test_an_outer_join_fills_in_what_the_session_or_the_query_asks_for(engine):
    join = "SELECT b FROM (SELECT 1 AS a) x LEFT JOIN (SELECT 2 AS b) y ON a = b"
    own = f"{join} SETTINGS join_use_nulls = 1"
    with open_warehouse(engine.uri) as warehouse:
        found = [rows(warehouse, sql) for sql in (own, f"SELECT * FROM ({own})", join)]
        assert found == [[(None,)], [(None,)], [(0,)]]
    with open_warehouse(f"{engine.uri}&chdb.join_use_nulls=1") as warehouse:
        assert rows(warehouse, join) == [(None,)]


def test_no_setting_cuts_a_result_without_a_word(engine):
    cutting = "&chdb.max_rows_to_group_by=10&chdb.group_by_overflow_mode=any&chdb.limit=1"
    with open_warehouse(engine.uri + cutting) as warehouse:
        assert len(rows(warehouse, "SELECT id FROM orders")) == 6
        for own in ("", "SETTINGS group_by_overflow_mode = 'break'"):
            with pytest.raises(InvalidSql, match="TOO_MANY_ROWS"):
                rows(warehouse, f"SELECT number FROM numbers(1000000) GROUP BY number {own}")
    with pytest.raises(InvalidInput, match="group_by_overflow_mode = any and may not change it"):
        open_warehouse(f"{engine.uri}{cutting}&chdb.readonly=1")


def test_the_engines_own_limit_holds_without_a_cancel(warehouse, monkeypatch):
    monkeypatch.setattr("sqlassay_server.warehouses.clickhouse._Killer.cancel", lambda _: None)
    for own in ("", "SETTINGS max_execution_time = 0, timeout_overflow_mode = 'break'"):
        with pytest.raises(QueryTimeout):
            rows(warehouse, f"{ENDLESS} {own}", seconds=0.2)


def test_a_user_who_may_set_nothing_is_warned_and_still_cancelled(server):
    with open_warehouse(f"{server}&chdb.readonly=1") as warehouse:
        assert ["CHANGEABLE_IN_READONLY" in each for each in warehouse.warnings()] == [True]
        with pytest.raises(QueryTimeout):
            rows(warehouse, ENDLESS, seconds=0.2)
        assert rows(warehouse, "SELECT count() FROM system.processes") == [(1,)]
    with pytest.raises(InvalidInput, match=r"time zone Asia/Tokyo: .*readonly"):
        open_warehouse(f"{server}&chdb.readonly=1", "Asia/Tokyo")


@pytest.mark.parametrize("statement", ["SELECT 1", "SELECT 1 SETTINGS max_threads = 1"])
def test_a_session_cannot_write(server, statement):
    with open_warehouse(server) as warehouse, warehouse._session(statement, "5") as session:
        assert warehouse.warnings() == []
        for write in ("INSERT INTO digits SELECT 1", "DROP TABLE digits", "SET readonly = 0"):
            with pytest.raises(adbc.DRIVER_ERRORS, match="READONLY"):
                adbc.run(session, write)
        with pytest.raises(InvalidSql, match=r"Syntax error|holds INSERT"):
            rows(warehouse, f"WITH a AS ({statement}) INSERT INTO digits SELECT * FROM a")


def test_the_gate_knows_each_table_function_that_reaches_out(warehouse):
    others = f"SELECT name FROM system.table_functions WHERE NOT match(name, $$^({HARMLESS})\\z$$)"
    names = rows(warehouse, others)
    assert len(names) > 40
    for (name,) in names:
        with pytest.raises(InvalidSql, match="Only a read-only query"):
            single_query(f"SELECT * FROM {name}('a')", "clickhouse")


def test_a_cut_result_ends_its_query(server):
    with open_warehouse(server) as warehouse:
        assert warehouse.query("SELECT * FROM system.numbers", Limits(max_rows=5)).truncated
        assert rows(warehouse, "SELECT count() FROM system.processes") == [(1,)]


def test_a_late_error_is_the_querys_and_anothers_kill_is_an_outage(server):
    with open_warehouse(server) as warehouse, ThreadPoolExecutor(1) as thread:
        for wrong in ("throwIf(number = 300000, 'Code: 210')", "toInt32(if(number > 5, '', '1'))"):
            with pytest.raises(InvalidSql):
                rows(warehouse, f"SELECT {wrong} FROM numbers(1000000)")
        running = thread.submit(rows, warehouse, ENDLESS)
        kill = "KILL QUERY WHERE query LIKE '%SELECT max(sip' || 'Hash64%' ASYNC"

        def has_killed():
            with suppress(*adbc.DRIVER_ERRORS):
                adbc.run_anew(warehouse._new_database, kill)
            return running.done()

        wait_until(has_killed)
        assert isinstance(running.exception(), DatabaseUnreachable)


def test_the_clock_is_pinned_with_a_zone_or_a_precision(warehouse):
    # The second half past two of that night.
    now = datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Paris"))
    sql = "SELECT now(), now64(6), toHour(now('Asia/Tokyo')), toHour(now64(3, 'UTC')), yesterday()"
    moment = now.astimezone(UTC)
    pinned = pin_clock(sql, "clickhouse", now)
    assert rows(warehouse, pinned) == [(moment, moment, 10, 1, date(2024, 10, 26))]


def test_the_schema_has_comments_and_no_key(warehouse):
    tables = {table.name: table for table in warehouse.schema().tables}
    assert set(tables) == {"Logs.Hits", "Logs.days", "customers", "digits", "orders", "paid"}
    hits = tables["Logs.Hits"]
    assert [column.name for column in hits.columns] == ["UserID", "userid", "kind", "at", "day"]
    first = hits.columns[0]
    assert (hits.comment, first.comment, first.primary_key) == ("Each click", "Who", False)


def test_letter_case_tells_answers_apart_and_types_do_not(client, engine):
    pairs = {
        "case": ("SELECT UserID FROM Logs.Hits", "SELECT userid FROM Logs.Hits"),
        "table": ("SELECT at FROM Logs.Hits", "SELECT at FROM Logs.hits"),
        "types": (
            "SELECT kind, at, toInt128(UserID), day FROM Logs.Hits",
            "SELECT toString(kind), toDateTime64(at, 3, 'Asia/Tokyo'), 1, day FROM Logs.Hits",
        ),
        "midnight": ("SELECT toDate(at) FROM Logs.Hits", "SELECT toStartOfDay(at) FROM Logs.Hits"),
    }
    cases = [{"id": id, "question": id, "sql": sql} for id, (sql, _) in pairs.items()]
    bench = Bench(client, engine.uri, cases, time_zone="Europe/Paris")
    results = bench.results(bench.run({id: answer for id, (_, answer) in pairs.items()}))
    assert {id for id in pairs if results[id]["grade"] == "GOOD"} == {"types", "midnight"}


def test_each_way_to_name_the_folder_works(engine, by_manifest):
    start = "adbc://chdb?dialect=clickhouse"

    def count(uri):
        with open_warehouse(uri) as warehouse:
            return rows(warehouse, "SELECT count() FROM orders")

    for place in ("uri=chdb://", "uri=file:", "entrypoint=chdb_adbc_init&uri="):
        assert count(f"{start}&{place}{engine.folder}") == [(6,)]
    assert count(by_manifest("chdb")) == [(6,)]
    with pytest.raises(InvalidInput, match="no folder at"):
        open_warehouse(f"{engine.uri}-absent")


@pytest.mark.parametrize("name", ["clickhouse", "local"])
def test_chdb_is_known_under_any_name(by_manifest, name):
    with_folder = by_manifest(name)
    bare = with_folder.partition("&")[0]
    uris = [with_folder, f"{bare}&entrypoint=chdb_adbc_init", *[bare] * (name == "local")]
    for uri in uris:
        with open_warehouse(uri) as warehouse:
            assert warehouse.has_snapshots
            assert rows(warehouse, "SELECT 'a'::Enum8('a' = 1), timezone()") == [("a", "UTC")]


def test_processes_take_turns_and_another_program_is_named(engine):
    ours = f"""
from sqlassay_server.warehouses import open_warehouse
(warehouse := open_warehouse({engine.uri!r})).begin_snapshot()
warehouse.schema()"""
    theirs = f"import adbc_driver_chdb\nheld = adbc_driver_chdb.connect('chdb://{engine.folder}')"

    def holding(code):
        command = [sys.executable, "-c", f"{code}\nprint(flush=True)\ninput()"]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        process.stdout.readline()
        return process

    with holding(ours) as process, open_warehouse(engine.uri) as warehouse:
        threading.Timer(0.3, process.kill).start()
        assert rows(warehouse, "SELECT count() FROM orders") == [(6,)]
    with holding(theirs) as process:
        with pytest.raises(DatabaseUnreachable, match="Close any other program"):
            open_warehouse(engine.uri)
        process.kill()
