import json

import pytest

from sqlassay_server.formats.sources.metabase import ARCHIVED, QUERY_BUILDER
from sqlassay_server.formats.sources.sql_files import UNCLOSED
from sqlassay_server.model.sighting import Sighting, Why
from tests.formats.sources.found import found_in, told

A, B = "SELECT a FROM t", "SELECT b FROM t"


@pytest.mark.parametrize(
    ("comment", "question"),
    [
        ("", ""),
        ("-- How many\n-- orders?", "How many orders?"),
        ("/*\n * How many\n * orders?\n */", "How many orders?"),
        ("/** Revenue by month **/", "Revenue by month"),
        ("-- =====\n-- Question: Who left?\n-- Author: data team\n-- =====", "Who left?"),
        ("-- Title: Churn\n-- Q1: Who left\n--   in May", "Who left in May"),
        ("-- Description:\n--   Sales by day\n-- Params:\n--   day, a date", "Sales by day"),
        ("-- Copyright 2025 The shop\n-- Use it as you like.\n\n-- Sales", "Sales"),
        ("-- SPDX-License-Identifier: MIT\n-- Who left?", "Who left?"),
        ("-- Who left?\n\n-- Slow on Mondays", "Who left?"),
        ("-- SELECT *\n-- FROM t\n--   a, b", ""),
        ("-- Sales by day\n-- select day from t\n-- where a = 1", "Sales by day"),
        ("-- Old version:\n-- SELECT 1", ""),
        ("-- Select customers with two orders", "Select customers with two orders"),
        ("-- Orders placed\n-- from 2024 onward", "Orders placed from 2024 onward"),
        ("-- Which licence sells best?", "Which licence sells best?"),
        ("-- Jobs that ask for C++", "Jobs that ask for C++"),
        ("-- TODO speed up\n-- 上个月有多少订单？", "上个月有多少订单？"),
        (
            "{# Who's new? #}\n{{ config(\n  meta={'a': {'b': 1}}, hook='{{ f() }}') }}",
            "Who's new?",
        ),
    ],
)
def test_the_leading_comment_is_the_question(comment, question):
    place = f"line {comment.count(chr(10)) + 2}"
    assert found_in(f"{comment}\n{A};\n", "q") == [Sighting("q", place, A, question)]


def test_each_statement_has_its_own_comment():
    union = f"{A}\nUNION ALL\n\n-- Not a question\n{B}"
    text = f"-- One\nSELECT ';\n' FROM t; -- slow\n{B};\n\n-- Three\n{union}\n\n-- Four\n{A}\nGO\n"
    assert [each[1:4] for each in found_in(text, "q.sql")] == [
        ("line 2", "SELECT ';\n' FROM t", "One"),
        ("line 4", B, ""),
        ("line 7", union, "Three"),
        ("line 14", A, "Four"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("select * from {{ ref('a') }} join {{source('b', 'c')}}", None),
        ("SELECT\n  query_text,\n  execution_status\nFROM history", None),
        ("SELECT '{{1,2},{3,4}}' FROM t", None),
        ("select {{ cents('a') }} from t", [Why.PLACEHOLDERS]),
        ("select a from t {% if is_incremental() %} where b {% endif %}", [Why.PLACEHOLDERS]),
        ("-- Nothing yet", [Why.NO_SQL]),
        (f"{A};\nSELECT 'open FROM t;\n", [A, UNCLOSED]),
    ],
)
def test_files(text, expected):
    assert told(text, "q.sql") == (expected or [text])


def card(sql, **tags):
    native = {"query": sql, "template-tags": tags}
    return {"id": 7, "name": "Sales", "dataset_query": {"type": "native", "native": native}}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(card(A), indent=2),
        json.dumps([card(A)]),
        json.dumps({"total": 1, "data": [card(A)]}),
        json.dumps({"name": "Board", "dashcards": [{"card": {}}, {"card": card(A)}]}),
        json.dumps(card(A) | {"dataset_query": {"stages": [{"native": A}]}}),
        json.dumps(card(A) | {"dataset_query": json.dumps(card(A)["dataset_query"])}),
        f"id: 7\nname: Sales\ndataset_query:\n  native:\n    query: |-\n      {A}\n",
    ],
)
def test_a_cards_name_is_its_question(content):
    assert found_in(content) == [Sighting("export", "card 7", A, "Sales")]


def test_cards_without_sql_say_why():
    cards = [
        card(A) | {"archived": True},
        {"dataset_query": {"type": "query", "query": {"source-table": 2}}},
        {"dataset_query": {"stages": [{"source-table": 2}]}},
        {"dataset_query": {"stages": [{"native": A}, {"limit": 1}]}},
    ]
    assert told(json.dumps(cards)) == [ARCHIVED, *[QUERY_BUILDER] * 3]


@pytest.mark.parametrize(
    ("template", "tag", "filled"),
    [
        ("a = {{x}}", {"type": "text", "default": "O'Neil"}, "a = 'O''Neil'"),
        ("a IN ({{ x }})", {"type": "number", "default": ["1", 0]}, "a IN (1, 0)"),
        (
            "a [[AND b > {{x}}]]",
            {"type": "date", "default": "2025-01-31"},
            "a AND b > '2025-01-31'",
        ),
        ("a [[AND b = {{x}} [[OR {{x}}]]]]", {"type": "text"}, "a"),
        ("a = [[ {{x}} --]] 5", {"type": "number"}, "a =  5"),
        ("{{x}} [[AND {{x}}]]", {"type": "dimension"}, "1 = 1"),
        ("a = ARRAY[[1], [2]] -- {{x}}", {"type": "text"}, "a = ARRAY[[1], [2]] -- {{x}}"),
        ("a = {{x}}", {"type": "text"}, None),
        ("a = {{x}}", {"type": "number", "default": "1 OR 1"}, None),
        ("a [[AND {{x}}]]", {"type": "dimension", "default": "past30days"}, None),
        ("a [[AND {{x}}]]", {"type": "snippet"}, None),
    ],
)
def test_variables_are_filled_as_metabase_fills_them(template, tag, filled):
    expected = f"{A} WHERE {filled}" if filled else Why.PLACEHOLDERS
    assert told(json.dumps(card(f"{A} WHERE {template}", x=tag))) == [expected]


def test_a_default_is_quoted_as_the_dialect_quotes():
    content = json.dumps(card("SELECT {{x}}", x={"type": "text", "default": "a\\' b"}))
    assert told(content, dialect="bigquery") == [r"SELECT 'a\\\' b'"]
