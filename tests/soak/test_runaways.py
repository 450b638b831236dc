"""Every way for work to end, while PostgreSQL runs a query that would last ten minutes."""

from contextlib import nullcontext
from urllib.parse import quote

import psutil
import pytest

from sqlassay.client import Client
from sqlassay.names import result_name
from sqlassay.v1 import audit_pb2, products_pb2, results_pb2
from tests.live.databases import pooled
from tests.live.runaways import BURNS, SCRIPT, SLEEPS, runaways_in
from tests.warehouses.servers.flight import FlightSqlServer
from tests.workbench import Bench, wait_until
from tests.workers.ending import end_amid_query

CASE = {"id": "a", "question": "?", "sql": "SELECT 1"}


@pytest.fixture
def runaways(make_database):
    with runaways_in(make_database("postgresql", SCRIPT)) as runaways:
        yield runaways


@pytest.fixture(params=["direct", "pooler", "adbc"])
def uri(request, runaways, monkeypatch):
    is_pooled = request.param == "pooler"
    with pooled(runaways.uri, 1) if is_pooled else nullcontext(runaways.uri) as uri:
        by_name = f"adbc://postgresql?dialect=postgres&uri={quote(uri, safe='')}"
        monkeypatch.setenv("RUNAWAY_URL", by_name if request.param == "adbc" else uri)
        yield "${RUNAWAY_URL}"


@pytest.mark.parametrize(
    ("how", "sql"),
    [
        *((how, BURNS) for how in ("pause", "SIGTERM", "backend killed", "workers killed")),
        *((how, SLEEPS) for how in ("stop", "all killed")),
    ],
)
def test_a_query_ends_with_its_run_and_is_graded_after_a_resume(tmp_path, runaways, uri, how, sql):
    runaways.last(600)
    with Client(tmp_path) as client:
        bench = Bench(client, uri, [CASE], query_timeout=300)
        run = bench.start({"a": sql})
        pids = wait_until(runaways.active)
        runaways.last(0)
        backend = psutil.Process(client.server_status().pid)
        workers = backend.children()
        doomed = {"backend killed": [backend], "workers killed": workers}
        doomed["all killed"] = [backend, *workers]
        for act in (psutil.Process.suspend, psutil.Process.kill):
            for process in doomed.get(how, ()):
                act(process)
        if how == "pause":
            bench.pause(run)
        elif how == "stop":
            client.backend.stop()
        elif how == "SIGTERM":
            backend.terminate()
            wait_until(lambda: client.server_status() is None)
        wait_until(lambda: not pids & runaways.active(), 10)
    with Client(tmp_path) as bench.client:
        bench.wait(bench.resume(run))
        assert bench.results(run)["a"]["verdict"] == "GOOD"
        bench.client.backend.stop()


@pytest.mark.parametrize(
    "call", ["preview", "audit", "ExplainResult", "FindCounterExample", "RefreshComparison"]
)
def test_a_query_ends_when_its_caller_hangs_up(client, runaways, uri, call):
    bench = Bench(client, uri, [CASE | {"sql": BURNS}], query_timeout=300)
    run = bench.run({"a": "SELECT 7" if call == "ExplainResult" else "SELECT 1"})

    def make(caller):
        if call == "preview":
            request = products_pb2.PreviewSqlRequest(product=bench.name, sql=BURNS)
            return caller.products.PreviewSql(request)
        if call == "audit":
            return list(caller.audit.AuditCases(audit_pb2.AuditCasesRequest(parent=bench.name)))
        request = getattr(results_pb2, f"{call}Request")(result=result_name(run.run_id, "a"))
        return getattr(caller.results, call)(request)

    runaways.hang_up_on(client, make)


@pytest.mark.parametrize("how", ["cancel", "SIGTERM", "memory limit", "SIGKILL"])
def test_a_flight_sql_server_sees_its_call_end(how):
    slow = "SELECT max(range) FROM range(10000000000000)"
    with FlightSqlServer("") as server:
        end_amid_query(how, server.uri, slow, lambda: slow in server.queries and server.running)
