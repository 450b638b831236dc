import re
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from sqlassay_server.agents.leaks import leaked_cases
from sqlassay_server.agents.registry import check_agent, identity_of, model_of, open_agent
from sqlassay_server.judge import check_judge
from sqlassay_server.model.case import Case
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import (
    AgentMisconfigured,
    InvalidInput,
    MissingDriver,
    MissingVariable,
)
from sqlassay_server.model.product import Example
from sqlassay_server.model.run import Snapshot
from tests.agents.asking import EXAMPLES, context_with

URL = "http://127.0.0.1:9/v1"
HTTP = {"kind": "http", "url": URL}
CHAT = {"model": "m", "base_url": URL}
SECRET = "hunter2hunter2hunter2hunter2"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"modle": "m"}, "`agents.mine.modle` is not a setting. Did you mean `model`?"),
        (CHAT | {"max_token": 5}, "Did you mean `max_tokens`?"),
        ({}, "`agents.mine.model` is missing."),
        ({"kind": "htp"}, "Did you mean `http`?"),
        ({"command": ["x"]}, "Did you mean `kind: command`?"),
        (CHAT | {"timeout": 0}, "`agents.mine.timeout` must be greater than 0."),
        (CHAT | {"prompt": "{{shema}}"}, "`agents.mine.prompt` has no use for {{shema}}"),
        (CHAT | {"extra_body": {"stream": True}}, "cannot set `stream`"),
        ({"model": "m", "api_version": "1"}, "needs the Azure resource"),
        (HTTP | {"url": "127.0.0.1:80"}, "`agents.mine.url` must start with http"),
        (HTTP | {"sql_path": "$.sql"}, "`agents.mine.sql_path` must be a JMESPath"),
        (HTTP | {"request": {"q": "question"}}, 'must hold "{{question}}"'),
        ({"kind": "command", "command": []}, "`agents.mine.command` must not be empty."),
        ({"kind": "mcp", "tool": "t"}, "needs either a `command` or a `url`"),
        ({"kind": "cortex", "host": URL}, "needs exactly one of `semantic_view`"),
        ({"kind": "answers"}, "`agents.mine.path` is missing."),
        ("gpt", "`agents.mine` must be a mapping"),
    ],
)
def test_a_mistake_is_named_in_one_line(settings, message):
    with pytest.raises(InvalidInput, match=re.escape(message)) as raised:
        check_agent("mine", settings)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "settings",
    [
        CHAT | {"api_key": SECRET},
        CHAT | {"api_key_env": f"sk-{SECRET}"},
        CHAT | {"api_key_env": f"gsk_{SECRET}"},
        CHAT | {"base_url": f"http://me:{SECRET}@127.0.0.1/v1"},
        HTTP | {"url": f"{URL}?api_key={SECRET}"},
        HTTP | {"headers": {"Authorization": f"Bearer {SECRET}"}},
        HTTP | {"headers": {"X-Api-Key": SECRET}},
        HTTP | {"headers": {"X-Acme-Key": SECRET}},
        HTTP | {"request": {"q": "{{question}}", "login": {"accessToken": SECRET}}},
        {"kind": "command", "command": ["agent", "--token", SECRET]},
        {"kind": "command", "command": f"agent --api-key={SECRET}"},
        {"kind": "command", "command": ["curl", "-H", f"Authorization: Bearer {SECRET}"]},
        {"kind": "command", "command": ["agent"], "env": {"PGPASSWORD": SECRET}},
        {"kind": "genie", "host": URL, "space_id": "s", "token": SECRET},
    ],
)
def test_a_written_secret_is_refused_and_not_repeated(settings):
    with pytest.raises(InvalidInput, match="Export") as raised:
        check_agent("mine", settings)
    assert SECRET not in str(raised.value)


def test_named_secrets_and_lookalikes_are_taken():
    headers = {"Authorization": "Bearer ${TOKEN}", "X-Author": "me", "X-Token-Type": "OAUTH"}
    request = {"q": "{{question}}", "sort_key": "name", "max_tokens": 5}
    settings = {"kind": "http", "url": "${URL}?key=${KEY}", "headers": headers, "request": request}
    assert check_agent("mine", settings) is None


def test_every_product_file_in_the_docs_is_valid():
    names = ("agents.md", "genie-and-cortex.md", "judge.md")
    pages = "".join((EXAMPLES.parent / name).read_text() for name in names)
    files = [YAML(typ="safe").load(text) for text in re.findall(r"```yaml\n(.*?)```", pages, re.S)]
    kinds = set()
    for file in files:
        for name, settings in file.get("agents", {}).items():
            kinds.add(settings.get("kind", "openai"))
            if settings.get("kind") != "row_counter":
                check_agent(name, settings)
        if "judge" in file:
            check_judge(file["judge"])
    assert kinds >= {
        "openai",
        "http",
        "command",
        "mcp",
        "genie",
        "cortex",
        "cortex_agent",
        "answers",
    }


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        (CHAT | {"api_key_env": "UNSET"}, MissingVariable, "export UNSET"),
        (HTTP | {"headers": {"X-Team": "${UNSET}"}}, MissingVariable, "export UNSET"),
        (HTTP | {"url": "${PATH}"}, AgentMisconfigured, "not a valid http"),
        (CHAT | {"api_key_env": "PASTED"}, AgentMisconfigured, "has a line break"),
        ({"kind": "command", "command": "no-such-agent"}, AgentMisconfigured, "no-such-agent"),
        ({"kind": "uninstalled"}, MissingDriver, "Install its package"),
    ],
)
def test_opening_fails_before_any_question(settings, error, message):
    with pytest.raises(error, match=message):
        open_agent(settings, context_with({"PASTED": f"{SECRET}\n"}))


def test_a_missing_mcp_sdk_is_answered_with_its_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "sqlassay_server.agents.mcp_tool", raising=False)
    with pytest.raises(MissingDriver, match=re.escape(" 'mcp>=")):
        open_agent({"kind": "mcp", "url": URL, "tool": "t"}, context_with())


def test_checking_settings_loads_no_sdk():
    script = (
        "import sys; from sqlassay_server import judge;"
        "from sqlassay_server.agents import leaks, registry;"
        "registry.check_agent('a', {'model': 'm'}); judge.check_judge({'model': 'm'});"
        "print({'openai', 'httpx2', 'mcp', 'sqlglot', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_identity_follows_the_model_but_not_keys_or_patience():
    def identity(model, key, **more):
        settings = {"model": "${MODEL}", "headers": {"X-Api-Key": "${KEY}"}, **more}
        return identity_of(settings, Environment({"MODEL": model, "KEY": key}))

    assert identity("small", "one") == identity("small", "two", retries=9, kind="openai")
    assert identity("small", "one") != identity("large", "one")
    assert identity("small", "one") != identity("small", "one", repairs=1)
    assert (model_of(CHAT), model_of(HTTP)) == ("m", "")


def test_an_example_leaks_a_case_by_its_question_or_its_sql():
    example = Example("How many are paid?", "SELECT count(*) FROM orders WHERE status = 'paid'")
    context = context_with(examples=(example,))
    respelled = "select COUNT(*) -- all\nfrom Orders where status='paid';"
    cases = [
        Case("question", " how many  are paid", ("SELECT 1",)),
        Case("sql", "Paid orders?", ("SELECT 2", respelled)),
        Case("other value", "Shouted?", (example.sql.replace("paid", "PAID"),)),
        Case("no sql", "Anything?"),
    ]
    assert leaked_cases(Snapshot(context.product, context.schemas, None), cases) == [
        "question",
        "sql",
    ]
