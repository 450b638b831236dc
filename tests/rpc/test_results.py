import csv
import io
import json

import pytest

from sqlassay.names import result_name
from sqlassay.v1 import results_pb2 as pb
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD, VERDICT_UNSPECIFIED
from sqlassay_server.model.packed import from_ipc
from tests.workbench import Bench, refusal

CASES = [
    {
        "id": "totals",
        "question": "=1+1",
        "sql": "SELECT customer, sum(amount) FROM orders GROUP BY 1",
    },
    {"id": "count", "question": "How many?", "sql": "SELECT count(*) FROM orders; SELECT 2"},
]
ANSWERS = {
    "totals": "SELECT max(amount), customer, 0 FROM orders GROUP BY 2",
    "count": "SELECT count(DISTINCT customer) FROM orders",
}


@pytest.fixture
def bench(client, shop):
    return Bench(client, shop, CASES)


def test_a_label_moves_the_verdict_and_the_score_but_not_the_grade(bench):
    run = bench.run(ANSWERS)
    assert (run.scores.accuracy, run.scores.ruled_bad) == (0.5, 1)
    bench.label(run, "totals", "GOOD", "close enough")
    result, scores = bench.results(run)["totals"], bench.get(run).scores
    assert (result["verdict"], result["grade"]) == ("GOOD", "NEEDS_REVIEW")
    assert (scores.accuracy, scores.execution_accuracy, scores.ruled_bad) == (1, 0.5, 0)


def test_clearing_a_label_keeps_its_history(bench):
    run = bench.run(ANSWERS)
    for verdict in ("GOOD", "BAD", None):
        result = bench.label(run, "totals", verdict)
    assert not result.HasField("label")
    history = bench.client.results.ListLabels(pb.ListLabelsRequest(parent=result.name)).labels
    assert [label.verdict for label in history] == [VERDICT_GOOD, VERDICT_BAD, VERDICT_UNSPECIFIED]


def test_a_request_without_a_verdict_does_not_clear_a_label(bench):
    run = bench.run(ANSWERS)
    request = pb.LabelResultRequest(
        name=bench.label(run, "totals", "GOOD").name, note="only a note"
    )
    assert refusal(bench.client.results.LabelResult, request).reason == "INVALID_INPUT"


def test_a_comparison_pairs_columns_and_pages_rows_that_differ_first(bench):
    run = bench.run(ANSWERS)
    first = bench.comparison(run, "totals", page_size=1)
    pairs = [(c.generated, c.expected if c.HasField("expected") else None) for c in first.columns]
    assert pairs == [(1, 0), (0, 1), (2, None)]
    assert from_ipc(first.expected.arrow_ipc).to_pylist() == [{"c0": "acme", "c1": 40}]
    assert first.rows[0].differing_columns == [1]
    assert any(line.differs for line in first.sql_lines)
    rest = bench.comparison(run, "totals", page_token=first.next_page_token)
    assert (rest.rows[0].differing_columns, rest.next_page_token) == ([], "")


def test_each_acceptable_query_has_its_comparison(bench):
    run = bench.run(ANSWERS)
    matched, other = (
        bench.comparison(run, "count"),
        bench.comparison(run, "count", expected_index=0),
    )
    assert (matched.expected_index, matched.same_rows, other.changed_rows) == (1, 1, 1)


def test_expired_tables_leave_the_rest_and_can_be_executed_again(own_client, shop):
    bench = Bench(own_client, shop, CASES)
    run = bench.run(ANSWERS)
    before = bench.results(run)
    bench.apply(keep_tables_days=0)
    own_client.backend.stop()
    bench.apply(keep_tables_days=7)
    expired = bench.comparison(run, "totals")
    assert expired.expired and expired.sql_lines
    request = pb.RefreshComparisonRequest(result=result_name(run.run_id, "totals"))
    again = own_client.results.RefreshComparison(request)
    assert (again.expired, again.refreshed, again.changed_rows) == (False, True, 1)
    assert bench.results(run) == before


def test_reports_agree_with_the_api_and_keep_text_as_text(bench):
    run = bench.run(ANSWERS)
    bench.label(run, "totals", "BAD")
    report = json.loads(b"".join(bench.client.export_run(run, "json")))
    assert all(result.pop("transcript") for result in report["results"])
    assert report["results"] == list(bench.results(run).values())
    assert report["scores"]["accuracy"] == 0.5
    rows = list(csv.DictReader(io.StringIO(b"".join(bench.client.export_run(run, "csv")).decode())))
    assert [(row["question"], row["verdict"]) for row in rows] == [
        ("'=1+1", "BAD"),
        ("How many?", "GOOD"),
    ]
