from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sqlassay.documents import breakdown_document, comparison_document
from sqlassay.v1.runs_pb2 import CompareRunsRequest
from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.judge.verdicts import CAUSES
from sqlassay_server.model.gate import Change, Gate
from sqlassay_server.model.grade import Fault, Fingerprints, Grade, Judgement, Label, Reason, Repair
from sqlassay_server.model.run import Judging
from sqlassay_server.rpc.messages.run_messages import breakdown_message, comparison_message
from sqlassay_server.runs.accounts import Account, has_same_answer
from sqlassay_server.runs.breakdown import break_down
from sqlassay_server.runs.change_causes import causes_of
from sqlassay_server.runs.comparing import change_between, compare_runs, outcomes_of
from tests.runs.stored import BAD, ERROR, GOOD, MATCH, OPEN, TEST_ROWS, faulty, result, stored_run

NOW = datetime(2026, 1, 1, tzinfo=UTC)
OUTAGE = Grade(BAD, Reason.AGENT_FAILED, "HTTP 503")
WAS_GOOD, WAS_OPEN = result("a", MATCH, "old"), result("a", OPEN, "old")


def of_case(given, **fields):
    return replace(given, case=replace(given.case, **fields))


def compared(views, base, new):
    return comparison_message(
        *(views.view(base), views.as_baseline(base).outcomes),
        *(views.view(new), views.as_baseline(new).outcomes),
        (views.causes(base), views.causes(new)),
        CompareRunsRequest(unchanged_page_size=1),
    )


def on_data(given, data):
    return replace(given, grade=replace(given.grade, fingerprints=Fingerprints("old", "", data)))


@pytest.mark.parametrize(
    ("base", "new", "cause_id", "detail"),
    [
        (WAS_GOOD, result("a", OPEN), "regressed:filter", "a guess"),
        (WAS_GOOD, result("a", ERROR), "regressed:error", "No such table."),
        (
            WAS_GOOD,
            result("a", replace(OPEN, repair=Repair("matches on this data with `x`", ""))),
            "regressed:filter",
            "needs `x`",
        ),
        (
            WAS_GOOD,
            result("a", MATCH, label=Label(BAD, "ann", NOW, "by\nluck")),
            "regressed:overruled",
            "labelled bad by ann: by luck",
        ),
        (WAS_OPEN, result("a", MATCH), "fixed:filter", "before: a guess"),
        (
            WAS_OPEN,
            result("a", OPEN, label=Label(GOOD, "ann", NOW)),
            "fixed:filter",
            "labelled good; before: a guess",
        ),
        (
            replace(WAS_OPEN, label=Label(GOOD, "ann", NOW)),
            WAS_OPEN,
            "regressed:labelled",
            "the same SQL was labelled good, and is now graded to review: a guess",
        ),
        (
            WAS_OPEN,
            replace(WAS_OPEN, judging=Judging(Judgement(GOOD, "fine"))),
            "fixed:judged",
            "the same SQL was graded to review, and is now judged good: a guess",
        ),
        (WAS_GOOD, WAS_OPEN, "regressed:graded", "the same SQL was graded good, and is now"),
        (on_data(WAS_GOOD, "1"), on_data(WAS_OPEN, "2"), "data_moved:data", "the SQL is the same"),
        (WAS_GOOD, of_case(WAS_GOOD, question="b?"), "edited:question", "the question was edited"),
        (WAS_GOOD, of_case(WAS_GOOD, expected_sql=("3",)), "edited:case", "the case's expected"),
        (
            result("a", OUTAGE),
            WAS_GOOD,
            "unknown:base_agent_failed",
            "the agent gave no answer in the base run: HTTP 503",
        ),
        (WAS_GOOD, replace(WAS_GOOD, grade=None), "unknown:new_pending", "it has no verdict"),
        (None, WAS_GOOD, "added:case", "only the new run has the case"),
        (WAS_GOOD, None, "removed:case", "only the base run has the case"),
        (WAS_OPEN, WAS_OPEN, "unchanged:filter", "a guess"),
    ],
)
def test_each_change_has_a_cause(base, new, cause_id, detail):
    before, after = (outcomes_of(filter(None, [each])) for each in (base, new))
    change = change_between(before.get("a"), after.get("a"))
    cause = causes_of({change: ["a"]}, before, after)["a"]
    assert cause.id == cause_id
    assert cause.detail.startswith(detail)


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        ("with `'dog'` for `'Dog'`", "needs `'dog'` for `'Dog'`"),
        ("without `DISTINCT`", "must drop `DISTINCT`"),
        ("with `a` also selected, and without `b`", "needs `a` also selected, and must drop `b`"),
        ("without `'x, and with y'`, and with `b`", "must drop `'x, and with y'`, and needs `b`"),
        ("once it is turned round", "needs an edit: once it is turned round"),
    ],
)
def test_a_repair_is_told_by_its_edit_and_never_reads_as_a_pass(edits, said):
    repaired = replace(OPEN, repair=Repair(f"matches on this data {edits}", ""))
    good, missed = outcomes_of([WAS_GOOD]), outcomes_of([result("a", repaired)])
    assert causes_of({Change.REGRESSED: ["a"]}, good, missed)["a"].detail == said
    assert causes_of({Change.FIXED: ["a"]}, missed, good)["a"].detail == f"before: {said}"


def test_every_kind_of_miss_has_words_of_its_own():
    kinds = [*Cause, *CAUSES]
    assert len({Account(kind=kind).kind_words for kind in kinds}) == len(kinds)


def test_changes_are_grouped_by_a_shared_fault_or_else_by_their_kind(store, views):
    alone = Fault("alone", "are alone")
    misses = [faulty(alone), faulty(alone, TEST_ROWS), faulty(TEST_ROWS), faulty(TEST_ROWS), OPEN]
    base = stored_run(store, [result(each, MATCH, "old") for each in "abcdef"])
    new = stored_run(store, list(map(result, "abcdef", [*misses, MATCH])))
    message = compared(views, base, new)
    found = comparison_document(message)
    assert [(each["summary"], "".join(each["case_ids"])) for each in found["change_causes"]] == [
        ("the new answer don't leave out test accounts", "bcd"),
        ("the new answer filtered differently", "ae"),
    ]
    assert found["causes"] == dict.fromkeys("abcde", "a guess")
    assert not message.unchanged_cases[0].cause_id


def test_a_label_on_the_same_sql_fixes_and_breaks_no_shared_cause(store, views):
    misses = [result(each, faulty(TEST_ROWS)) for each in "ab"]
    passes = [replace(each, label=Label(GOOD, "ann", NOW)) for each in misses]
    runs = [stored_run(store, each) for each in (misses, passes)]
    for change, pair in (("fixed", runs), ("regressed", runs[::-1])):
        found = comparison_document(compared(views, *pair))
        assert (found[change], found["p_value"]) == (["a", "b"], 0.5)
        assert found["fixed_causes"] == found["regression_causes"] == []
        assert found["notes"][0].startswith(f"Counted as {change}, also in the p-value, though")


def test_the_same_answer_is_known_by_all_its_tries_and_never_by_a_lack_of_sql():
    tries = [result("a", MATCH, "x"), result("a", OPEN, "y", 2), result("a", OPEN, "z", 3)]
    reviewed = [*tries[:2], replace(tries[2], label=Label(GOOD, "ann", NOW))]
    assert has_same_answer(outcomes_of(tries)["a"], outcomes_of(reviewed)["a"])
    assert not has_same_answer(*(outcomes_of([result("a", x, "")])["a"] for x in (MATCH, ERROR)))


def test_a_gates_frozen_baseline_keeps_no_accounts_and_can_still_be_compared(store, views):
    base = stored_run(store, [WAS_OPEN])
    new = stored_run(store, [result("a", MATCH)], gate=Gate(baseline=views.as_baseline(base)))
    before, after = views.baseline_of(new).outcomes, views.as_baseline(new).outcomes
    found = compare_runs(base, before, new, after)
    assert found.cases[Change.FIXED] == ["a"]
    assert found.causes["a"].detail == "the old answer gave another result"


def test_a_run_on_several_databases_is_broken_down_by_them(store):
    places = [("a", MATCH, "crm"), ("b", MATCH, "shop"), ("c", ERROR, "shop")]
    results = [of_case(result(id, grade), database=name) for id, grade, name in places]
    run = stored_run(store, results)
    found = breakdown_document(breakdown_message(break_down(run, results)))["databases"]
    assert [(name, scores["good"]) for name, scores in found.items()] == [("shop", 1), ("crm", 1)]
    assert not break_down(run, results[1:]).databases
