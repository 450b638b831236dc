import pytest

from sqlassay_server.agents.instructing import obstacle, told
from sqlassay_server.agents.registry import check_agent
from sqlassay_server.model.answer import PastTurn, Question, Usage
from sqlassay_server.model.errors import AgentMisconfigured, InvalidInput
from tests.agents.asking import ask, assert_outcome, context_with, said
from tests.fakes.cortex_agent import broken, event, events, failed, ran, run, text, used
from tests.fakes.server import DROP, Streamed, in_turn, throttled

A, B = "SELECT a FROM t", "SELECT b FROM t"
ASKS = text("Which year?", is_elicitation=True)
UNKNOWN = "SQL compilation error: invalid identifier 'A'"
DROPPED = {
    "code": "399569",
    "message": "TOOL_NOT_ACCESSIBLE: sales (cortex_analyst_text_to_sql) - not authorized",
}
ANSWERS = {
    "a query in spite of a dropped tool": (run(ran(A), warnings=[DROPPED]), {"queries": [A]}),
    "the SQL as it ran, and the words after it": (
        run(text("I will take the top 5."), ran(A), ran(B), text("Two."), text("See?")),
        {"queries": [A, B], "reply": "Two.\n\nSee?"},
    ),
    "Cortex Analyst as its tool": (
        run(used("cortex_analyst_text_to_sql", {"query": "All?"}, {"sql": A})),
        {"queries": [A]},
    ),
    "that tool as the API's reference spells it": (
        run(used("cortex_analyst_text2sql", {"query": "All?"}, {"sql": A}), text("Two.")),
        {"queries": [A], "reply": "Two."},
    ),
    "a result without its use": (run(ran(A)[1:], text("Two.")), {"queries": [A], "reply": "Two."}),
    "another tool's SQL": (
        run(used("generic", {"sql": A}, {"sql": A}), text("Sent.")),
        {"reply": "Sent."},
    ),
    "a step that failed": (run(failed(A, "Timed out"), ran(B)), {"queries": [A, B]}),
    "only a wrong query": (run(failed(A, UNKNOWN)), {"queries": [A]}),
    "a question back": (run(ASKS), {"reply": "Which year?", "kind": "clarification"}),
    "a question after its answer": (run(ran(A), ASKS), {"queries": [A], "reply": "Which year?"}),
    "a hang-up at the end": (Streamed(events(ran(A)), then=DROP), {"queries": [A]}),
}
FAILURES = {
    "a hang-up": (Streamed(events(ran(A))[:-1], then=DROP), "Connection lost", 2),
    "no final event": (Streamed(events(ran(A))[:-1]), "Stream cut short", 2),
    "an error": (broken("Error during execution", ran(A)), "399504 Error during", 2),
    "a rate limit": (broken("Rate limit exceeded"), "Rate limited", 2),
    "no warehouse": (run(failed(A, "Warehouse is suspended"), text("Sorry.")), "suspended", 2),
    "cancelled": (run(ran(A), status="cancelled"), "cancelled", 2),
    "out of time": (run(ran(A), status="timed_out"), "timed_out", 1),
    "a caller's tool": (run(used("generic", {}, client_side_execute=True)), "its caller", 1),
    "a dropped tool": (run(text("I have no data."), warnings=[DROPPED]), "default role", 1),
    "a dropped tool, told on the way": (
        Streamed([event("response.warning", DROPPED), *events(text("I have no data."))]),
        "default role",
        1,
    ),
    "nothing": (run(), "Unexpected reply", 2),
    "no stream": (b"<html>", "Unexpected reply", 2),
}


@pytest.mark.parametrize("name", ANSWERS)
async def test_its_answer_is_what_it_ran_and_then_said(cortex_agent, name):
    cortex_agent.reply, gives = ANSWERS[name]
    assert_outcome(await ask(cortex_agent.settings()), {"gives": gives})


@pytest.mark.parametrize("name", FAILURES)
async def test_a_run_that_broke_off_is_no_answer(cortex_agent, name):
    cortex_agent.reply, failure, tries = FAILURES[name]
    answer = await ask(cortex_agent.settings(retries=1))
    assert_outcome(answer, {"failure": failure, "tries": tries})


async def test_a_wrong_name_or_a_missing_grant_stops_the_run(cortex_agent):
    cortex_agent.reply = broken("Semantic view 'SALES' does not exist or not authorized.")
    for more, words in [({}, "default role"), ({"agent": "a.b.c"}, "does not exist")]:
        with pytest.raises(AgentMisconfigured, match=words):
            await ask(cortex_agent.settings(**more))


async def test_a_turn_has_its_history_and_the_tokens_of_every_model(cortex_agent):
    tokens = {"input_tokens": {"total": 400, "cache_read": 9}, "output_tokens": {"total": 50}}
    metadata, warnings = {"usage": {"tokens_consumed": [tokens] * 2}}, [{"message": "No MCP."}]
    cortex_agent.reply = in_turn(throttled(), run(ran(B), metadata=metadata, warnings=warnings))
    question = Question("Paid?", "default", conversation="c", history=(PastTurn("All?", A),))
    answer = await ask(cortex_agent.settings(input_price=1000, output_price=2000), question)
    sent = [each["content"][0]["text"] for each in cortex_agent.requests[-1].json["messages"]]
    assert sent == ["All?", f"```sql\n{A}\n```", "Paid?"]
    assert answer.usage == Usage(800, 100, 1.0)
    assert "No MCP." in said(answer, "note")


async def test_only_an_agent_without_an_object_takes_instructions(cortex_agent):
    assert "orchestration instructions" in obstacle("mine", cortex_agent.settings())
    own = {"orchestration": "Use the view.", "response": "Be brief."}
    settings = cortex_agent.settings(specification={"instructions": own})
    for each in (settings, told(settings)):
        await ask(each, context=context_with(instructions="Amounts are cents."))
    plain, instructed = (request.json["instructions"] for request in cortex_agent.requests)
    assert plain == own
    assert instructed == own | {"orchestration": "Use the view.\nAmounts are cents."}


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({}, "exactly one"),
        ({"agent": "sales"}, "DATABASE.SCHEMA.NAME"),
        ({"agent": 'a.b."c.d"', "send_instructions": True}, "only with a `specification`"),
        ({"specification": {"tool": []}}, "'tools'"),
        ({"specification": {"instructions": "Be brief."}}, "a mapping"),
    ],
)
def test_settings_that_snowflake_would_refuse_are_refused(more, words):
    with pytest.raises(InvalidInput, match=words):
        check_agent("mine", {"kind": "cortex_agent", "host": "127.0.0.1", **more})
