"""What a ruling does to scores, comparisons and the gate, and what it must not."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sqlassay.documents import result_document
from sqlassay_server.model.gate import CaseOutcome, Change, Gate, GateStatus
from sqlassay_server.model.grade import Grade, Judgement, Label, Reason
from sqlassay_server.model.run import Judging
from sqlassay_server.rpc.messages.result_messages import change_fields, result_message
from sqlassay_server.runs.baseline_report import read_baseline
from sqlassay_server.runs.breakdown import break_down
from sqlassay_server.runs.comparing import attempt_outcome, change_between, compare_runs
from sqlassay_server.runs.gate import Suspicion, suspect
from tests.runs import stored
from tests.runs.stored import BAD, ERROR, GOOD, MATCH, OPEN, REVIEW, UNRULED, result, ruled

ONE_CELL = Grade(BAD, Reason.DIFFERENT_VALUE, "Another value.")
RULED_GOOD = result("a", ruled(GOOD))


def label(verdict):
    return Label(verdict, "owner", datetime.now(UTC))


def test_a_ruling_stands_between_the_judgement_and_the_grade(store, views):
    results = [
        result("match", MATCH),
        result("form", ruled(GOOD, ONE_CELL)),
        result("wrong", ruled(BAD)),
        result("reopened", ruled(REVIEW, ONE_CELL)),
        result("judged", ruled(BAD), judging=Judging(Judgement(GOOD, ""))),
        result("labelled", ruled(GOOD, ONE_CELL), label=label(BAD)),
        result("nothing", replace(OPEN, expected_finds_nothing=True)),
        result("seen", replace(OPEN, expected_finds_nothing=True), label=label(GOOD)),
    ]
    run = stored.stored_run(store, results)
    scores = views.view(run).scores
    assert (scores.good, scores.bad, scores.needs_review) == (4, 2, 2)
    assert (scores.ruled_good, scores.ruled_bad, scores.cases_to_fix) == (1, 1, 1)
    assert scores.execution_accuracy == 1 / 8
    messages = [result_message(each, has_judge=True) for each in store.results.all(run)]
    assert [each.case_id for each in messages if each.judge_score] == ["match", "judged"]
    assert [each.case_id for each in messages if each.explainable] == [
        *("wrong", "reopened", "labelled")
    ]
    assert store.standings.missed(run) == ["wrong", "reopened", "labelled", "nothing"]
    found = break_down(run, store.results.all(run))
    assert found.deciders == {"rules": 3, "nobody": 2, "judge": 1, "person": 2}
    assert (found.cases_to_fix, found.explainable) == (("nothing",), 3)
    assert found.causes["overruled"] == 1


@pytest.mark.parametrize(
    ("other", "change"),
    [
        (result("a", UNRULED, "select 1"), Change.UNCHANGED),
        (result("a", ONE_CELL), Change.UNCHANGED),
        (result("a", UNRULED, judging=Judging(Judgement(BAD, ""))), Change.UNCHANGED),
        (result("a", UNRULED, "SELECT 3"), Change.UNKNOWN),
        (result("a", MATCH, "SELECT 3"), Change.UNCHANGED),
        # No ruling could have saved these.
        (result("a", OPEN, "SELECT 3"), None),
        (result("a", ERROR, "SELECT 3"), None),
        (result("a", UNRULED, "SELECT 3", label=label(BAD)), None),
    ],
)
def test_a_good_that_only_one_side_could_have_had_is_no_change(other, change):
    good, other = attempt_outcome(RULED_GOOD), attempt_outcome(other)
    assert change_between(other, good) is (change or Change.FIXED)
    fields = change_fields(good, other)
    assert fields["change"] is (change or Change.REGRESSED)
    assert (fields["worse"] or fields["undecided"]) == (change is None)


@pytest.mark.parametrize(
    ("grades", "by_ruling", "unruled"),
    [
        ((MATCH, ruled(GOOD), OPEN), True, False),
        ((ruled(GOOD), MATCH, MATCH), False, False),
        ((ERROR, MATCH, UNRULED), False, True),
        ((UNRULED, ERROR, ERROR), False, False),
    ],
)
def test_repeats_rest_on_rulings_where_those_tip_the_balance(grades, by_ruling, unruled):
    typical = CaseOutcome.typical([attempt_outcome(result("a", each)) for each in grades])
    assert (typical.by_ruling, typical.unruled) == (by_ruling, unruled)


def test_a_run_from_before_rulings_is_named_with_its_remedy(store, views):
    old = stored.stored_run(store, [result(id, UNRULED) for id in "ab"], rulings=None)
    results = [RULED_GOOD, result("b", ruled(GOOD), "SELECT 3")]
    new = stored.stored_run(store, results)
    found = compare_runs(old, views.as_baseline(old).outcomes, new, views.as_baseline(new).outcomes)
    assert (found.cases[Change.UNCHANGED], found.cases[Change.UNKNOWN]) == (["a"], ["b"])
    assert (found.comparable, found.p_value) == (False, 1)
    remedy, unknown = found.notes
    assert "before rulings" in remedy and "`sqlassay runs regrade 1`" in remedy
    assert unknown.endswith(": b.")

    gated = stored.stored_run(store, results, gate=Gate(baseline=views.as_baseline(old)))
    assert views.view(gated).gate.reasons[-1] == remedy
    store.runs.pin(old, pinned=True)
    assert views.view(new).warnings == (remedy,)
    without = stored.stored_run(store, [result("a", UNRULED)], rulings=False)
    assert not views.view(without).warnings
    assert not views.snapshot(old).policy_for(RULED_GOOD.case).rulings


@pytest.mark.parametrize("from_report", [False, True])
@pytest.mark.parametrize(
    ("now", "status"),
    [
        (result("a", UNRULED), GateStatus.PASSED),
        (result("a", UNRULED, "SELECT 3"), GateStatus.UNDECIDED),
        (result("a", UNRULED, "SELECT 3", label=label(GOOD)), GateStatus.PASSED),
        (result("a", UNRULED, "SELECT 3", label=label(BAD)), GateStatus.FAILED),
        (result("a", ERROR, "SELECT 3"), GateStatus.FAILED),
    ],
)
def test_a_gate_without_rulings_neither_cries_wolf_nor_passes_a_break(
    store, views, from_report, now, status
):
    baseline = views.as_baseline(stored.stored_run(store, [RULED_GOOD]))
    if from_report:
        document = result_document(result_message(RULED_GOOD, has_judge=False))
        baseline = read_baseline(json.dumps({"results": [document]}).encode(), "base.json")
    run = stored.stored_run(store, [now], rulings=False, gate=Gate(baseline=baseline))
    assert views.view(run).gate.status is status


def test_a_confirmation_with_the_sql_that_a_ruling_passed_clears_the_case():
    attempts = [result("a", ERROR, "SELECT"), result("a", UNRULED, attempt=2, confirmation=True)]
    found = suspect(attempt_outcome(RULED_GOOD), attempts, can_ask=True)
    assert found.suspicion is Suspicion.FLAKY


def test_a_released_report_is_from_before_rulings(store, views):
    document = result_document(result_message(result("a", UNRULED), has_judge=False))
    del document["ruling"], document["unruled"]
    baseline = read_baseline(json.dumps({"number": 7, "results": [document]}).encode(), "base.json")
    assert change_between(baseline.outcomes["a"], attempt_outcome(RULED_GOOD)) is Change.UNCHANGED
    run = stored.stored_run(store, [RULED_GOOD], gate=Gate(baseline=baseline))
    reason = views.view(run).gate.reasons[-1]
    assert reason.startswith("base.json is of a run") and "runs regrade 7`" in reason
