"""The HTTP kind, and through it what all kinds share."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from sqlassay_server.agents import caller
from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.registry import open_agent
from sqlassay_server.agents.web import retry_after
from sqlassay_server.model.answer import Question, Usage
from sqlassay_server.model.errors import AgentMisconfigured
from tests.agents.asking import QUESTION, ask, ask_all, context_with, http, said, until
from tests.fakes.server import DROP, STALL, TRUNCATE, Response, dead_url, in_turn, throttled

GOOD = {"sql": "SELECT 1"}


async def test_only_what_says_something_is_sent(service):
    await ask(http(service))
    two = context_with(databases={"eu": "", "us": ""})
    await ask(http(service), Question("Größe?", "eu", "In cm."), two)
    assert [request.json for request in service.requests] == [
        {"question": QUESTION},
        {"question": "Größe?", "context": "In cm.", "database": "eu"},
    ]


async def test_a_template_and_a_path_fit_any_service(service):
    service.reply = {"data": {"steps": [{"query": "SELECT 1"}, {"query": "SELECT 2"}], "a": "Two."}}
    settings = http(
        service,
        headers={"Authorization": "Bearer ${ACCESS}"},
        request={"input": [{"text": "Q: {{question}}"}], "team": "${TEAM}", "n": 1},
        sql_path="data.steps[].query",
        reply_path="data.a",
    )
    question = Question('"${ACCESS}" {{database}}?', "default", "A hint.")
    answer = await ask(settings, question, context_with({"ACCESS": "open-sesame", "TEAM": "bi"}))
    (request,) = service.requests
    text = 'Q: "${ACCESS}" {{database}}?\n\nContext: A hint.'
    assert request.json == {"input": [{"text": text}], "team": "bi", "n": 1}
    assert request.headers["Authorization"] == "Bearer open-sesame"
    assert (answer.sql, answer.reply) == ("SELECT 2", "Two.")


@pytest.mark.parametrize(
    ("body", "sql", "reply"),
    [
        ({"sql": None}, "", ""),
        ({"sql": "", "reply": "No such data."}, "", "No such data."),
        ({"answer": "No such data."}, "", "No such data."),
        ({"sql": None, "text": "Error rates? No.", "code": 200}, "", "Error rates? No."),
        ({"sql": [], "ok": True}, "", ""),
        ({"sql": None, "success": False, "message": "No such data."}, "", "No such data."),
        ({"sql": None, "text": "Error 404 is not logged."}, "", "Error 404 is not logged."),
        ({"sql": "Error: no table"}, "Error: no table", "Error: no table"),
        ({"sql": "I cannot answer that."}, "", "I cannot answer that."),
        ({"sql": "SELEC oops"}, "SELEC oops", "SELEC oops"),
        ({"sql": "SELECT 1; Oh and more"}, "SELECT 1; Oh and more", "SELECT 1; Oh and more"),
        ({"sql": "```sql\nSELECT 1\n```", "text": "One."}, "SELECT 1", "One."),
        ({"sql": "SELECT x", "error": "no column x"}, "SELECT x", "SELECT x"),
        ({"sql": "SELECT '\ud800'"}, "SELECT '\ufffd'", "SELECT '\ufffd'"),
        ("SELECT 1", "SELECT 1", "SELECT 1"),
    ],
)
async def test_an_answer_good_or_bad_is_never_asked_for_again(service, body, sql, reply):
    service.reply = body
    answer = await ask(http(service))
    assert (answer.failure, answer.sql, answer.reply, answer.tries) == (None, sql, reply, 1)


@pytest.mark.parametrize(
    ("reply", "failure", "tries"),
    [
        (Response("boom", 500), "HTTP 500: boom", 2),
        (Response({"detail": "bad field"}, 422), "HTTP 422: bad field", 1),
        (Response({"sql": None}, 202), "No answer yet", 1),
        (throttled(), "Rate limited", 2),
        (throttled(86_400), "asked to wait 86400 s", 1),
        (DROP, "Connection lost", 2),
        (TRUNCATE, "Connection lost", 2),
        ("<!DOCTYPE html><p>SELECT a FROM b</p>", "web page", 2),
        ('{"sql": "SELECT', "Malformed JSON", 2),
        ("upstream unavailable", "Malformed JSON", 2),
        ("", "the reply is empty", 2),
        ({"sql": None, "error": "model is down"}, "model is down", 2),
        ({"sql": None, "error_message": "model is down"}, "model is down", 2),
        ({"code": 503, "message": "Try later."}, "Try later", 2),
        ({"sql": None, "status": "pending"}, "pending", 2),
        ({"message": "Error code: 503"}, "Error code: 503", 2),
        ({"sql": "Error: rate limit"}, "rate limit", 2),
        ({"query": "SELECT 1", "message": "Done."}, "Set `sql_path`", 1),
        ({}, "nothing at `sql`", 1),
        ({"sql": 5}, "not text", 1),
        (lambda request: {"sql": "x" * 3_000_000}, "cut off", 1),
    ],
)
async def test_a_malfunction_is_no_answer(service, reply, failure, tries):
    service.reply = reply
    answer = await ask(http(service, retries=1))
    assert failure in answer.failure
    assert (answer.sql, answer.seconds) == ("", None)
    assert answer.tries == len(service.requests) == tries
    assert QUESTION in said(answer, "request") and said(answer, "error")


@pytest.mark.parametrize(
    ("path", "body", "failure"),
    [
        ("result.sql", {"result": {"sql": None, "error": "model is down"}}, "model is down"),
        ("steps[].text", {"steps": [{"query": "SELECT 1"}]}, "Set `sql_path`"),
    ],
)
async def test_a_nested_path_hides_no_malfunction(service, path, body, failure):
    service.reply = body
    assert failure in (await ask(http(service, sql_path=path, retries=0))).failure


async def test_a_stalled_try_ends_at_its_deadline(service):
    service.reply = STALL
    answer = await ask(http(service, timeout=0.05, retries=1))
    assert answer.failure.startswith("Timed out") and answer.tries == 2


@pytest.mark.parametrize("status", [301, 401, 403, 404, 405])
async def test_a_wrong_key_or_url_stops_at_once(service, status):
    service.reply = Response("No.", status, {"Location": service.url + "/moved"})
    with pytest.raises(AgentMisconfigured, match=service.url):
        await ask(http(service))
    assert len(service.requests) == 1


async def test_retries_are_announced(service):
    service.reply = in_turn(throttled(), DROP, GOOD)
    progress = []
    answer = await ask(http(service, retries=2), progress=progress)
    assert progress == ["try 2 of 3, rate limited", "try 3 of 3, connection lost"]
    assert (answer.sql, answer.tries) == ("SELECT 1", 3)


async def test_an_endpoint_that_answers_earns_more_patience_than_a_dead_one(service):
    dead = await ask({"kind": "http", "url": dead_url()})
    assert dead.failure.startswith("Cannot connect") and dead.tries == 4
    service.reply = in_turn(GOOD, *[DROP] * 7, GOOD, DROP)
    answers = await ask_all(http(service), "abcd")
    outcomes = [(answer.tries, answer.sql) for answer in answers]
    assert outcomes == [(1, "SELECT 1"), (8, "SELECT 1"), (9, ""), (4, "")]


def test_retry_after_is_honoured_in_each_spelling():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert retry_after({"retry-after": soon}) == pytest.approx(3600, abs=120)
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": "7", "retry-after-ms": "1500"}) == 1.5
    assert retry_after({"retry-after": "whenever"}) is None
    assert caller.seconds_to_wait(Outage("HTTP 503", retry_after=7), tries=1) == 7


async def test_the_rate_limit_holds_a_question_back(service):
    progress, question = [], Question(QUESTION, "default")
    async with open_agent(http(service, requests_per_minute=0.01), context_with()) as respondent:
        await respondent.ask(question, progress.append)
        held = asyncio.create_task(respondent.ask(question, progress.append))
        await until(lambda: progress)
        held.cancel()
        with pytest.raises(asyncio.CancelledError):
            await held
    assert progress == ["waiting for the rate limit"]
    assert len(service.requests) == 1


async def test_no_cookie_joins_two_questions(service):
    service.reply = Response(GOOD, headers={"Set-Cookie": "conversation=1"})
    await ask_all(http(service), "ab")
    assert [request.headers["Cookie"] for request in service.requests] == [None, None]


async def test_reported_usage_is_kept(service):
    service.reply = GOOD | {"usage": {"input_tokens": 7, "output_tokens": "many", "cost": 0.5}}
    assert (await ask(http(service))).usage == Usage(7, None, 0.5)


async def test_an_echoed_secret_is_removed_but_a_tenant_id_is_not(service, caplog):
    caplog.set_level(logging.DEBUG)
    secret, tenant = "s3cr3t-s3cr3t-s3cr3t-s3cr3t", "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"
    context = context_with({"PASS": secret, "TENANT": tenant})
    settings = http(service, url=service.url + "?key=${PASS}", headers={"X-Tenant": "${TENANT}"})
    # The secret lies across the place where a failure's text is cut.
    service.reply = Response("x" * 575 + secret, 400)
    failed = await ask(settings, context=context)
    service.reply = {"sql": f"SELECT '{tenant}' -- {secret}"}
    answered = await ask(settings, context=context)
    assert answered.sql == f"SELECT '{tenant}' -- [secret]"
    assert service.requests[0].query == {"key": secret}
    assert "s3cr3t" not in f"{failed}{answered}{caplog.text}"


async def test_no_variable_of_a_request_and_no_key_in_a_path_is_kept(service):
    key = "k3y" * 10
    context = context_with({"LOGIN": 'pa"ss-word', "HOOK": f"{dead_url()}/hooks/{key}/ask"})
    request = {"q": "{{question}}", "login": "${LOGIN}"}
    answer = await ask(http(service, request=request), context=context)
    assert service.requests[0].json["login"] == 'pa"ss-word'
    assert "${LOGIN}" in said(answer, "request") and "ss-word" not in str(answer)
    failed = await ask(http(service, url="${HOOK}", retries=0), context=context)
    assert "/hooks/…/ask" in failed.failure and key not in str(failed)
