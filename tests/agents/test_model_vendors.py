"""Where the services behind Chat Completions differ: in counting, cutting and refusing."""

import re

import httpx2
import pytest

from sqlassay_server.agents.registry import identity_of
from sqlassay_server.agents.usage import usage_in
from sqlassay_server.agents.web import status_failure
from sqlassay_server.judge import judge_identity
from sqlassay_server.model.answer import Usage
from sqlassay_server.model.errors import AgentMisconfigured
from tests.agents.asking import ask, context_with
from tests.fakes.openai import completion, error, judged, prompt_in
from tests.fakes.server import Response, in_turn
from tests.judge.judging import consult


def counting(context, text="SELECT 1", fingerprint="fp_ollama", **more):
    """A server with a token for each word and mark, which reads no more than its context holds."""

    def reply(request):
        tokens = min(len(re.findall(r"\w+|[^\w\s]", prompt_in(request))), context)
        usage = {"prompt_tokens": tokens, "completion_tokens": 3, **more}
        return completion(text) | {"usage": usage, "system_fingerprint": fingerprint}

    return reply


def words(count):
    return context_with(description="word " * count)


@pytest.mark.parametrize(
    ("server", "length", "is_cut", "requests"),
    [
        (counting(4096), 9000, True, 1),
        (counting(4096, fingerprint=None), 9000, True, 1),
        (counting(256), 9000, True, 1),
        (counting(4096), 4100, True, 2),
        (counting(2050), 2100, True, 2),
        # Behind a gateway.
        (counting(4096, fingerprint=None), 5000, True, 2),
        (counting(2560, fingerprint=None), 3000, False, 1),
        (counting(4096), 3000, False, 1),
        # Those that leave out what they have cached, or do not count.
        (counting(100, fingerprint=None), 9000, False, 1),
        (counting(0), 9000, False, 1),
        (counting(900, fingerprint=None, cache_read_input_tokens=8200), 9000, False, 1),
    ],
)
async def test_an_answer_to_a_cut_prompt_is_not_graded(model, server, length, is_cut, requests):
    model.reply = server
    answer = await ask(model.settings(), context=words(length))
    assert ("OLLAMA_CONTEXT_LENGTH" in (answer.failure or ""), not answer.sql) == (is_cut, is_cut)
    assert (len(model.requests), answer.usage.output_tokens) == (requests, 3 * requests)


async def test_a_whole_prompt_that_has_the_size_of_a_context_is_graded(model):
    model.reply = counting(8192)
    around = (await ask(model.settings(), context=words(1))).usage.input_tokens - 1
    answer = await ask(model.settings(), context=words(4096 - around))
    assert (answer.sql, len(model.requests)) == ("SELECT 1", 3)
    assert answer.usage.input_tokens == 4096 + 4096 + 8


async def test_an_answer_is_kept_if_another_server_refuses_the_second_request(model):
    model.reply = in_turn(counting(4096, fingerprint=None), Response({"error": "No."}, 400))
    answer = await ask(model.settings(), context=words(5000))
    assert (answer.sql, len(model.requests)) == ("SELECT 1", 2)


async def test_the_check_can_be_turned_off_and_is_in_no_hash(model):
    model.reply, off = counting(4096), model.settings(check_prompt_tokens=False)
    assert (await ask(off, context=words(9000))).sql == "SELECT 1"
    environment = context_with().environment
    for identity in (identity_of, judge_identity):
        assert identity(off, environment) == identity(model.settings(), environment)


async def test_a_judge_that_saw_a_cut_prompt_gives_no_judgement(model):
    model.reply = counting(64, judged("good"))
    reply = await consult(model.settings())
    assert (reply.judgement, reply.unreachable) == (None, True)
    assert reply.error.startswith("Prompt cut")


@pytest.mark.parametrize(
    ("more", "output"),
    [
        ({"total_tokens": 130, "completion_tokens_details": {"reasoning_tokens": 20}}, 30),
        ({"total_tokens": 150, "completion_tokens_details": {"reasoning_tokens": 20}}, 50),
        ({"completion_tokens_details": {"reasoning_tokens": 90}}, 120),
        ({"total_tokens": 462}, 362),
        ({"total_tokens": 1130, "cache_read_input_tokens": 1000}, 30),
        ({"total_tokens": 0, "completion_tokens_details": None}, 30),
    ],
    ids=["OpenAI", "xAI", "no total", "Gemini", "cached", "not counted"],
)
def test_reasoning_counts_as_output_once(more, output):
    usage = {"prompt_tokens": 100, "completion_tokens": 30, **more}
    assert usage_in({"usage": usage}) == Usage(100, output)


def gemini_quota(quota="GenerateRequestsPerMinutePerProjectPerModel", delay="37s", said=""):
    details = [
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": quota}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    found = {"code": 429, "message": f"Over quota.{said}", "status": "RESOURCE_EXHAUSTED"}
    return [{"error": found | {"details": details}}]


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        (gemini_quota(), {}, 37),
        (gemini_quota(said=" Please retry in 37.58s."), {}, 37.58),
        (gemini_quota(delay="0s", said=" Please retry in 250ms.")[0], {}, 0.25),
        (gemini_quota(), {"Retry-After": "5"}, 5),
        ({"error": {"message": "Over quota. Please try again in 7m12.5s."}}, {}, 432.5),
        ({"error": {"message": "Over quota. Please try again in a moment."}}, {}, None),
    ],
)
def test_a_wait_is_also_read_from_the_body(body, headers, seconds):
    request = httpx2.Request("POST", "http://127.0.0.1/")
    outage = status_failure(httpx2.Response(429, headers=headers, json=body, request=request))
    assert outage.retry_after == seconds
    assert str(outage).startswith("rate limited: HTTP 429 Over quota.")


async def test_the_wait_in_the_body_is_kept(model, monkeypatch):
    waits = []
    monkeypatch.setattr(
        "sqlassay_server.agents.caller.seconds_to_wait",
        lambda outage, _: waits.append(outage.retry_after) or 0,
    )
    model.reply = in_turn(Response(gemini_quota(), 429), "SELECT 1")
    assert ((await ask(model.settings())).sql, waits) == ("SELECT 1", [37])


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (error(400, "You have reached your specified API usage limits."), "spending limit"),
        (error(400, "You have reached your specified workspace API usage limits."), "spending"),
        (error(429, "No more.", "enforced_spend_limit_reached"), "spending limit"),
        (Response(gemini_quota("GenerateRequestsPerDayPerProjectPerModel"), 429), "day's quota"),
    ],
)
async def test_a_limit_that_lasts_stops_the_agent_and_the_judge_at_once(model, refusal, cause):
    model.reply = refusal
    for asking in (ask, consult):
        with pytest.raises(AgentMisconfigured, match=cause):
            await asking(model.settings())
    assert len(model.requests) == 2


@pytest.mark.parametrize("status", [413, 429])
async def test_a_request_above_a_minutes_quota_is_not_sent_again(model, status):
    said = "Request too large for m on tokens per min (TPM): Limit 30000, Requested 34712."
    model.reply = error(status, said, "rate_limit_exceeded")
    answer = await ask(model.settings())
    assert (answer.tries, "`schema_budget`" in answer.failure) == (1, True)
