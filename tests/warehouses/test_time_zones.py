"""The session's zone on the engines that run in this process, and MySQL's statements."""

import os
import time
from datetime import UTC, date, datetime
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pytest

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.table import Limits
from sqlassay_server.sql.dialects.mysql import MYSQL
from sqlassay_server.warehouses import open_warehouse, zones
from sqlassay_server.warehouses.named_driver import NamedDriverWarehouse
from tests.warehouses.results import rows

NOON = "TIMESTAMPTZ '2024-07-01 12:00:00+00'"
HOURS = {
    "sqlite": "SELECT CAST(strftime('%H', '2024-07-01 12:00:00', 'localtime') AS INTEGER)",
    "duckdb": f"SELECT hour({NOON})",
}


@pytest.fixture
def host_in_sydney():
    with zones.process_in("Australia/Sydney"):
        yield


@pytest.fixture(params=["sqlite", "duckdb", "files", "adbc sqlite", "adbc duckdb"])
def uri(request, shop_on, tmp_path):
    match request.param.split():
        case ["files"]:
            (tmp_path / "orders.csv").write_text("id\n1\n")
            return f"files:///{tmp_path}"
        case ["adbc", name]:
            return f"adbc://{name}?dialect={name}"
    return shop_on(request.param)


@pytest.mark.usefixtures("host_in_sydney")
def test_products_in_several_zones_share_a_database_whatever_the_hosts_zone(uri):
    before = os.environ["TZ"], time.tzname
    with open_warehouse(uri) as unset, open_warehouse(uri, "America/New_York") as west:
        for warehouse, zone, hour in [(west, "America/New_York", 8), (unset, "UTC", 12)] * 2:
            table = warehouse.query(HOURS[warehouse.dialect], Limits())
            assert (table.time_zone, table.data["c0"].to_pylist()) == (zone, [hour])
    assert (os.environ["TZ"], time.tzname) == before


def test_sqlite_has_its_zone_on_a_host_without_zone_files(shop_on, monkeypatch):
    monkeypatch.setattr("zoneinfo.TZPATH", ())
    monkeypatch.setenv("TZDIR", "/absent")
    with open_warehouse(shop_on("sqlite"), "America/Halifax") as warehouse:
        assert rows(warehouse, HOURS["sqlite"]) == [(9,)]


def test_duckdb_sends_true_instants_outside_utc(shop_on):
    local = "TIMESTAMPTZ '2024-07-01 21:00:00'"
    sql = f"SELECT {local}, [{local}], {NOON}::TIMESTAMP, {NOON}::TIMETZ"
    with open_warehouse(shop_on("duckdb"), "Asia/Tokyo") as warehouse:
        [(zoned, nested, zoneless, of_day)] = rows(warehouse, sql)
    assert (zoned, zoned.tzname()) == (datetime(2024, 7, 1, 12, tzinfo=UTC), "UTC")
    assert (nested, of_day) == ('["2024-07-01T12:00:00"]', "12:00:00")
    assert zoneless == datetime(2024, 7, 1, 21)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_files_timestamp_is_cast_in_the_sessions_zone(tmp_path, ending):
    with duckdb.connect() as writer:
        writer.execute("SET TimeZone = 'UTC'")
        writer.execute(f"COPY (SELECT {NOON} AS placed) TO '{tmp_path}/orders.{ending}'")
    with open_warehouse(f"files:///{tmp_path}", "Pacific/Kiritimati") as warehouse:
        assert rows(warehouse, "SELECT placed::date FROM orders") == [(date(2024, 7, 2),)]
        assert rows(warehouse, "SELECT placed::timestamp FROM orders") == [
            (datetime(2024, 7, 2, 2),)
        ]


def test_a_zone_that_duckdb_lacks_is_refused(shop_on):
    with pytest.raises(InvalidInput, match="does not know the time zone Mars/Gale"):
        open_warehouse(shop_on("duckdb"), "Mars/Gale")


@pytest.mark.parametrize(
    ("answer", "zone"),
    [
        ({"NAME": "Europe/Paris", "SHIFT": "+02:00"}, "Europe/Paris"),
        ({"name": "SYSTEM", "shift": "05:30"}, "+05:30"),
        ({"name": "SYSTEM", "shift": "-03:30"}, "-03:30"),
        ({"name": "SYSTEM", "shift": "00:00"}, "UTC"),
        ({"name": "+03:00", "shift": "-03:00"}, "-03:00"),
        ({"name": "-8"}, "-08:00"),
        ({"key": "TIMEZONE", "value": "Japan", "default": "America/Los_Angeles"}, "Japan"),
        ({"name": "localtime"}, None),
        ({"name": None}, None),
    ],
)
def test_a_servers_answer_is_read_as_a_name_or_an_offset(answer, zone):
    assert zones.zone_in(answer) == zone


def test_zones_are_the_same_only_if_they_agree_all_year():
    assert zones.keep_the_same_time("-05:00", "Etc/GMT+5")
    for offset in ("-05:00", "-04:00"):
        assert not zones.keep_the_same_time(offset, "America/New_York")


@pytest.mark.parametrize(
    ("wanted", "parameters", "value"),
    [
        ("", "", "DEFAULT"),
        ("", "?time_zone=%27Europe%2FParis%27", "'Europe/Paris'"),
        ("", "?time_zone='+05:30'", "'+05:30'"),
        ("UTC", "?time_zone='+05:30'", "'+00:00'"),
    ],
)
def test_mysql_undoes_its_drivers_utc(wanted, parameters, value):
    sent, session = [], object.__new__(NamedDriverWarehouse)
    vars(session).update(_record=MYSQL, _driver="mysql", _wanted_zone=wanted, _send=sent.append)
    session._options = {"uri": f"mysql://host/shop{parameters}"}
    session._set_zone()
    assert sent == [f"SET time_zone = {value}"]


def test_a_mysql_timestamp_is_the_sessions_clock_though_its_driver_says_utc():
    sent = pa.table({"t": pa.array([datetime(2024, 7, 1, 21)], pa.timestamp("s", "UTC"))})
    session = SimpleNamespace(_driver="mysql", time_zone="Asia/Tokyo")
    batch = NamedDriverWarehouse._corrected(session, sent.to_reader()).read_next_batch()
    assert batch.to_pylist() == [{"t": datetime(2024, 7, 1, 21)}]
