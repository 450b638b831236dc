import json

import duckdb
import pytest

from sqlassay_server.formats.answer_file import read_answers
from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.model.errors import InvalidInput
from tests.formats.reading import read_cases


def file_of(document):
    return CaseFile(InputFile(json.dumps(document).encode(), "f.json"))


def test_spider_takes_the_query_and_not_its_parse_tree():
    (row,) = file_of([{"db_id": "shop", "query": "SELECT 1", "question": "q", "sql": {"from": []}}])
    assert (row.sql, row.fields["database"]) == (("SELECT 1",), "shop")


def test_bird_keeps_its_id_evidence_and_difficulty():
    keys = ("question_id", "db_id", "question", "evidence", "SQL", "difficulty")
    (row,) = file_of(
        [dict(zip(keys, (7, "shop", "q", "a is b", "SELECT 1", "simple"), strict=True))]
    )
    assert (row.id, row.fields["context"], row.fields["tags"]) == ("7", "a is b", ("simple",))


def test_defog_braces_give_every_subset_and_leave_literals_alone():
    query = "SELECT '{x}', {a, f(b, c)} FROM t GROUP BY {};SELECT 1"
    (row,) = read_cases(f'question,query,db_name\nq,"{query}",shop'.encode(), "f.csv")
    assert row.sql == (
        *(f"SELECT '{{x}}', {s} FROM t GROUP BY {s}" for s in ("a", "f(b, c)", "a, f(b, c)")),
        "SELECT 1",
    )
    assert read_cases(b"question,sql\nq,SELECT {a: 1}", "f.csv")[0].sql == ("SELECT {a: 1}",)


WREN = """
date = 2024-07-10
[[mdl.models]]
name = "orders"
[[eval_dataset]]
categories = ["sales", "easy"]
question = "How much?"
context = ["orders.amount"]
instructions = ["Amounts are gross.", "Round nothing."]
sql = "SELECT sum(amount) FROM orders;"
[[eval_dataset.samples]]
question = "Who?"
sql = "SELECT customer FROM orders"
"""


def test_a_wren_dataset_does_not_tell_the_agent_which_columns_to_read():
    file = CaseFile(InputFile(WREN.encode(), "f.toml"))
    (row,) = file
    assert row.sql == ("SELECT sum(amount) FROM orders;",)
    assert row.fields == {
        "question": "How much?",
        "tags": ("sales", "easy"),
        "context": "Amounts are gross.\nRound nothing.",
    }
    assert file.notes[0].startswith("`context` is left out")


@pytest.mark.parametrize(
    ("dialect", "name"), [("postgres", "PostgreSQL"), ("tsql", "sqlserver"), ("bigquery",) * 2]
)
def test_evalbench_has_its_own_names_for_dialects_and_datasets(dialect, name):
    golden = {"spanner_pg": ["SELECT 0"], name: ["SELECT 1 FROM `{{dataset}}.t`"]}
    (row,) = file_of([{"nl_prompt": "q", "golden_sql": golden}])
    assert row.sql_by_dialect.of(dialect) == ["SELECT 1 FROM `t`"]


@pytest.mark.parametrize(
    ("name", "text"), [("p.txt", "SQLQuery: SELECT 1"), ("p.json", '{"a": "SQLQuery: SELECT 1"}')]
)
def test_answers_with_no_header_may_have_words_around_them(name, text):
    assert [row.sql for row in read_answers(InputFile(text.encode(), name))] == [
        "SQLQuery: SELECT 1"
    ]


@pytest.mark.parametrize("wrap", [dict, lambda space: {"serialized_space": json.dumps(space)}])
def test_a_genie_space_gives_cases_instructions_and_examples(wrap):
    answer = {"format": "SQL", "content": ["SELECT 1 -- one ", "FROM t\n", "LIMIT 1"]}
    space = {
        "instructions": {
            "text_instructions": [{"content": ["Be", "brief"]}],
            "example_question_sqls": [{"question": ["e"], "sql": ["SELECT", "2"]}],
        },
        "benchmarks": {"questions": [{"id": "b1", "question": ["q"], "answer": [answer]}]},
    }
    file = file_of(wrap(space))
    assert [(row.id, row.sql) for row in file] == [("b1", ("SELECT 1 -- one \nFROM t\nLIMIT 1",))]
    assert (file.guidance.instructions, file.guidance.examples[0].sql) == ("Be\nbrief", "SELECT\n2")
    with pytest.raises(InvalidInput, match=r"Genie space, but at `benchmarks\.questions`"):
        file_of(wrap({"benchmarks": {"questions": "none"}}))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(profit) FROM __sales",
        "SELECT sum(sales.profit) FROM sales",
        "with s AS (SELECT * FROM __sales) SELECT sum(profit) FROM s",
        "WITH RECURSIVE s AS (SELECT * FROM sales) SELECT sum(profit) FROM s",
        "WITH __sales AS (SELECT 3 AS profit) SELECT sum(profit) FROM __sales",
    ],
)
def test_a_cortex_models_queries_run_on_its_base_tables(sql):
    table = {
        "name": "sales",
        "base_table": {"database": "memory", "schema": "main", "table": "sales"},
        "facts": [{"name": "profit", "expr": "paid - cost"}],
    }
    queries = [{"question": "q", "sql": sql}]
    file = file_of(
        {"tables": [table], "custom_instructions": "Be brief", "verified_queries": queries}
    )
    (row,) = file
    with duckdb.connect() as database:
        database.execute("CREATE TABLE sales AS SELECT 5 AS paid, 2 AS cost")
        assert database.execute(row.sql[0]).fetchall() == [(3,)]
    assert "Be brief" in file.guidance.instructions
    assert "leak" in file.notes[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.txt", "SELECT 1, 2\r\n\r\nSELECT 3\r\n"),
        ("p.sql", "SELECT 1, 2\tshop\n\nSELECT 3\tshop"),
        (
            "p.json",
            json.dumps({"2": "SELECT 3\t----- bird -----\tshop", "0": "SELECT 1, 2", "1": None}),
        ),
    ],
)
def test_answers_by_position_keep_their_places(name, text):
    rows = read_answers(InputFile(text.encode(), name))
    assert [(row.place, row.sql) for row in rows] == [(0, "SELECT 1, 2"), (1, ""), (2, "SELECT 3")]
