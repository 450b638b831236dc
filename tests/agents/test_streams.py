import json

import pytest

from sqlassay_server.model.answer import Usage
from tests.agents.asking import ask, ask_all, assert_outcome, http, rows_of, said
from tests.fakes.server import DROP, STALL, Streamed, in_turn

DONE = b"data: [DONE]\n\n"


def event(**fields):
    return f"data: {json.dumps(fields)}\n\n".encode()


@pytest.mark.parametrize("row", rows_of("streams.yaml"))
async def test_a_stream_is_read_whole_or_not_at_all(service, row):
    chunks = [bytes([byte]) for byte in row["sends"].encode()]
    then = {"drop": DROP, "stall": STALL}.get(row.get("then"))
    service.reply = Streamed(chunks, row.get("type", "text/event-stream"), then)
    assert_outcome(await ask(http(service, retries=1, **row.get("settings", {}))), row)


async def test_the_usage_and_events_of_a_try_that_broke_off_are_kept(service):
    counts = [event(usage={"output_tokens": count}) for count in (1, 5)]
    whole = Streamed([b"\xef\xbb\xbf" + event(sql="SELECT 1"), *counts])
    service.reply = in_turn(Streamed([event(sql="SELECT 0"), *counts], then=DROP), whole)
    answer = await ask(http(service))
    assert (answer.sql, answer.usage) == ("SELECT 1", Usage(output_tokens=10))
    assert "SELECT 0" in said(answer, "response")


async def test_an_agent_that_says_done_is_held_to_it_where_nothing_else_marks_the_end(service):
    whole = Streamed([event(sql="SELECT 1"), DONE], is_chunked=False)
    service.reply = in_turn(whole, Streamed([event(sql="SELECT 0")], is_chunked=False), whole)
    answers = await ask_all(http(service), "ab")
    assert [(answer.sql, answer.tries) for answer in answers] == [("SELECT 1", 1), ("SELECT 1", 2)]


async def test_framing_has_room_but_not_without_end(service):
    framed = event(delta="a", id="x" * 100_000)
    service.reply = Streamed([framed] * 30)
    assert (await ask(http(service))).reply == "a" * 30
    service.reply = Streamed([framed] * 170)
    answer = await ask(http(service))
    assert answer.failure.startswith("Reply cut off") and answer.tries == 1
