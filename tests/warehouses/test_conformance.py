"""`sqlassay conformance`, on every engine at hand."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sqlassay.v1.conformance_pb2 import CheckDatabaseRequest, ConformanceCheck
from sqlassay_server.jobs import conformance
from sqlassay_server.jobs.conformance_values import SAMPLES
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import dialect_of
from sqlassay_server.warehouses.sqlite import SqliteWarehouse
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session
from tests.warehouses.conftest import SHOP
from tests.warehouses.servers.flight import FlightSqlServer

# More databases to check, separated by spaces.
OWN = os.environ.get("SQLASSAY_TEST_DATABASES", "").split()
AT_HAND = ["duckdb", "postgresql", "files", "flightsql", "adbc"]


@pytest.fixture(params=[*AT_HAND, *range(len(OWN))])
def uri(request, shop_on, tmp_path):
    match request.param:
        case "files":
            (tmp_path / "orders.csv").write_text("id\n1\n")
            yield f"files:///{tmp_path}"
        case "flightsql":
            with FlightSqlServer(SHOP) as server:
                yield server.uri
        case "adbc":
            yield f"adbc://postgresql?dialect=postgres&uri={shop_on('postgresql')}"
        case int(place):
            yield OWN[place]
        case engine:
            yield shop_on(engine)


@pytest.fixture
def command(client):
    def run(*arguments):
        variables = {**os.environ, "SQLASSAY_HOME": str(client.backend.home.path)}
        line = [Path(sys.executable).with_name("sqlassay"), "conformance", *arguments]
        return subprocess.run(line, env=variables, capture_output=True, text=True)

    return run


def test_every_engine_conforms(client, uri):
    _, *updates = client.conformance.CheckDatabase(CheckDatabaseRequest(database_uri=uri))
    checks = [update.check for update in updates]
    assert [check.name for check in checks] == list(conformance.CHECKS)
    assert [check for check in checks if check.outcome == ConformanceCheck.OUTCOME_FAILED] == []
    assert sum(check.outcome == ConformanceCheck.OUTCOME_PASSED for check in checks) >= 15


@pytest.mark.parametrize("way", ["duckdb", "postgresql", "adbc"])
def test_values_conform_outside_utc(shop_on, way):
    uri = shop_on("duckdb" if way == "duckdb" else "postgresql")
    uri = f"adbc://postgresql?dialect=postgres&uri={uri}" if way == "adbc" else uri
    target = Target(uri, dialect_of(uri), Limits(), time_zone="America/New_York")
    session = Session(lambda _: None)
    outcomes = {name: conformance.check(session, target, name) for name in SAMPLES}
    session.disconnect()
    assert outcomes == dict.fromkeys(SAMPLES, (True, ""))


def test_a_session_in_another_zone_than_it_says_fails_its_check(shop_on):
    target = Target(shop_on("duckdb"), "duckdb", Limits())
    session = Session(lambda _: None)
    session.warehouse(target).time_zone = "Pacific/Chatham"
    assert conformance.check(session, target, "session's time zone")[0] is False
    session.disconnect()


def test_the_command_passes_sqlite_and_leaves_it_as_it_was(command, shop_on):
    file = Path(shop_on("sqlite").removeprefix("sqlite:///"))
    before = file.read_bytes()
    done = command("--db", shop_on("sqlite"), "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["passed"], document["dialect"]) == (0, True, "sqlite")
    assert {"name": "schema", "outcome": "passed", "detail": "1 table."} in document["checks"]
    assert file.read_bytes() == before


def test_the_command_exits_1_for_a_failure_and_2_for_a_bad_uri(command, make_database):
    done = command("--db", make_database("sqlite", "PRAGMA user_version = 1"))
    lines = done.stdout.splitlines()
    assert (done.returncode, len(lines)) == (1, len(conformance.CHECKS))
    assert lines[-1].split()[:4] == ["failed", "schema", "No", "table"]
    refused = command("--db", "shop.db", "--json")
    assert (refused.returncode, refused.stdout) == (2, "")


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("integers", lambda sql, limits: (sql.replace("993", "993.0"), limits)),
        ("text", lambda sql, limits: (sql.replace("🙂", "?"), limits)),
        ("duplicate column names", lambda sql, limits: (sql.replace("1 AS a,", ""), limits)),
        ("row order", lambda sql, limits: (sql.replace("DESC", ""), limits)),
        ("size limit", lambda sql, limits: (sql, Limits())),
        ("wrong queries are not outages", lambda sql, limits: ("SELECT 7", limits)),
    ],
)
def test_a_faulty_engine_fails_its_check(shop_on, monkeypatch, name, fault):
    query = SqliteWarehouse.query
    monkeypatch.setattr(SqliteWarehouse, "query", lambda self, *a: query(self, *fault(*a[:2])))
    target = Target(shop_on("sqlite"), "sqlite", Limits())
    assert conformance.check(Session(lambda _: None), target, name)[0] is False


def test_a_write_that_gets_past_the_gate_fails_the_check(shop_on, monkeypatch):
    monkeypatch.setattr("sqlassay_server.workers.session.check_read_only", lambda *_: None)
    target = Target(shop_on("sqlite"), "sqlite", Limits())
    passed, detail = conformance.check(Session(lambda _: None), target, "writes refused")
    assert (passed, "reached the database" in detail) == (False, True)
