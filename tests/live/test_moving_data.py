"""Both queries see the same data, and what passes is no verdict."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from sqlassay_server.model.errors import DatabaseUnreachable, InvalidSql
from sqlassay_server.model.table import Limits, lacks_a_table
from sqlassay_server.warehouses import open_warehouse
from tests.live.databases import change, connected, pooled, written_to
from tests.warehouses.results import rows
from tests.workbench import SHOP, Bench, status_of

INSERT = "INSERT INTO orders SELECT max(id) + 1, 'cedar', 5 FROM orders"
# Rows come and go, so that equal counts before and after an answer prove nothing.
TOGGLE = "INSERT INTO orders VALUES (0, 'x', 1); COMMIT; DELETE FROM orders WHERE id = 0"
PAUSES = {
    "postgresql": "(SELECT pg_sleep(0.02)) AS pause",
    "sqlite": "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)"
    " SELECT max(i) FROM n) AS pause",
}
COUNT = "SELECT count(*) FROM orders"


def counting(engine, number, *, shared):
    """Cases whose expected query takes long enough for a write to land before the answer."""
    sql = f"SELECT count(*) + 0 * {{}} FROM orders, {PAUSES[engine]}"
    return [
        {"id": f"c{n}", "question": str(n), "sql": sql.format(0 if shared else n)}
        for n in range(number)
    ]


@pytest.mark.parametrize("shared", [False, True], ids=["own query", "shared query"])
@pytest.mark.parametrize(
    ("engine", "write"), [("postgresql", INSERT), ("postgresql", TOGGLE), ("sqlite", INSERT)]
)
def test_writes_during_a_run_change_no_verdict(client, make_database, engine, write, shared):
    uri = make_database(engine, "PRAGMA journal_mode = WAL;" * (engine == "sqlite") + SHOP)
    bench = Bench(client, uri, counting(engine, 6, shared=shared), grading={"strict": True})
    answers = {f"c{n}": "SELECT count(id) FROM orders" for n in range(5)}
    with written_to(uri, write):
        run = bench.run(answers | {"c5": "SELECT -count(id) FROM orders"})
    assert bench.reasons(run) == dict.fromkeys(answers, "same_result") | {"c5": "different_value"}


def test_without_a_snapshot_a_result_that_moves_is_reviewed_and_resumed(client, make_database):
    uri = make_database("postgresql", SHOP)
    cases = [*counting("postgresql", 2, shared=False), {"id": "still", "question": "?"}]
    cases[-1]["sql"] = "SELECT min(id) FROM orders"
    bench = Bench(client, f"adbc://postgresql?dialect=postgres&uri={uri}", cases)
    slow = "SELECT count(id) - {} FROM orders, (SELECT pg_sleep(0.4)) AS pause"
    with written_to(uri, INSERT):
        run = bench.run({"c0": slow.format(0), "c1": slow.format(10**6), "still": "SELECT 2"})
    found = bench.results(run)
    assert found["c0"]["verdict"] != "BAD"
    assert (found["c1"]["verdict"], found["c1"]["reason"]) == ("NEEDS_REVIEW", "expected_moved")
    assert found["still"]["verdict"] == "BAD"
    assert run.scores.expected_moved == run.scores.needs_review
    resumed = bench.results(bench.wait(bench.resume(run)))
    assert [each["verdict"] for each in resumed.values()] == ["GOOD", "BAD", "BAD"]


def test_a_snapshot_outlasts_a_query_that_fails_or_times_out(make_database):
    uri = make_database("postgresql", SHOP)
    with open_warehouse(uri) as warehouse:
        warehouse.begin_snapshot()
        assert rows(warehouse, COUNT) == [(3,)]
        change(uri, INSERT)
        for sql in ("SELECT 1 / 0", "SELECT oops", "SELECT pg_sleep(9)"):
            with pytest.raises(InvalidSql):
                warehouse.query(sql, Limits(seconds=0.2))
        assert (rows(warehouse, COUNT), warehouse.end_snapshot()) == ([(3,)], True)
        assert rows(warehouse, COUNT) == [(4,)]


def test_a_snapshot_that_lost_its_connection_has_not_held(make_database):
    uri = make_database("postgresql", SHOP)
    with open_warehouse(uri) as warehouse:
        warehouse.begin_snapshot()
        [(pid,)] = rows(warehouse, "SELECT pg_backend_pid()")
        change(uri, f"SELECT pg_terminate_backend({pid}, 5000)")
        assert (rows(warehouse, COUNT), warehouse.end_snapshot()) == ([(3,)], False)


@pytest.mark.parametrize(
    "rebuild",
    [
        "TRUNCATE orders; INSERT INTO orders VALUES (1, 'acme', 10)",
        "CREATE TABLE t AS TABLE orders; DROP TABLE orders; ALTER TABLE t RENAME TO orders",
    ],
)
def test_a_table_that_is_rebuilt_under_a_snapshot_does_not_pass_for_empty(make_database, rebuild):
    uri = make_database("postgresql", SHOP)
    with open_warehouse(uri) as warehouse:
        warehouse.begin_snapshot()
        rows(warehouse, "SELECT 1")
        change(uri, rebuild)
        assert rows(warehouse, COUNT) == [(0,)]
        with pytest.raises(DatabaseUnreachable, match="was rebuilt"):
            warehouse.end_snapshot()


def test_waiting_for_a_pooler_is_not_the_querys_time(client, make_database, paced_agent):
    with pooled(make_database("postgresql", SHOP), pool_size=2) as uri, ExitStack() as busy:
        cases = [{"id": id, "question": "1", "sql": f"SELECT 1 AS {id}"} for id in "abcd"]
        bench = Bench(client, uri, cases, agents=paced_agent.settings, query_timeout=1)
        paced_agent.held.add("1")
        run = bench.start(gate={"fail_under": 1})
        for _ in range(2):
            busy.enter_context(connected(uri))("BEGIN; SELECT 1")
        paced_agent.held.clear()
        # Past the query's deadline, and past the one at which its worker is killed.
        time.sleep(3)
        assert bench.get(run).scores.pending == 4
        busy.close()
        assert set(bench.reasons(bench.wait(run)).values()) == {"same_result"}


def test_a_connection_that_is_open_waits_for_the_pooler_too(make_database):
    with (
        pooled(make_database("postgresql", SHOP), pool_size=1) as uri,
        open_warehouse(uri) as warehouse,
        ThreadPoolExecutor(1) as thread,
    ):
        with connected(uri) as other:
            other("BEGIN; SELECT 1")
            query = thread.submit(warehouse.query, COUNT, Limits(seconds=1))
            time.sleep(1.3)
        assert query.result().row_count == 1


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_resume_tries_again_what_a_missing_table_broke(client, make_database, engine):
    uri = make_database(engine, SHOP)
    sql = {"broken": COUNT, "answer": "SELECT 3", "labelled": COUNT}
    bench = Bench(client, uri, [{"id": id, "question": id, "sql": sql[id]} for id in sql])
    answers = dict.fromkeys(sql, "SELECT count(id) FROM orders")
    base = bench.run(dict.fromkeys(sql, COUNT))
    change(uri, "ALTER TABLE orders RENAME TO rebuilding")
    run = bench.run(answers, gate={"baseline_run": base.name})
    bench.label(run, "labelled", "GOOD")
    assert list(bench.reasons(run).values()) == ["expected_failed", "error", "expected_failed"]
    change(uri, "ALTER TABLE rebuilding RENAME TO orders")
    run = bench.wait(bench.resume(run))
    assert list(bench.reasons(run).values()) == ["same_result", "same_result", "expected_failed"]
    assert run.gate.reasons[0].startswith("No regression")


def waits_for_a_table(client, run):
    stages = (each.stage for update in client.watch_run(run) for each in update.activities)
    return "waiting for a table" in stages


MART = f"{SHOP}; CREATE MATERIALIZED VIEW mart AS TABLE orders"
RENAMED = ("ALTER TABLE mart RENAME TO rebuilding", "ALTER TABLE rebuilding RENAME TO mart")
REFRESH = "REFRESH MATERIALIZED VIEW mart"


@pytest.mark.parametrize(("begin", "end"), [RENAMED, (f"{REFRESH} WITH NO DATA", REFRESH)])
def test_an_answer_waits_for_a_table_that_the_run_began_with(
    client, make_database, paced_agent, begin, end
):
    uri, question = make_database("postgresql", MART), "count(*) FROM mart"
    cases = [{"id": "a", "question": question, "sql": "SELECT 3"}]
    cases += [{"id": "b", "question": "3 FROM made_up", "sql": "SELECT 3"}]
    bench = Bench(client, uri, cases, agents=paced_agent.settings)
    paced_agent.held.add(question)
    run = bench.start()
    change(uri, begin)
    paced_agent.held.clear()
    assert waits_for_a_table(client, run)
    change(uri, end)
    assert bench.reasons(bench.wait(run)) == {"a": "same_result", "b": "error"}


def test_sql_that_was_good_waits_for_its_table_and_one_that_stays_away_pauses_the_run(
    client, make_database, paced_agent
):
    uri, question = make_database("postgresql", MART), "count(*) FROM mart"
    cases = [{"id": "a", "question": question, "sql": "SELECT 3"}]
    bench = Bench(client, uri, cases, agents=paced_agent.settings)
    against = {"baseline_run": bench.run().name}
    change(uri, RENAMED[0])
    assert waits_for_a_table(client, run := bench.start(gate=against))
    change(uri, RENAMED[1])
    assert bench.wait(run).scores.good == 1
    paced_agent.held.add(question)
    run = bench.start()
    change(uri, RENAMED[0])
    paced_agent.held.clear()
    assert (status_of(run := bench.wait(run)), "mart" in run.status_detail) == ("PAUSED", True)
    change(uri, RENAMED[1])
    assert bench.wait(bench.resume(run)).scores.good == 1


def test_waiting_for_a_lock_is_not_the_querys_time(make_database):
    uri = make_database("postgresql", SHOP)
    with open_warehouse(uri) as warehouse, ThreadPoolExecutor(1) as thread:
        with connected(uri) as other:
            other("BEGIN; LOCK orders")
            query = thread.submit(warehouse.query, f"{COUNT}, pg_sleep(3.05)", Limits(seconds=4))
            time.sleep(1)
        assert query.result().row_count == 1


@pytest.mark.parametrize(
    ("message", "is_of_a_table"),
    [
        ('relation "sales.orders" does not exist', True),
        ("no such table: orders", True),
        ("Catalog Error: Table with name orders does not exist! Did you mean x?", True),
        ("Object 'SHOP.PUBLIC.ORDERS' does not exist or not authorized.", True),
        ("Table 'shop.orders' doesn't exist", True),
        ("Not found: Table shop:sales.orders was not found in location US", True),
        ("[TABLE_OR_VIEW_NOT_FOUND] The table or view `orders` cannot be found.", True),
        ("Unknown table expression identifier 'orders' in scope SELECT id FROM orders", True),
        ("Database sales does not exist. (UNKNOWN_DATABASE)", True),
        ("Unknown expression identifier `total`. (UNKNOWN_IDENTIFIER)", False),
        ("permission denied for table orders", True),
        ("column orders.total does not exist", False),
        ('column "total" of relation "orders" does not exist', False),
    ],
)
def test_a_missing_table_is_told_from_other_errors(message, is_of_a_table):
    assert lacks_a_table(message) == is_of_a_table


@pytest.mark.parametrize("scheme", ["", "adbc://postgresql?dialect=postgres&uri="])
def test_connecting_through_a_pooler_that_others_use(make_database, scheme):
    """Outside a transaction, a statement may be prepared on one connection and run on another."""

    def count(uri):
        with open_warehouse(scheme + uri, "Europe/Paris") as warehouse:
            return rows(warehouse, COUNT)

    with (
        pooled(make_database("postgresql", SHOP), pool_size=2) as uri,
        ThreadPoolExecutor(6) as many,
    ):
        assert list(many.map(count, [uri] * 18)) == [[(3,)]] * 18
