"""Turns, replies and steps on the screens."""

import json

import pytest

from sqlassay.names import product_name
from sqlassay.v1.cases_pb2 import Case, ImportCasesRequest
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.results_pb2 import Doubt, Result, TextSpan
from sqlassay_tui.flows.case_settings import variable_lines, variables_from
from sqlassay_tui.shell import InputError
from sqlassay_tui.state.run_feed import is_same_answer
from sqlassay_tui.state.turn_order import TurnOrder
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.text.conversation import turn_lines
from sqlassay_tui.text.whole_answer import reply_text
from tests.tui.driver import driving
from tests.tui.shop import CASES, Shop, unused_name

COUNT, TOTAL = "SELECT count(*) FROM orders", "SELECT sum(amount) FROM orders"
PAID = f"{COUNT} WHERE status = 'paid'"
# They come after the shop's first case, `count`.
MORE_CASES = [
    {"id": "sum", "question": "What do orders add up to?", "sql": TOTAL},
    {"id": "paid", "question": "How many of them are paid?", "sql": PAID, "follows": "count"},
    {"id": "big", "question": "And over 100?", "sql": f"{PAID} AND id < 4", "follows": "paid"},
    {"id": "names", "question": "Who buys?", "expects": "refusal", "variables": {"user": "a\nb"}},
]
ANSWERS = {
    "count": {"sql": COUNT, "reply": "😀 [b]Hm[/b].\n" + "Let me see.\n" * 30 + "It is 77 orders."},
    "sum": {"queries": [f"{TOTAL} WHERE id > 0", COUNT]},
    "paid": {"reply": "Paid in which year?", "kind": "clarification"},
    "big": {"sql": COUNT},
    "names": {"sql": "SELECT name FROM customers"},
}


def json_file(rows):
    return File(filename="rows.json", content=json.dumps(rows).encode())


def with_turns(shop):
    request = ImportCasesRequest(parent=product_name(shop.name), file=json_file(MORE_CASES))
    assert not list(shop.client.cases.ImportCases(request))[-1].summary.rejected
    return shop


def answered(shop, answers):
    rows = [{"id": case_id, **answer} for case_id, answer in answers.items()]
    return shop.client.wait(shop.start(answers=json_file(rows)))


@pytest.fixture(scope="module")
def graded(client, shop_database):
    shop = with_turns(Shop(client, unused_name(), shop_database, CASES[:1], grading={}))
    answered(shop, ANSWERS | {"paid": {"sql": PAID}})
    answered(shop, ANSWERS)
    return shop


async def test_turns_stand_under_each_other_and_go_and_come_back_in_order(make_shop):
    shop = with_turns(make_shop(cases=CASES[:1]))
    async with driving(shop.client, shop.name) as ui:
        await ui.sees("└ How many of them", "  └ And over 100?", "refusal", "user=a b")
        await ui.press("space", "space", "D", "enter")
        await ui.sees("`paid` cannot be deleted")
        assert len(shop.cases()) == 5
        await ui.press("escape", "space", "D", "enter")
        await ui.sees("2 cases")
        await ui.type("u")
        await ui.sees("5 cases")
        await ui.type("/is:turn over", "enter")
        await ui.sees("turn 3: And over 100?", "1 of 5 cases")


async def test_a_new_turn_outlives_the_terminal_and_an_edit_keeps_its_settings(make_shop):
    shop = with_turns(make_shop(cases=CASES[:1]))
    async with driving(shop.client, shop.name) as ui:
        await ui.type("G>Why?", "ctrl+t", *["tab"] * 7, "left", "ctrl+o")
        await ui.sees("Follows   names · Who buys?", "Expects   a refusal")
        assert ui.app.unsaved.listed() == [Key(shop.name, "a new turn after names")]
    async with driving(shop.client, shop.name) as ui:
        await ui.press("G", ">", "ctrl+o", "e", "ctrl+t", *["tab"] * 7, "end", "ctrl+u")
        await ui.type("team=eu", "ctrl+o", "ctrl+o")
        await ui.sees("└ Why? · team=eu")
        await ui.press("k", "e", "shift+tab", "shift+tab", "end", "!", "ctrl+o")
        await ui.sees("Who buys?!")
    *_, names, turn = shop.cases()
    assert (names.expects, names.variables) == ("refusal", {"user": "a\nb"})
    assert (turn.follows, turn.expects, turn.variables) == ("names", "refusal", {"team": "eu"})


async def test_review_shows_steps_replies_and_earlier_turns(graded):
    async with driving(graded.client, graded.name, size=(80, 24)) as ui:
        await ui.press("3")
        await ui.sees("1 matches 1 row · SELECT sum(amount) FROM orders WHERE id > 0", "2 graded")
        await ui.press("A", "enter")
        await ui.type("/is:misstated", "enter")
        await ui.sees("»reply« turn 1:", "It is »77« orders.")
        await ui.press("tab", "g")
        await ui.sees("😀 [b]Hm[/b].")
        await ui.press("shift+tab", "escape", *"/is:asked_back", "enter", "f")
        await ui.sees("Reply · a clarifying question", "Paid in which year?", "no SQL to repair")
        await ui.press("escape", *"/is:hold_back", "enter", "A")
        await ui.sees("None: it expects a refusal.", "so no query can pass")
        await ui.press("escape", *"/case:big", "enter")
        await ui.sees_line("1 + How many orders", "2 - How many of them")
        await ui.press("H")
        await ui.sees("Conversation up to big", "Turn 1 · count · + good")
        await ui.press("escape", "U", "enter")
        await ui.sees("big is now - bad", "graded again: turn 3:")
    assert graded.case("sum").expected_sql == [TOTAL]


async def test_the_breakdown_leads_to_a_broken_turn_and_a_comparison_shows_words(graded):
    async with driving(graded.client, graded.name) as ui:
        await ui.press("b")
        await ui.sees("good conversations 0.0% of 1 · asked back 1", "First broken turns")
        await ui.press("tab", "enter")
        await ui.sees("case:paid", "Paid in which year?")
        await ui.press("d")
        await ui.sees("-- after turn 1, + good: How many", "-- Paid in which year?")


async def test_a_run_can_tell_each_turn_the_expected_history(make_shop, service):
    shop = with_turns(make_shop(cases=CASES[:1], agents={"service": service.agent}))
    service.allow()
    async with driving(shop.client, shop.name) as ui:
        await ui.press("r", "shift+tab", "right", "ctrl+o")
        await ui.sees("expected history")
    assert shop.client.wait(shop.runs()[0]).history == "expected"


def test_a_huge_reply_keeps_its_marks_and_drives_no_terminal():
    reply = "\x1b[2J😀" + "a " * 500_000 + "77" + " b" * 500_000
    mark = TextSpan(start=reply.index("77"), end=reply.index("77") + 2)
    result = Result(reply=reply, doubts=[Doubt(reply_marks=[mark])])
    shown = reply_text(result).plain
    assert shown.startswith("\\x1b[2J😀") and "a »77« b" in shown and len(shown) < 5000
    assert len(reply_text(result, whole=True)) > len(reply)


@pytest.mark.parametrize("count", [1, 2, 4, 99])
def test_earlier_turns_fit_their_room_and_end_with_the_nearest(count):
    earlier = [Result(turn=turn, question=f"Q{turn} 北京" * 30) for turn in range(1, count + 1)]
    for most in (1, 3):
        lines = turn_lines(earlier, 76, most)
        assert len(lines) == min(most, count) and all(each.cell_len <= 76 for each in lines)
        assert f"Q{count} " in lines[-1].plain


def test_no_case_is_left_off_the_list_whatever_it_follows():
    follows = {"b": "a", "x": "y", "a": "", "y": "x", "c": "not loaded"}
    order = TurnOrder([Case(case_id=id, follows=before) for id, before in follows.items()])
    assert [case.case_id for case in order.cases] == list("abcxy")


def test_variables_come_back_from_their_lines_as_they_were():
    variables = {"a": "x=y", "b": "", "c": " é", "d": '"q"', "e": "1\n2\u2028", "f": "\x1b"}
    assert variables_from(variable_lines(variables)) == variables


@pytest.mark.parametrize("typed", ["user", "=ana", "a=1\na=2", 'a="open', 'a="\\ud800"'])
def test_variables_that_cannot_be_read_are_refused(typed):
    with pytest.raises(InputError):
        variables_from(typed)


def test_a_label_reaches_the_same_sql_only_if_no_words_set_it_apart():
    plain = Result(generated_sql=COUNT, reply="It is 5.", sql_fingerprint="sql")
    assert is_same_answer(plain, Result(generated_sql=COUNT, reply="Five.", sql_fingerprint="sql"))
    assert not is_same_answer(plain, Result(generated_sql=COUNT, reply="77.", sql_fingerprint="77"))
    assert not is_same_answer(Result(), Result())
