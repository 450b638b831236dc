import csv
import subprocess
import sys
from collections import defaultdict

import duckdb
import pytest
from ruamel.yaml import YAML

from sqlassay_server.demo.folder import write_demo

FILE_NAMES = {"shop.duckdb", "product.yaml", "cases.csv", "sample_answers.csv"}


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(scope="module")
def cases(demo):
    return read_rows(demo / "cases.csv")


@pytest.fixture(scope="module")
def expected_queries(cases):
    return [sql for case in cases for sql in case["sql"].split(";") if sql]


def test_writing_again_restores_the_files_and_leaves_others_alone(demo, tmp_path):
    write_demo(tmp_path)
    (tmp_path / "cases.csv").write_text("edited")
    (tmp_path / "shop.duckdb").write_text("broken")
    (tmp_path / "mine.yaml").write_text("name: mine")

    write_demo(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == FILE_NAMES | {"mine.yaml"}
    assert (tmp_path / "cases.csv").read_bytes() == (demo / "cases.csv").read_bytes()
    with duckdb.connect(tmp_path / "shop.duckdb", read_only=True) as shop:
        assert shop.execute("SELECT * FROM orders").fetchone()


def test_writing_again_does_not_disturb_a_reader(demo, shop):
    query = "SELECT * FROM order_items ORDER BY ALL"
    before = shop.execute(query).fetchall()
    write_demo(demo)
    assert shop.execute(query).fetchall() == before


def test_importing_the_writer_does_not_import_duckdb():
    script = "import sys, sqlassay_server.demo.folder; print('duckdb' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_every_case_has_one_sample_answer(demo, cases):
    ids = [case["id"] for case in cases]
    assert len(set(ids)) == len(ids)
    assert [answer["id"] for answer in read_rows(demo / "sample_answers.csv")] == ids


def test_phrasings_share_their_sql(cases):
    queries = defaultdict(list)
    for case in cases:
        if case["group"]:
            queries[case["group"]].append(case["sql"])
    assert queries
    assert all(len(group) > 1 and len(set(group)) == 1 for group in queries.values())


def test_no_expected_query_has_a_tie_at_its_limit(shop, expected_queries):
    limited = [sql.rsplit("LIMIT", 1) for sql in expected_queries if "LIMIT" in sql]
    assert limited
    for query, limit in limited:
        ties_broken_each_way = (
            shop.execute(f"{query}, 1 {direction} LIMIT {limit}").fetchall()
            for direction in ("ASC", "DESC")
        )
        assert next(ties_broken_each_way) == next(ties_broken_each_way), query


def test_queries_run_and_no_example_gives_a_case_away(demo, shop, expected_queries):
    expected_results = [shop.execute(sql).fetchall() for sql in expected_queries]
    for example in YAML(typ="safe").load(demo / "product.yaml")["examples"]:
        rows = shop.execute(example["sql"]).fetchall()
        assert rows
        assert rows not in expected_results
