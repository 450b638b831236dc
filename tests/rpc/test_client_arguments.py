"""The Python client takes what one would think to pass."""

from pathlib import Path

import pytest

from sqlassay.client import Client
from sqlassay.v1.cases_pb2 import ImportCasesRequest
from tests.workbench import Bench, csv_file, numbered, refusal


@pytest.fixture(scope="module")
def bench(client, shop):
    return Bench(client, shop, [*numbered(2), {"id": "a/b", "question": "?", "sql": "SELECT 5"}])


@pytest.fixture(scope="module")
def run(bench):
    return bench.run({"c0": "SELECT 0", "c1": "SELECT 1", "a/b": "SELECT 5"})


@pytest.mark.parametrize("form", ["number", "run_id", "name", "message"])
def test_a_run_in_any_form(client, run, form):
    given = getattr(run, form, run)
    assert client.get_run(given).name == client.wait(given).name == run.name
    assert client.results_frame(given).height == 3
    assert client.get_breakdown(given) == client.get_breakdown(run)
    assert client.compare_runs(given, given).unchanged == 3
    assert client.explain_run(given).total == 0
    assert list(client.list_follow_ups(given)) == []
    assert list(client.watch_run(given))[-1].run.name == run.name
    assert b"SELECT 5" in b"".join(client.export_run(given, "csv"))
    assert client.explain_result(given, "c1").case_id == "c1"


def test_a_product_and_a_case_in_any_form(client, bench, run):
    for product in (bench.id, bench.name, bench.apply()):
        *_, case = client.list_cases(product)
        assert run.name in [each.name for each in client.list_runs(product)]
        assert b"SELECT 5" in b"".join(client.export_cases(product))
        assert next(iter(client.watch_product(product))).cases_changed
    for given in (case, case.name, "a/b"):
        result = client.get_result(run.number, given)
        assert result.case_id == "a/b"
    assert client.get_result(result) == client.get_result(result.name) == result


def test_files_are_paths(client, shop, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (file := tmp_path / "cases.yaml").write_text("- {id: one, question: One, sql: SELECT 1}")
    bench = Bench(client, shop)
    assert client.import_cases(bench.id, file, validate_only=True).added == 1
    assert client.import_cases(bench.id, "~/cases.yaml").added == 1
    run = client.wait(client.start_run(bench.name, answers=str(file), case_ids="one"))
    again = client.start_run(bench.id, answers=file, case_ids=["one"], follow_up_of=run.number)
    assert (run.scores.good, client.wait(again).follow_up_of) == (1, run.run_id)
    assert client.check(Path(shop.removeprefix("sqlite:///")), "SELECT 1", "SELECT 1").grade == 1


def test_a_file_alone_goes_to_the_only_product(client, bench, shop, tmp_path, monkeypatch):
    (file := tmp_path / "cases.csv").write_bytes(csv_file(numbered(2)).content)
    Bench(client, shop)
    assert bench.id in str(refusal(client.import_cases, file))
    monkeypatch.setattr(client, "list_products", lambda: [bench.apply()])
    assert client.import_cases(str(file)).unchanged == 2


def test_a_whole_request_is_still_imported(client, bench):
    request, told = ImportCasesRequest(parent=bench.name, file=csv_file(numbered(2))), []
    assert client.import_cases(request, lambda *counts: told.append(counts)).unchanged == 2
    assert told
    assert client.import_cases(request=request, on_progress=print).unchanged == 2


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda c: c.import_cases("shop", "gone.csv"), "Cannot read gone.csv: No such file"),
        (lambda c: c.import_cases([{"question": "?"}]), "not this list. Call import_cases("),
        (lambda c: c.start_run("shop", answers="."), "Cannot read .: Is a directory"),
        (lambda c: c.start_run("shop", agnet="x"), "no field `agnet`"),
        (lambda c: c.start_run("shop", repeat="many"), "`repeat` cannot be this str"),
        (lambda c: c.start_run(3), "A product is its name or a Product, and not this int"),
        (lambda c: c.results_frame(None), "A run is its number"),
        (lambda c: c.wait(True), "not this bool"),
        (lambda c: c.get_result(3), "A result is a run and a case"),
        (lambda c: c.export_run(3, Path("a.csv")), "`format` cannot be"),
        (lambda c: Client(3), "A path is a str or a Path"),
        (lambda c: Client(server=7447), "HOST:PORT"),
    ],
)
def test_a_wrong_argument_is_named(client, call, said):
    error = refusal(call, client)
    assert said in str(error)
    assert error.reason == "INVALID_INPUT"
