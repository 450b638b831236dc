"""Drafting from what users asked the agent."""

import random

import pytest

from sqlassay_server.model.sighting import Why
from tests.drafts.words import COUNT, DOWN, REFUNDS, UP, by_region, left_out, revenue


def kinds(draft):
    return [each["kind"] for each in draft["findings"]]


def test_a_draft_has_the_question_that_its_own_literals_answer(desk):
    asked = [("Revenue in 2023?", 2023), *[("Revenue in 2024?", 2024)] * 2, ("2024 sales", 2024)]
    desk.draft(desk.chats(*([(question, revenue(year))] for question, year in asked)))
    (draft,) = desk.drafts()
    assert (draft["question"], draft["expected_sql"]) == ("Revenue in 2024?", [revenue(2024)])
    assert (draft["seen"], draft["wordings"]) == (4, ["Revenue in 2023?", "2024 sales"])


def test_the_last_query_that_reads_data_is_the_answer(desk):
    queries = ["PRAGMA table_info(orders)", "SELECT * FROM orders LIMIT 3", COUNT, "SELECT 1"]
    desk.draft(desk.chats([("How many orders?", queries)]))
    (draft,) = desk.drafts()
    assert (draft["expected_sql"], kinds(draft)) == ([COUNT], ["one_of_several"])


def test_a_disliked_answer_comes_first_and_its_query_is_expected_nowhere(desk):
    said = {"content": "There were 3.", **DOWN}
    chats = desk.chats(
        *[[("Revenue in 2024?", revenue(2024))]] * 3,
        [("How many refunds?", COUNT, said)],
        [("Number of refunds", "select COUNT(*) as n from orders")],
        [("Revenue in 2024?", revenue(2024)), ("And how many?", COUNT)],
    )
    summary = desk.draft(chats, desk.history(*[COUNT] * 10))
    disliked, other = desk.drafts()
    assert disliked["question"] == "How many refunds?"
    assert (disliked["expected_sql"], disliked["wrong_sql"]) == ([], COUNT)
    assert (disliked["reply"], disliked["needs"], disliked["seen"]) == ("There were 3.", "sql", 12)
    assert desk.get_case(disliked["id"]).draft.rows.row_count == 1
    assert left_out(summary) == {Why.DISLIKED: 1}
    assert desk.decide("approve")[0] == [other["id"]]
    assert not desk.draft(desk.history(COUNT)).case_ids


def test_other_literals_than_the_disliked_ones_are_drafted_with_a_warning(desk):
    desk.draft(desk.chats([("Last year?", revenue(2023), DOWN)], [("2024?", revenue(2024), UP)]))
    disliked, other = desk.drafts()
    assert (disliked["wrong_sql"], other["expected_sql"]) == (revenue(2023), [revenue(2024)])
    assert kinds(other) == ["suspect"]


def test_a_disliked_answer_is_drafted_though_its_query_is_missing_or_cannot_run(desk):
    answers = {"Best region?": [], "Drop 2023": "DELETE FROM orders", "Colours?": "SELECT c FROM x"}
    chats = desk.chats(*([(question, sql, DOWN)] for question, sql in answers.items()))
    desk.draft(chats)
    assert {each["question"]: kinds(each) for each in desk.drafts()} == {
        "Best region?": [],
        "Drop 2023": ["fails"],
        "Colours?": ["fails"],
    }
    assert not desk.draft(chats).case_ids


def test_a_later_dislike_takes_the_query_from_a_draft_and_names_a_case(desk):
    desk.import_cases([{"id": "refunds", "question": "Refunds?", "sql": REFUNDS}])
    (waiting,) = desk.draft(desk.history(COUNT)).case_ids
    summary = desk.draft(desk.chats([("Sales?", COUNT, DOWN)], [("Returns?", REFUNDS, DOWN)]))
    draft, returns = desk.drafts()
    assert (draft["id"], draft["expected_sql"], draft["wrong_sql"]) == (waiting, [], COUNT)
    assert (returns["question"], returns["wrong_sql"]) == ("Returns?", REFUNDS)
    assert list(summary.notes) == [
        "These expect a query that a user disliked: refunds.",
        f"Earlier drafts that now have a question or a dislike: {waiting}.",
    ]


@pytest.mark.parametrize("question", ["Sales?", "Sales? " * 2000], ids=["limit", "long"])
def test_a_dislike_that_got_no_draft_is_still_remembered(desk, question):
    others = [[("Returns?", REFUNDS, DOWN)]] * 2 + [[("Revenue?", revenue(2024))]]
    (note,) = desk.draft(desk.chats(*others, [(question, COUNT, DOWN)]), limit=1).notes
    assert "took most of the limit" in note
    summary = desk.draft(desk.history("select count(*) n from orders o"))
    assert (list(summary.case_ids), left_out(summary)) == ([], {Why.DISLIKED: 1})


def test_a_later_dislike_loses_no_edit_and_warns_each_draft_that_has_its_query(desk):
    talk = [("Refunds?", REFUNDS), ("And orders?", COUNT)]
    desk.draft(desk.chats(talk, [("Revenue?", revenue(2024))], [("Regions?", by_region(2024))]))
    ids = {each["question"]: each["id"] for each in desk.drafts()}
    desk.edit(ids["Revenue?"], question="Mine?")
    desk.decide("reject", ids["Regions?"])
    disliked = {"Net?": revenue(2024), "Buyers?": COUNT, "Last year's?": by_region(2023)}
    chats = desk.chats(*([(question, sql, DOWN)] for question, sql in disliked.items()))
    assert len(desk.draft(chats).case_ids) == 3
    assert not desk.draft(chats).case_ids
    desk.decide("reopen")
    assert {each["question"]: kinds(each) for each in desk.drafts() if each["expected_sql"]} == {
        "Refunds?": [],
        "And orders?": ["disliked"],
        "Mine?": ["disliked"],
        "Regions?": ["suspect"],
    }
    assert set(desk.decide("approve")[0]) == {ids["Refunds?"], ids["Regions?"]}
    assert desk.decide("approve", ids["Revenue?"])[0]


def test_a_dislike_below_the_limit_still_marks_a_waiting_draft(desk):
    desk.draft(desk.history(COUNT))
    desk.draft(desk.chats(*[[("Returns?", REFUNDS, DOWN)]] * 2, [("Sales?", COUNT, DOWN)]), limit=1)
    assert [kinds(each) for each in desk.drafts() if each["expected_sql"]] == [["disliked"]]


def test_a_draft_that_gets_a_question_keeps_how_often_it_was_seen(desk):
    desk.draft(desk.history(*[COUNT] * 9))
    desk.draft(desk.chats([("Orders?", COUNT)]))
    assert [(each["question"], each["seen"]) for each in desk.drafts()] == [("Orders?", 9)]


def test_a_query_that_only_looked_around_says_so(desk):
    statuses, back = "SELECT DISTINCT region FROM orders", {"content": "Which region do you mean?"}
    chats = desk.chats(
        [("Sales there?", statuses, back)],
        [("Best refund?", "SELECT * FROM refunds LIMIT 3")],
        [("Orders?", [statuses, COUNT])],
    )
    desk.draft(desk.history(COUNT), chats)
    found = {each["question"]: kinds(each)[0] for each in desk.drafts()}
    assert found == {
        "Sales there?": "exploring",
        "Best refund?": "exploring",
        "Orders?": "one_of_several",
    }


def test_a_question_that_leans_on_an_earlier_turn_never_stands_alone_unmarked(desk):
    lost = [("Pay?", "SELECT pay FROM staff"), ("And refunds?", REFUNDS)]
    chats = desk.chats(
        *[lost] * 2,
        [("Refunds in all?", REFUNDS)],
        [("I only care about 2024", []), ("By region?", by_region(2024))],
        *[[("Orders?", COUNT), ("And their sum in 2024?", revenue(2024))]] * 3,
        [("Orders?", COUNT), ("Revenue in 2024?", revenue(2024))],
        [("Revenue in 2024?", revenue(2024))],
    )
    desk.draft(chats)
    assert {each["question"]: kinds(each) for each in desk.drafts()} == {
        "Refunds in all?": [],
        "By region?": ["lost_turn"],
        "Orders?": [],
        "Revenue in 2024?": [],
    }


def test_an_opener_s_question_with_other_literals_stays_a_follow_up(desk):
    talk = [("Revenue in 2023?", revenue(2023)), ("By region?", by_region(2023))]
    desk.draft(desk.chats(talk, [("By region?", by_region(2024), DOWN)]))
    (later,) = (each for each in desk.drafts() if each["expected_sql"] == [by_region(2023)])
    assert later["follows"]


def test_turns_follow_an_opener_that_was_disliked_in_the_middle_of_another_conversation(desk):
    chats = desk.chats(
        [("Orders?", COUNT), ("Revenue?", revenue(2024), DOWN)],
        [("Revenue?", revenue(2024)), ("And refunds?", REFUNDS)],
    )
    assert len(desk.draft(chats).case_ids) == 3
    assert not desk.draft(chats).case_ids


def test_a_disliked_question_back_is_not_expected(desk):
    back = {"content": "Do you mean orders or refunds?"}
    talk = [("How many?", [], back), ("Orders", COUNT)]
    desk.draft(desk.chats([("How many?", [], back | DOWN)], talk))
    first, _ = desk.drafts()
    assert (first["disliked"], first["expects"], first["needs"]) == (True, "", "sql")


def test_an_answer_that_fails_here_makes_room_for_another_to_its_question(desk):
    answers = ["SELECT count(number) FROM orders"] * 2 + [COUNT, "SELECT count(id) FROM orders"]
    summary = desk.draft(desk.chats(*([("Orders?", sql)] for sql in answers)))
    assert len(desk.drafts()) == 1
    assert left_out(summary) == {Why.FAILS_HERE: 2, Why.ASKED: 1}


def test_a_draft_that_lacks_its_question_gets_a_later_log_s_with_its_literals(desk):
    (waiting,) = desk.draft(desk.history(revenue(2023))).case_ids
    chats = desk.chats(
        [("Revenue in 2024?", revenue(2024), UP)],
        [("Revenue in 2023?", revenue(2023)), ("By region?", by_region(2023))],
    )
    assert len(desk.draft(chats).case_ids) == 2
    first, opener, later = desk.drafts()
    assert (first["id"], first["question"]) == (waiting, "Revenue in 2024?")
    assert [first["expected_sql"], opener["expected_sql"]] == [[revenue(2024)], [revenue(2023)]]
    assert later["follows"] == opener["id"]
    assert not desk.draft(chats, desk.history(revenue(2023))).case_ids


def test_follow_ups_become_turns_after_the_very_query_that_they_followed(desk):
    alone = [("Revenue in 2023?", revenue(2023))]
    talk = [("Hello", []), ("Revenue in 2024?", revenue(2024)), ("By region?", by_region(2024))]
    summary = desk.draft(desk.chats(alone, alone, talk))
    first, second = desk.drafts()
    assert (first["expected_sql"], first["seen"]) == ([revenue(2024)], 3)
    assert (second["expected_sql"], second["follows"]) == ([by_region(2024)], first["id"])
    assert left_out(summary) == {Why.NO_SQL: 1}


def test_a_new_follow_up_follows_the_stored_turn_or_brings_its_own(desk):
    desk.import_cases([{"id": "sales", "question": "Revenue in 2024?", "sql": revenue(2024)}])
    chats = desk.chats(
        [("Revenue in 2024?", revenue(2024)), ("By region?", by_region(2024))],
        [("Revenue in 2023?", revenue(2023)), ("And refunds?", REFUNDS)],
    )
    desk.draft(chats)
    drafts = {each["question"]: each for each in desk.drafts()}
    assert {question: each["follows"] for question, each in drafts.items()} == {
        "By region?": "sales",
        "Revenue in 2023?": "",
        "And refunds?": drafts["Revenue in 2023?"]["id"],
    }
    assert not desk.draft(chats).case_ids


def test_a_question_that_others_opened_with_is_no_follow_up(desk):
    talk = [("Orders?", COUNT), ("Refunds?", REFUNDS), ("And sales?", revenue(2024))]
    assert not desk.draft(desk.chats(talk, [("refunds", REFUNDS)])).skipped
    refunds, *others = desk.drafts()
    assert (refunds["seen"], refunds["follows"]) == (2, "")
    assert [each["follows"] for each in others] == ["", refunds["id"]]


def test_a_question_asked_back_is_kept_for_the_turn_that_answers_it(desk):
    back = {"content": "Do you mean orders or refunds?"}
    desk.draft(desk.chats([("How many were there?", [], back), ("Orders", COUNT)]))
    first, second = desk.drafts()
    assert (first["expects"], first["needs"], second["follows"]) == (
        "clarification",
        "",
        first["id"],
    )


def test_a_turn_after_one_that_is_left_out_says_so_or_goes_with_it(desk):
    summary = desk.draft(
        desk.chats(
            [("Pay?", "SELECT pay FROM staff"), ("And orders?", COUNT)],
            [("Colours?", "SELECT colour FROM orders"), ("And refunds?", REFUNDS)],
        )
    )
    (draft,) = desk.drafts()
    assert (draft["question"], kinds(draft)) == ("And orders?", ["lost_turn"])
    assert left_out(summary) == {Why.OTHER_TABLES: 1, Why.FAILS_HERE: 1, Why.AFTER_LEFT_OUT: 1}


def test_one_question_gets_one_draft_however_the_agent_wrote_its_query(desk):
    other = "WITH o AS (SELECT id FROM orders) SELECT count(id) FROM o"
    summary = desk.draft(desk.chats(*([("Orders?", sql)] for sql in (other, COUNT, COUNT))))
    assert [each["expected_sql"] for each in desk.drafts()] == [[COUNT]]
    assert left_out(summary) == {Why.ASKED: 1}


def test_any_log_gives_true_conversations_and_nothing_new_the_second_time(desk):
    dice = random.Random(7)
    turns = [(f"{ask.__name__} {y}?", ask(y)) for ask in (revenue, by_region) for y in (2023, 2024)]
    turns += [("Orders?", COUNT), ("Refunds?", REFUNDS)]
    chats = [
        [
            (f"{'and ' * number}{question}", sql, DOWN if dice.random() < 0.02 else None)
            for number, (question, sql) in enumerate(dice.choices(turns, k=dice.randint(1, 3)))
        ]
        for _ in range(40)
    ]
    disliked = {sql for chat in chats for _, sql, rating in chat if rating}
    logged = {tuple(turn[1] for turn in chat[:end]) for chat in chats for end in (1, 2, 3)}
    source = desk.chats(*chats)
    for _ in range(3):
        desk.draft(source, limit=15)
    drafts = {each["id"]: each for each in desk.drafts()}

    def queries_up_to(draft):
        before = queries_up_to(drafts[draft["follows"]]) if draft["follows"] else ()
        return *before, draft["wrong_sql"] or draft["expected_sql"][0]

    chains = [queries_up_to(each) for each in drafts.values()]
    assert disliked
    assert 15 < len(chains) == len(set(chains)) < 45
    assert set(chains) <= logged
    assert disliked.isdisjoint(sql for each in drafts.values() for sql in each["expected_sql"])
    assert not desk.draft(source).case_ids


def test_a_dislike_without_a_question_is_remembered_too(desk):
    (table := desk.folder / "log.csv").write_text(f"query,feedback\n{COUNT},down\n{COUNT},\n")
    assert left_out(desk.draft(table)) == {Why.DISLIKED: 2}
    assert not desk.draft(desk.history(COUNT)).case_ids
