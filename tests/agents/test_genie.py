import duckdb
import pytest

from sqlassay_server.agents.kinds.genie_parameters import with_parameters
from sqlassay_server.model.errors import AgentMisconfigured
from tests.agents.asking import ask, ask_all
from tests.fakes import genie
from tests.fakes.server import Response, in_turn
from tests.workbench import Bench, status_of


def filled(sql, value="3", sql_type="STRING", dialect="databricks"):
    parameter = {"keyword": "low", "value": value, "sql_type": sql_type}
    return with_parameters({"query": sql, "parameters": [parameter]}, dialect)


@pytest.mark.parametrize(
    "sql",
    [
        "/* this month's orders */ SELECT id FROM t WHERE id > § AND a = 'b'",
        "SELECT /* a /* :low's */ :low */ § -- :low's\n, §",
        r"""SELECT 'a\':low', "b\":low", r'\', `c``:low`, §""",
        "SELECT a::low, §::int, a=§, (§), -§, :lower",
        "SELECT raw:low, `raw`:low, f(raw):low, raws[0]:low, raw:a.b[§]",
        "SELECT CAST(a AS STRUCT<low:low>), CASE WHEN a THEN § END",
    ],
)
def test_only_a_parameter_is_filled_in(sql):
    assert filled(sql.replace("§", ":low")) == sql.replace("§", "'3'")


def test_a_parameter_may_touch_a_keyword_or_be_quoted():
    assert filled("SELECT:`low` LIMIT:low") == "SELECT '3' LIMIT '3'"
    assert filled("SELECT INTERVAL :low DAYS", sql_type="INT") == "SELECT INTERVAL '3' DAYS"
    assert filled("SELECT :low, 'open") == "SELECT :low, 'open"


@pytest.mark.parametrize(
    ("value", "declared", "cast_to"),
    [
        ("0.25", "DECIMAL", "DECIMAL(3, 2)"),
        ("-0.00625", "numeric", "DECIMAL(6, 5)"),
        ("12345678901234.5", "DECIMAL", "DECIMAL(15, 1)"),
        ("1E+12", "DECIMAL", "DECIMAL(13, 0)"),
        ("1E-60", "DECIMAL", "DOUBLE"),
        ("0.25", "DECIMAL(10,2)", "DECIMAL(10,2)"),
        ("2147483647", "INTEGER", "INTEGER"),
        ("2147483648", "INTEGER", "BIGINT"),
    ],
)
def test_a_number_keeps_its_digits(value, declared, cast_to):
    sql = filled("SELECT :low", value, declared)
    assert sql == f"SELECT CAST('{value}' AS {cast_to})"
    assert float(duckdb.sql(sql).fetchall()[0][0]) == float(value)


def test_other_values_go_to_the_database_as_they_are():
    assert filled("SELECT :low", "x", "VARCHAR") == "SELECT 'x'"
    assert filled("SELECT :low", None, "DATE") == "SELECT NULL"
    assert filled("SELECT :low", "NaN", "DECIMAL") == "SELECT CAST('NaN' AS DECIMAL)"
    assert filled("SELECT :low", "2024-01-31", "DATE") == "SELECT CAST('2024-01-31' AS DATE)"


@pytest.mark.parametrize(("keep", "left"), [(False, 0), (True, 3)])
async def test_each_tries_conversation_is_deleted_unless_it_is_to_be_kept(space, keep, left):
    space.reply = in_turn(genie.failed("CHAT_COMPLETION_NETWORK_EXCEPTION"), "SELECT 1")
    await ask_all(space.settings(keep_conversations=keep), "ab")
    assert (len(space.threads), len(space.live)) == (3, left)


async def test_a_conversation_that_timed_out_is_deleted(space):
    space.reply = genie.message(status="ASKING_AI")
    assert "Timed out" in (await ask(space.settings(timeout=0.2, retries=0))).failure
    assert not space.live


async def test_a_failed_delete_loses_no_answer(space, caplog):
    space.on_delete = Response({"error_code": "PERMISSION_DENIED", "message": "No."}, 403)
    assert (await ask(space.settings())).sql == "SELECT 1"
    assert "did not delete 1 of" in caplog.text


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (400, "The limit of 10000 conversations is reached."),
        (403, "Conversation limit reached"),
        (429, "The number of conversations in this space exceeds the limit."),
    ],
)
async def test_a_full_space_stops_the_run(space, status, said):
    space.reply = Response({"message": said}, status)
    with pytest.raises(AgentMisconfigured, match="Delete old ones"):
        await ask(space.settings())
    assert len(space.requests) == 1


@pytest.mark.parametrize(
    "said", ["Too many conversations per minute.", "Too many requests to start conversations."]
)
async def test_a_limit_on_new_conversations_a_minute_is_waited_out(space, said):
    busy = Response({"message": said}, 429)
    space.reply = in_turn(busy, "SELECT 1")
    assert (await ask(space.settings())).tries == 2


def test_a_conversation_stays_while_a_turn_or_a_resume_needs_it(client, shop, space, monkeypatch):
    monkeypatch.setenv("DATABRICKS_TOKEN", genie.TOKEN)
    follows = {"first": "", "second": "first", "third": "second", "reworded": "first", "alone": ""}
    cases = [{"id": x, "question": x, "sql": "SELECT 1", "follows": y} for x, y in follows.items()]
    bench = Bench(client, shop, cases, agents={"genie": space.settings(retries=0)})
    space.reply = lambda asked: (
        Response("", 503) if asked.json["content"] == "third" else "SELECT 1"
    )
    run = bench.run()
    (kept,) = space.live
    space.reply = "SELECT 1"
    assert status_of(bench.wait(bench.resume(run))) == "COMPLETED"
    assert [each["content"] for each in space.threads[kept]] == ["first", "second", "third"]
    assert (len(space.threads), space.live) == (3, set())
    bench.run(history="expected")
    assert (len(space.threads), space.live) == (8, set())
