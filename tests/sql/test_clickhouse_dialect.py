"""ClickHouse's record and clauses, as far as they need no engine."""

from datetime import date

import pyarrow as pa
import pytest

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import (
    check_fully_understood,
    clock_readings,
    differ_in_telling_case,
    single_query,
    split_queries,
)
from sqlassay_server.sql.text.clickhouse_clauses import for_its_rows
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.values.from_clickhouse import cleaner_of

NAME = "clickhouse"


@pytest.mark.parametrize(
    "sql",
    [
        r"SELECT arrayMap(x -> x + 1, [1]), 'it\'s', `a` FROM numbers(3) # '",
        "SELECT url, file, format('{}', file), domain(url) FROM t FINAL PREWHERE a LIMIT 1 BY b",
        "WITH 5 AS n, (SELECT max(a) FROM t) AS m SELECT n + m SETTINGS max_threads = 1",
        "SELECT settings FROM settings WHERE profile = 'a;b'",
        "SELECT a FROM t SETTINGS join_use_nulls = 1, join_algorithm = 'hash,auto' FORMAT JSON",
    ],
)
def test_both_gates_pass_what_only_reads(sql):
    assert check_fully_understood(sql, NAME) is None


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        ("SELECT * FROM s3Cluster('c', 'b')", "another server"),
        ("SELECT * FROM t JOIN remote('h', t) USING (a)", "another server"),
        ("SELECT * FROM executable('x', CSV, 'a Int8')", "runs a program"),
        ("WITH file('a') AS a SELECT a", "files"),
        ("SELECT “file”('a')", "files"),
        (r"SELECT `\x66ile`('a')", "backslash"),
        ("SELECT * APPLY file FROM t", "files"),
        ("SELECT arrayMap(file, ['a'])", "files"),
        ("SELECT 1 INTO OUTFILE 'a'", "writes a file"),
        ("SELECT * FROM (SELECT 1 SETTINGS final, `readonly` = 0)", "may not set `readonly`"),
        ("SELECT 1 SETTINGS additional_result_filter = 'length(f(1))'", "cannot be checked"),
    ],
)
def test_the_gate_refuses_what_reaches_beyond_the_tables(sql, why):
    with pytest.raises(InvalidSql, match=why):
        single_query(sql, NAME)


@pytest.mark.parametrize("around", ["{}", "WITH 1 + ({}) AS n SELECT n"])
def test_the_strict_gate_refuses_a_table_function_that_it_does_not_know(around):
    with pytest.raises(InvalidSql, match="newStore"):
        check_fully_understood(around.format("SELECT * FROM newStore('a')"), NAME)


def test_quotes_and_comments_end_where_the_engine_ends_them():
    first = "SELECT $a$';$a$, ‘;’, “;”, `\\`;` /* /* */ ; */ // \r;\n, 1"
    assert split_queries(f"{first}; SELECT 2", NAME) == [first, "SELECT 2"]


@pytest.mark.parametrize(
    ("sql", "sent"),
    [
        ("SELECT 1 FORMAT Pretty", "SELECT 1 "),
        ("SELECT a GROUP BY a WITH TOTALS HAVING a", "SELECT a GROUP BY a  HAVING a"),
        ("SELECT 1 FORMAT CSV SETTINGS a = 1, b = 2", "SELECT 1  SETTINGS a = 1, b = 'x'"),
        ("SELECT (WITH totals AS (SELECT 1) SELECT 1), format json",) * 2,
    ],
)
def test_only_what_changes_no_row_is_taken_out(sql, sent):
    assert for_its_rows(sql, {"b": "'x'"}) == sent


def test_fingerprints_are_those_of_the_generic_record():
    stored = {
        "SELECT a AS b FROM t x": "ee2adb4d3e98effd410865ea",
        "select `a b`, \"C\", 'it\\'s', x'00' # c\nFROM t FINAL SETTINGS final = 1": (
            "e5a8dd786173a3298350f6f0"
        ),
        "WITH 1 AS n SELECT arrayMap(x -> x + n, [1e3, 0x1F]) /* a /* b */ */ FORMAT JSON": (
            "55c77e5e67e836c7a98fc4b7"
        ),
    }
    assert {sql: sql_fingerprint(sql, NAME) for sql in stored} == stored
    assert differ_in_telling_case("SELECT a FROM t", "SELECT A FROM t", NAME)


def test_the_clock_is_found_with_any_arguments():
    readings = ["today()", "now('UTC')", "now64(3, 'UTC')"]
    assert clock_readings(f"SELECT today, {', '.join(readings)}", NAME) == readings


def test_a_limit_that_queries_share_is_an_outage():
    memory = "Code: 241. DB::Exception: {} memory limit exceeded: would use 9 GiB"
    assert fault_of(NAME, memory.format("(total)")) is Fault.OUTAGE
    assert fault_of(NAME, memory.format("Query")) is None
    assert fault_of(NAME, "Code: 202. DB::Exception: Too many queries") is Fault.OUTAGE


def test_a_date_that_an_older_server_sends_as_a_number_is_a_date():
    days = pa.array([19905, None], pa.uint16())
    assert cleaner_of("Nullable(Date)")(days).values.to_pylist() == [date(2024, 7, 1), None]
