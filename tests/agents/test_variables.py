import pytest

from sqlassay_server.agents.registry import check_agent, variables_needed
from sqlassay_server.model.answer import Question
from sqlassay_server.model.errors import AgentMisconfigured, InvalidInput
from tests.agents.asking import ask, ask_all, context_with, http, said

ODD = "a b'; $(echo x) --all ${HIDDEN} {{question}}/?&#@"


def asked_as(user, **more):
    return Question("q", "default", variables={"user": user, **more})


async def test_without_a_template_they_are_sent_as_they_are(service):
    await ask(http(service), asked_as("ann"))
    assert service.requests[0].json == {"question": "q", "variables": {"user": "ann"}}


async def test_a_value_stays_text_in_a_url_a_header_and_a_request(service):
    settings = http(
        service,
        url=service.url + "/{{database}}?as={{user}}",
        headers={"Authorization": "User {{user}}", "X-Db": "{{database}}", "X-Own": "${OWN}"},
        request={"q": "{{question}}", "as": "{{ user }}", "all": "{{variables}}"},
    )
    context = context_with({"HIDDEN": "expanded", "OWN": "{{name}}"})
    await ask_all(settings, [asked_as(ODD, database="other"), asked_as("bob")], context)
    odd, bob = service.requests
    assert (odd.path, odd.query, odd.json["as"]) == ("/default", {"as": ODD}, ODD)
    sent = [odd.headers.get_all(name) for name in settings["headers"]]
    assert sent == [[f"User {ODD}"], ["default"], ["{{name}}"]]
    assert (bob.headers["Authorization"], bob.json["all"]) == ("User bob", {"user": "bob"})


async def test_a_value_is_one_argument_of_a_command():
    command = """sh -c 'printf "%s|" "$@" "$WHO" >&2' sh --as {{ user }}"""
    settings = {"kind": "command", "command": command, "env": {"WHO": "{{user}}"}}
    odd, nul = await ask_all(settings, [asked_as(ODD), asked_as("a\0b")])
    assert said(odd, "stderr") == f"--as|{ODD}|{ODD}|"
    assert "NUL" in nul.failure and nul.tries == 1


async def test_a_model_is_asked_with_each_cases_headers(model):
    settings = model.settings(headers={"X-User": "{{user}}"})
    await ask_all(settings, [asked_as("ann"), asked_as("bob")])
    assert [request.headers.get_all("X-User") for request in model.requests] == [["ann"], ["bob"]]


@pytest.mark.parametrize(
    ("question", "failure"),
    [
        ("q", "no value for {{user}}"),
        (asked_as(""), "no value for {{user}}"),
        (asked_as("ann\r\nX-Role: admin"), "X-User header"),
        (asked_as("José"), "X-User header"),
        (asked_as(" ann"), "X-User header"),
        (asked_as(".."), "another path"),
        pytest.param(asked_as("a" * 70_000), "Shorten", id="long"),
    ],
)
async def test_a_case_that_cannot_be_sent_fails_alone(service, question, failure):
    settings = http(service, url=service.url + "/{{user}}/ask", headers={"X-User": "{{user}}"})
    failed, answered = await ask_all(settings, [question, asked_as("a/b")])
    assert failure in failed.failure and (failed.tries, answered.sql) == (1, "SELECT 1")
    assert [request.path for request in service.requests] == ["/a%2Fb/ask"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "http", "url": "http://127.0.0.1:{{port}}/ask"}, "ends its host"),
        ({"kind": "http", "url": "${BASE}{{user}}"}, "ends its host"),
        ({"kind": "command", "command": ["{{program}}"]}, "only in the program's arguments"),
        ({"kind": "command", "command": "bash -ec 'agent {{user}}'"}, "would run as code"),
        ({"kind": "command", "command": ["env", "python3", "-c", "{{user}}"]}, "would run as code"),
    ],
)
def test_no_value_may_choose_a_host_or_what_runs(settings, message):
    with pytest.raises(InvalidInput, match=message):
        check_agent("mine", settings)


async def test_nor_a_host_that_comes_from_the_environment(service):
    context = context_with({"BASE": "http://{{user}}:9"})
    with pytest.raises(AgentMisconfigured, match="URL"):
        await ask(http(service, url="${BASE}/{{user}}"), asked_as("127.0.0.1"), context)


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"kind": "http", "url": "http://127.0.0.1/{{a}}", "headers": {"B": "{{b}}{{now}}"}}, "ab"),
        ({"kind": "command", "command": "python a.py -c {{a}}", "env": {"B": "{{b}}"}}, "ab"),
        (
            {"kind": "mcp", "command": "x", "tool": "t", "arguments": {"q": "{{question}}{{a}}"}},
            "a",
        ),
        ({"model": "m", "prompt": "{{schema}}", "headers": {"A": "{{a}}"}}, "a"),
        ({"kind": "answers", "path": "{{a}}.csv"}, ""),
    ],
)
def test_the_variables_that_an_agent_needs_are_known_before_a_run(settings, names):
    assert variables_needed(settings) == set(names)
