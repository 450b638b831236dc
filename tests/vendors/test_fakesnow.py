"""Snowflake's driver against the emulator fakesnow. `make vendors` installs both."""

import os
import subprocess
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from sqlassay.v1.runs_pb2 import ExplainRunRequest
from sqlassay_server.jobs import conformance
from sqlassay_server.model.errors import InvalidInput, InvalidSql
from sqlassay_server.model.table import Kind, Limits
from sqlassay_server.warehouses import adbc, open_warehouse
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session
from tests.engines.engine import SHOP
from tests.engines.test_every_engine import PAIRS
from tests.warehouses.results import rows
from tests.workbench import Bench

BEYOND_THE_EMULATOR = {
    "lists": "it cannot send what ARRAY_CONSTRUCT makes",
    "wrong queries are not outages": "it answers a query that fails as it runs with HTTP 500",
    "deadline": "it ignores a cancel, and would compute through the other tests",
}


@pytest.fixture(scope="module")
def uri():
    if not (python := os.environ.get("SQLASSAY_TEST_FAKESNOW")):
        pytest.skip("fakesnow: run `make vendors`")
    command = [python, "-P", Path(__file__).with_name("fakesnow_server.py")]
    quiet = os.environ | {"SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=quiet) as server:
        try:
            place = {"host": "127.0.0.1", "port": int(server.stdout.readline()), "protocol": "http"}
            parameters = "&".join(f"adbc.snowflake.sql.uri.{k}={v}" for k, v in place.items())
            uri = f"snowflake://ana:hunter2222@acme/shop/public?{parameters}"
            with open_warehouse(uri) as owner:
                for statement in SHOP:
                    adbc.run(owner._connection, statement)
            yield uri
        finally:
            server.kill()


def test_it_conforms_as_far_as_the_emulator_goes(uri):
    session, target = Session(lambda _: None), Target(uri, "snowflake", Limits())
    names = [name for name in conformance.CHECKS if name not in BEYOND_THE_EMULATOR]
    outcomes = {name: conformance.check(session, target, name)[0] for name in names}
    session.disconnect()
    assert outcomes == dict.fromkeys(names, True) | {"intervals": None}


def test_values_arrive_in_snowflakes_own_encodings(uri):
    values = {
        "MIN(amount)": (Kind.NUMBER, Decimal("7.50")),
        "MAX(placed)": (Kind.INSTANT, date(2025, 1, 1)),
        "'2024-07-01 12:00:00.123456'::TIMESTAMP_NTZ": (
            Kind.INSTANT,
            datetime(2024, 7, 1, 12, 0, 0, 123456),
        ),
        "'2024-07-01 12:00:00+02:00'::TIMESTAMP_TZ": (
            Kind.INSTANT,
            datetime(2024, 7, 1, 10, tzinfo=UTC),
        ),
        """PARSE_JSON('{"b": [1, 2], "a": null}')""": (Kind.NESTED, '{"a":null,"b":[1,2]}'),
    }
    with open_warehouse(uri) as warehouse:
        table = warehouse.query(f"SELECT {', '.join(values)} FROM orders", Limits())
    found = zip(table.columns, table.data.columns, strict=True)
    assert [(column.kind, cells[0].as_py()) for column, cells in found] == list(values.values())


def test_a_wrong_name_is_the_querys_fault(uri):
    with open_warehouse(uri) as warehouse:
        for sql in ("SELECT absent FROM orders", "SELECT * FROM absent"):
            with pytest.raises(InvalidSql, match="ABSENT"):
                rows(warehouse, sql)
        assert rows(warehouse, "SELECT COUNT(*) FROM paid") == [(5,)]


def test_the_schema_has_keys_and_names_as_a_query_writes_them(uri):
    with open_warehouse(uri) as warehouse:
        for statement in (
            "CREATE TABLE regions (id INT PRIMARY KEY, name TEXT)",
            "CREATE SCHEMA staging",
            'CREATE TABLE staging."Raw orders" (id INT)',
        ):
            adbc.run(warehouse._connection, statement)
    with open_warehouse(uri) as warehouse:
        tables = {table.name: table for table in warehouse.schema().tables}
        for name in tables:
            assert rows(warehouse, f"SELECT * FROM {name} LIMIT 0") == []
    assert {"ORDERS", "PAID", 'STAGING."Raw orders"'} <= set(tables)
    columns = [(c.name, c.type, c.primary_key) for c in tables["REGIONS"].columns]
    assert columns == [("ID", "NUMBER", True), ("NAME", "TEXT", False)]


def test_a_foreign_key_names_its_target_as_a_query_writes_it(uri, monkeypatch):
    """The emulator shows no such key, and no column's comment."""
    parts = [f"{part}_name" for part in ("database", "schema", "table", "column")]
    sides = {"fk": ("SHOP", "PUBLIC", "TOWNS", "LAND"), "pk": ("SHOP", "GEO", "LANDS", "ID")}
    key = {f"{side}_{part}": sides[side][at] for side in sides for at, part in enumerate(parts)}
    rows_of = adbc.rows_of

    def as_snowflake_shows(connection, sql):
        if sql == 'SHOW IMPORTED KEYS IN SCHEMA "SHOP"."PUBLIC"':
            return [key]
        return rows_of(connection, sql.replace(", comment", ", 'Where'"))

    monkeypatch.setattr(adbc, "rows_of", as_snowflake_shows)
    with open_warehouse(uri) as warehouse:
        towns = "CREATE TABLE towns (id INT PRIMARY KEY, land INT REFERENCES towns (id))"
        adbc.run(warehouse._connection, towns)
        land = next(t for t in warehouse.schema().tables if t.name == "TOWNS").columns[1]
    assert (land.references, land.comment) == (("GEO.LANDS", "ID"), "Where")


def test_a_zone_that_the_server_ignores_is_refused(uri):
    with pytest.raises(InvalidInput, match="its session stays in"):
        open_warehouse(uri, "Asia/Tokyo")


def test_a_run_is_graded_explained_and_repaired(client, uri, monkeypatch):
    cases = [{"id": id, "question": id, "sql": sql} for id, (sql, _) in PAIRS.items()]
    monkeypatch.setenv("EMULATOR_URL", uri)
    bench = Bench(client, "${EMULATOR_URL}", cases, as_of="2024-12-31T22:30:00")
    run = bench.run({id: answer for id, (_, answer) in PAIRS.items()})
    list(client.runs.ExplainRun(ExplainRunRequest(name=run.name)))
    results = bench.results(run)
    good = {id for id, result in results.items() if result["verdict"] == "GOOD"}
    assert (good, len(results)) == ({"reworded", "today", "nobody-left-out"}, len(PAIRS))
    assert "is_test" in results["test-accounts"]["repair"]["edit"].lower()
    assert "'settled'" in results["wrong-value"]["hint"]
