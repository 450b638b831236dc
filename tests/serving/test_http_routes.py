import csv
import io

import httpx2
import pytest

from tests.team import TeamServer
from tests.workbench import Bench, numbered, wait_until

ROUTES = {
    "POST /sql_evaluation_set/{product}": "editor",
    "POST /sql_evaluation_set/{product}/csv": "editor",
    "POST /run_sql_evaluation/{product}": "editor",
    "GET /sql_evaluation_results/{product}": "viewer",
    "GET /sql_evaluation_results/{product}/{run}": "viewer",
    "GET /sql_evaluation_results/{product}/{run}/csv": "viewer",
    "GET /sql_evaluation_results/{product}/{run}/transcript": "viewer",
}
PREFIX = "/ai/api/v1"


def caller(server, role=None, *products):
    headers = {"Authorization": f"Bearer {server.token(role, *products).secret}"} if role else {}
    return httpx2.Client(
        base_url=server.http + PREFIX, headers=headers, trust_env=False, timeout=60
    )


def described(server):
    document = httpx2.get(f"{server.http}/openapi.json", trust_env=False).json()
    return document["components"]["schemas"]["ListedRun"]["properties"]["data_product"]


def test_alations_exact_shape_is_a_setting(tmp_path, shop, paced_agent):
    with TeamServer(tmp_path, "--http", "127.0.0.1:0", "--alation-shape") as server:
        bench = Bench(
            server.owner, shop, numbered(1), description="Sales.", agents=paced_agent.settings
        )
        http, results = caller(server, "editor"), f"/sql_evaluation_results/{bench.id}"
        started = http.post(f"/run_sql_evaluation/{bench.id}").json()
        runs = [started, *http.get(results).json()["data"]]
        runs.append(http.get(f"{results}/{started['id']}").json())
        assert [run["data_product"] for run in runs] == [f"{bench.id}\nSales."] * 3
        assert described(server) == {"type": "string"}


def test_a_script_adds_cases_runs_and_fetches_reports(server, shop, paced_agent):
    bench = Bench(server.owner, shop, agents={"sql_query_agent": paced_agent.settings["agent"]})
    http = caller(server, "editor")
    cases = [{"question": "1", "sql": "SELECT 1"}, {"question": "bad", "sql": "SELECT oops"}]
    added = http.post(f"/sql_evaluation_set/{bench.id}", json=cases).json()
    assert (added["added"], len(added["rejected"])) == (1, 1)
    upload = {"csv_file": ("mine.csv", "id,question,sql\na/b &c,2,SELECT 3\n")}
    assert http.post(f"/sql_evaluation_set/{bench.id}/csv", files=upload).json()["added"] == 1

    paced_agent.held.add("1")
    start = f"/run_sql_evaluation/{bench.id}?default_agent_ref=sql_query_agent"
    run_id, second = http.post(start).json()["id"], http.post(start)
    assert (second.status_code, second.json()["run_id"]) == (409, run_id)
    paced_agent.held.clear()
    results = f"/sql_evaluation_results/{bench.id}"
    wait_until(lambda: http.get(results).json()["data"][0]["run_status"] == "COMPLETED")
    listed = http.get(results, params={"limit": 1}).json()
    assert (listed["total"], listed["data"][0]["eval_score"]["execution_accuracy"]) == (1, 0.5)
    assert listed["data"][0]["data_product"] == {"title": bench.id, "description": ""}
    assert described(server)["$ref"] == "#/components/schemas/DataProduct"

    report = http.get(f"{results}/{run_id}").json()
    rows = list(
        csv.DictReader(io.StringIO(http.get(f"{results}/{run_id}/csv").content.decode("utf-8-sig")))
    )
    for result, row in zip(report["results"], rows, strict=True):
        assert result["transcript_url"] in row.values()
        assert http.get(result["transcript_url"]).json()["transcript"] == result["transcript"]


@pytest.mark.parametrize("role", [None, "viewer", "editor", "admin", "elsewhere"])
def test_every_route_against_every_role(server, shop, role):
    bench, other = Bench(server.owner, shop, numbered(1)), Bench(server.owner, shop)
    run = bench.run({"c0": "SELECT 0"})
    http = caller(server, "admin", other.id) if role == "elsewhere" else caller(server, role)
    paths = http.get(f"{server.http}/openapi.json").json()["paths"]
    assert {f"{m.upper()} {p.removeprefix(PREFIX)}" for p in paths for m in paths[p]} == set(ROUTES)
    for route, needs in ROUTES.items():
        method, path = route.format(product=bench.id, run=run.run_id).split()
        body = {"files": {"csv_file": "question,sql\n"}} if "/csv" in path else {"json": []}
        status = http.request(method, path, params={"case": "c0"}, **body).status_code
        if role is None:
            assert status == 401
        elif role == "elsewhere" or (role, needs) == ("viewer", "editor"):
            assert status == 403
        else:
            assert status in (200, 400)


def test_a_run_is_found_only_under_its_own_product(server, shop):
    bench, other = Bench(server.owner, shop, numbered(1)), Bench(server.owner, shop)
    run = bench.run({"c0": "SELECT 0"})
    assert (
        caller(server, "viewer").get(f"/sql_evaluation_results/{other.id}/{run.run_id}").status_code
        == 404
    )
