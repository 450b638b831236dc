"""Rulings, repairs, shared causes and cases to fix."""

import asyncio
import threading

import pytest

from sqlassay.client import SqlassayError
from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.state.repairs import RepairSearches
from tests.tui.driver import driving
from tests.tui.shop import RULED_CASES
from tests.tui.test_review import current, reviewing


@pytest.fixture
def shop(make_shop):
    return make_shop(cases=RULED_CASES, grading={})


@pytest.fixture
def short_rest(monkeypatch):
    monkeypatch.setattr("sqlassay_tui.state.repairs._REST_SECONDS", 0.01)


def listed(ui):
    return [ui.page.feed.result(name).case_id for name in ui.page.results.rows]


async def test_cases_to_fix_come_after_answers_and_a_ruling_can_be_overruled(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.sees("? 1 to review  ? 1 case to fix")
        assert listed(ui)[:2] == ["odd", "void"]
        await ui.press("+")
        await ui.sees("Case   to fix: the expected SQL finds nothing", "e edit case")
        await ui.type("/is:to_fix", "enter")
        assert listed(ui) == ["void"]
        await ui.press("escape", *"/is:ruled", "enter")
        assert "share" in listed(ui)
        await ui.press("escape", *"/case:share", "enter")
        await ui.sees("Ruling + good · percent")
        await ui.press("-")
        await ui.sees("Label  - bad")
        await ui.labels_settle()
        assert shop.labels(run) == {"odd": "+", "share": "-"}
        await ui.press("x")
        await ui.sees_line("+ good", "share", "ruled ·")


async def test_the_miss_in_view_is_repaired_unasked_and_a_key_shows_its_sql(shop, short_rest):
    run = shop.graded_run(case_ids=["total"])
    async with reviewing(shop) as ui:
        await ui.sees("Repair matches on this data")
        await ui.press("f")
        await ui.sees("Repaired SQL", next(shop.client.list_results(run)).repair.sql)


async def test_scrolling_piles_up_no_searches_and_a_failed_one_is_silent(short_rest):
    searched, may_end, tasks = [], threading.Event(), []

    class Unreachable:
        def explain_result(self, result, *, only_if_free):
            searched.append((result.name, only_if_free))
            may_end.wait(40)
            raise SqlassayError("The database is out of reach.")

    searches = RepairSearches(
        Unreachable(), lambda work: tasks.append(asyncio.create_task(work())), pytest.fail
    )

    async def rest_on(*names):
        for name in names:
            searches.want(Result(name=name, explainable=True))
        await asyncio.sleep(0.03)

    for names in ("ab", "c", "d"):
        await rest_on(*names)
    may_end.set()
    await tasks[0]
    await tasks[1]
    await rest_on("b")
    assert (searched, len(tasks)) == ([("b", True), ("d", True)], 2)


async def test_a_run_is_explained_and_a_shared_cause_leads_to_its_answers(shop):
    shop.graded_run({case[0]: case[3] for case in RULED_CASES if case[3]})
    run = shop.graded_run()
    async with driving(shop.client, shop.name, run=run) as ui:
        await ui.sees("F explain")
        await ui.press("F")
        await ui.sees("Found a repair for 2 of 2 misses", "Shared causes")
        summary = shop.client.get_breakdown(run).shared_causes[0].summary
        await ui.press("escape")
        await ui.sees(f"Shared cause: {summary[:40]}")
        await ui.press("b")
        await ui.sees("Cases to fix void", f"▸ {summary[:40]}")
        await ui.press("enter")
        await ui.until(lambda: hasattr(ui.page, "comparison"))
        assert sorted(listed(ui)) == ["revenue", "total"]
        await ui.press("escape", "d")
        await ui.sees(f"regressed: {summary[:40]}")
        await ui.press("shift+tab", "enter")
        await ui.sees("case:revenue,total")
        assert current(ui) == "revenue"


async def test_a_run_from_before_rulings_is_set_off_and_one_key_regrades_it(make_shop, monkeypatch):
    shop = make_shop(cases=RULED_CASES[-1:])
    old, new = shop.graded_run(), shop.graded_run()
    list_runs = shop.client.runs.ListRuns

    def as_of_an_older_release(request):
        page = list_runs(request)
        for run in page.runs:
            if run.name == old.name:
                run.MergeFrom(Run(before_rulings=True, grading_hash="older"))
        return page

    monkeypatch.setattr(shop.client.runs, "ListRuns", as_of_an_older_release)
    async with driving(shop.client, shop.name) as ui:
        await ui.press("2")
        await ui.sees("┊ rulings", "not comparable")
        await ui.press("d")
        await ui.sees(f"U regrade #{old.number}")
        await ui.press("U", "enter")
        await ui.sees("regraded")
        regraded = shop.runs()[0]
        assert regraded.regraded_from == old.run_id
        await ui.press("d", "enter")
        await ui.sees(f"From run #{regraded.number} to run #{new.number}")
