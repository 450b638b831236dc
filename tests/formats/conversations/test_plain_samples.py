"""Logs with only the fields that matter, and ratings wherever a team may have put them."""

import json

import pytest

from sqlassay_server.formats.sources.reading import read_sources
from sqlassay_server.model.sighting import Rating
from tests.formats.conversations.logs import (
    A,
    B,
    calls,
    chat,
    exchange,
    outline,
    ratings,
    result,
    says,
    source,
    user,
)

FIRST, SECOND = exchange("First?", A, "1"), exchange("Second?", B, "2")
TWO = [[("First?", A)], [("Second?", B)]]


@pytest.mark.parametrize(
    ("fields", "rating"),
    [
        ({"metadata": {"user": {"feedback": "down"}}}, -1),
        ({"additional_kwargs": {"rating": 1}}, -1),
        ({"context": {"score": 0.1}}, 0),
        ({"sqlbot_feedback": "down"}, -1),
        ({"sqlbot.rating": 1}, -1),
        ({"document.score": 0}, 0),
        ({"message_rating": 1}, -1),
        ({"tags": ["prod", "thumbs_down"]}, -1),
        ({"feedback": {"direction": "down"}}, -1),
        ({"feedback": "The correct total is 40"}, -1),
        ({"feedback": "I would like it by region"}, -1),
        ({"feedback": "Thanks, it should be net"}, -1),
        ({"feedback": "Regions mixed up"}, -1),
        ({"feedback": "Looks good"}, 1),
        ({"feedback": ":+1:"}, 1),
        ({"feedback": "not_rated"}, 0),
        ({"has_feedback": False, "is_rated": False}, 0),
        ({"thumbs_up": False, "thumbs_down": False}, 0),
        ({"feedback": {"likes": 0, "dislikes": 0}}, 0),
        ({"thumbs_up": False}, -1),
        ({"thumbs_up": False, "thumbs_down": True}, -1),
    ],
    ids=str,
)
def test_a_rating_on_a_line(fields, rating):
    assert ratings([chat(*FIRST, **fields)]) == [[rating]]


def test_a_rating_on_another_message():
    assert ratings([chat(*FIRST[:2], result() | {"feedback": "down"})]) == [[-1]]
    assert ratings([chat(*FIRST[:2], result() | {"score": 0})]) == [[0]]
    apology = user("That is wrong"), says("Sorry.", feedback="down")
    assert ratings([chat(*FIRST, *apology, *SECOND)]) == [[-1, -1, 0]]
    for said, before in ("No, without refunds", -1), ("Only the paid ones", 0):
        assert ratings([chat(*FIRST, user(said) | {"feedback": "down"}, *SECOND[1:])]) == [
            [before, -1]
        ]


def test_a_saved_conversation_is_known_by_its_id():
    short, long = chat(*FIRST, id=1), chat(*FIRST, *SECOND, id=2)
    assert outline([short, long, long]) == [TWO[0], TWO[0] + TWO[1]]
    assert outline([short], [chat(*SECOND, id=1)]) == TWO
    assert ratings([short, long, {"conversation_id": 2, "rating": 1}]) == [[0], [-1, -1]]
    assert ratings([short, long, {"id": 2, "rating": 1}]) == [[0], [0, -1]]


def test_a_query_in_the_reply_is_the_answer_after_a_mere_look():
    look, shown = "SELECT * FROM a LIMIT 5", says(f"Run:\n```sql\n{B}\n```")
    assert outline([chat(user("Q?"), calls(look), result(), shown)]) == [[("Q?", look, B)]]
    assert outline([chat(user("Q?"), calls(A), result(), shown)]) == [[("Q?", A)]]


def span(attributes, **more):
    listed = [{"key": key, "value": {"stringValue": each}} for key, each in attributes.items()]
    return {"attributes": listed, **more}


def otlp(*spans):
    return [{"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}]


def asking(question):
    message = {"role": "user", "parts": [{"type": "text", "content": question}]}
    return {"gen_ai.input.messages": json.dumps([message])}


def running(sql):
    return {"gen_ai.tool.call.arguments": json.dumps({"q": sql})}


def inference(kind, given):
    return {"openinference.span.kind": kind, "input.value": given}


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(
    "spans",
    [
        lambda question, sql: [asking(question), running(sql)],
        lambda question, sql: [asking(question) | running(sql)],
        lambda question, sql: [inference("AGENT", question), inference("TOOL", sql)],
        lambda question, sql: [inference("LLM", question), inference("TOOL", sql)],
        lambda question, sql: [inference("TOOL", sql), inference("CHAIN", question)],
    ],
)
def test_spans_without_names_times_or_parents(spans, has_ids):
    first, second = spans("First?", A), spans("Second?", B)
    second[-1]["feedback"] = "down"
    log = otlp(
        *(
            span(each, **({"traceId": trace} if has_ids else {}))
            for trace, own in (("a", first), ("b", second))
            for each in own
        )
    )
    assert (outline(log), ratings(log)) == (TWO, [[0], [-1]])


@pytest.mark.parametrize(
    ("attributes", "more"),
    [
        ({"eval.score": "0"}, {}),
        ({"annotations.0.annotation.name": "correct", "annotations.0.annotation.score": "0"}, {}),
        ({}, {"events": [{"name": "thumbs_down"}]}),
        ({"value": "0"}, {"name": "user_feedback"}),
    ],
)
def test_a_rating_in_a_trace(attributes, more):
    answered = span(asking("First?") | running(A), traceId="a")
    assert ratings(otlp(answered, span(attributes, traceId="a", **more))) == [[-1]]


@pytest.mark.parametrize(
    "rated",
    [
        {"scores": [{"name": "user-feedback", "value": 0}]},
        {"scores": json.dumps([{"name": "user-feedback", "value": 0}])},
        {"scores": {"helpfulness": 0}},
    ],
)
@pytest.mark.parametrize("has_child", [True, False])
def test_langfuses_rows_without_ids_or_types(rated, has_child):
    def rows(trace, question, sql, **more):
        root = {"trace_id": trace, "input": question, "output": "Done.", "total_cost": 1, **more}
        called = {"tool_calls": calls({"q": sql})["tool_calls"]}
        child = {"trace_id": trace, "parent_observation_id": "root", **called}
        return [root, child] if has_child else [root | called]

    log = rows("a", "First?", A) + rows("b", "Second?", B, **rated)
    assert (outline(log), ratings(log)) == (TWO, [[0], [-1]])
    assert ratings(log, [{"trace_id": "a", "value": 0}]) == [[-1], [-1]]


def drafted(lines):
    found = read_sources([source(lines)], "duckdb")
    return [(x.question, x.queries[-1].sql, x.rating) for each in found for x in each.turns]


@pytest.mark.parametrize(
    "header",
    [
        "prompt,query,thumbs",
        "user_message,sql,score",
        "asked,query,feedback",
        "query,sql,liked",
        "Question,Generated SQL,User vote",
    ],
)
def test_a_rated_table_under_other_headers(header):
    table = [header, f"First?,{A},1", f"Second?,{B},0"]
    assert drafted(table) == [("First?", A, Rating.LIKED), ("Second?", B, Rating.DISLIKED)]


def test_a_table_whose_ratings_come_late_or_have_no_question():
    *fine, last = drafted(
        [{"question": "First?", "sql": A}] * 60 + [{"question": "Second?", "sql": B, "rating": 1}]
    )
    assert fine == [("First?", A, Rating.NONE)] * 60
    assert last == ("Second?", B, Rating.DISLIKED)
    table = ["query,feedback", f"{A},", f"{B},down"]
    assert drafted(table) == [("", A, Rating.NONE), ("", B, Rating.DISLIKED)]
