import asyncio
import re
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest
from textual import events

from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD
from sqlassay_tui.dialogs.dialog import Waiting
from sqlassay_tui.parting import parting_words
from tests.tui.driver import driving, held_back
from tests.tui.shop import CASES, Shop

ACCEPTED = "Accepted as an expected query."


@asynccontextmanager
async def reviewing(shop, **options):
    async with driving(shop.client, shop.name, **options) as ui:
        await ui.press("3")
        await ui.until(
            lambda: getattr(ui.page, "comparison", None) and ui.page.comparison.is_loaded
        )
        yield ui


def current(ui):
    return ui.page.results.result.case_id


async def test_one_key_labels_each_open_question_and_the_score_settles(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.sees("What is the revenue by region?", "[200.75]", "[120.5]", "+80.25", "(n)")
        await ui.press("-", "+", "+")
        await ui.sees("no open question left", "accuracy 60.0%")
    assert shop.labels(run) == {"revenue": "-", "unpaid": "+", "odd": "+"}


async def test_keys_that_outrun_the_server_label_the_cases_they_were_pressed_on(shop, monkeypatch):
    run = shop.graded_run()
    answering = held_back(monkeypatch, shop.client.results, "LabelResult")
    async with reviewing(shop) as ui:
        await ui.press("j", "+", "-", "u", "+", "-", "G", "-")
        await ui.sees("4 not stored yet")
        assert shop.labels(run) == {}
        answering.set()
        await ui.labels_settle()
    assert shop.labels(run) == {"unpaid": "+", "odd": "+", "revenue": "-", "count": "-"}


async def test_a_key_too_many_labels_no_decided_case(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.press(*"+" * 8)
        await ui.labels_settle()
    assert set(shop.labels(run)) == {"revenue", "unpaid", "odd"}


async def test_undo_restores_the_earlier_label_with_its_note(shop):
    run = shop.graded_run()
    shop.label(run, "count", VERDICT_BAD, "wrong table")
    async with reviewing(shop) as ui:
        await ui.type("/count", "enter", "+")
        await ui.labels_settle()
        assert shop.labels(run) == {"count": "+"}
        await ui.press("u")
        await ui.labels_settle()
        assert shop.labels(run) == {"count": "-wrong table"}
        await ui.press("x")
        await ui.labels_settle()
    assert shop.labels(run) == {}


async def test_a_label_from_elsewhere_appears_and_is_not_undone(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.press("-")
        await ui.labels_settle()
        shop.label(run, "revenue", VERDICT_GOOD, "refunds count")
        await ui.sees("labelled: refunds count")
        await ui.press("u")
        await ui.sees("Not undone")
    assert shop.labels(run) == {"revenue": "+refunds count"}


async def test_a_note_that_is_typed_ahead_labels_nothing_by_itself(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.type("mnet - not gross +", "enter", "right", "enter")
        await ui.until(lambda: current(ui) == "unpaid")
        await ui.labels_settle()
    assert shop.labels(run) == {"revenue": "-net - not gross +"}


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        ("m n o enter right enter + -", {"revenue": "-no", "unpaid": "+", "odd": "-"}),
        ("A enter - +", {"revenue": f"+{ACCEPTED}", "unpaid": "-", "odd": "+"}),
        ("e q - enter + escape right right enter -", {"revenue": "-"}),
        ("/ w h a t down enter +", {"largest": "+"}),
        ("/ o d d tab +", {"odd": "+"}),
        ("/ o d d enter escape +", {"odd": "+"}),
        ("- G + + u", {"revenue": "-", "count": "+"}),
        ("- x u", {"revenue": "-"}),
        (": enter", {}),
        (": l a b e l down enter", {"revenue": "-"}),
    ],
)
async def test_keys_that_arrive_together_do_what_they_would_one_by_one(shop, keys, labels):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.press(*keys.split())
        await ui.until(lambda: not ui.app.typed_ahead)
        await ui.press()
        await ui.labels_settle()
    assert shop.labels(run) == labels


async def test_keys_wait_for_the_review_to_load(shop):
    run = shop.graded_run()
    async with driving(shop.client, shop.name) as ui:
        await ui.type("3ma - b", "enter", "enter", "-")
        await ui.until(lambda: not ui.app.typed_ahead)
        await ui.press()
        await ui.labels_settle()
    assert shop.labels(run) == {"revenue": "+a - b", "unpaid": "-"}


async def test_pasted_text_keeps_its_place_among_the_keys(shop):
    shop.graded_run()
    async with reviewing(shop) as ui:
        ui.send("e", "shift+tab", "end")
        ui.app.post_message(events.Paste(", pasted"))
        await ui.press("ctrl+o")
        await ui.sees("Saved.")
    assert shop.case("revenue").tags == ["money", "pasted"]


async def test_a_screen_that_does_not_load_can_be_closed_behind_other_keys(shop, monkeypatch):
    run = shop.graded_run()
    answering = held_back(monkeypatch, shop.client.cases, "GetCase")
    async with reviewing(shop) as ui:
        await ui.press("e", "-", "q")
        a_while_later = events.Key("escape", None)
        a_while_later.time += 60
        ui.app.post_message(a_while_later)
        await ui.press("+")
        assert len(ui.app.screen_stack) == 2
        answering.set()
        await ui.labels_settle()
    assert shop.labels(run) == {"revenue": "+"}


async def test_a_screen_that_is_closed_as_it_arrives_stays_closed(shop):
    shop.graded_run()
    async with reviewing(shop) as ui:
        arrived, opened = asyncio.Event(), []

        async def load():
            opened.append(await arrived.wait())

        await ui.app.push_screen(waiting := Waiting("Edit", load))
        await ui.sees("Loading…")
        waiting.do_close()
        arrived.set()
        await ui.until(lambda: not waiting.is_attached)
    assert opened == []


async def test_keys_that_wait_for_a_refused_change_are_dropped(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        shop.reword("revenue", "What is the turnover?")
        await ui.press("A", "enter", "q", "-")
        await ui.sees("The question was edited")
        await ui.press("escape", "+")
        await ui.labels_settle()
    assert shop.labels(run) == {"revenue": "+"}


async def test_a_question_that_is_decided_elsewhere_still_leads_to_an_open_one(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.press("j", "j")
        shop.label(run, "odd", VERDICT_BAD, "mine")
        await ui.sees("labelled: mine")
        await ui.press("-")
        assert current(ui) == "revenue"


async def test_attempts_that_a_label_settles_are_skipped(make_shop, service, monkeypatch):
    shop = make_shop(agents={"service": service.agent})
    service.allow()
    run = shop.client.wait(shop.start(repeat=3))
    answering = held_back(monkeypatch, shop.client.results, "LabelResult")
    async with reviewing(shop) as ui:
        await ui.press("-", "+", "+")
        assert current(ui) == "odd"
        await ui.press("u")
        answering.set()
        await ui.labels_settle()
    assert shop.labels(run) == {"revenue": "-", "unpaid": "+"}
    assert shop.reread(run).scores.needs_review == 3


async def test_leaving_says_that_labels_are_still_on_their_way(shop, monkeypatch):
    run = shop.graded_run()
    answering = held_back(monkeypatch, shop.client.results, "LabelResult")
    async with reviewing(shop) as ui:
        await ui.press("-", "+", "ctrl+c")
    words = parting_words(ui.app)
    assert next(words).startswith("Storing 2 labels")
    answering.set()
    assert not any("NOT stored" in said for said in words)
    assert shop.labels(run) == {"revenue": "-", "unpaid": "+"}


async def test_a_label_that_fails_stays_on_screen_until_it_is_stored(own_client, shop_database):
    shop = Shop(own_client, "shop", shop_database)
    run = shop.graded_run()
    store = own_client.backend.home.store
    async with reviewing(shop) as ui:
        with closing(sqlite3.connect(store, isolation_level=None)) as connection:
            connection.execute(
                "CREATE TRIGGER full BEFORE INSERT ON labels "
                "BEGIN SELECT raise(FAIL, 'disk full'); END"
            )
            await ui.press("+")
            await ui.sees("1 label NOT STORED", "UNSTORED")
            await ui.press("k", "-", "u")
            await ui.until(lambda: ui.app.labels.failed)
            await ui.sees("+ good · not stored yet")
            assert "sqlassay label 1 revenue good" in next(parting_words(ui.app))
            await ui.press("1", "q")
            await ui.sees("would be lost")
            connection.execute("DROP TRIGGER full")
        await ui.press("enter")
        await ui.labels_settle()
        await ui.no_longer_sees("NOT STORED")
    assert shop.labels(run) == {"revenue": "+"}


async def test_accepting_adds_an_expected_query_and_undo_takes_it_out(shop):
    run = shop.graded_run()
    expected, generated = CASES[1][3:]
    async with reviewing(shop) as ui:
        await ui.press("A", "enter")
        await ui.dialogs_close()
        await ui.labels_settle()
        assert shop.case("revenue").expected_sql == [expected, generated]
        assert shop.labels(run)["revenue"].startswith("+")
        await ui.press("u")
        await ui.until(lambda: shop.case("revenue").expected_sql == [expected])
        await ui.labels_settle()
    assert shop.labels(run) == {}


async def test_views_of_one_answer(shop, tmp_path):
    shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.sees("APAC")
        await ui.press("o")
        await ui.no_longer_sees("APAC")
        await ui.press("o", "shift+tab", "enter")
        await ui.sees("total = revenue", "off by")
        await ui.press("escape", "z")
        await ui.no_longer_sees("Model SQL")
        await ui.press("z", "n")
        await ui.sees("Expected SQL, 1 of 2")
        await ui.press("c")
        await ui.sees("Expected SQL, 2 of 2", "'due'")
        await ui.press("y", "W", "enter")
        await ui.sees("Wrote")
        assert ui.app.clipboard == (tmp_path / "model.sql").read_text().strip() == CASES[3][4]
        await ui.press("e")
        await ui.sees("Edit unpaid", "Schema")


@pytest.mark.parametrize(
    ("terms", "listed"),
    [("is:bad,good", ["largest", "count"]), ("tag:money reason:error", ["largest"])],
)
async def test_the_list_filters_by_verdict_reason_and_tag(shop, terms, listed):
    shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.type(f"/{terms}", "enter")
        assert [ui.page.feed.result(name).case_id for name in ui.page.results.rows] == listed
        await ui.sees("no such column: total")


async def test_long_tables_are_paged_from_the_server(make_shop):
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) "
    case = ("long", "Numbers?", "", f"{numbers}SELECT i, i FROM n", f"{numbers}SELECT i, -i FROM n")
    shop = make_shop(cases=[case])
    shop.graded_run()
    async with reviewing(shop) as ui:
        tables = ui.page.comparison.tables
        assert len(tables.rows) == 100
        await ui.press("shift+tab", "G")
        await ui.until(lambda: len(tables.rows) == tables.compared.comparison.kept_rows > 100)
        await ui.press("G")
        await ui.sees(f"row {len(tables.rows)}")


async def test_extra_rows_stand_beside_missing_rows_without_being_paired(make_shop):
    queries = [f"SELECT {row} UNION ALL SELECT 1, 1" for row in ("2, 2 UNION SELECT 3, 3", "7, 7")]
    shop = make_shop(cases=[("who", "Who?", "", *queries)])
    shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.sees("2 missing, 1 extra, 1 same")
        assert any(re.search(r"> +7 +7 +│ < +2 +2", line) for line in ui.screen().splitlines())


async def test_stacked_queries_are_not_shuffled_and_columns_scroll_from_the_list(make_shop):
    values = ", ".join(f"'{letter * 20}' AS {letter}" for letter in "xy")
    queries = [f"SELECT {values}, id FROM {table}" for table in ("customers", "orders")]
    queries[1] = queries[1].replace(", id", ", amount")
    shop = make_shop(cases=[("who", "Who?", "", *queries)])
    shop.graded_run()
    async with reviewing(shop, size=(80, 40)) as ui:
        await ui.sees("FROM customers")
        assert re.findall(r"│ ([<>]) +(amount|id|FROM)", ui.screen())[:4] == [
            (">", "amount"),
            (">", "FROM"),
            ("<", "id"),
            ("<", "FROM"),
        ]
        await ui.press("h", "h")
        await ui.sees("column 1 of")
        await ui.press("l")
        await ui.sees("column 2 of 3")


async def test_expired_tables_can_be_executed_again(make_shop):
    shop = make_shop(keep_tables_days=0)
    shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.sees("These tables have expired.", "status = 'paid'")
        await ui.press("v")
        await ui.sees("[200.75]", "executed after grading")


async def test_the_judges_reasoning_and_agreement_are_shown(make_shop, service):
    shop = make_shop(judge=service.judge)
    shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.type("/is:judged", "enter")
        await ui.sees("wrong_filter", "It counts unpaid orders.")
        await ui.press("+", "-")
        await ui.labels_settle()
        await ui.command("judge agrees")
        await ui.sees("They agree on 1 of 2")


async def test_users_text_stays_text(make_shop):
    question = "[/x] a[b]c \x1b[31m 宽 " + "long " * 2000
    values = "SELECT '[/x]', char(27) || '[2J', NULL, 'NULL', {} UNION ALL SELECT 1, 2, 3, 4, 5"
    case = ("[b]", question, "[/t]", values.format("1.23456789"), values.format("1.23556789"))
    shop = make_shop(cases=[case])
    shop.graded_run()
    async with reviewing(shop, size=(160, 40)) as ui:
        await ui.sees("[/x] a[b]c \\x1b[31m 宽", "\\x1b[2J", "'NULL'", "[1.23556789]", "+0.001")
        visits = [("m", "Note on [b]"), ("e", "Edit [b]"), ("1", "1 case"), ("D", "Delete 1 case?")]
        for key, heading in visits:
            await ui.press(key)
            await ui.sees(heading, "a[b]c")
            assert "\x1b" not in ui.screen()
            await ui.press("escape")


async def test_marks_that_a_filter_hides_are_told_as_it_is_typed(shop):
    shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.type("*/odd", "enter")
        assert "5 marked, 4 of them not listed" in ui.page.results.caption.plain
