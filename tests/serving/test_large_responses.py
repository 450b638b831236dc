"""What passes 4 MiB can be read in full by a client with gRPC's default options."""

import re
from pathlib import Path

import grpc
import httpx2
import pytest

from sqlassay.names import result_name
from sqlassay.v1 import products_pb2, results_pb2, runs_pb2
from sqlassay.v1.chunks_pb2 import CallInChunksRequest
from sqlassay.v1.chunks_pb2_grpc import ChunkServiceStub
from sqlassay.v1.products_pb2_grpc import ProductServiceStub
from sqlassay.v1.results_pb2_grpc import ResultServiceStub
from sqlassay.v1.runs_pb2_grpc import RunServiceStub
from tests.workbench import Bench, numbered, refusal


@pytest.fixture(scope="module")
def plain(server):
    with grpc.insecure_channel(server.owner.backend.home.address) as channel:
        yield channel


@pytest.fixture(scope="module")
def bench(server, shop):
    cases = [case | {"tags": f"t{n}" + "x" * 1_100_000} for n, case in enumerate(numbered(4))]
    return Bench(server.owner, shop, cases)


@pytest.fixture(scope="module")
def runs(bench):
    return [
        bench.run({f"c{n}": sql.format(n) for n in range(4)}) for sql in ("SELECT {}", "SELECT x")
    ]


@pytest.fixture(scope="module")
def in_chunks():
    """The docs' own example."""
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    names = {"CallInChunksRequest": CallInChunksRequest, "ChunkServiceStub": ChunkServiceStub}
    exec(re.search(r"def in_chunks.*?(?=```)", page, re.DOTALL)[0], names)
    return names["in_chunks"]


def merged_pages(call, request, size):
    request.page_size = size
    whole, count = call(request), 1
    while whole.next_page_token:
        request.page_token, whole.next_page_token = whole.next_page_token, ""
        whole.MergeFrom(call(request))
        count += 1
    assert count > 1
    return whole


def is_too_large(call, request):
    with pytest.raises(grpc.RpcError) as caught:
        call(request)
    return caught.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_breakdown_and_a_comparison_come_in_pages(server, plain, runs):
    stub, ours = RunServiceStub(plain), server.client("viewer")
    request = runs_pb2.GetRunBreakdownRequest(name=runs[1].name)
    assert is_too_large(stub.GetRunBreakdown, request)
    assert merged_pages(stub.GetRunBreakdown, request, 1000) == ours.get_breakdown(runs[1])
    request = runs_pb2.CompareRunsRequest(base=runs[0].name, new=runs[1].name)
    whole = merged_pages(stub.CompareRuns, request, 1000)
    assert whole == ours.compare_runs(*runs)
    assert (len(whole.changes), len(whole.regression_causes)) == (4, 1)


def test_a_transcript_comes_in_pages(server, plain, shop, paced_agent):
    run = Bench(server.owner, shop, numbered(1), agents=paced_agent.settings).run()
    request = results_pb2.GetResultRequest(name=result_name(run.run_id, "c0"))
    whole = server.owner.get_result(run, "c0")
    assert len(whole.transcript) > 1
    assert merged_pages(ResultServiceStub(plain).GetResult, request, 1) == whole


def test_a_schema_comes_in_pages_of_one_version(server, plain, make_database):
    tables = "CREATE TABLE a (x); CREATE TABLE b (y);"
    bench = Bench(server.owner, make_database("sqlite", tables))
    call, request = (
        server.owner.products.GetSchema,
        products_pb2.GetSchemaRequest(product=bench.name),
    )
    whole = call(request)
    assert merged_pages(ProductServiceStub(plain).GetSchema, request, 1) == whole
    bench.apply(database=make_database("sqlite", f"CREATE TABLE _ (z); {tables}"))
    assert refusal(call, request).reason == "STALE_ETAG"
    request.page_token = "7"
    assert refusal(call, request).reason == "INVALID_INPUT"


def test_any_response_comes_in_chunks(server, plain, bench, runs, in_chunks):
    request = runs_pb2.GetRunBreakdownRequest(name=runs[1].name)
    whole = server.owner.get_breakdown(runs[1])
    assert list(in_chunks(plain, request, runs_pb2.RunBreakdown)) == [whole]
    request = runs_pb2.WatchRunRequest(name=runs[1].name)
    updates = list(in_chunks(plain, request, runs_pb2.WatchRunResponse))
    assert len(updates) > 1
    assert sum(event.HasField("graded") for each in updates for event in each.events) == 4
    # An empty response still comes, and a change is made once.
    request = results_pb2.ListLabelsRequest(parent=result_name(runs[0].run_id, "c0"))
    assert [each.labels for each in in_chunks(plain, request, results_pb2.ListLabelsResponse)] == [
        []
    ]
    label = results_pb2.LabelResultRequest(name=request.parent, verdict="VERDICT_GOOD")
    assert next(in_chunks(plain, label, results_pb2.Result)).label.verdict == label.verdict
    assert len(server.owner.results.ListLabels(request).labels) == 1


def test_an_http_route_gives_the_whole(server, bench, runs):
    url = f"{server.http}/ai/api/v1/sql_evaluation_results/{bench.id}/{runs[1].run_id}"
    headers = {"Authorization": f"Bearer {server.token('viewer').secret}"}
    report = httpx2.get(url, headers=headers, trust_env=False, timeout=60)
    assert len(report.json()["results"]) == 4
    assert len(report.content) > 4 * 2**20
