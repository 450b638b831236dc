from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from sqlassay_server.agents.extraction import as_told, declared_sql, extract_sql

REPLIES = YAML(typ="safe").load(Path(__file__).with_name("replies.yaml"))
PIECES = ["SELECT ", "a", " FROM t", "```", "sql", "\n", "'", ";", "--", "/*", "It is.", ": "]
PIECES += ["<think>", "</think>"]


@pytest.mark.parametrize("case", REPLIES, ids=lambda case: case["reply"][:40])
def test_the_sql_of_a_reply(case):
    assert extract_sql(case["reply"]) == case.get("sql", case["reply"])


@pytest.mark.parametrize("case", REPLIES, ids=lambda case: case["reply"][:40])
def test_a_field_for_sql_is_read_the_same_unless_it_could_be_sql_as_it_stands(case):
    meant = case["reply"] if "declared" in case else case.get("sql", case["reply"])
    assert declared_sql(case["reply"]) == meant


@pytest.mark.parametrize(
    "mark", ["```", "```sql x```", "<think>", "</think>", "SQLQuery: SELECT 2"]
)
@pytest.mark.parametrize("place", ["'a {} b'", '"a {} b"', "1 -- a {} b\n", "1 /* a\n{} b */"])
@pytest.mark.parametrize(
    "wrapping", ["{}", "{}\n```", "So:\n```sql\n{}\n```", "SQLQuery: {}", "<think>Hm.</think>\n{}"]
)
def test_what_a_query_quotes_is_its_own_text(mark, place, wrapping):
    sql = f"SELECT {place.format(mark)} FROM t"
    assert extract_sql(wrapping.format(sql)) == declared_sql(wrapping.format(sql)) == sql


@pytest.mark.parametrize(
    "sql",
    [
        "WITH FUNCTION f(x int) RETURNS int RETURN x * 2\nSELECT f(a) FROM t",
        "-- Latest\nWITH (SELECT max(a) FROM t) AS m\nSELECT a FROM t WHERE a = m",
        "FROM `t`\nSELECT a",
        "FROM(SELECT a FROM t)\nSELECT a",
        "table t except\nselect a from u",
        "set search_path to archive;\nselect a from t",
        "DECLARE @x int = 1;\nSELECT @x",
        "explain verbose SELECT a FROM t",
        "WTH t AS (SELECT 1 AS a)\nSELECT a FROM t",
        "SELECT DISTINCT\n  Result: a FROM t",
        "SELECT a FROM t WHERE\nI is true",
    ],
)
def test_a_field_for_sql_keeps_the_whole_of_a_rare_or_broken_statement(sql):
    assert declared_sql(sql) == sql


@pytest.mark.parametrize(
    "words", ["use this query", "with pleasure:", "Set up as asked", "table: t"]
)
def test_a_sentence_may_open_with_a_keyword(words):
    sql = "SELECT a FROM t -- the one to join on"
    assert declared_sql(f"{words}\n{sql}") == declared_sql(f"{sql}\nThis query is short") == sql


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_the_sql_is_always_the_agents_own_text(reply):
    assert extract_sql(reply) in reply


@pytest.mark.parametrize(
    "piece", ["\n", " ", "(", "`", "-- x\n", "/* ", "a: ", "[", "<sql>", "<think>", " WITH"]
)
def test_a_model_that_repeats_itself_does_not_hang_the_reader(piece):
    assert extract_sql("Well" + piece * 100_000) == ""
    assert extract_sql("SELECT 1 " + piece * 100_000).startswith("SELECT 1")


@pytest.mark.parametrize(
    "reply",
    [
        "For messages with a <think> tag, the total is 60.",
        "For messages with a `<think>` tag, the total is 60.",
        "The total is 60 for messages with a </think> tag.",
        "I can't share what stands before `</think>`.",
        "Between <think> and </think> there are 60 words.",
        "The latest is `<think>Hm.</think>` and has 60 votes.",
        "| tag | n |\n|---|---|\n| <thought> | 60 |\n| </thought> | 59 |",
        "- <think>: 60\n- </think>: 59",
        "For the [Think](brands/7) brand, the total is 60.",
        "So:\n```sql\nSELECT a LIKE '%<think>%', b = '</think>'\n```\nIt is 60.",
    ],
)
@pytest.mark.parametrize("reasoning", ["", "<think>Maybe 7.</think>", "Maybe 7.\n</think>\n\n"])
def test_a_reply_may_tell_of_a_tag(reasoning, reply):
    assert as_told(reasoning + reply) == reply


@pytest.mark.parametrize(
    "reply",
    [
        "<think>Maybe 7.</think>{}",
        "<think>...or 7? No `</think>` yet, so 8.</think>{}",
        "[THINK]Maybe 7.[/THINK]{}",
        "Maybe 7 </think>\n{}",
        "Maybe 7 </think> {}",
        "Maybe 7, by `n`</think>{}",
        "<|channel|>analysis<|message|>Maybe 7.<|end|><|channel|>final<|message|>{}",
        "{} <reasoning>Not 7.</reasoning>",
        "{}\n<think>Or is it 7",
    ],
)
@pytest.mark.parametrize("told", ["It is 60.", "'Acme' has 60.", "`Acme` has 60."])
def test_only_the_reasoning_leaves_a_reply(reply, told):
    assert as_told(reply.format(told)) == told
