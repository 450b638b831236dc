import threading
import traceback

import pytest

from sqlassay_server.agents.registry import open_agent
from sqlassay_server.model.answer import Question, Usage
from sqlassay_server.model.errors import AgentMisconfigured, MissingVariable
from sqlassay_server.model.product import Example
from sqlassay_server.warehouses import open_warehouse
from tests.agents.asking import QUESTION, ask, ask_all, context_with, said
from tests.fakes.openai import KEY, MODEL, completion, error, prompt_in, question_in
from tests.fakes.server import DROP, Response, dead_url, flaky, in_turn

SHOP = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, "Group" TEXT);
INSERT INTO orders VALUES (1, 'paid', 'a'), (2, 'paid', NULL), (3, 'won''t pay', 'a');
"""


async def test_the_model_is_given_the_product_and_the_question(model):
    model.reply = "Sure.\n```sql\nSELECT 2\n```"
    context = context_with(
        description="A web shop.",
        instructions="Leave out ${REFUNDS} and {{schema}}.",
        examples=(Example("Any orders?", "SELECT 1 FROM orders"),),
    )
    settings = model.settings(input_price=2, output_price=10)
    answer = await ask(settings, Question(QUESTION, "default", "Count all."), context)
    (request,) = model.requests
    for part in ("SQLite", "A web shop.", "${REFUNDS} and {{schema}}", "SELECT 1 FROM orders"):
        assert part in prompt_in(request)
    assert "CREATE TABLE orders ( /* One row per order */" in prompt_in(request)
    assert question_in(request) == f"{QUESTION}\n\nContext: Count all."
    assert request.json.keys() == {"model", "messages", "temperature"}
    assert (answer.sql, answer.reply) == ("SELECT 2", model.reply)
    assert answer.usage == Usage(100, 20, pytest.approx(0.0004))
    assert [turn.role for turn in answer.transcript] == ["system", "user", "assistant"]
    assert answer.seconds > 0


async def test_the_prompt_can_be_replaced_and_keeps_the_nearest_examples(model):
    examples = (Example("Who buys?", "SELECT 1"), Example("Which orders are late?", "SELECT 2"))
    settings = model.settings(prompt="${HOME} {{dialect}}\n{{ examples }}", max_examples=1)
    answer = await ask(settings, context=context_with(examples=examples))
    assert said(answer, "system") == "${HOME} SQLite\nWhich orders are late?\n```sql\nSELECT 2\n```"


async def test_nothing_comes_from_the_backends_own_environment(model, service, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "stale")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Old: stale")
    monkeypatch.setenv("HTTP_PROXY", service.url)
    model.key = None
    await ask(model.settings(api_key_env=None))
    (request,) = model.requests
    assert "stale" not in str(request.headers) and "Authorization" not in request.headers
    assert service.requests == []


@pytest.mark.parametrize("named", [{}, {"api_key_env": "OPENAI_API_KEY"}])
async def test_only_a_model_on_this_machine_is_asked_without_the_usual_key(model, named):
    unset = context_with({"OPENAI_API_KEY": ""})
    with pytest.raises(AgentMisconfigured, match=r"401.*OPENAI_API_KEY is not set"):
        await ask(model.settings(**named), context=unset)
    model.key = None
    assert (await ask(model.settings(**named), context=unset)).sql == "SELECT 1"
    assert not any("Authorization" in request.headers for request in model.requests)
    for elsewhere in (None, "http://localhost.invalid/v1", "http://127.0.0.1@model.invalid/v1"):
        with pytest.raises(MissingVariable):
            open_agent(model.settings(base_url=elsewhere, **named), unset)


@pytest.mark.parametrize("suffix", ["", "/openai/", f"/openai/deployments/{MODEL}"])
async def test_azure_takes_a_deployment_a_version_and_its_own_header(model, suffix):
    answer = await ask(model.settings(base_url=model.url + suffix, api_version="2024-10-21"))
    (request,) = model.requests
    assert answer.sql == "SELECT 1"
    assert request.query == {"api-version": "2024-10-21"}
    assert (request.headers["api-key"], request.headers["Authorization"]) == (KEY, None)


@pytest.mark.parametrize(
    ("suffix", "version", "path"),
    [
        ("/a%2Fb/v1/", {}, "/a%2Fb/v1"),
        ("/", {"api_version": "2024-10-21"}, f"/openai/deployments/{MODEL}"),
    ],
)
async def test_a_base_url_keeps_its_escapes_and_its_query(model, service, suffix, version, path):
    service.reply = completion("SELECT 1")
    await ask(model.settings(base_url=f"{service.url}{suffix}?team=a%2Fb", **version))
    (request,) = service.requests
    assert (request.path, request.query["team"]) == (f"{path}/chat/completions", "a/b")


async def test_options_that_the_model_refuses_are_given_up_once(model):
    def reasoning_model(request):
        if "max_tokens" in request.json:
            return error(400, "Use 'max_completion_tokens' instead.", "unsupported_parameter")
        if "temperature" in request.json:
            return error(400, "'temperature' does not support 0.", "unsupported_value")
        return f"SELECT {request.json['max_completion_tokens']}"

    model.reply = reasoning_model
    answers = await ask_all(model.settings(max_tokens=50, retries=0), "ab")
    assert [answer.sql for answer in answers] == ["SELECT 50"] * 2
    assert len(model.requests) == 4


@pytest.mark.parametrize(
    ("settings", "reply", "cause"),
    [
        ({"api_key_env": "OTHER"}, "", r"401.*Incorrect API key provided: \[secret\]"),
        ({"model": "gpt-nope"}, "", "404.*gpt-nope"),
        ({}, error(400, "Invalid model name passed in."), "Check `model`"),
        ({}, error(429, "You exceeded your quota.", "insufficient_quota"), "out of credit"),
        ({}, error(400, "Your credit balance is too low."), "out of credit"),
        ({}, error(400, "Not for this model: seed", "unsupported_parameter"), "seed"),
    ],
)
async def test_a_wrong_key_or_model_stops_at_once(model, settings, reply, cause):
    model.reply, key = reply, "wrong-key-123"
    with pytest.raises(AgentMisconfigured, match=cause) as raised:
        await ask(model.settings(**settings), context=context_with({"OTHER": key}))
    assert len(model.requests) == 1
    assert key not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("That data isn't here.", "That data isn't here."),
        (completion(""), ""),
        (completion(None, refusal="I won't."), "I won't."),
        (completion("SELECT a FR", "content_filter"), "SELECT a FR"),
        (error(400, "Filtered.", "content_filter"), "Filtered."),
        (
            completion([{"type": "thinking", "text": "SELECT 1"}, {"type": "text", "text": "No"}]),
            "No",
        ),
    ],
)
async def test_prose_or_a_refusal_is_an_answer_without_sql(model, reply, text):
    model.reply = reply
    answer = await ask(model.settings())
    assert (answer.failure, answer.sql, answer.reply, answer.tries) == (None, "", text, 1)


@pytest.mark.parametrize(
    ("reply", "failure", "tries"),
    [
        (completion("SELECT a FROM t", "length"), "Raise `max_tokens`", 1),
        (completion("SELECT a", "error"), "stopped early", 2),
        (completion(None, None), "stopped early", 2),
        (completion("", ""), "stopped early", 2),
        (completion(None, "malformed_function_call"), "stopped early", 2),
        (completion("SELECT a", "network_error"), "stopped early", 2),
        (completion("SELECT a", "model_context_window_exceeded"), "cut off", 1),
        (error(400, "Too long.", "context_length_exceeded"), "lower `schema_budget`", 1),
        (error(503, "Loading model"), "HTTP 503: Loading model", 2),
        (Response("<html>Sign in</html>"), "web page", 2),
        (Response('{"choices": ['), "Malformed JSON", 2),
        ({"choices": []}, "Not a chat completion", 2),
        ({"error": {"message": "Provider down"}}, "Provider down", 2),
        (DROP, "Connection lost", 2),
        (lambda request: "x" * 3_000_000, "cut off", 1),
    ],
)
async def test_a_malfunction_is_no_answer(model, reply, failure, tries):
    model.reply = reply
    answer = await ask(model.settings(retries=1))
    assert failure in answer.failure
    assert (answer.sql, answer.tries, len(model.requests)) == ("", tries, tries)


async def test_an_endpoint_that_fails_a_third_of_its_calls_costs_no_answer(model):
    model.reply = flaky(lambda request: f"SELECT {question_in(request)}")
    numbers = [str(number) for number in range(200)]
    answers = await ask_all(model.settings(timeout=1, retries=20), numbers, concurrency=32)
    assert [answer.sql for answer in answers] == [f"SELECT {number}" for number in numbers]
    assert len(model.requests) >= 299


async def test_questions_are_asked_side_by_side(model):
    everyone = threading.Barrier(128, timeout=60)
    model.reply = lambda request: f"SELECT {everyone.wait()}"
    answers = await ask_all(model.settings(retries=0), ["q"] * 128, concurrency=128)
    assert len({answer.sql for answer in answers}) == 128


async def test_sample_values_are_sent_only_when_asked_for(model, make_database, engine):
    uri = make_database(engine, SHOP)
    with open_warehouse(uri) as warehouse:
        context = context_with(uri=uri, schema=warehouse.schema())
    assert "paid" not in said(await ask(model.settings(), context=context), "system")
    prompt = said(await ask(model.settings(sample_values=2), context=context), "system")
    assert "/* e.g. 'paid', 'won''t pay' */" in prompt
    assert '"Group"' in prompt and "/* e.g. 'a' */" in prompt


async def test_a_failed_query_is_sent_back_with_its_error(model, make_database):
    context = context_with(uri=make_database("sqlite", SHOP))
    model.reply = in_turn("SELECT state FROM orders", "SELECT status FROM orders")
    answer = await ask(model.settings(repairs=3), context=context)
    assert answer.sql == "SELECT status FROM orders"
    assert "no such column: state" in prompt_in(model.requests[1])
    assert (len(model.requests), answer.usage) == (2, Usage(200, 40))


async def test_a_query_beyond_repair_is_still_the_answer(model, make_database):
    model.reply = "DELETE FROM orders"
    context = context_with(uri=make_database("sqlite", SHOP))
    answer = await ask(model.settings(repairs=2), context=context)
    assert (answer.sql, answer.failure, len(model.requests)) == (model.reply, None, 3)


async def test_a_database_outage_is_not_held_against_the_model(model):
    uri = f"postgresql://nobody@{dead_url().removeprefix('http://')}/shop"
    answer = await ask(model.settings(repairs=1, retries=0), context=context_with(uri=uri))
    assert answer.failure.startswith("Database unreachable") and not answer.sql
