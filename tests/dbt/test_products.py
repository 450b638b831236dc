"""A product with `dbt`, from its first case to the review of a run."""

import json
import shutil

import pyarrow as pa
import pytest

from sqlassay.documents import result_document
from sqlassay.names import result_name
from sqlassay.v1 import audit_pb2, cases_pb2, products_pb2, results_pb2, runs_pb2
from tests.cli.conftest import sqlassay
from tests.fakes.openai import KEY, FakeOpenAI, judged, prompt_in
from tests.tui.driver import driving
from tests.workbench import Bench, refusal

__all__ = ["sqlassay"]

PAID = "select sum(amount) from {{ ref('orders') }} where status = 'paid'"
COUNT = "select count(*) from {{ ref('orders') }}"
FORGETS = "select sum(amount) from orders"


def bench_of(client, folder, cases, **settings):
    rows = [{"id": id, "question": f"{id}?", "sql": sql} for id, sql in cases.items()]
    return Bench(client, f"duckdb:///{folder}/bakery.duckdb", rows, dbt=str(folder), **settings)


def add(client, product, id, question, sql):
    case = cases_pb2.Case(question=question, expected_sql=[sql])
    client.cases.CreateCase(cases_pb2.CreateCaseRequest(parent=product, case=case, case_id=id))


def findings(bench):
    updates = bench.client.audit.AuditCases(audit_pb2.AuditCasesRequest(parent=bench.name))
    return [each.kind for update in updates for case in update.cases for each in case.findings]


def test_a_run_grades_and_explains_what_the_refs_stand_for(client, project):
    lucky = "select count(*) from {{ ref('large_orders') }}"
    cases = {"same": COUNT, "jinja": COUNT, "miss": PAID, "lucky": lucky}
    bench = bench_of(client, project, cases)
    answers = {"same": "SELECT COUNT(*) FROM orders", "jinja": COUNT, "miss": FORGETS}
    run = bench.run(answers | {"lucky": "select count(*) from orders where amount > 5"})
    results = bench.results(run)
    assert {id: result["expected_sql"][0] for id, result in results.items()} == cases
    assert [results[id]["reason"] for id in answers] == ["same_sql", "error", "different_value"]
    assert "status = 'paid'" in results["miss"]["hint"]

    miss, match = (result_name(run.run_id, id) for id in ("miss", "lucky"))
    repaired = client.results.ExplainResult(results_pb2.ExplainResultRequest(result=miss))
    assert "status = 'paid'" in repaired.repair.sql
    search = results_pb2.FindCounterExampleRequest(result=match)
    assert [x.kind for x in client.results.FindCounterExample(search).doubts] == ["counter_example"]
    lines = str(bench.comparison(run, "miss").sql_lines)
    assert "orders" in lines and "ref" not in lines

    preview = products_pb2.PreviewSqlRequest(product=bench.name, sql=PAID)
    rows = pa.ipc.open_stream(client.products.PreviewSql(preview).arrow_ipc).read_all()
    assert rows.column(0).to_pylist() == [24.5]


def test_labels_and_hashes_as_the_manifest_changes(client, copy):
    bench = bench_of(client, copy, {"miss": PAID})
    first = bench.run({"miss": FORGETS})
    bench.label(first, "miss", "GOOD")
    file = copy / "prod.json"
    file.write_text(json.dumps(json.loads((copy / "target/manifest.json").read_text())))

    def edit(before, after):
        assert before in file.read_text()
        file.write_text(file.read_text().replace(before, after))

    # Neither another target nor another model's SQL has any bearing.
    edit('\\"bakery\\"', '\\"prod\\"')
    file.write_text(file.read_text().replace("select 2 as price", "select 5 as price"))
    shutil.copy(copy / "bakery.duckdb", copy / "prod.duckdb")
    bench.apply(dbt=str(file), database=f"duckdb:///{copy}/prod.duckdb")
    second = bench.run({"miss": FORGETS})
    assert second.scores.good == 1
    assert second.eval_set_hash == first.eval_set_hash
    assert second.data_product_hash == first.data_product_hash

    hashes = {first.data_product_hash}
    for change in [("In euros", "In pounds"), ('"latest_version": 2', '"latest_version": 3')]:
        edit(*change)
        hashes.add(bench.run({"miss": PAID}).data_product_hash)
    assert len(hashes) == 3

    edit('"name": "orders"', '"name": "orders2"')
    third = bench.wait(client.runs.RegradeRun(runs_pb2.RegradeRunRequest(name=first.name)))
    result = bench.results(third)["miss"]
    assert (result["reason"], result["label"]) == ("expected_failed", None)
    assert "Did you mean ref('orders2')?" in result["explanation"]
    assert third.warnings[0].endswith("fail: miss.")
    assert findings(bench) == ["fails"]

    # An earlier run keeps its own names, and a case without a ref() needs none.
    file.unlink()
    assert "dbt parse" in str(refusal(bench.start, {"miss": FORGETS}))
    again = results_pb2.RefreshComparisonRequest(result=result_name(first.run_id, "miss"))
    assert not client.results.RefreshComparison(again).expected_error
    add(client, bench.name, "twin", "miss?", "select 4")
    assert "twin" in bench.cases()


def test_the_agent_and_the_judge_read_descriptions_and_plain_sql(client, project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    examples = [
        {"question": "How many?", "sql": "select count(*) from {{ ref('bakery', 'orders') }}"},
        {"question": "Gone?", "sql": "from {{ ref('gone') }}"},
    ]
    with FakeOpenAI(FORGETS) as agent, FakeOpenAI(judged("BAD")) as judge:
        models = {"agents": {"a": agent.settings()}, "judge": judge.settings()}
        bench = bench_of(client, project, {"count": COUNT}, examples=examples, **models)
        bench.import_cases([{"id": "then", "question": "Paid?", "sql": PAID, "follows": "count"}])
        run = bench.run(history="expected")
    asked, judging = prompt_in(agent.requests[-1]), "".join(map(prompt_in, judge.requests))
    for prompt in (asked, judging):
        assert "Test sales are left out." in prompt and "The price in euro cents." in prompt
        assert "ref(" not in prompt and "cents / 100" not in prompt
    assert asked.count("select count(*) from orders") == 2
    assert "from orders where status = 'paid'" in judging
    assert run.warnings[0] == "An example leaks the answer to these cases: count."
    assert run.warnings[1].startswith('The example "Gone?" is left out.')


def test_a_ref_without_a_manifest_says_what_to_set(client, shop, tmp_path):
    bench = Bench(client, shop)
    (rejected,) = bench.import_cases([{"question": "Count?", "sql": COUNT}]).rejected
    assert "`dbt: target/manifest.json`" in str(rejected)
    assert "dbt parse" in str(refusal(bench.apply, dbt=str(tmp_path)))


def test_without_a_manifest_an_example_is_shown_as_written(client, shop, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with FakeOpenAI() as agent:
        examples = [{"question": "How many?", "sql": COUNT}]
        bench = Bench(client, shop, examples=examples, agents={"a": agent.settings()})
        client.products.TryAgent(products_pb2.TryAgentRequest(product=bench.name, question="Now?"))
    assert COUNT in prompt_in(agent.requests[0])


def test_a_check_takes_a_manifest(client, project):
    pair = project / "bakery.duckdb", COUNT, "select count(*) from orders"
    assert result_document(client.check(*pair, dbt=str(project)))["reason"] == "same_sql"
    assert "--dbt" in client.check(*pair).explanation


def test_an_import_takes_no_tag_for_prose(client, project):
    texts = [
        f"{COUNT}\n\n{{% if false %}}\nwhere id > 1\n{{% endif %}}",
        f"{{% if false %}}\n{COUNT}\n{{% endif %}}",
        f"{COUNT}\n\n{{{{ only_paid() }}}}",
    ]
    rows = [{"question": str(n), "sql": sql} for n, sql in enumerate(texts)]
    rejected = bench_of(client, project, {}).import_cases(rows).rejected
    assert ["does not run" in str(each) for each in rejected] == [True] * 3


def test_results_past_the_limit_are_compared_in_the_warehouse(client, project):
    bench = bench_of(
        client, project, {"all": "select id from {{ ref('paid_orders') }}"}, max_rows=2
    )
    run = bench.run({"all": "select id from orders where id <> 3 order by id desc"})
    assert bench.reasons(run) == {"all": "same_result"}


def test_the_strength_check_edits_what_the_refs_stand_for(client, project):
    bench = bench_of(client, project, {"some": f"{COUNT} where status <> 'lost'"})
    [[weak]] = (each.findings for each in client.audit_cases(bench.id, strength=True).cases)
    assert weak.detail.startswith("without `status <> 'lost'`")
    assert bench.reasons(bench.run({"some": weak.sql})) == {"some": "same_result"}


def test_init_in_a_project_and_coverage_by_model(client, copy, sqlassay):
    product = sqlassay("init", "--json")
    assert (product["name"], product["dbt"]) == ("bakery", "target/manifest.json")
    assert product["databases"] == {"default": "bakery.duckdb"}
    sql = "select count(*) from {{ ref('paid_orders') }}, main_staging.stg_orders"
    add(client, "products/bakery", "count", "How many?", sql)
    models = ["flours", "prices.v1", "prices.v2", "prices.v3", "shop_revenue"]
    assert sqlassay("cases", "audit", "bakery").stdout.splitlines()[1:] == [
        "The cases cover 2 of 7 dbt models.",
        f"No case reads: {', '.join(models)}.",
        "Other tables that no case reads: main_history.shop_history, shops.",
    ]
    found = sqlassay("cases", "audit", "bakery", "--json", "--coverage")
    assert [found[f"{key}_models"] for key in ("total", "covered", "uncovered")] == [7, 2, models]
    assert {"prices_v1", "shops"} < set(found["uncovered_tables"])


@pytest.mark.usefixtures("copy")
async def test_two_keys_make_a_product_of_a_project(own_client, tmp_path, monkeypatch):
    (tmp_path / "evals").mkdir()
    monkeypatch.chdir(tmp_path / "evals")
    async with driving(own_client) as ui:
        await ui.sees_line("Use this dbt project", "bakery")
        await ui.press("enter")
        await ui.sees("../bakery.duckdb", "../target/manifest.json")
        await ui.press("enter")
        await ui.sees("sqlassay bakery")
        await ui.press("a", "tab", "tab", "tab", *["down"] * 4)
        await ui.sees("One row for each order.", "left out.")
    assert next(own_client.list_products()).dbt == "../target/manifest.json"
