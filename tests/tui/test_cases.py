import sys

from tests.tui.driver import driving
from tests.tui.shop import CASES


async def test_writing_a_case_with_the_schema_a_preview_and_two_queries(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.type("aWho buys?", "enter", *"people, new", "enter", *"SELECT nome FROM ")
        await ui.sees("Schema, sqlite")
        await ui.press("tab", "right")
        await ui.sees("region text")
        await ui.press("enter", "ctrl+n", *"SELECT id FROM customers", "ctrl+r")
        await ui.sees("Result: 3 rows")
        await ui.press("ctrl+o")
        await ui.sees("Not saved", "no such column: nome", "Expected SQL, 1 of 2")
        await ui.press(*["right"] * 9, "backspace", "a", "ctrl+t")
        await ui.type("buyers", *["tab"] * 5)
        await ui.type("2024-12-31T12:00:00", *["tab"] * 5)
        await ui.type("0", "tab", "right", "ctrl+o")
        await ui.no_longer_sees("Settings of this case")
        await ui.press("ctrl+o")
        await ui.sees("6 cases", "2 queries")
    case = shop.case("buyers")
    assert case.expected_sql == ["SELECT name FROM customers", "SELECT id FROM customers"]
    assert (case.question, case.tags) == ("Who buys?", ["people", "new"])
    assert (case.policy.extra_columns, case.as_of) == ("allow", "2024-12-31T12:00:00")
    assert (case.policy.HasField("decimals"), case.policy.decimals) == (True, 0)


async def test_an_edit_from_elsewhere_appears_and_a_stale_one_is_refused(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("e", "end", *" WHERE id > 1")
        shop.reword("count", "How many sales?")
        await ui.press("ctrl+o")
        await ui.sees("Someone else changed this case", "WHERE id > 1")
        await ui.press("escape")
        await ui.sees("Unsaved changes")
        await ui.press("right", "right", "enter")
        await ui.sees("5 cases", "How many sales?")
    assert shop.case("count").expected_sql == ["SELECT count(*) FROM orders"]


async def test_editing_in_the_users_editor(shop, monkeypatch, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('WHERE id > 3')")
    monkeypatch.setenv("EDITOR", f"'{sys.executable}' '{editor}'")
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("E")
        await ui.sees("WHERE id > 3", "Result: 1 row")
        await ui.press("ctrl+o")
        await ui.dialogs_close()
    assert shop.case("count").expected_sql == ["SELECT count(*) FROM orders\nWHERE id > 3"]


async def test_a_phrasing_shares_its_cases_sql(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.type("pNumber of orders?", "enter")
        await ui.sees("6 cases", "≈2")
        await ui.press("v")
        await ui.sees("Result: 1 row")
    assert shop.cases()[-1].expected_sql == shop.case("count").expected_sql


async def test_marked_cases_are_tagged_deleted_and_brought_back(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("space", "space", "t", *"core", "enter", *"money", "enter")
        await ui.dialogs_close()
        assert [list(case.tags) for case in shop.cases()[:2]] == [["orders", "core"], ["core"]]
        await ui.press("D", "enter")
        await ui.sees("3 cases")
        await ui.dialogs_close()
        await ui.press("u")
        await ui.sees("5 cases")
    assert len(shop.cases()) == 5


async def test_keys_typed_during_a_change_meet_the_changed_list(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.press("D", "enter", "D", "enter", *"aOne?", "ctrl+o", *"aTwo?", "ctrl+o")
        await ui.sees("Two?", "5 of 5")
    kept = [case[1] for case in CASES[2:]]
    assert [case.question for case in shop.cases()] == [*kept, "One?", "Two?"]


async def test_clearing_the_filter_leaves_the_cursor_on_its_case(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.type("/unpaid", "enter", "escape")
        await ui.sees("4 of 5")


async def test_the_mouse_chooses_rows_tabs_and_keys(shop):
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("5 cases")
        await ui.pilot.click(offset=(20, 5))
        await ui.sees("3 of 5", "max(amount)")
        await ui.pilot.click(offset=(ui.screen().index("2 Runs"), 0))
        await ui.sees("No runs yet")
        await ui.pilot.click(offset=(2, 28))
        await ui.sees("Start a run")
