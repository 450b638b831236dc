"""Hints, doubts, counter-examples, lasting labels and the audit."""

import asyncio
import sqlite3
import threading
from contextlib import closing

from sqlassay.names import product_name
from sqlassay.v1.audit_pb2 import AuditCasesResponse
from sqlassay.v1.cases_pb2 import Case, CreateCaseRequest
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD
from sqlassay.v1.products_pb2 import Product, UpdateProductRequest
from tests.live.databases import change
from tests.tui.driver import driving
from tests.tui.shop import FLAWED_CASES, LUCKY_CASE, SCRIPT
from tests.tui.test_review import reviewing


async def test_a_miss_shows_the_servers_hint(shop):
    results = shop.client.list_results(shop.graded_run())
    hint = next(result.hint for result in results if result.case_id == "unpaid")
    assert hint
    async with reviewing(shop, size=(240, 40)) as ui:
        await ui.sees_line("unpaid", hint[:20])
        await ui.press("n")
        await ui.sees(hint)


async def test_one_key_finds_a_counter_example_and_shows_its_rows(make_shop):
    shop = make_shop(cases=[LUCKY_CASE])
    run = shop.graded_run()
    async with reviewing(shop, size=(120, 50)) as ui:
        await ui.press("f")
        await ui.sees("Table orders", "The model gives", LUCKY_CASE[3], LUCKY_CASE[4])
        (result,) = shop.client.list_results(run)
        example = result.doubts[0].counter_example
        for table in (*example.tables, example.generated, example.expected):
            for row in table.rows:
                await ui.sees_line(*row.cells)
        await ui.press("escape")
        await ui.sees("1 good, 1 of them doubted", "Doubt")


async def test_a_search_that_finds_nothing_says_what_it_tried(shop):
    run = shop.graded_run(case_ids=["count"])
    async with reviewing(shop, size=(240, 40)) as ui:
        await ui.press("f")
        said = await ui.until(lambda: next(shop.client.list_results(run)).counter_example_search)
        await ui.press("escape")
        await ui.sees(f"Tried  {said}")


async def test_a_carried_label_names_its_run_and_a_suggested_one_takes_one_key(shop):
    by_sql = Product(name=product_name(shop.name), carry_labels="by_sql")
    shop.client.products.UpdateProduct(UpdateProductRequest(product=by_sql))
    old = shop.graded_run()
    shop.label(old, "revenue", VERDICT_BAD)
    shop.label(old, "unpaid", VERDICT_GOOD, "refunds count")
    new = shop.graded_run({"unpaid": "SELECT id FROM orders WHERE id IN (2, 5)"})
    async with reviewing(shop) as ui:
        await ui.sees("suggested + good", "refunds count", ". take suggestion")
        await ui.sees(f"labelled in run #{old.number}")
        await ui.press(".", ".")
        await ui.sees("No label is suggested")
        await ui.labels_settle()
    assert shop.labels(new) == {"revenue": "-", "unpaid": "+refunds count"}


async def test_review_says_why_a_label_ended_and_whose_result_gave_one(make_database, make_shop):
    uri = make_database("sqlite", f"{SCRIPT}; CREATE TABLE kept AS SELECT 7 AS n")
    shop = make_shop(database=uri)
    old = shop.graded_run({"revenue": "SELECT n FROM kept"})
    shop.label(old, "revenue", VERDICT_GOOD)
    shop.label(old, "unpaid", VERDICT_GOOD)
    change(uri, "DELETE FROM kept")
    reworded = "SELECT id FROM orders WHERE id IN (2, 5)"
    shop.graded_run({"revenue": "SELECT n FROM kept", "unpaid": reworded})
    async with reviewing(shop) as ui:
        await ui.type("/is:carried", "enter")
        await ui.sees("given to other SQL with this result")
        await ui.press("escape")
        await ui.type("/is:ended", "enter")
        await ui.sees("Ended  the answer now finds nothing", f"+ good · from run #{old.number}")


async def test_the_audit_flags_cases_and_names_the_uncovered_tables(make_shop):
    shop = make_shop(cases=FLAWED_CASES)
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("2 cases")
        await ui.press("V")
        await ui.sees("Findings on 1 of 2 cases", "1 table that no case reads", "customers")
        await ui.type("q/is:flagged", "enter")
        await ui.sees("1 of 2 cases", "! empty", shop.case("void").findings[0].detail[:40])


async def test_closing_an_audit_cancels_it(make_shop, monkeypatch):
    shop = make_shop(cases=FLAWED_CASES[:1])
    begin, done = shop.client.audit.AuditCases, threading.Event()

    class Slow:
        def __init__(self, request):
            self._stream = begin(request)

        def __iter__(self):
            yield AuditCasesResponse(total_cases=7)
            done.wait()

        def cancel(self):
            self._stream.cancel()
            done.set()

    monkeypatch.setattr(shop.client.audit, "AuditCases", Slow)
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("1 case")
        await ui.press("V")
        await ui.sees("0 of 7 cases", "esc stops it")
        await ui.press("escape")
        assert await asyncio.to_thread(done.wait, 10)


async def test_a_preview_sees_the_present_of_its_case(make_shop):
    shop = make_shop(cases=[])
    case = Case(question="Today?", expected_sql=["SELECT CURRENT_DATE"], as_of="2021-03-04")
    shop.client.cases.CreateCase(CreateCaseRequest(parent=product_name(shop.name), case=case))
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("1 case")
        await ui.press("v")
        await ui.sees("Result: 1 row", "2021-03-04")
        await ui.press("e", "ctrl+r")
        await ui.sees("Expected SQL", "Result: 1 row", "2021-03-04")


async def test_one_key_finds_the_mistakes_that_a_case_lets_pass(make_shop):
    shop = make_shop(
        cases=[("some", "How many?", "", "SELECT count(*) FROM orders WHERE id > 0", "")]
    )
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("1 case")
        await ui.press("M")
        await ui.sees("The case catches 0 of 2 mistakes", "id >= 0")
        await ui.type("q/finding:weak", "enter")
        await ui.sees("1 of 1 case", "! weak", "! without `id > 0`")


async def test_saving_a_case_warns_and_drift_can_be_accepted(client, make_database, make_shop):
    uri = make_database("sqlite", SCRIPT)
    shop = make_shop(database=uri, cases=FLAWED_CASES[:1])
    async with driving(client, shop.name) as ui:
        await ui.sees("1 case")
        await ui.type("aWhich are lost?", "enter", "enter", *FLAWED_CASES[1][3], "ctrl+o")
        await ui.sees("but look at it again", "! empty")
        with closing(sqlite3.connect(uri.removeprefix("sqlite:///"))) as connection, connection:
            connection.execute("UPDATE orders SET status = 'lost' WHERE id = 1")
        await ui.press("V")
        await ui.sees("drifted 1")
        await ui.press("q")
        await ui.sees("! drifted")
        await ui.command("accept today")
        await ui.press("enter")
        await ui.sees("Findings on 0 of 1 case")
    assert not any(case.findings for case in shop.cases())
