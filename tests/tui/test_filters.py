import pytest

from sqlassay.v1.cases_pb2 import Case, RecentVerdict
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD
from sqlassay.v1.results_pb2 import CHANGE_FIXED, CHANGE_REGRESSED, Result
from sqlassay.v1.runs_pb2 import RUN_STATUS_COMPLETED, RUN_STATUS_RUNNING, CaseChange, Run
from sqlassay_tui.screens.page import RESULT_FILTERS
from sqlassay_tui.state.filters import Filter, case_facets, change_facets, ids_term, result_facets
from sqlassay_tui.state.labels import Labels
from sqlassay_tui.state.run_feed import RunFeed
from sqlassay_tui.state.turn_order import TurnOrder

ROWS = [
    ("a", "Who left at 12:30?", "car_1", ["slow"], VERDICT_GOOD),
    ("b", "Is -5 a top-ten score? Note: x::int", "car_1", [], VERDICT_BAD),
    ("web:c", "What is at http://shop, or is:it?", "Pets", ["two words"], VERDICT_BAD),
]


def feed_of(results, status=RUN_STATUS_COMPLETED):
    feed = RunFeed(None, Labels(None), Run(status=status))
    for result in results:
        feed._put(result)
    feed.loaded.set()
    return feed


@pytest.fixture(params=["cases", "results", "changes"])
def facets(request):
    rows = [
        ({"case_id": id, "question": question, "database": database, "tags": tags}, verdict)
        for id, question, database, tags, verdict in ROWS
    ]
    if request.param == "cases":
        cases = [Case(**row, recent_verdicts=[RecentVerdict(verdict=v)]) for row, v in rows]
        return case_facets(TurnOrder(cases), ["car_1", "Pets"])
    if request.param == "changes":
        return change_facets([CaseChange(**row, new_verdict=v) for row, v in rows], [])
    return result_facets(feed_of(Result(**row, name=row["case_id"], verdict=v) for row, v in rows))


def found(text, facets):
    typed = Filter(text, facets)
    return typed.problem or " ".join(row.case_id for row in facets.rows() if typed.matches(row))


def test_terms_and_words_find_and_leave_out(facets):
    wanted = {
        "db:car_1": "a b",
        "DATABASE:pets,other": "web:c",
        "-is:good": "b web:c",
        "-db:pets -tag:slow": "b",
        "-is:good,bad": "",
        "-who": "b web:c",
        '-tag:"two words" -"left at"': "b",
        'tag:"two words': "web:c",
        "is:good,": "a",
        "12:30": "a",
        'top-ten "-5" - note: x::int': "b",
        'http://shop "is:it" web:c': "web:c",
    }
    assert {text: found(text, facets) for text in wanted} == wanted


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("is:god", "is:god is not known. Did you mean good?"),
        ("who -is:bad,god", "is:god is not known. Did you mean good?"),
        ("is:zzz", "is:zzz is not known. Try good, bad, review, "),
        ("-is:", "is: needs a value: good, bad, review, "),
        ("tags:slow", "tags: is no filter here. Did you mean tag:? Quote it to search."),
        ("-colour:red", "colour: is no filter here. Try is:, "),
        ("-db:car1", "has db:car1. Did you mean car_1?"),
        ("tag:quick", "has tag:quick. They have slow, two words."),
    ],
)
def test_what_is_not_understood_says_why_and_finds_nothing(facets, text, said):
    typed = Filter(text, facets)
    assert said in typed.problem
    assert not any(map(typed.matches, facets.rows()))


def test_a_tag_may_be_awaited_while_the_run_goes_on():
    feed = feed_of([Result(name="a")], RUN_STATUS_RUNNING)
    assert Filter("tag:late", result_facets(feed)).matches(Result(tags=["late"]))


def test_a_products_only_database_need_not_be_named_by_its_cases():
    assert found("db:shop", case_facets(TurnOrder([Case(case_id="a")]), ["shop"])) == "a"


def test_a_comparison_is_filtered_by_change_and_by_the_words_of_a_cause():
    cases = [
        CaseChange(case_id="a", change=CHANGE_REGRESSED, undecided=True, cause="lacks DISTINCT"),
        CaseChange(case_id="b", change=CHANGE_FIXED, base_verdict=VERDICT_BAD),
    ]
    texts = ("is:regressed", "is:undecided", "distinct", "was:bad", "-is:regressed")
    assert [found(text, change_facets(cases, [])) for text in texts] == list("aaabb")


def test_every_term_that_help_names_is_understood():
    words = " ".join([*RESULT_FILTERS, *RESULT_FILTERS.values()]).split()
    terms = [word.rstrip(",.") for word in words if ":" in word]
    assert Filter(" ".join(terms), result_facets(feed_of([]))).problem == ""


def test_an_id_is_found_whatever_it_holds():
    ids = ['filter:"a b",c', "tab\there"]
    typed = Filter(ids_term("shared", ids), result_facets(feed_of([])))
    assert all(typed.matches(Result(cause_ids=[each])) for each in ids)
    assert not typed.matches(Result(cause_ids=["c"]))
