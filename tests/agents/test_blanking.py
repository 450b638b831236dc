"""A secret is blanked however it was encoded, and a query keeps all that its verdict rests on."""

import base64
import html
import json
import random
import string
from itertools import product
from urllib.parse import quote, quote_plus

import pytest

from sqlassay_server.model.environment import Environment, without_secrets_of
from tests.agents.asking import ask, context_with, http

TOKEN = "Zq7\"w/K+9 é<&'\\n%41😀>?x~T3"
ESCAPES = {
    "json": lambda text: json.dumps(text)[1:-1],
    "json in UTF-8": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    "PHP's json": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "Go's json": lambda text: json.dumps(text)[1:-1].replace("&", "\\u0026"),
    "percent": quote,
    "form": quote_plus,
    "html": html.escape,
    "html by number": lambda text: "".join(f"&#{ord(each)};" for each in text),
    "repr": lambda text: repr(text)[1:-1],
    "ascii": lambda text: ascii(text)[1:-1],
    "bytes": lambda text: repr(text.encode())[2:-1],
    "sql": lambda text: text.replace("'", "''"),
}


@pytest.mark.parametrize("inner", ESCAPES)
def test_escapes_within_escapes(inner):
    environment = Environment({"MY_TOKEN": TOKEN})
    for name, outer in {"none": str, **ESCAPES}.items():
        text = f'a\\n%20 "{outer(ESCAPES[inner](TOKEN))}" &amp; b'
        for redact in (environment.redact, environment.redact_sql):
            assert redact(text) == 'a\\n%20 "[secret]" &amp; b', name


def test_secrets_of_any_printable_letters():
    chance = random.Random(1)
    for _ in range(300):
        secret = "".join(chance.choices(string.punctuation * 2 + "nu0a4 ", k=12))
        escape = chance.choice(list(ESCAPES.values()))
        redacted = Environment({"MY_TOKEN": secret}).redact(f"is {escape(secret)} wrong")
        assert redacted == "is [secret] wrong", secret


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
def test_base64_at_any_alignment(encode):
    redact = Environment({"MY_TOKEN": TOKEN}).redact
    wrapped = TOKEN, json.dumps({"token": TOKEN})
    for before, after, text, escape in product(range(3), range(3), wrapped, (str, quote_plus)):
        encoded = encode(f"{'u' * before}{text}{'v' * after}".encode()).decode()
        assert redact(f"Basic {escape(encoded)}.") == "Basic [secret]."


@pytest.mark.parametrize(
    ("given", "password"), [("pw1", "pw1"), ("p%40ss", "p@ss"), ("two words", "two words")]
)
def test_a_login_in_base64_however_short_its_password(given, password):
    environment = Environment({"PW": given})
    environment.expand("http://ana:${PW}@host/ask")
    text = f"-- Basic {base64.b64encode(f'ana:{password}'.encode()).decode()}"
    assert environment.redact(text) == environment.redact_sql(text) == "-- Basic [secret]"


def test_a_databases_login_in_its_drivers_message():
    said = f"401 for Basic {base64.b64encode(b'ana:p@ss').decode()}"
    assert without_secrets_of("trino://ana:p%40ss@host/hive", said) == "401 for Basic [secret]"


def test_what_a_length_limit_left_of_a_secret():
    redact = Environment({"MY_TOKEN": (token := "tk-9fQ2xLm7Rb4Zs8Wd1Yh6Nc3V")}).redact
    for size, indent in product(range(12, len(token)), range(5)):
        for part in (token[:size], token[-size:], base64.b64encode(token.encode()).decode()[:size]):
            assert redact(" " * indent + part).strip() == "[secret]"
    assert redact(f"{token[:7]}… or {token[:11]}...") == "[secret]… or [secret]..."


def test_a_part_of_a_name_or_a_path_is_no_secret():
    named = {"SORT_KEY": "customer_order_date", "MY_CREDENTIALS": "/srv/shop/keys/robot.json"}
    text = "No customer_order in /srv/shop/keys/other.json"
    assert Environment(named).redact(text) == text


@pytest.mark.parametrize(
    "password", ["orders", "postgres", "123456", "%paid%", "customer_orders_2024"]
)
def test_a_common_password_stays_in_a_query(password):
    environment = Environment({"URL": f"postgresql://ana:{quote(password)}@host/shop"})
    encoded = base64.b64encode(password.encode()).decode()
    sql = f"SELECT '{password}', '{quote(password)}', '{encoded}'"
    assert environment.redact_sql(sql) == sql


@pytest.mark.parametrize("password", ["north america east", "%in stock%"])
def test_also_one_that_only_its_escapes_make_long_or_odd(password):
    environment = Environment({"URL": f"postgresql://ana:{quote(password)}@host/shop"})
    sql = f"SELECT 1 WHERE region LIKE '{password}'"
    assert environment.redact_sql(sql) == sql


@pytest.mark.parametrize("written", [str, quote, quote_plus])
def test_and_one_that_the_expected_query_holds_in_any_spelling(written):
    value = "north-east & islands"
    environment = Environment({"URL": f"postgresql://ana:{quote(value)}@host/shop"})
    sql = f"SELECT 1 WHERE region = '{written(value)}'"
    assert environment.redact_sql(sql, public=sql) == sql != environment.redact_sql(sql)


async def test_and_in_a_reply_that_is_only_that_query(service):
    service.reply = sql = "SELECT 1 FROM orders LIMIT 5"
    answer = await ask(http(service), context=context_with({"DB_PASSWORD": "orders"}))
    assert (answer.sql, answer.prose) == (sql, "")


def test_so_does_a_part_of_a_long_one():
    sql = "SELECT 1 WHERE at > '2024-01-01T00:00'"
    assert Environment({"PARTITION_KEY": "2024-01-01T00:00:00Z"}).redact_sql(sql) == sql
