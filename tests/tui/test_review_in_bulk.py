"""Review by cause, two reviewers, the scratch query, and finishing a case in place."""

from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD
from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import RUN_STATUS_CANCELLED, SharedCause
from sqlassay_tui.state.cause_groups import group_by_cause
from tests.tui.shop import CASES, MISSPELT
from tests.tui.test_review import current, reviewing


def test_causes_come_largest_first_and_each_answer_is_listed_once():
    results = [
        Result(name=name, verdict=verdict, cause_ids=list(causes), case_to_fix=name == "fix")
        for name, verdict, causes in [
            ("pass", VERDICT_GOOD, "b"),
            ("fix", VERDICT_BAD, ""),
            ("alone", VERDICT_BAD, "z"),
            ("a0", VERDICT_BAD, "a"),
            ("both", VERDICT_BAD, "ab"),
            *[(f"b{n}", VERDICT_BAD, "b") for n in range(2)],
        ]
    ]
    groups = group_by_cause(results, [SharedCause(id=id) for id in "abc"])
    listed = [("both", "b0", "b1"), ("a0",), ("fix",), ("alone",), ("pass",)]
    assert [group.listed for group in groups] == listed
    assert (groups[1].members, groups[1].with_other_causes) == (("a0", "both"), 1)


async def test_three_keys_label_a_cause_and_one_takes_it_back(make_shop):
    shop = make_shop(cases=[*CASES, *MISSPELT])
    run = shop.graded_run()
    shop.label(run, "max", VERDICT_GOOD, "earlier")
    async with reviewing(shop) as ui:
        ui.send("S", "*", "-")
        await ui.sees("2 answers - bad")
        await ui.labels_settle()
        assert shop.labels(run) == {"sum": "-", "min": "-", "max": "+earlier"}
        await ui.press("u")
        await ui.sees("2 answers: undone", "1/1 2 answers looked in `orders.status`")
        await ui.press("}")
        await ui.sees("Misses that share no cause (4)")

        await ui.press("S", "/", *"case:sum,max,min", "enter", "*", "escape")
        await ui.sees("3 marked", "3 bad")
        await ui.press("-")
        await ui.sees("Labelled otherwise: max.", "Only the other 2")
        await ui.press("tab", "enter")
        await ui.sees("3 answers - bad")
        await ui.labels_settle()
        assert shop.labels(run) == dict.fromkeys(["sum", "min", "max"], "-")
        await ui.press("u")
        await ui.labels_settle()
        assert shop.labels(run) == {"max": "+earlier"}

        await ui.press("/", *"case:sum,max,min", "enter", "space", "r")
        await ui.sees("1 marked", "3 filtered")


async def test_two_reviewers_are_led_apart_and_asked_before_overwriting(make_shop):
    shop = make_shop(cases=[(f"q{n}", f"Is {n} odd?", "", "", f"SELECT {n}") for n in range(7)])
    run = shop.graded_run()
    async with reviewing(shop) as first:
        await first.until(lambda: first.page._holds._sending.done())
        async with reviewing(shop) as second:
            await second.sees("@")
            assert (current(first), current(second)) == ("q0", "q3")
            await first.press("+", "+")
            await first.sees("@")
            await first.press("+")
            assert current(first) == "q6"
            await first.labels_settle()

            await second.sees("+ 3 good")
            await second.press("g", "space", "space", "G", "space", "-", "tab", "enter")
            await second.sees("Overwrite another reviewer's labels?", "labelled `q1` good")
            await second.press("enter")
            await second.labels_settle()
            assert shop.labels(run) == {"q0": "+", "q1": "+", "q2": "+", "q6": "-"}
            await second.press("g", "-")
            await second.sees("You would label it - bad")
            await second.press("tab", "enter")
            await second.labels_settle()
            assert shop.labels(run)["q0"] == "-"


async def test_a_scratch_query_becomes_the_expected_sql_and_the_case_is_finished(shop):
    run = shop.graded_run()
    async with reviewing(shop) as ui:
        await ui.press("j", "Q")
        await ui.sees("Model SQL", "Expected: 1 row", "customers")
        await ui.press("ctrl+n", "ctrl+n", "ctrl+n")
        await ui.type("DELETE FROM or", "tab", "ctrl+r")
        await ui.sees("DELETE FROM orders", "! Error")
    async with reviewing(shop) as ui:
        await ui.press("j", "Q", "escape")
        assert shop.name not in dict(ui.app.unsaved.listed())
        await ui.press("Q")
        await ui.sees("DELETE FROM orders", "customers")
        await ui.press("end", "ctrl+u", *"SELECT id FROM orders o WHERE o.st")
        await ui.sees("tab: status")
        await ui.press("tab", *" != 'paid'", "ctrl+r")
        await ui.sees("Any query: 2 rows")
        await ui.press("ctrl+o", "enter")
        await ui.sees("unpaid is now + good", "↳ run #", "3 to review")
        assert shop.case("unpaid").expected_sql == [
            "SELECT id FROM orders o WHERE o.status != 'paid'"
        ]
        assert shop.reread(run).scores == run.scores
        await ui.press("+")
        assert current(ui) == "odd"
        await ui.labels_settle()
    (follow_up,) = shop.client.list_follow_ups(run)
    assert shop.labels(run) == shop.labels(follow_up) == {"unpaid": "+"}


async def test_a_new_answer_is_labelled_apart_from_the_old_and_is_there_next_time(
    make_shop, service
):
    shop = make_shop(agents={"bot": service.agent})
    run = shop.graded_run()
    service.just_once[CASES[1][1]] = CASES[1][3]
    service.allow(1)
    async with reviewing(shop) as ui:
        await ui.press("a", "enter")
        await ui.sees("revenue is now + good", "asked bot again")
        await ui.press("+")
        await ui.labels_settle()
        await ui.press("g", "U")
        await ui.sees("This case", "All 5")
        await ui.press("escape", "j", "j", "a", "enter")
        await ui.until(lambda: len(list(shop.client.list_follow_ups(run))) == 2)
        await ui.press("escape")
        await ui.until(
            lambda: next(shop.client.list_follow_ups(run)).status == RUN_STATUS_CANCELLED
        )
    assert shop.labels(run) == {}
    async with reviewing(shop) as ui:
        await ui.sees_line("+ good", "↳ run #", "labelled")


async def test_bulk_labels_go_from_cause_to_cause_and_ask_before_a_slip(make_shop):
    regions = [
        (f"r{n}", f"Region {n}?", "", sql, sql.replace("APAC", "Apac"))
        for n in range(2)
        for sql in [f"SELECT id + {n} FROM customers WHERE region = 'APAC'"]
    ]
    passes = [(f"q{n}", f"Is {n} odd?", "", "SELECT 1", "SELECT 1") for n in range(21)]
    shop = make_shop(cases=[CASES[4], *MISSPELT, *regions, *passes])
    other, run = shop.graded_run(case_ids=["odd"]), shop.graded_run()
    async with reviewing(shop) as ui:
        ui.send("S", "*", "-", "*", "-", "S", "*", "-")
        await ui.sees("Label 27 answers - bad?", "21 + good")
        await ui.labels_settle()
        assert set(shop.labels(run)) == {"sum", "max", "min", "r0", "r1"}
        await ui.press("escape", "2", "j", "3")
        await ui.sees(f"Run #{other.number}")
        await ui.press("2", "k", "3", "u")
        await ui.sees("2 answers: undone")
