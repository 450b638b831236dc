"""What is particular to MySQL and MariaDB."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal

import pytest

from sqlassay_server.model.errors import (
    DatabaseUnreachable,
    InvalidInput,
    InvalidSql,
    QueryTimeout,
)
from sqlassay_server.model.table import Kind, Limits
from sqlassay_server.sql import check_fully_understood
from sqlassay_server.warehouses import open_warehouse
from tests.engines.conftest import loaded
from tests.engines.mysql import ZONE
from tests.warehouses.results import rows
from tests.workbench import Bench, wait_until

WIDE = "9" * 35 + "." + "0" * 29 + "1"
# A column's type, what is put in, and how that arrives.
TYPES = [
    ("TINYINT(1)", "2", Kind.NUMBER, 2),
    ("BIGINT", "-9223372036854775808", Kind.NUMBER, -(2**63)),
    ("BIGINT UNSIGNED", "18446744073709551615", Kind.NUMBER, 2**64 - 1),
    ("INT(5) ZEROFILL", "42", Kind.NUMBER, 42),
    ("DECIMAL(50, 2) ZEROFILL", "0.5", Kind.NUMBER, Decimal("0.5")),
    ("DECIMAL(65, 30)", WIDE, Kind.NUMBER, WIDE),
    ("FLOAT", "0.5", Kind.NUMBER, 0.5),
    ("FLOAT(10, 2)", "1234567.75", Kind.NUMBER, 1234567.75),
    ("DOUBLE", "1.7976931348623157e308", Kind.NUMBER, 1.7976931348623157e308),
    ("BIT(1)", "1", Kind.NUMBER, 1),
    ("BIT(8)", "53", Kind.NUMBER, 53),
    ("BIT(64)", "18446744073709551615", Kind.NUMBER, 2**64 - 1),
    ("YEAR", "2024", Kind.NUMBER, 2024),
    ("DATE", "'1000-01-01'", Kind.INSTANT, date(1000, 1, 1)),
    ("DATE", "'0000-00-00'", Kind.INSTANT, "0000-00-00"),
    ("DATE", "'2024-02-31'", Kind.INSTANT, "2024-02-31"),
    ("DATETIME(6)", "'9999-12-31 23:59:59.999999'", Kind.INSTANT, datetime.max),
    ("DATETIME(3)", "'0000-00-00'", Kind.INSTANT, "0000-00-00"),
    ("DATETIME(3)", "'2024-00-00 10:00:00.5'", Kind.INSTANT, "2024-00-00T10:00:00.5"),
    ("TIME(3)", "'10:00:00'", Kind.TIME, "10:00:00"),
    ("TIME(3)", "'-838:00:00.5'", Kind.TIME, "-838:00:00.5"),
    ("CHAR(5)", "'🙂'", Kind.TEXT, "🙂"),
    ("TEXT COLLATE utf8mb4_bin", "'é'", Kind.TEXT, "é"),
    ("VARCHAR(5) CHARACTER SET latin1", "'é'", Kind.TEXT, "é"),
    ("ENUM('b', 'a')", "'a'", Kind.TEXT, "a"),
    ("SET('a', 'b')", "'b,a'", Kind.TEXT, "a,b"),
    ("BINARY(2)", "'a'", Kind.BYTES, b"a\0"),
    ("BLOB", "X'FF'", Kind.BYTES, b"\xff"),
    ("POINT", "POINT(0, 0)", Kind.BYTES, b"\0\0\0\0\1\1" + b"\0" * 19),
]


@pytest.fixture(scope="module")
def mysql():
    return loaded("mysql")


@pytest.fixture(scope="module")
def warehouse(mysql):
    with open_warehouse(mysql.uri.replace("mysql:", "mariadb:")) as opened:
        yield opened


@pytest.fixture
def own(mysql):
    """An empty database's name, and the URI of an account that can only read it."""
    name = f"own_{uuid.uuid4().hex[:12]}"
    mysql.run(f"CREATE DATABASE {name}")
    return name, mysql.account("SELECT", database=name)


def test_each_type_arrives_exactly_and_keeps_its_kind_without_a_value(mysql, warehouse):
    columns = ", ".join(f"c{place} {each[0]}" for place, each in enumerate(TYPES))
    mysql.run(f"CREATE TABLE every_type (id INT, {columns})")
    mysql.run(f"INSERT INTO every_type VALUES (1, {', '.join(each[1] for each in TYPES)})")
    mysql.run("INSERT INTO every_type (id) VALUES (2)")
    assert rows(warehouse, "SELECT * FROM every_type ORDER BY id") == [
        (1, *(each[3] for each in TYPES)),
        (2, *[None] * len(TYPES)),
    ]
    for id in (1, 2, 3):
        table = warehouse.query(f"SELECT * FROM every_type WHERE id = {id}", Limits())
        assert [column.kind for column in table.columns[1:]] == [each[2] for each in TYPES]
    bits = "SELECT MAX(c9), MAX(IFNULL(c9, c9)), MAX(c10), MAX(c11) FROM every_type"
    assert rows(warehouse, bits) == [(1, 1, 53, 2**64 - 1)]
    assert rows(warehouse, "SELECT IFNULL(c9, c9) FROM every_type WHERE id = 1") == [(1,)]


def test_json_is_respelled_where_the_server_has_the_type(mysql, warehouse):
    [(value,)] = rows(warehouse, "SELECT JSON_OBJECT('b', 1, 'a', JSON_ARRAY(2))")
    assert value == ('{"b": 1, "a": [2]}' if mysql.is_mariadb else '{"a":[2],"b":1}')


def test_the_servers_defaults_cut_nothing(mysql, warehouse):
    [(listed, share)] = rows(
        warehouse, "SELECT GROUP_CONCAT(REPEAT('x', 1100) SEPARATOR ''), 1 / 30000 FROM digits"
    )
    assert (len(listed), share) == (1_100_000, Decimal("0.000033333333"))
    with open_warehouse(f"{mysql.uri}?group_concat_max_len=9&div_precision_increment=4") as short:
        assert rows(short, "SELECT 1 / 3") == [(Decimal("0.3333"),)]
        with pytest.raises(InvalidSql, match=r"only a part of the result.*GROUP_CONCAT"):
            rows(short, "SELECT GROUP_CONCAT(n) FROM digits")


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT REPEAT('x', 1e9)", "max_allowed_packet"),
        (
            "WITH RECURSIVE r AS (SELECT 1 n UNION ALL SELECT n + 1 FROM r) SELECT MAX(n) FROM r",
            "(?i)recursi",
        ),
        ("SELECT id FROM orders WHERE SUM(id) > 1", "group function"),
        ("SELECT id FROM orders, customers", "ambiguous"),
        ("SELECT * FROM mysql.user", "denied"),
        ("SELECT id FROM orders ORDER", "syntax"),
        ("SELECT 1 INTO OUTFILE 'one'", "writes a file"),
        ("SELECT 1.0INTO DUMPFILE 'one'", "writes a file"),
        ("SELECT 1 /*! , LOAD_FILE('one') */", "read-only query"),
        ("SELECT @n := 1", "sets a variable"),
    ],
)
def test_a_wrong_query_is_no_outage(warehouse, sql, message):
    with pytest.raises(InvalidSql, match=message):
        rows(warehouse, sql)
    assert rows(warehouse, "SELECT 1") == [(1,)]


def test_sql_that_only_the_server_can_parse_runs(warehouse):
    sql = """SELECT '100%' AS `%s`, j.* FROM JSON_TABLE('[7]', '$[*]' COLUMNS (
    place FOR ORDINALITY, n INT PATH '$' DEFAULT '0' ON EMPTY)) j # the end"""
    with pytest.raises(InvalidSql, match="understood"):
        check_fully_understood(sql, "mysql")
    assert rows(warehouse, sql) == [("100%", 1, 7)]


@pytest.mark.parametrize("sql", ["SELECT 1; SELECT 2", "SET SESSION TRANSACTION READ WRITE"])
def test_the_session_takes_one_query_even_without_the_gate(mysql, sql):
    with open_warehouse(f"{mysql.uri}?multiStatements=true&allowAllFiles=true") as warehouse:
        with pytest.raises(InvalidSql):
            warehouse.execute(sql, Limits())
        with pytest.raises(InvalidSql, match="READ ONLY"):
            rows(warehouse, "SELECT forget_orders()")


def test_the_uris_mode_is_kept_but_for_what_would_fool_the_gate(mysql):
    modes = "sql_mode='PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'&character_set_results=latin1"
    with open_warehouse(f"{mysql.uri}?{modes}&parseTime=true&timeout=1m30s") as warehouse:
        assert rows(warehouse, r"SELECT 'é\'' || '雪'") == [("é'雪",)]


@pytest.mark.parametrize("call", ["SLEEP(60)", "BENCHMARK(1e12, 1 + 1)"])
def test_an_interrupted_function_gives_no_result(warehouse, call):
    with pytest.raises(QueryTimeout):
        warehouse.query(f"SELECT {call}", Limits(seconds=0.05))


def test_a_cut_result_ends_a_query_that_sends_nothing_more(mysql, warehouse):
    mark = f"m{uuid.uuid4().hex}"
    sql = f"SELECT REPEAT('x', 9000), SLEEP(IF(n < 20, 0, 100)) AS {mark} FROM digits"
    table = warehouse.query(sql, Limits(seconds=100, max_rows=5))
    assert (table.row_count, table.is_cut) == (5, True)
    wait_until(lambda: not mysql.is_running(mark), 4)


@pytest.mark.parametrize(
    ("kill", "sql"),
    [
        ("KILL", "SELECT SLEEP(20) AS {} FROM digits"),
        ("KILL QUERY", "SELECT COUNT(*) AS {} FROM digits a, digits b, digits c, digits d"),
        ("KILL QUERY", "SELECT COUNT(*), SLEEP(20) AS {} FROM orders"),
        ("KILL QUERY", "SELECT BENCHMARK(1e12, 1 + 1) AS {}"),
    ],
)
def test_someone_elses_kill_is_an_outage(mysql, warehouse, kill, sql):
    mark = f"m{uuid.uuid4().hex}"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(rows, warehouse, sql.format(mark))
        wait_until(lambda: mysql.is_running(mark))
        mysql.run(f"{kill} {mysql.running(mark)[0]}")
        with pytest.raises(DatabaseUnreachable):
            running.result()
    assert rows(warehouse, "SELECT 1") == [(1,)]


def test_a_quota_is_an_outage(mysql):
    uri = mysql.account("SELECT", "WITH MAX_QUERIES_PER_HOUR 40")
    with open_warehouse(uri) as warehouse, pytest.raises(DatabaseUnreachable, match="max_q"):
        for _ in range(40):
            rows(warehouse, "SELECT 1")


@pytest.mark.parametrize(("engine", "seen", "holds"), [("InnoDB", 0, True), ("MyISAM", 1, False)])
def test_a_snapshot_holds_where_the_tables_have_one(mysql, own, engine, seen, holds):
    name, uri = own
    mysql.run(f"CREATE TABLE {name}.t (n INT) ENGINE = {engine}")
    with open_warehouse(uri) as warehouse:
        warehouse.begin_snapshot()
        assert rows(warehouse, "SELECT COUNT(*) FROM t") == [(0,)]
        mysql.run(f"INSERT INTO {name}.t VALUES (1)")
        with pytest.raises(InvalidSql):
            rows(warehouse, "SELECT absent FROM t")
        assert rows(warehouse, "SELECT COUNT(*) FROM t") == [(seen,)]
        assert warehouse.end_snapshot() is holds
        assert rows(warehouse, "SELECT COUNT(*) FROM t") == [(1,)]
        # It would wait for a transaction that was left open.
        mysql.run(f"DROP TABLE {name}.t")


def test_a_snapshot_is_lost_with_its_connection_or_a_rebuilt_table(mysql, own):
    name, uri = own
    mysql.run(f"CREATE TABLE {name}.t AS SELECT n FROM digits")
    with open_warehouse(uri) as warehouse:
        warehouse.begin_snapshot()
        assert warehouse.query("SELECT n FROM t", Limits(max_rows=1)).is_cut
        rows(warehouse, "SELECT 1")
        assert not warehouse.end_snapshot()
        warehouse.begin_snapshot()
        rows(warehouse, "SELECT 1")
        mysql.run(f"TRUNCATE {name}.t")
        with pytest.raises(DatabaseUnreachable, match="definition has changed"):
            rows(warehouse, "SELECT n FROM t")


def test_a_timestamp_is_what_the_sessions_clock_shows(mysql):
    sql = "SELECT FROM_UNIXTIME(1704110400), FROM_UNIXTIME(1719835200)"
    for parameter, wanted, zone, hours in [
        ("", ZONE, ZONE, (7, 8)),
        (f"time_zone='{ZONE}'", "", ZONE, (7, 8)),
        ("time_zone='%2B05:00'", "", "+05:00", (17, 17)),
        ("time_zone=UTC", "", "UTC", (12, 12)),
        ("time_zone='Europe/Paris'", "UTC", "UTC", (12, 12)),
    ]:
        with open_warehouse(f"{mysql.uri}?{parameter}", wanted) as warehouse:
            winter, summer = rows(warehouse, sql)[0]
            assert (warehouse.time_zone, (winter.hour, summer.hour)) == (zone, hours)
    with pytest.raises(InvalidInput, match="mysql_tzinfo_to_sql"):
        open_warehouse(mysql.uri, "Europe/Paris")


def test_the_hosts_zone_can_be_named_without_zone_tables(mysql):
    with open_warehouse(mysql.uri) as warehouse:
        assert "time_zone: " in warehouse.warnings()[0]
    with open_warehouse(mysql.uri, "Australia/Sydney") as warehouse:
        assert (warehouse.time_zone, warehouse.warnings()) == ("Australia/Sydney", [])
    # It agrees with Sydney for half of the year.
    with pytest.raises(InvalidInput, match="mysql_tzinfo_to_sql"):
        open_warehouse(mysql.uri, "Australia/Brisbane")


def test_a_reader_sees_keys_comments_and_views(mysql, own):
    name, uri = own
    mysql.run(f"CREATE TABLE {name}.`group` (id INT PRIMARY KEY COMMENT 'Né') COMMENT 'Teams'")
    mysql.run(
        f"CREATE TABLE {name}.member (team INT, hidden INT INVISIBLE, role ENUM('a', 'b') NOT NULL,"
        f" FOREIGN KEY (team) REFERENCES {name}.`group` (id))"
    )
    mysql.run(f"CREATE VIEW {name}.roles AS SELECT role FROM {name}.member")
    with open_warehouse(uri, "UTC") as warehouse:
        group, member, view = warehouse.schema().tables
        assert warehouse.warnings() == []
    assert (group.name, group.comment, group.path) == ("`group`", "Teams", ("", name, "group"))
    assert (group.columns[0].primary_key, group.columns[0].comment) == (True, "Né")
    team, role = member.columns
    assert (team.references, team.nullable) == (("`group`", "id"), True)
    assert (role.type, role.nullable) == ("enum('a','b')", False)
    assert (view.name, view.comment) == ("roles", "")
    with open_warehouse(uri.removesuffix(name)) as warehouse:
        assert warehouse.schema().tables[1].name == f"{name}.member"


def test_what_only_mysql_spells_otherwise_is_the_same_answer(client, mysql):
    by = "SELECT {}, SUM(amount) FROM orders GROUP BY 1".format
    pairs = {
        "from-monday": (by("WEEKDAY(placed)"), by("DAYNAME(placed)")),
        "from-sunday": (by("DAYOFWEEK(placed) - 1"), by("DAYNAME(placed)")),
        "share": ("SELECT AVG(id = 1) FROM orders", "SELECT 1e0 / COUNT(*) FROM orders"),
        "zero-date": ("SELECT CAST(0 AS DATE)", "SELECT CAST(0 AS DATETIME(3))"),
        "small-share": ("SELECT 1 / 30000", "SELECT 1 / 40000"),
    }
    cases = [{"id": id, "question": id, "sql": sql} for id, (sql, _) in pairs.items()]
    bench = Bench(client, f"{mysql.uri}?sql_mode=''", cases)
    results = bench.results(bench.run({id: answer for id, (_, answer) in pairs.items()}))
    assert {id for id, result in results.items() if result["verdict"] != "GOOD"} == {"small-share"}
