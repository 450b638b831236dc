"""On files that a real PostgreSQL wrote: see postgres/make.py."""

from pathlib import Path

import pytest

from sqlassay_server.formats.sources.postgres_log import CUT_VALUE, NO_STATEMENTS, OWN
from sqlassay_server.model.sighting import Why
from tests.formats.sources.found import found_in, told

LOGS = Path(__file__).with_name("postgres")
A, B = "SELECT a FROM t", "SELECT b FROM t"
RAN = [
    "SELECT count(*)\nFROM orders\n\tWHERE who <> 'two\nlines, \"quoted\"'",
    "SELECT who FROM orders WHERE who = 'Zoë'",
    "SELECT id FROM orders WHERE who <> 'ERROR:  no'",
    "SELECT max(id) FROM orders",
    "SELECT min(id) FROM orders",
    "SELECT id, '$1' FROM orders WHERE who IN ('O''Neil, $2 = ''x''', 'a\nb') AND id > '-5'",
]


@pytest.mark.parametrize("ends", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "name", ["statements.log", "statements.csv", "statements.json", "durations.log", "both.log"]
)
def test_each_statement_is_seen_once_with_its_values(name, ends):
    found = told((LOGS / name).read_bytes().replace(b"\n", ends))
    assert sorted(each for each in found if "FROM orders" in each) == sorted(RAN)
    assert found.count(Why.FAILED) == 3
    assert not [each for each in found if each.startswith(Why.UNREADABLE)]


@pytest.mark.parametrize("name", ["statements.log", "statements.csv", "statements.json"])
def test_a_log_that_is_cut_at_both_ends_loses_those_lines_alone(name):
    content = (LOGS / name).read_bytes()
    found = told(content[120 : content.index(b"min(id)")])
    assert sorted(each for each in found if "FROM orders" in each) == sorted(RAN[:4])
    assert len([each for each in found if each.startswith(Why.UNREADABLE)]) == 2


def test_pg_stat_statements():
    content = (LOGS / "pg_stat_statements.csv").read_text()
    assert told(content) == ["SELECT max(id) FROM orders", Why.PLACEHOLDERS]
    assert found_in(content.replace("orders,0,0,0,0,0,0,1,", "orders,0,0,0,0,0,0,7,"))[0].times == 7


@pytest.mark.parametrize("prefix", ["[{}] ", "pid={},db=shop ", "session {}: ", ""])
def test_an_error_fails_its_own_statement_among_those_of_other_processes(prefix):
    one, two = prefix.format(1), prefix.format(2)
    log = (
        f"{one}LOG:  statement: {A}\n{two}LOG:  statement: {B}\n"
        f"{one}ERROR:  canceling statement due to statement timeout\n{one}STATEMENT:  {A}\n"
        f"{two}FATAL:  terminating connection due to idle-session timeout\n"
    )
    assert told(log) == [Why.FAILED, B]


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (f"LOG:  execute s: {A} LIMIT $1\n", [Why.PLACEHOLDERS]),
        (f"LOG:  execute s: {A} LIMIT $1\nDETAIL:  Parameters: $1 = NULL\n", [f"{A} LIMIT NULL"]),
        (f"LOG:  execute s: {A} LIMIT $1\nDETAIL:  parameters: $1 = '1...'\n", [CUT_VALUE]),
        (f"LOG:  execute s/c: {A}\nLOG:  execute fetch from s/c: {A}\n", [A]),
        (f'LOG:  statement: declare "c" cursor with hold for {A}\n', [A]),
        (f"[1] LOG:  statement: {A}\n[1] ERROR:  no\n", [Why.FAILED]),
        (f"[1] app=sqlassay LOG:  statement: {A}\n", [OWN]),
        (f"LOG:  statement: {A}\rWHERE b\n", [f"{A}\rWHERE b"]),
        ("LOG:  checkpoint starting: time\n", [NO_STATEMENTS]),
    ],
)
def test_entries(log, expected):
    assert told(log) == expected


def test_syslog_is_refused_rather_than_read_in_halves():
    (why,) = told("postgres[7]: [5-1] LOG:  statement: SELECT a\npostgres[7]: [5-2] #011FROM t\n")
    assert "syslog" in why


def test_a_csvlog_with_its_other_columns_emptied():
    assert told(f'{"," * 13}"statement: {A}"\n{"," * 13}statement: {B}\n') == [A, B]
