"""What each kind is told of the turns before, and how it says that it held back."""

from dataclasses import replace

import pytest

from sqlassay_server.agents.mcp_arguments import template_for
from sqlassay_server.agents.registry import open_agent
from sqlassay_server.model.answer import PastTurn, Question
from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from tests.agents.asking import ask, ask_all, context_with, http, said
from tests.fakes import cortex, genie, openai
from tests.fakes.server import in_turn, throttled

FIRST = Question("All?", "default", conversation="c1")
SECOND = Question("Paid?", "default", "", "", {}, "c1", (PastTurn("All?", "SELECT 1", "One."),))
HISTORY = [{"question": "All?", "sql": "SELECT 1", "reply": "One."}]
ANSWERED = "One.\n\n```sql\nSELECT 1\n```"
TOLD = f"User: All?\nAssistant: {ANSWERED}"
AS_TEXT = f"The conversation so far:\n\n{TOLD}\n\nNow answer: Paid?"
CHAT = [
    {"role": "user", "content": "All?"},
    {"role": "assistant", "content": ANSWERED},
    {"role": "user", "content": "Paid?"},
]


async def test_only_a_turn_is_sent_its_conversation(service):
    await ask_all(http(service), ["Alone?", FIRST, SECOND])
    alone, first, second = service.requests
    assert alone.text == '{"question": "Alone?"}'
    assert first.json == {"question": "All?", "conversation": "c1"}
    assert second.json == {"question": "Paid?", "conversation": "c1", "history": HISTORY}


async def test_a_command_reads_the_history_on_stdin():
    command = ["sh", "-c", "grep -o 'SELECT 1'"]
    assert (await ask({"kind": "command", "command": command}, SECOND)).sql == "SELECT 1"


@pytest.mark.parametrize(
    ("template", "sent"),
    [
        ({"q": "{{question}}"}, {"q": AS_TEXT}),
        ({"q": "{{question}}", "id": "{{conversation}}"}, {"q": "Paid?", "id": "c1"}),
        ({"q": "{{question}}", "h": "{{history}}"}, {"q": "Paid?", "h": HISTORY}),
        ({"q": "{{history}} | {{question}}"}, {"q": f"{TOLD} | Paid?"}),
        ({"m": "{{messages}}"}, {"m": CHAT}),
        ({"m": [{"role": "system"}, "{{messages}}"]}, {"m": [{"role": "system"}, *CHAT]}),
    ],
)
async def test_no_template_loses_the_history(service, template, sent):
    await ask(http(service, request=template), SECOND)
    assert service.requests[0].json == sent


async def test_cases_that_stand_alone_share_no_conversation(service):
    request = {"q": "{{question}}", "id": "{{conversation}}"}
    await ask_all(http(service, request=request, headers={"X-Id": "{{conversation}}"}), "ab")
    ids = [(each.json["id"], each.headers["X-Id"]) for each in service.requests]
    assert ids[0] != ids[1] and all(in_body == in_header for in_body, in_header in ids)


@pytest.mark.parametrize(
    ("takes", "question", "template"),
    [
        ({"conversation": "string"}, SECOND, {"conversation": "{{question}}"}),
        ({"messages": "array"}, Question("q", "default"), {"messages": "{{messages}}"}),
        ({"question": "string", "history": "array"}, FIRST, {"question": "{{question}}"}),
        (
            {"text": "string", "history": "string", "conversation": "string"},
            SECOND,
            {
                "text": "{{question}}",
                "history": "{{history}}\n",
                "conversation": "{{conversation}}",
            },
        ),
    ],
)
def test_a_tools_schema_decides_where_the_history_goes(takes, question, template):
    schema = {"properties": {name: {"type": kind} for name, kind in takes.items()}}
    assert template_for(schema, question) == template


async def test_a_model_gets_chat_messages_and_the_tables_of_earlier_turns(model):
    columns = tuple(SchemaColumn(f"column_{letter}", "TEXT") for letter in "abcdefgh")
    tables = tuple(SchemaTable(f"t{number}", columns) for number in range(30))
    context = context_with(schema=Schema("sqlite", (*tables, SchemaTable("refunds", columns))))
    about_refunds = replace(SECOND, history=(PastTurn("Money back?", "SELECT 1 FROM refunds"),))
    await ask_all(model.settings(schema_budget=500), [SECOND, about_refunds], context)
    plain, refunds = (request.json["messages"] for request in model.requests)
    assert plain[1:] == CHAT
    assert "TABLE refunds" in refunds[0]["content"] and "TABLE refunds" not in plain[0]["content"]


async def test_a_models_refusal_is_told_from_its_prose(model):
    model.reply = in_turn(openai.completion(None, refusal="I won't."), "No such data.")
    assert [each.kind for each in await ask_all(model.settings(), "ab")] == ["refusal", ""]


async def test_cortex_gets_user_and_analyst_turns(analyst):
    unsure = cortex.analyst(cortex.text("Unclear."), cortex.suggestions("By day?"))
    analyst.reply = in_turn(unsure, cortex.analyst(cortex.text("Twelve.")))
    answers = await ask_all(analyst.settings(), [SECOND, "b"])
    assert analyst.requests[0].json["messages"] == [
        {"role": "user", "content": [cortex.text("All?")]},
        {
            "role": "analyst",
            "content": [cortex.text("One."), {"type": "sql", "statement": "SELECT 1"}],
        },
        {"role": "user", "content": [cortex.text("Paid?")]},
    ]
    assert [answer.kind for answer in answers] == ["clarification", ""]


ASKS = genie.text("Which year?", purpose="FOLLOW_UP_QUESTION")


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        (genie.message(ASKS), "clarification"),
        (genie.message(ASKS, genie.query("SELECT 1")), ""),
        (genie.message(ASKS, genie.text("Twelve.", purpose="TEXT_ATTACHMENT_PURPOSE_ANSWER")), ""),
        (genie.message(genie.text("Which year?")), ""),
        (genie.failed("CONTENT_FILTER_EXCEPTION"), "refusal"),
    ],
)
async def test_genie_holds_back_only_where_it_says_so(space, last, kind):
    space.reply = last
    assert (await ask(space.settings())).kind == kind


def contents(space):
    return [[message["content"] for message in thread] for thread in space.threads.values()]


@pytest.mark.parametrize(
    ("trouble", "threads"),
    [
        ([], [["All?", "Paid?"]]),
        ([throttled()], [["All?", "Paid?"]]),
        ([genie.failed("RATE_LIMIT_EXCEEDED_GENERIC_EXCEPTION")], [["All?", "Paid?", "Paid?"]]),
        (
            [genie.failed("CHAT_COMPLETION_NETWORK_EXCEPTION", genie.query("SELECT 0"))],
            [["All?", "Paid?"], [AS_TEXT]],
        ),
    ],
)
async def test_genie_stays_in_its_thread_unless_a_try_left_an_answer_there(space, trouble, threads):
    space.reply = in_turn("SELECT 1", *trouble, "SELECT 2")
    async with open_agent(space.settings(), context_with()) as agent:
        first = await agent.ask(FIRST, [].append)
        second = await agent.ask(replace(SECOND, thread=first.thread), [].append)
    assert contents(space) == threads
    assert (second.sql, second.thread) == ("SELECT 2", list(space.threads)[-1])


async def test_after_a_resume_genie_is_not_asked_twice_in_one_thread(space):
    second = replace(SECOND, thread=(await ask(space.settings(), FIRST)).thread)
    for _ in range(2):
        await ask(space.settings(), second)
    assert contents(space) == [["All?", "Paid?"], [AS_TEXT]]


async def test_without_its_thread_genie_gets_the_history_as_text(space):
    _, deleted = await ask_all(space.settings(), [SECOND, replace(SECOND, thread="deleted")])
    assert contents(space) == [[AS_TEXT], [AS_TEXT]]
    assert deleted.tries == 1 and "new conversation" in said(deleted, "note")
