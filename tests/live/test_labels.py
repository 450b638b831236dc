"""A label follows the result, and not only the text."""

import pytest

from sqlassay.v1.cases_pb2 import ImportCasesRequest
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.runs_pb2 import GATE_STATUS_FAILED, GATE_STATUS_PASSED
from tests.live.databases import change
from tests.workbench import SHOP, Bench, refusal

# The expected query reads `orders`, and the answers `sales`.
SALES = "DROP VIEW IF EXISTS sales; CREATE VIEW sales AS SELECT {} FROM orders {};"
CASE = {"id": "a", "question": "?", "sql": "SELECT customer, sum(amount) FROM orders GROUP BY 1"}
ANSWER = "SELECT * FROM (SELECT upper(customer) AS who, sum(amount) FROM sales GROUP BY 1)"
REWORDED = "SELECT sum(amount), upper(customer) AS who FROM sales GROUP BY who"
FOURFOLD = ", (SELECT 1 AS n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4)"
# Or a ruling would make these answers Good, whatever became of their labels.
UNRULED = {"rulings": False}
NEW_ROWS = "INSERT INTO orders VALUES (4, 'cedar', 900), (5, 'acme', 7)"


@pytest.fixture
def bench(client, make_database):
    uri = make_database("sqlite", SHOP + SALES.format("*", ""))
    bench = Bench(client, uri, [CASE], grading=UNRULED)
    bench.change = lambda script: change(uri, script)
    return bench


def labelled(bench, sql, verdict):
    run = bench.run({"a": sql})
    bench.label(run, "a", verdict)
    return run


def answer(bench, sql):
    return bench.results(bench.run({"a": sql}))["a"]


@pytest.mark.parametrize(
    ("sql", "script", "why"),
    [
        (ANSWER, SALES.format("*", "WHERE 0"), "the answer now finds nothing"),
        (ANSWER, "DELETE FROM orders", "the answer now finds nothing"),
        ("SELECT sum(amount) FROM sales", SALES.format("*", "WHERE 0"), "now finds nothing"),
        ("SELECT count(*) FROM sales", SALES.format("*", "WHERE 0"), "now finds nothing"),
        (ANSWER, SALES.format("id, customer", ""), "the answer now fails"),
        ("SELECT * FROM sales", SALES.format("*, 1", ""), "columns went from 3 to 4"),
        ("SELECT * FROM sales", SALES.format("'#' || id, customer, amount", ""), "number to text"),
        (ANSWER, SALES.format("customer, amount * 1.1 AS amount", ""), "had the expected figures"),
        (ANSWER, SALES.format("customer, NULL AS amount", ""), "from number to NULL"),
        (ANSWER, SALES.format("customer, -amount AS amount", ""), "had the expected figures"),
        (
            ANSWER,
            SALES.format("customer || n AS customer, amount / 4.0 AS amount", FOURFOLD),
            "to 12 and 3",
        ),
        ("SELECT * FROM sales", SALES.format("id, NULL, amount", ""), "from text to NULL"),
        (
            "SELECT customer, sum(amount) + 1 FROM sales GROUP BY 1",
            SALES.format("customer, amount * 20 AS amount", ""),
            "off in another way",
        ),
    ],
)
def test_a_label_outlasts_new_rows_and_ends_with_another_way_of_missing(bench, sql, script, why):
    against = {"baseline_run": labelled(bench, sql, "GOOD").name}
    bench.change(NEW_ROWS)
    assert bench.run({"a": sql}, gate=against).gate.status == GATE_STATUS_PASSED
    bench.change(script)
    run = bench.run({"a": sql}, gate=against)
    result = bench.results(run)["a"]
    assert (run.gate.status, result["label"]) == (GATE_STATUS_FAILED, None)
    assert why in result["ended_label"]["ended_because"]


@pytest.mark.parametrize(
    "sql", ["SELECT DISTINCT customer FROM sales", "SELECT customer FROM sales LIMIT 2"]
)
def test_one_side_may_outgrow_the_other_but_the_answer_may_not_collapse(bench, sql):
    bench.import_cases([CASE | {"sql": "SELECT customer FROM orders"}])
    labelled(bench, sql, "GOOD")
    bench.change("".join(f"INSERT INTO orders VALUES ({n}, 'acme', 1);" for n in range(4, 99)))
    assert answer(bench, sql)["verdict"] == "GOOD"
    labelled(bench, whole := "SELECT customer FROM sales WHERE id > 1", "GOOD")
    bench.change(SALES.format("*", "LIMIT 3"))
    assert "to 2 and 98" in answer(bench, whole)["ended_label"]["ended_because"]


def test_an_id_that_the_answer_leaves_out_is_no_figure(bench):
    top = "SELECT {}customer, amount FROM orders ORDER BY amount DESC LIMIT 1"
    bench.import_cases([CASE | {"sql": top.format("id, ")}])
    labelled(bench, top.format(""), "GOOD")
    bench.change("INSERT INTO orders VALUES (81200, 'cedar', 31)")
    assert answer(bench, top.format(""))["verdict"] == "GOOD"


@pytest.mark.parametrize(("strict", "verdict"), [(False, "GOOD"), (True, "NEEDS_REVIEW")])
def test_under_strict_a_doubt_keeps_a_label_from_other_sql(bench, strict, verdict):
    bench.apply(grading=UNRULED | {"strict": strict})
    labelled(bench, f"{REWORDED} ORDER BY 1 DESC", "GOOD")
    assert answer(bench, f"{REWORDED} ORDER BY 1")["verdict"] == verdict


def test_a_label_that_ended_holds_again_and_each_labelled_way_is_kept(bench):
    labelled(bench, ANSWER, "GOOD")
    bench.change(SALES.format("*", "WHERE 0"))
    labelled(bench, ANSWER, "GOOD")
    for where in ("", "WHERE 0"):
        bench.change(SALES.format("*", where))
        assert answer(bench, ANSWER)["verdict"] == "GOOD"


def test_a_label_on_a_match_is_about_the_sql(bench):
    lucky = "SELECT customer, sum(amount) FROM orders WHERE id < 4 GROUP BY 1"
    trusted = lucky.replace("4", "5")
    labelled(bench, lucky, "BAD")
    labelled(bench, trusted, "GOOD")
    right = answer(bench, "SELECT customer, total(amount) FROM sales GROUP BY customer")
    assert (right["verdict"], right["label"]) == ("GOOD", None)
    assert answer(bench, lucky)["verdict"] == "BAD"
    bench.change(NEW_ROWS)
    assert answer(bench, lucky)["label"]["verdict"] == "BAD"
    assert "no longer matches" in answer(bench, trusted)["ended_label"]["ended_because"]


def test_a_bad_label_on_a_miss_ends_when_the_view_is_mended(bench):
    sql = "SELECT customer, sum(amount) FROM sales GROUP BY 1"
    bench.change(SALES.format("*", "WHERE id > 1"))
    labelled(bench, sql, "BAD")
    bench.change(SALES.format("*", ""))
    result = answer(bench, sql)
    assert (result["verdict"], result["ended_label"]["verdict"]) == ("GOOD", "BAD")


@pytest.mark.parametrize("verdict", ["GOOD", "BAD"])
def test_a_reworded_miss_takes_the_label_and_says_so(bench, verdict):
    first = labelled(bench, ANSWER, verdict)
    bench.change(NEW_ROWS)
    label = answer(bench, REWORDED)["label"]
    assert (label["verdict"], label["matched_sql"]) == (verdict, ANSWER)
    assert label["carried_from"] == f"run #{first.number}"


@pytest.mark.parametrize(
    "other",
    [
        # It gave the labelled rows when they were labelled.
        "SELECT upper(customer), sum(amount) FROM sales WHERE id < 4 GROUP BY 1",
        "SELECT upper(customer), sum(amount), -1 FROM sales GROUP BY 1",
        "SELECT upper(customer), sum(amount) * 1.00001 FROM sales GROUP BY 1 HAVING 0",
    ],
)
def test_another_result_takes_no_label(bench, other):
    labelled(bench, ANSWER, "GOOD")
    bench.change(NEW_ROWS)
    assert answer(bench, other)["label"] is None


def test_a_label_that_ended_reaches_no_other_sql(bench):
    labelled(bench, ANSWER, "GOOD")
    bench.change(SALES.format("customer, amount * 2 AS amount", ""))
    assert answer(bench, REWORDED)["label"] is None


def test_labels_that_disagree_are_only_suggested_and_a_clearing_lasts(bench):
    labelled(bench, ANSWER, "GOOD")
    labelled(bench, REWORDED, None)
    assert answer(bench, REWORDED)["label"] is None
    labelled(bench, REWORDED, "BAD")
    third = answer(bench, "SELECT upper(customer), total(amount) FROM orders GROUP BY 1")
    assert (third["label"], third["suggested_label"]["verdict"]) == (None, "BAD")


@pytest.mark.parametrize("released", [False, True], ids=["as exported", "without its manners"])
def test_an_imported_label_ends_and_spreads_alike(bench, client, released):
    labelled(bench, ANSWER, "GOOD")
    lines = b"".join(client.export_cases(bench.id, "yaml")).decode().splitlines()
    text = "\n".join(line for line in lines if not (released and "manners:" in line))
    assert ("manners" in text) != released
    fresh = Bench(client, bench.settings["database"], grading=UNRULED)
    file = File(filename="cases.yaml", content=text.encode())
    notes = client.import_cases(ImportCasesRequest(parent=fresh.name, file=file)).notes
    assert any("do not say how" in note for note in notes) == released
    bench.change(NEW_ROWS)
    assert answer(fresh, REWORDED)["verdict"] == "GOOD"
    bench.change(SALES.format("*", "WHERE 0"))
    assert answer(fresh, ANSWER)["verdict"] == "BAD"


def test_a_product_can_have_its_labels_follow_the_sql_alone(bench):
    bench.apply(carry_labels="by_sql")
    labelled(bench, ANSWER, "GOOD")
    reordered = answer(bench, f"{ANSWER} ORDER BY 2")
    assert (reordered["label"], reordered["suggested_label"]["verdict"]) == (None, "GOOD")
    bench.change(SALES.format("*", "WHERE 0"))
    assert answer(bench, ANSWER)["verdict"] == "GOOD"
    assert "by_result or by_sql" in str(refusal(bench.apply, carry_labels="sql"))
