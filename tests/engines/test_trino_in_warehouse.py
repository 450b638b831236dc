"""The checks of tests/in_warehouse, on Trino."""

import os
import re
import time

import pytest

from sqlassay_server.warehouses import open_warehouse
from tests.engines.conftest import loaded
from tests.in_warehouse.both_ways import (
    WORKED,
    Pair,
    borrowed_pairs,
    check,
    check_all,
    longer_than_shortest,
)
from tests.in_warehouse.random_pairs import random_pair
from tests.workbench import Bench

SEEDS = int(os.environ.get("SQLASSAY_TEST_SEEDS", "20"))
SAME, DIFFERENT, OPEN = "same_result", "different_result", "too_large"
SUMMER, WINTER = (f"TIMESTAMP '2024-10-27 {h}:30 UTC'" for h in ("00", "01"))
BERLIN = "AT TIME ZONE 'Europe/Berlin'"
# A value of each result, and the outcome in a session in Berlin.
VALUES = [
    ("CAST('a' AS CHAR(3))", "'a'", SAME),
    ("CAST('a' AS CHAR(3))", "'a  '", DIFFERENT),
    ("'a' || chr(0) || 'b'", "'a' || chr(0) || 'c'", DIFFERENT),
    ("REAL '1.2345678'", "'1.2345678'", SAME),
    ("REAL '1.2345678'", "'1.234568'", DIFFERENT),
    ("1e23", "1e23 + 0", OPEN),
    ("-0e0", "0", SAME),
    ("infinity()", "-infinity()", DIFFERENT),
    ("X'00'", "X'0000'", DIFFERENT),
    ("UUID 'AAAAAAAA-0000-0000-0000-00000000000B'", "'aaaaaaaa-0000-0000-0000-00000000000b'", SAME),
    ("IPADDRESS '::ffff:1.2.3.4'", "'1.2.3.4'", SAME),
    ("TIME '10:20:00.000'", "TIME '10:20'", SAME),
    ("TIME '10:20:00.500'", "'10:20:00.5'", SAME),
    ("TIME '12:00+02:00'", "TIME '10:00+00:00'", OPEN),
    ("TIMESTAMP '2024-01-01 00:00:00.000001'", "DATE '2024-01-01'", DIFFERENT),
    ("TIMESTAMP '2024-01-01 00:00:00.000000000001'", "DATE '2024-01-01'", OPEN),
    ("TIMESTAMP '9999-12-31 00:00:00.000000000'", "DATE '9999-12-31'", SAME),
    ("DATE '-0001-01-01'", "TIMESTAMP '-0001-01-01 00:00'", OPEN),
    ("TIMESTAMP '2024-07-01 12:00 +05:30'", "TIMESTAMP '2024-07-01 06:30 UTC'", SAME),
    ("TIMESTAMP '2024-07-01 12:00 +05:30'", "TIMESTAMP '2024-07-01 12:00 UTC'", DIFFERENT),
    ("TIMESTAMP '2024-06-30 22:00 UTC'", "DATE '2024-07-01'", SAME),
    ("TIMESTAMP '2024-07-01 00:00 UTC'", "DATE '2024-07-01'", DIFFERENT),
    ("TIMESTAMP '2024-06-30 22:00:00.000001 UTC'", "DATE '2024-07-01'", DIFFERENT),
    (f"{WINTER} {BERLIN}", WINTER, SAME),
    (f"{WINTER} {BERLIN}", f"{SUMMER} {BERLIN}", DIFFERENT),
    ("JSON '5'", "5", OPEN),
    ("1", "1, ARRAY[ROW(1)]", SAME),
]
ROWS, ORDERS = 2_250_000, 'tpch."sf1.5".orders'
EXPECTED = f"SELECT orderkey, totalprice, orderdate FROM {ORDERS}"
ANSWERS = {
    "matching": f"SELECT orderdate, orderkey, CAST(totalprice AS DECIMAL(12, 2)) FROM {ORDERS}",
    # One row differs, far from where either result is cut.
    "differing": f"""SELECT orderkey, totalprice,
        if(orderkey = 4000000, DATE '2000-01-01', orderdate) AS orderdate FROM {ORDERS}""",
}


def for_trino(sql):
    sql = re.sub(r"TIMESTAMPTZ '(.*?)'", r"CAST('\1' AS TIMESTAMP(6) WITH TIME ZONE)", sql)
    for standard, own in {"AS TEXT": "AS VARCHAR", "AS NUMERIC": "AS DECIMAL"}.items():
        sql = sql.replace(standard, own)
    return sql


@pytest.fixture(scope="module")
def uri():
    trino = loaded("trino")
    trino.new_schema("worked")
    setup = (WORKED / "setup.sql").read_text(encoding="utf-8").replace("orders", "worked.orders")
    for statement in re.sub(r"'\d{4}-", r"DATE \g<0>", setup).split(";")[:-1]:
        trino.run(statement.replace("TEXT", "VARCHAR"))
    # Most pairs are constants, whose keys the planner would work out itself, and slowly.
    return trino.uri_of("memory/worked", more="&session_properties=merge_project_with_values:false")


@pytest.fixture
def warehouse(uri):
    with open_warehouse(uri, "UTC") as opened:
        yield opened


def test_floats_below_the_unsure_sizes_are_spelled_as_their_shortest_decimals(warehouse):
    for name, largest in (("DOUBLE", 15), ("REAL", 7)):
        sql = f"""SELECT x, format('%s', x) FROM (
            SELECT CAST(CAST(format(ARRAY['%.17e', '%.5e', '%.12e'][1 + orderkey % 3],
                pow(10, {largest} - extendedprice % 30)) AS DOUBLE) AS {name}) AS x
            FROM tpch.tiny.lineitem)"""
        assert longer_than_shortest(warehouse, sql) == []


def test_each_value_is_graded_as_in_memory_or_left_open(uri):
    with open_warehouse(uri, "Europe/Berlin") as warehouse:

        def outcome(*values):
            expected, generated = (f"SELECT {value} FROM (VALUES 1, 2)" for value in values)
            return check(warehouse, Pair("", [expected], generated)).partition(":")[0]

        assert [(one, other, outcome(one, other)) for one, other, _ in VALUES] == VALUES


def test_the_worked_cases(warehouse):
    settled, total = check_all(warehouse, borrowed_pairs("trino", for_trino))
    assert settled >= 0.85 * total > 45


def test_random_pairs(warehouse):
    settled, total = check_all(warehouse, (random_pair(seed, "trino") for seed in range(SEEDS)))
    assert settled >= 0.6 * total > 0.5 * SEEDS


def test_millions_of_rows(client):
    cases = [{"id": name, "question": name, "sql": EXPECTED} for name in ANSWERS]
    bench = Bench(client, loaded("trino").uri, cases, query_timeout=900, max_rows=10_000)
    started = time.monotonic()
    run = bench.run(ANSWERS)
    print(f"\n{ROWS:,} rows: {time.monotonic() - started:.0f} s")
    assert bench.reasons(run) == {"matching": SAME, "differing": DIFFERENT}
    for name, differences in (("matching", 0), ("differing", 1)):
        found = bench.comparison(run, name)
        assert found.expected.row_count == found.generated.row_count == ROWS
        assert found.same_rows == ROWS - differences
        assert found.changed_rows + found.missing_rows == differences
