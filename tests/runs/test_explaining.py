"""What is stored of a search for repairs, whatever the search itself finds."""

from dataclasses import astuple, replace
from types import SimpleNamespace

import pytest

from sqlassay_server.assessment.submission import Evaluation
from sqlassay_server.jobs.assess_answers import Progress
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import DatabaseUnreachable, Unavailable
from sqlassay_server.model.grade import Fault, Reason, Repair, Ruling
from sqlassay_server.runs.explaining import Explainer
from sqlassay_server.runs.shared_causes import CauseGroups
from tests.runs import stored
from tests.runs.stored import BAD, MATCH, OPEN, PRODUCT, TEST_ROWS, result, ruled

FOUND = {
    "repair": Repair("matches on this data with `AND NOT is_test`", "SELECT 2"),
    "repair_search": "found",
    "hint": "it keeps test accounts",
    "cause": "missing_filter",
    "faults": (TEST_ROWS,),
}
TODAY = {
    "repairable": replace(ruled(BAD), **FOUND),
    "matching": MATCH,
    "crashing": Unavailable("A worker crashed on hunter2hunter2."),
    "buggy": KeyError("x"),
    "unreachable": DatabaseUnreachable("The database is gone."),
}


class Today(Databases):
    """An answer's SQL is the name of what comes of it."""

    def __init__(self, product=PRODUCT):
        super().__init__(None, product, Environment({"DB_PASSWORD": "hunter2hunter2"}))
        self.submissions = []

    def connect(self, database):
        pass

    def evaluate(self, database, submission):
        self.submissions.append(submission)
        if isinstance(outcome := TODAY[submission.generated_sql], Exception):
            raise outcome
        return Evaluation(outcome, ())


@pytest.fixture
def explaining(store, views):
    def make(*results, databases=None):
        run, databases = stored.stored_run(store, results), databases or Today()
        return run, Explainer(store, run, views.snapshot(run), databases)

    return make


def test_a_search_adds_what_it_proved_and_leaves_the_verdict(store, explaining):
    attempts = [result("a", OPEN, "repairable", attempt) for attempt in (1, 2)]
    to_fix = result("c", replace(OPEN, expected_finds_nothing=True))
    run, explainer = explaining(*attempts, result("b", MATCH), to_fix, databases=(today := Today()))
    assert list(map(astuple, explainer.explain_all())) == [(2, 0, 0, 0), (2, 2, 2, 0)]
    grades = [each.grade for each in store.results.attempts(run, "a")]
    assert grades == [replace(each.grade, **FOUND) for each in attempts]
    (sent,) = today.submissions
    assert (sent.question, sent.explain, sent.policy.counter_examples) == ("a?", True, False)
    assert list(map(astuple, explainer.explain_all())) == [(0, 0, 0, 0)]


def test_a_miss_that_cannot_be_searched_says_why_and_costs_no_other(store, explaining):
    names = ("matching", "crashing", "buggy", "repairable")
    run, explainer = explaining(*(result(name, OPEN, name) for name in names))
    assert astuple(list(explainer.explain_all())[-1]) == (4, 4, 1, 2)
    matching, crashing, buggy, _ = (each.grade for each in store.results.all(run))
    assert "no longer" in matching.repair_search
    assert "crashed" in crashing.repair_search and "hunter2" not in crashing.repair_search
    assert "KeyError" in buggy.repair_search
    assert {each.hint for each in (matching, crashing, buggy)} == {OPEN.hint}


def test_a_search_that_met_a_missing_table_is_made_again(store, explaining, monkeypatch):
    run, explainer = explaining(result("a", OPEN, "repairable"))
    with monkeypatch.context() as patch:
        failed = replace(OPEN, reason=Reason.EXPECTED_FAILED, explanation="no such table")
        patch.setitem(TODAY, "repairable", failed)
        assert astuple(list(explainer.explain_all())[-1]) == (1, 1, 0, 1)
    assert store.results.get(run, "a", 1).grade.repair_search == "the search failed: no such table"
    assert astuple(list(explainer.explain_all())[-1]) == (1, 1, 1, 0)
    assert not store.results.get(run, "a", 1).explainable


def test_causes_are_shared_only_within_a_database():
    misses = [result(name, replace(OPEN, faults=(TEST_ROWS,))) for name in "abc"]
    places = zip(misses, ("east", "west", "east"), strict=True)
    misses = [replace(each, case=replace(each.case, database=name)) for each, name in places]
    (cause,) = CauseGroups(misses).shared()
    assert (cause.case_ids, cause.id) == (("a", "c"), f"east/{TEST_ROWS.id}")


def test_a_secret_in_the_data_is_blanked_in_what_quotes_it():
    secret = "hunter2hunter2"
    ruling, fault = Ruling(BAD, "different_figures", secret), Fault(secret, secret, (secret,))
    grade = replace(OPEN, hint=secret, ruling=ruling, faults=(fault,))
    pool = SimpleNamespace(run=lambda *_, **__: Progress([Evaluation(grade, ())], {}))
    environment = Environment({"DB_PASSWORD": secret})
    (done,) = Databases(pool, PRODUCT, environment).evaluate_batch(None).evaluations
    assert repr(done.grade).count("[secret]") == 5


def test_an_outage_is_raised_and_leaves_the_miss_for_later(store, explaining):
    run, explainer = explaining(result("a", OPEN, "repairable"), result("b", OPEN, "unreachable"))
    with pytest.raises(DatabaseUnreachable):
        list(explainer.explain_all())
    assert [each.explainable for each in store.results.all(run)] == [False, True]


def test_a_search_says_nothing_of_an_answer_that_was_replaced_meanwhile(store, explaining):
    run, explainer = explaining(result("a", OPEN, "repairable"))
    seen = store.results.get(run, "a", 1)
    store.results.record_grade(run, replace(seen, grade=MATCH))
    explainer.explain(seen)
    assert store.results.get(run, "a", 1).grade == MATCH


@pytest.mark.parametrize(
    ("uri", "is_free"),
    [
        ("sqlite:///a.db", True),
        ("duckdb:///a.db", True),
        ("files:///data", True),
        ("postgresql://localhost/a", True),
        ("adbc://mysql?dialect=mysql", True),
        ("adbc://any?dialect=redshift", False),
        ("bigquery://project/dataset", False),
    ],
)
def test_which_engines_are_free(explaining, uri, is_free):
    today = Today(replace(PRODUCT, databases={"default": uri}))
    _, explainer = explaining(miss := result("a", OPEN), databases=today)
    assert explainer.is_free(miss) is is_free
