import time

import pytest
from cryptography.hazmat.primitives.serialization import PrivateFormat

from sqlassay_server.agents.registry import check_agent, identity_of, open_agent
from sqlassay_server.logins import token
from sqlassay_server.logins.key_pair import KeyPair, account_in
from sqlassay_server.model.answer import Question
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import AgentMisconfigured, InvalidInput, MissingVariable
from tests.agents.asking import ask, ask_all, context_with
from tests.fakes import logins
from tests.fakes.logins import CLIENT_SECRET, PRINCIPAL, pem
from tests.fakes.server import Response

KEY_PAIR = {"user": "ci", "account": "acme-prod"}
QUESTION = Question("All?", "default")


def as_principal(**more):
    return context_with({"DATABRICKS_TOKEN": "", **PRINCIPAL, **more})


def echo(request):
    return Response({"message": f"Bad {request.headers['Authorization']} {CLIENT_SECRET}"}, 400)


async def test_many_questions_share_a_service_principals_token(space):
    context = as_principal(DATABRICKS_CLIENT_SECRET=f"{CLIENT_SECRET}\n")
    answers = await ask_all(space.settings(), "abcdefgh", context, concurrency=8)
    assert {answer.sql for answer in answers} == {"SELECT 1"}
    assert (len(space.issuer.issued), space.live) == (1, set())


async def test_a_token_is_renewed_before_it_lapses_and_once_it_is_refused(space, monkeypatch):
    settings = space.settings(keep_conversations=True)
    async with open_agent(settings, as_principal()) as agent:
        await agent.ask(QUESTION, print)
        space.issuer.valid.clear()
        assert (await agent.ask(QUESTION, print)).tries == 1
        assert len(space.issuer.issued) == 2
        with monkeypatch.context() as later:
            then = time.time() + 56 * 60
            later.setattr(token.time, "time", lambda: then)
            await agent.ask(QUESTION, print)
    assert len(space.issuer.issued) == 3


async def test_a_static_token_wins_unless_the_settings_name_a_principal(space):
    await ask(space.settings(), context=context_with(PRINCIPAL))
    assert not space.issuer.issued
    context = context_with({"DATABRICKS_CLIENT_ID": logins.CLIENT_ID, "MINE": CLIENT_SECRET})
    await ask(space.settings(client_secret_env="MINE"), context=context)
    assert space.issuer.issued


@pytest.mark.parametrize(
    ("variables", "error", "words"),
    [
        (
            {"DATABRICKS_CLIENT_SECRET": "wrong"},
            AgentMisconfigured,
            "refused the service principal",
        ),
        ({"DATABRICKS_CLIENT_SECRET": ""}, MissingVariable, "DATABRICKS_CLIENT_SECRET is not set"),
        (dict.fromkeys(PRINCIPAL, ""), MissingVariable, "or a service principal's"),
    ],
)
async def test_a_principal_that_cannot_log_in_stops_the_run(space, variables, error, words):
    with pytest.raises(error, match=words):
        await ask(space.settings(), context=as_principal(**variables))


async def test_no_token_that_was_made_is_kept(space, analyst):
    space.reply = analyst.reply = echo
    context = as_principal(SNOWFLAKE_PRIVATE_KEY=pem())
    for settings in (space.settings(), analyst.settings(**KEY_PAIR)):
        answer = await ask(settings, context=context)
        assert answer.failure.endswith("Bad Bearer [secret] [secret]")
        assert "eyJ" not in repr(answer)


async def test_a_key_pair_signs_for_both_kinds_of_cortex(analyst, cortex_agent, tmp_path):
    (tmp_path / "key.p8").write_text(pem("sesame"))
    context = context_with({"OPENS": "sesame"}, directory=str(tmp_path))
    login = {**KEY_PAIR, "private_key_file": "key.p8", "passphrase_env": "OPENS"}
    for fake in (analyst, cortex_agent):
        assert (await ask(fake.settings(**login), context=context)).failure is None
    with pytest.raises(AgentMisconfigured, match="JWT token is invalid"):
        await ask(analyst.settings(**login | {"user": "other"}), context=context)
    with pytest.raises(AgentMisconfigured, match="Cannot read the file"):
        await ask(analyst.settings(**login | {"private_key_file": "no.p8"}), context=context)


def test_a_key_is_read_however_it_was_saved():
    key = pem()
    for written in (
        "\ufeff" + key.replace("\n", "\r\n"),
        key.replace("\n", "\\n"),
        "".join(key.splitlines()[1:-1]),
        pem(form=PrivateFormat.TraditionalOpenSSL),
    ):
        assert KeyPair(written, "needless", "").unencrypted() == key
    assert 3000 < KeyPair(key, "", "").token("a", "b").renew_at - time.time() < 3540


def test_a_key_that_cannot_be_used_says_why():
    locked = pem("sesame")
    for written, passphrase, words in [
        (locked, "", "encrypted. Give its passphrase in P"),
        (locked, "other", "does not open with the passphrase in P"),
        (pem()[:200], "", "private RSA key"),
        ("/keys/ci.p8", "", "private RSA key"),
    ]:
        with pytest.raises(InvalidInput, match=words):
            KeyPair(written, passphrase, "in P")


@pytest.mark.parametrize(
    ("written", "account"),
    [
        ("acme-prod.snowflakecomputing.com", "acme-prod"),
        ("acme-prod.privatelink.snowflakecomputing.com", "acme-prod"),
        ("ACME.PROD_EU", "acme-prod_eu"),
        ("xy12345.us-east-1", "xy12345"),
        ("xy12345.westus2.azure.snowflakecomputing.com", "xy12345"),
        ("xy12345-abc123.global.snowflakecomputing.com", "xy12345"),
    ],
)
def test_a_token_names_the_account_without_its_region(written, account):
    assert account_in(written) == account


def test_a_login_is_no_part_of_an_agents_hash(space, analyst):
    def identity(settings):
        return identity_of(settings, Environment({}))

    by_principal = space.settings(client_id_env="A", client_secret_env="B", keep_conversations=True)
    assert identity(by_principal) == identity(space.settings())
    by_key = analyst.settings(**KEY_PAIR, private_key_file="k", passphrase_env="P")
    assert identity(by_key) == identity(analyst.settings())


def test_a_login_that_is_unclear_or_written_out_is_refused(space, analyst):
    for settings, words in [
        (space.settings(token_env="A", client_id_env="B"), "takes either"),
        (space.settings(client_secret=CLIENT_SECRET), "name it in `client_secret_env`"),
        (analyst.settings(user="ci", token_env="A"), "takes either"),
        (analyst.settings(private_key_file="k"), "needs the `user`"),
        (analyst.settings(user="ci", private_key=pem()), "name it in `private_key_env`"),
        (analyst.settings(user="ci", private_key_file=pem()), "would be stored"),
    ]:
        with pytest.raises(InvalidInput, match=words):
            check_agent("mine", settings)
