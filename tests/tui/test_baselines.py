"""Comparing runs, a pinned baseline, run options, the gate and the breakdown."""

import pytest

from sqlassay.v1.common_pb2 import VERDICT_BAD
from sqlassay.v1.runs_pb2 import CompareRunsRequest, GetRunBreakdownRequest
from tests.tui.driver import driving
from tests.tui.shop import CASES, CHANGED_ANSWERS


def listed(ui):
    return [ui.page.feed.result(name).case_id for name in ui.page.results.rows]


async def test_two_runs_are_compared_and_a_regression_is_relabelled(shop):
    shop.graded_run()
    new = shop.graded_run(CHANGED_ANSWERS, note="shorter prompt")
    async with driving(shop.client, shop.name) as ui:
        await ui.press("2")
        await ui.sees("shorter prompt")
        await ui.press("d")
        await ui.sees("1 regressed, 1 fixed, 3 unchanged", "p = 1, could be chance", "changed: ")
        await ui.sees_line("SELECT COUNT(id)", "SELECT COUNT(id)")
        await ui.sees("WHERE id > 1")
        await ui.press("j")
        await ui.sees_line("MAX(total)", "MAX(amount)")
        await ui.press("k", "enter")
        await ui.sees("[4]", "[5]")
        await ui.press("+")
        await ui.labels_settle()
        await ui.press("q")
        await ui.sees("0 regressed, 1 fixed, 4 unchanged")
        assert ui.page.main.current.case.case_id == "largest"
    assert shop.labels(new) == {"count": "+"}


async def test_unchanged_cases_are_paged_in_after_the_changes(shop, monkeypatch):
    monkeypatch.setattr("sqlassay_tui.screens.compare._UNCHANGED_PER_PAGE", 1)
    old = shop.graded_run()
    new = shop.graded_run({"largest": CASES[2][3], "odd": "SELECT region FROM customers"})
    unasked = shop.client.runs.CompareRuns(CompareRunsRequest(base=old.name, new=new.name))
    assert (unasked.unchanged, list(unasked.unchanged_cases)) == (4, [])
    async with driving(shop.client, run=new) as ui:
        await ui.press("d")
        await ui.sees("4 unchanged", "new vs expected:")
        await ui.press("j")
        await ui.sees("2 of 5")
        rows = [case.case_id for case in ui.page.main.cases]
        assert rows == ["largest", "revenue", "unpaid", "odd", "count"]
        await ui.press("j", "j")
        await ui.sees_line("SELECT name", "SELECT region")
        await ui.press("enter", "q")
        await ui.sees("Why  ", "4 of 5")


async def test_a_comparison_is_filtered_and_grouped_over_all_its_pages(shop, monkeypatch):
    monkeypatch.setattr("sqlassay_tui.screens.compare._UNCHANGED_PER_PAGE", 1)
    shop.graded_run()
    new = shop.graded_run(CHANGED_ANSWERS)
    async with driving(shop.client, run=new, size=(80, 24)) as ui:
        await ui.press("d")
        await ui.sees("Why  ")
        await ui.type("/is:fixd")
        await ui.sees("Did you mean fixed?")
        await ui.press("escape", *"/-is:unchanged", "enter")
        await ui.sees("2 of 5 cases")
        await ui.press("escape", "S", "}")
        await ui.sees("▸ 1 fixed: the old answer used a column that was not found", "group 2 of")
        await ui.press("enter")
        await ui.until(lambda: hasattr(ui.page, "feed") and listed(ui) == ["largest"])


async def test_runs_of_other_cases_are_said_not_to_be_comparable(shop):
    oldest = shop.graded_run()
    shop.graded_run()
    shop.graded_run(case_ids=["count"])
    async with driving(shop.client, shop.name) as ui:
        await ui.press("2")
        await ui.sees("1 of 3")
        await ui.type(f"d#{oldest.number}", "enter")
        await ui.sees(f"From run #{oldest.number}", "not comparable", "4 removed", "revenue")
        await ui.sees("SUM(o.amount) AS total")


async def test_a_pinned_baseline_shows_in_the_run_and_the_review(shop):
    old, new = shop.graded_run(), shop.graded_run(CHANGED_ANSWERS)
    async with driving(shop.client, run=new) as ui:
        await ui.sees("1 of 5")
        await ui.press("2")
        await ui.sees("1 of 2")
        await ui.press("j", "B")
        await ui.sees(f"#{old.number} ★")
        await ui.press("k", "enter")
        await ui.sees(f"Against run #{old.number}: 1 regressed, 1 fixed, 3 unchanged", "REGRESSED")
        await ui.type("3/is:fixed", "enter")
        assert listed(ui) == ["largest"]
        await ui.press("c")
        await ui.sees("Baseline's SQL (- bad)", "MAX(total)")
        await ui.press("c")
        await ui.no_longer_sees("MAX(total)")
        await ui.press("-")
        await ui.labels_settle()
        await ui.press("q")
        await ui.sees("1 regressed, 0 fixed, 4 unchanged")
        await ui.press("2", "j", "B")
        await ui.no_longer_sees("★")
        await ui.press("k", "enter")
        await ui.no_longer_sees("REGRESSED")


async def test_the_options_of_a_run_and_its_gate(make_shop, service):
    shop = make_shop(agents={"service": service.agent})
    service.allow()
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("r")
        await ui.fill({"Note": "new prompt", "Only tags": "money", "Sample": "1", "Repeat": "0"})
        await ui.press("enter")
        await ui.sees("Repeat must be a whole number")
        await ui.fill({"Repeat": "2", "Fail under": "90%"})
        await ui.press("enter")
        await ui.sees("2/2", "Gate × failed", "new prompt", "each case 2 times")
    results = list(shop.client.list_results(shop.runs()[0]))
    assert [(list(each.tags), each.attempt) for each in results] == [(["money"], 1), (["money"], 2)]


async def test_running_the_last_failures(make_shop, service):
    shop = make_shop(agents={"service": service.agent})
    shop.graded_run()
    service.allow()
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("r", "tab", "tab", "right", "ctrl+o")
        await ui.sees("4/4")
        assert "count" not in listed(ui)


async def test_a_flaky_case_is_marked_and_found(make_shop, service):
    shop = make_shop(agents={"service": service.agent})
    service.allow()
    service.just_once[CASES[0][1]] = CHANGED_ANSWERS["count"]
    run = shop.client.wait(shop.start(repeat=2))
    async with driving(shop.client, run=run) as ui:
        await ui.sees("1/2 flaky")
        await ui.type("/is:flaky", "enter")
        assert listed(ui) == ["count", "count"]
        await ui.press("b")
        await ui.sees("Flaky 1 case: count")


@pytest.mark.parametrize(("facet", "tabs"), [("causes", 0), ("reasons", 2)])
async def test_each_count_of_the_breakdown_opens_as_many_results(shop, facet, tabs):
    run = shop.graded_run()
    shop.label(run, "count", VERDICT_BAD)
    counts = getattr(shop.client.runs.GetRunBreakdown(GetRunBreakdownRequest(name=run.name)), facet)
    assert sum(each.count for each in counts) == len(CASES)
    async with driving(shop.client, run=run) as ui:
        await ui.press("b")
        await ui.sees("95% interval", "money", "person 1")
        await ui.press(*["tab"] * tabs)
        for each in counts:
            await ui.press("enter")
            await ui.until(lambda: ui.page.feed.loaded.is_set())
            assert len(listed(ui)) == each.count
            await ui.press("q", "j")
