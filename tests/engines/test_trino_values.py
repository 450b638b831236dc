"""Each of Trino's types arrives exactly, and as the right kind."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.model.errors import DatabaseUnreachable
from sqlassay_server.model.table import Kind, Limits
from sqlassay_server.warehouses import open_warehouse
from tests.engines.conftest import loaded
from tests.warehouses.results import rows

BERLIN = "AT TIME ZONE 'Europe/Berlin'"
VALUES = {
    Kind.NULL: {"NULL": None},
    Kind.NUMBER: {
        "TRUE": True,
        "TINYINT '-128'": -128,
        "9223372036854775807": 2**63 - 1,
        f"DECIMAL '{'9' * 38}'": 10**38 - 1,
        f"DECIMAL '-0.{'1' * 38}'": f"-0.{'1' * 38}",
        "12345678901234567.89": Decimal("12345678901234567.89"),
        "0.1e0 + 0.2e0": 0.1 + 0.2,
        "REAL '0.5'": 0.5,
        "-infinity()": float("-inf"),
        "CAST(NULL AS DECIMAL(3, 1))": None,
    },
    Kind.TEXT: {
        "CAST('a' AS CHAR(3))": "a",
        "'a ' || chr(0) || '🙂 '": "a \0🙂 ",
        "UUID 'AAAAAAAA-0000-0000-0000-00000000000B'": "aaaaaaaa-0000-0000-0000-00000000000b",
        "IPADDRESS '10.0.0.1'": "10.0.0.1",
    },
    Kind.BYTES: {"X'00FF'": b"\0\xff", "X''": b""},
    Kind.INSTANT: {
        "DATE '1582-10-10'": date(1582, 10, 10),
        "DATE '-0001-01-01'": "-0001-01-01",
        "DATE '12345-01-01'": "+12345-01-01",
        "TIMESTAMP '1969-12-31 23:59:59.999999'": datetime(1969, 12, 31, 23, 59, 59, 999999),
        "TIMESTAMP '9999-12-31 00:00:00.000000000'": datetime(9999, 12, 31),
        "TIMESTAMP '9999-12-31 00:00:00.000000001'": "9999-12-31T00:00:00.000000001",
        "TIMESTAMP '2024-01-01 00:00:00.00000000001'": "2024-01-01T00:00:00.00000000001",
        "TIMESTAMP '2024-03-31 02:30'": datetime(2024, 3, 31, 2, 30),
        "TIMESTAMP '2024-07-01 12:00 -03:30'": datetime(2024, 7, 1, 15, 30, tzinfo=UTC),
        "TIMESTAMP '2024-07-01 12:00 Europe/Berlin'": datetime(2024, 7, 1, 10, tzinfo=UTC),
        "CAST(NULL AS TIMESTAMP WITH TIME ZONE)": None,
    },
    Kind.TIME: {
        "TIME '10:20:00.000'": "10:20:00",
        "TIME '10:20:00.123456789012'": "10:20:00.123456789012",
        "TIME '01:00:00.5+02:00'": "23:00:00.5",
    },
    Kind.INTERVAL: {
        "INTERVAL '-1 02:03:04.5' DAY TO SECOND": "-1 day -02:03:04.5",
        "INTERVAL '-1' MONTH": "-30 days",
        "INTERVAL '1-2' YEAR TO MONTH": "420 days",
    },
    Kind.NESTED: {
        """JSON '{"b": 1.50, "a": null}'""": '{"a":null,"b":1.5}',
        "ARRAY[]": "[]",
        "ARRAY[ARRAY[1.50, NULL], NULL]": "[[1.5,null],null]",
        "ARRAY[nan(), 0.1e0 + 0.2e0]": '["NaN",0.3]',
        "ARRAY[JSON '[1]']": "[[1]]",
        "ARRAY[TIMESTAMP '2024-07-01 12:00 +02:00']": '["2024-07-01T10:00:00"]',
        "MAP(ARRAY[2, 1], ARRAY[X'FF', NULL])": r'{"1":null,"2":"\\xff"}',
        "MAP(ARRAY[1e10], ARRAY[DATE '2024-01-01'])": '{"10000000000":"2024-01-01"}',
        "CAST(ROW(1, ARRAY['x']) AS ROW(b INT, a ARRAY(CHAR(2))))": '{"a":["x"],"b":1}',
        "ARRAY[ROW(1, 'x', INTERVAL '1' DAY), NULL]": '[{"":1,"":"x","":"1 day"},null]',
        "CAST(NULL AS ROW(a MAP(DATE, DOUBLE)))": None,
    },
}
KINDS_AND_VALUES = {sql: (k, value) for k, each in VALUES.items() for sql, value in each.items()}
ALL = f"SELECT {', '.join(KINDS_AND_VALUES)}"


@pytest.fixture(scope="module")
def warehouse():
    with open_warehouse(loaded("trino").uri, "Europe/Berlin") as opened:
        yield opened


def test_each_value(warehouse):
    table = warehouse.query(ALL, Limits())
    found = zip(KINDS_AND_VALUES, table.columns, table.data.columns, strict=True)
    assert {sql: (c.kind, values[0].as_py()) for sql, c, values in found} == KINDS_AND_VALUES


def test_a_result_without_rows_keeps_its_kinds(warehouse):
    table = warehouse.query(f"{ALL} WHERE FALSE", Limits())
    assert [column.kind for column in table.columns] == [k for k, _ in KINDS_AND_VALUES.values()]


@pytest.mark.parametrize(
    ("expected", "generated", "verdict"),
    [
        ("TIMESTAMP '2024-01-01 00:00:00.000000001'", "DATE '2024-01-01'", "BAD"),
        ("TIMESTAMP '2024-01-01 00:00:00.000000000001'", "DATE '2024-01-01'", "BAD"),
        ("TIMESTAMP '2024-01-01 00:00:00.000000000000'", "DATE '2024-01-01'", "GOOD"),
        *(
            (f"TIMESTAMP '2024-01-01 00:00:00.00000000000{n}'", f"TIMESTAMP '{other}'", verdict)
            for other in ["2024-01-01 00:00:00.000000000001"]
            for n, verdict in ((1, "GOOD"), (2, "BAD"))
        ),
        ("DATE '12345-01-01'", "TIMESTAMP '12345-01-01 00:00'", "GOOD"),
        ("date_trunc('day', now())", "current_date", "GOOD"),
        ("REAL '100.35'", "100.35", "GOOD"),
        ("ARRAY[1.50]", "JSON '[1.5]'", "GOOD"),
    ],
)
def test_one_value_in_two_types(warehouse, expected, generated, verdict):
    one, other = (warehouse.query(f"SELECT {each}", Limits()) for each in (expected, generated))
    assert grade(Evidence((one,), other)).verdict.name == verdict


def test_the_hour_that_repeats_is_told_apart_and_the_rows_keep_their_order(warehouse):
    moment = f"(TIMESTAMP '2024-10-26 00:00 UTC' + n * INTERVAL '1' MINUTE) {BERLIN}"
    sql = f"""SELECT {moment} AS "a ""b", ARRAY[{moment}] AS "a ""b"
        FROM (SELECT a.n * 100 + b.n AS n FROM digits a, digits b WHERE b.n < 100)
        ORDER BY n DESC -- the end"""
    table = warehouse.query(sql, Limits(seconds=100))
    first = datetime(2024, 10, 26, tzinfo=UTC)
    minutes = [(each - first).total_seconds() / 60 for each in table.data[0].to_pylist()]
    assert minutes == list(range(99_999, -1, -1))
    assert len(set(table.data[1].to_pylist())) == 100_000
    assert [column.name for column in table.columns] == ['a "b'] * 2


def test_an_instant_that_cannot_be_told_gives_no_verdict(warehouse):
    with pytest.raises(DatabaseUnreachable, match="does not tell one instant"):
        rows(warehouse, f"SELECT ROW(TIMESTAMP '2024-10-27 00:30 UTC' {BERLIN})")
