"""`as_of` pins the clock of both queries, and the agent is told."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sqlassay.names import case_name
from sqlassay.v1.cases_pb2 import Case, UpdateCaseRequest
from sqlassay.v1.runs_pb2 import RegradeRunRequest
from sqlassay_server.agents.filling import Filling
from sqlassay_server.agents.settings import CallSettings
from sqlassay_server.agents.templates import with_context
from sqlassay_server.model.answer import Question
from sqlassay_server.model.product import Product
from sqlassay_server.model.table import Limits
from sqlassay_server.sql import DIALECTS, check_fully_understood, clock_readings, pin_clock
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.warehouses import open_warehouse
from tests.live.databases import in_zone
from tests.warehouses.results import rows
from tests.workbench import SHOP, Bench, refusal

ZONE = "America/New_York"
# In UTC it is already the new year.
NOW = datetime(2024, 12, 31, 22, 30, tzinfo=ZoneInfo(ZONE))
LOCAL, ZONED = "2024-12-31 22:30:00", "2024-12-31 22:30:00-05"
STANDARD = {
    "current_date": "2024-12-31",
    "CURRENT_TIMESTAMP": ZONED,
    "now /* then */ ( )": ZONED,
    "transaction_timestamp()": ZONED,
    "localtimestamp": LOCAL,
    "localtime": "22:30:00",
    "current_time": "22:30:00-05",
    "now()::date - 1": "2024-12-30",
    "date_trunc('month', now() - INTERVAL '1 month')": "2024-11-01 00:00:00-04",
    "extract(year FROM current_date)": "2024",
    "extract(year FROM age(DATE '1990-06-01'))": "34",
    "extract(year FROM age(age.born)) FROM (SELECT TIMESTAMP '2000-01-01' AS born) AS age": "24",
}
READINGS = {
    "postgresql": STANDARD
    | {
        "pg_catalog.now()": ZONED,
        "current_timestamp(0)": ZONED,
        "clock_timestamp()": ZONED,
        "statement_timestamp()": ZONED,
        "timeofday()": "Tue Dec 31 22:30:00.000000 2024 EST",
        "'now'::timestamp": LOCAL,
        "DATE 'Yesterday'": "2024-12-30",
        "CAST('tomorrow' AS date)": "2025-01-01",
        "extract(year FROM age('1990-06-01'::timestamptz))": "34",
    },
    "duckdb": STANDARD
    | {
        "today()": "2024-12-31",
        "current_date()": "2024-12-31",
        "get_current_timestamp()": ZONED,
        "current_localtimestamp()": LOCAL,
        "ago(INTERVAL 1 DAY)": "2024-12-30 22:30:00-05",
    },
    "sqlite": {
        "CURRENT_DATE": "2025-01-01",
        "current_timestamp": "2025-01-01 03:30:00",
        "date()": "2025-01-01",
        "date('NOW', 'localtime', 'start of month', '-1 month')": "2024-11-01",
        'datetime("now")': "2025-01-01 03:30:00",
        "strftime('%Y')": "2025",
        "strftime('%H', 'now')": "03",
        "julianday(coalesce(NULL, 'now')) - julianday('2025-01-01 03:30')": "0.0",
    },
}


@pytest.fixture(scope="module")
def warehouse(make_database, engine):
    with open_warehouse(make_database(engine, SHOP), ZONE) as opened:
        yield opened


def test_each_way_to_read_the_clock_gives_the_pinned_time_in_its_own_type(warehouse, engine):
    for reading, wanted in READINGS[engine].items():
        value, _, rest = reading.partition(" FROM (")
        source = f" FROM ({rest}" * bool(rest)
        as_text = pin_clock(f"SELECT CAST({value} AS TEXT){source}", warehouse.dialect, NOW)
        assert rows(warehouse, as_text) == [(wanted,)], reading
        sql = f"SELECT {'pg_typeof' if engine == 'postgresql' else 'typeof'}({value}){source}"
        types = (rows(warehouse, each) for each in (sql, pin_clock(sql, warehouse.dialect, NOW)))
        assert next(types) == next(types), reading


def test_a_pinned_clock_may_stand_wherever_the_real_one_does(warehouse):
    sql = "SELECT current_date d, count(*) FROM orders GROUP BY current_date ORDER BY current_date"
    assert warehouse.query(pin_clock(sql, warehouse.dialect, NOW), Limits()).row_count == 1


@pytest.mark.parametrize(
    "sql",
    [
        "WITH t AS (SELECT current_date) SELECT t.current_date FROM t",
        "SELECT now::date FROM (SELECT DISTINCT pg_catalog.now()::timestamp, 1) AS t",
        "SELECT current_date, now()::date AS date ORDER BY date, current_date",
        "SELECT coalesce(NULL, current_date), ARRAY[current_date, now()] FROM now() AS n",
        "SELECT 'now'::text::date",
    ],
)
def test_postgres_keeps_the_names_of_its_columns(postgres_url, sql):
    with open_warehouse(postgres_url, ZONE) as warehouse:
        real, pinned = (
            warehouse.query(x, Limits()) for x in (sql, pin_clock(sql, "postgres", NOW))
        )
    assert (pinned.columns, pinned.data[0][0].as_py()) == (real.columns, NOW.date())


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialects_constants_are_sql_that_reads_no_clock(dialect):
    clock = dialect_named(dialect).clock
    readings = [*clock.words, *(f"{name}()" for name in clock.calls)]
    readings += [f"{name}(x)" for name in clock.with_one_argument]
    for reading in readings:
        pinned = pin_clock(f"SELECT {reading} FROM t", dialect, NOW)
        check_fully_understood(pinned, dialect)
        assert clock_readings(pinned, dialect) == [], pinned
        assert clock_readings(f"SELECT {reading} FROM t", dialect), reading
        assert pinned != f"SELECT {reading} FROM t"


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'now()', 'current_date', 'now', 'today' -- now()\n/* current_date */ FROM t",
        "SELECT now, today, t.current_date, mine.now(), 1 AS current_date FROM t",
        "WITH age(n) AS (SELECT 1) SELECT age(a, b), date(5), unix_timestamp(7) FROM age",
        "SELECT date(CASE WHEN due = 'now' THEN a END), upper('now'), 'now' AS date FROM t",
        "SELECT '{date}' FROM t WHERE x IN ('now', 'today')",
    ],
)
def test_strings_comments_and_names_are_untouched(dialect, sql):
    assert pin_clock(sql, dialect, NOW) == sql


@pytest.mark.parametrize(
    ("dialect", "items", "sure", "unsure"),
    [
        ("sqlite", "date(date('now', '-1 day')), 'now'", ["date('now', '-1 day')"], ["'now'"] * 2),
        ("sqlite", "date(), strftime('%Y'), localtime", ["date()", "strftime('%Y')"], None),
        ("postgres", "a < 'today', b = 'now'", ["'today'"], ["'today'", "'now'"]),
        ("postgres", "date('today'), age(a, b)", ["date('today')"], ["'today'"]),
        ("postgres", "age(/* born */ a), mine.getdate()", ["age( a)", "getdate()"], None),
        ("duckdb", "t.current_date, 'now', Current_Date AS today", ["Current_Date"], None),
        ("spark", "unix_timestamp(), unix_timestamp(a)", ["unix_timestamp()"], None),
    ],
)
def test_what_reads_the_clock_is_given_as_written(dialect, items, sure, unsure):
    assert clock_readings(f"SELECT {items}", dialect) == sure
    assert clock_readings(f"SELECT {items}", dialect, even_unsure=True) == (unsure or sure)


LAST_MONTH = """SELECT id FROM orders
    WHERE placed >= date_trunc('month', now()) - INTERVAL '1 month'
    AND placed < date_trunc('month', now())"""
OLD_COPY = """CREATE TABLE orders (id INTEGER, placed TIMESTAMPTZ);
    INSERT INTO orders VALUES (1, '2024-10-15'), (2, '2024-11-15'), (3, '2024-12-15')"""


def test_the_case_outranks_the_run_and_the_run_the_product(client, make_database, paced_agent):
    uri = in_zone(make_database("postgresql", OLD_COPY), ZONE)
    # The agent answers a question with SELECT before it.
    question = "id FROM orders WHERE date_trunc('month', placed + '1 month') <= current_date"
    question += " ORDER BY 1 DESC LIMIT 1"
    cases = [{"id": id, "question": question, "sql": LAST_MONTH, "as_of": ""} for id in "ab"]
    cases[1]["as_of"] = "2024-11-02"
    bench = Bench(client, uri, cases, agents=paced_agent.settings, as_of="2024-12-31T22:30")

    def seen(run):
        assert set(bench.reasons(run).values()) == {"same_result"}
        return [each["expected_fingerprint"] for each in bench.results(run).values()]

    by_product, by_run = bench.run(concurrency=1), bench.run(as_of="2025-01-01", concurrency=1)
    told = ["2024-12-31T22:30:00", "2024-11-02T00:00:00", "2025-01-01T00:00:00"]
    assert [body["now"] for body in paced_agent.bodies] == [*told, told[1]]
    assert len({*seen(by_product), *seen(by_run)}) == 3 and seen(by_run)[1] == seen(by_product)[1]
    assert (by_run.as_of, by_run.grading_hash == by_product.grading_hash) == (told[2], False)
    regraded = bench.wait(client.runs.RegradeRun(RegradeRunRequest(name=by_run.name)))
    assert seen(regraded) == seen(by_run)
    # In New York this instant is still in December.
    assert seen(bench.run(as_of="2025-01-01T03:30Z")) == seen(by_product)
    bench.apply(as_of=None)
    assert bench.reasons(bench.run())["a"] == "different_result"
    assert "now" not in min(paced_agent.bodies[-2:], key=len)


def test_a_pinned_query_is_not_audited_as_reading_the_clock(client, shop):
    bench = Bench(client, shop, [{"id": "a", "question": "Day?", "sql": "SELECT 1"}])

    def findings(**fields):
        case = Case(name=case_name(bench.id, "a"), **fields)
        return [
            each.kind for each in client.cases.UpdateCase(UpdateCaseRequest(case=case)).findings
        ]

    assert findings(expected_sql=["SELECT date('now')"]) == ["clock"]
    assert findings(as_of="2024-12-31") == []


@pytest.mark.parametrize("written", ["yesterday", "31/12/2024", "0001-01-01", "2024-02-30"])
def test_a_moment_that_is_none_is_refused(client, shop, written):
    bench = Bench(client, shop, [{"id": "a", "question": "?", "sql": "SELECT 1"}])
    for refused in (refusal(bench.apply, as_of=written), refusal(bench.start, {}, as_of=written)):
        assert "2024-12-31T12:00:00" in str(refused)


def test_an_agent_with_no_place_for_the_date_finds_it_in_the_question():
    product, now = Product("shop", {"default": ""}), "2024-12-31T12:00:00"
    pinned, today = Question("How many?", "default", now=now), Question("How many?", "default")
    with_place = {"q": "{{question}}", "at": "{{now}}"}
    asked, asked_today = (Filling(each, product, CallSettings()) for each in (pinned, today))
    assert asked.request(with_place) == {"q": "How many?", "at": now}
    assert asked.request({"q": "{{question}}"}) == {"q": with_context(pinned)}
    assert with_context(pinned) == f"How many?\n\nThe current date and time is {now}."
    assert datetime.fromisoformat(asked_today.request(with_place)["at"]).year >= 2025
