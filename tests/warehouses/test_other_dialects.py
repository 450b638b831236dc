"""A dialect without a record of its own, on real drivers of engines that are near to it."""

import pytest

from sqlassay_server.jobs import conformance
from sqlassay_server.model.errors import InvalidInput, InvalidSql
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import dialect_of, open_warehouse
from sqlassay_server.warehouses.postgres_errors import explain_connect_error
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session
from tests.warehouses.results import rows
from tests.workbench import Bench, refusal


@pytest.fixture
def tsql(shop_on):
    return f"adbc://sqlite?dialect=tsql&uri={shop_on('sqlite').removeprefix('sqlite:///')}"


def test_any_dialect_that_sqlglot_knows_may_be_named():
    for name in ("tsql", "clickhouse", "redshift"):
        assert dialect_of(f"adbc://any?dialect={name}") == name
    with pytest.raises(InvalidInput, match=r"one of athena, .*tsql"):
        dialect_of("adbc://any?dialect=mssql")


def test_queries_run_and_writes_do_not(tsql):
    with open_warehouse(tsql) as warehouse:
        assert [table.name for table in warehouse.schema().tables] == ["orders"]
        with pytest.raises(InvalidSql, match="holds DELETE"):
            rows(warehouse, "WITH a AS (SELECT 1 AS n) DELETE FROM orders")
        assert rows(warehouse, "SELECT count(*) /* ; */ FROM [orders]") == [(3,)]


@pytest.mark.parametrize("dialect", ["hive", "redshift"])
def test_a_server_that_reads_backslashes_otherwise_gets_none(tsql, dialect):
    with open_warehouse(tsql.replace("=tsql", f"={dialect}")) as warehouse:
        assert warehouse.query("SELECT 'a'", Limits()).data.column(0).to_pylist() == ["a"]
        with pytest.raises(InvalidSql, match="backslash means something else"):
            warehouse.query(r"SELECT 'a\' || ' AS b", Limits())


def test_the_zone_is_taken_for_utc_and_no_other_is_promised():
    uri = "adbc://duckdb?dialect=presto"
    with open_warehouse(uri) as warehouse:
        assert "taken for UTC" in warehouse.warnings()[-1]
    with pytest.raises(InvalidInput, match="no way to set it is known in the dialect presto"):
        open_warehouse(uri, "Asia/Tokyo")


def test_as_of_is_refused_before_a_run_starts(client, tsql, paced_agent):
    cases = [{"id": "a", "question": "1", "sql": "SELECT 1"}]
    bench = Bench(client, tsql, cases, agents=paced_agent.settings)
    error = refusal(bench.start, as_of="2024-01-01")
    assert "`as_of` cannot be used with the dialect tsql" in str(error)


def test_conformance_passes_or_skips_each_check(shop_on):
    # As on Redshift, a backslash then escapes.
    server = shop_on("postgresql") + "%3Foptions=-cstandard_conforming_strings%253Doff"
    target = Target(f"adbc://postgresql?dialect=redshift&uri={server}", "redshift", Limits())
    session, names = Session(lambda _: None), [n for n in conformance.CHECKS if n != "deadline"]
    outcomes = {name: conformance.check(session, target, name)[0] for name in names}
    session.disconnect()
    assert outcomes == dict.fromkeys(names, True) | {"bytes": None, "lists": None}


def test_postgresql_to_redshift_names_the_way(make_database):
    # As on Redshift, the catalogue lacks what a session starts by reading.
    script = """CREATE VIEW pg_roles AS SELECT 1 AS n;
    CREATE FUNCTION version() RETURNS text AS $$SELECT '8.0.2, Redshift 1.0'$$ LANGUAGE sql"""
    uri = make_database("postgresql", script) + "?options=-csearch_path%3Dpublic,pg_catalog"
    with pytest.raises(InvalidInput, match=r"redshift://.*redshift-connector"):
        open_warehouse(uri)
    for host in ("shop.a1.eu-west-1.redshift", "shop.1.eu-west-1.redshift-serverless"):
        error = explain_connect_error(OSError("failed"), f"postgresql://{host}.amazonaws.com/dev")
        assert "redshift://" in str(error)
