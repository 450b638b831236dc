import json

import pytest

from sqlassay_server.agents.registry import identity_of
from sqlassay_server.model.environment import Environment
from tests.agents.asking import ask, assert_outcome, context_with, http, rows_of


@pytest.mark.parametrize("row", rows_of("whole_answers.yaml"))
async def test_a_reply_is_read_whole(service, row):
    service.reply = row["sends"]
    assert_outcome(await ask(http(service, retries=1, **row.get("settings", {}))), row)


async def test_a_command_may_log_around_a_whole_answer():
    lines = ['{"message": "Up."}', '{"queries": ["SELECT 1"]}', '{"message": "Bye.", "rows": 1}']
    answer = await ask({"kind": "command", "command": ["printf", r"%s\n", *lines]})
    assert (answer.sql, answer.queries) == ("", ("SELECT 1",))


async def test_reasoning_is_in_the_transcript_and_is_no_reply(service):
    service.reply = {"sql": "SELECT 1", "reply": "<think>Maybe 7.</think>\nIt is 1."}
    answer = await ask(http(service))
    assert answer.reply == "It is 1."
    assert "Maybe 7." in answer.transcript[-1].content


async def test_no_part_keeps_a_secret(service):
    secret = 's3cr3t"s3cr3t-s3cr3t-s3cr3t'
    rows = [[f"is {secret}"], ["\ud800"], ["sort_order"]]
    service.reply = {"queries": [f"SELECT 1 -- {secret}"], "columns": [secret], "rows": rows}
    context = context_with({"MY_KEY": secret, "SORT_KEY": "sort_order"})
    answer = await ask(http(service), context=context)
    assert (answer.queries, answer.table.columns) == (("SELECT 1 -- [secret]",), ("[secret]",))
    assert json.loads(answer.table.rows) == [["is [secret]"], ["\ufffd"], ["sort_order"]]


async def test_parts_past_their_limits_are_refused(service):
    service.reply = {"queries": ["SELECT 1"] * 1001, "reply": "One."}
    assert "at most 1,000 statements" in (await ask(http(service))).failure
    service.reply = {"rows": [{str(number): 1} for number in range(1001)]}
    assert "at most 1,000,000 values" in (await ask(http(service))).failure


def test_a_path_enters_the_hash_only_where_it_is_set():
    settings = {"kind": "http", "url": "http://127.0.0.1:9"}
    for each in (settings, settings | {"rows_path": "data"}):
        assert identity_of(each, Environment({})) == each
