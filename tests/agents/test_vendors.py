import pytest

from sqlassay_server.model.errors import AgentMisconfigured
from sqlassay_server.model.schema import Schema
from tests.agents.asking import QUESTION, ask, ask_all, context_with, said
from tests.fakes import cortex
from tests.fakes.genie import failed, message, query, text
from tests.fakes.server import DROP, Response, in_turn, throttled


@pytest.mark.parametrize(
    ("last", "sql", "reply"),
    [
        (message(query("SELECT 1"), query("SELECT 2"), text("Two.")), "SELECT 2", "Two."),
        (message(query("SELECT 1"), status="QUERY_RESULT_EXPIRED"), "SELECT 1", "SELECT 1"),
        (message(text("Which year?")), "", "Which year?"),
        (message(), "", ""),
        (failed("SQL_EXECUTION_EXCEPTION", query("SELECT nope")), "SELECT nope", "SELECT nope"),
        (failed("INVALID_SQL_UNKNOWN_TABLE_EXCEPTION", query("FROM no")), "FROM no", "FROM no"),
        (failed("CONTENT_FILTER_EXCEPTION", text("No.")), "", "No."),
    ],
)
async def test_genies_answer_is_its_last_query(space, last, sql, reply):
    space.reply, progress = last, []
    answer = await ask(space.settings(), progress=progress)
    assert (answer.failure, answer.sql, answer.reply) == (None, sql, reply)
    assert space.requests[0].json == {"content": QUESTION}
    assert progress == ["asking ai"]


@pytest.mark.parametrize(
    ("last", "failure", "conversations"),
    [
        (failed("RATE_LIMIT_EXCEEDED_GENERIC_EXCEPTION"), "Rate limited", 2),
        (failed("RATE_LIMIT_EXCEEDED_SPECIFIED_WAIT_EXCEPTION", said="Wait 900 seconds"), "900", 1),
        (failed("CHAT_COMPLETION_NETWORK_EXCEPTION", query("SELECT 1")), "NETWORK", 2),
        (failed("SQL_EXECUTION_EXCEPTION"), "SQL_EXECUTION", 1),
        (message(query("SELECT 1"), status="CANCELLED"), "cancelled", 2),
    ],
)
async def test_genies_own_failure_is_no_answer(space, last, failure, conversations):
    space.reply = last
    answer = await ask(space.settings(retries=1))
    assert failure in answer.failure and not answer.sql
    assert len(space.conversations) == conversations


async def test_each_question_is_one_conversation_whatever_befalls_a_poll(space):
    space.on_the_way = [throttled(), DROP, Response("", 503)]
    answers = await ask_all(space.settings(retries=0), "ab")
    assert [answer.sql for answer in answers] == ["SELECT 1"] * 2
    assert len(space.conversations) == 2


async def test_a_trusted_querys_parameters_are_filled_in(space):
    parameters = [
        {"keyword": "who", "sql_type": "STRING", "value": "O'Neil"},
        {"keyword": "int", "sql_type": "INT", "value": "3"},
    ]
    space.reply = message(query("SELECT :who, ':who', :int, a::int", parameters=parameters))
    answer = await ask(space.settings())
    assert answer.sql == "SELECT 'O''Neil', ':who', CAST('3' AS INT), a::int"
    answer = await ask(space.settings(), context=context_with(schema=Schema("databricks", ())))
    assert answer.sql.startswith(r"SELECT 'O\'Neil', ")


async def test_a_wrong_token_space_or_view_stops_at_once(space, analyst):
    space.reply = failed("WAREHOUSE_NOT_FOUND_EXCEPTION")
    for settings, cause in [
        (space.settings(), "WAREHOUSE_NOT_FOUND"),
        (space.settings(token_env="OTHER"), "Invalid token"),
        (space.settings(space_id="other"), "No such space"),
        (analyst.settings(token_env="OTHER"), "Invalid access token"),
        (analyst.settings(semantic_view="other"), "does not exist"),
    ]:
        with pytest.raises(AgentMisconfigured, match=cause):
            await ask(settings, context=context_with({"OTHER": "expired"}))


async def test_cortex_is_asked_as_its_spec_says(analyst):
    content = cortex.text("A count."), cortex.sql("SELECT 1\n -- Generated\n;", "order_count")
    analyst.reply = in_turn(throttled(), Response("", 504), cortex.analyst(*content))
    answer = await ask(analyst.settings(token_type="OAUTH"))
    request = analyst.requests[-1]
    assert request.headers["X-Snowflake-Authorization-Token-Type"] == "OAUTH"
    assert request.json == {
        "messages": [{"role": "user", "content": [{"type": "text", "text": QUESTION}]}],
        "semantic_view": cortex.VIEW,
        "stream": False,
    }
    assert (answer.sql, answer.reply, answer.tries) == ("SELECT 1\n -- Generated\n;", "A count.", 3)
    assert "order_count" in said(answer, "note")


async def test_cortexs_suggestions_are_an_answer_and_an_empty_message_is_not(analyst):
    unsure = cortex.analyst(cortex.text("Unclear."), cortex.suggestions("Orders by day?"))
    analyst.reply = in_turn(unsure, cortex.analyst())
    suggested, empty = await ask_all(analyst.settings(retries=0), "ab")
    assert (suggested.failure, suggested.sql) == (None, "")
    assert suggested.reply == "Unclear.\n- Orders by day?"
    assert empty.failure.startswith("Unexpected reply")
