"""`made` holds the conversations of making/chats.py, as each real SDK recorded them."""

import json
import random

import pytest

from sqlassay_server.formats.sources.conversations.log_reader import (
    NO_QUESTION,
    NOTHING_RATED,
    LogReader,
)
from sqlassay_server.model.sighting import LoggedQuery, Rating
from tests.formats.conversations.logs import (
    MADE,
    A,
    B,
    as_bytes,
    calls,
    outline,
    ratings,
    read,
    says,
    source,
    turns,
    user,
)
from tests.formats.conversations.making.chats import BY_REGION, COMMENT, MISSPELT, PAID

EXPORTS = [
    *([path.name] for path in sorted(MADE.iterdir()) if path.name[:3] not in ("lan", "pho")),
    *([f"langfuse-scores.{x}", f"langfuse-observations.{x}"] for x in ("csv", "jsonl", "parquet")),
    ["langfuse-api-observations.json", "langfuse-api-scores.json"],
    ["langfuse-ui.csv"],
    ["phoenix-spans.json", "phoenix-annotations.json"],
    ["phoenix-spans.csv", "phoenix-annotations.csv"],
    ["phoenix-annotations.json", "phoenix-spans.parquet"],
]
OUTLINE = [
    [("Revenue by region?", MISSPELT, BY_REGION), ("Only the paid orders", PAID)],
    [("Revenue by region?", BY_REGION)],
]


def lines_of(name):
    return [json.loads(line) for line in as_bytes(name).splitlines()]


@pytest.mark.parametrize("files", EXPORTS, ids="+".join)
def test_every_sdk_tells_the_same_conversations(files):
    (first, second), (other,) = (conversation.turns for conversation in read(*files))
    assert outline(*files) == OUTLINE
    assert first.queries == (LoggedQuery(MISSPELT, failed=True), LoggedQuery(BY_REGION))
    assert (first.reply, second.reply) == ("North leads.", "South leads.")
    assert other.reply.startswith("Run this")
    assert [x.rating for x in (first, second, other)] == [0, Rating.DISLIKED, Rating.LIKED]
    assert second.comment == ("" if files == ["langfuse-ui.csv"] else COMMENT)
    assert [x.usage.input_tokens for x in (first, second, other)] == [400, 200, 100]
    assert first.usage.cost == (1 if files[0].startswith("langfuse") else None)
    assert files == ["chat.jsonl"] or 0 < first.seconds < 60


@pytest.mark.parametrize("name", ["chat.jsonl", "genai-legacy.otlp.jsonl", "genai.otlp.jsonl"])
def test_neither_order_nor_the_split_into_files_matters(name):
    lines = lines_of(name)
    random.Random(1).shuffle(lines)
    assert turns(lines[:4], lines[4:]) == turns(name)


def test_exports_may_overlap():
    assert turns("genai-legacy.otlp.jsonl", "genai-legacy.otlp.jsonl") == turns(
        "genai-legacy.otlp.jsonl"
    )


def test_calls_of_the_model_that_are_each_a_trace_are_joined_by_their_messages():
    rows = [row for row in lines_of("langfuse-observations.jsonl") if row["type"] == "GENERATION"]
    for has_sessions in (True, False):
        alone = [
            x | {"trace_id": x["id"], "session_id": x["session_id"] * has_sessions} for x in rows
        ]
        assert outline(alone) == OUTLINE


def test_what_cannot_be_used_is_counted():
    bare = [line for line in lines_of("genai-events.otlp.jsonl") if "resourceSpans" in line]
    assert [found.why for found in read(bare)] == [NO_QUESTION] * 3
    assert [found.why for found in read("langfuse-scores.csv")] == [NOTHING_RATED]


def observation(id, kind, given, returned, parent="", trace="t", **more):
    return {
        **{"id": id, "trace_id": trace, "type": kind, "parent_observation_id": parent},
        **{"start_time": f"2026-01-01 00:00:0{id[-1]}", "input": given, "output": returned, **more},
    }


def test_a_pipeline_is_one_turn_and_its_prompts_and_judges_are_none():
    rows = [
        observation("o1", "SPAN", {"args": ["How many?"], "kwargs": {}}, {"answer": "Four."}),
        observation("o2", "GENERATION", [user("Write SQL for: How many?")], A, "o1"),
        observation("o3", "SPAN", {"args": [A]}, "[[4]]", "o1"),
        observation("o4", "GENERATION", [user("Put [[4]] in words")], "It is four.", "o1"),
        observation("o5", "EVALUATOR", "Is it right?", "No", "o1"),
        observation("o6", "GENERATION", [user("Judge it")], calls({"sql": B}), "o5"),
    ]
    assert outline(rows) == [[("How many?", A)]]
    assert turns(rows)[0][0].reply == "Four."


def test_a_function_tells_that_the_models_call_failed_even_without_its_prompt():
    call = json.dumps({"id": "c", "arguments": json.dumps({"sql": A})})
    rows = [
        observation("o1", "SPAN", "How many?", "Sorry."),
        observation("o2", "GENERATION", "", "", "o1", tool_calls=[call]),
        observation("o3", "SPAN", {"query": A}, "", "o1", level="ERROR"),
    ]
    assert turns(rows)[0][0].queries == (LoggedQuery(A, failed=True),)
    assert outline(rows[:2]) == [[("How many?", A)]]


def test_a_rating_may_be_a_trace_of_its_own():
    def span(id, **more):
        return {"name": "x", "context": {"trace_id": id, "span_id": id}, **more}

    asked = span("0xa1", attributes={"input.value": "How many?", "output.value": A})
    rated = span("0xb2", attributes={"user.feedback": "down"}, links=[asked])
    assert ratings([asked, rated]) == [[-1]]


def test_a_trace_may_hold_several_questions():
    rows = [
        observation("o1", "GENERATION", [user("First?")], A),
        observation("o2", "GENERATION", [user("Second?")], B),
        observation("o3", "GENERATION", [user("Second?"), says(B), user("And?")], A),
    ]
    assert outline(rows) == [[("First?", A)], [("Second?", B), ("And?", A)]]


def test_langfuses_older_files_of_traces_give_the_question_and_the_session():
    def trace(id, question):
        fields = {"timestamp": f"2026-01-01 00:00:0{id[-1]}", "project_id": "p", "session_id": "s"}
        return {"id": id, "name": "ask", "input": question, "output": "Done.", **fields}

    traces = [trace("t2", "And b?"), trace("t1", "How many a?")]
    tools = [observation(f"o{n}", "TOOL", sql, "", trace=f"t{n}") for n, sql in ((1, A), (2, B))]
    assert outline(tools, traces) == [[("How many a?", A), ("And b?", B)]]

    def score(**fields):
        return {"name": "thumbs", "data_type": "BOOLEAN", **fields}

    of_session = score(session_id="s", value=0)
    assert ratings(tools, traces, [of_session]) == [[-1, -1]]
    assert ratings(tools, traces, [of_session, score(trace_id="t1", value=1)]) == [[1, -1]]
    whole = traces[0] | {"observations": tools[1:], "scores": [score(traceId="t2", value=0)]}
    assert (outline([whole]), ratings([whole])) == ([[("And b?", B)]], [[-1]])


@pytest.mark.parametrize(
    ("fields", "rating"),
    [
        ({"name": "toxicity", "value": 0}, 0),
        ({"name": "context_relevance", "value": 0.1}, 0),
        ({"name": "rows", "value": 0}, 0),
        ({"name": "Bewertung", "value": 0, "source": "ANNOTATION"}, -1),
        ({"name": "hallucination", "value": 0}, 0),
        ({"name": "hallucination", "value": 0.9}, -1),
        ({"name": "correctness", "value": 0.2}, -1),
        ({"name": "review", "value": 1, "string_value": "bad", "data_type": "CATEGORICAL"}, -1),
        ({"name": "cached", "value": 0, "string_value": "False", "data_type": "BOOLEAN"}, 0),
        ({"name": "output", "value": B, "data_type": "CORRECTION"}, -1),
    ],
)
def test_a_score_counts_only_if_it_is_about_the_answer(fields, rating):
    row = observation("o1", "GENERATION", [user("First?")], A)
    assert ratings([row, {"trace_id": "t", **fields}]) == [[rating]]


def spoilt(value, dice):
    odd = (None, True, -1, 1e308, 10**400, "", "\ud800", "[", "{'", [], [None], [[]], {}, {"": {}})
    if dice.random() < 0.03:
        return dice.choice(odd)
    if isinstance(value, str) and value.startswith(("{", "[")):
        return json.dumps(spoilt(json.loads(value), dice))
    if isinstance(value, dict):
        return {key: spoilt(each, dice) for key, each in value.items()}
    return [spoilt(each, dice) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", sorted(path.name for path in MADE.glob("*.jsonl")))
def test_values_of_the_wrong_type_cost_only_themselves(name):
    for seed in range(5):
        reader = LogReader()
        found = [
            *reader.read(
                source([spoilt(x, random.Random(seed + at)) for at, x in enumerate(lines_of(name))])
            )
        ]
        found += reader.read(source([{"messages": [user("Whole?"), says(A)]}]))
        found += reader.finish()
        assert ("Whole?", A) in [
            (turn.question, turn.reply) for each in found for turn in getattr(each, "turns", ())
        ]
