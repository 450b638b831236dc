import io
import json
from collections import Counter
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sqlassay_server import demo
from sqlassay_server.formats.sources.query_history import REDACTED, SCRIPT, UNFINISHED
from sqlassay_server.formats.sources.record import TOO_LONG_SQL
from sqlassay_server.model.sighting import Sighting, Why
from tests.benchmarks.history_files import FORMATS, write_history
from tests.formats.sources.found import found_in, told

A, B = "SELECT a FROM t", "SELECT b FROM t"


def job(sql, kind="SELECT", **status):
    return {
        "configuration": {"jobType": "QUERY", "query": {"query": sql}},
        "statistics": {"query": {"statementType": kind}},
        "status": {"state": "DONE", **status},
    }


JOBS = [job(A), job(B, errorResult={"reason": "stopped"}), job(f"{A}; {B}", "SCRIPT")]
EXPORTS = {
    "Snowflake": (
        f"QUERY_TEXT,QUERY_TYPE,EXECUTION_STATUS\n{A},SELECT,SUCCESS\n{B},UNKNOWN,FAIL\n"
        f"{B},SELECT,INCIDENT\n{B},SELECT,RUNNING\nx,CREATE_TABLE_AS_SELECT,SUCCESS\n"
        "x,SHOW,SUCCESS\n<redacted>,SELECT,SUCCESS\n,SELECT,SUCCESS\n",
        [A, Why.FAILED, Why.FAILED, UNFINISHED, Why.WRITE, Why.CATALOGUE, REDACTED, Why.NO_SQL],
    ),
    "Snowsight": (f"SQL Text,Query ID,Status\n{A},1,Success\n{B},2,Failed\n", [A, Why.FAILED]),
    "COPY INTO, not enclosed": (
        "QUERY_TEXT,ERROR_CODE\nSELECT a\\, b\\\nFROM t,\\\\N\n" + f"{B},2003\n",
        ["SELECT a, b\nFROM t", Why.FAILED],
    ),
    "one column under a title": (f"Query history\n\nQuery Text\n{A}\n", [A]),
    "BigQuery, flattened": (
        f"job_type,query,error_result.reason\nQUERY,{A},\nQUERY,{B},invalidQuery\nLOAD,,\n",
        [A, Why.FAILED, Why.WRITE],
    ),
    "BigQuery, a record in a cell": (
        f'query,error_result\n{A},"{{""error_result"": {{""reason"": null}}}}"\n'
        f'{B},"{{""reason"": ""notFound""}}"\n',
        [A, Why.FAILED],
    ),
    "BigQuery, without its NULLs": (
        (json.dumps({"query": A}) + "\n") * 60
        + json.dumps({"query": B, "error_result": {"reason": "notFound"}}),
        [*[A] * 60, Why.FAILED],
    ),
    "BigQuery, with a hint": (f"query,statement_type\n#a {A},SELECT\n", [f"#a {A}"]),
    "bq ls": (json.dumps(JOBS), [A, Why.FAILED, SCRIPT]),
    "jobs API": (json.dumps({"kind": "list", "jobs": JOBS}, indent=2), [A, Why.FAILED, SCRIPT]),
    "Databricks, by Spark's writer": (
        'statement_text,execution_status\n"SELECT \\"a\\", b FROM t",FINISHED\n'
        f"{B},CANCELED\n<REDACTED>,FINISHED\n",
        ['SELECT "a", b FROM t', Why.FAILED, REDACTED],
    ),
    "Databricks' API, two pages": (
        json.dumps({"has_next_page": True, "res": [{"query_text": A, "status": "FINISHED"}]})
        + "\n"
        + json.dumps({"res": [{"query_text": B, "status": "FAILED"}]}),
        [A, Why.FAILED],
    ),
    "cut by Snowflake": (f"QUERY_TEXT\n{(A + ' ' * 99_984)}x\n{B}\n", [TOO_LONG_SQL, B]),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_queries_and_why_the_rest_are_left_out(name):
    content, expected = EXPORTS[name]
    assert told(content) == expected


@pytest.mark.parametrize("header", ["COUNT(*)", "n", "calls", "execution_count", "Runs"])
def test_a_count_is_how_often_it_was_seen(header):
    found = found_in(f'ANY_VALUE(QUERY_TEXT),{header}\n{A},"1,200"\n{B},3.0\n{B},\n{B},1.2E+03\n')
    assert [each.times for each in found] == [1200, 3, 1, 1200]


def test_parquet_with_nested_errors_and_nanoseconds():
    table = pa.table(
        {
            "creation_time": pa.array([1, 2], pa.timestamp("ns")),
            "query": [A, B],
            "error_result": [{"reason": None}, {"reason": "stopped"}],
        }
    )
    pq.write_table(table, out := io.BytesIO())
    assert told(out.getvalue()) == [A, Why.FAILED]
    assert told(out.getvalue()[:-20]) == ["unreadable: its Parquet is cut short or damaged"]


@pytest.mark.parametrize("condition", ["a = ?", "a=$1", "a in (:one)", "a > @low", "a = '{{ x }}'"])
def test_a_placeholder_is_left_out(condition):
    assert told(f"query\n{A} WHERE {condition}\n") == [Why.PLACEHOLDERS]


@pytest.mark.parametrize(
    "condition", ["a = 'x = ?'", "j ? 'k'", "a::int = 1", "a = '$1'", "v:k = 1", "x -- = ?", "a$1"]
)
def test_what_only_looks_like_a_placeholder_is_kept(condition):
    assert told(f"query\n{A} WHERE {condition}\n", dialect="postgres") == [f"{A} WHERE {condition}"]


def test_the_benchmarks_history_is_the_same_in_each_format_and_fits_the_demo(tmp_path):
    read = {}
    for each in FORMATS:
        write_history(tmp_path / each, 150, each)
        read[each] = found_in((tmp_path / each).read_bytes())
    queries = {k: Counter(x.sql for x in v if isinstance(x, Sighting)) for k, v in read.items()}
    assert queries["csv"] == queries["jsonl"] == queries["parquet"] < queries["log"]
    assert {len(each) for each in read.values()} == {150}
    with duckdb.connect() as database:
        database.execute(Path(demo.__file__).with_name("files").joinpath("schema.sql").read_text())
        for sql in queries["csv"]:
            database.execute(sql)
