"""A run in which Cortex answers with SEMANTIC_VIEW(), through Snowflake's driver."""

import re

import pytest

from tests.fakes import cortex, cortex_agent
from tests.vendors.snowflake_server import SnowflakeServer, _error
from tests.warehouses.conftest import SHOP
from tests.warehouses.servers.translating import serving
from tests.workbench import Bench, status_of

BY_CUSTOMER = "SELECT customer, COUNT(*) FROM orders GROUP BY customer"
COUNT = "SELECT COUNT(*) FROM orders"
# What the view makes of each request. No emulator has semantic views.
MEANINGS = {
    "DIMENSIONS o.customer METRICS o.orders": BY_CUSTOMER,
    "METRICS o.orders n": COUNT,
    "METRICS o.orders WHERE o.id > 1": f"{COUNT} WHERE id > 1",
}
ANSWERS = {
    name: f"SELECT * FROM SEMANTIC_VIEW({cortex.VIEW} {request})\n -- Generated\n;"
    for name, request in zip(("grouped", "aliased", "filtered"), MEANINGS, strict=True)
}
ANSWERS["narrowed"] = ANSWERS["filtered"]


def unseen(view):
    said = f"Semantic View '{view.upper()}' does not exist or not authorized."
    return f"SQL compilation error:\n{said}"


class WithView(SnowflakeServer):
    is_granted = False

    def _query(self, sql, session):
        if "information_schema" in sql:
            # DuckDB has its own name for the one, and lists keys by no SHOW.
            sql = sql.replace(", comment", ", column_comment").replace(" KEY'", "'")
        if not (view := re.search(r"SEMANTIC_VIEW\((\S+) (.*?)\)", sql)):
            return super()._query(sql, session)
        if not (self.is_granted and view[1] == cortex.VIEW):
            return _error("002003", "02000", unseen(view[1]))
        if view[2] not in MEANINGS:
            return _error("000904", "42000", "SQL compilation error: invalid identifier")
        return super()._query(sql.replace(view[0], f"({MEANINGS[view[2]]})"), session)


@pytest.fixture
def snowflake():
    with serving(WithView(SHOP)) as server:
        yield server


def test_a_missing_grant_pauses_the_run_and_a_resume_grades_it(client, snowflake, monkeypatch):
    monkeypatch.setenv("SNOWFLAKE_TOKEN", cortex.TOKEN)
    monkeypatch.setenv("SHOP_URI", snowflake.uri)
    expected = {"grouped": BY_CUSTOMER, "aliased": COUNT, "filtered": COUNT}
    expected["narrowed"] = f"{COUNT} WHERE id >= 2"
    cases = [{"id": name, "question": name, "sql": sql} for name, sql in expected.items()]
    with cortex.FakeCortex(lambda x: ANSWERS[x.json["messages"][0]["content"][0]["text"]]) as fake:
        bench = Bench(client, "${SHOP_URI}", cases, agents={"analyst": fake.settings()})
        from_file = bench.results(bench.run(ANSWERS))["grouped"]
        assert from_file["verdict"] == "BAD" and "needs SELECT" in str(from_file)
        run = bench.run()
        assert status_of(run) == "PAUSED" and not bench.results(run)
        assert f"needs SELECT on the semantic view {cortex.VIEW}" in run.status_detail
        snowflake.is_granted = True
        results = bench.results(bench.wait(bench.resume(run)))
    verdicts = {name: (each["verdict"], each["doubts"]) for name, each in results.items()}
    assert verdicts == dict.fromkeys(expected, ("GOOD", [])) | {"filtered": ("BAD", [])}
    assert "COUNT" not in (results["filtered"]["hint"] or "")
    assert len(fake.requests) == len(cases)


def test_only_a_view_that_is_known_to_exist_pauses_the_run(client, snowflake, monkeypatch):
    monkeypatch.setenv("SNOWFLAKE_TOKEN", cortex.TOKEN)
    monkeypatch.setenv("SHOP_URI", snowflake.uri)
    monkeypatch.setenv("VIEW", cortex.VIEW)
    real, invented = ANSWERS["aliased"], ANSWERS["aliased"].replace("public", "other")
    refused = cortex_agent.run(cortex_agent.failed(invented, unseen("shop.other.sales")))
    with cortex.FakeCortex(invented) as analyst, cortex_agent.FakeCortexAgent(refused) as agent:
        agents = {"analyst": analyst.settings(semantic_view="${VIEW}"), "agent": agent.settings()}
        cases = [{"id": "all", "question": "How many?", "sql": COUNT}]
        bench = Bench(client, "${SHOP_URI}", cases, agents=agents)
        for name, fake in (("analyst", analyst), ("agent", agent)):
            run = bench.run(agent=name)
            assert (status_of(run), bench.results(run)["all"]["verdict"]) == ("COMPLETED", "BAD")
            fake.reply = real
            run = bench.run(agent=name)
            assert status_of(run) == status_of(bench.wait(bench.resume(run))) == "PAUSED"
