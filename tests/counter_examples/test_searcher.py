import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from sqlassay_server.counter_examples import Searcher
from sqlassay_server.counter_examples.data.database_generator import DatabaseGenerator
from sqlassay_server.counter_examples.data.database_plan import DatabasePlan
from sqlassay_server.counter_examples.data.table_profiles import TableProfile
from sqlassay_server.counter_examples.live_schema import LiveSchema
from sqlassay_server.counter_examples.refusal import NoSearch, whole_tree
from sqlassay_server.counter_examples.shadowing import shadowed
from sqlassay_server.model.counter_example import Rows
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.schema import Schema
from tests.counter_examples.searching import PAIRS

BOUND = PAIRS["lucky"]["a strict bound"]


def test_a_find_holds_the_rows_that_matter_and_both_results(store):
    search = store.search(*(sql.replace("id", "count(*) AS n") for sql in BOUND))
    [orders] = search.found.tables
    assert (orders.name, orders.columns) == ("orders", ("id", "amount"))
    assert [amount for _, amount in orders.rows] == ["100"]
    assert search.found.expected == Rows("", ("n",), (("0",),))
    assert search.summary == "on this row, expected gives 0 and the model gives 1"


def test_finding_nothing_is_not_called_proof(sqlite_store):
    search = sqlite_store.search(*PAIRS["equivalent"]["BETWEEN"])
    assert search.summary == (
        "no counter-example in 200 small databases; that does not prove the queries equal"
    )
    blind = sqlite_store.search("SELECT id FROM orders WHERE 0", "SELECT 1 FROM orders WHERE 0")
    assert "neither query gave a row" in blind.summary


def test_finding_nothing_takes_two_trips_for_each_query(store):
    sent = []
    searcher = Searcher(store.schema, lambda *query: sent.append(query) or store.query(*query))
    expected, generated = PAIRS["equivalent"]["BETWEEN"]
    searcher.search([expected], generated, Policy(), (0,))
    sent.clear()
    assert "in 200 small" in searcher.search([expected], generated, Policy(), (0,)).summary
    assert len(sent) == (0 if store.schema.dialect == "sqlite" else 4)


def test_an_error_on_some_rows_does_not_hide_a_difference_on_others(store):
    share = "SELECT 100 / count(*) FROM orders WHERE amount"
    assert store.search(f"{share} > 100", f"{share} >= 100").found


def test_a_null_that_the_real_data_lacks_is_pointed_out(sqlite_store):
    search = sqlite_store.search(*PAIRS["lucky"]["a count of a nullable column"])
    assert search.summary.endswith("(today's data has no NULL in orders.shipped)")


def test_the_search_is_seeded_whatever_came_before(sqlite_store):
    pair = PAIRS["lucky"]["liked by for likes"]
    sqlite_store.search(*BOUND)
    fresh = Searcher(sqlite_store.schema, sqlite_store.query)
    assert fresh.search(pair[:1], pair[1], Policy(), (0,)) == sqlite_store.search(*pair)


def test_a_find_must_split_the_answer_from_every_expected_query(sqlite_store):
    search, (expected, generated) = sqlite_store.searcher().search, BOUND
    assert not search([expected, expected.replace("100", "99")], generated, Policy(), (0,)).found
    found = search([expected, expected.replace("100", "98")], generated, Policy(), (0,)).found
    assert sorted(amount for _, amount in found.tables[0].rows) == ["100", "99"]


def test_the_policy_says_what_differs(sqlite_store):
    repeats = PAIRS["lucky"]["a missing DISTINCT"]
    assert not sqlite_store.search(*repeats, Policy(duplicates="ignore")).found
    rounded = "SELECT avg(amount) FROM orders", "SELECT avg(amount) * 1.0000000001 FROM orders"
    assert not sqlite_store.search(*rounded).found


def test_an_order_counts_only_if_it_is_required_and_settled(store):
    rows, ordered = "SELECT id FROM orders WHERE status = 'paid'", Policy(row_order="require")
    by_id, by_day = f"{rows} ORDER BY id", f"{rows} ORDER BY placed"
    assert not store.search(by_id, by_day, trials=6).found
    assert store.search(by_id, by_day, ordered).summary.endswith("them in another order")
    assert not store.search(by_day, f"{by_day}, id DESC", ordered, trials=10).found
    assert not store.search(by_id, rows, ordered, trials=6).found


def test_a_replay_tells_when_the_rows_no_longer_split_or_suffice(sqlite_store):
    found, replay = sqlite_store.search(*BOUND).found, sqlite_store.searcher().replay
    assert replay(found, *BOUND, Policy()) == found
    assert replay(found, BOUND[0], BOUND[0], Policy()) is None
    with pytest.raises(NoSearch, match="no rows for items"):
        replay(found, BOUND[0], "SELECT 1 FROM items", Policy())
    renamed = replace(found, tables=(replace(found.tables[0], columns=("id", "total")),))
    with pytest.raises(NoSearch, match="no longer has the column total"):
        replay(renamed, *BOUND, Policy())


def test_another_engine_is_not_searched_or_even_asked():
    search = Searcher(Schema("spark", ()), None).search(["SELECT 1"], "SELECT 2", Policy(), ())
    assert search.summary.startswith("no search was made: there is none on this engine")


def test_a_tree_that_lacks_a_subquery_is_not_trusted():
    with pytest.raises(NoSearch, match="the tables that SELECT reads cannot be replaced"):
        whole_tree("SELECT encode(name, (SELECT code FROM main.codes)) FROM pets", "duckdb")


def test_drawn_databases_are_accepted_by_the_real_schema(subject_of):
    tables = """
        CREATE TABLE regions (code TEXT, land TEXT, PRIMARY KEY (code, land));
        CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT NOT NULL COLLATE NOCASE UNIQUE,
          code TEXT NOT NULL, land TEXT NOT NULL, floor INT, door INT, boss INT REFERENCES shops,
          FOREIGN KEY (code, land) REFERENCES regions);
        CREATE UNIQUE INDEX one_shop_to_a_door ON shops (floor, door);
        CREATE TABLE trips (land TEXT, source TEXT NOT NULL, target TEXT, shop INT UNIQUE
          REFERENCES shops (id), FOREIGN KEY (source, land) REFERENCES regions (code, land),
          FOREIGN KEY (target, land) REFERENCES regions (code, land));"""
    subject = subject_of("sqlite", tables)
    schema = LiveSchema(subject.schema, subject.query)
    sql = "SELECT * FROM trips, shops WHERE name = 'Ab' AND source = 'x' AND door > 1"
    plan = DatabasePlan([shadowed(sql, schema)], lambda table: TableProfile(table, schema))
    generator, trips = DatabaseGenerator(plan, Random(0)), 0
    for trial in range(100):
        database = generator.draw(trial, untidy=trial % 2)
        trips += len(database["trips"])
        with closing(sqlite3.connect(":memory:")) as real:
            real.executescript(tables)
            for name, rows in database.items():
                for row in rows:
                    cells = ", ".join(row.values())
                    real.execute(f"INSERT INTO {name} ({', '.join(row)}) VALUES ({cells})")
            assert not real.execute("PRAGMA foreign_key_check").fetchall()
    assert trips > 100


def test_no_new_category_is_made_up(subject_of):
    rows = ", ".join(["('open'), ('paid'), ('void')"] * 10)
    script = f"CREATE TABLE bills (status TEXT NOT NULL); INSERT INTO bills VALUES {rows}"
    kept = "SELECT count(*) FROM bills WHERE status"
    search = subject_of("sqlite", script).search(f"{kept} <> 'void'", f"{kept} IN ('open', 'paid')")
    assert search.summary.startswith("no counter-example in")
