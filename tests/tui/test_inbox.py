import pytest

from sqlassay_server.model.draft import DISLIKED
from sqlassay_server.model.finding import Finding
from tests.tui.drafts import WRONG, disliked, draft, put, waiting
from tests.tui.driver import driving, held_back


def approved(shop):
    return [each.case_id for each in shop.cases()]


@pytest.fixture
def shop(make_shop):
    return make_shop(cases=[])


async def test_keys_typed_ahead_decide_in_order_and_undo_goes_back_through_them(shop):
    put(shop, "a", "b", "c", "d")
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("4 Inbox (4)", "Press 4 to approve")
        await ui.press(*"4+-j+++")
        await ui.sees("1 draft, 2 cases", "no longer waits")
        assert (approved(shop), waiting(shop)) == (["a", "d"], ["c"])
        await ui.press(*"uu++-")
        await ui.sees("No draft waits. Press r to run the 3 cases")
        assert (approved(shop), waiting(shop)) == (["a", "b", "c"], [])
        await ui.press("r")
        await ui.sees("all 3")


async def test_bulk_approval_leaves_what_is_not_ready_and_one_key_undoes_it(shop):
    flagged = draft("void", findings=(Finding("empty", "It finds nothing."),))
    put(shop, "a", draft("bare", ""), disliked(), flagged, "b", draft("next", follows="void"))
    async with driving(shop.client, shop.name) as ui:
        await ui.type("4/-is:flagged", "enter", "*", "+")
        await ui.sees("+ approved 2 drafts", "1 draft without a question", "without expected SQL")
        await ui.sees("Left next: It follows `void`")
        assert approved(shop) == ["a", "b"]
        await ui.press("u", "space", "space", "-")
        await ui.sees("- rejected 2 drafts")
    assert (approved(shop), waiting(shop)) == ([], ["bad", "void", "b", "next"])


async def test_a_query_that_was_disliked_later_is_only_approved_alone(shop):
    put(shop, draft("doubted", warnings=(DISLIKED,)), "b")
    async with driving(shop.client, shop.name) as ui:
        await ui.press("4", "*", "+")
        await ui.sees("Left 1 draft whose query a user disliked.")
        assert approved(shop) == ["b"]
        await ui.press("g", "+")
        await ui.sees("No draft waits")
    assert approved(shop) == ["b", "doubted"]


async def test_a_missing_question_is_asked_for_and_its_text_is_never_lost(shop):
    put(shop, draft("bare", ""), "b")
    async with driving(shop.client, shop.name, size=(80, 24)) as ui:
        await ui.press("4", "v")
        await ui.sees("needs question", "Result: 5 rows")
        await ui.press("+", "enter")
        await ui.sees("Write the question that", "SELECT id AS bare_id")
        await ui.type("Which", "escape", "left", "enter", "+")
        await ui.sees("Your unsaved text is back")
        await ui.press("end", *" orders?", "enter", "-")
        await ui.sees("No draft waits")
    assert [case.question for case in shop.cases()] == ["Which orders?"]


async def test_disliked_sql_is_shown_as_wrong_and_is_not_expected_by_accident(shop):
    put(shop, disliked())
    async with driving(shop.client, shop.name, size=(80, 24)) as ui:
        await ui.press("4")
        await ui.sees("What went wrong", "Far too [b]low[/]\\x1b[2J", "We took in nothing.")
        await ui.press("+", *"/* ok */ ", "ctrl+o")
        await ui.sees("Expect the disliked SQL?")
        await ui.press("enter", "ctrl+o", "right", "enter")
        await ui.sees("still needs expected SQL")
        assert (shop.case("bad").expected_sql, waiting(shop)) == ([], ["bad"])
        await ui.press("+", "down", "end", *["backspace"] * 5, *"paid'", "ctrl+o")
        await ui.sees("No draft waits")
    assert shop.cases()[0].expected_sql == [WRONG.replace("Paid", "paid")]


async def test_disliked_sql_can_be_declared_right(shop):
    put(shop, disliked())
    async with driving(shop.client, shop.name) as ui:
        await ui.press("4", "e", "ctrl+o", "left", "enter")
        await ui.sees("Expected SQL", "What went wrong", "Result: 1 row")
    assert (shop.case("bad").expected_sql, waiting(shop)) == ([WRONG], ["bad"])


async def test_a_follow_up_is_approved_with_its_earlier_turns_or_rejected_with_them(shop):
    put(shop, "a", "one", draft("two", follows="one"), disliked(follows="two"))
    async with driving(shop.client, shop.name) as ui:
        await ui.press("4", "-")
        await ui.sees("with 2 later turns")
        await ui.press("u", "j", "+")
        await ui.sees("Earlier turns still wait", "AS one_id", "AS two_id")
        await ui.press("+", "enter")
        await ui.dialogs_close()
        await ui.press("+")
        await ui.sees("Earlier turns still wait")
        await ui.press("ctrl+o")
        await ui.sees("+ approved 2 drafts", "turn 3: What was paid?")
    assert approved(shop) == ["one", "two"]


async def test_others_changes_never_put_another_draft_under_a_key(shop, monkeypatch):
    put(shop, "a", "b", "c")
    async with driving(shop.client, shop.name) as ui:
        await ui.press("4")
        await ui.sees("3 drafts,")
        shop.client.reject_drafts(shop.name, "a")
        await ui.sees_line("▸", "About a?", "decided elsewhere")
        await ui.press("+", "j")
        await ui.no_longer_sees("About a?")
        shop.reword("b", "Reworded?")
        await ui.sees("changed by someone else", "Reworded?")
        sending = held_back(monkeypatch, shop.client.drafts, "DecideDrafts")
        await ui.press("+", "+", "+")
        sending.set()
        await ui.sees("Left b: Someone else has changed it.")
        assert approved(shop) == []
        await ui.press("+")
        await ui.sees("1 draft, 1 case")
    assert approved(shop) == ["b"]


async def test_undoing_a_rejection_leaves_the_case_that_another_has_made_of_it(shop):
    put(shop, "a", "b", draft("bare", ""))
    async with driving(shop.client, shop.name) as ui:
        await ui.press("4", "space", "space", "-")
        await ui.sees("- rejected 2 drafts")
        shop.client.reopen_drafts(shop.name, "a")
        shop.client.approve_drafts(shop.name, "a")
        await ui.sees("1 draft, 1 case")
        await ui.press("u")
        await ui.sees("Left a: Someone else has approved it since.")
        assert (approved(shop), waiting(shop)) == (["a"], ["b", "bare"])
        await ui.type("j+Which?")
        await ui.sees("Write the question of")
        shop.client.reject_drafts(shop.name, "bare")
        await ui.press("enter")
        await ui.sees("Someone else has rejected this draft.", "Which?")
