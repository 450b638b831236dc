"""Queries run in the user's zone, and their results are read in it."""

from datetime import UTC, date, datetime

import pyarrow as pa
import pytest

from sqlassay.documents import result_document, run_document
from sqlassay.v1.results_pb2 import CheckSqlRequest
from sqlassay_server.model.packed import from_ipc
from sqlassay_server.warehouses import open_warehouse
from tests.in_warehouse.both_ways import Pair, check
from tests.live.databases import in_zone
from tests.matching.tables import PATHS, graded, on_path, table
from tests.workbench import Bench, refusal

NEW_YORK = "America/New_York"
# The second is still 4 January in New York. The last two are both 01:30 there.
ORDERS = """
CREATE TABLE orders (id INTEGER, placed TIMESTAMPTZ);
INSERT INTO orders VALUES (1, '2024-01-04 15:00+00'), (2, '2024-01-05 02:00+00'),
    (3, '2024-07-05 15:00+00'), (4, '2024-11-03 05:30+00'), (5, '2024-11-03 06:30+00');
"""
BY_DAY = "SELECT {}, count(*) FROM orders GROUP BY 1"
DAYS = {
    "cast": BY_DAY.format("placed::date"),
    "truncated": BY_DAY.format("date_trunc('day', placed)"),
    "text": BY_DAY.format("placed::date::text"),
    "new_york": BY_DAY.format(f"(placed AT TIME ZONE '{NEW_YORK}')::date"),
    "utc": BY_DAY.format("(placed AT TIME ZONE 'UTC')::date"),
}


def good_answers(client, uri, expected, **settings):
    cases = [{"id": id, "question": id, "sql": DAYS[expected]} for id in DAYS]
    bench = Bench(client, uri, cases, **settings)
    results = bench.results(bench.run(DAYS))
    return {id for id, result in results.items() if result["verdict"] == "GOOD"}


@pytest.fixture(scope="module")
def new_york(make_database):
    return in_zone(make_database("postgresql", ORDERS), NEW_YORK)


@pytest.mark.parametrize("expected", ["new_york", "truncated"])
def test_the_databases_own_zone_holds(client, new_york, expected):
    assert good_answers(client, new_york, expected) == DAYS.keys() - {"utc"}


def test_the_uris_zone_and_then_the_products_outrank_it(client, new_york):
    in_utc = DAYS.keys() - {"new_york"}
    assert good_answers(client, new_york, "utc", time_zone="UTC") == in_utc
    assert good_answers(client, f"{new_york}?options=-cTimeZone%3DUTC", "utc") == in_utc


def test_an_embedded_engine_keeps_utc_unless_it_is_given_a_zone(client, make_database):
    uri = make_database("duckdb", ORDERS)
    assert good_answers(client, uri, "truncated") == DAYS.keys() - {"new_york"}
    assert good_answers(client, uri, "truncated", time_zone=NEW_YORK) == DAYS.keys() - {"utc"}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("2024-07-15T10:00:00.000Z", "GOOD"),
        ("2024-07-15T12:00:00+02:00", "GOOD"),
        ("2024-07-15T11:00:00Z", "BAD"),
    ],
)
def test_text_with_an_offset_is_ruled_on_the_sessions_clock(client, text, verdict, empty_duckdb):
    request = CheckSqlRequest(
        database_uri=empty_duckdb,
        expected_sql=["SELECT TIMESTAMP '2024-07-15 12:00:00'"],
        generated_sql=f"SELECT '{text}'",
        time_zone="Europe/Paris",
    )
    assert result_document(client.results.CheckSql(request))["verdict"] == verdict


@pytest.fixture(scope="module")
def empty_duckdb(make_database):
    return make_database("duckdb", "CREATE TABLE t (n INT)")


def test_a_zone_without_a_name_is_its_offset(client, make_database):
    uri = in_zone(make_database("postgresql", ORDERS), "<-0530>+05:30")
    assert good_answers(client, uri, "truncated") >= {"cast", "text"}


def test_a_run_names_its_database_and_zone_and_review_shows_local_times(client, new_york):
    bench = Bench(client, f"{new_york}?application_name=x")
    bench.import_cases([{"id": "a", "question": "?", "sql": "SELECT min(placed) FROM orders"}])
    run = bench.run({"a": "SELECT placed FROM orders WHERE id = 2"})
    document = run_document(run)
    assert document["databases"] == {"default": f"postgresql://{new_york.partition('@')[2]}"}
    assert document["time_zones"] == {"default": NEW_YORK}
    assert (
        "2024-01-04 21:00:00, expected 2024-01-04 10:00" in bench.results(run)["a"]["explanation"]
    )
    shown = from_ipc(bench.comparison(run, "a").generated.arrow_ipc)["c0"][0].as_py()
    assert str(shown) == "2024-01-04 21:00:00-05:00"


def test_a_wrong_zone_is_refused(client, shop):
    assert "Did you mean Europe/Paris?" in str(
        refusal(Bench, client, shop, time_zone="europe/paris")
    )


def instants(*hours):
    return [datetime(2024, 11, 3, hour, tzinfo=UTC) for hour in hours]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    ("one", "other", "are_equal"),
    [
        (instants(4, 4), [date(2024, 11, 3)] * 2, True),
        (instants(0, 0), [date(2024, 11, 3)] * 2, False),
        (instants(5, 6), [datetime(2024, 11, 3, 1)] * 2, True),
        # The hour that the clock shows twice.
        (instants(5, 5), instants(6, 6), False),
        (instants(4, 7), ["2024-11-03", "2024-11-03 02:00"], True),
        (instants(4, 7), ["2024-11-03 00:00-04", "2024-11-03T07:00Z"], True),
        (instants(4, 7), ["2024-11-03 00:00Z", "2024-11-03 02:00Z"], False),
    ],
)
def test_a_value_without_a_zone_is_on_the_sessions_clock(path, one, other, are_equal):
    def result(*columns):
        plain = table(*columns)
        return type(plain)(plain.columns, plain.data, time_zone=NEW_YORK)

    ids = pa.array([1, 2])
    with on_path(path):
        verdict = graded(result(ids, one), result(other, ids)).verdict
    assert (verdict == "GOOD") == are_equal


@pytest.mark.parametrize("engine", ["duckdb", "postgresql"])
def test_the_warehouse_compares_in_the_zone_too(make_database, engine):
    with open_warehouse(make_database(engine, ORDERS), NEW_YORK) as warehouse:
        reasons = {id: check(warehouse, Pair(id, [DAYS["truncated"]], DAYS[id])) for id in DAYS}
    del reasons["truncated"]
    assert reasons == dict.fromkeys(reasons, "same_result") | {"utc": "different_result"}
