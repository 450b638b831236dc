"""What is done with drafts, and what never sees them."""

import pytest

from sqlassay.names import case_name
from sqlassay.v1.cases_pb2 import DeleteCaseRequest, ListCasesRequest
from sqlassay.v1.drafts_pb2 import DECISION_APPROVE, DecideDraftsRequest
from sqlassay.v1.products_pb2 import GetProductRequest
from sqlassay_server.model.packed import from_ipc
from tests.drafts.words import COUNT, DOWN, REFUNDS, by_region, revenue
from tests.workbench import refusal

TALK = [("Revenue in 2024?", revenue(2024)), ("By region?", by_region(2024))]


@pytest.fixture
def talk(desk):
    return list(desk.draft(desk.chats(TALK)).case_ids)


def test_no_run_export_or_hash_sees_a_draft(desk):
    def as_seen():
        run = desk.run({"a": COUNT})
        exported = b"".join(desk.client.export_cases(desk.id, "json"))
        return run.eval_set_hash, run.data_product_hash, [*desk.results(run)], exported

    desk.import_cases([{"id": "a", "question": "Orders?", "sql": COUNT}])
    before = as_seen()
    desk.draft(desk.chats(TALK))
    product = desk.client.products.GetProduct(GetProductRequest(name=desk.name))
    assert (as_seen(), [*desk.cases()]) == (before, ["a"])
    assert (product.case_count, product.draft_count) == (1, 2)
    desk.import_cases([{"id": "a", "question": "Orders?", "sql": COUNT}], sync=True)
    assert len(desk.drafts()) == 2


def test_approved_turns_are_asked_as_a_conversation(desk, talk):
    first, second = talk
    assert f"follows `{first}`" in desk.decide("approve", second)[1][second]
    assert desk.decide("approve", second, first) == (talk, {})
    assert not desk.get_case(first).HasField("draft")
    run = desk.run({first: revenue(2024), second: by_region(2023)})
    assert [each["verdict"] == "GOOD" for each in desk.results(run).values()] == [True, False]
    assert (desk.drafts(), desk.cases()[second].follows) == ([], first)


def test_a_draft_waits_for_what_it_lacks(desk):
    chats = desk.chats([("Refunds?", COUNT, DOWN)])
    disliked, unasked = desk.draft(chats, desk.history(revenue(2024))).case_ids
    assert desk.decide("approve") == (
        [],
        {
            disliked: "It has no expected SQL yet. Write the right query.",
            unasked: "It has no question yet. Write one.",
        },
    )
    desk.edit(unasked, question="Revenue in 2024?")
    edited = desk.edit(disliked, expected_sql=[REFUNDS])
    assert from_ipc(edited.draft.rows.arrow_ipc).to_pylist() == [{"c0": 5}]
    assert desk.decide("approve") == ([disliked, unasked], {})
    assert desk.cases()[disliked].expected_sql == [REFUNDS]


def test_an_edit_that_fails_or_comes_late_changes_nothing(desk, talk):
    seen = desk.get_case(talk[0])
    assert refusal(desk.edit, talk[0], expected_sql=["DROP TABLE orders"]).reason == "INVALID_SQL"
    assert desk.edit(talk[0], seen.etag, tags=["sales"]).draft.rows == seen.draft.rows
    assert refusal(desk.edit, talk[0], seen.etag, question="Mine").reason == "STALE_ETAG"
    request = DecideDraftsRequest(
        parent=desk.name, decision=DECISION_APPROVE, all=True, etags={talk[0]: seen.etag}
    )
    assert not desk.client.drafts.DecideDrafts(request).case_ids
    assert desk.drafts()[0]["expected_sql"] == [revenue(2024)]


def test_a_rejection_takes_the_later_turns_and_is_undone(desk, talk):
    before = desk.drafts()
    assert desk.decide("reject", talk[0]) == (talk, {})
    assert desk.drafts() == []
    assert refusal(desk.get_case, talk[0]).reason == "NOT_FOUND"
    assert desk.decide("reopen")[0] == talk[::-1]
    assert desk.drafts() == before


def test_undoing_an_approval_loses_neither_edits_nor_labels(desk, talk):
    first, second = talk
    desk.decide("approve")
    desk.edit(first, question="Sales in 2024?")
    desk.label(desk.run({first: revenue(2023), second: COUNT}), first, "GOOD")
    assert f"`{second}` follows it" in desk.decide("reopen", first)[1][first]
    assert desk.decide("reopen", *talk) == ([second, first], {})
    assert (desk.cases(), desk.drafts()[0]["question"]) == ({}, "Sales in 2024?")
    desk.decide("approve")
    assert desk.results(desk.run({first: revenue(2023)}))[first]["verdict"] == "GOOD"


def test_a_call_for_cases_that_is_given_a_draft_names_the_command(desk, talk):
    def delete(case_id):
        desk.client.cases.DeleteCase(DeleteCaseRequest(name=case_name(desk.id, case_id)))

    assert "only drafts" in str(refusal(desk.run, {"a": COUNT}))
    assert f"cases approve {desk.id} {talk[0]}" in str(refusal(delete, talk[0]))
    desk.decide("reject", talk[0])
    assert f"cases reopen {desk.id} {talk[0]}" in str(refusal(desk.get_case, talk[0]))
    desk.decide("reopen", talk[1])
    assert "Reopen and approve" in desk.decide("approve")[1][talk[1]]


def test_a_deleted_case_is_not_drafted_again(desk):
    source = desk.chats([("Orders?", COUNT)])
    (case_id,) = desk.draft(source).case_ids
    desk.decide("approve")
    desk.client.cases.DeleteCase(DeleteCaseRequest(name=case_name(desk.id, case_id)))
    assert not desk.draft(source).case_ids


def test_approval_overwrites_no_case_and_doubles_no_question(desk):
    taken, doubled = desk.draft(desk.chats([("Orders?", COUNT)], [("Refunds?", REFUNDS)])).case_ids
    desk.import_cases([{"id": taken, "question": "Refunds?", "sql": "SELECT 5"}])
    approved, left = desk.decide("approve")
    assert (approved, desk.cases()[taken].expected_sql) == ([], ["SELECT 5"])
    assert "has taken its id" in left[taken]
    assert f"`{taken}` already asks this" in left[doubled]
    assert refusal(desk.decide, "approve", doubled, "nobody").reason == "NOT_FOUND"


def test_the_audit_s_findings_stay_with_the_case(desk):
    (case_id,) = desk.draft(desk.chats([("By region in 1999?", by_region(1999))])).case_ids
    assert [each.kind for each in desk.get_case(case_id).findings] == ["empty"]
    desk.decide("approve")
    assert [each.kind for each in desk.get_case(case_id).findings] == ["empty"]


def test_rows_are_kept_no_longer_than_the_product_says(desk, talk):
    assert desk.get_case(talk[1]).draft.rows.row_count == 2
    desk.apply(keep_tables_days=0)
    assert not desk.get_case(talk[1]).draft.HasField("rows")


def test_pages_of_drafts_keep_the_disliked_first(desk, talk):
    (disliked,) = desk.draft(desk.chats([("Refunds?", COUNT, DOWN)])).case_ids
    request, ids = ListCasesRequest(parent=desk.name, drafts=True, page_size=1), []
    for _ in range(3):
        page = desk.client.cases.ListCases(request)
        ids += [each.case_id for each in page.cases]
        request.page_token = page.next_page_token
    assert (ids, request.page_token) == ([disliked, *talk], "")
