"""The product's model writes questions and phrasings."""

import pytest

from sqlassay.v1.products_pb2 import GetProductRequest
from sqlassay_server.drafts.author import _questions_in
from sqlassay_server.drafts.unstated import unstated
from tests.drafts.words import COUNT, REFUNDS, by_region, revenue
from tests.fakes.openai import FakeOpenAI, error, prompt_in
from tests.fakes.server import STALL
from tests.workbench import refusal

FOUR = "Here are four:\n1. Order count?\n2. how many ORDERS\n3. Count them.\n4. Orders, in all?"


@pytest.fixture
def model(desk):
    with FakeOpenAI("How much was refunded?", key=None) as model:
        desk.apply(description="A shop.", judge=model.settings(retries=0, input_price=10_000))
        yield model


def test_only_sql_without_a_question_is_sent_and_no_rows(desk, model):
    summary = desk.draft(
        desk.history(REFUNDS, "SELECT c FROM orders"), desk.chats([("A b?", COUNT)])
    )
    written = next(each for each in desk.drafts() if each["expected_sql"] == [REFUNDS])
    assert (written["question"], written["model_written"]) == ("How much was refunded?", True)
    assert summary.usage.cost == 1
    (request,) = model.requests
    assert request.json["messages"][1]["content"] == (
        "# About the data\nA shop.\n\n"
        "# Tables\nCREATE TABLE refunds (\n  id INTEGER PRIMARY KEY,\n  amount INTEGER\n);\n\n"
        f"# Query\n```sql\n{REFUNDS}\n```"
    )
    desk.decide("approve")
    assert [list(each.tags) for each in desk.cases().values()].count(["model-written"]) == 1


def test_a_built_in_agent_s_model_serves_where_there_is_no_judge(desk, model):
    agents = {"own": {"kind": "command", "command": "false"}, "gpt": desk.settings.pop("judge")}
    desk.apply(agents=agents)
    desk.draft(desk.history(REFUNDS))
    desk.draft(desk.history(COUNT), without_model=True)
    assert [each["needs"] for each in desk.drafts()] == ["", "question"]
    assert len(model.requests) == 1
    product = desk.client.products.GetProduct(GetProductRequest(name=desk.name))
    assert product.drafting_model == model.requests[0].json["model"]


@pytest.mark.parametrize(
    ("reply", "why"),
    [(error(500, "Down."), "500"), (error(401, "No."), "401"), ("SELECT 1 AS a", "held none")],
)
def test_a_model_that_fails_costs_only_the_questions(desk, model, reply, why):
    model.reply = reply
    (note,) = desk.draft(desk.history(REFUNDS, COUNT)).notes
    assert note.startswith("The model wrote no question for 2 of the drafts.")
    assert why in note
    assert [each["needs"] for each in desk.drafts()] == ["question"] * 2
    model.reply = "How much?"
    assert not desk.draft(desk.history(REFUNDS)).case_ids
    assert [each["question"] for each in desk.drafts()] == ["How much?", ""]


def test_a_caller_can_give_up_before_the_model_s_first_reply(desk, model):
    def give_up(progress):
        if model.requests:
            raise TimeoutError(progress.stage)

    desk.import_cases([{"id": "a", "question": "How many orders?", "sql": COUNT}])
    model.reply = STALL
    with pytest.raises(TimeoutError, match="Writing phrasings"):
        desk.client.draft_phrasings(desk.id, "a", on_progress=give_up)
    assert desk.drafts() == []


def test_phrasings_are_drafts_that_join_the_case_s_group(desk, model):
    desk.import_cases([{"id": "a", "question": "How many orders?", "sql": COUNT, "tags": "x"}])
    model.reply = FOUR
    desk.client.draft_phrasings(desk.id, "a")
    assert "How many orders?" in prompt_in(model.requests[0])
    assert [(each["question"], each["tags"]) for each in desk.drafts()] == [
        (question, ["x", "model-written"])
        for question in ("Order count?", "Count them.", "Orders, in all?")
    ]
    assert not desk.cases()["a"].group
    desk.edit("a", expected_sql=[corrected := "SELECT count(id) FROM orders"])
    desk.decide("approve")
    cases = desk.cases().values()
    assert [(each.group, each.expected_sql) for each in cases] == [("a", [corrected])] * 4
    assert not desk.client.draft_phrasings(desk.id, "a").case_ids


def test_a_phrasing_has_its_case_s_findings_and_waits_if_that_asks_something_else(desk, model):
    (case_id,) = desk.draft(desk.chats([("Regions in 1999?", by_region(1999))])).case_ids
    desk.decide("approve")
    model.reply = "1999 by region"
    (phrasing,) = desk.client.draft_phrasings(desk.id, case_id).case_ids
    assert [each.kind for each in desk.get_case(phrasing).findings] == ["empty"]
    desk.decide("reopen", case_id)
    assert "is no case now" in desk.decide("approve", phrasing)[1][phrasing]
    desk.edit(case_id, question="Regions in 2024?", expected_sql=[by_region(2024)])
    assert "now asks something else" in desk.decide("approve", case_id, phrasing)[1][phrasing]
    desk.edit(phrasing, question="2024 by region")
    desk.decide("approve")
    approved = desk.get_case(phrasing)
    assert (approved.expected_sql, approved.findings) == ([by_region(2024)], [])


def test_users_own_wordings_of_the_very_query_need_no_model(desk):
    asked = [("Revenue in 2024?", 2024), ("2024 sales", 2024), ("Revenue in 2023?", 2023)]
    chats = desk.chats(*([(question, revenue(year))] for question, year in asked), [("N?", COUNT)])
    sales, count = desk.draft(chats).case_ids
    desk.decide("approve")
    desk.client.draft_phrasings(desk.id, sales)
    assert [(each["question"], each["tags"]) for each in desk.drafts()] == [("2024 sales", [])]
    assert "has no model" in str(refusal(desk.client.draft_phrasings, desk.id, count))


@pytest.mark.parametrize(
    "reply",
    [
        '"How many orders?"',
        "**Question:** How many orders?",
        "Sure, here it is:\n\n- How many orders?",
        '```json\n{"question": "How many orders?"}\n```',
        "# Question\nHow many orders?\n```sql\nselect count(*) from orders\n```",
    ],
)
def test_a_question_is_found_however_the_model_wraps_it(reply):
    assert list(_questions_in(reply)) == ["How many orders?"]


def test_a_question_that_lacks_a_value_is_marked_until_a_person_rewrites_it(desk, model):
    model.reply = "What was revenue?"
    (case_id,) = desk.draft(desk.history(revenue(2024))).case_ids
    (finding,) = desk.get_case(case_id).findings
    assert (finding.kind, "2024" in finding.detail) == ("unstated", True)
    assert not desk.edit(case_id, question="Revenue in 2024?").findings
    desk.decide("approve")
    model.reply = "Sales for 2024?\nSales last year?"
    desk.client.draft_phrasings(desk.id, case_id)
    assert [len(each["findings"]) for each in desk.drafts()] == [0, 1]


@pytest.mark.parametrize(
    ("conditions", "question", "missing"),
    [
        ("status = 'cancelled' AND n > 1000.50", "Cancellations over 1,000.5?", ""),
        ("day >= DATE '2024-01-01' AND day < '2025-01-01' LIMIT 5", "Top five of 2024", ""),
        ("name LIKE '%Ridge_Pack%' AND rank = 1 GROUP BY 2 ORDER BY 3", "Best ridge packs", ""),
        ("n = round(m, 2) AND coalesce(a = 1, 7) AND b > 0", "Any?", ""),
        ("region IN ('north', 'south', 'east')", "North and south?", "'east'"),
        ("n BETWEEN 10 AND 20 AND status <> 'open'", "From 10 up?", "20, 'open'"),
        ("day > '2023-06-01' LIMIT 30", "Three since 2022", "'2023-06-01', 30"),
    ],
)
def test_which_values_a_question_has_to_state(conditions, question, missing):
    found = unstated(question, f"SELECT 'total', 100 * n FROM t WHERE {conditions}", "duckdb")
    assert [each.detail.split(" state ")[1].split(", which")[0] for each in found] == (
        [missing] if missing else []
    )


def test_a_phrasing_need_not_state_what_its_original_leaves_to_the_agent():
    sql = "SELECT sum(n) FROM t WHERE status = 'paid' AND year = 2024"
    assert not unstated("2024 sales", sql, "duckdb", "Revenue in 2024?")
