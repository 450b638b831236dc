"""Drafting from queries that come without a conversation."""

import random

import pytest

from sqlassay.v1.drafts_pb2 import DraftCasesRequest
from sqlassay_server.drafts import tally
from sqlassay_server.drafts.skipped import SkippedCounts
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.sighting import Sighting, Why
from sqlassay_server.sql.text.rough_shape import RoughShapes
from tests.drafts.words import COUNT, REFUNDS, by_region, left_out, revenue
from tests.workbench import refusal


def test_queries_alike_are_one_draft_with_its_commonest_text(desk):
    other = "select SUM(o.amount) AS total\nfrom orders o where o.year=2022;"
    summary = desk.draft(desk.history(revenue(2023), other, *[revenue(2024)] * 3, COUNT))
    first, second = desk.drafts()
    assert list(summary.case_ids) == [first["id"], second["id"]]
    assert (first["expected_sql"], first["seen"]) == ([revenue(2024)], 5)
    assert (first["question"], first["needs"], first["new_tables"]) == ("", "question", ["orders"])
    assert first["source"].startswith("history.csv, line ")
    assert (second["expected_sql"], second["seen"]) == ([COUNT], 1)


def test_a_table_that_no_case_reads_outranks_a_little_more_use(desk):
    source = desk.history(*[revenue(2024)] * 9, *[COUNT] * 4, *[REFUNDS] * 2)
    desk.draft(source)
    assert [each["seen"] for each in desk.drafts()] == [9, 2, 4]


def test_the_suite_s_own_cases_count_as_covered_and_as_drafted(desk):
    desk.import_cases([{"question": "Revenue?", "sql": revenue(2023)}])
    summary = desk.draft(desk.history(revenue(2024), *[COUNT] * 3, *[REFUNDS] * 2))
    assert [each["expected_sql"] for each in desk.drafts()] == [[REFUNDS], [COUNT]]
    assert left_out(summary) == {Why.KNOWN: 1}


def test_what_is_left_out_is_counted_with_its_reason(desk):
    reasons = {
        "DELETE FROM orders": Why.WRITE,
        "BEGIN; UPDATE orders SET amount = 0; SELECT id FROM orders": Why.WRITE,
        "WITH old AS (SELECT id FROM orders) DELETE FROM orders": Why.WRITE,
        "/* setup */ CREATE TABLE copy AS SELECT * FROM orders": Why.WRITE,
        "SHOW TABLES": Why.CATALOGUE,
        "SELECT name FROM sqlite_master": Why.CATALOGUE,
        "SELECT 1": Why.NO_TABLE,
        "SELECT * FROM payroll": Why.OTHER_TABLES,
        "SELECT id FROM orders WHERE year = ?": Why.PLACEHOLDERS,
        "SELECT colour FROM orders": Why.FAILS_HERE,
        "SELECT 'open FROM orders": Why.UNREADABLE,
        (COUNT, "FAIL"): Why.FAILED,
    }
    summary = desk.draft(desk.history(*reasons, f"BEGIN; {REFUNDS}; COMMIT"))
    assert left_out(summary) == {why: [*reasons.values()].count(why) for why in reasons.values()}
    assert [each["expected_sql"] for each in desk.drafts()] == [[REFUNDS]]
    failure = next(each for each in summary.skipped if each.why == Why.FAILS_HERE)
    assert (failure.source, failure.example) == ("history.csv", "line 11: no such column: colour")


def test_drafting_again_adds_nothing_that_was_decided_edited_or_waits(desk):
    (desk.folder / "saved.sql").write_text(
        f"-- Revenue?\n{revenue(2024)};\n-- Orders?\n{COUNT};\n-- Refunds?\n{REFUNDS};\n"
        f"-- By region?\n{by_region(2024)};"
    )
    approved, rejected, edited, _ = desk.draft(desk.folder / "saved.sql").case_ids
    desk.decide("approve", approved)
    desk.decide("reject", rejected)
    desk.edit(edited, expected_sql=["SELECT max(id) FROM orders"])
    history = desk.history(revenue(1999), COUNT.lower(), REFUNDS, by_region(1))
    again = desk.draft(desk.folder / "saved.sql", history)
    assert (list(again.case_ids), sum(left_out(again).values())) == ([], 8)


def test_the_next_drafting_goes_on_below_the_limit(desk):
    source = desk.history(*[revenue(2024)] * 3, "SELECT colour FROM refunds", REFUNDS, COUNT)
    assert left_out(desk.draft(source, limit=2)) == {Why.FAILS_HERE: 1, Why.LIMIT: 1}
    desk.draft(source, limit=2)
    assert [each["expected_sql"][0] for each in desk.drafts()] == [revenue(2024), REFUNDS, COUNT]


def test_a_query_below_the_limit_is_never_executed(desk):
    """Had it run, it would be counted as failing."""
    summary = desk.draft(desk.history(COUNT, COUNT, "SELECT colour FROM orders"), limit=1)
    assert left_out(summary) == {Why.LIMIT: 1}


def test_a_placeholder_or_a_look_at_the_columns_hides_no_query_with_values(desk):
    top, year = "SELECT id FROM refunds LIMIT {}", "SELECT id FROM orders WHERE year = {} LIMIT 5"
    summary = desk.draft(desk.history(*map(top.format, "009"), *map(year.format, "??7")))
    assert [each["expected_sql"][0] for each in desk.drafts()] == [top.format(9), year.format(7)]
    assert left_out(summary) == {Why.CATALOGUE: 2, Why.PLACEHOLDERS: 2}


def test_a_drafting_that_runs_out_of_tries_says_so(desk):
    failing = [f"SELECT {'z' * length} FROM orders" for length in range(1, 52)]
    source = desk.history(*failing * 4, COUNT)
    assert "A higher limit tries more." in desk.draft(source, limit=1).notes[0]
    summary = desk.draft(source, limit=2)
    assert (len(summary.case_ids), summary.notes) == (1, [])


def test_a_query_gets_the_database_that_has_its_tables(desk, make_database):
    staff = make_database("sqlite", "CREATE TABLE staff (id); INSERT INTO staff VALUES (1)")
    desk.apply(databases={"hr": staff, "sales": desk.settings.pop("database")})
    source = desk.history(COUNT, "SELECT id FROM staff")
    assert left_out(desk.draft(source, database="hr")) == {Why.OTHER_TABLES: 1}
    desk.draft(source)
    assert [each["database"] for each in desk.drafts()] == ["hr", "sales"]


def test_a_full_tally_keeps_the_common_queries_and_counts_the_rest(monkeypatch):
    monkeypatch.setattr(tally, "_MOST_COUNTED", 40)
    dice, skipped = random.Random(1), SkippedCounts()
    counts = tally.Tally(RoughShapes([Schema("sqlite", ())]), skipped)
    for number in range(1000):
        rare = f"SELECT {''.join(dice.choices('abcdefgh', k=9))} FROM orders"
        counts.add(Sighting("history", "", rare if number % 5 else revenue(number + 1)))
    kept, (rare,) = list(counts.commonest()), skipped.largest_first()
    assert kept[0].times == 200
    assert len(kept) <= 40
    assert (rare.why, rare.count) == (Why.RARE, 800 - len(kept[1:]))


def test_a_folder_gives_its_sql_files_and_no_others(desk):
    (saved := desk.folder / "saved" / "finance").mkdir(parents=True)
    (saved / "revenue.sql").write_text(f"-- What was revenue in 2024?\n{revenue(2024)}")
    (saved / "README.md").write_text("Our queries")
    (saved / ".revenue.sql").write_text(COUNT)
    summary = desk.draft(saved.parent, saved / "revenue.sql")
    (draft,) = desk.drafts()
    assert (draft["question"], draft["seen"]) == ("What was revenue in 2024?", 1)
    assert not summary.skipped


def test_bad_requests_are_refused_and_leave_nothing_behind(desk):
    def send(*requests):
        return list(desk.client.drafts.DraftCases(iter(requests)))

    source, first = desk.history(COUNT), DraftCasesRequest(parent=desk.name)
    assert "No such file" in str(refusal(desk.draft, desk.folder / "none.csv"))
    assert "1 to 1,000" in str(refusal(desk.draft, source, limit=1001))
    assert "no database `eu`" in str(refusal(desk.draft, source, database="eu"))
    assert "nothing to draft from" in str(refusal(desk.draft))
    assert "needs a `filename`" in str(refusal(send, first, DraftCasesRequest(chunk=b"a")))
    assert "without its request" in str(refusal(send))
    assert desk.drafts() == []


def test_a_caller_that_gives_up_while_it_sends_stores_nothing(desk):
    def give_up(progress):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        desk.draft(desk.history(COUNT), on_progress=give_up)
    assert len(desk.draft(desk.history(COUNT)).case_ids) == 1
