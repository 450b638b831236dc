"""A query ends on its server with the work that it was for. tests/soak tries whole backends."""

from contextlib import closing, nullcontext
from functools import partial
from urllib.parse import quote

import adbc_driver_postgresql
import pytest
from adbc_driver_manager import AdbcConnection

from sqlassay.v1.cases_pb2 import CreateCaseRequest
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.postgres_orphans import Orphans
from tests.live.databases import pooled
from tests.live.runaways import BURNS, SCRIPT, SLEEPS, runaways_in
from tests.workbench import Bench
from tests.workers.ending import end_amid_query

BOTH = ("connection check", "watchdog")


@pytest.fixture(scope="module")
def runaways(make_database):
    with runaways_in(make_database("postgresql", SCRIPT)) as runaways:
        yield runaways


@pytest.mark.parametrize(
    ("how", "route", "sql", "without"),
    [
        pytest.param("cancel", "pooler", BURNS, BOTH, id="the worker cancels"),
        pytest.param("SIGTERM", "adbc", SLEEPS, BOTH, id="also at a signal"),
        pytest.param("SIGKILL", "pooler", BURNS, ["watchdog"], id="the server notices"),
        pytest.param("memory limit", "pooler", SLEEPS, ["connection check"], id="the watchdog"),
    ],
)
def test_a_query_ends_with_its_worker(runaways, how, route, sql, without):
    if without == ["watchdog"] and not runaways.checks_connections():
        pytest.skip("PostgreSQL before 14 does not notice a lost client")
    runaways.last(600)
    by_name = f"adbc://postgresql?dialect=postgres&uri={quote(runaways.uri, safe='')}"
    with pooled(runaways.uri, 1) if route == "pooler" else nullcontext(by_name) as uri:
        end_amid_query(how, uri, sql, runaways.active, without)


def test_a_watchdog_spares_a_later_transaction_with_the_same_pid(runaways):
    new_database = partial(adbc_driver_postgresql.connect, runaways.uri)
    with closing(new_database()) as database, closing(AdbcConnection(database)) as connection:
        adbc.run(connection, "BEGIN")
        earlier = Orphans((), new_database).ending(connection)
        adbc.run(connection, "ROLLBACK")
        adbc.run(connection, "BEGIN")
        earlier()
        adbc.run(connection, "SELECT pg_sleep(0.02)")
        Orphans((), new_database).ending(connection)()
        with pytest.raises(adbc.DRIVER_ERRORS):
            adbc.run(connection, "SELECT pg_sleep(30)")


def test_a_query_ends_when_its_caller_hangs_up(client, runaways):
    case = {"question": "?", "expected_sql": [SLEEPS]}
    request = CreateCaseRequest(parent=Bench(client, runaways.owners_uri).name, case=case)
    runaways.hang_up_on(client, lambda caller: caller.cases.CreateCase(request))
